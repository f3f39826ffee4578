//! Populations that start from a table or from tracks.

use crate::harness::{Desk, Probe, recipe, start};
use glam::Vec3;
use serde_json::Value;

const HERD: &str = "format = 2\nworld.size = [40, 40]\nobstacles.barn = { at = [10, 10], radius = 2 }\n[populations.cows]\nspawn.table = 'cows.csv'\n";
const COWS: &str = "name,x,y,heading,speed,age\nRosé,1.5,2,90,0.5,3\nBess,-4,0.25,180,1,7.5\n";

fn hash(table: impl AsRef<[u8]>) -> Value {
    Desk::new().write("herd.toml", HERD).write("cows.csv", table).json("run herd.toml --steps 3")["hash"].take()
}

#[test]
fn each_row_becomes_an_individual() {
    let rows = "populations.cows.spawn={table=[{name='Rosé',x=1.5,y=2,heading=90,speed=0.5,age=3},{x=-4,y=0.25,heading=180,speed=1,age=7.5}]}";
    let mut run = start(&recipe(HERD, &[rows]), 1);
    let cows = run.agents("cows");
    assert_eq!(
        [cows[0].position, cows[1].position],
        [Vec3::new(1.5, 2.0, 0.0), Vec3::new(-4.0, 0.25, 0.0)]
    );
    assert!(
        cows[0].velocity.abs_diff_eq(Vec3::Y * 0.5, 1e-5)
            && cows[1].velocity.abs_diff_eq(-Vec3::X, 1e-5)
    );
    assert_eq!(run.until(0.3).values("cows", "age"), [3.0, 7.5]);
    assert_eq!(hash(COWS), run.hash());
}

#[test]
fn a_table_as_spreadsheets_save_it_gives_the_same_run() {
    let european = COWS.replace(',', ";").replace('.', ",");
    let utf16 = format!("\u{feff}{}", COWS.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved: [Vec<u8>; 4] = [
        european.into(),
        format!("\u{feff}{},,,,,\r\n", COWS.replace('\n', "\r\n")).into(),
        COWS.replace(',', ", ").into(),
        utf16,
    ];
    for table in saved {
        assert_eq!(hash(&table), hash(COWS), "{}", String::from_utf8_lossy(&table));
    }
}

#[test]
fn a_bad_table_is_refused_with_its_line() {
    let tables = [
        "x,y\n1,2\n3,far\n",
        "x,y\n1,2\n3\n",
        "1,2\n3,4\n",
        "x,y\n1,90\n",
        "x (m),y (m)\n1,2\n",
        "pos_x,pos_y\n1,2\n",
        "x,y\n1,2\n10,10\n",
        "x\n1\n",
        "x,y\n",
        "name,age\nBess,3\nTotal,3\n",
    ];
    let refuse = |table| {
        Desk::new()
            .write("herd.toml", HERD)
            .write("cows.csv", table)
            .run("check herd.toml")
            .failed(2)
    };
    insta::assert_snapshot!(tables.map(refuse).join("\n"));
}

#[test]
fn tracks_give_the_count_and_the_first_positions_and_velocities() {
    let desk = Desk::new();
    desk.write("herd.toml", HERD.replace("table", "tracks"));
    desk.write(
        "cows.csv",
        "t,id,x,y\n0,7,1,2\n0,9,-3,4\n0.5,7,2,2\n0.5,9,-3,3\n1,7,3,2\n1,9,-3,2\n",
    );
    let scenario = limbic_engine::Recipe::read(&desk.path("herd.toml")).unwrap();
    let cows = start(&scenario, 1).agents("cows");
    let state: Vec<_> = cows
        .iter()
        .map(|cow| [cow.position, cow.velocity].map(|vector| [vector.x, vector.y]))
        .collect();
    assert_eq!(state, [[[1.0, 2.0], [2.0, 0.0]], [[-3.0, 4.0], [0.0, -2.0]]]);
}

#[test]
fn a_save_and_a_run_folder_find_the_table_again() {
    let desk = Desk::new();
    let whole = desk
        .write("herd.toml", HERD)
        .write("cows.csv", COWS)
        .json("run herd.toml --steps 9 --out run");
    desk.run("run herd.toml --steps 4 --save part").succeeded();
    assert_eq!(desk.json("run --resume part --steps 9")["hash"], whole["hash"]);
    assert_eq!(desk.json("run run/scenario.toml --steps 9")["hash"], whole["hash"]);
    let changed = desk.write("cows.csv", COWS.replace("7.5", "8")).run("run --resume part");
    assert!(changed.failed(2).contains("the table of individuals"));
}
