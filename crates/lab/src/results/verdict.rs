//! Judging a claim by the 95% intervals of its cases.

use super::Results;
use crate::experiment::Experiment;
use crate::experiment::claims::{Case, Claim, Quantity, Relation, ScaledQuantity};
use crate::stats::{Estimate, Paired};
use crate::text::{self, Digits};

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    NotRun,
    NotHeld,
    Undecided,
    Held,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotRun => "not run",
            Self::NotHeld => "not held",
            Self::Undecided => "undecided",
            Self::Held => "held",
        }
    }
}

/// What the runs say of one claim.
pub struct Judgement<'a> {
    pub claim: &'a Claim,
    pub verdict: Verdict,
    pub findings: Vec<Finding<'a>>,
}

/// What they say of one case.
pub struct Finding<'a> {
    pub case: &'a Case,
    pub verdict: Verdict,
    /// The subject, or its difference from the other quantity.
    pub tested: Option<Estimate>,
    /// The means of the subject and of the other quantity, once that is scaled.
    pub(crate) means: Option<[f64; 2]>,
}

impl Relation {
    fn admits(self, value: f64, limit: f64) -> bool {
        match self {
            Self::Below => value < limit,
            Self::Above => value > limit,
            Self::AtMost => value <= limit,
            Self::AtLeast => value >= limit,
        }
    }

    fn sign(self) -> &'static str {
        match self {
            Self::Below => "<",
            Self::Above => ">",
            Self::AtMost => "≤",
            Self::AtLeast => "≥",
        }
    }
}

fn verdict(interval: Option<[f64; 2]>, limits: &[(Relation, f64)]) -> Verdict {
    let Some(ends) = interval else { return Verdict::Undecided };
    let each =
        limits.iter().map(|(relation, limit)| match ends.map(|end| relation.admits(end, *limit)) {
            [true, true] => Verdict::Held,
            [false, false] => Verdict::NotHeld,
            _ => Verdict::Undecided,
        });
    each.min().unwrap_or(Verdict::Undecided)
}

impl<'a> Judgement<'a> {
    pub(crate) fn of(claim: &'a Claim, results: &Results<'_>) -> Self {
        let findings: Vec<_> =
            claim.cases.iter().flatten().map(|case| Finding::of(case, results)).collect();
        let verdict =
            findings.iter().map(|finding| finding.verdict).min().unwrap_or(Verdict::NotRun);
        Self { claim, verdict, findings }
    }

    /// The evidence in a line. Of several cases it gives the one that fares worst.
    pub fn evidence(&self, experiment: &Experiment) -> String {
        let worst = self
            .findings
            .iter()
            .min_by(|a, b| a.verdict.cmp(&b.verdict).then(a.margin().total_cmp(&b.margin())));
        match (worst, &self.claim.cases) {
            (Some(only), _) if self.findings.len() == 1 => only.evidence(),
            (Some(worst), _) => {
                let held =
                    self.findings.iter().filter(|finding| finding.verdict == Verdict::Held).count();
                let which = if self.verdict == Verdict::Held { "closest" } else { "worst" };
                let all = self.findings.len();
                let case = worst.case.setting(experiment);
                format!("{held} of {all} cases hold. The {which} is {case}: {}", worst.evidence())
            }
            (None, cases) => {
                cases.as_ref().err().map(|lack| lack.message.clone()).unwrap_or_default()
            }
        }
    }

    /// The scenario's explanation, if one is called for.
    pub fn reason(&self) -> &str {
        if matches!(self.verdict, Verdict::NotHeld | Verdict::Undecided) {
            &self.claim.reason
        } else {
            ""
        }
    }
}

impl<'a> Finding<'a> {
    fn of(case: &'a Case, results: &Results<'_>) -> Self {
        let subject = results.values(case.subject);
        let (tested, means) = match case.other {
            None => (Estimate::of(subject), None),
            Some(ScaledQuantity { quantity, times, plus }) => {
                let scaled = results.values(quantity).map(|value| Some(value? * times + plus));
                let paired = Paired::of(subject, scaled);
                paired
                    .map(|paired| (paired.difference, [paired.first.mean, paired.second.mean]))
                    .unzip()
            }
        };
        Self {
            case,
            verdict: verdict(tested.and_then(|tested| tested.interval()), &case.limits),
            tested,
            means,
        }
    }

    /// How far the whole interval is inside the nearest limit.
    fn margin(&self) -> f64 {
        let Some([low, high]) = self.tested.and_then(|tested| tested.interval()) else {
            return f64::NEG_INFINITY;
        };
        let each = self.case.limits.iter().map(|(relation, limit)| match relation {
            Relation::Below | Relation::AtMost => limit - high,
            Relation::Above | Relation::AtLeast => low - limit,
        });
        each.fold(f64::INFINITY, f64::min)
    }

    pub fn evidence(&self) -> String {
        let Some(tested) = self.tested else { return "no run gave a value".to_owned() };
        let digits = Digits::for_estimate(&tested);
        match self.means.map(|means| means.map(|mean| digits.show(mean))) {
            Some([subject, other]) => {
                format!(
                    "{subject} against {other}, a difference of {}",
                    text::with_interval(&tested)
                )
            }
            None => text::with_interval(&tested),
        }
    }
}

impl Case {
    /// The whole case, such as "complexity (sheep, emotion, count = 20) < flock".
    pub fn statement(&self, experiment: &Experiment) -> String {
        let [column, rest @ ..] = parts(self.subject, experiment);
        let subject = format!("{column} ({})", text::joined(&rest));
        let limits = self.limits.iter().map(|(relation, limit)| match self.other {
            Some(other) => format!("{} {}", relation.sign(), self.other_name(other, experiment)),
            None => format!("{} {limit}", relation.sign()),
        });
        format!("{subject} {}", limits.collect::<Vec<_>>().join(" and "))
    }

    /// Enough to tell it from the claim's other cases.
    fn setting(&self, experiment: &Experiment) -> String {
        let cell = experiment.cell_name(self.subject.cell);
        match self.other {
            Some(other) => format!("{cell}, against {}", self.other_name(other, experiment)),
            None => cell,
        }
    }

    fn other_name(
        &self,
        ScaledQuantity { quantity, times, plus }: ScaledQuantity,
        experiment: &Experiment,
    ) -> String {
        let both = parts(quantity, experiment).into_iter().zip(parts(self.subject, experiment));
        let name = text::joined(both.filter(|(other, own)| other != own).map(|(other, _)| other));
        let times = if times == 1.0 { String::new() } else { format!("{times} × ") };
        let plus = if plus == 0.0 { String::new() } else { format!(" {plus:+}") };
        format!("{times}{name}{plus}")
    }
}

fn parts(quantity: Quantity, experiment: &Experiment) -> [String; 4] {
    let cell = &experiment.cells[quantity.cell];
    [
        experiment.columns[quantity.column].name(),
        experiment.populations[quantity.population].clone(),
        experiment.variants[cell.variant].clone(),
        experiment.point_name(cell.point),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_interval_decides() {
        let between = [(Relation::AtLeast, 2.0), (Relation::AtMost, 5.0)];
        let intervals = [[2.0, 5.0], [1.0, 3.0], [1.0, 6.0], [5.1, 6.0], [0.0, 1.9]];
        assert_eq!(
            intervals.map(|interval| verdict(Some(interval), &between).name()),
            ["held", "undecided", "undecided", "not held", "not held"]
        );
        assert_eq!(verdict(Some([0.0; 2]), &[(Relation::Above, 0.0)]), Verdict::NotHeld);
        assert_eq!(verdict(None, &between), Verdict::Undecided);
    }
}
