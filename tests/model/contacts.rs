//! Which geoms may touch, and with what parameters.

use phalanx::{ContactPair, Response};

use crate::support::*;

/// Each pair, as its two geoms' names run together.
fn pairs(world: &str, contact: &str) -> Vec<String> {
    let model = load(&format!(
        r#"<default><geom size="1 1 1"/></default>
           <worldbody>{world}</worldbody><contact>{contact}</contact>"#
    ));
    let names = |pair: &ContactPair| pair.geoms.map(|geom| model[geom].name.clone().unwrap());
    model.contact_pairs().iter().map(|pair| names(pair).concat()).collect()
}

fn mixed(option: &str, floor: &str, ball: &str) -> ContactPair {
    let model = load(&format!(
        r#"<option {option}/>
           <worldbody>
             <geom type="plane" size="1 1 1" {floor}/>
             <body><freejoint/><geom size="1" {ball}/></body>
           </worldbody>"#
    ));
    model.contact_pairs()[0]
}

#[test]
fn welded_bodies_count_as_one_and_skip_their_parent_unless_it_is_static() {
    let world = r#"<geom name="w"/>
        <body><geom name="s"/>
          <body><joint/><geom name="a"/>
            <body><geom name="b"/>
              <body><joint/><geom name="c"/><body><joint/><geom name="d"/></body></body>
            </body>
          </body>
        </body>"#;
    assert_eq!(pairs(world, ""), ["wa", "wb", "wc", "wd", "sa", "sb", "sc", "sd", "ad", "bd"]);
}

#[test]
fn either_geoms_type_may_match_the_others_affinity() {
    let world = r#"<geom name="a" contype="2" conaffinity="0"/>
                   <geom name="b" contype="0" conaffinity="4"/>
                   <geom name="c" contype="4" conaffinity="2"/>
                   <body><freejoint/><geom name="x" contype="4" conaffinity="2"/></body>"#;
    assert_eq!(pairs(world, ""), ["ax", "bx"]);
}

#[test]
fn an_exclusion_covers_its_two_bodies_and_not_those_welded_to_them() {
    let world = r#"<geom name="w"/>
                   <body name="a"><joint/><geom name="a"/><body><geom name="b"/></body></body>"#;
    assert_eq!(pairs(world, r#"<exclude body1="a" body2="world"/>"#), ["wb"]);
}

#[test]
fn the_simpler_shape_comes_first() {
    let world = r#"<geom name="c" type="cylinder"/><body><joint/><geom name="s"/></body>"#;
    assert_eq!(pairs(world, ""), ["sc"]);
}

#[test]
fn an_explicit_pair_passes_every_filter_and_takes_the_place_of_the_mixed_one() {
    let world = r#"<geom name="w"/><body name="a"><joint/><geom name="a" contype="0" conaffinity="0"/><geom name="b"/></body>"#;
    assert_eq!(pairs(world, ""), ["wb"]);
    assert_eq!(pairs(world, r#"<pair geom1="w" geom2="b"/>"#), ["wb"]);
    assert_eq!(
        pairs(world, r#"<pair geom1="w" geom2="a"/><exclude body1="a" body2="world"/>"#),
        ["wa"]
    );
}

#[test]
fn margins_add_and_the_higher_priority_sets_the_rest() {
    let floor = r#"priority="1" margin="0.25" friction="0.2" solref="0.5 2""#;
    let pair = mixed("", floor, r#"margin="0.5""#);
    assert_eq!((pair.margin, pair.friction[0]), (0.75, 0.2));
    assert_eq!(pair.softness.response, Response::Timed { time_constant: 0.5, damping_ratio: 2.0 });
    assert_eq!(mixed("", r#"priority="1" condim="1""#, "").dimensions, 1);
}

#[test]
fn friction_mixes_by_the_chosen_rule_even_with_a_frictionless_geom() {
    for (rule, expected) in [("max", 4.0), ("min", 1.0), ("geometric", 2.0)] {
        let pair = mixed(&format!(r#"fricmix="{rule}""#), r#"condim="1" friction="4""#, "");
        assert_eq!(pair.friction[0], expected);
    }
    assert_eq!(mixed("", r#"condim="1""#, r#"condim="1""#).dimensions, 1);
    assert_eq!(mixed("", r#"friction="0""#, r#"friction="0""#).friction[0], 1e-5);
}

#[test]
fn timed_responses_average_and_a_direct_one_wins() {
    let softness = mixed("", r#"solref="0.04 3" solimp="0.5""#, "").softness;
    assert_eq!(softness.response, Response::Timed { time_constant: 0.03, damping_ratio: 2.0 });
    assert_eq!(softness.impedance.initial, 0.7);
    let response = mixed("", r#"solref="-100 -5""#, "").softness.response;
    assert_eq!(response, Response::Direct { stiffness: 100.0, damping: 5.0 });
}

#[test]
fn in_series_time_constants_mix_by_root_mean_square_and_strengths_harmonically() {
    let softness = mixed(r#"solmix="series""#, r#"solref="0.14 1" solimp="0.1""#, "").softness;
    assert_eq!(softness.response, Response::Timed { time_constant: 0.1, damping_ratio: 1.0 });
    assert_eq!(softness.impedance.initial, 0.18);
}

#[test]
fn a_solref_of_mixed_signs_gives_way_to_the_default_and_warns() {
    assert_eq!(mixed("", r#"solref="-100""#, "").softness.response, Response::default());
    assert!(load(&body(r#"<geom size="1" solref="-100"/>"#)).warnings()[0].contains("solref"));
}
