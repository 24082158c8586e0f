//! `<sensor>`.

use super::element::{Attributes, Element};
use super::unsupported::{Neutral, Refusals};
use crate::model::error::Result;
use crate::model::spec::Description;
use crate::model::{ObjectKind, Quantity, SensorSpec};

const UNSUPPORTED_SENSORS: &str = "camprojection jointlimitpos jointlimitvel jointlimitfrc
    tendonlimitpos tendonlimitvel tendonlimitfrc insidesite distance normal fromto contact tactile
    e_potential e_kinetic clock user plugin";

const UNSUPPORTED: &[(&str, Neutral)] =
    &[("delay", Neutral::ZERO), ("interval", Neutral::Zeros(2))];

pub fn read_sensors(section: &Element, model: &mut Description) -> Result<()> {
    section.attributes().finish()?;
    let tags = Vec::from_iter(Quantity::ALL.iter().map(|quantity| quantity.name()));
    section.check_children(&tags.join(" "), UNSUPPORTED_SENSORS)?;
    for element in &section.children {
        for &quantity in Quantity::ALL.iter().filter(|quantity| quantity.name() == element.tag()) {
            model.sensors.push(read_sensor(element, quantity)?);
        }
    }
    Ok(())
}

fn read_sensor(element: &Element, quantity: Quantity) -> Result<SensorSpec> {
    let (mut attributes, mut refusals) = (element.attributes(), Refusals::default());
    let (object, attribute) = match quantity.object_kind() {
        None => (read_frame(&mut attributes, ["objtype", "objname"])?, "objname"),
        Some(kind) => {
            let attribute = match kind {
                ObjectKind::Joint => "joint",
                ObjectKind::Tendon => "tendon",
                ObjectKind::Actuator => "actuator",
                ObjectKind::Site => "site",
                _ => "body",
            };
            (attributes.owned(attribute).map(|name| (kind, name)), attribute)
        }
    };
    let reference = match quantity.takes_reference() {
        true => read_frame(&mut attributes, ["reftype", "refname"])?,
        false => None,
    };
    if quantity == Quantity::Rangefinder {
        refusals.read(&mut attributes, &[("camera", Neutral::Absent)])?;
        let asks_for_more = attributes.text("data").is_some_and(|data| data.trim() != "dist");
        refusals.refuse_if(&mut attributes, "data", asks_for_more);
    }
    let cutoff = attributes.get("cutoff")?.unwrap_or(0.0);
    refusals.read(&mut attributes, UNSUPPORTED)?;
    // MuJoCo only stores the noise, and the last two act only through a delay.
    attributes.pass_over("name user noise nsample interp");
    attributes.finish_leaf()?;
    refusals.check()?;
    let object = element.required(attribute, object)?;
    Ok(SensorSpec { label: element.label.clone(), quantity, object, reference, cutoff })
}

fn read_frame(
    attributes: &mut Attributes,
    [kind_attribute, name_attribute]: [&'static str; 2],
) -> Result<Option<(ObjectKind, String)>> {
    let word = attributes.word(kind_attribute, &["body", "xbody", "geom", "site", "camera"])?;
    let Some(name) = attributes.owned(name_attribute) else { return Ok(None) };
    let kind = match attributes.element.required(kind_attribute, word)? {
        "body" => ObjectKind::Inertial,
        "xbody" => ObjectKind::Body,
        "geom" => ObjectKind::Geom,
        "site" => ObjectKind::Site,
        _ => return Err(attributes.element.label.unsupported("a sensor on a camera")),
    };
    Ok(Some((kind, name)))
}
