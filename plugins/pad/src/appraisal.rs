//! Equations 3.1 to 3.9: from an episode to its appraisals, a reward, an emotion and a new mood.

use limbic_sdk::prelude::*;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Weights {
    /// α of equations 3.2 to 3.7: how much the event itself counts in an appraisal. Mood has the rest, β.
    #[schemars(range(min = 0, max = 1))]
    pub(crate) event: f32,
    /// θ of equation 3.1, for motivation, valence, novelty, urgency, control and domination.
    #[schemars(inner(range(min = 0, max = 1)))]
    pub(crate) reward: [f32; 6],
    /// α of equation 3.9: the share of the last mood in the next.
    #[schemars(range(min = 0, max = 1))]
    pub(crate) memory: f32,
    /// β of equation 3.9: the share of the emotion. Personality has what these two leave, γ.
    #[schemars(range(min = 0, max = 1))]
    pub(crate) emotion: f32,
    /// λ of equation 3.4: the share of its novelty that a thing keeps each time it happens.
    #[schemars(range(min = 0, max = 1))]
    pub(crate) novelty: f32,
    /// λ of equation 3.5: the urgency of having just `enough`.
    #[schemars(range(min = 0, max = 1))]
    pub(crate) urgency: f32,
}

/// Those of the paper's section 4, which gives neither λ.
pub(crate) const PAPER: Weights = Weights {
    event: 0.75,
    reward: [0.16; 6],
    memory: 0.3,
    emotion: 0.3,
    novelty: 0.9,
    urgency: 0.5,
};

/// A tally of encounters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[bytemuck(crate = "bytemuck")]
#[repr(C)]
pub(crate) struct EncounterCounts {
    pub(crate) cooperative: f32,
    pub(crate) total: f32,
}

impl EncounterCounts {
    /// The share that were cooperative. With no history it is even.
    pub(crate) fn ratio(self) -> f32 {
        if self.total > 0.0 { self.cooperative / self.total } else { 0.5 }
    }

    pub(crate) fn after(self, cooperative: bool) -> Self {
        Self { cooperative: self.cooperative + f32::from(cooperative), total: self.total + 1.0 }
    }
}

/// What there is to appraise.
pub(crate) struct AppraisedEvent {
    /// Metres to the goal.
    pub(crate) distance: f32,
    /// How often this action has been taken in this situation before.
    pub(crate) visits: f32,
    /// The paper's r/k: resources as a multiple of enough.
    pub(crate) resource_ratio: f32,
    /// From 0 to 1. The paper has no such term.
    pub(crate) danger: f32,
    pub(crate) meeting: Option<EndedEncounter>,
}

/// An encounter that has just ended. The records are of those before it.
pub(crate) struct EndedEncounter {
    pub(crate) cooperative: bool,
    pub(crate) with_partner: EncounterCounts,
    pub(crate) with_anyone: EncounterCounts,
    pub(crate) partners_ratio: f32,
    pub(crate) partners_urgency: f32,
}

/// The six appraisals, each from 0 to 1.
pub(crate) struct Appraisals {
    pub(crate) motivation: f32,
    /// Measured only in an encounter.
    pub(crate) valence: Option<f32>,
    pub(crate) novelty: f32,
    pub(crate) urgency: f32,
    pub(crate) control: f32,
    pub(crate) domination: f32,
}

impl Weights {
    /// Equations 3.2 to 3.7. The last is missing from the paper's text, and is built from its prose.
    pub(crate) fn appraise(&self, event: &AppraisedEvent, mood: Vec3) -> Appraisals {
        let with_mood = |appraisal: f32, mood: f32| {
            self.event * appraisal + (1.0 - self.event) * (mood + 1.0) / 2.0
        };
        let meeting = event.meeting.as_ref();
        let promise =
            meeting.map_or(1.0 / (1.0 + event.distance), |meeting| meeting.with_partner.ratio());
        let fresh = |times| libm::powf(self.novelty, times);
        let strangeness = (fresh(event.visits)
            + fresh(meeting.map_or(event.visits, |meeting| meeting.with_partner.total)))
            / 2.0;
        let need = libm::powf(self.urgency, event.resource_ratio);

        let novelty = with_mood(strangeness, mood.y);
        let urgency = with_mood(need + (1.0 - need) * event.danger, mood.y);
        let power = meeting.map_or(0.0, |meeting| {
            (2.0 + (meeting.with_anyone.ratio() - meeting.partners_ratio)
                + (meeting.partners_urgency - urgency))
                / 4.0
        });
        Appraisals {
            motivation: with_mood(promise * (1.0 - event.danger), mood.x),
            valence: meeting.map(|meeting| {
                with_mood(f32::from(meeting.cooperative) * meeting.with_anyone.ratio(), mood.x)
            }),
            novelty,
            urgency,
            control: with_mood((1.0 - novelty) * (1.0 - event.danger), mood.z),
            domination: with_mood(power, mood.z),
        }
    }

    /// Equation 3.1.
    pub(crate) fn reward(&self, appraisals: &Appraisals) -> f32 {
        self.reward
            .iter()
            .zip(appraisals.all())
            .map(|(weight, appraisal)| weight * appraisal)
            .sum::<f32>()
            .min(1.0)
    }

    /// Equation 3.9.
    pub(crate) fn mood(&self, last: Vec3, emotion: Vec3, personality: Vec3) -> Vec3 {
        let mood = last * self.memory
            + emotion * self.emotion
            + personality * (1.0 - self.memory - self.emotion);
        mood.clamp(Vec3::NEG_ONE, Vec3::ONE)
    }
}

impl Appraisals {
    pub(crate) const NAMES: [&str; 6] =
        ["motivation", "valence", "novelty", "urgency", "control", "domination"];

    pub(crate) fn all(&self) -> [f32; 6] {
        [
            self.motivation,
            self.valence.unwrap_or(0.0),
            self.novelty,
            self.urgency,
            self.control,
            self.domination,
        ]
    }

    /// Equation 3.8. Outside an encounter, pleasure is motivation alone, and dominance is control alone.
    pub(crate) fn emotion(&self) -> Vec3 {
        let (pleasure, dominance) = match self.valence {
            Some(valence) => (self.motivation + valence, self.control + self.domination),
            None => (2.0 * self.motivation, 2.0 * self.control),
        };
        Vec3::new(pleasure, self.novelty + self.urgency, dominance) - 1.0
    }
}

/// Mehrabian's regression of temperament on the Big Five, as commonly quoted from Gebhard's ALMA.
pub(crate) fn from_big_five(
    [openness, conscientiousness, extraversion, agreeableness, stability]: [f32; 5],
) -> Vec3 {
    Vec3::new(
        0.21 * extraversion + 0.59 * agreeableness + 0.19 * stability,
        0.15 * openness + 0.30 * agreeableness - 0.57 * stability,
        0.25 * openness + 0.17 * conscientiousness + 0.60 * extraversion - 0.32 * agreeableness,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_encounter() {
        let mood = Vec3::new(0.2, -0.4, 0.6);
        let personality = Vec3::new(0.5, 0.1, -0.3);
        let meeting = EndedEncounter {
            cooperative: true,
            with_partner: EncounterCounts { cooperative: 3.0, total: 4.0 },
            with_anyone: EncounterCounts { cooperative: 6.0, total: 10.0 },
            partners_ratio: 0.3,
            partners_urgency: 0.2,
        };
        let appraisals = PAPER.appraise(
            &AppraisedEvent {
                distance: 0.0,
                visits: 5.0,
                resource_ratio: 2.0 / 4.0,
                danger: 0.0,
                meeting: Some(meeting),
            },
            mood,
        );
        let expected = [0.7125, 0.6, 0.54247, 0.60533, 0.54315, 0.55525];
        assert!(
            appraisals
                .all()
                .iter()
                .zip(expected)
                .all(|(got, expected)| (got - expected).abs() < 1e-5),
            "{:?}",
            appraisals.all()
        );
        assert!((PAPER.reward(&appraisals) - 0.56939).abs() < 1e-5);
        assert!(appraisals.emotion().abs_diff_eq(Vec3::new(0.3125, 0.1478, 0.0984), 1e-4));
        assert!(
            PAPER
                .mood(mood, appraisals.emotion(), personality)
                .abs_diff_eq(Vec3::new(0.35375, -0.03566, 0.08952), 1e-5)
        );
    }

    #[test]
    fn alone_pleasure_is_nearness_to_the_goal_and_danger_makes_it_worse() {
        let alone = |distance, danger| {
            PAPER.appraise(
                &AppraisedEvent {
                    distance,
                    visits: 0.0,
                    resource_ratio: 1.0,
                    danger,
                    meeting: None,
                },
                Vec3::ZERO,
            )
        };
        assert_eq!(alone(3.0, 0.0).emotion().x, 2.0 * (0.75 / 4.0 + 0.125) - 1.0);
        // On a first visit novelty is 0.875, so control is 0.75 × 0.125 + 0.125.
        assert_eq!(alone(3.0, 0.0).emotion().z, 2.0 * 0.21875 - 1.0);
        let safe = alone(0.0, 0.0);
        let hunted = alone(0.0, 0.8);
        assert!(hunted.urgency > safe.urgency && hunted.motivation < safe.motivation);
        assert!(hunted.control < safe.control);
        assert!(PAPER.reward(&hunted) < PAPER.reward(&safe));
    }

    #[test]
    fn the_worked_personality() {
        assert!(
            from_big_five([0.4, 0.8, 0.6, 0.3, 0.4])
                .abs_diff_eq(Vec3::new(0.379, -0.078, 0.5), 1e-6)
        );
    }
}
