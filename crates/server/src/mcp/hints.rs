//! Hints in an agent's terms. They are written for the command line, so here each command becomes the tool that does the
//! same, and each option the argument.

use researchx_app::{Descriptor, registry};
use serde_json::Value;

use super::tools::{self, Toolset};

/// The commands whose first two words, joined by a dot, are not the name of their action.
const COMMANDS: [(&str, &str); 21] = [
    ("ask", "runs.create"),
    ("audit", "audits.create"),
    ("chat", "chats.send"),
    ("doctor", "doctor.run"),
    ("export", "exports.create"),
    ("gc", "storage.collect"),
    ("init", "config.set"),
    ("knowledge entity", "entities.update"),
    ("library show", "library.get"),
    ("methods show", "methods.get"),
    ("notes show", "notes.get"),
    ("plan show", "plan.list"),
    ("reviews show", "reviews.get"),
    ("runs exports", "exports.list"),
    ("runs show", "runs.get"),
    ("tasks add", "tasks.create"),
    ("tasks show", "tasks.get"),
    ("users add", "users.create"),
    ("workspaces list", "me.get"),
    ("workspaces override", "workspaces.overrides"),
    ("workspaces share", "members.set"),
];

/// The options that hints name, with their arguments.
const OPTIONS: [(&str, &str); 10] = [
    ("--dial", "dials"),
    ("--docs", "documents"),
    ("--each", "each"),
    ("--exclude", "exclude"),
    ("--force", "force"),
    ("--include", "include"),
    ("--method", "method"),
    ("--model", "model"),
    ("--reason", "reason"),
    ("--records", "records"),
];

/// The fields of a result that hold advice. All other text is the user's or a source's, and stays as it is.
const ADVICE: [&str; 3] = ["hint", "instructions", "warnings"];

impl Toolset {
    pub(super) fn reword_advice(&self, value: &mut Value, is_advice: bool) {
        match value {
            Value::String(text) if is_advice => *text = self.reworded(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.reword_advice(item, is_advice)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.reword_advice(field, ADVICE.contains(&name.as_str()));
                }
            }
            _ => {}
        }
    }

    pub(super) fn reworded(&self, hint: &str) -> String {
        let mut said = String::new();
        for (index, part) in hint.split('`').enumerate() {
            if index % 2 == 0 {
                let words: Vec<_> = part.split(' ').map(with_argument).collect();
                said.push_str(&words.join(" "));
            } else {
                said.push_str(&self.reworded_code(part));
            }
        }
        said
    }

    /// `code` is what stood between two backticks.
    fn reworded_code(&self, code: &str) -> String {
        let words: Vec<_> = code.split(' ').collect();
        match words.as_slice() {
            ["researchx", command @ ..] => self.tool_for(command),
            [option, value] => match argument(option) {
                Some(name) => format!("`{name}: {value}`"),
                None => format!("`{code}`"),
            },
            _ => format!("`{}`", argument(code).unwrap_or(code)),
        }
    }

    fn tool_for(&self, command: &[&str]) -> String {
        let Some(action) = action_of(command) else { return "the command line on the server's machine".into() };
        let mut remarks = Vec::new();
        match command {
            ["config", "set", key, value] => remarks.push(format!("{key} = {value}")),
            ["secrets", "set", name] => remarks.push((*name).to_owned()),
            ["init", "--provider", name] => remarks.push(format!("model.provider = {name}")),
            ["init"] => remarks.push("model.provider and model.name".to_owned()),
            _ => {}
        }
        if self.actions().all(|offered| offered.name != action.name) {
            remarks.push("a tool that the person must first add to this server's tools".to_owned());
        }
        let name = tools::name(action);
        if remarks.is_empty() { format!("`{name}`") } else { format!("`{name}` ({})", remarks.join("; ")) }
    }
}

fn action_of(command: &[&str]) -> Option<&'static Descriptor> {
    let (first, both) = (*command.first()?, command[..command.len().min(2)].join(" "));
    let listed = COMMANDS.iter().find(|(words, _)| *words == first || *words == both);
    let name = listed.map_or_else(|| both.replace(' ', "."), |(_, name)| (*name).to_owned());
    registry().iter().find(|action| action.name == name)
}

fn argument(option: &str) -> Option<&'static str> {
    OPTIONS.iter().find(|(known, _)| *known == option).map(|(_, name)| *name)
}

/// A word of prose, which may be an option with punctuation around it.
fn with_argument(word: &str) -> String {
    let option = word.trim_matches(['(', ')', ',', '.']);
    argument(option).map_or_else(|| word.to_owned(), |name| word.replace(option, &format!("`{name}`")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_become_tools_and_options_arguments() {
        let all: Toolset = "all".parse().unwrap();
        for (hint, said) in [
            ("`researchx runs list` shows the ids.", "`research_list` shows the ids."),
            ("Then `researchx runs rerun 7fvpc40y` starts afresh.", "Then `runs_rerun` starts afresh."),
            ("Pass `--model none`, or use --docs.", "Pass `model: none`, or use `documents`."),
            ("Use `researchx backup`.", "Use the command line on the server's machine."),
            ("Write `0 7 * * MON`.", "Write `0 7 * * MON`."),
        ] {
            assert_eq!(all.reworded(hint), said);
        }
        assert!(Toolset::default().reworded("`researchx trash list` shows it.").contains("must first add"));
        for (command, name) in COMMANDS {
            assert!(registry().iter().any(|action| action.name == name), "{command}");
        }
    }
}
