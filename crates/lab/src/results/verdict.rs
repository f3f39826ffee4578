//! Judging a claim by the 95% intervals of its cases.

use super::Results;
use crate::experiment::Experiment;
use crate::experiment::claims::{Case, Claim, ClaimKind, Quantity, Relation, ScaledQuantity};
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
    /// What they say of the same claim without its mechanism.
    pub control: Option<Box<Judgement<'a>>>,
}

/// What they say of one case.
pub struct Finding<'a> {
    pub case: &'a Case,
    pub verdict: Verdict,
    /// The subject, or its difference from the other quantity.
    pub tested: Option<Estimate>,
    /// The means of the subject and of the other quantity, before that is scaled.
    pub(crate) means: Option<[f64; 2]>,
    /// For a job, how many runs did not do it.
    failed_runs: Option<usize>,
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
        let findings: Vec<_> = claim
            .cases
            .iter()
            .flatten()
            .map(|case| Finding::of(case, claim.kind, results))
            .collect();
        let verdict =
            findings.iter().map(|finding| finding.verdict).min().unwrap_or(Verdict::NotRun);
        let control = claim.control.as_ref().map(|control| Box::new(Self::of(control, results)));
        Self { claim, verdict, findings, control }
    }

    /// What became of the effect under the claim's control. It is empty if there is none.
    pub(crate) fn effect(&self) -> &'static str {
        let Some(control) = &self.control else { return "" };
        let holds = |finding: &Finding<'_>| finding.verdict == Verdict::Held;
        let has_interval =
            |finding: &Finding<'_>| finding.tested.is_some_and(|tested| tested.n > 1);
        match (self.verdict, control.verdict) {
            (_, Verdict::NotRun) => "was not tested",
            (_, Verdict::Undecided) if !control.findings.iter().any(has_interval) => {
                "was not tested"
            }
            (Verdict::Held, Verdict::Held) => "survives",
            (Verdict::Held, _) if control.findings.iter().any(holds) => "survives in part",
            (Verdict::Held, Verdict::NotHeld) => "is gone",
            (Verdict::Held, Verdict::Undecided) => "no longer shows",
            (_, Verdict::Held) => "appears",
            _ => "does not show either",
        }
    }

    /// What the claim's control shows, in a sentence or two. It is empty if there is none.
    pub fn control_evidence(&self, experiment: &Experiment) -> String {
        let Some(control) = &self.control else { return String::new() };
        let warning = match (self.verdict, control.verdict) {
            (Verdict::Held, Verdict::Held) => ", so it does not come from that mechanism",
            _ => "",
        };
        format!(
            "Under the control `{}` the effect {}{warning}: {}",
            control.claim.name,
            self.effect(),
            control.evidence(experiment)
        )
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
    fn of(case: &'a Case, kind: ClaimKind, results: &Results<'_>) -> Self {
        let subject = || results.values(case.subject);
        let mut values: Vec<_> = subject().collect();
        let mut means = None;
        if let Some(ScaledQuantity { quantity, times, plus }) = case.other {
            for (value, other) in values.iter_mut().zip(results.values(quantity)) {
                *value = value.zip(other).map(|(value, other)| value - (other * times + plus));
            }
            let paired = Paired::of(subject(), results.values(quantity));
            means = paired.map(|paired| [paired.first.mean, paired.second.mean]);
        }
        let tested = Estimate::of(values.iter().copied());
        let holds = |value: &&Option<f64>| {
            verdict(value.map(|value| [value; 2]), &case.limits) == Verdict::Held
        };
        let failed_runs =
            (kind == ClaimKind::Job).then(|| values.len() - values.iter().filter(holds).count());
        let verdict = match failed_runs {
            Some(0) => Verdict::Held,
            Some(_) => Verdict::NotHeld,
            None => verdict(tested.and_then(|tested| tested.interval()), &case.limits),
        };
        Self { case, verdict, tested, means, failed_runs }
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
        let mut evidence = text::with_interval(&tested);
        if let Some(([subject, other], ScaledQuantity { times, plus, .. })) =
            self.means.zip(self.case.other)
        {
            let other = scaled(&digits.show(other), times, plus);
            evidence =
                format!("{} against {other}, a difference of {evidence}", digits.show(subject));
        }
        match self.failed_runs {
            Some(failed @ 1..) => {
                format!("{evidence}; it fails in {}", text::counted(failed, "run"))
            }
            _ => evidence,
        }
    }
}

/// Such as "0.5 × frozen +2".
fn scaled(name: &str, times: f64, plus: f64) -> String {
    let times = if times == 1.0 { String::new() } else { format!("{times} × ") };
    let plus = if plus == 0.0 { String::new() } else { format!(" {plus:+}") };
    format!("{times}{name}{plus}")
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
        scaled(&name, times, plus)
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
