//! Extracting a trial's numbers, and checking each against its place in the report.
//!
//! A model only points. A number is supported once it is found where the model said, the words around it do not give it to
//! the other arm, it agrees with the percentage beside it, and neither the model nor the judge doubts it.

use std::collections::BTreeMap;
use std::ops::Range;

use researchx_core::{Document, Result, Verdict};
use researchx_screen::{Field, Located, Number, Numbers, Side, Sought, TrialOutcome, locate};
use researchx_workflow::Done;

use crate::calls::citations::passage_number;
use crate::calls::confirm::{ConfirmNumbers, Standing};
use crate::calls::numbers::ExtractNumbers;
use crate::evidence::Excerpt;
use crate::executor::Ranking;
use crate::steps::cards::FindCards;
use crate::{ReadSource, RoleModels, Services};

/// Most of a trial's report.
const CARDS: usize = 60;
const SIZES: &str = "randomised allocated assigned analysed completed participants patients in each group n";
/// Without a judge, a result needs this share of its outcome's words around it.
const LEAST_ABOUTNESS: f32 = 0.5;

/// One trial's numbers for one outcome, with all that is needed to check them.
struct Checker<'a> {
    text: &'a ReadSource,
    document: Document,
    outcome: &'a TrialOutcome,
    /// Of the treated arm, and of the control.
    names: [String; 2],
    values: BTreeMap<Field, f64>,
}

impl Services {
    /// As the writer reads them from `text`. There are none if it fails, which is then warned of.
    pub async fn extract_numbers(
        &self,
        role_models: &RoleModels,
        outcome: &TrialOutcome,
        text: &ReadSource,
    ) -> Result<Done<Numbers>> {
        let (executor, origin) = (self.executor_with(role_models.clone(), &outcome.name)?, &text.0.origin);
        let TrialOutcome { name, treated, control, .. } = outcome;
        let queries = vec![name.clone(), format!("{name} {treated} {control}"), SIZES.into()];
        let find = FindCards { queries, pool: vec![origin.clone()], limit: CARDS, ranking: Ranking::Keywords };
        let (cards, mut done) = (executor.perform(find).await?.output.0, Done::from(Numbers::new()));
        let call = ExtractNumbers { outcome: outcome.clone(), cards: cards.clone() };
        let Some(read) = executor.consult(call, &mut done).await?.filter(|read| !read.numbers.is_empty()) else {
            return Ok(done);
        };

        let values: BTreeMap<_, _> = read.numbers.iter().map(|one| (one.field, one.value)).collect();
        let call = ConfirmNumbers { outcome: outcome.clone(), numbers: values.clone(), cards: cards.clone() };
        let rulings = executor.consult(call, &mut done).await?.map(|confirmed| confirmed.rulings).unwrap_or_default();
        let names =
            [format!("{treated} {}", read.treated_arm_is_called), format!("{control} {}", read.control_arm_is_called)];
        let checker =
            Checker { text, document: self.workspace.document(&origin.snapshot).await?, outcome, names, values };
        for reading in &read.numbers {
            let card = passage_number(&reading.passage).and_then(|number| cards.get(number.checked_sub(1)?));
            let ruling = rulings.iter().find(|one| one.field == reading.field).map(|one| one.ruling);
            let within = Vec::from_iter(card.map(|card| card.excerpt.range.clone()));
            done.output.insert(reading.field, checker.check(reading.field, &within, reading.is_certain, ruling));
        }
        Ok(done)
    }

    /// Ties each number that a person gave to its likeliest place in `text`. One that newly turns out to be the other arm's
    /// is no longer confirmed.
    pub async fn check_entered(&self, outcome: &TrialOutcome, text: &ReadSource, numbers: &mut Numbers) -> Result<()> {
        let document = self.workspace.document(text.snapshot()).await?;
        let (whole, names) = (0..document.text.len(), [outcome.treated.clone(), outcome.control.clone()]);
        let values = numbers.iter().map(|(field, number)| (*field, number.value)).collect();
        let checker = Checker { text, document, outcome, names, values };
        for (field, number) in numbers.iter_mut().filter(|(_, number)| number.is_entered) {
            let checked = checker.check(*field, std::slice::from_ref(&whole), true, None);
            let stands = checked.verdict != Verdict::Contradicted || number.verdict == Verdict::Contradicted;
            *number =
                Number { confirmed_by: number.confirmed_by.take().filter(|_| stands), is_entered: true, ..checked };
        }
        Ok(())
    }
}

impl Checker<'_> {
    fn check(&self, field: Field, within: &[Range<usize>], is_certain: bool, ruling: Option<Standing>) -> Number {
        let (value, mut arms) = (self.values[&field], self.names.clone());
        if !field.is_treated() {
            arms.reverse();
        }
        let counterpart = self.values.get(&field.counterpart()).copied();
        let sought = Sought { value, field, counterpart, outcome: &self.outcome.name, arms };
        let (verdict, reason, quotes) = match locate(&self.document, within, &sought) {
            None => {
                (Verdict::Unsupported, "It is not printed in the text. It may have been worked out.".into(), Vec::new())
            }
            Some(located) => {
                let (verdict, doubt) = self.verdict(field, &located, is_certain, ruling);
                (verdict, format!("It stands in {}{doubt}.", located.place), located.quotes)
            }
        };
        let cut = |range| Some(Excerpt::cut(&self.text.0.origin, &self.document, range)?.cited(String::new()));
        Number {
            value,
            quotes: quotes.into_iter().filter_map(cut).collect(),
            verdict,
            reason,
            confirmed_by: None,
            is_entered: false,
        }
    }

    /// With the end of a sentence that says what is amiss.
    fn verdict(
        &self,
        field: Field,
        located: &Located,
        is_certain: bool,
        ruling: Option<Standing>,
    ) -> (Verdict, &'static str) {
        let is_on_outcome = field.quantity() == "total" || located.aboutness >= LEAST_ABOUTNESS;
        match (located.side, ruling) {
            (Side::OtherArm, Some(Standing::Right)) => (Verdict::Partial, ", which may be the other arm's"),
            (Side::OtherArm, _) => (Verdict::Contradicted, ", which is the other arm's"),
            (_, Some(Standing::Wrong)) => (Verdict::Unsupported, ", but the judge takes it for something else"),
            _ if !self.adds_up(field, located) => {
                (Verdict::Partial, ", but the arm's events, total and percentage do not agree")
            }
            _ if !is_certain || ruling == Some(Standing::Doubtful) => {
                (Verdict::Partial, ", but another value could be meant")
            }
            (Side::Unknown, None) => (Verdict::Partial, ", but nothing there shows whose arm it is"),
            (_, None) if !is_on_outcome => (Verdict::Partial, ", but little there names the outcome"),
            _ => (Verdict::Supported, ""),
        }
    }

    /// Whether the events of the arm of `field` fit its total, and give the percentage that is printed beside them.
    fn adds_up(&self, field: Field, located: &Located) -> bool {
        let own = |quantity| {
            self.values.iter().find(|(one, _)| one.is_treated() == field.is_treated() && one.quantity() == quantity)
        };
        let (Some((_, events)), Some((_, total))) = (own("events"), own("total")) else { return true };
        // Journals round, and some cut off.
        let agrees =
            |(printed, decimals): (f64, i32)| (100.0 * events / total - printed).abs() <= 10_f64.powi(-decimals);
        events <= total && located.percentage.filter(|_| field.quantity() == "events").is_none_or(agrees)
    }
}
