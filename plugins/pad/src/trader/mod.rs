//! The life of a trader: metabolism, libido, encounters, birth and death.

mod params;

use crate::acquaintance::id_signal;
use crate::encounter::interaction;
use crate::expression::RESTING_SPEED;
use crate::metabolism::{Inventory, Metabolism, exchange};
use crate::octant::{mood_inputs, point};
use limbic_sdk::prelude::*;
use params::{EncounterParams, Params};

const TRADING: usize = 0;
const MATING: usize = 1;
const WALKING: usize = 2;
const RESTING: usize = 3;
const LEAVING: usize = 4;
const ACTIVITIES: [&str; 5] = ["trading", "mating", "walking", "resting", "leaving"];

/// One of the two reasons for meeting.
struct EncounterKind {
    verb: Verb,
    whom: Input,
    length: Input,
}

pub(crate) struct Trader {
    metabolism: Metabolism,
    kinds: [EncounterKind; 2],
    exit: Option<Target>,
    peers: CrowdId,
    peer_encounter: Public,
    peer_partner: Public,
    inputs: Inputs,
    signals: Signals,
}

struct Inputs {
    mood: [Input; 3],
    class: Input,
    upkeep: Input,
    endowment: Input,
    desire: Input,
    fertility: Input,
    birth_cost: Input,
    reach: Input,
    refusal: Input,
    linger: Input,
}

struct Signals {
    goods: [Output; 3],
    energy: Output,
    hunger: Output,
    reserve: Output,
    libido: Output,
    wants: Output,
    offers: Output,
    fertile: Output,
    dying: Output,
    encounter: Output,
    began: Output,
    length: Output,
    cooperation: Output,
    partner: Output,
    activity: Output,
    facing: VectorOutput,
}

#[memory]
pub(crate) struct TraderMemory {
    class: u32,
    /// The kind of the latest encounter, and how many seconds of it are left.
    kind: u32,
    remaining: f32,
    /// Ticks until it can meet anyone again. The gap lets every model see the end of an encounter.
    pause: u32,
    /// Seconds since its energy ran out.
    starved: f32,
}

impl Model for Trader {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        setup.breeds();
        let mood = mood_inputs(setup);
        let signals = Signals::declare(setup);
        let peers = setup.crowd(None, &params.reach)?;
        let mut kind = |key: &str, encounter: &EncounterParams| {
            let verb =
                setup.verb(&encounter.verb).map_err(|problem| problem.under(&[key, "verb"]))?;
            Ok::<_, Problem>(EncounterKind {
                verb,
                whom: setup.curve(&encounter.whom),
                length: setup.curve(&encounter.length),
            })
        };
        let kinds = [kind("trade", &params.trade)?, kind("mate", &params.mate)?];
        let exit = params.exit.as_ref().map(|exit| {
            setup
                .target(exit, &Curve::constant(0.5))
                .map(Target::knowing_places)
                .map_err(|problem| problem.at("exit"))
        });
        let inputs = Inputs {
            mood,
            class: setup.curve(&params.class),
            upkeep: setup.curve(&params.upkeep),
            endowment: setup.curve(&params.endowment),
            desire: setup.curve(&params.desire),
            fertility: setup.curve(&params.fertility),
            birth_cost: setup.curve(&params.birth_cost),
            reach: setup.curve(&params.reach),
            refusal: setup.curve(&params.refusal),
            linger: setup.curve(&params.linger),
        };
        let peer_encounter = setup.public(peers, "encounter", None);
        let peer_partner = setup.public(peers, "partner", None);
        Ok(Self {
            metabolism: params.metabolism,
            kinds,
            exit: exit.transpose()?,
            peers,
            peer_encounter,
            peer_partner,
            inputs,
            signals,
        })
    }
}

impl Signals {
    fn declare(setup: &mut Setup<'_>) -> Self {
        let amount = |name: &str, help: &str| Port::new(name, help).range(0.0..=f32::MAX);
        Self {
            goods: ["a", "b", "c"].map(|name| {
                setup.output(amount(&format!("goods.{name}"), "How much of this resource it holds"))
            }),
            energy: setup.output(Port::new("energy", "At 0 it starves")),
            hunger: setup
                .output(Port::new("hunger", "What its energy and food together lack of a full 1")),
            reserve: setup
                .output(amount("reserve", "Its energy and food together, in units of food")),
            libido: setup.output(Port::new("libido", "Its urge to mate")),
            wants: setup.output(amount("wants", "The resource that it burns, as a bit")),
            offers: setup.output(amount(
                "offers",
                "While it is free, the resources that it can spare, as bits",
            )),
            fertile: setup
                .output(Port::new("fertile", "1 while it is free and its libido is at least ½")),
            dying: setup.output(Port::new("dying", "1 once it has starved")),
            encounter: setup.output(Episodes::encounter_port()),
            began: setup
                .output(Port::new("encounter.began", "1 in the first tick of an encounter")),
            length: setup.output(amount(
                "encounter.length",
                "The length of its latest encounter, in seconds",
            )),
            cooperation: setup
                .output(Port::new("cooperation", "1 if that encounter was cooperative")),
            partner: setup.output(amount("partner", "One more than the id of whom it was with")),
            activity: setup.label_output(
                Port::new("activity", "What it spends its time on").unbounded(),
                ACTIVITIES.map(String::from).into(),
            ),
            facing: setup.vector_output(Port::new("facing", "Toward its partner")),
        }
    }
}

impl Trader {
    fn inventory(&self, agent: Agent<'_>, memory: &TraderMemory) -> Inventory {
        Inventory {
            class: memory.class as usize,
            goods: self.signals.goods.map(|goods| agent.get(goods)),
            energy: agent.get(self.signals.energy),
        }
    }

    fn is_free(&self, agent: Agent<'_>, memory: &TraderMemory) -> bool {
        memory.remaining <= 0.0 && memory.pause == 0 && agent.get(self.signals.dying) == 0.0
    }

    /// Writes the inventory, and all that follows from it and the memory.
    fn write_signals(&self, agent: Agent<'_>, memory: &TraderMemory, inventory: &Inventory) {
        let signals = &self.signals;
        let free = self.is_free(agent, memory);
        let reserve = self.metabolism.reserve(inventory);
        for (output, amount) in signals.goods.into_iter().zip(inventory.goods) {
            agent.set(output, amount);
        }
        agent.set(signals.energy, inventory.energy);
        agent.set(signals.reserve, reserve);
        agent.set(signals.hunger, self.metabolism.hunger(inventory));
        agent.set(signals.wants, (1 << inventory.class) as f32);
        let mut offers = 0_u32;
        for resource in 0..3 {
            if free && inventory.spare(resource) >= 1.0 {
                offers |= 1 << resource;
            }
        }
        agent.set(signals.offers, offers as f32);
        agent.set(signals.fertile, f32::from(free && agent.get(signals.libido) >= 0.5));
        agent.set(signals.encounter, f32::from(memory.remaining > 0.0));
        let activity = if memory.remaining > 0.0 {
            memory.kind as usize
        } else if agent.get(signals.dying) > 0.0 {
            LEAVING
        } else if agent.velocity().length() < RESTING_SPEED {
            RESTING
        } else {
            WALKING
        };
        agent.set(signals.activity, activity as f32);
    }

    /// Counts an encounter down. It is cut short if either side starves, dies or walks off.
    fn advance_encounter(&self, agent: Agent<'_>, memory: &mut TraderMemory) {
        let peers = agent.crowd(self.peers);
        let engaged = peers.values(self.peer_encounter);
        let partners = peers.values(self.peer_partner);
        let partner = agent.get(self.signals.partner);
        let own = id_signal(agent.id());
        let attends = |other: &Neighbour| {
            id_signal(other.id) == partner
                && engaged[other.index] > 0.0
                && partners[other.index] == own
        };
        let seen = peers.nearest(agent.position(), 3.0 * agent.get(self.inputs.reach), attends);
        memory.remaining -= agent.dt();
        if seen.is_none() || memory.remaining <= 0.0 || agent.get(self.signals.dying) > 0.0 {
            memory.remaining = 0.0;
            memory.pause = 2;
        }
        let toward = seen
            .filter(|_| memory.remaining > 0.0)
            .map(|partner| partner.offset.normalize_or_zero());
        agent.set_vector(self.signals.facing, toward.unwrap_or_default());
    }

    /// The kind of encounter that the agent's action asks for.
    fn kind(&self, agent: Agent<'_>) -> Option<usize> {
        self.kinds.iter().position(|kind| agent.does(&kind.verb))
    }

    fn propose(&self, agent: Agent<'_>) -> Option<u32> {
        let whom = agent.get(self.kinds[self.kind(agent)?].whom);
        agent
            .crowd(self.peers)
            .nearest(agent.position(), agent.get(self.inputs.reach), |other| {
                id_signal(other.id) == whom
            })
            .map(|other| other.id)
    }
}

impl Rule for Trader {
    type Memory = TraderMemory;

    fn start(&self, agent: Agent<'_>, memory: &mut TraderMemory) {
        memory.class = (agent.get(self.inputs.class) as u32).min(2);
        let mut inventory = Inventory {
            class: memory.class as usize,
            goods: [0.0; 3],
            energy: (2.0 * agent.get(self.inputs.birth_cost)).min(1.0),
        };
        // Founders start at all stages of life, so that they do not all grow hungry at once.
        if agent.parents().is_none() {
            let mut random = agent.random();
            inventory.energy = agent.get(self.inputs.endowment);
            for step in [1, 2] {
                inventory.goods[(inventory.class + step) % 3] =
                    self.metabolism.store * random.unit();
            }
            agent.set(self.signals.libido, random.unit());
        }
        self.write_signals(agent, memory, &inventory);
    }

    fn apply(&self, agent: Agent<'_>, memory: &mut TraderMemory) -> RuleOutcome {
        let signals = &self.signals;
        let mut inventory = self.inventory(agent, memory);
        let dying = agent.get(signals.dying) > 0.0;
        if !dying {
            self.metabolism.metabolise(&mut inventory, agent.get(self.inputs.upkeep), agent.dt());
            agent.set(signals.dying, f32::from(inventory.energy == 0.0));
            agent.set(
                signals.libido,
                (agent.get(signals.libido) + agent.get(self.inputs.desire) * agent.dt()).min(1.0),
            );
        }
        memory.pause = memory.pause.saturating_sub(1);
        if memory.remaining > 0.0 {
            self.advance_encounter(agent, memory);
        }
        agent.set(signals.began, 0.0);
        self.write_signals(agent, memory, &inventory);

        if dying {
            memory.starved += agent.dt();
            let gone = self.exit.as_ref().is_none_or(|exit| exit.nearest(agent).is_some())
                || memory.starved > agent.get(self.inputs.linger);
            return if gone { RuleOutcome::Die } else { RuleOutcome::None };
        }
        if !self.is_free(agent, memory) {
            return RuleOutcome::None;
        }
        self.propose(agent).map_or(RuleOutcome::None, RuleOutcome::Propose)
    }

    fn meet(
        &self,
        agent: Agent<'_>,
        memory: &mut TraderMemory,
        partner: Partner<'_, TraderMemory>,
    ) -> MeetingOutcome {
        let (Partner::Kin(other, theirs), Some(kind)) = (partner, self.kind(agent)) else {
            return MeetingOutcome::Part;
        };
        if !self.is_free(other, theirs) {
            return MeetingOutcome::Part;
        }
        let pair = [agent, other];
        let mean = |input: Input| (agent.get(input) + other.get(input)) / 2.0;
        let mut inventories = [self.inventory(agent, memory), self.inventory(other, theirs)];
        let trade_amounts = self.metabolism.trade_amounts(&inventories);
        let amount = if kind == TRADING {
            trade_amounts[0] + trade_amounts[1]
        } else {
            agent.get(self.signals.libido).min(other.get(self.signals.libido))
        };
        let cooperative = interaction(pair.map(|side| point(side, self.inputs.mood)), amount) > 0.0;

        let mut outcome = MeetingOutcome::Part;
        if cooperative && kind == TRADING {
            exchange(&mut inventories, trade_amounts);
        }
        if cooperative && kind == MATING {
            for side in pair {
                side.set(self.signals.libido, 0.0);
            }
            let cost = mean(self.inputs.birth_cost);
            if inventories.iter().all(|inventory| inventory.energy > cost)
                && agent.random().unit() < mean(self.inputs.fertility)
            {
                for inventory in inventories.iter_mut() {
                    inventory.energy -= cost;
                }
                outcome = MeetingOutcome::Conceive;
            }
        }

        let length = mean(self.kinds[kind].length)
            * if cooperative { 1.0 } else { mean(self.inputs.refusal) };
        for (side, memory) in [memory, theirs].into_iter().enumerate() {
            memory.kind = kind as u32;
            memory.remaining = length.max(agent.dt());
            pair[side].set(self.signals.partner, id_signal(pair[1 - side].id()));
            pair[side].set(self.signals.cooperation, cooperative.into());
            pair[side].set(self.signals.began, 1.0);
            pair[side].set(self.signals.length, memory.remaining);
            self.write_signals(pair[side], memory, &inventories[side]);
        }
        outcome
    }
}
