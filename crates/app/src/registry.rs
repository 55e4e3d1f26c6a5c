//! What an action is, and the list of all of them.

use std::sync::LazyLock;

use futures::FutureExt;
use futures::future::BoxFuture;
use researchx_core::{Error, Result, Role};
use schemars::{JsonSchema, Schema, schema_for};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::actions::*;
use crate::{Actor, App, Context};

/// An operation. The implementing type is its input, and that type's doc comment is its description.
pub trait Action: Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static {
    type Output: Serialize + JsonSchema + Send;

    /// `subject.verb`. It is public, and never changes.
    const NAME: &'static str;
    const LEAST_ROLE: Role;
    const EFFECTS: Effects;
    /// The action that undoes this one when given the same input.
    const INVERSE: Option<&'static str> = None;

    /// Only [`App::call`] can make a [`Context`], so nothing runs unauthorised or unrecorded.
    fn run(self, context: Context<'_>) -> impl Future<Output = Result<Self::Output>> + Send;
}

/// What an action may do besides reading the workspace.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Effects {
    pub writes: bool,
    pub reaches_out: bool,
    pub reads_paths: bool,
}

impl Effects {
    pub const NONE: Self = Self { writes: false, reaches_out: false, reads_paths: false };

    pub const fn writes(self) -> Self {
        Self { writes: true, ..self }
    }

    pub const fn reaches_out(self) -> Self {
        Self { reaches_out: true, ..self }
    }

    pub const fn reads_paths(self) -> Self {
        Self { reads_paths: true, ..self }
    }
}

/// An action as data, from which a surface can make its routes or tools.
#[derive(Debug, Clone)]
pub struct Descriptor {
    pub name: &'static str,
    pub least_role: Role,
    pub effects: Effects,
    pub inverse: Option<&'static str>,
    pub input_schema: fn() -> Schema,
    pub output_schema: fn() -> Schema,
    pub(crate) call: for<'a> fn(&'a App, &'a Actor, Value) -> BoxFuture<'a, Result<Value>>,
}

pub fn registry() -> &'static [Descriptor] {
    static ALL: LazyLock<Vec<Descriptor>> = LazyLock::new(|| {
        let own = vec![
            describe::<CreateRun>(),
            describe::<CreateAudit>(),
            describe::<ListRuns>(),
            describe::<GetRun>(),
            describe::<ListEvents>(),
            describe::<AnswerRun>(),
            describe::<ApproveRun>(),
            describe::<PauseRun>(),
            describe::<ResumeRun>(),
            describe::<CancelRun>(),
            describe::<DeleteRun>(),
            describe::<ContinueRun>(),
            describe::<RepeatRun>(),
            describe::<OverruleRun>(),
            describe::<DiffRuns>(),
            describe::<VerifyRun>(),
            describe::<ExportRun>(),
            describe::<VerifyBundle>(),
            describe::<CheckClaims>(),
            describe::<GetSnapshot>(),
            describe::<ExtractFile>(),
            describe::<ScreenRecords>(),
            describe::<ListMethods>(),
            describe::<GetMethod>(),
            describe::<SuggestMethod>(),
        ];
        [own, library::descriptors(), memory::descriptors(), setup::descriptors()].concat()
    });
    &ALL
}

pub(crate) fn describe<A: Action>() -> Descriptor {
    Descriptor {
        name: A::NAME,
        least_role: A::LEAST_ROLE,
        effects: A::EFFECTS,
        inverse: A::INVERSE,
        input_schema: || schema_for!(A),
        output_schema: || schema_for!(A::Output),
        call: |app, actor, input| call_with_json::<A>(app, actor, input).boxed(),
    }
}

async fn call_with_json<A: Action>(app: &App, actor: &Actor, input: Value) -> Result<Value> {
    let action: A = serde_json::from_value(input).map_err(|cause| {
        Error::invalid(format!("bad input for {}: {cause}", A::NAME), "Compare it with the action's schema.")
    })?;
    serde_json::to_value(app.call(actor, action).await?).map_err(Error::internal)
}
