//! What a model does for a workspace outside any run: choosing a chat's tools, drafting a request, and naming entities.

use std::sync::Arc;

use researchx_core::{Result, Usage};
use researchx_workflow::{Journal, drive_in_memory};

use crate::calls::entities::{FindEntities, NamedEntity};
use crate::calls::request::DraftRequest;
use crate::calls::tools::Situation;
use crate::calls::{AskModel, ModelCall};
use crate::executor::Executor;
use crate::machine::tool_loop::{Move, next_move, result_entry};
use crate::{Agent, RoleModels, Services};

/// What a model gave, or else the warnings that say why it gave nothing.
pub type Attempt<T> = std::result::Result<T, Vec<String>>;

/// One turn's use of tools. Its journal lives only in memory.
#[derive(Debug)]
pub struct ToolLoop {
    executor: Arc<Executor>,
    journal: Journal,
    situation: Situation,
}

impl ToolLoop {
    /// Also gives all the warnings so far, and what this move cost.
    pub async fn next_move(&mut self) -> Result<(Move, Vec<String>, Usage)> {
        let (Self { executor, journal, situation }, mut usage) = (self, Usage::default());
        let known = journal.entries().len();
        let replay = |journal: &Journal| next_move(&executor.spec, journal, situation);
        let (chosen, warnings) = drive_in_memory(Arc::clone(executor), journal, replay).await?;
        journal.entries()[known..].iter().for_each(|entry| usage += entry.usage);
        Ok((chosen, warnings, usage))
    }

    /// Tells the model what came of the tool that it last chose.
    pub fn report(&mut self, result: String) {
        self.journal.append(result_entry(&self.journal, result));
    }
}

impl Services {
    pub fn tool_loop(&self, agent: &Agent, message: &str, situation: Situation) -> Result<ToolLoop> {
        Ok(ToolLoop { executor: Arc::new(self.executor_of(agent, message)?), journal: Journal::default(), situation })
    }

    /// A request for research on `subject` that holds what a chat and its pins have settled.
    pub async fn draft_request(
        &self,
        agent: &Agent,
        subject: &str,
        pins: Vec<String>,
        conversation: Vec<String>,
    ) -> Result<Attempt<String>> {
        Ok(self.ask(agent, subject, DraftRequest { pins, conversation }).await?.map(|drafted| drafted.request))
    }

    pub async fn find_entities(&self, agent: &Agent, statements: Vec<String>) -> Result<Attempt<Vec<NamedEntity>>> {
        Ok(self.ask(agent, "", FindEntities { statements }).await?.map(|found| found.entities))
    }

    async fn ask<C: ModelCall>(&self, agent: &Agent, question: &str, call: C) -> Result<Attempt<C::Output>> {
        let done = self.executor_of(agent, question)?.perform(AskModel { call, request: None }).await?;
        Ok(done.output.map_err(|_| done.warnings))
    }

    fn executor_of(&self, agent: &Agent, question: &str) -> Result<Executor> {
        let role_models = RoleModels { writer: Some(agent.clone()), ..RoleModels::default() };
        self.executor_with(role_models, question)
    }
}
