//! How far soft bodies are stretched and a fluid is squeezed, from the particles' positions alone.

use std::collections::HashMap;

use glam::{IVec3, UVec3, Vec3};

use crate::lattice::Lattice;
use crate::{Fluid, SoftBody};

/// The mean over the structural edges of max(0, length / rest length − 1).
pub fn stretch(bodies: &[SoftBody], mut particles: &[Vec3]) -> f32 {
    let mut ratios = Vec::new();
    for body in bodies {
        let rest = body.particles();
        let now;
        (now, particles) = particles.split_at(rest.len());
        ratios.extend(body.structural_edges().into_iter().map(|ends| {
            let [start, end] = ends.map(|index| index as usize);
            now[start].distance(now[end]) / rest[start].distance(rest[end])
        }));
    }
    mean_excess(&ratios)
}

/// Each particle's density over that of the resting lattice, in no set order. Walls add nothing.
///
/// The kernel is poly6, W(r) ∝ (1 − r²/h²)³ within the support h.
pub fn relative_densities(fluid: &Fluid, particles: &[Vec3]) -> Vec<f32> {
    let kernel = |apart: Vec3| (1.0 - apart.length_squared()).max(0.0).powi(3);
    let around = || Lattice { counts: UVec3::splat(3) }.nodes().map(|node| node.as_ivec3() - 1);
    let spacing = fluid.spacing / fluid.support();
    let at_rest: f32 = around().map(|offset| kernel(offset.as_vec3() * spacing)).sum();

    let mut cells: HashMap<IVec3, Vec<Vec3>> = HashMap::new();
    for point in particles.iter().map(|particle| particle / fluid.support()) {
        cells.entry(point.floor().as_ivec3()).or_default().push(point);
    }
    let mut densities = Vec::with_capacity(particles.len());
    for (cell, points) in &cells {
        let near = around().filter_map(|offset| cells.get(&cell.wrapping_add(offset)));
        let near: Vec<Vec3> = near.flatten().copied().collect();
        let density = |point: &Vec3| near.iter().map(|other| kernel(point - other)).sum::<f32>();
        densities.extend(points.iter().map(|point| density(point) / at_rest));
    }
    densities
}

/// The mean of max(0, ratio − 1).
pub fn mean_excess(ratios: &[f32]) -> f32 {
    let excess = ratios.iter().map(|&ratio| f64::from(ratio - 1.0).max(0.0));
    (excess.sum::<f64>() / ratios.len().max(1) as f64) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Recipe, Scene};

    fn scene(name: &str, scale: f32) -> Scene {
        Recipe::named(name).unwrap().scene(scale)
    }

    #[test]
    fn stretch_counts_only_lengthened_structural_edges() {
        for (name, factors, expected) in [
            ("cloth_drape", Vec3::new(1.2, 0.5, 1.0), 0.1),
            ("soft_cubes", Vec3::splat(1.2), 0.2),
            ("soft_cubes", Vec3::splat(0.8), 0.0),
        ] {
            let bodies = scene(name, 0.04).soft_bodies;
            let moved = bodies.iter().flat_map(SoftBody::particles).map(|rest| rest * factors);
            let found = stretch(&bodies, &moved.collect::<Vec<_>>());
            assert!((found - expected).abs() < 1e-5, "{name}: {found}");
        }
    }

    #[test]
    fn the_densest_part_of_a_lattice_reads_its_density() {
        let fluid = scene("dam_break", 0.05).fluid.unwrap();
        for (squeeze, tolerance) in [(1.0_f32, 1e-4), (0.9, 0.02)] {
            let moved: Vec<_> = fluid.particles().iter().map(|rest| rest * squeeze).collect();
            let densest = relative_densities(&fluid, &moved).into_iter().fold(0.0, f32::max);
            assert!((densest * squeeze.powi(3) - 1.0).abs() < tolerance, "{squeeze}: {densest}");
        }
    }
}
