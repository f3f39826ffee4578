//! Uses the real window on a virtual display, as a person would, and makes the manual's pictures there.

use crate::screen::{Running, Screen, until};
use crate::shell::{self, command, debug_build, output, root};
use anyhow::{Result, ensure};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::Path;

/// Parts of a window of 1280 × 720, as left, top, right and bottom.
const STAGE: [usize; 4] = [330, 130, 880, 500];
const LEFT: [usize; 4] = [2, 130, 8, 500];
const RIGHT: [usize; 4] = [1272, 130, 1278, 500];
const FIRST_SLIDER: [usize; 4] = [10, 150, 280, 168];
const TITLE: [usize; 4] = [120, 8, 200, 30];
const FIRST_CARD: [usize; 4] = [30, 100, 200, 170];

const PICTURES: [(&str, &str); 2] = [
    ("docs/minds.png", "sheep --compare tyrrell,bsa,asm,pad --at 370 --bare --size 900x560"),
    ("docs/viewer.png", "sheep --compare asm,bsa --at 372 --agent 3 --3d"),
];

fn is_wool(pixel: [u8; 3]) -> bool {
    pixel.iter().all(|part| *part > 205)
}

fn is_grass([red, green, blue]: [u8; 3]) -> bool {
    green > 90 && green > red.max(blue).saturating_add(15)
}

fn is_panel(pixel: [u8; 3]) -> bool {
    pixel == [0x16, 0x1a, 0x20]
}

fn is_blue([red, _, blue]: [u8; 3]) -> bool {
    blue > red.saturating_add(60)
}

fn is_amber([red, green, blue]: [u8; 3]) -> bool {
    red > 150 && green > 110 && blue < 90
}

fn is_red([red, green, _]: [u8; 3]) -> bool {
    red > green.saturating_add(70)
}

pub(crate) fn pictures() -> Result<()> {
    let (limbic, screen) = (debug_build()?, Screen::start()?);
    PICTURES.iter().try_for_each(|(file, view)| {
        shell::run(
            &mut screen.command(&limbic, &format!("--built-in view {view} --screenshot {file}")),
        )
    })
}

pub(crate) fn run() -> Result<()> {
    let (limbic, screen, folder) = (debug_build()?, Screen::start()?, tempfile::tempdir()?);
    let start = |arguments: &str| -> Result<Running> {
        eprintln!("$ limbic {arguments}");
        Ok(Running(
            screen
                .command(&limbic, &format!("--built-in {arguments}"))
                .current_dir(&folder)
                .spawn()?,
        ))
    };
    tune(&screen, folder.path(), start)?;
    browse(&screen, start)?;
    capture(folder.path(), start)?;
    fail_on_film(&screen, &limbic)
}

fn succeeds(mut program: Running) -> Result<()> {
    let status = until("the program ends", || Ok(program.0.try_wait()?))?;
    ensure!(status.success(), "the program ended with {status}");
    Ok(())
}

/// Clicks a sheep, moves a slider, saves, breaks the file, and closes with an edit unsaved.
fn tune(screen: &Screen, folder: &Path, start: impl Fn(&str) -> Result<Running>) -> Result<()> {
    let (file, original) =
        (folder.join("mine.toml"), fs::read_to_string(root().join("scenarios/sheep.toml"))?);
    fs::write(&file, &original)?;
    let mut viewer = start("view mine.toml --at 1 --colour none")?;
    let [x, y] = screen.wait_for("sheep are drawn", STAGE, 300, is_wool)?;
    screen.act(&format!("mousemove {x} {y} click 1"))?;
    screen.wait_for("the inspector opens", RIGHT, 1000, is_panel)?;
    screen.wait_for("the inspector has bars", [930, 190, 1270, 330], 500, is_blue)?;
    screen.act("key t")?;
    screen.wait_for("the sliders open", LEFT, 1000, is_panel)?;
    screen.act("mousemove 150 81 click 1")?;
    screen.wait_for("the search box is ready", [8, 70, 284, 76], 200, is_wool)?;
    screen.act("type personal_space")?;
    let slide = |to: usize| {
        let [x, y] = screen.wait_for("one slider is left", FIRST_SLIDER, 100, is_blue)?;
        screen.act(&format!("mousemove {x} {y} mousedown 1 mousemove {to} {y}"))?;
        screen.wait_for("the scenario is marked as edited", TITLE, 20, is_amber)?;
        screen.act("mouseup 1")
    };
    screen.wait_for("the other sliders go", [10, 190, 280, 600], 270 * 410, is_panel)?;
    slide(200)?;
    screen.act("key ctrl+s")?;
    let saved = until("the file is saved", || {
        Ok(Some(fs::read_to_string(&file)?).filter(|text| *text != original))
    })?;
    let changed: Vec<_> =
        saved.lines().zip(original.lines()).filter(|(new, old)| new != old).collect();
    ensure!(
        saved.lines().count() == original.lines().count() && changed.len() == 1,
        "saving changed {changed:?}"
    );
    let space = |text: &str| -> Result<Option<f64>> {
        let scenario: serde_json::Value = toml::from_str(text)?;
        Ok(scenario["populations"]["sheep"]["sensors"]["flock"]["personal_space"].as_f64())
    };
    ensure!(
        space(&saved)? > space(&original)?,
        "the slider went right, but the file has {changed:?}"
    );

    fs::write(&file, saved.replace("count =", "cuont ="))?;
    screen.wait_for("the mistake is shown", [300, 70, 900, 110], 300, is_red)?;
    fs::write(&file, &saved)?;
    screen.wait_for("the mistake is gone", [450, 80, 750, 130], 13_000, is_grass)?;

    slide(30)?;
    screen.act("key ctrl+q")?;
    screen.wait_for("closing asks first", STAGE, 10_000, |pixel| pixel == [0x1b, 0x20, 0x27])?;
    ensure!(
        viewer.0.try_wait()?.is_none() && fs::read_to_string(&file)? == saved,
        "it did not wait for an answer"
    );
    screen.act("key Return")?;
    succeeds(viewer)?;
    ensure!(space(&fs::read_to_string(&file)?)? < space(&original)?, "the last edit was not saved");
    Ok(())
}

/// Opens the first scenario of the gallery.
fn browse(screen: &Screen, start: impl Fn(&str) -> Result<Running>) -> Result<()> {
    let gallery = start("")?;
    screen.wait_for("the gallery has a margin", LEFT, 2000, |pixel| pixel == [0x0e, 0x11, 0x15])?;
    let [x, y] = screen.wait_for("the first card is drawn", FIRST_CARD, 3000, is_grass)?;
    screen.act(&format!("mousemove {x} {y} click 1"))?;
    screen.wait_for("the scenario fills the window", STAGE, 160_000, is_grass)?;
    screen.act("key ctrl+q")?;
    succeeds(gallery)
}

/// Each format has the size and length asked for, and the same bytes for the same seed.
fn capture(folder: &Path, start: impl Fn(&str) -> Result<Running>) -> Result<()> {
    for (name, flags, frames) in [
        ("a.png", "--screenshot", 1),
        ("a.gif", "--steps 383 --video", 6),
        ("a.mp4", "--steps 383 --video", 9),
    ] {
        let take = |seed: u8| -> Result<Vec<u8>> {
            succeeds(start(&format!(
                "view sheep --compare bsa,asm --at 380 --agent 3 --seed {seed} --size 640x360 {flags} {name}"
            ))?)?;
            Ok(fs::read(folder.join(name))?)
        };
        let first = take(1)?;
        ensure!(take(1)? == first, "{name} differs between two runs of one seed");
        ensure!(take(2)? != first, "{name} is the same for another seed");
        let mut probe = command(
            "ffprobe",
            "-v error -count_frames -show_entries stream=width,height,nb_read_frames -of csv=p=0",
        );
        let found = output(probe.arg(folder.join(name)))?;
        ensure!(
            found.trim() == format!("640,360,{frames}"),
            "{name} has a width, height and length of {found}"
        );
    }
    Ok(())
}

/// A model that fails after the first frames is an error, and leaves no film.
fn fail_on_film(screen: &Screen, limbic: &Path) -> Result<()> {
    const TRAP: &str = r#"
        format = 1
        world.size = [100, 100]
        events.stranger = { at = 0.3, add = "sheep", spawn.at = [40, 0] }
        [populations.sheep]
        count = 1
        spawn.at = [0, 0]
        sensors.trap = { model = "faulty", fault = "nan", when = { of = "position.x", step = 30 } }
    "#;
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("trap.toml"), TRAP)?;
    let plugin = limbic.with_file_name(format!("{DLL_PREFIX}faulty{DLL_SUFFIX}"));
    let mut film =
        screen.command(limbic, "view trap.toml --steps 10 --size 160x160 --video a.gif --plugin");
    let ended = film.arg(plugin).current_dir(&folder).output()?;
    let message = String::from_utf8_lossy(&ended.stderr);
    ensure!(
        !ended.status.success() && message.contains("wrote NaN"),
        "the failure gave: {message}"
    );
    ensure!(fs::read_dir(&folder)?.count() == 1, "a failed film left a file");
    Ok(())
}
