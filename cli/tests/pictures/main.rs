//! `render` and `view`. They need a graphics adapter, and the viewer needs Xvfb and xdotool.

mod render;
#[allow(dead_code)]
#[path = "../command/support.rs"]
mod support;
#[cfg(target_os = "linux")]
mod viewer;

use phalanx::Texture;

/// A red ball of 1 kg, at rest in no gravity.
const BALL: &str = r#"
<mujoco model="ball">
  <option gravity="0 0 0"/>
  <worldbody><body><freejoint/><geom size="0.5" mass="1" rgba="1 0 0 1"/></body></worldbody>
</mujoco>"#;

/// How many pixels are red, and their middle, in shares of the width and the height.
fn reds(picture: &Texture) -> (usize, [f32; 2]) {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let is_red = |&at: &usize| picture.pixels()[at][0] / 2 > picture.pixels()[at][2].max(30);
    let all = Vec::from_iter((0..width * height).filter(is_red));
    let mean =
        |of: &dyn Fn(&usize) -> usize| all.iter().map(of).sum::<usize>() as f32 / all.len() as f32;
    (all.len(), [mean(&|at| at % width) / width as f32, mean(&|at| at / width) / height as f32])
}
