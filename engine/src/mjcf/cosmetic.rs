//! Elements that cannot change the physics: looks, MuJoCo's memory sizes, and user data.
//!
//! Their spelling is checked, so that a file which loads here also loads in MuJoCo, and so that nothing
//! physical can hide inside one. Materials and textures are read in `assets`, where a bad value is a
//! warning. The values of the rest are passed over.

use super::element::{Attributes, Element};
use super::limits::MOST_BYTES_OF_ONE_NAME;
use crate::model::error::Result;

/// The looks of a geom, a site or a tendon, as a class hands them down.
#[derive(Clone, Copy)]
pub struct Looks<'a> {
    pub material: Option<&'a str>,
    pub rgba: [f64; 4],
}

impl Default for Looks<'_> {
    fn default() -> Self {
        Self { material: None, rgba: Self::GREY }
    }
}

impl<'a> Looks<'a> {
    pub const GREY: [f64; 4] = [0.5, 0.5, 0.5, 1.0];

    pub fn update(&mut self, attributes: &mut Attributes<'a>) -> Result<()> {
        let material = reference(attributes, "material", &mut self.material);
        attributes.set("rgba", &mut self.rgba).and(material)
    }
}

/// Overwrites `target` with the name of an asset or a file, if it is given.
pub fn reference<'a>(
    attributes: &mut Attributes<'a>,
    attribute: &'static str,
    target: &mut Option<&'a str>,
) -> Result<()> {
    let name = attributes.text(attribute);
    if name.is_some_and(|name| name.len() > MOST_BYTES_OF_ONE_NAME) {
        return Err(attributes.element.label.too_many("bytes in a name", MOST_BYTES_OF_ONE_NAME));
    }
    *target = name.or(*target);
    Ok(())
}

/// Turns the errors of what only changes the looks into warnings.
pub trait Warnings {
    fn excuse<T>(&mut self, result: Result<T>) -> Option<T>;

    fn excuse_all(&mut self, results: impl IntoIterator<Item = Result<()>>) {
        for result in results {
            self.excuse(result);
        }
    }
}

impl Warnings for Vec<String> {
    fn excuse<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error.to_string())).ok()
    }
}

/// Checks the spelling of a cosmetic element and of all that it holds.
pub fn check(element: &Element) -> Result<()> {
    let mut attributes = element.attributes();
    attributes.pass_over(attributes_of(element.tag()));
    attributes.finish()?;
    element.check_children(children_of(element.tag()), "")?;
    element.children.iter().try_for_each(check)
}

fn children_of(tag: &str) -> &'static str {
    match tag {
        "visual" => "global quality headlight map scale rgba",
        "material" => "layer",
        "skin" => "bone",
        "custom" => "numeric text tuple",
        "tuple" => "element",
        _ => "",
    }
}

fn attributes_of(tag: &str) -> &'static str {
    match tag {
        "light" => {
            "active ambient attenuation bulbradius castshadow class cutoff diffuse dir
             directional exponent intensity mode name pos range softness specular target texture
             type"
        }
        "camera" => {
            "axisangle class distortion euler focal focalpixel fovy ipd mode name output pos
             principal principalpixel projection quat resolution sensorsize target user xyaxes
             zaxis"
        }
        "texture" => {
            "builtin class colorspace content_type embed file fileback filedown filefront
             fileleft fileright fileup gridlayout gridsize height hflip mark markrgb name
             nchannel random rgb1 rgb2 type vflip width"
        }
        "material" => {
            "class emission metallic name reflectance rgba roughness shininess specular texrepeat
             texture texuniform"
        }
        "layer" => "role texture",
        "skin" => "face file group inflate material name rgba texcoord vertex",
        "bone" => "bindpos bindquat body vertid vertweight",
        "global" => {
            "azimuth bvactive cameraid elevation ellipsoidinertia fovy glow ipd linewidth
             offheight offwidth orthographic realtime"
        }
        "quality" => "numquads numslices numstacks offsamples shadowsize",
        "headlight" => "active ambient diffuse specular",
        "map" => {
            "actuatortendon alpha fogend fogstart force haze shadowclip shadowscale stiffness
             stiffnessrot torque zfar znear"
        }
        "scale" => {
            "actuatorlength actuatorwidth camera com connect constraint contactheight
             contactwidth forcewidth framelength framewidth frustum jointlength jointwidth light
             selectpoint slidercrank"
        }
        "rgba" => {
            "actuator actuatornegative actuatorpositive bv bvactive camera com connect constraint
             contactforce contactfriction contactgap contactpoint contacttorque crankbroken fog
             force frustum haze inertia joint light rangefinder selectpoint slidercrank"
        }
        "size" => {
            "memory nconmax njmax nkey nstack nuser_actuator nuser_body nuser_cam nuser_geom
             nuser_jnt nuser_sensor nuser_site nuser_tendon nuserdata"
        }
        "statistic" => "center extent meaninertia meanmass meansize",
        "lengthrange" => {
            "accel interval inttotal maxforce mode timeconst timestep tolrange useexisting
             uselimit"
        }
        "numeric" => "data name size",
        "text" => "data name",
        "tuple" => "name",
        "element" => "objname objtype prm",
        _ => "",
    }
}
