//! Section 2.3's sequencing engine: scriptlets wait in four queues, and the one of highest priority runs.

use crate::params::{Level, Params};
use crate::script::{Packets, Progress, Script, ScriptStatus};
use limbic_sdk::prelude::*;

const MOST_SCRIPTLETS: usize = 256;

pub(crate) struct Scriptlet {
    pub(crate) name: String,
    pub(crate) level: Level,
    pub(crate) script: Script,
    priority: Input,
    /// The curve of its priority, unless that is an action's motive.
    pub(crate) curve: Option<Plotted>,
    threshold: Option<Input>,
    finish: bool,
    /// How long it rests for, and how much of that is left.
    rest: Option<(Input, Register)>,
}

/// The scriptlet that a queue has begun, and how far it has got.
#[derive(Clone, Copy)]
struct QueueHead {
    /// One more than its index, or 0 for none.
    scriptlet: Register,
    step: Register,
    elapsed: Register,
    /// The highest priority that it has had.
    peak: Register,
}

impl QueueHead {
    fn new(setup: &mut Setup<'_>) -> Self {
        Self {
            scriptlet: setup.register(),
            step: setup.register(),
            elapsed: setup.register(),
            peak: setup.register(),
        }
    }

    fn holds(self, agent: Agent<'_>, scriptlet: usize) -> bool {
        agent.get(self.scriptlet) == (scriptlet + 1) as f32
    }

    fn progress(self, agent: Agent<'_>) -> Progress {
        Progress { step: agent.get(self.step) as usize, elapsed: agent.get(self.elapsed) }
    }

    fn peak(self, agent: Agent<'_>) -> f32 {
        agent.get(self.peak)
    }

    fn keep(self, agent: Agent<'_>, scriptlet: usize, progress: Progress, peak: f32) {
        agent.set(self.scriptlet, (scriptlet + 1) as f32);
        agent.set(self.step, progress.step as f32);
        agent.set(self.elapsed, progress.elapsed);
        agent.set(self.peak, peak);
    }

    fn clear(self, agent: Agent<'_>) {
        for register in [self.scriptlet, self.step, self.elapsed, self.peak] {
            agent.set(register, 0.0);
        }
    }
}

pub(crate) struct Queues {
    /// In the order of their levels, each with the head of its queue.
    scriptlets: Vec<(Scriptlet, QueueHead)>,
    default_script: Script,
    default_head: QueueHead,
    commitment: Input,
    /// 0 while the default script runs, and otherwise one more than the index of the scriptlet.
    running: Output,
}

impl Queues {
    pub(crate) fn new(
        params: &Params,
        packets: &Packets,
        setup: &mut Setup<'_>,
    ) -> Result<Self, Problem> {
        let mut scriptlets = match params.scriptlets.len() {
            0 => from_motives(params, packets, setup)?,
            1..=MOST_SCRIPTLETS => written(params, packets, setup)?,
            count => {
                let problem = Problem::new(format!("there are {count} scriptlets"));
                return Err(problem
                    .help(format!("the limit is {MOST_SCRIPTLETS}"))
                    .at("scriptlets"));
            }
        };
        scriptlets.sort_by_key(|scriptlet| scriptlet.level);
        let first: Vec<_> =
            setup.actions().iter().take(1).map(|first| first.name.clone()).collect();
        let default = params.default.as_ref().map_or(&*first, Names::as_slice);
        let default = packets.script(default, setup).map_err(|problem| problem.at("default"))?;

        let names = scriptlets.iter().map(|scriptlet| scriptlet.name.clone());
        let names = ["default".to_owned()].into_iter().chain(names).collect();
        let port = Port::new("bsa.scriptlet", "The scriptlet that is running").unbounded();
        let mut heads = [None; 4];
        let queued = scriptlets.into_iter().map(|scriptlet| {
            let head =
                *heads[scriptlet.level as usize].get_or_insert_with(|| QueueHead::new(setup));
            (scriptlet, head)
        });
        Ok(Self {
            scriptlets: queued.collect(),
            default_script: default,
            default_head: QueueHead::new(setup),
            commitment: setup.curve(&params.commitment),
            running: setup.label_output(port, names),
        })
    }

    pub(crate) fn scriptlets(&self) -> impl Iterator<Item = &Scriptlet> {
        self.scriptlets.iter().map(|(scriptlet, _)| scriptlet)
    }

    /// The index of the scriptlet that is running, unless the default script is.
    pub(crate) fn running(&self, agent: Agent<'_>) -> Option<usize> {
        (agent.get(self.running) as usize).checked_sub(1)
    }

    /// The script that is running.
    pub(crate) fn script(&self, agent: Agent<'_>) -> &Script {
        let running = self.running(agent).and_then(|index| self.scriptlets.get(index));
        running.map_or(&self.default_script, |(scriptlet, _)| &scriptlet.script)
    }

    /// A scriptlet's priority, without any lead.
    pub(crate) fn priority(&self, agent: Agent<'_>, index: usize) -> f32 {
        let (scriptlet, head) = &self.scriptlets[index];
        let held =
            if scriptlet.finish && head.holds(agent, index) { head.peak(agent) } else { 0.0 };
        agent.get(scriptlet.priority).max(held)
    }

    /// The priority with which a scriptlet competes, if it is in its queue.
    fn effective_priority(&self, agent: Agent<'_>, index: usize) -> Option<f32> {
        let (scriptlet, head) = &self.scriptlets[index];
        let priority = self.priority(agent, index);
        let leads = head.holds(agent, index) && self.running(agent) == Some(index);
        let effective_priority = priority + if leads { agent.get(self.commitment) } else { 0.0 };
        let queued = priority > 0.0
            && scriptlet
                .threshold
                .is_none_or(|threshold| effective_priority > agent.get(threshold))
            && scriptlet.rest.is_none_or(|(_, left)| agent.get(left) < agent.dt() / 2.0);
        queued.then_some(effective_priority)
    }

    /// Moves the engine on by a tick, and gives the packet that runs in it.
    pub(crate) fn step(&self, agent: Agent<'_>, packets: &Packets) -> Option<usize> {
        for (index, (scriptlet, head)) in self.scriptlets.iter().enumerate() {
            if let Some((_, left)) = scriptlet.rest {
                agent.set(left, (agent.get(left) - agent.dt()).max(0.0));
            }
            if head.holds(agent, index) && self.effective_priority(agent, index).is_none() {
                head.clear(agent);
            }
        }
        // A scriptlet that fails from the middle of its script is tried once more, from the start.
        let mut passed = [false; MOST_SCRIPTLETS];
        while let Some(index) = self.highest(agent, &passed) {
            let (scriptlet, head) = &self.scriptlets[index];
            let begun = head.holds(agent, index);
            let mut progress = if begun { head.progress(agent) } else { Progress::default() };
            let running = begun && self.running(agent) == Some(index);
            match scriptlet.script.advance(agent, packets, &mut progress, running) {
                ScriptStatus::Running(packet) => {
                    head.keep(agent, index, progress, self.priority(agent, index));
                    agent.set(self.running, (index + 1) as f32);
                    return Some(packet);
                }
                _ if !begun => passed[index] = true,
                outcome => {
                    head.clear(agent);
                    if let (ScriptStatus::Ended, Some((rest, left))) = (outcome, scriptlet.rest) {
                        agent.set(left, agent.get(rest));
                    }
                }
            }
        }
        self.idle(agent, packets)
    }

    fn highest(&self, agent: Agent<'_>, passed: &[bool]) -> Option<usize> {
        let mut winner = None;
        let mut highest = 0.0;
        for index in (0..self.scriptlets.len()).filter(|index| !passed[*index]) {
            let Some(priority) = self.effective_priority(agent, index) else { continue };
            if winner.is_none() || priority > highest {
                winner = Some(index);
                highest = priority;
            }
        }
        winner
    }

    /// Runs the default script, which goes round for ever.
    fn idle(&self, agent: Agent<'_>, packets: &Packets) -> Option<usize> {
        let script = &self.default_script;
        let head = self.default_head;
        let running = head.holds(agent, 0) && self.running(agent).is_none();
        agent.set(self.running, 0.0);
        // It goes on from where it was, and failing that starts again.
        for (mut progress, running) in
            [(head.progress(agent), running), (Progress::default(), false)]
        {
            if let ScriptStatus::Running(packet) =
                script.advance(agent, packets, &mut progress, running)
            {
                head.keep(agent, 0, progress, 0.0);
                return Some(packet);
            }
        }
        head.clear(agent);
        None
    }
}

fn written(
    params: &Params,
    packets: &Packets,
    setup: &mut Setup<'_>,
) -> Result<Vec<Scriptlet>, Problem> {
    let mut scriptlets = Vec::new();
    for (name, written) in &params.scriptlets {
        let script = packets.script(written.script.as_slice(), setup);
        let curve = setup.plotted(&written.priority);
        scriptlets.push(Scriptlet {
            name: name.clone(),
            level: written.queue,
            script: script.map_err(|problem| problem.under(&["scriptlets", name, "script"]))?,
            priority: (&curve).into(),
            curve: Some(curve),
            threshold: written.threshold.as_ref().map(|threshold| setup.curve(threshold)),
            finish: written.finish,
            rest: written.rest.as_ref().map(|rest| (setup.curve(rest), setup.register())),
        });
    }
    Ok(scriptlets)
}

/// A scriptlet for each action that has a motive.
fn from_motives(
    params: &Params,
    packets: &Packets,
    setup: &Setup<'_>,
) -> Result<Vec<Scriptlet>, Problem> {
    if params.default.is_none() {
        setup.require_motives()?;
    }
    let motivated = setup.actions().iter().enumerate().filter(|(_, action)| action.motivated);
    let scriptlet = |(index, action): (usize, &Action)| {
        Ok(Scriptlet {
            name: action.name.clone(),
            level: Level::Own,
            script: packets.script(std::slice::from_ref(&action.name), setup)?,
            priority: setup.motive(ActionId::new(index)),
            curve: None,
            threshold: None,
            finish: false,
            rest: None,
        })
    };
    motivated.map(scriptlet).collect()
}
