//! No input panics or runs away with time, memory or stack.

use phalanx::{BodySpec, Model, ModelBuilder, ModelErrorKind};

use crate::support::*;

fn numbered(count: usize, template: &str) -> String {
    (0..count).map(|index| template.replace('@', &index.to_string())).collect()
}

fn nested_bodies(depth: usize) -> String {
    format!("<worldbody>{}{}</worldbody>", "<body>".repeat(depth), "</body>".repeat(depth))
}

#[test]
fn input_past_a_limit_is_refused() {
    let moving = |count, geom| {
        let bodies = format!(r#"<body><joint/><geom size="1" {geom}/></body>"#).repeat(count);
        format!("<worldbody>{bodies}</worldbody>")
    };
    let free = format!("<body><freejoint/>{BALL}</body>").repeat(1667);
    let crowd = format!(r#"<body><joint/>{}</body>"#, BALL.repeat(7500));
    for (sections, limit) in [
        (" ".repeat(33 << 20), "32 MiB"),
        ("<size/>".repeat(200_000), "200000 elements"),
        ("&".repeat(1_000_001), "1000000 ampersands"),
        (nested_bodies(100_000), "512 nested elements"),
        (format!("<size {}/>", numbered(101, "a@='' ")), "attributes of one element"),
        (format!("<size {}/>", numbered(17, "xmlns:a@='b' ")), "namespaces"),
        (body(&format!(r#"<site name="{}"/>"#, "n".repeat(1025))), "bytes in a name"),
        (format!("<default>{}</default>", numbered(10_000, "<default class='@'/>")), "classes"),
        (moving(10_001, r#"contype="0" conaffinity="0""#), "degrees of freedom"),
        (format!("<worldbody>{free}</worldbody>"), "degrees of freedom"),
        (moving(1500, ""), "contact pairs"),
        (format!("<worldbody>{crowd}{crowd}</worldbody>"), "pairs of geoms to filter"),
    ] {
        assert_fails(try_load(&sections), ModelErrorKind::TooLarge, limit);
    }
}

#[test]
fn a_chain_of_includes_has_a_limit() {
    let folder = Folder::new("include-depth");
    let link = |index: usize| {
        let include = format!(r#"<include file="{}.xml"/>"#, index + 1);
        folder.write_model(&format!("{index}.xml"), &include)
    };
    let files: Vec<_> = (0..40).map(link).collect();
    assert_fails(Model::from_file(&files[0]), ModelErrorKind::TooLarge, "32 nested includes");
}

#[test]
fn entities_are_never_expanded() {
    let xml = r#"<!DOCTYPE mujoco [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><mujoco model="&b;"/>"#;
    assert_fails(Model::from_xml(xml), ModelErrorKind::Unsupported, "entities");
}

#[test]
fn deep_trees_do_not_overflow_the_stack() {
    assert_eq!(load(&nested_bodies(510)).bodies().len(), 511);
    let root = ModelBuilder::new("chain").body(BodySpec::new("0"));
    let link = |index: usize| BodySpec::new(index.to_string()).parent((index - 1).to_string());
    let chain = (1..50_000).map(link).fold(root, ModelBuilder::body);
    assert_eq!(chain.build().unwrap().bodies().len(), 50_001);
}

#[test]
fn static_geoms_cost_nothing_in_pairs_among_themselves() {
    let scenery = numbered(50_000, "<geom name='@' size='1'/>\n");
    let model = load(&format!("<worldbody>{scenery}<body><freejoint/>{BALL}</body></worldbody>"));
    assert_eq!(model.contact_pairs().len(), 50_000);
}

#[test]
fn no_cut_or_slip_in_a_file_panics() {
    let xml = crate::builder::ROBOT;
    for (at, character) in xml.char_indices() {
        let (before, after) = (&xml[..at], &xml[at + character.len_utf8()..]);
        assert!(Model::from_xml(before).is_err());
        for slip in ["", "<", ">", "\"", "&", "é", "-", "0", "e38", "<!", "<?"] {
            if let Err(error) = Model::from_xml(&format!("{before}{slip}{after}")) {
                assert_eq!(error.to_string().lines().count(), 1);
                assert!(error.line().is_some(), "{error}");
            }
        }
    }
}
