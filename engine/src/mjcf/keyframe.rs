//! `<keyframe>`.

use super::element::Element;
use crate::model::KeyframeSpec;
use crate::model::error::Result;
use crate::model::spec::Description;

pub fn read_keyframes(section: &Element, model: &mut Description) -> Result<()> {
    section.attributes().finish()?;
    section.check_children("key", "")?;
    for element in &section.children {
        let mut spec = KeyframeSpec::labelled(element.label.clone());
        let (key, mut attributes) = (&mut spec.given, element.attributes());
        attributes.set("qpos", &mut key.positions)?;
        attributes.set("qvel", &mut key.velocities)?;
        attributes.set("act", &mut key.activations)?;
        attributes.set("ctrl", &mut key.controls)?;
        attributes.set("mpos", &mut key.mocap_positions)?;
        attributes.set("mquat", &mut key.mocap_rotations)?;
        // Nothing here depends on the time.
        attributes.pass_over("name time");
        attributes.finish_leaf()?;
        model.keyframes.push(spec);
    }
    Ok(())
}
