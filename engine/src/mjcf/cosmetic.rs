//! Elements that cannot change the physics: looks, MuJoCo's memory sizes, and user data.
//!
//! Their values are passed over. Their spelling is checked, so that a file which loads here also
//! loads in MuJoCo, and so that nothing physical can hide inside one.

use std::collections::BTreeMap;

use super::element::{Attributes, Element};
use crate::model::error::{Label, Result};

/// The names of a model's materials, each with its opacity.
pub type Materials<'a> = BTreeMap<&'a str, f64>;

/// The looks of a geom or site, as far as rays depend on them.
#[derive(Clone, Copy)]
pub struct Looks<'a> {
    material: Option<&'a str>,
    pub opacity: f64,
}

impl Default for Looks<'_> {
    fn default() -> Self {
        Self { material: None, opacity: 1.0 }
    }
}

impl<'a> Looks<'a> {
    pub fn update(&mut self, attributes: &mut Attributes<'a>) -> Result<()> {
        self.material = attributes.text("material").or(self.material);
        self.opacity = attributes.get::<[f64; 4]>("rgba")?.map_or(self.opacity, |rgba| rgba[3]);
        Ok(())
    }

    /// Whether it can be seen at all. It fails if the material is unknown.
    pub fn is_visible(&self, label: &Label, materials: &Materials) -> Result<bool> {
        let Some(name) = self.material else { return Ok(self.opacity != 0.0) };
        let unknown = || label.unknown("material", name, materials.keys().copied());
        Ok(*materials.get(name).ok_or_else(unknown)? != 0.0)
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
