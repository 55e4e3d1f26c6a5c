//! One question, researched in two ways.

use researchx_core::{Cursor, Error, ErrorCode, Paging, Result, Run, RunId};
use researchx_research::Diff;
use researchx_store::{Filed, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CreateRun, DeleteRun, Gone};
use crate::action::describe;
use crate::{Access, Action, Context, Descriptor, Effects, Route};

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![
        describe::<Compare>(),
        describe::<ListComparisons>(),
        describe::<GetComparison>(),
        describe::<DeleteComparison>(),
    ]
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Contender {
    /// A model, preset or agent, or `none`.
    pub model: Option<String>,
    pub method: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    pub question: String,
    pub a: Sibling,
    pub b: Sibling,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sibling {
    pub run: RunId,
    /// The model that was asked for, if any was.
    pub model: Option<String>,
    pub method: String,
}

impl Record for Comparison {
    const KIND: &'static str = "comparison";
}

/// Starts two runs on one question, which differ in their model or methodology. Neither waits for approval.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Compare {
    pub question: String,
    pub a: Contender,
    pub b: Contender,
    /// With any, nothing else is searched.
    #[serde(default)]
    pub collections: Vec<String>,
}

impl Action for Compare {
    type Output = Filed<Comparison>;
    const NAME: &'static str = "comparisons.create";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/comparisons");

    async fn run(self, context: Context<'_>) -> Result<Filed<Comparison>> {
        if self.a == self.b {
            return Err(Error::invalid("A and B are the same", "Give them different models or methodologies."));
        }
        context.intake().await?;
        // Neither is left to the queue until both have been accepted.
        let mut actor = context.actor.within(context.workspace().id());
        actor.detaches = false;
        let a = context.app.call(&actor, self.request(&self.a)).await?;
        let b = match context.app.call(&actor, self.request(&self.b)).await {
            Ok(b) => b,
            Err(error) => return context.call(DeleteRun { id: a.id }).await.and(Err(error)),
        };
        if context.actor.detaches {
            context.workspace().detach(&a.id).await?;
            context.workspace().detach(&b.id).await?;
        }
        let question = a.question.clone();
        let sibling = |run: Run, Contender { model, .. }| Sibling { run: run.id, model, method: run.method };
        let comparison = Comparison { question, a: sibling(a, self.a), b: sibling(b, self.b) };
        context.workspace().add(context.actor.user(), None, &comparison).await
    }
}

impl Compare {
    fn request(&self, contender: &Contender) -> CreateRun {
        let (Contender { model, method }, Self { question, collections, .. }) = (contender.clone(), self.clone());
        CreateRun {
            question,
            collections,
            model,
            method,
            approve: true,
            tags: vec!["comparison".into()],
            ..CreateRun::default()
        }
    }
}

/// Lists the comparisons, newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListComparisons {
    #[schemars(range(min = 1, max = Paging::MOST))]
    pub limit: Option<u32>,
    pub cursor: Option<Cursor>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ComparisonList {
    pub comparisons: Vec<Filed<Comparison>>,
    pub next: Option<Cursor>,
}

impl Action for ListComparisons {
    type Output = ComparisonList;
    const NAME: &'static str = "comparisons.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/comparisons");

    async fn run(self, context: Context<'_>) -> Result<ComparisonList> {
        let (comparisons, next) = context.workspace().records(&Paging::new(self.limit, self.cursor)?).await?;
        Ok(ComparisonList { comparisons, next })
    }
}

/// Gives a comparison, and how B differs from A once both have ended.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetComparison {
    pub comparison: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Compared {
    #[serde(flatten)]
    pub comparison: Filed<Comparison>,
    /// Null until both runs have ended, and while either is deleted.
    pub diff: Option<Diff>,
    /// Those of its runs that have been deleted.
    pub deleted: Vec<RunId>,
}

impl Action for GetComparison {
    type Output = Compared;
    const NAME: &'static str = "comparisons.get";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/comparisons/{comparison}");

    async fn run(self, context: Context<'_>) -> Result<Compared> {
        let comparison = context.workspace().record::<Comparison>(&self.comparison).await?;
        let (mut ended, mut deleted) = (Vec::new(), Vec::new());
        for id in [&comparison.a.run, &comparison.b.run] {
            match context.ended(id).await {
                Ok(run) => ended.push(run),
                Err(error) if error.code == ErrorCode::NotFound => deleted.push(id.clone()),
                Err(error) if error.code == ErrorCode::InvalidTransition => {}
                Err(error) => return Err(error),
            }
        }
        let diff = match ended.as_slice() {
            [a, b] => Some(Diff::between(a, b)),
            _ => None,
        };
        Ok(Compared { comparison, diff, deleted })
    }
}

/// Deletes a comparison. Its runs stay.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteComparison {
    pub comparison: String,
}

impl Action for DeleteComparison {
    type Output = Gone;
    const NAME: &'static str = "comparisons.delete";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::delete("/comparisons/{comparison}");

    async fn run(self, context: Context<'_>) -> Result<Gone> {
        context.delete(&self.comparison, |comparison: &Comparison| &comparison.question).await
    }
}
