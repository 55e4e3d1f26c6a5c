//! `researchx memory ...`

use clap::Subcommand;
use researchx_app::actions::memory::{Forget, ListMemories, MemoryList, MemoryScope, Remembered};
use researchx_core::text::{counted, one_line, shortened};
use researchx_core::{Result, RunId};

use crate::output::{Exit, table};
use crate::session::Session;

#[derive(Debug, Subcommand)]
pub(crate) enum Memory {
    /// List the runs that later ones may reuse, newest first
    List,
    /// Keep later runs from reusing a run
    Forget {
        /// The run's id
        #[arg(value_name = "RUN", value_parser = |id: &str| RunId::try_from(id.to_owned()))]
        #[arg(required_unless_present = "all")]
        id: Option<RunId>,
        /// Forget every run
        #[arg(long, conflicts_with = "id")]
        all: bool,
    },
}

pub(super) async fn dispatch(session: &Session, command: Memory) -> Result<Exit> {
    match command {
        Memory::List => {
            let list = session.call(ListMemories {}).await?;
            session.output.show(&list, || listing(&list))
        }
        Memory::Forget { id, all } => {
            let done = session.call(Forget { id: id.filter(|_| !all) }).await?;
            session.output.show(&done, || format!("Forgot {}.\n", counted(done.forgotten, "run")))
        }
    }
}

fn listing(MemoryList { scope, memories }: &MemoryList) -> String {
    let row = |memory: &Remembered| {
        [
            memory.run.to_string(),
            memory.remembered_at.strftime("%Y-%m-%d %H:%M").to_string(),
            memory.scope.to_string(),
            if memory.fresh { "yes" } else { "no" }.into(),
            shortened(&one_line(&memory.question), 60),
        ]
    };
    let header = ["RUN", "REMEMBERED (UTC)", "SCOPE", "FRESH", "QUESTION"].map(String::from);
    let listed = match memories.as_slice() {
        [] => "Nothing is remembered.\n".into(),
        _ => table(&std::iter::once(header).chain(memories.iter().map(row)).collect::<Vec<_>>()),
    };
    match scope {
        MemoryScope::Off => listed + "Memory is off. Set `memory.scope` to \"workspace\" to turn it on.\n",
        _ => listed,
    }
}
