//! Encodings and includes. The files lie outside the working directory.

use phalanx::{Model, ModelErrorKind};

use crate::support::*;

const CLEAN: &str = "<mujoco model=\"café\">
  <!-- 90° -->
  <worldbody><geom size=\"1\" pos=\"1 2
    3\"/></worldbody>
</mujoco>
";

#[test]
fn the_way_a_file_was_saved_does_not_change_the_model() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{FEFF}{CLEAN}");
    let variants: [(&str, Vec<u8>); 12] = [
        ("byte-order mark", marked.clone().into()),
        ("CRLF", CLEAN.replace('\n', "\r\n").into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("Latin-1", CLEAN.chars().map(|character| character as u8).collect()),
        ("UTF-16 LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 unmarked", utf16(CLEAN, u16::to_le_bytes)),
        ("late declaration", format!("\n<?xml version='1.0' encoding='UTF-16'?>{CLEAN}").into()),
        ("doctype", format!("<!DOCTYPE mujoco>{CLEAN}").into()),
        ("dashes in a comment", CLEAN.replace("90°", "-- <a \" ---").into()),
        ("touching attributes", CLEAN.replace("\" pos", "\"pos").into()),
        ("schema", CLEAN.replace("model=", "xmlns:xsi='x' xsi:schemaLocation='y' model=").into()),
    ];
    let folder = Folder::new("encodings");
    let clean = Model::from_xml(CLEAN).unwrap();
    for (name, bytes) in variants {
        let model = Model::from_file(folder.write(&format!("{name}.xml"), bytes));
        assert_eq!(model.map_err(|error| error.to_string()).as_ref(), Ok(&clean), "{name}");
    }
}

#[test]
fn an_ampersand_may_be_bare_or_escaped() {
    let model = Model::from_xml(r#"<mujoco model="R&D &amp; Q&#65;"/>"#).unwrap();
    assert_eq!(model.name(), "R&D & QA");
}

#[test]
fn an_include_path_may_hold_backslashes_spaces_and_accents() {
    let folder = Folder::new("include-path");
    folder.write_model("pièces détachées/a ball.xml", BALL);
    let main = body(r#"<include file="pièces détachées\a ball.xml"/>"#);
    assert_eq!(Model::from_file(folder.write_model("main.xml", &main)).unwrap(), load(&body(BALL)));
}

#[test]
fn an_include_is_sought_beside_the_main_file_and_then_beside_its_includer() {
    let folder = Folder::new("include-order");
    let main = folder.write_model("main.xml", r#"<include file="parts/outer.xml"/>"#);
    folder.write_model("parts/outer.xml", r#"<include file="inner.xml"/>"#);
    for (name, timestep) in [("parts/inner.xml", 2.0), ("inner.xml", 3.0)] {
        folder.write_model(name, &format!(r#"<option timestep="{timestep}"/>"#));
        assert_eq!(Model::from_file(&main).unwrap().options().timestep, timestep);
    }
}

#[test]
fn a_compiler_in_an_include_overrides_only_the_attributes_that_it_gives() {
    let folder = Folder::new("include-compiler");
    folder.write_model("late.xml", r#"<compiler angle="radian"/>"#);
    let world = jointed(r#"range="-1 1""#);
    let main =
        format!(r#"<compiler angle="degree" settotalmass="3"/>{world}<include file="late.xml"/>"#);
    let model = Model::from_file(folder.write_model("main.xml", &main)).unwrap();
    assert_eq!((model.joints()[0].range, model.bodies()[1].inertial.mass), ([-1.0, 1.0], 3.0));
}

#[test]
fn an_include_cycle_or_repeat_is_reported_where_it_closes() {
    let folder = Folder::new("include-cycle");
    let main = folder.write_model("main.xml", r#"<include file="parts/back.xml"/>"#);
    folder.write_model("parts/back.xml", "\n<include file=\"parts/../main.xml\"/>");
    let cause = "back.xml:2: <include>: an include cycle";
    assert_fails(Model::from_file(main), ModelErrorKind::Invalid, cause);

    folder.write_model("once.xml", "<option/>");
    let twice = folder.write_model("twice.xml", &r#"<include file="once.xml"/>"#.repeat(2));
    assert_fails(Model::from_file(twice), ModelErrorKind::Invalid, "already included");
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let folder = Folder::new("unreadable");
    let main = folder.write_model("main.xml", r#"<include file="absent.xml"/>"#);
    for (path, cause) in [
        (&*main, "absent.xml: "),
        (&main.with_file_name("other.xml"), "other.xml: cannot read"),
        (main.parent().unwrap(), "not a regular file"),
    ] {
        assert_fails(Model::from_file(path), ModelErrorKind::Unreadable, cause);
    }
}
