//! The sentences on a creature's choice of action.

use super::{Subject, listed, seconds};
use crate::text::Digits;
use limbic_engine::{Alternative, Grounds, Reasons, SignalValue};

/// Any more reasons are only counted.
const MOST_REASONS: usize = 4;

pub(super) fn why(
    subject: &Subject<'_>,
    action: Option<&String>,
    reasons: &Reasons,
) -> Option<String> {
    let (name, action) = (subject.title(), action?);
    let chooses = format!("{name} chooses `{action}`");
    Some(match &reasons.grounds {
        None => format!("{name} has only the one action, `{action}`."),
        Some(Grounds::EachNeeded(needed)) if needed.len() == 1 => {
            format!("{chooses} because {}.", states(subject, needed))
        }
        Some(Grounds::EachNeeded(needed)) => {
            format!("{chooses} because {}. Each of those is needed.", states(subject, needed))
        }
        Some(Grounds::AnyEnough(enough)) if enough.len() == 1 => {
            format!("{chooses} for several reasons. It is enough that {}.", states(subject, enough))
        }
        Some(Grounds::AnyEnough(enough)) => format!(
            "{chooses} for several reasons, any of which is enough: {}.",
            states(subject, enough)
        ),
        Some(Grounds::EachLow(low)) => {
            let state = |SignalValue { signal, now, .. }: &SignalValue| match signal.as_str() {
                "fear" if !subject.is_afraid() => "it is not afraid".to_owned(),
                _ => format!(
                    "{} is no higher than {}",
                    whose(subject, signal),
                    value(subject, signal, *now)
                ),
            };
            format!("{chooses} because {}.", first_few(low.iter().map(state).collect()))
        }
        Some(Grounds::Nothing) => format!(
            "{chooses} whatever its signals: it would keep to that for {} with all of them at 0, or with any one high.",
            seconds(reasons.seconds)
        ),
        Some(_) => format!("{chooses}. No signal on its own accounts for that."),
    })
}

pub(super) fn why_not(subject: &Subject<'_>, reasons: &Reasons) -> Vec<String> {
    let within = seconds(reasons.seconds);
    let mut answers = Vec::new();
    let mut out_of_reach = Vec::new();
    for Alternative { action, is_coming, ways, .. } in &reasons.alternatives {
        let way = |changes: &Vec<SignalValue>| {
            let changes: Vec<_> = changes.iter().map(|change| supposed(subject, change)).collect();
            format!("if {}", listed(&changes, "and"))
        };
        let ways: Vec<_> = ways.iter().map(way).collect();
        if *is_coming {
            answers.push(format!(
                "Why not `{action}`? It will, within {within}, if what it senses stays the same."
            ));
        } else if ways.is_empty() {
            out_of_reach.push(format!("`{action}`"));
        } else {
            answers.push(format!("Why not `{action}`? It would, {}.", ways.join(", or ")));
        }
    }
    if !out_of_reach.is_empty() {
        answers.push(format!(
            "Why not {}? No change to one or two of its signals was found to bring that about within {within}.",
            listed(&out_of_reach, "or")
        ));
    }
    answers
}

/// Such as "it is afraid and its `hunger` is 0.8".
pub(super) fn states(subject: &Subject<'_>, signals: &[SignalValue]) -> String {
    let state = |SignalValue { signal, now, .. }: &SignalValue| match signal.as_str() {
        "fear" if subject.is_afraid() => "it is afraid".to_owned(),
        "affect" => format!("it feels {}", value(subject, signal, *now)),
        _ => format!("{} is {}", whose(subject, signal), value(subject, signal, *now)),
    };
    first_few(signals.iter().map(state).collect())
}

fn first_few(mut states: Vec<String>) -> String {
    if states.len() > MOST_REASONS {
        let more = states.split_off(MOST_REASONS).len();
        states.push(format!("so on for {more} more"));
    }
    listed(&states, "and")
}

/// Such as "its `threat` were 0.2 rather than 0".
fn supposed(subject: &Subject<'_>, SignalValue { signal, now, tried, .. }: &SignalValue) -> String {
    let [now, tried] = [now, tried].map(|number| value(subject, signal, *number));
    match signal.as_str() {
        "affect" => format!("it felt {tried}"),
        _ => format!("{} were {tried} rather than {now}", whose(subject, signal)),
    }
}

fn whose(subject: &Subject<'_>, signal: &str) -> String {
    let mut of_the_world = subject.simulation.plan().signals();
    let owner = if of_the_world.any(|one| one.name() == signal) { "the" } else { "its" };
    format!("{owner} `{signal}`")
}

fn value(subject: &Subject<'_>, signal: &str, value: f32) -> String {
    let labels = subject.population.signal(signal).map_or(&[][..], |signal| signal.labels());
    if let Some(label) = labels.get(value as usize) {
        return format!("`{label}`");
    }
    let shown = Digits::significant(2, value.into()).show(value.into());
    let has_trailing_zeros = shown.contains('.') && !shown.contains('e');
    if has_trailing_zeros {
        shown.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        shown
    }
}
