//! The selector: the queues choose a packet, and its patterns are synthesised into motion.

use crate::params::{Level, Params};
use crate::pattern::{ActionPatterns, Pattern};
use crate::queue::Queues;
use crate::script::{Packet, Packets};
use crate::synthesis::{Synthesis, bearing};
use limbic_sdk::prelude::*;

pub(crate) struct Bsa {
    patterns: Vec<Pattern>,
    action_patterns: ActionPatterns,
    packets: Packets,
    queues: Queues,
    /// One more than the index of the packet that is running, or 0 for none.
    packet: Output,
    motor: Motor,
}

impl Model for Bsa {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        setup.input(Port::new("fear", "What the default pattern and factors follow"));
        let patterns = Pattern::all(&params, setup)?;
        let packets = Packets::new(&params, &patterns, setup)?;
        let names = packets.0.iter().map(|packet| packet.name.clone());
        Ok(Self {
            packet: setup.label_output(
                Port::new("bsa.packet", "The packet that is running").unbounded(),
                ["none".to_owned()].into_iter().chain(names).collect(),
            ),
            queues: Queues::new(&params, &packets, setup)?,
            action_patterns: ActionPatterns::new(&params, setup)?,
            motor: Motor::new(setup),
            patterns,
            packets,
        })
    }
}

impl Bsa {
    fn packet(&self, agent: Agent<'_>) -> Option<&Packet> {
        self.packets.0.get((agent.get(self.packet) as usize).checked_sub(1)?)
    }

    /// The queues, their scriptlets, and the packets of the script that is running.
    fn sequencing(&self, agent: Agent<'_>) -> Panel {
        let graph_node =
            |label: &str, level, value| GraphNode { label: label.to_owned(), level, value };
        let mut nodes: Vec<_> = Level::NAMES.iter().map(|name| graph_node(name, 0, 0.0)).collect();
        let mut links = Vec::new();
        for (index, scriptlet) in self.queues.scriptlets().enumerate() {
            let queue = scriptlet.level as usize;
            let priority = self.queues.priority(agent, index);
            nodes[queue].value = nodes[queue].value.max(priority);
            links.push((queue, nodes.len(), 1.0));
            nodes.push(graph_node(&scriptlet.name, 1, priority));
        }
        links.push((Level::Environment as usize, nodes.len(), 1.0));
        nodes.push(graph_node("default", 1, 0.0));
        let running = self.queues.running(agent).map_or(nodes.len() - 1, |index| 4 + index);
        for (step, packet) in self.queues.script(agent).0.iter().enumerate() {
            let current = agent.get(self.packet) == (packet + 1) as f32;
            links.push((running, nodes.len(), 1.0));
            let label = format!("{}. {}", step + 1, self.packets.0[*packet].name);
            nodes.push(graph_node(&label, 2, current.into()));
        }
        let chosen = nodes[running].label.clone();
        Panel::new("Queues, scriptlets and packets", View::Graph { nodes, links }).chosen(chosen)
    }

    /// What each active pattern proposes, as a table and as arrows.
    fn proposals(&self, agent: Agent<'_>, packet: &Packet) -> [Panel; 2] {
        let ahead = ahead(agent);
        let mut rows = Vec::new();
        let mut arrows = Vec::new();
        let mut add = |name: &str, utility: f32, speed: f32, way: Vec3| {
            rows.push((name.to_owned(), vec![utility, speed, bearing(ahead, way)]));
            if way != Vec3::ZERO {
                arrows.push((name.to_owned(), way));
            }
        };
        for index in &packet.active {
            let pattern = &self.patterns[*index];
            let speed = pattern.speed.as_ref().map_or(0.0, |speed| agent.get(speed));
            add(&pattern.name, agent.get(&pattern.utility), speed, pattern.direction(agent, ahead));
        }
        for (cue, pull) in self.action_patterns.pulls(agent, packet.action) {
            add(cue, pull.length(), 0.0, pull);
        }
        let columns = ["utility", "speed", "turn"].map(String::from).into();
        [
            Panel::new("Active patterns", View::Matrix { columns, rows }),
            Panel::new("Directions", View::Arrows(arrows)),
        ]
    }

    fn curves(&self, agent: Agent<'_>) -> [Panel; 2] {
        let priorities = (self.queues.scriptlets())
            .filter_map(|scriptlet| scriptlet.curve.as_ref()?.trace(&scriptlet.name, agent));
        let mappings = self.patterns.iter().flat_map(|pattern| {
            let curves = [Some(&pattern.utility), pattern.speed.as_ref(), pattern.turn()];
            (curves.into_iter().zip(["utility", "speed", "turn"]))
                .filter_map(|(curve, part)| curve?.trace(format!("{} {part}", pattern.name), agent))
        });
        [
            Panel::curves("Priorities", priorities),
            Panel::curves(
                "Responses and utilities",
                mappings.chain(self.action_patterns.traces(agent)),
            ),
        ]
    }
}

fn ahead(agent: Agent<'_>) -> Vec3 {
    agent.heading().with_z(0.0).normalize_or(Vec3::X)
}

impl ActionSelector for Bsa {
    type Memory = ();

    fn select(&self, agent: Agent<'_>, (): &mut ()) -> Intent {
        let running = self.queues.step(agent, &self.packets);
        agent.set(self.packet, running.map_or(0.0, |index| (index + 1) as f32));
        let packet = self.packet(agent);
        let ahead = ahead(agent);
        let mut synthesis = Synthesis::default();
        if let Some(packet) = packet {
            self.action_patterns.propose(agent, packet.action, &mut synthesis);
            for pattern in &packet.active {
                self.patterns[*pattern].propose(agent, ahead, &mut synthesis);
            }
        }
        let [forward, turn, climb] = synthesis.response(ahead);
        self.motor.set(agent, forward, turn, climb);
        Intent::only(packet.map_or(ActionId::default(), |packet| packet.action))
    }

    fn explain(&self, agent: Agent<'_>, (): &()) -> Vec<Panel> {
        let mut panels = vec![self.sequencing(agent)];
        if let Some(packet) = self.packet(agent) {
            panels.extend(self.proposals(agent, packet));
        }
        panels.extend(self.curves(agent));
        panels
    }
}
