//! The glTF reader: any bytes give an error, or a character that can be posed in each of its clips.

#![no_main]

use phalanx::animation::Character;

/// Larger characters load too, but posing them would slow the search.
const MOST_VERTICES_TO_POSE: usize = 10_000;

// From bytes, no other file is opened, whatever path the fuzzer makes up.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Character::from_bytes(bytes) {
        Ok(character) => check_poses(&character),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});

fn check_poses(character: &Character) {
    let skinned = character.parts().iter().filter(|part| part.is_skinned);
    let vertices: usize = skinned.map(|part| part.mesh.vertex_count()).sum();
    if vertices > MOST_VERTICES_TO_POSE {
        return;
    }
    assert_eq!(character.surface(None).unwrap().positions.len(), vertices);
    for clip in character.clips() {
        let duration = f64::from(clip.duration());
        assert!(duration >= 0.0 && duration.is_finite());
        for playhead in
            [clip.at(0.0), clip.at(0.37 * duration), clip.at(duration), clip.looped(-0.1)]
        {
            match character.surface(Some(playhead)) {
                Ok(surface) => assert_eq!(surface.positions.len(), vertices),
                // A spline between finite keys can overflow.
                Err(error) => assert!(error.to_string().starts_with("morph weight"), "{error}"),
            }
        }
    }
}
