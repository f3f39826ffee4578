//! Sections 2.2 and 2.3: packets that switch patterns, and scripts that run packets in order.

use crate::params::{self, Params};
use crate::pattern::Pattern;
use limbic_sdk::prelude::*;

pub(crate) struct Packet {
    pub(crate) name: String,
    pub(crate) action: ActionId,
    /// The patterns whose active flag is set while it runs.
    pub(crate) active: Vec<usize>,
    pre: Option<Input>,
    post: Option<Input>,
    seconds: Option<Input>,
}

/// The packets that the scenario writes, then one for each action that shares no name with them.
pub(crate) struct Packets(pub(crate) Vec<Packet>);

impl Packets {
    pub(crate) fn new(
        params: &Params,
        patterns: &[Pattern],
        setup: &mut Setup<'_>,
    ) -> Result<Self, Problem> {
        let named = |names: &Option<Names>, pattern: &Pattern| {
            names.as_ref().is_some_and(|names| names.as_slice().contains(&pattern.name))
        };
        let always = |pattern| !params.packets.values().any(|packet| named(&packet.on, pattern));
        let active = |on: &Option<Names>, off: &Option<Names>| {
            let flag = |pattern| (always(pattern) || named(on, pattern)) && !named(off, pattern);
            (0..patterns.len()).filter(|index| flag(&patterns[*index])).collect()
        };
        let mut packets = Vec::new();
        for (name, written) in &params.packets {
            let here = |problem: Problem| problem.under(&["packets", name]);
            check_switches(written, patterns).map_err(here)?;
            let action = setup.action(&written.action).map_err(|error| here(error.at("action")))?;
            let mut input = |curve: &Option<Curve>| curve.as_ref().map(|curve| setup.curve(curve));
            let pre = input(&written.pre);
            let post = input(&written.post);
            let seconds = input(&written.seconds);
            let active = active(&written.on, &written.off);
            packets.push(Packet { name: name.clone(), action, active, pre, post, seconds });
        }
        let bare = setup.actions().iter().enumerate();
        let bare = bare.filter(|(_, action)| !params.packets.contains_key(&action.name));
        packets.extend(bare.map(|(index, action)| Packet {
            name: action.name.clone(),
            action: ActionId::new(index),
            active: active(&None, &None),
            pre: None,
            post: None,
            seconds: None,
        }));
        Ok(Self(packets))
    }

    /// The script that runs these packets or actions.
    pub(crate) fn script(&self, names: &[String], setup: &Setup<'_>) -> Result<Script, Problem> {
        let known = || self.0.iter().map(|packet| &packet.name);
        let find = |(index, name): (usize, &String)| {
            // Where the model is only being described, any action will do.
            let found = known().position(|known| known == name);
            let found = found.or_else(|| setup.action(name).ok().map(ActionId::index));
            found.ok_or_else(|| Problem::unknown("packet or action", name, known()).at(index))
        };
        let steps: Vec<usize> = names.iter().enumerate().map(find).collect::<Result<_, _>>()?;
        let endless = |step: &usize| {
            self.0
                .get(*step)
                .is_some_and(|packet| packet.post.is_none() && packet.seconds.is_none())
        };
        match steps.iter().position(endless).filter(|index| index + 1 < steps.len()) {
            Some(index) => Err(Problem::new(format!(
                "`{}` never ends, so the rest of this script would never run",
                names[index]
            ))
            .help("name a packet that has a `post` or `seconds`")
            .at(index)),
            None => Ok(Script(steps)),
        }
    }
}

fn check_switches(written: &params::Packet, patterns: &[Pattern]) -> Result<(), Problem> {
    let known = || patterns.iter().map(|pattern| &pattern.name);
    let on = written.on.as_ref().map_or(&[][..], Names::as_slice);
    let off = written.off.as_ref().map_or(&[][..], Names::as_slice);
    for (key, names) in [("on", on), ("off", off)] {
        for (index, name) in names.iter().enumerate() {
            if !known().any(|known| known == name) {
                return Err(Problem::unknown("pattern", name, known()).at(index).at(key));
            }
        }
    }
    match off.iter().position(|name| on.contains(name)) {
        Some(index) => Err(Problem::new(format!("`{}` is switched both on and off", off[index]))
            .help("take it out of one of the lists")
            .at(index)
            .at("off")),
        None => Ok(()),
    }
}

/// Indices into [`Packets`].
pub(crate) struct Script(pub(crate) Vec<usize>);

/// How far an agent has got through a script.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub(crate) step: usize,
    /// Seconds spent in that step's packet.
    pub(crate) elapsed: f32,
}

pub(crate) enum ScriptStatus {
    Running(usize),
    Ended,
    /// A pre-condition does not hold.
    Blocked,
}

impl Script {
    /// Takes the script through one tick. A packet that was `running` in the last tick is past its
    /// pre-condition.
    pub(crate) fn advance(
        &self,
        agent: Agent<'_>,
        packets: &Packets,
        progress: &mut Progress,
        mut running: bool,
    ) -> ScriptStatus {
        while let Some(index) = self.0.get(progress.step) {
            let packet = &packets.0[*index];
            let over = packet.post.is_some_and(|post| agent.get(post) > 0.0)
                || packet
                    .seconds
                    .is_some_and(|most| progress.elapsed + agent.dt() / 2.0 > agent.get(most));
            if over {
                *progress = Progress { step: progress.step + 1, elapsed: 0.0 };
                running = false;
            } else if running || packet.pre.is_none_or(|pre| agent.get(pre) > 0.0) {
                progress.elapsed += agent.dt();
                return ScriptStatus::Running(*index);
            } else {
                return ScriptStatus::Blocked;
            }
        }
        ScriptStatus::Ended
    }
}
