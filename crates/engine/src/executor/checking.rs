//! Running the verifier on stored snapshots.

use std::collections::HashMap;
use std::convert::Infallible;
use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock, PoisonError};

use researchx_core::{CounterEvidence, Digest, ReportFormat, Result, Verdict, Verification};
use researchx_neural::Role;
use researchx_retrieve::{Gist, Indexed, standalone};
use researchx_verify::{Assessment, Evidence, Verifier, near_duplicates};
use tokio::sync::watch;

use super::{Executor, compute};
use crate::output::{Checked, Done, Excerpt, Origin, Output, Statement};
use crate::ruling::Ruling;
use crate::spec::Job;
use crate::step::fingerprint;

pub(crate) const NO_ENTAILMENT: &str = "Paraphrases were not checked for meaning";

/// A source's sentence stands in for a failed claim only if it has this share of the claim's words.
const SAME_POINT: f32 = 0.4;
const MOST_CONFLICTS: usize = 5;
/// The most quotes on each side of the search for conflicts, which tries every pair.
const MOST_COMPARED: usize = 120;

/// Each check that has been started, by the hash of its input. It is filled even if the step that began it is dropped.
pub(super) type Checks = HashMap<Digest, Arc<OnceLock<Checked>>>;

/// A source, or one passage of it, ready for the verifier.
struct Exhibit {
    origin: Origin,
    source: Arc<Indexed>,
    shown: Option<Range<usize>>,
    context: String,
}

impl Executor {
    /// Whether the run checks anything against a source that is not in that source's own words.
    pub(super) fn has_paraphrases(&self) -> bool {
        let dials = &self.spec.dials;
        let weighs = dials.format == ReportFormat::FactCheck
            || dials.corroboration > 1
            || dials.counter_evidence == CounterEvidence::Adversarial;
        weighs || self.spec.cast.writer.is_some() || matches!(self.spec.job, Job::Audit { .. })
    }

    /// The best verifier that can be had, and a warning if that is less than the dial asks for.
    pub(crate) async fn verifier(&self, hurried: bool) -> (Verifier, Vec<String>) {
        let embedded = &self.services.embedded;
        if self.spec.dials.verification == Verification::Anchor || (hurried && !embedded.is_present(Role::Entailment)) {
            return (Verifier::new(None), Vec::new());
        }
        match embedded.entailment().await {
            Ok(model) if hurried && !embedded.is_present(Role::Embedder) => (Verifier::new(Some(model)), Vec::new()),
            Ok(model) => {
                let embedder = embedded.embedder().await;
                let warning = |error| format!("Evidence for paraphrases was sought by their words alone: {error}");
                let warnings = embedder.as_ref().err().map(warning).into_iter().collect();
                (Verifier::new(Some(model)).finding_by_meaning(embedder.ok()), warnings)
            }
            Err(error) => (Verifier::new(None), vec![format!("{NO_ENTAILMENT}: {error}. {}", error.hint)]),
        }
    }

    pub(super) async fn check(&self, claim: &str, shown: &[Excerpt], cited: &[usize], hurried: bool) -> Result<Done> {
        let exhibits =
            self.exhibits(shown.iter().map(|passage| (&passage.origin, Some(passage.range.clone()))).collect()).await?;
        let key = fingerprint(&(claim, shown, cited));
        let slot = Arc::clone(self.checks.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        let (claim, cited) = (claim.to_owned(), cited.to_vec());
        self.rule(hurried, move |verifier| slot.get_or_init(|| as_cited(verifier, &claim, &exhibits, &cited)).clone())
            .await
    }

    /// Checks a draft's sentences while the writer is still at work, so that their steps find the answers ready.
    pub(super) async fn check_ahead(
        &self,
        shown: &[Excerpt],
        mut so_far: watch::Receiver<Vec<Statement>>,
    ) -> Infallible {
        let mut done = 0;
        while let Ok(sentence) = so_far.wait_for(|all| all.len() > done).await.map(|all| all[done].clone()) {
            // This is dropped when the reply ends, which would throw away a model that was half loaded.
            if self.is_warm.load(Ordering::Relaxed) {
                // The step itself meets any failure again, and reports it.
                let _ = self.check(&sentence.text, shown, &sentence.basis, false).await;
            }
            done += 1;
        }
        std::future::pending().await
    }

    pub(super) async fn audit(&self, claim: &str, sources: &[Origin], hurried: bool) -> Result<Done> {
        let (exhibits, claim) =
            (self.exhibits(sources.iter().map(|origin| (origin, None)).collect()).await?, claim.to_owned());
        self.rule(hurried, move |verifier| checked(verifier, &claim, &exhibits.iter().collect::<Vec<_>>())).await
    }

    pub(super) async fn infer(
        &self,
        claim: &str,
        premises: &[String],
        evidence: &[String],
        hurried: bool,
    ) -> Result<Done> {
        let (claim, premises, evidence) = (claim.to_owned(), premises.to_vec(), evidence.to_vec());
        self.rule(hurried, move |verifier| {
            let [premises, evidence] =
                [&premises, &evidence].map(|texts| texts.iter().map(String::as_str).collect::<Vec<_>>());
            Checked {
                ruling: Ruling::from(&verifier.check_inference(&claim, &premises, &evidence)),
                quotes: Vec::new(),
                own_words: None,
            }
        })
        .await
    }

    pub(super) async fn compare(&self, origins: &[Origin], cited: &[Excerpt], others: &[Excerpt]) -> Result<Done> {
        let sources = self.load(origins).await?;
        // A run that has no other use for the entailment model does not load it for this.
        let verifier = if self.has_paraphrases() { self.verifier(true).await.0 } else { Verifier::new(None) };
        let (origins, cited, others) = (origins.to_vec(), cited.to_vec(), others.to_vec());
        compute(move || {
            let copies =
                near_duplicates(&sources.iter().map(|source| source.document().text.as_str()).collect::<Vec<_>>());
            let original = |quote: &Excerpt| {
                origins
                    .iter()
                    .position(|origin| origin.url == quote.origin.url)
                    .map(|place| copies[place].unwrap_or(place))
            };
            let mut conflicts: Vec<(Excerpt, Excerpt, String)> = Vec::new();
            for (place, first) in cited.iter().enumerate().take(MOST_COMPARED) {
                let rest = cited[place + 1..].iter().chain(&others).take(MOST_COMPARED);
                for second in rest.filter(|second| original(second) != original(first)) {
                    let is_new =
                        |quote: &Excerpt| conflicts.iter().all(|(a, b, _)| !a.overlaps(quote) && !b.overlaps(quote));
                    if conflicts.len() < MOST_CONFLICTS
                        && is_new(first)
                        && is_new(second)
                        && let Some(reason) = verifier.conflict(&first.text, &second.text)
                    {
                        conflicts.push((first.clone(), second.clone(), reason));
                    }
                }
            }
            Output::Compared { copies, conflicts }.into()
        })
        .await
    }

    async fn rule(&self, hurried: bool, check: impl FnOnce(&Verifier) -> Checked + Send + 'static) -> Result<Done> {
        let (verifier, warnings) = self.verifier(hurried).await;
        let checked = compute(move || check(&verifier)).await?;
        Ok(Done { warnings, ..Output::Checked(checked.into()).into() })
    }

    async fn exhibits(&self, wanted: Vec<(&Origin, Option<Range<usize>>)>) -> Result<Vec<Exhibit>> {
        let origins: Vec<&Origin> = wanted.iter().map(|(origin, _)| *origin).collect();
        let sources = self.load(origins).await?;
        let exhibit = |((origin, shown), source): ((&Origin, _), Arc<Indexed>)| Exhibit {
            context: source.document().metadata.context(&origin.title),
            origin: origin.clone(),
            source,
            shown,
        };
        Ok(wanted.into_iter().zip(sources).map(exhibit).collect())
    }
}

/// Checks `claim` against the passages that it cites, and if they fail it against all that were shown.
fn as_cited(verifier: &Verifier, claim: &str, shown: &[Exhibit], cited: &[usize]) -> Checked {
    let all: Vec<&Exhibit> = shown.iter().collect();
    let cited: Vec<&Exhibit> = cited.iter().filter_map(|&place| shown.get(place)).collect();
    let first = (!cited.is_empty()).then(|| checked(verifier, claim, &cited));
    if let Some(first) = first.clone().filter(|first| !first.ruling.verdict.fails() || cited.len() == all.len()) {
        return first;
    }
    // The first repair: the writer may have cited the wrong passage. Only full support earns a new citation.
    let mut second = checked(verifier, claim, &all);
    if second.ruling.verdict == Verdict::Supported {
        second.ruling.reason += " The writer cited another passage, or none.";
        return second;
    }
    let ruling =
        Ruling::certain(Verdict::Unsupported, "It cites no passage that the writer was shown, and none supports it.");
    first.unwrap_or(Checked { ruling, ..second })
}

fn checked(verifier: &Verifier, claim: &str, exhibits: &[&Exhibit]) -> Checked {
    let evidence = exhibits.iter().map(|one| Evidence {
        text: &one.source.document().text,
        shown: one.shown.clone(),
        context: &one.context,
    });
    let assessment: Assessment = verifier.check(claim, &evidence.collect::<Vec<_>>());
    let cut = |place: usize, range| Excerpt::cut(&exhibits[place].origin, exhibits[place].source.document(), range);
    let gist = Gist::of(claim);
    let own_words = (assessment.quotes.iter())
        .filter_map(|quote| cut(quote.evidence, standalone(exhibits[quote.evidence].source.document(), &quote.range)?))
        .find(|sentence| gist.share_in(&Gist::of(&sentence.text)) >= SAME_POINT);
    let quotes = assessment.quotes.iter().filter_map(|quote| cut(quote.evidence, quote.range.clone())).collect();
    Checked { ruling: Ruling::from(&assessment), quotes, own_words }
}
