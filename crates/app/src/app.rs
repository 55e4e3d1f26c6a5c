//! The running product, and the checks around every action.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use jiff::Timestamp;
use researchx_core::{Error, ErrorCode, Result, User};
use researchx_store::{AuditRecord, Call, Database, Editable, Expected, Revisable, Workspace, new_id, now};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::broadcast;

use crate::access::Held;
use crate::actions::reviews::OpenReviews;
use crate::metrics::Metrics;
use crate::passwords::Throttle;
use crate::runtime::Runtimes;
use crate::spending::may_not_research;
use crate::{
    Access, Action, Actor, Clock, Descriptor, FileRef, Method, Reply, Runtime, ServerSettings, Shape, Via, redaction,
};

/// Longer text, such as a file's content, is not worth keeping in the audit log.
const LONGEST_RECORDED: usize = 20_000;

#[derive(Debug)]
pub struct App {
    pub(crate) actions: &'static [Descriptor],
    pub(crate) database: Database,
    pub(crate) runtimes: Runtimes,
    pub(crate) metrics: Metrics,
    pub(crate) throttle: Throttle,
    pub(crate) clock: Clock,
    pub(crate) open_reviews: OpenReviews,
    pub(crate) changes: broadcast::Sender<Change>,
}

/// An action that wrote something has succeeded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub action: &'static str,
    pub workspace: Option<String>,
    pub input: Value,
}

/// The proof that an action has been authorised, and its way to everything else.
#[derive(Debug, Clone, Copy)]
pub struct Context<'a> {
    pub(crate) app: &'a App,
    /// That of the action's workspace. An action that has none must use only its settings and outside services.
    pub(crate) runtime: &'a Runtime,
    pub(crate) actor: &'a Actor,
    /// What the caller expects of the thing that the action changes.
    pub(crate) expected: &'a Expected,
    remarks: &'a Mutex<Remarks>,
}

/// What an action adds to its own audit record.
#[derive(Debug, Default)]
pub(crate) struct Remarks {
    inverse: Option<Call>,
    user: Option<String>,
    /// The id of what it made.
    made: Option<String>,
    /// The id of the deletion that it made.
    deletion: Option<String>,
}

/// Leave to perform one action.
pub(crate) struct Admission<'a> {
    app: &'a App,
    actor: &'a Actor,
    action: &'static Descriptor,
    workspace: Option<String>,
    runtime: Arc<Runtime>,
    /// What the caller expects of the thing that the action changes.
    pub(crate) expected: Expected,
}

impl App {
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub async fn authenticate(&self, secret: &str, via: Via) -> Result<Actor> {
        Actor::authenticate(&self.database, secret, via).await
    }

    pub(crate) fn action(&self, name: &str) -> Result<&'static Descriptor> {
        let known = self.actions.iter().find(|known| known.name == name);
        known.ok_or_else(|| Error::not_found(format!("there is no action `{name}`"), "Check its spelling."))
    }

    /// Authorises `action`, runs it, records it if it writes or reaches out, and tells those who watch for changes.
    pub async fn call<A: Action>(&self, actor: &Actor, action: A) -> Result<A::Output> {
        self.call_at(actor, None, action).await
    }

    /// Like [`call`](Self::call), but fails with `CONFLICT` unless what the action changes is at `revision`.
    pub async fn call_at<A: Action>(&self, actor: &Actor, revision: Option<u64>, action: A) -> Result<A::Output> {
        debug_assert!(revision.is_none() || A::EFFECTS.checks_revision, "{} would ignore a revision", A::NAME);
        let expected = revision.map_or(Expected::Anything, Expected::Revision);
        let admission = Admission { expected, ..self.admit(actor, A::NAME, &as_json(&action)?).await? };
        admission.perform(action).await.map(|(output, _)| output)
    }

    /// Like [`call`](Self::call), for a surface that knows actions only by name.
    pub async fn call_json(&self, actor: &Actor, name: &str, input: Value) -> Result<Reply> {
        let outcome = self.call_expecting(actor, Expected::Anything, name, input).await;
        if actor.is_local() {
            return outcome;
        }
        let mut reply = outcome.map_err(redaction::error)?;
        redaction::output(&mut reply.value);
        Ok(reply)
    }

    pub(crate) async fn call_expecting(
        &self,
        actor: &Actor,
        expected: Expected,
        name: &str,
        input: Value,
    ) -> Result<Reply> {
        let admission = Admission { expected, ..self.admit(actor, name, &input).await? };
        (admission.action.call)(admission, input).await
    }

    pub fn changes(&self) -> broadcast::Receiver<Change> {
        self.changes.subscribe()
    }

    pub async fn server_settings(&self) -> ServerSettings {
        self.runtimes.main().await.settings.server.clone()
    }

    /// Gives the refusal if `action` is research that `user` may not do. Starting a run and using a model have checks
    /// of their own.
    async fn check_allowance(&self, action: &Descriptor, user: &User) -> Result<Result<()>> {
        let is_refused = action.policy.leads_to_research && !self.database.allowance(&user.id).await?.may_research;
        Ok(if is_refused { Err(may_not_research()) } else { Ok(()) })
    }

    async fn admit<'a>(&'a self, actor: &'a Actor, name: &str, input: &Value) -> Result<Admission<'a>> {
        let (action, mut workspace) = (self.action(name)?, None);
        if action.access != Access::Anyone {
            let user = actor.account(&self.database).await?;
            let mut role = None;
            if let Access::Member(_) = action.access {
                let place = actor.place(&self.database, Held::by(action.route, input)).await?;
                (workspace, role) = (Some(place.id), Some(place.role));
            }
            let is_allowed = self.check_allowance(action, &user).await?;
            if let Err(refusal) = action.authorise(actor, &user, role).and(is_allowed) {
                // The input has not been understood yet, so nobody knows which parts of it are secret.
                let record = record(action.name, actor, json!({}), Some(refusal.code), Remarks::default());
                self.database.record(workspace.as_deref(), &record).await?;
                self.metrics.count(action.name, Some(refusal.code), Default::default());
                return Err(refusal);
            }
        }
        let key_holder = Some(actor.user()).filter(|_| !matches!(action.access, Access::Anyone | Access::Admin));
        let runtime = self.runtimes.get(workspace.as_deref(), key_holder).await?;
        Ok(Admission { app: self, actor, action, workspace, runtime, expected: Expected::Anything })
    }
}

impl Admission<'_> {
    /// Also gives the id of the action's record in the audit log, if that can undo it.
    pub(crate) async fn perform<A: Action>(self, action: A) -> Result<(A::Output, Option<String>)> {
        let _reserve = self.runtime.make_room_for(self.action.effects, self.action.route.method, self.action.policy)?;
        let (input, remarks, started) = (as_json(&action)?, Mutex::default(), Instant::now());
        let mut actor = self.actor.clone();
        if let Some(Held::Chat(chat)) = Held::by(self.action.route, &input) {
            actor.chat = Some(chat.into());
        }
        let context = Context {
            app: self.app,
            runtime: &self.runtime,
            actor: &actor,
            expected: &self.expected,
            remarks: &remarks,
        };
        let result = Box::pin(action.run(context)).await;
        // The input is left out, since it may be a key or a password.
        let error = result.as_ref().err().map(|error| error.code.as_str());
        let causes = result.as_ref().err().map(|error| tracing::field::debug(error.causes()));
        tracing::debug!(name = self.action.name, took = ?started.elapsed(), error, causes, "action");
        let mut remarks = remarks.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(output) = result.as_ref().ok().filter(|_| self.action.effects.writes && self.workspace.is_some()) {
            let output = serde_json::to_value(output).unwrap_or_default();
            let field = |name: &str| output[name].as_str().map(String::from);
            // An upload goes by its hash alone, since its name may be private.
            let upload = field("file").and_then(|file| FileRef::from(file).upload_key().map(String::from));
            (remarks.made, remarks.deletion) = (field("id").or(upload), field("deletion"));
        }
        let recorded = self.conclude(input, result.as_ref().err().map(|error| error.code), remarks, started).await;
        result.and_then(|output| recorded.map(|undoable| (output, undoable)))
    }

    async fn conclude(
        &self,
        mut input: Value,
        error: Option<ErrorCode>,
        remarks: Remarks,
        started: Instant,
    ) -> Result<Option<String>> {
        let Self { app, actor, action, workspace, .. } = self;
        app.metrics.count(action.name, error, started.elapsed());
        // Reading goes on in a data folder that is full or read-only, though it cannot be recorded there.
        if !action.effects.writes
            && (action.effects.reaches_out || actor.model.is_some())
            && self.runtime.check_room().is_err()
        {
            return Ok(None);
        }
        // A person's look at something is not recorded, and a stranger who is being turned away cannot fill the log.
        let is_look = action.route.method == Method::Get || !(action.effects.writes || action.effects.reaches_out);
        let is_flood = actor.is_stranger() && error.is_some_and(|code| code != ErrorCode::Unauthorized);
        if is_flood || (is_look && actor.model.is_none()) {
            return Ok(None);
        }
        debug_assert!(remarks.inverse.is_none() || action.effects.is_undoable, "{} hides its inverse", action.name);
        // A file is kept in one place only, so that it can be deleted.
        if let Some(fields) = input.as_object_mut().filter(|_| action.route.shape == Shape::Upload) {
            fields.remove("content");
        }
        if let Some(fields) = input.as_object_mut().filter(|_| action.policy.is_confidential) {
            fields.retain(|name, _| action.route.parameters().any(|parameter| parameter == name));
        }
        // What it was meant for may have been deleted, and then no deletion would ever take this text away.
        if action.effects.writes && workspace.is_some() && error == Some(ErrorCode::NotFound) {
            input = json!({});
        }
        let deletion = remarks.deletion.clone();
        let record = record(action.name, actor, recordable(input), error, remarks);
        if action.effects.writes && error.is_none() {
            // It is no failure that nobody is watching.
            let change = Change { action: action.name, workspace: workspace.clone(), input: record.call.input.clone() };
            let _ = app.changes.send(change);
        }
        // The log of a workspace goes with it.
        let is_gone = action.policy.deletes_workspace && error.is_none();
        app.database.record(workspace.as_deref().filter(|_| !is_gone), &record).await?;
        if let Some(deletion) = deletion {
            app.database.hide_records(&deletion, std::slice::from_ref(&record.id)).await?;
        }
        Ok(record.inverse.map(|_| record.id))
    }
}

impl<'a> Context<'a> {
    pub(crate) fn workspace(self) -> &'a Workspace {
        &self.runtime.services.workspace
    }

    /// The workspace for the one write that an action is about. That write checks the revision that the caller gave.
    pub(crate) fn editing(self) -> Workspace {
        self.workspace().expecting(self.expected.clone())
    }

    /// As [`Self::editing`], for what belongs to no workspace. It gives the new revision.
    pub(crate) async fn revise(self, thing: Revisable<'_>, change: impl Future<Output = Result<()>>) -> Result<u64> {
        self.app.database.revise(thing, self.expected, change).await
    }

    /// Performs another action as the same actor in the same workspace, with all its checks and its own record.
    pub(crate) async fn call<A: Action>(self, action: A) -> Result<A::Output> {
        self.app.call(&self.actor.within(self.workspace().id()), action).await
    }

    /// Records a model's use of a tool that is no action, or that was turned away before it came to the door.
    pub(crate) async fn record_for(
        self,
        model: &str,
        tool: &str,
        input: Value,
        error: Option<ErrorCode>,
    ) -> Result<()> {
        let record = record(tool, &self.actor.clone().served_by(model), recordable(input), error, Remarks::default());
        self.app.database.record(Some(self.workspace().id()), &record).await
    }

    /// Records, in another workspace's log, what this action means for that one.
    pub(crate) async fn record_in(self, workspace: &str, what: &str, input: Value) -> Result<()> {
        self.app.database.record(Some(workspace), &record(what, self.actor, input, None, Remarks::default())).await
    }

    /// Says what would undo this action.
    pub(crate) fn undone_by<A: Action>(self, inverse: &A) -> Result<()> {
        self.note_inverse(inverse, None)
    }

    /// Says what would undo this action, for as long as the thing that it made or changed stays as it was `left`.
    pub(crate) fn undone_unless_changed<A: Action>(self, inverse: &A, left: &impl Editable) -> Result<()> {
        debug_assert!(A::EFFECTS.checks_revision, "{} would overwrite later changes", A::NAME);
        self.note_inverse(inverse, Some(left.fingerprint()?))
    }

    fn note_inverse<A: Action>(self, inverse: &A, fingerprint: Option<String>) -> Result<()> {
        let call = Call { action: A::NAME.into(), input: as_json(inverse)?, fingerprint };
        self.remarks.lock().unwrap_or_else(PoisonError::into_inner).inverse = Some(call);
        Ok(())
    }

    /// Says in whose name a stranger acts.
    pub(crate) fn concerns(self, user: &str) {
        self.remarks.lock().unwrap_or_else(PoisonError::into_inner).user = Some(user.into());
    }
}

pub(crate) fn record(
    action: &str,
    actor: &Actor,
    input: Value,
    error: Option<ErrorCode>,
    remarks: Remarks,
) -> AuditRecord {
    AuditRecord {
        id: new_id(),
        at: now(),
        user: remarks.user.unwrap_or_else(|| actor.user().into()),
        actor: String::new(),
        via: actor.way(),
        call: Call { action: action.into(), input, fingerprint: None },
        inverse: remarks.inverse.filter(|_| error.is_none()),
        error,
        is_undone: false,
        about: remarks.made.into_iter().chain(actor.chat.clone()).collect(),
    }
}

/// An action's input without bulk, and without the passwords in any addresses.
fn recordable(input: Value) -> Value {
    match input {
        Value::Array(values) => values.into_iter().take(100).map(recordable).collect(),
        Value::Object(fields) => fields.into_iter().map(|(name, value)| (name, recordable(value))).collect(),
        Value::String(text) if text.len() > LONGEST_RECORDED => format!("[{} bytes]", text.len()).into(),
        Value::String(text) => match url::Url::parse(&text) {
            Ok(mut url) if !url.username().is_empty() || url.password().is_some() => {
                let _ = (url.set_password(None), url.set_username(""));
                String::from(url).into()
            }
            _ => text.into(),
        },
        other => other,
    }
}

pub(crate) fn as_json(action: &impl Serialize) -> Result<Value> {
    serde_json::to_value(action).map_err(|cause| {
        Error::invalid(
            format!("the input cannot be stored: {cause}"),
            "Rename any file whose name is not valid Unicode.",
        )
        .caused_by(cause)
    })
}
