//! A workspace's knowledge as a graph.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use researchx_core::{AttachedQuote, Digest, Error, Result, Verdict, named_enum};
use researchx_store::{Filed, QueryWords, Revised, Workspace};
use schemars::JsonSchema;
use serde::Serialize;

use super::canvas::{Canvas, CanvasNote};
use super::{Entity, ListedClaim, Question, Stance, Testimony, everything};
use crate::bounds::prose;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub canvas: Revised<Canvas>,
    /// The notes and labels that are among the nodes.
    pub notes: Vec<Filed<CanvasNote>>,
    /// Every run that has a claim in the knowledge, drawn or not, newest first.
    pub runs: Vec<KnownRun>,
    /// How many older claims were left out.
    pub left_out: usize,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct KnownRun {
    pub id: String,
    pub question: String,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
}

/// Which claims to draw. Whatever is left out lets all through.
#[derive(Debug, Clone, Default)]
pub struct GraphFilter {
    pub entity: Option<String>,
    pub run: Option<String>,
    pub text: Option<String>,
}

impl GraphFilter {
    fn takes(&self, question: &Question) -> bool {
        self.run.is_none() || question.run == self.run
    }
}

impl Graph {
    /// The newest `limit` claims that pass the filter, and any older ones in focus, with all that they are linked to.
    pub async fn of(workspace: &Workspace, filter: &GraphFilter, limit: usize) -> Result<Self> {
        let words = QueryWords::of(filter.text.as_deref().unwrap_or_default())?;
        let (entities, mut claims) = everything(workspace).await?;
        let (canvas, notes) = (workspace.sole::<Canvas>().await?, workspace.all::<CanvasNote>().await?);
        let runs = runs_of(workspace, &claims).await?;
        let is_focused = |kind: NodeKind, id: &str| canvas.focus.contains(&Node::new(kind, id, "").id);

        let mentioned: HashSet<String> = claims.iter().flat_map(|listed| listed.entities.clone()).collect();
        claims.retain(|ListedClaim { claim, entities }| {
            let is_of_run = filter.run.is_none() || claim.questions.iter().any(|question| filter.takes(question));
            is_of_run && filter.entity.iter().all(|id| entities.contains(id)) && words.are_in(&claim.text)
        });
        let older = claims.split_off(limit.min(claims.len()));
        let (focused, left_out): (Vec<_>, Vec<_>) =
            older.into_iter().partition(|listed| is_focused(NodeKind::Claim, &listed.claim.id));
        claims.extend(focused);

        let linked: HashSet<&String> = claims.iter().flat_map(|listed| &listed.entities).collect();
        let stands_alone = |entity: &Filed<Entity>| {
            let passes = filter.run.is_none()
                && filter.entity.iter().all(|only| *only == entity.id)
                && entity.names().any(|name| words.are_in(name));
            passes && (!mentioned.contains(&entity.id) || is_focused(NodeKind::Entity, &entity.id))
        };
        let entities = entities.iter().filter(|&entity| linked.contains(&entity.id) || stands_alone(entity));
        let nodes = entities.map(|entity| Node::new(NodeKind::Entity, &entity.id, &entity.name)).collect();
        let mut graph = Self { nodes, edges: Vec::new(), canvas, notes: Vec::new(), runs, left_out: left_out.len() };
        for listed in &claims {
            graph.add_claim(listed, filter);
        }
        let mut seen = HashSet::new();
        graph.nodes.retain(|node| seen.insert(node.id.clone()));
        for note in notes {
            let passes = filter.entity.is_none() && filter.run.is_none() && words.are_in(&note.text);
            graph.add_note(note, passes);
        }
        Ok(graph)
    }

    fn add_claim(&mut self, ListedClaim { claim, entities }: &ListedClaim, filter: &GraphFilter) {
        let Self { nodes, edges, .. } = self;
        let own = Node { verdict: Some(claim.verdict), ..Node::new(NodeKind::Claim, &claim.id, &claim.text) };
        let outward = |to, kind| Edge { from: own.id.clone(), to, kind, quote: None };
        edges.extend(entities.iter().map(|id| outward(Node::new(NodeKind::Entity, id, "").id, EdgeKind::Mentions)));
        let mut asked = HashSet::new();
        for question in claim.questions.iter().filter(|question| filter.takes(question) && asked.insert(&question.text))
        {
            let node = Node::new(NodeKind::Question, Digest::of(&question.text).short(), &question.text);
            edges.push(outward(node.id.clone(), EdgeKind::Answers));
            nodes.push(Node { run: question.run.clone(), chat: question.chat.clone(), ..node });
        }
        for Testimony { stance, quote } in &claim.evidence {
            let node = Node::new(NodeKind::Source, Digest::of(&quote.url).short(), &quote.title);
            let kind = if *stance == Stance::Supports { EdgeKind::Supports } else { EdgeKind::Contradicts };
            edges.push(Edge { from: node.id.clone(), to: own.id.clone(), kind, quote: Some(quote.clone()) });
            nodes.push(Node { url: Some(quote.url.clone()), ..node });
        }
        nodes.push(own);
    }

    /// A note is drawn if it `passes` the filter itself, or is about a node that is drawn.
    fn add_note(&mut self, note: Filed<CanvasNote>, passes: bool) {
        let about = note.about.clone().filter(|id| self.nodes.iter().any(|node| node.id == *id));
        if passes || about.is_some() {
            let node = Node::of_note(&note);
            self.edges.extend(about.map(|to| Edge {
                from: node.id.clone(),
                to,
                kind: EdgeKind::Annotates,
                quote: None,
            }));
            self.nodes.push(node);
            self.notes.push(note);
        }
    }
}

async fn runs_of(workspace: &Workspace, claims: &[ListedClaim]) -> Result<Vec<KnownRun>> {
    let dates = workspace.run_dates().await?;
    let mut questions = BTreeMap::new();
    for question in claims.iter().flat_map(|listed| &listed.claim.questions) {
        if let Some(run) = &question.run {
            questions.insert(run, &question.text);
        }
    }
    let mut runs = Vec::new();
    for (id, question) in questions {
        if let Some(&created_at) = dates.get(id) {
            runs.push(KnownRun { id: id.clone(), question: question.clone(), created_at });
        }
    }
    runs.sort_by_key(|run| std::cmp::Reverse(run.created_at));
    Ok(runs)
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Node {
    /// Its kind, a colon, and for a claim, an entity, a note or a label its own id.
    pub id: String,
    pub kind: NodeKind,
    pub label: String,
    /// A claim's.
    pub verdict: Option<Verdict>,
    /// A source's.
    pub url: Option<String>,
    /// Where a question was asked.
    pub run: Option<String>,
    pub chat: Option<String>,
}

named_enum! {
    pub enum NodeKind {
        Question = "question",
        Claim = "claim",
        Entity = "entity",
        Source = "source",
        Note = "note",
        Label = "label",
    }
}

impl Node {
    fn new(kind: NodeKind, id: &str, label: &str) -> Self {
        Self { id: format!("{kind}:{id}"), kind, label: label.into(), verdict: None, url: None, run: None, chat: None }
    }

    fn of_note(note: &Filed<CanvasNote>) -> Self {
        Self::new(if note.is_label { NodeKind::Label } else { NodeKind::Note }, &note.id, &note.text)
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Edge {
    pub from: String,
    pub to: String,
    pub kind: EdgeKind,
    /// What a source says for or against a claim.
    pub quote: Option<AttachedQuote>,
}

named_enum! {
    pub enum EdgeKind {
        /// From a claim to a question.
        Answers = "answers",
        /// From a claim to an entity.
        Mentions = "mentions",
        /// From a source to a claim.
        Supports = "supports",
        Contradicts = "contradicts",
        /// From a note or a label to what it is about.
        Annotates = "annotates",
    }
}

/// The id of its node.
pub fn node_of_note(note: &Filed<CanvasNote>) -> String {
    Node::of_note(note).id
}

pub fn check_node(id: &str) -> Result<()> {
    prose("node's id", id, 80)?;
    match id.split_once(':').map(|(kind, _)| kind.parse::<NodeKind>()) {
        Some(Ok(_)) => Ok(()),
        _ => Err(Error::invalid(format!("`{id}` is no node's id"), "Give one from the graph, such as claim:ID.")),
    }
}
