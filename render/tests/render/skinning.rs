use std::sync::Arc;

use phalanx::Material;
use phalanx::animation::{
    BoneMatrix, BonePose, Character, Mesh, MorphTarget, SkinnedMesh, Skinner, VertexLayout,
};
use phalanx::glam::{Quat, Vec3};
use phalanx_stage::{Figure, Origin, Palette, Skinned, Stage};

use crate::support::*;

/// The same pose in bound and in raw mode, and the raw matrices.
fn both_modes(bound: &Skinned) -> ([Skinned; 2], Vec<BoneMatrix>) {
    let Palette::Bound { joints, inverse_binds } = bound.palette() else { panic!("it is raw") };
    let raw = Vec::from_iter(joints.iter().zip(inverse_binds).map(|(&joint, &bind)| joint * bind));
    (
        [
            bound.clone(),
            Skinned::new(bound.mesh().clone(), Palette::Raw(raw.clone()), bound.material.clone()),
        ],
        raw,
    )
}

#[track_caller]
fn assert_matches_the_cpu(bound: &Skinned) {
    let ((modes, palette), mesh) = (both_modes(bound), bound.mesh());
    let mut wanted = vec![[Vec3::ZERO; 2]; mesh.vertex_count()];
    Skinner::new(VertexLayout::NORMALS)
        .unwrap()
        .skin(mesh, &palette, bytemuck::cast_slice_mut(&mut wanted))
        .unwrap();
    for skinned in modes {
        let got = renderer().skin(&skinned).unwrap();
        assert_eq!(got.positions.len(), wanted.len());
        let worst = |got: &[Vec3], part: usize| {
            got.iter()
                .zip(&wanted)
                .map(|(got, wanted)| (*got - wanted[part]).abs().max_element())
                .max_by(f32::total_cmp)
                .unwrap()
        };
        let errors = [worst(&got.positions, 0), worst(&got.normals, 1)];
        println!("{errors:?}");
        assert!(errors[0] < 1e-4 && errors[1] < 1e-3, "{errors:?}");
    }
}

fn assert_every_clip_matches(character: Character) {
    let character = Arc::new(character);
    assert!(!character.clips().is_empty());
    for clip in character.clips() {
        let figure =
            Figure::playing(Origin::Other(0), &character, at(1.0, 2.0, 3.0), clip.looped(0.37));
        figure.unwrap().skinned().for_each(|part| assert_matches_the_cpu(&part));
    }
}

#[test]
fn the_gpu_skins_the_bundled_character_as_the_cpu_does() {
    assert_every_clip_matches(Character::from_bytes(phalanx_assets::CHARACTER).unwrap());
}

#[test]
#[ignore = "needs GLTF_SAMPLES, a folder of animated .glb files"]
fn the_gpu_skins_real_files_as_the_cpu_does() {
    let files = std::fs::read_dir(std::env::var_os("GLTF_SAMPLES").unwrap())
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files =
        Vec::from_iter(files.filter(|path| path.extension().is_some_and(|own| own == "glb")));
    assert!(!files.is_empty());
    files.iter().for_each(|path| assert_every_clip_matches(Character::from_file(path).unwrap()));
}

#[test]
fn eight_influences_skewed_joints_and_morphs_match_too() {
    let wander =
        |at: usize| Vec3::new((at as f32).sin(), (1.7 * at as f32).cos(), (0.3 * at as f32).sin());
    let mut mesh = Mesh::new((0..700).map(wander).collect(), vec![[0, 1, 2]]);
    mesh.normals = (0..700).map(|at| (wander(at + 5) + Vec3::Z * 2.0).normalize()).collect();
    mesh.joints = (0..1400).map(|at| [0, 1, 2, 3].map(|step| (7 * at + 41 * step) % 256)).collect();
    mesh.weights = (0..1400).map(|at| wander(at).abs().extend(0.1).into()).collect();
    let mut target = MorphTarget::default();
    target.positions = (0..700).map(|at| wander(3 * at)).collect();
    mesh.morph_targets.push(target);
    let mut mesh = SkinnedMesh::new(mesh, 256).unwrap();
    mesh.set_morph_weights(&[0.4]).unwrap();

    let matrix = |at| {
        BonePose::new(
            wander(at),
            Quat::from_scaled_axis(wander(at + 1) * 0.4),
            wander(at + 2) * 0.4 + 1.0,
        )
        .into()
    };
    let palette = Palette::Bound {
        joints: (0..256).map(matrix).collect(),
        inverse_binds: (300..556).map(matrix).collect(),
    };
    assert_matches_the_cpu(&Skinned::new(mesh, palette, Arc::default()));
}

#[test]
fn each_instance_is_drawn_where_its_own_palette_puts_it() {
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.0, 0.5)].map(|(x, y)| Vec3::new(x + 5.0, y, 0.0));
    let mesh = SkinnedMesh::new(Mesh::new(corners.into(), vec![[0, 1, 2]]), 1).unwrap();
    let (mut stage, red) = (Stage::new(), Arc::new(Material::colored(RED)));
    for palette in [
        Palette::Raw(vec![at(-6.0, 1.0, 0.0).into(); 256]),
        Palette::Bound {
            joints: vec![at(1.0, 1.0, 0.0).into()],
            inverse_binds: vec![at(-5.0, 0.0, 0.0).into()],
        },
        Palette::Bound {
            joints: vec![at(1.0, 1.0, 0.0).into()],
            inverse_binds: vec![at(-5.0, -2.0, 0.0).into()],
        },
    ] {
        stage.skinned.push(Skinned::new(mesh.clone(), palette, red.clone()));
    }
    let picture = Picture::of(&stage);
    assert_eq!(
        [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(|(x, y)| is_red(picture.at(x, y))),
        [true, true, true, false]
    );
}
