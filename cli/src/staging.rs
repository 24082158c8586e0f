//! How a built-in scene is shown.

use anyhow::Result;
use phalanx::glam::Vec3;
use phalanx::{Aabb, Pose};
use phalanx_scenes::{Scene, SceneWorld, Setting, Solid};
use phalanx_stage::{Figure, Floor, Look, Origin, Stage};

/// Replaces what is on a stage by a scene as it now stands.
///
/// The ground is shown as a floor, walls as the outline of the space between them, and a ragdoll as its
/// figure.
pub fn show_scene(scene: &Scene, built: &SceneWorld, stage: &mut Stage) -> Result<()> {
    stage.clear();
    hide_setting(scene, built, stage);
    if let Some(cast) = &built.cast {
        let limbs = cast.ragdolls.iter().flat_map(|(_, ragdoll)| ragdoll.bodies());
        limbs.for_each(|(_, limb)| stage.set_look(limb, Look::Hidden));
        for index in 0..cast.poses.character_count() {
            let mut pose = cast.character.skeleton().rest_pose();
            cast.poses.get(index, &mut pose)?;
            let (origin, placement) = (Origin::Other(index as u64), cast.poses.placement(index)?);
            stage.figures.push(Figure::new(origin, &cast.character, placement, pose)?);
        }
    }
    stage.add_world(&built.world);

    let has_ground = scene.bodies.iter().any(|body| body.setting == Some(Setting::Ground));
    if has_ground || scene.fluid.is_some() {
        stage.floors.push(Floor::checkered(Pose::IDENTITY));
    }
    if let (Some(bin), None) = (between_walls(scene), &scene.fluid) {
        stage.add_outline(Origin::Other(u64::MAX), bin);
    }
    Ok(())
}

/// The ground and the walls.
pub fn hide_setting(scene: &Scene, built: &SceneWorld, stage: &mut Stage) {
    let settings =
        scene.bodies.iter().zip(&built.bodies).filter(|(body, _)| body.setting.is_some());
    settings.for_each(|(_, &body)| stage.set_look(body, Look::Hidden));
}

fn between_walls(scene: &Scene) -> Option<Aabb> {
    let walls = scene.bodies.iter().filter(|body| body.setting == Some(Setting::Wall));
    // A wall is thinnest across, and the bin is about the origin.
    let inner_faces = walls.filter_map(|wall| {
        let Solid::Cuboid { half_extents } = wall.solid else { return None };
        let outward = wall.pose.position.with_z(0.0).normalize();
        let middle = wall.pose.position - outward * half_extents;
        Some([-1.0, 1.0].map(|end| middle + Vec3::Z * half_extents * end))
    });
    Some(Aabb::around(inner_faces.flatten())).filter(|bin| bin.min.is_finite())
}
