//! The scenes themselves.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec2, Vec3};

use crate::{
    BallJoint, Body, Figure, Fluid, Form, Gait, Measure, Pose, Region, Robot, Scene, Setting,
    SoftBody, Solid,
};

const WATER: f32 = 1000.0;
const CUBE: Solid = Solid::Cuboid { half_extents: Vec3::splat(0.5) };
const EMPTY: Scene = Scene {
    bodies: Vec::new(),
    joints: Vec::new(),
    soft_bodies: Vec::new(),
    fluid: None,
    robots: Vec::new(),
    figures: Vec::new(),
    has_collisions: true,
    measure: Measure::Travel,
    steps: 600,
};

/// A scene that can be made in any size.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// What the command and the benchmarks call it.
    pub name: &'static str,
    make: fn(f32) -> Scene,
}

impl Recipe {
    /// Every scene.
    pub const ALL: &[Self] = &[
        Self { name: "pyramid", make: pyramid },
        Self { name: "many_pyramids", make: many_pyramids },
        Self { name: "pile", make: pile },
        Self { name: "chains", make: chains },
        Self { name: "tower", make: tower },
        Self { name: "heavy", make: heavy },
        Self { name: "cloth_drape", make: cloth_drape },
        Self { name: "soft_cubes", make: soft_cubes },
        Self { name: "dam_break", make: dam_break },
        Self { name: "floating_boxes", make: floating_boxes },
        Self { name: "flood", make: flood },
        Self { name: "crowd", make: crowd },
        Self { name: "ragdolls", make: ragdolls },
    ];

    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|recipe| recipe.name == name)
    }

    /// The scene with about `scale` times its standard number of bodies, particles or figures.
    pub fn scene(self, scale: f32) -> Scene {
        (self.make)(scale)
    }
}

/// One large island: a wall of cubes, 50 along its base.
fn pyramid(scale: f32) -> Scene {
    on_the_ground(pyramid_at(Vec3::ZERO, scaled(50, scale.sqrt())).collect())
}

/// Many small islands: 100 walls, each 10 along its base.
fn many_pyramids(scale: f32) -> Scene {
    let feet = plots(scaled(100, scale), 12.0);
    on_the_ground(feet.flat_map(|foot| pyramid_at(foot, 10)).collect())
}

/// Contacts that come and go: a block of 20 × 20 × 20 mixed solids falls into a bin 30 m square.
fn pile(scale: f32) -> Scene {
    const LAYERS: usize = 20;
    const SPACING: f32 = 1.2;
    const SOLIDS: [Solid; 3] =
        [Solid::Sphere { radius: 0.5 }, CUBE, Solid::Capsule { radius: 0.3, half_length: 0.3 }];

    let side = scaled(20, scale.sqrt());
    let heights = (1..=LAYERS).map(|layer| Vec3::Z * SPACING * layer as f32);
    let places = heights.flat_map(|up| plots(side * side, SPACING).map(move |plot| plot + up));
    let solids = places
        .enumerate()
        .map(|(index, place)| dynamic(SOLIDS[index % SOLIDS.len()], place + nudge(index)));
    let bodies = solids.chain(walls(1.5 * side as f32, SPACING * LAYERS as f32)).collect();
    Scene { measure: Measure::Penetration, ..on_the_ground(bodies) }
}

/// Joints alone: 200 chains of 20 links, each 1 m long, held at one end and released level.
fn chains(scale: f32) -> Scene {
    const LINKS: usize = 20;
    const LINK: Solid = Solid::Capsule { radius: 0.1, half_length: 0.4 };
    const Z_TO_X: Quat = Quat::from_xyzw(0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2);
    const TIP: Vec3 = Vec3::new(0.0, 0.0, 0.5);

    let (mut bodies, mut joints) = (Vec::new(), Vec::new());
    for chain in 0..scaled(200, scale) {
        let hook = Vec3::new(0.0, chain as f32, LINKS as f32);
        bodies.push(fixed(Solid::Sphere { radius: 0.1 }, hook));
        for link in 0..LINKS {
            let anchors = [if link == 0 { Vec3::ZERO } else { TIP }, -TIP];
            joints.push(BallJoint { bodies: [bodies.len() - 1, bodies.len()], anchors });
            let pose = Pose { position: hook + Vec3::X * (link as f32 + 0.5), rotation: Z_TO_X };
            bodies.push(Body { pose, ..dynamic(LINK, Vec3::ZERO) });
        }
    }
    Scene { bodies, joints, has_collisions: false, measure: Measure::JointGap, ..EMPTY }
}

/// A column of 20 cubes, which has to stand for a minute.
fn tower(scale: f32) -> Scene {
    let cubes = (0..scaled(20, scale)).map(|level| dynamic(CUBE, Vec3::Z * (level as f32 + 0.5)));
    Scene { steps: 3600, ..on_the_ground(cubes.collect()) }
}

/// A cube on one that is a hundred times lighter.
fn heavy(scale: f32) -> Scene {
    let pairs = plots(scaled(1, scale), 2.0).flat_map(|foot| {
        let light = Body { density: Some(WATER / 100.0), ..dynamic(CUBE, foot + Vec3::Z * 0.5) };
        [light, dynamic(CUBE, foot + Vec3::Z * 1.5)]
    });
    on_the_ground(pairs.collect())
}

/// One large soft body: a sheet of 128 × 128 particles, 2 m square, falls 10 cm onto a sphere.
fn cloth_drape(scale: f32) -> Scene {
    let form = Form::Sheet {
        corner: Vec3::new(-1.0, -1.0, 1.6),
        size: Vec2::splat(2.0),
        resolution: [scaled(128, scale.sqrt()).max(2) as u32; 2],
        shear_compliance: 1.0,
        bend_compliance: 2.0,
        is_pinned: false,
    };
    let sheet = SoftBody { form, mass: 0.8, thickness: 0.008, compliance: 0.0 };
    let setting = on_the_ground(vec![fixed(Solid::Sphere { radius: 0.5 }, Vec3::Z)]);
    Scene { soft_bodies: vec![sheet], measure: Measure::Stretch, steps: 300, ..setting }
}

/// Many small soft bodies: 100 cubes of 5 × 5 × 5 particles fall from 0.5 to 1.5 m.
///
/// They are too far apart to touch, because in some engines they would pass through each other.
fn soft_cubes(scale: f32) -> Scene {
    const SIZE: f32 = 0.5;
    const SPACING: f32 = 3.0;

    let count = scaled(100, scale);
    let cubes = plots(count, SPACING).enumerate().map(|(index, plot)| {
        let drop = 0.5 + index as f32 / (count - 1).max(1) as f32;
        let center = plot + Vec3::Z * (drop + SIZE / 2.0);
        let form = Form::Cube { center, size: SIZE, resolution: 5 };
        SoftBody { form, mass: WATER / 2.0 * SIZE.powi(3), thickness: 0.02, compliance: 3e-4 }
    });
    let bodies = vec![ground(plots(count, SPACING))];
    Scene { bodies, soft_bodies: cubes.collect(), measure: Measure::Stretch, steps: 300, ..EMPTY }
}

/// A block of 31 × 31 × 31 particles of water collapses from a corner of a tank, 4 × 1.6 × 3 m.
///
/// A larger one is longer and wider but no deeper, so that the pressures stay the same.
fn dam_break(scale: f32) -> Scene {
    const SPACING: f32 = 0.05;
    const SIDE: usize = 31;

    let growth = scaled(SIDE, scale.sqrt()) as f32 / SIDE as f32;
    let region = |cells: Vec3| {
        let grown = cells * Vec3::new(growth, growth, 1.0);
        Region { min: Vec3::ZERO, max: grown.round() * SPACING }
    };
    let (block, tank) = (region(Vec3::splat(SIDE as f32)), region(Vec3::new(80.0, 32.0, 60.0)));
    let fluid = Fluid { spacing: SPACING, density: WATER, blocks: vec![block], tank };
    Scene { fluid: Some(fluid), measure: Measure::Compression, steps: 90, ..EMPTY }
}

/// Nine boxes, from a fifth to four fifths as dense as water, drop into a pool 60 cm deep.
fn floating_boxes(scale: f32) -> Scene {
    const BOX: Solid = Solid::Cuboid { half_extents: Vec3::new(0.2, 0.15, 0.1) };

    let side = scaled(3, scale.sqrt());
    let boxes = plots(side * side, 0.6).enumerate().map(|(index, plot)| Body {
        density: Some(WATER * (0.2 + 0.075 * (index % 9) as f32)),
        ..dynamic(BOX, plot + nudge(index) + Vec3::Z * 0.9)
    });
    let width = 0.6 * side as f32 + 0.2;
    pool(width, 0.05, Vec3::new(width, width, 0.6), boxes.collect())
}

/// Everything at once, in a pool 2 m square. A wave of water meets a standing robot and a soft cube,
/// while a pinned sheet catches a box. Only the particles' sizes follow the scale.
fn flood(scale: f32) -> Scene {
    let sheet = Form::Sheet {
        corner: Vec3::new(0.1, 0.1, 0.7),
        size: Vec2::splat(0.8),
        resolution: [scaled(32, scale.cbrt()).max(2) as u32; 2],
        shear_compliance: 0.01,
        bend_compliance: 1.0,
        is_pinned: true,
    };
    let cube = Form::Cube { center: Vec3::new(0.0, 0.4, 0.2), size: 0.25, resolution: 5 };
    let soft_bodies = vec![
        SoftBody { form: sheet, mass: 0.5, thickness: 0.012, compliance: 0.0 },
        SoftBody { form: cube, mass: 6.0, thickness: 0.01, compliance: 1e-3 },
    ];
    let parcel = Solid::Cuboid { half_extents: Vec3::splat(0.1) };
    let parcel = Body { density: Some(WATER / 5.0), ..dynamic(parcel, Vec3::new(0.5, 0.5, 1.1)) };
    let robot = Robot { mjcf: phalanx_assets::QUADRUPED, position: Vec3::new(0.3, -0.5, 0.0) };
    let spacing = 2.0 / scaled(50, scale.cbrt()) as f32;
    let block = (Vec3::new(0.6, 2.0, 0.72) / spacing).round().max(Vec3::ONE) * spacing;
    Scene { soft_bodies, robots: vec![robot], ..pool(2.0, spacing, block, vec![parcel]) }
}

/// A thousand figures in files. Every fourth file runs, and every fifth figure waves.
fn crowd(scale: f32) -> Scene {
    const SPACING: f32 = 1.5;

    let figures = plots(scaled(1000, scale), SPACING).enumerate().map(|(index, plot)| {
        let runs = ((plot.x / SPACING).floor() as i32).rem_euclid(4) == 3;
        let gait = if runs { Gait::Run } else { Gait::Walk };
        Figure { gait, waves: index % 5 == 0, ..figure(index, plot + nudge(index) * 4.0) }
    });
    let figures: Vec<Figure> = figures.collect();
    let bodies = vec![ground(figures.iter().map(|figure| figure.pose.position * 2.0))];
    Scene { bodies, figures, measure: Measure::Sinking, steps: 300, ..EMPTY }
}

/// A hundred figures in five ranks go limp a metre over a flight of stairs, leaning down it.
fn ragdolls(scale: f32) -> Scene {
    const STEPS: usize = 24;
    const RANKS: usize = 5;
    const SPACING: f32 = 1.1;
    /// From one step's nose to the next.
    const STEP: Vec3 = Vec3::new(0.0, 0.28, 0.18);

    let count = scaled(100, scale);
    let files = count.div_ceil(RANKS);
    let stairs = (0..STEPS).map(|step| {
        let depth = STEP.y * (STEPS + 4 - step) as f32;
        let half_extents = Vec3::new(SPACING * files as f32 + 4.0, depth, STEP.z) / 2.0;
        fixed(Solid::Cuboid { half_extents }, STEP * step as f32 + half_extents.with_x(0.0))
    });
    let figures = (0..count).map(|index| {
        let (file, rank) = (index / RANKS, index % RANKS);
        let place =
            STEP * (6 + 4 * rank) as f32 + Vec3::new(centered(file, files) * SPACING, 0.0, 1.0);
        // Without trigonometry, whose last bits differ between platforms.
        let tilt = nudge(index) * 3.0;
        let rotation = Quat::from_xyzw(0.2 + tilt.x, tilt.y, 4.0 * nudge(index + count).x, 1.0);
        let pose = Pose { position: place, rotation: rotation.as_dquat().normalize().as_quat() };
        Figure { pose, is_limp: true, ..figure(index, place) }
    });
    Scene {
        figures: figures.collect(),
        measure: Measure::LimitExcess,
        ..on_the_ground(stairs.collect())
    }
}

fn figure(index: usize, position: Vec3) -> Figure {
    let phase = (0.618 * index as f32).fract();
    Figure { pose: Pose::at(position), gait: Gait::Walk, phase, waves: false, is_limp: false }
}

/// A square pool about the origin, with these bodies, and a block of water in one corner.
fn pool(width: f32, spacing: f32, block: Vec3, mut bodies: Vec<Body>) -> Scene {
    const HEIGHT: f32 = 2.0;

    let min = Vec3::new(-width, -width, 0.0) / 2.0;
    let tank = Region { min, max: (-min).with_z(HEIGHT) };
    let fluid =
        Fluid { spacing, density: WATER, blocks: vec![Region { min, max: min + block }], tank };
    bodies.extend(walls(width, HEIGHT));
    Scene { fluid: Some(fluid), measure: Measure::Compression, steps: 300, ..on_the_ground(bodies) }
}

fn on_the_ground(mut bodies: Vec<Body>) -> Scene {
    bodies.insert(0, ground(bodies.iter().map(|body| body.pose.position)));
    Scene { bodies, ..EMPTY }
}

/// A slab under these places, whose top is at z = 0. Some engines have no planes.
fn ground(places: impl Iterator<Item = Vec3>) -> Body {
    let reach = places.map(|place| place.abs().max_element()).fold(0.0, f32::max) + 20.0;
    let slab = Solid::Cuboid { half_extents: Vec3::new(reach, reach, 1.0) };
    Body { setting: Some(Setting::Ground), ..fixed(slab, Vec3::NEG_Z) }
}

fn pyramid_at(foot: Vec3, base: usize) -> impl Iterator<Item = Body> {
    (0..base).flat_map(move |row| {
        let (count, height) = (base - row, row as f32 + 0.5);
        (0..count).map(move |at| dynamic(CUBE, foot + Vec3::new(centered(at, count), 0.0, height)))
    })
}

/// Four walls, a metre thick, around a square of this width.
fn walls(width: f32, height: f32) -> [Body; 4] {
    [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(|outward| {
        let (along, up) = (outward.cross(Vec3::Z).abs(), Vec3::Z * height / 2.0);
        let half_extents = outward.abs() / 2.0 + along * (width / 2.0 + 1.0) + up;
        let wall = fixed(Solid::Cuboid { half_extents }, outward * (width + 1.0) / 2.0 + up);
        Body { setting: Some(Setting::Wall), ..wall }
    })
}

/// Points on the ground, in a square about the origin.
fn plots(count: usize, spacing: f32) -> impl Iterator<Item = Vec3> {
    let side = (count - 1).isqrt() + 1;
    (0..count).map(move |at| {
        Vec3::new(centered(at % side, side), centered(at / side, side), 0.0) * spacing
    })
}

/// Up to 5 cm sideways. In exact columns, only an engine's rounding would topple a pile.
fn nudge(index: usize) -> Vec3 {
    let [.., x, y] = (index as u32).wrapping_mul(0x9e37_79b9).to_le_bytes();
    (Vec3::new(x.into(), y.into(), 127.5) - 127.5) * (0.05 / 127.5)
}

fn centered(index: usize, count: usize) -> f32 {
    index as f32 - (count - 1) as f32 / 2.0
}

fn scaled(count: usize, scale: f32) -> usize {
    ((count as f32 * scale).round() as usize).max(1)
}

fn dynamic(solid: Solid, position: Vec3) -> Body {
    Body { density: Some(WATER), ..fixed(solid, position) }
}

fn fixed(solid: Solid, position: Vec3) -> Body {
    Body { solid, pose: Pose::at(position), density: None, setting: None }
}
