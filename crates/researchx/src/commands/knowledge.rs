//! `researchx knowledge ...`

use clap::Subcommand;
use console::style;
use researchx_app::actions::Filed;
use researchx_app::actions::knowledge::{
    Arrange, CreateCanvasNote, CreateClaim, CreateEntity, DeleteCanvasNote, DeleteClaim, DeleteEntity, GetGraph,
    GetKnowledge, Group, KnownClaim, Learn, MergeEntities, Place, UpdateCanvasNote, UpdateClaim, UpdateEntity,
};
use researchx_core::text::{counted, one_line, shortened};
use researchx_core::{Result, RunId};

use super::items::Targets;
use crate::cli::{Seen, run_id};
use crate::output::{Exit, headed, note};
use crate::session::Session;

#[derive(Debug, Subcommand)]
pub(crate) enum Knowledge {
    /// List the entities and the claims
    List {
        /// Only what has these words
        text: Option<String>,
        /// Only the claims that mention this entity
        #[arg(long, value_name = "ID")]
        entity: Option<String>,
        /// Of each kind [default: 100]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Take in the checked claims of finished runs, and find their entities
    Learn {
        /// [default: the newest that have not been taken in]
        #[arg(value_parser = run_id)]
        run: Option<RunId>,
        /// Find entities without a model
        #[arg(long)]
        by_rule: bool,
    },
    /// Check a claim against the workspace's sources, and keep it with its verdict
    #[command(mut_arg("revision", |revision| revision.requires("edit")))]
    Claim {
        text: String,
        /// Reword this claim instead of adding one
        #[arg(long, value_name = "ID")]
        edit: Option<String>,
        #[command(flatten)]
        sources: Targets,
        #[command(flatten)]
        seen: Seen,
    },
    /// Add an entity
    #[command(mut_arg("revision", |revision| revision.requires("edit")))]
    Entity {
        name: String,
        /// Change this entity instead of adding one
        #[arg(long, value_name = "ID")]
        edit: Option<String>,
        #[arg(long)]
        kind: Option<String>,
        /// Another name of it (repeatable). With --edit, they replace those that it has
        #[arg(long = "alias", value_name = "NAME")]
        aliases: Vec<String>,
        /// With --edit, add this name and keep its others (repeatable)
        #[arg(long = "add-alias", value_name = "NAME", requires = "edit")]
        add_aliases: Vec<String>,
        /// With --edit, remove this name and keep its others (repeatable)
        #[arg(long = "remove-alias", value_name = "NAME", requires = "edit")]
        remove_aliases: Vec<String>,
        #[command(flatten)]
        seen: Seen,
    },
    /// Merge entities into the first of them
    Merge {
        #[arg(required = true, num_args = 2..)]
        ids: Vec<String>,
    },
    /// Delete a claim
    ForgetClaim { id: String },
    /// Delete an entity
    ForgetEntity { id: String },
    /// Print the graph of questions, claims, entities and sources
    Graph {
        /// Only what has these words
        text: Option<String>,
        /// Only the claims of this run
        #[arg(long, value_name = "ID", value_parser = run_id)]
        run: Option<RunId>,
        /// How many of the newest claims [default: 100]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Put a node of the graph at a place on the canvas
    #[command(allow_negative_numbers = true)]
    Place { node: String, x: i32, y: i32 },
    /// Make these nodes the group of that name on the canvas, or with none take the group away
    Group { name: String, nodes: Vec<String> },
    /// Draw everyone's attention to these nodes of the graph, or with none end the focus
    Focus { nodes: Vec<String> },
    /// Put a note or a label on the canvas
    #[command(mut_arg("revision", |revision| revision.requires("edit")))]
    Note {
        text: String,
        /// Make it a heading of one line
        #[arg(long, conflicts_with = "edit")]
        label: bool,
        /// Tie it to this node of the graph
        #[arg(long, value_name = "NODE", conflicts_with = "edit")]
        about: Option<String>,
        /// Reword this note or label instead of adding one
        #[arg(long, value_name = "ID")]
        edit: Option<String>,
        #[command(flatten)]
        seen: Seen,
    },
    /// Take a note or a label off the canvas
    ForgetNote { id: String },
}

pub(super) async fn dispatch(session: &Session, command: Knowledge) -> Result<Exit> {
    let arrange =
        async |arrange| session.output.show(&session.call(arrange).await?, || "The canvas is saved.\n".into());
    let entity = match command {
        Knowledge::List { text, entity, limit } => {
            let known = session.call(GetKnowledge { text, entity, limit }).await?;
            if known.has_unlearned_runs {
                note("Some runs have not been taken in. `researchx knowledge learn` does that.");
            }
            let rows =
                known.entities.iter().map(|it| [it.entity.id.clone(), it.mentions.to_string(), it.entity.name.clone()]);
            let claims: String = known.claims.iter().map(|listed| describe(&listed.claim)).collect();
            return session.output.show(&known, || format!("{}\n{claims}", headed(["ID", "CLAIMS", "ENTITY"], rows)));
        }
        Knowledge::Learn { run, by_rule } => {
            let learned = session.call(Learn { run, chat: None, by_rule }).await?;
            learned.warnings.iter().for_each(note);
            let (runs, more) =
                (counted(learned.runs, "run"), if learned.has_more { " Run it again for more." } else { "" });
            let text = || format!("New from {runs}: claims {}, entities {}.{more}\n", learned.claims, learned.entities);
            return session.output.show(&learned, text);
        }
        Knowledge::Claim { text, edit, sources, seen } => {
            let claim = match edit {
                Some(claim) => session.edit(seen, UpdateClaim { claim, text: Some(text), note: None }).await?,
                None => session.call(CreateClaim { text, sources: sources.list()?, note: String::new() }).await?,
            };
            return session.output.show(&claim, || describe(&claim));
        }
        Knowledge::Entity { name, edit: None, kind, aliases, .. } => {
            session.call(CreateEntity { name, kind: kind.unwrap_or_default(), aliases, note: String::new() }).await?
        }
        Knowledge::Entity { name, edit: Some(entity), kind, aliases, add_aliases, remove_aliases, seen } => {
            let aliases = Some(aliases).filter(|aliases| !aliases.is_empty());
            let update =
                UpdateEntity { entity, name: Some(name), kind, aliases, add_aliases, remove_aliases, note: None };
            session.edit(seen, update).await?
        }
        Knowledge::Merge { ids } => session.call(MergeEntities { entities: ids }).await?,
        Knowledge::ForgetClaim { id } => return session.delete(DeleteClaim { claim: id }).await,
        Knowledge::ForgetEntity { id } => return session.delete(DeleteEntity { entity: id }).await,
        Knowledge::Graph { text, run, limit } => {
            let run = run.map(|run| run.as_str().to_owned());
            let graph = session.call(GetGraph { entity: None, run, text, limit }).await?;
            let nodes = graph
                .nodes
                .iter()
                .map(|node| format!("{} {}\n", style(&node.id).dim(), shortened(&one_line(&node.label), 90)));
            let edges =
                graph.edges.iter().map(|edge| format!("{} {} {}\n", edge.from, style(edge.kind).bold(), edge.to));
            return session.output.show(&graph, || nodes.chain(edges).collect());
        }
        Knowledge::Place { node, x, y } => {
            return arrange(Arrange { places: [(node, Some(Place { x, y }))].into(), ..Arrange::default() }).await;
        }
        Knowledge::Group { name, nodes } => {
            return arrange(Arrange { set_groups: vec![Group { name, nodes }], ..Arrange::default() }).await;
        }
        Knowledge::Focus { nodes } => return arrange(Arrange { focus: Some(nodes), ..Arrange::default() }).await,
        Knowledge::Note { text, label, about, edit, seen } => {
            let written = match edit {
                Some(id) => session.edit(seen, UpdateCanvasNote { note: id, text }).await?,
                None => session.call(CreateCanvasNote { text, is_label: label, about }).await?,
            };
            let kind = if written.is_label { "label" } else { "note" };
            return session.output.show(&written, || format!("It is on the canvas as {kind}:{}.\n", written.id));
        }
        Knowledge::ForgetNote { id } => return session.delete(DeleteCanvasNote { note: id }).await,
    };
    let names: Vec<_> = [&entity.name].into_iter().chain(&entity.aliases).map(String::as_str).collect();
    session.output.show(&entity, || format!("Entity {}: {}\n", entity.id, names.join(", ")))
}

fn describe(claim: &Filed<KnownClaim>) -> String {
    let evidence = claim.evidence.iter().map(|it| {
        let line = format!("{} {}: “{}”", it.quote.title, it.stance, shortened(&it.quote.citation.quote, 200));
        format!("  {}\n", style(one_line(&line)).dim())
    });
    format!("{} {} ({})\n{}", claim.id, one_line(&claim.text), claim.verdict, evidence.collect::<String>())
}
