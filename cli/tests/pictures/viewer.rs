use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use phalanx::Texture;

use crate::support::Folder;
use crate::{BALL, reds};

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The viewer, on a display of its own.
struct Desk {
    viewer: Running,
    _server: Running,
    display: String,
    window: String,
    folder: Folder,
}

#[track_caller]
fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "never: {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Desk {
    fn open(mjcf: &str) -> Self {
        let folder = Folder::with_model(mjcf);
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -nolisten tcp -noreset -screen 0 1024x640x24 -fbdir".split(' '))
            .arg(folder.path("."));
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let viewer = folder
            .command("view model.xml")
            .env("DISPLAY", &display)
            .env_remove("WAYLAND_DISPLAY")
            .spawn();
        let mut desk = Self {
            viewer: Running(viewer.unwrap()),
            _server: server,
            display,
            window: String::new(),
            folder,
        };
        desk.window = eventually("a window", || {
            Some(desk.xdotool("search --name ^ball")).filter(|id| !id.is_empty())
        });
        desk.xdotool("windowfocus --sync WINDOW");
        desk
    }

    fn xdotool(&self, words: &str) -> String {
        let words = words.replace("WINDOW", &self.window);
        let output =
            Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap().trim().to_owned()
    }

    fn paused_step(&self) -> Option<u64> {
        self.xdotool("getwindowname WINDOW")
            .split_once("paused at step ")?
            .1
            .split(' ')
            .next()?
            .parse()
            .ok()
    }

    /// The server keeps its screen in a file, which ends with each pixel's blue, green and red.
    fn screen(&self) -> Texture {
        let bytes = fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = bytes[bytes.len() - 4 * 1024 * 640..].as_chunks().0;
        Texture::new(
            1024,
            640,
            pixels.iter().map(|&[blue, green, red, _]| [red, green, blue, 255]).collect(),
        )
        .unwrap()
    }

    #[track_caller]
    fn await_ball(&self, what: &str, is_wanted: impl Fn(usize, [f32; 2]) -> bool) -> usize {
        eventually(what, || Some(reds(&self.screen())).filter(|&(count, at)| is_wanted(count, at)))
            .0
    }
}

#[test]
fn it_opens_steps_takes_keys_resizes_and_closes() {
    let mut desk = Desk::open(BALL);
    desk.await_ball("a ball", |count, [x, _]| count > 10_000 && (x - 0.5).abs() < 0.02);
    desk.xdotool("key space");
    let steps = eventually("a pause", || desk.paused_step());
    assert!(steps > 0);
    desk.xdotool("key period key Right");
    eventually("two more steps", || desk.paused_step().filter(|&now| now == steps + 2));
    desk.xdotool("key r");
    eventually("a reset", || desk.paused_step().filter(|&now| now == 0));

    desk.xdotool("key h windowsize WINDOW 512 320");
    desk.await_ball("a smaller window", |count, [x, _]| count > 2000 && (x - 0.25).abs() < 0.02);
    desk.xdotool("key Escape");
    assert!(eventually("an exit", || desk.viewer.0.try_wait().unwrap()).success());
}

#[test]
fn the_mouse_zooms_pans_and_pulls() {
    let desk = Desk::open(BALL);
    let near = desk.await_ball("a ball", |count, _| count > 10_000);
    desk.xdotool("mousemove 900 600 click --repeat 8 --delay 1 5");
    desk.await_ball("a further ball", |count, _| count < near / 4);
    desk.xdotool("mousedown 3 mousemove 644 600 mouseup 3");
    desk.await_ball("a pan", |_, [x, _]| (x - 0.25).abs() < 0.02);
    desk.xdotool("mousemove 256 320 mousedown 1 mousemove 768 448");
    desk.await_ball("a pull", |_, [x, y]| (x - 0.75).abs() < 0.04 && (y - 0.7).abs() < 0.06);
}

#[test]
fn with_no_display_the_error_says_so() {
    let folder = Folder::with_model(BALL);
    let output = folder
        .command("view model.xml")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        message.starts_with("error: cannot open a window: ")
            && message.contains("DISPLAY")
            && !message.contains(".rs"),
        "{message}"
    );
}
