//! The blocks that hold claims. Wherever a claim stands, its citations and its mark follow it.

use researchx_core::report::{self as tree, Chart};
use researchx_core::text::shortened;
use researchx_core::{Cell, Claim, FactRuling, Messages, Verdict, Writer};

use super::{Wording, spaced};
use crate::model::{
    Bar, Block, Figure, FigureRow, Inference, Inline, Label, Line, Table, inference_label, ruling_name,
};

const LONGEST_AUDITED_QUOTE: usize = 700;
/// The list of inferences repeats claims that stand in full elsewhere.
const LONGEST_REPEATED_CLAIM: usize = 160;
/// Enough of a claim for a reader to find it.
const LONGEST_OPENING: usize = 36;

impl<'a> Wording<'a> {
    pub(super) fn claims(&self, ids: &'a [String]) -> impl Iterator<Item = &'a Claim> + use<'a> {
        let run = self.run;
        ids.iter().filter_map(move |id| run.claim(id))
    }

    pub(super) fn sentences(&self, ids: &'a [String]) -> Line<'a> {
        let claims: Vec<_> = self.claims(ids).collect();
        // Quotes that follow one another are labelled once, after the last.
        let is_last =
            |place: usize| claims.get(place + 1).is_none_or(|next| Label::of(self.run, next) != Label::Quoted);
        spaced(claims.iter().enumerate().map(|(place, claim)| self.sentence(claim, is_last(place))))
    }

    fn sentence(&self, claim: &'a Claim, labels_quote: bool) -> Line<'a> {
        let is_quoted = claim.verbatim && self.run.writer != Writer::Extractive;
        spaced([
            vec![Inline::Claim {
                text: claim.text.clone(),
                verdict: claim.verdict,
                is_quoted,
                has_code: !claim.verbatim,
            }],
            self.marks(claim, labels_quote),
        ])
    }

    /// The markers of a claim's citations, then what a reader must know of it.
    fn marks(&self, claim: &'a Claim, labels_quote: bool) -> Line<'a> {
        let number = self.inference_number(claim);
        let sign =
            number.map(|number| Inline::Inference { number, claim, premises: self.claims(&claim.premises).collect() });
        let is_shown = |label: &Label| match *label {
            Label::Quoted => labels_quote,
            Label::Verdict(verdict) => verdict != Verdict::Supported && sign.is_none(),
        };
        let tag = Some(Label::of(self.run, claim)).filter(is_shown).map(|label| label.tag(self.messages));
        let remarks = claim.remarks.as_slice();
        let mark = (tag.is_some() || !remarks.is_empty()).then_some(Inline::Mark { tag, remarks });
        spaced([self.references.markers(&claim.citations, Some(claim)), Vec::from_iter(sign), Vec::from_iter(mark)])
    }

    pub(super) fn table(&self, table: &'a researchx_core::Table) -> Table<'a> {
        let cell = |cell: &'a Cell| match cell {
            Cell::Label { text } => vec![Inline::text(text)],
            Cell::Claims { claims } => self.sentences(claims),
            Cell::NotFound => vec![Inline::Emphasis(vec![Inline::own(self.messages.text("text.not_found"))])],
            Cell::Ruling { ruling } => {
                vec![Inline::Ruling { ruling: *ruling, words: ruling_name(self.messages, *ruling).into() }]
            }
        };
        let rows = table.rows.iter().map(|row| row.iter().map(cell).collect());
        Table { columns: table.columns.clone(), rows: rows.collect() }
    }

    pub(super) fn code(&self, language: Option<&'a str>, id: &str) -> Option<Block<'a>> {
        let claim = self.run.claim(id)?;
        let origin = match (claim.citations.is_empty(), claim.verbatim) {
            (true, _) => "text.writers_own",
            (false, true) => "text.from",
            (false, false) => "text.adapted_from",
        };
        let caption = spaced([vec![Inline::own(self.messages.text(origin))], self.marks(claim, false)]);
        Some(Block::Code { language, code: &claim.text, caption })
    }

    pub(super) fn chart(&self, chart: &'a Chart) -> Block<'a> {
        let longest = chart.bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
        let bars = chart.bars.iter().map(|bar| Bar {
            label: &bar.label,
            share: (bar.value / longest).clamp(0.0, 1.0) as f32,
            value: self.sentences(std::slice::from_ref(&bar.claim)),
        });
        Block::Chart { title: &chart.title, bars: bars.collect() }
    }

    pub(super) fn figure(&self, figure: &'a tree::Figure) -> Block<'a> {
        let row = |tree::FigureRow { label, drawing, values, claims, .. }: &'a tree::FigureRow| {
            let markers = self.references.markers(self.claims(claims).flat_map(|claim| &claim.citations), None);
            FigureRow { label: spaced([vec![Inline::text(label)], markers]), drawing, values }
        };
        Block::Figure(Figure {
            caption: &figure.caption,
            columns: &figure.columns,
            rows: figure.rows.iter().map(row).collect(),
        })
    }

    /// Each inference above what it rests on. One that names no claim of the report gives its reason instead.
    pub(super) fn premises(&self, ids: &'a [String]) -> Block<'a> {
        let repeated = |claim: &Claim| vec![Inline::Text(shortened(&claim.text, LONGEST_REPEATED_CLAIM))];
        let entry = |(claim, number): (&'a Claim, usize)| {
            let mut premises: Vec<_> = self
                .claims(&claim.premises)
                .map(|premise| spaced([repeated(premise), self.marks(premise, true)]))
                .collect();
            let mut openings: Vec<_> = self.claims(&claim.premises).map(|premise| self.opening(premise)).collect();
            if premises.is_empty() {
                premises.push(vec![Inline::text(&claim.reason)]);
                openings.push(vec![Inline::Text(shortened(&claim.reason, 2 * LONGEST_OPENING))]);
            }
            Inference { number, conclusion: repeated(claim), premises, in_brief: openings.join(&Inline::own(", ")) }
        };
        Block::Inferences(self.claims(ids).zip(1..).map(entry).collect())
    }

    /// What names a premise in brief: its number if it is an inference too, and otherwise its first words.
    fn opening(&self, claim: &Claim) -> Line<'a> {
        match self.inference_number(claim) {
            Some(number) => vec![Inline::Own(inference_label(number))],
            None => vec![Inline::own("“"), Inline::Text(shortened(&claim.text, LONGEST_OPENING)), Inline::own("”")],
        }
    }

    fn inference_number(&self, claim: &Claim) -> Option<usize> {
        self.inferences.iter().position(|id| *id == claim.id).map(|place| place + 1)
    }

    /// An audited sentence, the reason for its verdict, and the nearest real quotes.
    pub(super) fn audited(&self, claim: &'a Claim) -> Vec<Block<'a>> {
        let sentence = vec![Inline::Strong(vec![Inline::text(&claim.id)]), Inline::own(" "), Inline::text(&claim.text)];
        let quotes = claim.citations.iter().map(|citation| {
            let quote = vec![Inline::Text(shortened(&citation.quote, LONGEST_AUDITED_QUOTE))];
            Block::Quote(spaced([quote, self.references.markers(std::slice::from_ref(citation), None)]))
        });
        [Block::Paragraph(sentence), Block::Aside(vec![Inline::text(&claim.reason)])]
            .into_iter()
            .chain(quotes)
            .collect()
    }
}

pub(super) fn remark<'a>(messages: Messages, ruling: Option<FactRuling>, text: &str) -> Block<'a> {
    let words = |ruling| messages.say("ruling.sentence", &[("ruling", &ruling_name(messages, ruling))]);
    let ruling = ruling.map(|ruling| Inline::Strong(vec![Inline::Ruling { ruling, words: words(ruling) }]));
    Block::Paragraph(spaced([Vec::from_iter(ruling), vec![Inline::text(text)]]))
}
