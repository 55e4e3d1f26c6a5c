//! `researchx reviews ...`

mod arguments;
mod showing;

use std::collections::HashSet;
use std::path::PathBuf;

use console::style;
use researchx_app::FileRef;
use researchx_app::actions::reviews::{
    AcceptProposals, AppraiseStudy, AttachTexts, Choice, CreateReview, DecideRecords, DeleteReview, ExportReview,
    ExtractNumbers, GetResults, GetReview, ImportRecords, JudgeBias, ListRecords, ListReviews, ListStudies, Mark,
    NewOutcome, ProposeDecisions, ReportReview, ReviewView, ScreeningStage, SetNumber, Shelf, StudyView, UpdateReview,
};
use researchx_core::text::counted;
use researchx_core::{Error, Result, Usage};
use serde_json::json;

pub(crate) use self::arguments::Reviews;
use self::arguments::{Decide, Sources, Terms, Which};
use super::execute::finish;
use super::screen::{Answer, ask, stopping_line, warn};
use crate::output::{Exit, note, print};
use crate::session::{Session, pages};

pub(super) async fn dispatch(session: &Session, command: Reviews) -> Result<Exit> {
    let files = |paths: Vec<PathBuf>| paths.into_iter().map(FileRef::from).collect();
    let show = |view: ReviewView| {
        warn(view.warnings.clone());
        session.output.show(&view, || showing::review(&view))
    };
    match command {
        Reviews::List => list(session).await,
        Reviews::Create {
            question,
            sources: Sources { records, run, decisions },
            protocol: Terms { criteria, reviewers },
        } => {
            let (records, decisions) = (files(records), decisions.map(FileRef::from));
            show(
                session
                    .call(CreateReview { question, criteria, reviewers, records, run, decisions, decided: Vec::new() })
                    .await?,
            )
        }
        Reviews::Show { review } => show(session.call(GetReview { review }).await?),
        Reviews::Edit {
            review,
            question,
            protocol: Terms { criteria, reviewers },
            part,
            rejoin,
            stopped,
            remove_outcome,
            seen,
        } => {
            let update = UpdateReview {
                review,
                question,
                criteria,
                reviewers,
                part,
                rejoin,
                has_stopped: stopped,
                remove_outcome,
                ..UpdateReview::default()
            };
            show(session.edit(seen, update).await?)
        }
        Reviews::Import { review, sources: Sources { records, run, decisions } } => show(
            session
                .call(ImportRecords { review, records: files(records), run, decisions: decisions.map(FileRef::from) })
                .await?,
        ),
        Reviews::Records { review, list, query, limit, offset } => {
            let list = session.call(ListRecords { review, list, query, offset, limit }).await?;
            session.output.show(&list, || showing::records(&list))
        }
        Reviews::Screen { review } => screen(session, review).await,
        Reviews::Decide(arguments) => decide(session, arguments).await,
        Reviews::Propose { review, tokens, model } => {
            propose(session, ProposeDecisions { review, model }, tokens).await
        }
        Reviews::Accept { review, records, included } => {
            let done = session
                .call(AcceptProposals { review, records: (!records.is_empty()).then_some(records), included })
                .await?;
            session.output.show(&done, || format!("Accepted {}.\n", counted(done.decided, "proposal")))
        }
        Reviews::Attach { review, files: paths, record } => {
            let list = session.call(AttachTexts { review, record, files: files(paths) }).await?;
            session.output.show(&list, || list.studies.iter().map(showing::heading).collect())
        }
        Reviews::Outcome { review, name, treated, control, measure } => {
            let add_outcome = Some(NewOutcome { name, treated, control, measure });
            show(session.call(UpdateReview { review, add_outcome, ..UpdateReview::default() }).await?)
        }
        Reviews::Studies { review } => show_studies(session, session.call(ListStudies { review }).await?.studies),
        Reviews::Extract { which, outcome } => extract(session, which, outcome).await,
        Reviews::Number { review, record, outcome, field, value, seen, .. } => {
            show_studies(session, vec![session.edit(seen, SetNumber { review, record, outcome, field, value }).await?])
        }
        Reviews::Appraise(Which { review, record, model }) => {
            let mut done = Vec::new();
            for record in
                chosen(session, &review, record, |study| study.trial.bias.values().all(|one| one.quotes.is_empty()))
                    .await?
            {
                done.push(session.call(AppraiseStudy { review: review.clone(), record, model: model.clone() }).await?);
            }
            show_studies(session, done)
        }
        Reviews::Judge { review, record, domain, risk, reason, seen } => show_studies(
            session,
            vec![session.edit(seen, JudgeBias { review, record, domain, risk: Some(risk), reason }).await?],
        ),
        Reviews::Results { review } => {
            let results = session.call(GetResults { review }).await?;
            session.output.show(&results, || showing::results(&results))
        }
        Reviews::Report { review, model, pace } => {
            finish(session, session.start(ReportReview { review, model }, pace).await?, true, pace).await
        }
        Reviews::Export { review, format, outcome } => {
            print(&session.call(ExportReview { review, format, outcome }).await?.content.0)
        }
        Reviews::Delete { review } => session.delete(DeleteReview { review }).await,
    }
}

async fn list(session: &Session) -> Result<Exit> {
    let page =
        async |limit, cursor| session.call(ListReviews { limit, cursor }).await.map(|list| (list.reviews, list.next));
    let reviews = pages(None, page).await?;
    session.output.show(&json!({ "reviews": reviews }), || showing::list(&reviews))
}

fn show_studies(session: &Session, studies: Vec<StudyView>) -> Result<Exit> {
    warn(studies.iter().flat_map(|study| study.warnings.clone()).collect());
    session.output.show(&json!({ "studies": studies }), || showing::studies(&studies))
}

async fn decide(session: &Session, arguments: Decide) -> Result<Exit> {
    let Decide { review, include, exclude, not_retrieved, undo, reason, full_text, settle } = arguments;
    let lists = [
        (include, Some(Choice::Include)),
        (exclude, Some(Choice::Exclude)),
        (not_retrieved, Some(Choice::NotRetrieved)),
        (undo, None),
    ];
    let named = lists.into_iter().flat_map(|(records, choice)| records.into_iter().map(move |record| (record, choice)));
    let decisions: Vec<_> = named.map(|(record, choice)| Mark { record, choice, reason: reason.clone() }).collect();
    if decisions.is_empty() || decisions.iter().map(|mark| &mark.record).collect::<HashSet<_>>().len() < decisions.len()
    {
        return Err(Error::invalid(
            "no record is named, or one is named twice",
            "Give each once, after --include or --exclude.",
        ));
    }
    let stage = if full_text { ScreeningStage::FullText } else { ScreeningStage::Abstract };
    let done = session.call(DecideRecords { review, stage, decisions, settles: settle }).await?;
    session.output.show(&done, || format!("Stored {}.\n", counted(done.decided, "decision")))
}

/// Each decision is stored before the next record is shown.
async fn screen(session: &Session, review: String) -> Result<Exit> {
    if session.output.json || !crate::approval::is_possible() {
        return Err(Error::invalid(
            "this needs a terminal, and cannot go with --json",
            "Use `researchx reviews decide`.",
        ));
    }
    let mut skipped = HashSet::new();
    loop {
        let next = ListRecords {
            review: review.clone(),
            list: Some(Shelf::Abstracts),
            query: None,
            offset: 0,
            limit: Some(skipped.len() + 1),
        };
        let (list, view) = (session.call(next).await?, session.call(GetReview { review: review.clone() }).await?);
        note(style(format!("\n{} to screen. {}", list.total, stopping_line(view.stopping))).for_stderr().dim());
        let Some(record) = list.records.into_iter().map(|one| one.record).find(|record| !skipped.contains(&record.id))
        else {
            return Ok(Exit::Success);
        };
        match ask(&record.title, record.year, &record.abstract_)? {
            Answer::Decide(included) => {
                let decisions =
                    vec![Mark { record: record.id, choice: Some(Choice::of(included)), reason: String::new() }];
                session
                    .call(DecideRecords {
                        review: review.clone(),
                        stage: ScreeningStage::Abstract,
                        decisions,
                        settles: false,
                    })
                    .await?;
            }
            Answer::Skip => drop(skipped.insert(record.id)),
            Answer::Stop => return Ok(Exit::Success),
        }
    }
}

async fn propose(session: &Session, action: ProposeDecisions, tokens: u64) -> Result<Exit> {
    let (mut proposed, mut usage) = (0, Usage::default());
    let left = loop {
        let done = session.call(action.clone()).await?;
        warn(done.warnings);
        proposed += done.proposed;
        usage += done.usage;
        if done.left == 0 || usage.tokens() >= tokens {
            break done.left;
        }
        note(format!("{proposed} proposed, {} to go.", done.left));
    };
    session.output.show(&json!({ "proposed": proposed, "left": left, "usage": usage }), || {
        format!(
            "{}, and {left} without one. See them with `researchx reviews records {} --list proposals`.\n",
            counted(proposed, "proposal"),
            action.review
        )
    })
}

async fn extract(session: &Session, Which { review, record, model }: Which, outcome: Option<String>) -> Result<Exit> {
    let all = session.call(GetReview { review: review.clone() }).await?.protocol.body.outcomes;
    if all.is_empty() {
        return Err(Error::invalid("the review has no outcome", "Add one with `researchx reviews outcome`."));
    }
    let mut done: Vec<StudyView> = Vec::new();
    for outcome in outcome.map_or_else(|| all.into_iter().map(|one| one.id).collect(), |id| vec![id]) {
        for record in
            chosen(session, &review, record.clone(), |study| !study.trial.numbers.contains_key(&outcome)).await?
        {
            let extract =
                ExtractNumbers { review: review.clone(), record, outcome: outcome.clone(), model: model.clone() };
            let mut study = session.call(extract).await?;
            warn(std::mem::take(&mut study.warnings));
            done.retain(|earlier| earlier.trial.record != study.trial.record);
            done.push(study);
        }
    }
    show_studies(session, done)
}

/// `record`, or else the included studies that have a full text and still need the work.
async fn chosen(
    session: &Session,
    review: &str,
    record: Option<String>,
    needs_it: impl Fn(&StudyView) -> bool,
) -> Result<Vec<String>> {
    if let Some(record) = record {
        return Ok(vec![record]);
    }
    let studies = session.call(ListStudies { review: review.into() }).await?.studies;
    let (whole, bare): (Vec<_>, Vec<_>) = studies.into_iter().filter(needs_it).partition(|study| study.has_full_text);
    let passed_over = |study: StudyView| {
        format!("{} has no full text. To use its abstract, give --record {}.", study.trial.label, study.trial.record)
    };
    warn(bare.into_iter().map(passed_over).collect());
    Ok(whole.into_iter().map(|study| study.trial.record).collect())
}
