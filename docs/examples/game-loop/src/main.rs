//! Limbic in a game. The player fires a gun and drives a flock through mud into a pen.
//!
//! The game owns every body, since only it knows about the mud. Limbic is the sheep's minds.

use limbic_runtime::{
    Body, Catalog, Checkpoint, ControlError, EventKind, Plan, Recipe, Simulation, Stimulus, Vec3,
    standard_models,
};
use std::error::Error;

/// The length of a frame in seconds. A real game would measure it.
const FRAME: f32 = 1.0 / 60.0;

struct Game {
    world: Simulation,
    player: u32,
    /// How many sheep are in the pen.
    score: u32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let catalog = standard_models();
    let mut game = Game::new(&catalog)?;
    game.fire()?;
    for second in 1..=18 {
        for _ in 0..60 {
            game.frame(Vec3::X * 1.8)?;
        }
        if second % 3 == 0 {
            println!("{second:2} s: {}", game.describe()?);
        }
    }

    let save = Checkpoint::of(&game.world).to_bytes();
    let loaded = Checkpoint::from_bytes(&save)?.resume(&catalog)?;
    println!("Saved in {} bytes, and loaded at {:.1} s.", save.len(), loaded.time());
    Ok(())
}

impl Game {
    fn new(catalog: &Catalog) -> Result<Self, Box<dyn Error>> {
        let plan = Plan::new(&Recipe::new("field.toml", include_str!("field.toml")), catalog)?;
        let mut world = Simulation::new(&plan.into(), 1)?;
        let player = world.spawn("player", Body::at(Vec3::X * -20.0))?;
        world.own_bodies("player", true)?;
        world.own_bodies("sheep", true)?;
        Ok(Self { world, player, score: 0 })
    }

    /// Every sheep within 60 m of the player takes fright.
    fn fire(&mut self) -> Result<(), ControlError> {
        let muzzle = self.world.agent(self.player)?.position;
        self.world.stimulate(Stimulus::signal("threat", muzzle, 60.0).away("escape"))
    }

    fn frame(&mut self, joystick: Vec3) -> Result<(), ControlError> {
        self.world.advance(FRAME)?;
        for event in self.world.events().iter().filter(|event| event.population == "sheep") {
            match event.kind {
                EventKind::Entered { .. } => self.score += 1,
                EventKind::Left { .. } => self.score -= 1,
                _ => {}
            }
        }

        for id in self.sheep() {
            let wanted = self.world.wanted(id)?;
            self.walk(id, wanted.velocity, wanted.heading)?;
        }
        self.walk(self.player, joystick, joystick)
    }

    /// The game's physics: mud limits a body's speed, and the field's edge stops it.
    fn walk(&mut self, id: u32, wanted: Vec3, heading: Vec3) -> Result<(), ControlError> {
        let from = self.world.agent(id)?.position;
        let is_in_mud = (6.0..9.0).contains(&from.x);
        let velocity = if is_in_mud { wanted.clamp_length_max(1.0) } else { wanted };
        let position = self.world.plan().space().confine(from + velocity * FRAME);
        self.world.set_body(id, Body { position, velocity, heading })
    }

    fn sheep(&self) -> Vec<u32> {
        let flock = self.world.population("sheep").expect("the scenario has sheep");
        flock.agents().map(|sheep| sheep.id).collect()
    }

    fn describe(&self) -> Result<String, ControlError> {
        let sheep = self.sheep();
        let count = sheep.len() as f32;
        let centre = self.world.positions(&sheep)?.iter().sum::<Vec3>() / count;
        let fear = self.world.signals(&sheep, "fear")?.iter().sum::<f32>() / count;
        let score = self.score;
        Ok(format!("the flock is at {centre:.1} with a fear of {fear:.2}; {score} in the pen"))
    }
}

#[test]
fn sheep_are_penned_only_if_the_player_drives_them_and_a_shot_alone_frightens_them() {
    let after = |seconds: u32, fires: bool, pace: f32| {
        let mut game = Game::new(&standard_models()).unwrap();
        if fires {
            game.fire().unwrap();
        }
        (0..60 * seconds).for_each(|_| game.frame(Vec3::X * pace).unwrap());
        let fears = game.world.signals(&game.sheep(), "fear").unwrap();
        (game.score, fears.iter().filter(|fear| **fear > 0.3).count())
    };
    assert_eq!(after(18, false, 0.0), (0, 0));
    assert_eq!(after(1, true, 0.0), (0, 12));
    assert!(after(18, true, 1.8).0 > 6);
    main().unwrap();
}
