//! Finding a review's records, with a log of every search.

use researchx_core::LoggedSearch;
use researchx_sources::MAX_HITS;
use researchx_workflow::{Replayed, join};

use crate::lead::Lead;
use crate::machine::gather::{places, search};
use crate::machine::planning::Study;
use crate::machine::replay::Replay;
use crate::steps::search::{Place, Search};

/// The log of the protocol's searches and of the imports, and all their records in that order.
pub(super) struct Identified<'a> {
    pub(super) log: Vec<LoggedSearch>,
    pub(super) leads: Vec<&'a Lead>,
    /// Records that a database gave, but that ranked too low among those of all databases to be kept.
    pub(super) cut: usize,
}

pub(super) fn identify<'a>(replay: &mut Replay<'a>, study: &Study<'a>) -> Replayed<Identified<'a>> {
    let limit = if study.research.options.whole_searches { MAX_HITS } else { study.methodology.reading.pages };
    let mut searches = Vec::new();
    for query in study.plan.sub_questions.iter().flat_map(|sub| &sub.queries) {
        for place in places(replay.spec) {
            // Every document that the user gave is a record, whatever its words.
            let one = (place, matches!(place, Place::Online(_)).then_some(query));
            searches.extend((!searches.contains(&one)).then_some(one));
        }
    }
    let answer = |&(place, query): &(Place, Option<&String>)| match query {
        Some(query) => search(replay, &Search::Words { place, query: query.clone(), limit }),
        None => search(replay, &Search::Everything { place, limit: MAX_HITS }),
    };
    let answers = join(searches.iter().map(answer))?;

    let (mut log, mut leads, mut cut) = (Vec::new(), Vec::new(), 0);
    for ((place, query), answer) in searches.into_iter().zip(answers) {
        let is_whole = |records| query.is_none() || (limit == MAX_HITS && records < MAX_HITS);
        let entry = |database: &str, records, failure| LoggedSearch {
            database: database.into(),
            query: query.cloned(),
            records,
            failure,
            is_whole: is_whole(records),
        };
        let searched = if let Place::Online(class) = place { class.as_str() } else { "your documents" };
        let failures = match answer {
            Some(Ok(found)) => {
                log.extend(found.counts.iter().map(|(database, count)| entry(database, *count, None)));
                leads.extend(&found.leads);
                cut += found.cut;
                found.failures.iter().map(|failure| failure.message.clone()).collect()
            }
            Some(Err(failure)) => vec![failure.message.clone()],
            None => vec!["the run was stopped first".into()],
        };
        replay.notes.is_partial |= !failures.is_empty();
        log.extend(failures.into_iter().map(|failure| entry(searched, 0, Some(failure))));
    }
    for (file, records) in &study.research.imports {
        log.push(LoggedSearch {
            database: file.clone(),
            query: None,
            records: records.len(),
            failure: None,
            is_whole: true,
        });
        leads.extend(records);
    }
    Ok(Identified { log, leads, cut })
}
