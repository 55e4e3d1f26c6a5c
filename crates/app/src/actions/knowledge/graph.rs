//! Showing a workspace's knowledge as a graph, and arranging it.

use std::collections::BTreeMap;

use researchx_core::{Error, Paging, Result};
use researchx_store::Revised;
use researchx_workspace::bounds::{at_most, exchange, line};
use researchx_workspace::knowledge::canvas::{Canvas, Group, Place};
use researchx_workspace::knowledge::graph::{Graph, GraphFilter, Node, check_node};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Action, Context, Effects, Policy, Route};

const MOST_PLACES: usize = 10_000;
const MOST_GROUPS: usize = 100;
const MOST_FOCUSED: usize = 100;
const FARTHEST: i32 = 1_000_000;

/// Gives the workspace's questions, claims, entities and sources as a graph, with its canvas.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetGraph {
    /// Only the claims that mention the entity of this id.
    pub entity: Option<String>,
    /// Only the claims of the run of this id.
    pub run: Option<String>,
    /// Only what has all of these words.
    pub text: Option<String>,
    /// How many of the newest claims. The default is 100.
    #[schemars(range(min = 1, max = Paging::MOST))]
    pub limit: Option<u32>,
}

impl Action for GetGraph {
    type Output = Graph;
    const NAME: &'static str = "graph.get";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/graph");

    async fn run(self, context: Context<'_>) -> Result<Graph> {
        let limit = Paging::new(self.limit, None)?.limit;
        let filter = GraphFilter { entity: self.entity, run: self.run, text: self.text };
        Graph::of(context.workspace(), &filter, limit).await
    }

    fn brief(graph: &Graph) -> Option<String> {
        let line = |node: &Node| format!("{} {}\n", node.id, researchx_core::text::shortened(&node.label, 60));
        // The notes are the last of the nodes. They go first here, since a model is shown only the start of a long reply.
        let (others, notes) = graph.nodes.split_at(graph.nodes.len() - graph.notes.len());
        Some(notes.iter().chain(others).map(line).collect())
    }
}

/// Places nodes of the graph on the canvas, groups them, or puts them in focus.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arrange {
    /// By node. Null takes a node's place away, and nodes that are left out stay where they are.
    #[serde(default)]
    pub places: BTreeMap<String, Option<Place>>,
    /// All the groups, in place of those that there are.
    pub groups: Option<Vec<Group>>,
    /// Each takes the place of the group of its name, or with no nodes removes it. Other groups stay as they are.
    #[serde(default)]
    pub set_groups: Vec<Group>,
    /// The nodes that everyone's graph goes to and marks, in place of any earlier ones. An empty list ends the focus.
    pub focus: Option<Vec<String>>,
}

impl Action for Arrange {
    type Output = Revised<Canvas>;
    const NAME: &'static str = "canvas.arrange";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::patch("/canvas");
    const POLICY: Policy = Policy::USUAL.open_to_models();

    async fn run(mut self, context: Context<'_>) -> Result<Revised<Canvas>> {
        if self.groups.is_some() && !self.set_groups.is_empty() {
            return Err(Error::invalid("`set_groups` changes what `groups` sets", "Give only one of them."));
        }
        at_most("groups", self.set_groups.len(), MOST_GROUPS)?;
        let grouped: Vec<_> =
            self.groups.iter().flatten().chain(&self.set_groups).flat_map(|group| &group.nodes).collect();
        at_most("nodes", self.places.len().max(grouped.len()), MOST_PLACES)?;
        at_most("nodes in focus", self.focus.as_ref().map_or(0, Vec::len), MOST_FOCUSED)?;
        self.places.keys().chain(grouped).chain(self.focus.iter().flatten()).try_for_each(|node| check_node(node))?;
        if self
            .places
            .values()
            .flatten()
            .any(|place| [place.x, place.y].iter().any(|at| !(-FARTHEST..=FARTHEST).contains(at)))
        {
            return Err(Error::limit(format!("a place is beyond the limit of {FARTHEST} pixels"), "Put it nearer."));
        }
        for group in self.groups.iter_mut().flatten().chain(&mut self.set_groups) {
            group.name = line("group's name", &group.name, 100)?;
        }
        let change = |canvas: &mut Canvas| {
            exchange(&mut self.groups, &mut canvas.groups);
            exchange(&mut self.focus, &mut canvas.focus);
            self.set_groups.iter_mut().for_each(|group| canvas.exchange_group(group));
            self.set_groups.reverse();
            for (node, place) in &mut self.places {
                *place = match *place {
                    Some(place) => canvas.places.insert(node.clone(), place),
                    None => canvas.places.remove(node),
                };
            }
            at_most("groups", canvas.groups.len(), MOST_GROUPS).and(at_most("places", canvas.places.len(), MOST_PLACES))
        };
        let (canvas, ()) = context.editing().change_sole(context.actor.user(), change).await?;
        context.undone_unless_changed(&self, &canvas)?;
        Ok(canvas)
    }

    fn brief(canvas: &Revised<Canvas>) -> Option<String> {
        Some(format!(
            "The canvas has {} placed, {} grouped and {} in focus.",
            canvas.places.len(),
            canvas.groups.iter().map(|group| group.nodes.len()).sum::<usize>(),
            canvas.focus.len()
        ))
    }
}
