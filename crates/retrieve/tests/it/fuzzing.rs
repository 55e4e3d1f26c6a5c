//! Whatever the text and the question, every range is a sound slice of its document.

use researchx_retrieve::{Aids, Query, chain, clauses, keywords, named, proper_names, readable, select, standalone};
use researchx_testkit::fuzz::{PROSE, each_mutant};

use crate::indexed;

#[test]
fn selection_stays_within_its_text() {
    let mut question = PROSE[4].to_owned();
    each_mutant(&PROSE, 400, |text| {
        let pool = [indexed(text, &format!("# {question}\n{text}\n- {text}")), indexed("New York", &question)];
        let pool: Vec<_> = pool.iter().collect();
        for asked in [&question, text] {
            let selection = select(&Query::plain(asked), &pool, Aids::default()).unwrap();
            for span in selection.sentences.iter().chain(&selection.passages) {
                let document = pool[span.document].document();
                readable(&document.text[span.range.clone()]);
                assert!(standalone(document, &span.range).is_none_or(|range| document.text.get(range).is_some()));
            }
            chain(asked, &pool, Aids::default()).unwrap();
            let _ = (named(asked, &pool, 3), clauses(asked), keywords(asked, 5), proper_names(asked));
        }
        question = text.into();
    });
}
