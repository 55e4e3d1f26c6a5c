//! What stands under the title: who wrote the report and how far it was checked, or why it is empty.

use researchx_core::report::{self as tree, EmptyReason};
use researchx_core::text::{counted, shortened};
use researchx_core::{Liveness, Outcome, Run, Writer};

use super::filled;
use crate::model::{Block, Inline, Label, Line};

const LONGEST_QUESTION: usize = 600;

pub(super) fn blocks<'a>(run: &Run) -> Vec<Block<'a>> {
    let messages = run.messages();
    let question = (run.document.title != run.question).then(|| {
        let question = Inline::Text(shortened(&run.question, LONGEST_QUESTION));
        Block::Aside(vec![
            Inline::own(messages.text("intro.question")),
            Inline::own(messages.text("format.colon")),
            question,
        ])
    });
    let account = match run.document.empty_reason {
        _ if run.writer == Writer::Audited => Block::Aside(audited(run)),
        Some(reason) => Block::Paragraph(empty(run, reason)),
        None => Block::Aside(written(run)),
    };
    question.into_iter().chain([account]).collect()
}

fn written<'a>(run: &Run) -> Line<'a> {
    let messages = run.messages();
    let mut writer = String::from(messages.text(match run.writer {
        Writer::Extractive => "intro.extractive",
        Writer::Mixed => "intro.mixed",
        Writer::Model | Writer::Audited => "intro.model",
    }));
    if run.claims.iter().any(|claim| claim.edit.is_some()) {
        writer = format!("{writer} {}", messages.text("intro.edited"));
    }
    let share = |(label, count): (Label, usize)| {
        messages.say("count.labelled", &[("count", &count), ("label", &label.tag(messages).word)])
    };
    let tally = Label::tally(run).map(share).collect::<Vec<_>>().join(messages.text("format.comma"));
    let claims = messages.counted("count.claims", run.claims.len());
    let sources = messages.counted("count.sources", run.document.independent_sources);
    let account = messages
        .say("intro.tally", &[("writer", &writer), ("claims", &claims), ("sources", &sources), ("tally", &tally)]);
    let partial = (run.outcome == Some(Outcome::Partial)).then(|| format!("{} ", messages.text("intro.partial")));
    vec![Inline::Own(partial.unwrap_or_default() + &account)]
}

/// An audit is asked no question, and so has no language but English.
fn audited<'a>(run: &Run) -> Line<'a> {
    let tally = if run.claims.is_empty() { String::new() } else { format!(": {}", run.tally) };
    let written = run.document.blocks().flat_map(|block| match block {
        tree::Block::Manuscript { sentences } => sentences.as_slice(),
        _ => &[],
    });
    let others = match written.filter(|sentence| sentence.claim.is_none() && !sentence.is_uncited).count() {
        0 => String::new(),
        count => format!(" {} with nothing to check.", counted(count, "other sentence")),
    };
    vec![Inline::Own(format!(
        "{}{tally}. {}. {}.{others}",
        counted(run.claims.len(), "cited sentence"),
        counted(run.unread.iter().filter(|page| page.liveness == Liveness::Dead).count(), "dead link"),
        counted(run.uncited.len(), "uncited factual sentence"),
    ))]
}

fn empty<'a>(run: &Run, reason: EmptyReason) -> Line<'a> {
    let messages = run.messages();
    let why = match reason {
        EmptyReason::Failed => {
            let cause = run.error.as_ref().map(|error| error.message.as_str()).unwrap_or_default();
            return filled(messages, "empty.failed", &[("cause", Inline::text(cause))]);
        }
        EmptyReason::Stopped => return vec![Inline::own(messages.text("empty.stopped"))],
        EmptyReason::NothingCited => return vec![Inline::own("No sentence of the report has a citation.")],
        _ => messages.counted(&format!("empty.{reason}"), run.sources.len()),
    };
    let is_filtered = !run.options.allow_domains.is_empty() || !run.options.deny_domains.is_empty();
    let advice = messages.text(if is_filtered { "empty.try_unfiltered" } else { "empty.try_other_words" });
    let rest = if run.review.is_some() { format!(" {why}") } else { format!(" {why} {advice}") };
    vec![Inline::Strong(vec![Inline::own(messages.text("empty.title"))]), Inline::Own(rest)]
}
