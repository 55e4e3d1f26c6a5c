//! A dossier of viewpoints: each is researched apart, then set beside the others.

use researchx_core::Plan;
use researchx_core::text::counted;
use researchx_retrieve::Gist;
use researchx_workflow::{Replayed, join};

use super::{Procedure, ProcedureFlags};
use crate::evidence::{Excerpt, Origin};
use crate::fallback::cues::{AGAINST, CRUX, count};
use crate::machine::claims::Kept;
use crate::machine::estimate::Work;
use crate::machine::gather::merged;
use crate::machine::needs;
use crate::machine::planning::Study;
use crate::machine::replay::Replay;
use crate::machine::sections::{Body, Planned, Section, Slot, titled, within};
use crate::machine::weigh::independent;
use crate::machine::worker::{explore, pooled};
use crate::machine::writing::{CALLS_A_PIECE, Material, Prose, fitted};
use crate::spec::{Research, Spec};

pub(super) struct Perspectives;

impl Procedure for Perspectives {
    fn flags(&self) -> ProcedureFlags {
        ProcedureFlags { finds_viewpoints: true, ..ProcedureFlags::default() }
    }

    fn estimate(&self, _: &Spec, _: &Research, _: &Plan, work: &mut Work) {
        work.calls += 2 + 2 * CALLS_A_PIECE;
    }

    fn conduct<'a>(&self, replay: &mut Replay<'a>, study: &Study<'a>) -> Replayed<Vec<Section>> {
        let (outline, topic) = (&study.methodology.outline, replay.topic.clone());
        let known = pooled(&explore(replay, study, study.methodology.reading.pages)?);
        let angles = study.viewpoints(replay, &known, usize::from(replay.spec.dials.perspectives).max(2))?;
        let cases = join(
            angles.iter().zip(1..).map(|(angle, number)| study.case(replay, &format!("view{number}"), angle, &known)),
        )?;
        let pool = cases.iter().fold(known, |pool, case| merged(pool, case.pool.clone()));

        // A sentence counts for the first viewpoint that has it, and named parties come before the two sides.
        let mut taken: Vec<&Excerpt> = Vec::new();
        let mut views = Vec::new();
        for (angle, case) in angles.iter().zip(&cases) {
            let is_free = |one: &&Excerpt| {
                taken.iter().all(|other| !other.overlaps(one) && !Gist::of(&one.text).repeats(&Gist::of(&other.text)))
            };
            let own: Vec<&Excerpt> = case.sentences.iter().filter(is_free).take(outline.findings.claims).collect();
            let prose = case.prose.clone().unwrap_or_else(|| Prose::quoting(own.iter().copied().map(Kept::quoting)));
            taken.extend(own);
            if prose.claims().next().is_some() {
                views.push((angle.aspect.heading.as_str(), prose));
            }
        }
        let weigh = |((_, prose), number): (&(_, Prose), usize)| {
            independent(replay, &format!("view{number}"), prose.claims().flat_map(|kept| &kept.quotes))
        };
        let sources = join(views.iter().zip(1..).map(weigh));
        let findings = fitted(views.iter().map(|(name, prose)| prose.findings(name)).collect(), study.writer);
        let comparison = compare(replay, study, &pool, &findings, &taken)?;
        let sources = sources?;
        let compared = comparison.iter().filter_map(|section| match &section.body {
            Body::Prose(prose) => Some(prose.findings(&section.heading)),
            _ => None,
        });
        needs::conclude(replay, study, compared.chain([findings]).collect())?;

        let names = views.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("; ");
        replay.notes.summary = Some(format!("{} on “{topic}”: {names}.", counted(views.len(), "viewpoint")));
        let row = |((name, prose), sources): (&(&str, Prose), &usize)| {
            [(*name).to_owned(), sources.to_string(), prose.claims().count().to_string()].map(Slot::Label).into()
        };
        let columns = ["Viewpoint", "Independent sources", "Claims"].map(String::from).into();
        let rows: Vec<_> = views.iter().zip(&sources).map(row).collect();
        let overview = if rows.is_empty() {
            Section {
                remark: Some(replay.messages().text("remark.no_views").into()),
                ..titled(&outline.summary, Body::Fixed(Vec::new()))
            }
        } else {
            Section {
                remark: Some(replay.messages().text("remark.view_counts").into()),
                ..titled(&outline.summary, Body::Table { columns, rows })
            }
        };
        let views =
            views.into_iter().map(|(name, prose)| Section { level: 2, ..Section::new(name, Body::Prose(prose)) });
        Ok(std::iter::once(overview).chain(views).chain(comparison).collect())
    }
}

/// The common ground of the viewpoints that have these `findings`, and their cruxes. `taken` are the sentences that they quote.
fn compare(
    replay: &mut Replay,
    study: &Study,
    pool: &[Origin],
    findings: &[Material],
    taken: &[&Excerpt],
) -> Replayed<[Section; 2]> {
    let (most, queries) = (study.methodology.outline.summary.claims, study.queries(&replay.topic));
    let messages = replay.messages();
    let mut write = |id, heading, covers: &str| {
        let (queries, findings) = (queries.clone(), findings.to_vec());
        study.prose(replay, id, Planned { heading, covers: covers.into(), claims: 2 * most, queries, pool, findings })
    };
    let shared = write("common", COMMON, "Say what the viewpoints agree on, or what none of them disputes.");
    let parted =
        write("cruxes", CRUXES, "Say on which facts, values or unknowns they part, and what would settle each.");
    let by_model = |heading, prose: Prose, if_empty: &str| {
        let remark = prose.claims().next().is_none().then(|| if_empty.into());
        Section { remark, ..Section::new(heading, Body::Prose(prose)) }
    };
    let common = match shared? {
        Some(prose) => by_model(COMMON, prose, messages.text("remark.nothing_common")),
        None => {
            let is_neutral =
                |one: &&Excerpt| [AGAINST, CRUX].iter().all(|cues| count(cues, &one.text.to_lowercase()) == 0);
            let is_free = |one: &&Excerpt| taken.iter().all(|other| !other.overlaps(one));
            let sentences = &study.overall(replay, pool)?.sentences;
            let sentences: Vec<_> = sentences.iter().filter(is_neutral).filter(is_free).cloned().collect();
            let remark = Some(
                if sentences.is_empty() {
                    messages.text("remark.nothing_common")
                } else {
                    messages.text("remark.common")
                }
                .into(),
            );
            Section { remark, ..Section::new(COMMON, Body::Extracted { sentences, most }) }
        }
    };
    let cruxes = match parted? {
        Some(prose) => by_model(CRUXES, prose, messages.text("remark.no_crux")),
        None => {
            let scope = within(&study.overall(replay, pool)?.passages);
            let quoted = study.on_aspect(replay, "cruxes", CRUX, &scope)?;
            let remark = Some(
                if quoted.is_empty() { messages.text("remark.no_crux") } else { messages.text("remark.cruxes") }.into(),
            );
            Section { remark, ..Section::new(CRUXES, Body::Fixed(quoted)) }
        }
    };
    Ok([common, cruxes])
}

const COMMON: &str = "Common ground";
const CRUXES: &str = "Cruxes";
