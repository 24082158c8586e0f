//! Assets by id.

use std::fs;
use std::path::{Path, PathBuf};

use phalanx::animation::BonePose;
use phalanx::animation::zx::{Context, MOST_BYTES, Playback};
use phalanx::glam::Vec3;

use crate::encode;
use crate::support::*;

/// A context with a pack of the test's own, which has a `hero` of each kind.
fn pack(test: &str) -> (Context, PathBuf) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("zx").join(test).join("pack");
    fs::create_dir_all(&folder).unwrap();
    let write = |name: &str, bytes: Vec<u8>| fs::write(folder.join(name), bytes).unwrap();
    write("hero.nczxskel", encode::skeleton(&[at_height(-2.)]));
    write("hero.nczxmesh", encode::mesh(&[on_bone(0, [0., 2.5, 0.])], &[], 8));
    write("hero.nczxanim", encode::clip(&[2., 4.].map(|y| [BonePose::at(Vec3::Y * y)])));
    let mut zx = Context::new().unwrap();
    zx.open_pack(&folder).unwrap();
    (zx, folder)
}

#[test]
fn a_character_plays_from_a_pack() {
    let (mut zx, _) = pack("plays");
    let (skeleton, mesh) = (zx.rom_skeleton("hero").unwrap(), zx.rom_mesh("hero").unwrap());
    let clip = zx.rom_clip("hero", 30.).unwrap();
    assert_eq!(zx.inverse_binds(skeleton).unwrap(), [at_height(-2.)]);
    zx.skeleton_bind(skeleton).unwrap();
    zx.sample_clip(clip, 1. / 60., Playback::Looped).unwrap();
    assert_near(&draw(&mut zx, mesh), &[0., 3.5, 0.], 2e-3);
}

#[test]
fn a_dot_in_an_id_is_part_of_its_name() {
    let (mut zx, folder) = pack("dot");
    fs::write(folder.join("hero.v2.nczxskel"), encode::skeleton(&[TURN])).unwrap();
    let skeleton = zx.rom_skeleton("hero.v2").unwrap();
    assert_eq!(zx.inverse_binds(skeleton).unwrap(), [TURN]);
}

#[test]
fn an_unknown_id_names_itself() {
    let (mut zx, _) = pack("unknown");
    assert_refused(zx.rom_skeleton("villain"), "there is no skeleton \"villain\"");
    assert_refused(zx.rom_mesh("villain"), "there is no mesh \"villain\"");
    assert_refused(zx.rom_clip("..", 30.), "there is no clip \"..\"");
    assert_refused(Context::new().unwrap().rom_mesh("hero"), "\"hero\": no asset pack is open");
}

#[test]
fn an_id_cannot_leave_the_folder() {
    let (mut zx, folder) = pack("leave");
    fs::copy(folder.join("hero.nczxskel"), folder.join("../outside.nczxskel")).unwrap();
    let absolute = folder.with_file_name("outside");
    for id in ["../outside", "..\\outside", absolute.to_str().unwrap(), "c:hero", "hero\0", ""] {
        assert_refused(zx.rom_skeleton(id), "a plain name");
    }
}

#[test]
fn a_bad_file_is_named() {
    let (mut zx, folder) = pack("bad");
    fs::write(folder.join("cut.nczxmesh"), [1, 0]).unwrap();
    fs::create_dir_all(folder.join("folder.nczxmesh")).unwrap();
    fs::File::create(folder.join("huge.nczxmesh")).unwrap().set_len(MOST_BYTES as u64 + 1).unwrap();
    assert_refused(zx.rom_mesh("cut"), "cut.nczxmesh: the file's length");
    assert_refused(zx.rom_mesh("folder"), "folder.nczxmesh: it is not a regular file");
    assert_refused(zx.rom_mesh("huge"), "huge.nczxmesh: it has 33554433 bytes");
}

#[test]
fn a_pack_that_cannot_be_opened_leaves_the_last() {
    let (mut zx, folder) = pack("stays");
    assert_refused(zx.open_pack(folder.join("absent")), "absent");
    assert_refused(zx.open_pack(folder.join("hero.nczxmesh")), "must be a folder");
    zx.rom_mesh("hero").unwrap();
}
