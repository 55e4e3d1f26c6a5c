//! Writing notes and labels on the canvas. They are placed, grouped and focused as any other node is.

use researchx_core::Result;
use researchx_store::Filed;
use researchx_workspace::knowledge::canvas::CanvasNote;
use researchx_workspace::knowledge::graph::{check_node, node_of_note};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::actions::Gone;
use crate::{Access, Action, Context, Effects, Policy, Route};

/// Puts a note or a label on the canvas.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateCanvasNote {
    pub text: String,
    /// A label is a heading of one line.
    #[serde(default)]
    pub is_label: bool,
    /// The node that it is tied to, such as `claim:ID`.
    pub about: Option<String>,
}

impl Action for CreateCanvasNote {
    type Output = Filed<CanvasNote>;
    const NAME: &'static str = "canvas.add_note";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable();
    const ROUTE: Route = Route::post("/canvas/notes");
    const POLICY: Policy = Policy::USUAL.open_to_models();

    async fn run(self, context: Context<'_>) -> Result<Filed<CanvasNote>> {
        let Self { text, is_label, about } = self;
        if let Some(node) = &about {
            check_node(node)?;
        }
        let mut note = CanvasNote { text, is_label, about, model: context.actor.model.clone() };
        note.tidy()?;
        let note = context.workspace().add(context.actor.user(), None, &note).await?;
        context.undone_unless_changed(&DeleteCanvasNote { note: note.id.clone() }, &note)?;
        Ok(note)
    }

    fn brief(note: &Filed<CanvasNote>) -> Option<String> {
        Some(format!("It is on the canvas as the node {}.", node_of_note(note)))
    }
}

/// Rewords a note or a label on the canvas.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateCanvasNote {
    /// Its id, or that of its node.
    pub note: String,
    pub text: String,
}

impl Action for UpdateCanvasNote {
    type Output = Filed<CanvasNote>;
    const NAME: &'static str = "canvas.update_note";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::patch("/canvas/notes/{note}");
    const POLICY: Policy = Policy::USUAL.open_to_models();

    async fn run(mut self, context: Context<'_>) -> Result<Filed<CanvasNote>> {
        let id = own_id(&self.note).to_owned();
        let change = |note: &mut CanvasNote| {
            std::mem::swap(&mut self.text, &mut note.text);
            note.model = context.actor.model.clone().or(note.model.take());
            note.tidy()
        };
        let (note, ()) = context.editing().change(&id, change).await?;
        context.undone_unless_changed(&self, &note)?;
        Ok(note)
    }

    fn brief(note: &Filed<CanvasNote>) -> Option<String> {
        CreateCanvasNote::brief(note)
    }
}

/// Takes a note or a label off the canvas.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteCanvasNote {
    /// Its id, or that of its node.
    pub note: String,
}

impl Action for DeleteCanvasNote {
    type Output = Gone;
    const NAME: &'static str = "canvas.delete_note";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::delete("/canvas/notes/{note}");

    async fn run(self, context: Context<'_>) -> Result<Gone> {
        context.delete(own_id(&self.note), |note: &CanvasNote| &note.text).await
    }
}

fn own_id(note: &str) -> &str {
    note.split_once(':').map_or(note, |(_kind, id)| id)
}
