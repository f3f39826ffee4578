//! The sentences on how a creature took fright.

use super::{Moment, Sentence, Subject, choice, creature, listed, seconds};
use crate::text::counted;
use limbic_engine::{Cause, Channel, Fright, Onset, Reasons, Source};

pub(super) fn story(subject: &Subject<'_>, reasons: &Reasons) -> Vec<Sentence> {
    if !subject.is_afraid() {
        return Vec::new();
    }
    let fright = subject.simulation.fright(subject.id).filter(|fright| fright.ended.is_none());
    let Some(fright) = fright else {
        return vec!["How it took fright was not traced.".to_owned().into()];
    };
    let mut story = vec![main_cause(subject, fright)];
    story.extend(other_causes(subject, &fright.onset));
    story.extend(beginning(subject, fright));
    story.extend(what_it_missed(subject, fright, reasons).map(Sentence::from));
    if !reasons.keeps_it_afraid.is_empty() {
        let states = choice::states(subject, &reasons.keeps_it_afraid);
        story.push(format!("It stays afraid because {states}.").into());
    }
    story
}

fn main_cause(subject: &Subject<'_>, fright: &Fright) -> Sentence {
    let onset = &*fright.onset;
    let start = format!("It took fright at {}", seconds(onset.time));
    let Some(cause) = onset.causes.first() else {
        return format!(
            "{start}. No creature, scent or place that its sensors reported was the cause."
        )
        .into();
    };
    let caught = fright.caught_from.as_deref();
    let text = match caught {
        None => format!("{start}, because it {}.", perceived(subject, onset, cause, false)),
        Some(earlier) => format!(
            "{start}, because it {}, which had taken fright {} earlier{}.",
            perceived(subject, onset, cause, true),
            seconds(onset.time - earlier.time),
            if fright.depth == 1 { reason(subject, earlier) } else { String::new() },
        ),
    };
    let step = caught.map_or(onset.step, |earlier| earlier.step);
    Sentence { text, cause: onset.source().map(|id| Moment { id, step }) }
}

fn other_causes(subject: &Subject<'_>, onset: &Onset) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let Some((main, others)) = onset.causes.split_first() else { return sentences };
    if main.others > 0 {
        let more = counted(main.others, "other creature");
        sentences.push(format!("{more} added to that.").into());
    }
    for cause in others {
        let text = format!("It also {}.", perceived(subject, onset, cause, false));
        let cause = match cause.source {
            Some(Source::Creature { id, .. }) => Some(Moment { id, step: onset.step }),
            _ => None,
        };
        sentences.push(Sentence { text, cause });
    }
    if !others.is_empty() {
        let enough = onset.causes.iter().filter(|cause| cause.is_enough);
        let enough: Vec<_> = enough.map(|cause| format!("`{}`", cause.sense)).collect();
        sentences.push(Sentence::from(match enough.len() {
            0 => "No one of those causes would have been enough by then.".to_owned(),
            count if count == onset.causes.len() => {
                "Any one of those causes would have been enough.".to_owned()
            }
            _ => format!("Its {} alone would have been enough.", listed(&enough, "or")),
        }));
    }
    sentences
}

/// How the cascade began, unless the main cause has told that already.
fn beginning(subject: &Subject<'_>, fright: &Fright) -> Option<Sentence> {
    let first = &*fright.first;
    (fright.depth > 1).then(|| Sentence {
        text: format!(
            "The fright has been passed on {} since {}, when {} took fright{}.",
            if fright.depth == 2 { "twice".to_owned() } else { format!("{} times", fright.depth) },
            seconds(first.time),
            creature(&first.population, first.id),
            reason(subject, first)
        ),
        cause: Some(Moment { id: first.id, step: first.step }),
    })
}

fn what_it_missed(subject: &Subject<'_>, fright: &Fright, reasons: &Reasons) -> Option<String> {
    let cause = fright.first.causes.first().filter(|_| fright.depth > 0)?;
    let is_silent = reasons.silent_senses.iter().any(|sense| **sense == *cause.sense);
    let is_alike = *fright.first.population == *subject.population.name();
    let seen = cause.source.as_ref().filter(|_| cause.channel == Some(Channel::Sight))?;
    (is_silent && is_alike).then(|| {
        format!(
            "Its own `{}` has not picked up {} at any time in this fright.",
            cause.sense,
            name(seen)
        )
    })
}

/// Why another creature took fright, as the end of a sentence.
fn reason(subject: &Subject<'_>, onset: &Onset) -> String {
    match onset.causes.first() {
        Some(cause) => format!(" because it {}", perceived(subject, onset, cause, false)),
        None => " with no sensed cause".to_owned(),
    }
}

/// Such as "smelt the alarm of sheep 11". The fright `is_caught` if the source was frightened itself.
fn perceived(subject: &Subject<'_>, onset: &Onset, cause: &Cause, is_caught: bool) -> String {
    let odour = cause.odour.as_deref().unwrap_or_default();
    match (cause.channel, cause.source.as_ref().map(name)) {
        (Some(Channel::Scent), Some(source)) => format!("smelt the {odour} of {source}"),
        (Some(Channel::Scent), None) => {
            format!("smelt {odour} that could be traced to nobody else")
        }
        (Some(Channel::Neighbour), Some(source)) if is_caught => format!("noticed {source}"),
        (Some(Channel::Neighbour), Some(source)) => format!("noticed the state of {source}"),
        (_, Some(source)) if uses_eyes(subject, onset, cause) => format!("saw {source}"),
        (_, Some(source)) => format!("sensed {source}"),
        (_, None) => {
            format!("sensed something by its `{}` that was no creature or place", cause.sense)
        }
    }
}

fn name(source: &Source) -> String {
    match source {
        Source::Creature { id, population, .. } => creature(population, *id),
        Source::Place(place) => format!("the place `{place}`"),
        _ => "something".to_owned(),
    }
}

/// A sensor that stands for hearing or touch has `sight = false` in its table.
fn uses_eyes(subject: &Subject<'_>, onset: &Onset, cause: &Cause) -> bool {
    let population = &subject.simulation.plan().scenario()["populations"][&*onset.population];
    population["sensors"][&*cause.sense]["sight"] != false
}
