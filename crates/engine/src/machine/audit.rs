//! The procedure of an audit: read what each sentence cites, and check the sentence against it. Nothing is repaired.

use researchx_core::{Liveness, Verdict};

use super::claims::{Kept, examine};
use super::gather::note_read;
use super::replay::{Replay, all};
use super::sections::{Body, Section};
use crate::output::{Checked, Output};
use crate::ruling::Ruling;
use crate::spec::CitedSentence;
use crate::step::{Target, Task};

pub(super) fn check(replay: &mut Replay, sentences: &[CitedSentence]) -> Option<Vec<Section>> {
    let mut numbers = 1..;
    all(sentences.chunk_by(|a, b| a.heading == b.heading).map(|group| {
        let claims = all(group.iter().zip(&mut numbers).map(|(sentence, number)| claim(replay, number, sentence)))?;
        let heading = if group[0].heading.is_empty() { "Report" } else { &group[0].heading };
        Some(Section::new(heading, Body::Fixed(claims)))
    }))
}

fn claim(replay: &mut Replay, number: usize, sentence: &CitedSentence) -> Option<Kept> {
    let targets = sentence.urls.iter().map(|url| Target::address(url));
    let reads = all(targets.map(|target| replay.want(&target.step_id(), || Task::Read(target.clone()))))?;
    let (mut sources, mut dead_ends, mut obstacles) =
        (Vec::new(), sentence.broken.clone(), sentence.out_of_reach.clone());
    for (url, output) in sentence.urls.iter().zip(reads) {
        sources.extend(output.and_then(|output| note_read(replay, output)).cloned());
        match output {
            Some(Output::Unread(page)) if page.liveness == Liveness::Dead => {
                dead_ends.push(format!("{url} is a dead link"));
            }
            Some(Output::Unread(page)) => obstacles.push(format!("{url} could not be read ({})", page.reason)),
            Some(_) => {}
            None => {
                replay.notes.skipped.push(Target::address(url));
                obstacles.push(format!("the audit was stopped before it read {url}"));
            }
        }
    }
    let unread = [dead_ends, obstacles.clone()].concat().join("; ");
    if sources.is_empty() {
        // A link that is merely out of reach says nothing against the sentence.
        let verdict = if obstacles.is_empty() { Verdict::Unsupported } else { Verdict::Unchecked };
        let ruling = Ruling::certain(verdict, format!("There is no source to check it against: {unread}."));
        return Some(Kept::new(&sentence.text, Checked { ruling, quotes: Vec::new(), own_words: None }));
    }
    let task = || Task::Audit { claim: sentence.text.clone(), sources: sources.clone() };
    let mut checked = examine(replay, &format!("audit/{number}"), &sentence.text, task)?;
    if !unread.is_empty() {
        checked.ruling.reason += &format!(" Not all that it cites was checked: {unread}.");
    }
    Some(Kept::new(&sentence.text, checked))
}
