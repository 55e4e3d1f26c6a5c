//! A competitive matrix: find the players and the criteria, give each player a worker that searches for each of its
//! cells, and then say what the table means for the reader.

use researchx_core::text::{counted, one_line, shortened};
use researchx_core::{Plan, SubQuestion};
use researchx_retrieve::keywords;
use researchx_workflow::{Replayed, join};

use super::{Procedure, ProcedureFlags};
use crate::Methodology;
use crate::calls::players::{Listed, Players};
use crate::evidence::{Origin, Page};
use crate::fallback::aspects::{AspectQuery, names};
use crate::fallback::plan::QUERY_WORDS;
use crate::fallback::players;
use crate::machine::claims::{Kept, reject, wording};
use crate::machine::estimate::Work;
use crate::machine::evidence::{Ranking, find_cards, select_public};
use crate::machine::gather::{merged, public};
use crate::machine::needs;
use crate::machine::planning::{self, Assignment, Study};
use crate::machine::replay::Replay;
use crate::machine::sections::{Body, Planned, Section, Slot, titled};
use crate::machine::worker::{Worker, explore, pooled};
use crate::machine::writing::{CALLS_A_PIECE, Material, WORDS_A_CLAIM, fit_headings};
use crate::spec::{Research, Spec};

const MOST_PLAYERS: usize = 6;
const PAGES_FOR_A_CELL: usize = 3;
const MOST_COLUMNS: usize = 5;
/// The length of the advice, in claims.
const ADVICE_CLAIMS: usize = 12;
const ADVICE: &str = "The matrix stands above this section, so do not repeat it and use no table. Say what really sets the \
    players apart, then which to choose for the reader's case, or for which case each is best, and what to check first.";

pub(super) struct Matrix;

impl Procedure for Matrix {
    fn flags(&self) -> ProcedureFlags {
        ProcedureFlags { quotes_differ_by_design: true, ..ProcedureFlags::default() }
    }

    fn draft(&self, replay: &Replay, methodology: &Methodology, proposed: Plan) -> Plan {
        let (players, columns) = (players::listed(&replay.topic), players::criteria(&replay.topic));
        Plan { players, columns, ..planning::plain(replay, methodology, proposed) }
    }

    fn estimate(&self, spec: &Spec, _: &Research, plan: &Plan, work: &mut Work) {
        let players = if plan.players.is_empty() { MOST_PLAYERS } else { plan.players.len() };
        let columns = if plan.columns.is_empty() { MOST_COLUMNS } else { plan.columns.len() };
        work.add_workers(spec, players, columns, columns * PAGES_FOR_A_CELL);
        work.calls += 2 + (players + 1) * CALLS_A_PIECE;
    }

    fn conduct<'a>(&self, replay: &mut Replay<'a>, study: &Study<'a>) -> Replayed<Vec<Section>> {
        let known = explore(replay, study, study.methodology.reading.pages).map(|workers| pooled(&workers));
        let (mut players, mut columns) = (study.plan.players.clone(), study.plan.columns.clone());
        if players.is_empty() || columns.is_empty() {
            discover(replay, study, known.as_ref()?, &mut players, &mut columns)?;
        }
        if players.is_empty() {
            replay.notes.remarks.push(replay.messages().text("outcome.no_players").into());
            return Ok(Vec::new());
        }
        let (columns, market) = (study.columns(&columns), players::market(&replay.topic, &players));
        let row = |(player, number): (&String, usize)| {
            let headings = || columns.iter().map(|column| column.heading.as_str());
            let sub = SubQuestion {
                heading: player.clone(),
                question: format!("{player}: {}", headings().collect::<Vec<_>>().join(", ")),
                queries: headings()
                    .map(|column| keywords(&format!("{player} {market} {column}"), QUERY_WORDS))
                    .collect(),
            };
            let (id, pages) = (format!("player{number}"), PAGES_FOR_A_CELL * columns.len());
            let worker = Worker::research(replay, &id, &Assignment { sub, by_model: false }, pages, &[])?;
            let pool = merged(worker.pool, known.clone()?);
            let rivals = players.iter().filter(|other| *other != player).cloned().collect();
            let sought = AspectQuery {
                topic: market.clone(),
                aspects: columns.clone(),
                subject: Some((player.clone(), rivals)),
                stands_alone: false,
            };
            let cells = study.row(replay, &id, &sought, &pool)?;
            let dated = |slot| match slot {
                Slot::Claim(Some(kept)) => Slot::Claim(Some(with_standing(replay, player, kept))),
                other => other,
            };
            Ok((cells.into_iter().map(dated).collect::<Vec<_>>(), pool))
        };
        let (cells, pools): (Vec<_>, Vec<_>) = join(players.iter().zip(1..).map(row))?.into_iter().unzip();

        let mut findings = Vec::new();
        for (player, row) in players.iter().zip(&cells) {
            let found = row.iter().zip(&columns).filter_map(|(cell, column)| Some((cell.claim()?, &column.heading)));
            findings.extend(
                found.map(|(kept, column)| Material::Finding(kept, format!("the matrix, table: {player}, {column}"))),
            );
        }
        let (filled, heading) = (findings.len(), &study.methodology.outline.findings.heading);
        let advice = Planned {
            heading,
            covers: ADVICE.into(),
            claims: study.research.words.map_or(ADVICE_CLAIMS, |words| words / WORDS_A_CLAIM),
            queries: study
                .queries(&replay.topic)
                .into_iter()
                .chain(players.iter().map(|player| format!("{player} {market}")))
                .collect(),
            pool: &pools.into_iter().fold(Vec::new(), merged),
            findings: findings.clone(),
        };
        let advice = study.prose(replay, "advice", advice)?;
        needs::conclude(replay, study, advice.iter().map(|prose| prose.findings(heading)).chain([findings]).collect())?;
        let advice = advice.map(|prose| Section::new(heading, Body::Prose(prose)));

        let row =
            |(player, cells): (&String, Vec<Slot>)| std::iter::once(Slot::Label(player.clone())).chain(cells).collect();
        let rows = players.iter().zip(cells).map(row).collect();
        if 2 * filled < players.len() * columns.len() {
            replay.falls_short(replay.messages().text("outcome.empty_cells"));
        }
        let cells = counted(players.len() * columns.len(), "cell");
        let remark =
            replay.messages().say("remark.cells", &[("filled", &filled), ("count", &(players.len() * columns.len()))]);
        replay.notes.summary = Some(format!("{}: {filled} of {cells} found.", players.join(", ")));
        let columns =
            std::iter::once("Player".into()).chain(columns.into_iter().map(|column| column.heading)).collect();
        let matrix = titled(&study.methodology.outline.summary, Body::Table { columns, rows });
        Ok(std::iter::once(Section { remark: Some(remark), ..matrix }).chain(advice).collect())
    }
}

/// Fills whichever list is empty from what the first searches found.
fn discover(
    replay: &mut Replay,
    study: &Study,
    pool: &[Origin],
    players: &mut Vec<String>,
    columns: &mut Vec<String>,
) -> Replayed<()> {
    let (topic, market) = (replay.topic.clone(), players::market(&replay.topic, players));
    let mut cards = &[][..];
    if replay.has_planner() {
        let (queries, limit) =
            ([study.queries(&topic), vec![market.clone()]].concat(), study.methodology.reading.cards);
        cards = find_cards(replay, "players", &queries, &public(replay.spec, pool), limit, Ranking::Keywords)?;
    }
    if !cards.is_empty()
        && let Ok(Listed { players: named, columns: criteria }) =
            replay.ask("players", Players { cards: cards.to_vec() })?
    {
        let known = wording(cards.iter().map(|card| &card.excerpt));
        let tidy = |text: &String| shortened(&one_line(text), 60);
        let everything = format!("{topic} {}", known.join(" ")).to_lowercase();
        if players.is_empty() {
            for name in named.iter().take(MOST_PLAYERS).map(tidy) {
                if !names(&name, &everything) {
                    reject(replay, &name, "No source that was read names this player.", None);
                } else if !players.contains(&name) {
                    players.push(name);
                }
            }
        }
        if columns.is_empty() {
            let names: Vec<_> = criteria.iter().take(MOST_COLUMNS).map(tidy).filter(|name| !name.is_empty()).collect();
            let fits = fit_headings(replay, "columns", &names, cards)?;
            columns.extend(names.into_iter().zip(fits).filter_map(|(name, is_fit)| is_fit.then_some(name)));
            columns.dedup();
        }
    }
    if players.is_empty() {
        let query = researchx_retrieve::Query { variants: vec![market.clone()], ..study.query(&topic) };
        let passages = &select_public(replay, "players", &query, pool)?.passages;
        let sources: Vec<_> =
            passages.iter().map(|passage| (passage.origin.title.as_str(), passage.text.as_str())).collect();
        *players = players::named(&market, &sources, MOST_PLAYERS);
    }
    Ok(())
}

/// Says when a cell was true, and whether the player says it of itself.
fn with_standing(replay: &Replay, player: &str, mut kept: Kept) -> Kept {
    let pages = || replay.notes.pages.iter().filter(|page| kept.quotes.iter().any(|quote| quote.origin == page.origin));
    let date = pages().next().map(|page| match &page.metadata.published {
        Some(date) => date.clone(),
        None => replay.messages().say("remark.read_on", &[("date", &replay.messages().date(page.retrieved_at))]),
    });
    let is_own_word = pages().all(|page| is_vendor(page, player));
    kept.remarks
        .extend(is_own_word.then(|| replay.messages().text("remark.vendor").to_owned()).into_iter().chain(date));
    kept
}

/// Whether the page's host or publisher has the player's name, or the first word of it.
fn is_vendor(page: &Page, player: &str) -> bool {
    let bare = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let spellings = [bare(player), bare(player.split(' ').next().unwrap_or_default())];
    let host =
        url::Url::parse(&page.origin.url).ok().and_then(|url| url.domain().map(str::to_owned)).unwrap_or_default();
    let mut owners = host.split('.').chain(
        page.metadata
            .publisher
            .iter()
            .flat_map(|publisher| [publisher.as_str()].into_iter().chain(publisher.split(' '))),
    );
    owners.any(|owner| owner.len() > 2 && spellings.contains(&bare(owner)))
}
