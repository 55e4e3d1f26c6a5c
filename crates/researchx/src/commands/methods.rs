//! `researchx methods ...`

use console::style;
use researchx_app::actions::{ListMethods, Method};
use researchx_core::Result;

use crate::output::Exit;
use crate::session::Session;

pub(super) async fn list(session: &Session) -> Result<Exit> {
    let list = session.call(ListMethods {}).await?;
    let describe = |Method { id, card, dials }: &Method| {
        let shape = format!("depth {}, breadth {}, {}", dials.depth, dials.breadth, dials.format);
        format!("{}  {} ({shape})\n    {}\n    Not for: {}\n", style(id).bold(), card.name, card.purpose, card.not_for)
    };
    session.output.show(&list, || list.methods.iter().map(describe).collect::<Vec<_>>().join("\n"))
}
