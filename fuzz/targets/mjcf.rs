//! The MJCF loader: any text gives an error of one line, or a sound model that can be stepped.

#![no_main]

use libfuzzer_sys::Corpus;
use phalanx::{Batch, Field, Model};

/// Larger models load too, but stepping them would slow the search.
const MOST_DOFS_TO_STEP: usize = 12;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> Corpus {
    let text = String::from_utf8_lossy(bytes);
    // An include or an asset would open whatever path the fuzzer makes up.
    if text.contains("file") {
        return Corpus::Reject;
    }
    match Model::from_xml(&text) {
        Ok(model) => {
            check_model(&model);
            check_step(&model);
        }
        Err(error) => {
            let message = error.to_string();
            assert!(!message.is_empty() && !message.contains(['\n', '\r']), "{message:?}");
            let lines = 1..=text.split(['\n', '\r']).count();
            assert!(error.line().is_none_or(|line| lines.contains(&line)), "{message}");
        }
    }
    Corpus::Keep
});

fn check_model(model: &Model) {
    let timestep = model.options().timestep;
    assert!(timestep > 0.0 && timestep.is_finite());
    assert_eq!(model.reference_positions().len(), model.coordinate_count());
    assert!(model.reference_positions().iter().all(|position| position.is_finite()));
    for body in model.bodies() {
        let weights = body.inertial.moments.extend(body.inertial.mass);
        assert!(weights.is_finite() && weights.min_element() >= 0.0, "{body:?}");
    }
    for joint in model.joints() {
        assert!(joint.axis.is_normalized() && joint.anchor.is_finite(), "{joint:?}");
    }
    for geom in model.geoms() {
        assert!(geom.shape.validate().is_ok(), "{geom:?}");
    }
    let of_bodies = model.bodies().iter().flat_map(|body| [body.pose, body.inertial.frame]);
    let of_geoms = model.geoms().iter().map(|geom| geom.pose);
    for pose in of_bodies.chain(of_geoms).chain(model.sites().iter().map(|site| site.pose)) {
        assert!(pose.position.is_finite() && pose.rotation.is_normalized(), "{pose:?}");
    }
}

/// A step leaves the state finite, or says that the world has diverged.
fn check_step(model: &Model) {
    if model.dof_count() > MOST_DOFS_TO_STEP {
        return;
    }
    let Ok(mut batch) = Batch::new(model, 1) else { return };
    batch.step(1);
    Field::ALL.iter().for_each(|&field| drop(batch.get(field)));
    let state = [batch.get(Field::Qpos), batch.get(Field::Qvel)].concat();
    assert!(state.iter().all(|value| value.is_finite()) || batch.diverged().count() == 1);
}
