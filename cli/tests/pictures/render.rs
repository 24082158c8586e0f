use std::fs::{self, File};

use phalanx::Texture;

use crate::support::Folder;
use crate::{BALL, reds};

/// Whether it succeeded, and its standard error.
fn run(folder: &Folder, words: &str) -> (bool, String) {
    let output = folder.command(words).output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

fn picture(folder: &Folder, words: &str) -> Texture {
    let (is_done, messages) = run(folder, &format!("render {words} --size 96x64 --output out.png"));
    assert!(is_done, "{messages}");
    Texture::from_file(folder.path("out.png")).unwrap()
}

/// What `out.gif`, which is 64 pixels square, shows after each frame, and for how many hundredths of a second.
fn frames(folder: &Folder) -> Vec<(Texture, u16)> {
    let (mut options, mut shown) = (gif::DecodeOptions::new(), vec![[0; 4]; 64 * 64]);
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames =
        options.read_info(File::open(folder.path("out.gif")).unwrap()).unwrap().into_iter();
    Vec::from_iter(frames.map(Result::unwrap).map(|frame| {
        let changes =
            shown.iter_mut().zip(frame.buffer.as_chunks().0).filter(|(_, new)| new[3] > 0);
        changes.for_each(|(pixel, new)| *pixel = *new);
        (Texture::new(64, 64, shown.clone()).unwrap(), frame.delay)
    }))
}

#[test]
fn a_model_is_framed_in_the_middle_in_its_own_colour() {
    let shown = picture(&Folder::with_model(BALL), "model.xml");
    let (count, [x, y]) = reds(&shown);
    assert_eq!((shown.width(), shown.height()), (96, 64));
    assert!(count > 600 && (x - 0.5).abs() < 0.05 && (y - 0.5).abs() < 0.1, "{count} at {x}, {y}");
}

#[test]
fn scenes_and_characters_change_with_the_time() {
    let folder = Folder::with_model(BALL);
    fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/character.glb"),
        folder.path("one.glb"),
    )
    .unwrap();
    for subject in ["cloth_drape", "one.glb --clip walk"] {
        let [before, after] =
            [0.0, 0.4].map(|time| picture(&folder, &format!("{subject} --time {time}")));
        assert!(before.pixels().iter().zip(after.pixels()).filter(|(a, b)| a != b).count() > 100);
    }
}

#[test]
fn a_gif_has_its_frames_lasts_its_time_and_follows_a_fall() {
    let folder = Folder::with_model(&BALL.replace("0 0 0", "0 0 -10"));
    assert!(run(&folder, "render model.xml --size 64x64 --seconds 1 --fps 15 --output out.gif").0);
    let frames = frames(&folder);
    assert!(frames.iter().all(|(picture, _)| reds(picture).0 > 400));
    assert_eq!((frames.len(), frames.iter().map(|(_, delay)| delay).sum::<u16>()), (15, 100));
}

#[test]
fn a_gif_keeps_a_colour_that_shows_only_in_its_middle() {
    // The ball is thrown up out of a box, and falls back into it after a second.
    let thrown = r#"<geom type="box" size="0.6 0.6 0.6" contype="0" conaffinity="0"/></worldbody>
        <keyframe><key qvel="0 0 5 0 0 0"/></keyframe>"#;
    let folder =
        Folder::with_model(&BALL.replace("0 0 0", "0 0 -10").replace("</worldbody>", thrown));
    assert!(
        run(&folder, "render model.xml --keyframe 0 --size 64x64 --seconds 1.05 --output out.gif")
            .0
    );
    assert!(reds(&frames(&folder)[10].0).0 > 100);
}

#[test]
fn a_world_that_diverges_is_reported() {
    let folder = Folder::with_model(&BALL.replace("0 0 0", "0 0 -3e38"));
    let (is_done, messages) = run(&folder, "render model.xml --time 3 --size 8x8 --output out.png");
    assert!(is_done && messages.contains("warning: 1 of 1 worlds diverged"), "{messages}");
}

#[test]
fn a_missing_or_corrupt_texture_is_a_warning_and_a_plain_colour() {
    let assets = r#"<asset><texture name="t" type="2d" file="skin.png"/><material name="m" texture="t" rgba="1 0 0 1"/></asset><option"#;
    let folder = Folder::with_model(
        &BALL.replace(r#"rgba="1 0 0 1""#, r#"material="m""#).replace("<option", assets),
    );
    for _ in ["missing", "corrupt"] {
        let (is_done, messages) = run(&folder, "render model.xml --size 96x64 --output out.png");
        assert!(
            is_done && messages.contains("warning: ") && messages.contains("skin.png"),
            "{messages}"
        );
        assert!(reds(&Texture::from_file(folder.path("out.png")).unwrap()).0 > 600);
        fs::write(folder.path("skin.png"), b"\x89PNG\r\n\x1a\nnonsense").unwrap();
    }
}

#[test]
fn bad_arguments_are_named_and_leave_no_file() {
    let folder = Folder::with_model(BALL);
    for (words, cause) in [
        ("model.xml --output out.jpg", ".png or .gif"),
        ("model.xml --output out.png --size 0x5", "800x600"),
        ("model.xml --output out.png --seconds 2", "only to a GIF"),
        ("model.xml --output out.png --keyframe home", "has no keyframe \"home\""),
        ("model.xml --output out.png --clip 0", "only to a glTF"),
        ("pile --output out.png --worlds 2", "only to an MJCF"),
        ("piles --output out.png", "the scenes are pyramid"),
    ] {
        let (is_done, messages) = run(&folder, &format!("render {words}"));
        assert!(!is_done && messages.contains(cause), "{words}: {messages}");
    }
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_the_error_says_what_to_install() {
    let folder = Folder::with_model(BALL);
    let mut command = folder.command("render model.xml --output out.png");
    let output = command
        .env("VK_ICD_FILENAMES", "/dev/null")
        .env("VK_DRIVER_FILES", "/dev/null")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("apt install mesa-vulkan-drivers"));
}
