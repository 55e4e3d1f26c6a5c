//! Showing a plan to the person at the terminal, and taking their answer.

use std::io::{IsTerminal, Write};
use std::path::Path;

use console::style;
use researchx_core::text::{counted, one_line};
use researchx_core::{Error, Plan, Result, Run, SourceClass};

use crate::output::note;

const EDITING_HELP: &str =
    "# Each sub-question is searched with its queries. Change, add or remove any, then save and close.\n\n";

pub(crate) enum Answer {
    /// With the plan, if it was edited.
    Approve(Option<Plan>),
    Cancel,
    Later,
}

pub(crate) fn is_possible() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

pub(crate) fn describe(run: &Run, plan: &Plan) -> String {
    let dials = &run.dials;
    let places = dials
        .sources
        .iter()
        .map(|class| if *class == SourceClass::Library { "your documents" } else { class.as_str() });
    let writer = run
        .provenance
        .models
        .get("writer")
        .map_or("no model, so extractive".into(), |name| format!("written by {name}"));
    let mut terms = vec![
        run.method.clone(),
        places.collect::<Vec<_>>().join(" and "),
        counted(dials.depth.into(), "round"),
        writer,
    ];
    terms.extend(dials.budget.pages.map(|pages| format!("at most {pages} pages")));
    let mut text = format!("{}  {}\n", style("Plan").for_stderr().bold(), style(terms.join(" · ")).for_stderr().dim());
    for (sub, number) in plan.sub_questions.iter().zip(1..) {
        text += &format!("\n{number:>2}. {}\n", one_line(&sub.question));
        for query in &sub.queries {
            text += &format!("    {} {}\n", style("search").for_stderr().dim(), one_line(query));
        }
    }
    text
}

/// Blocks until the person answers.
pub(crate) fn ask(run: &Run, proposed: &Plan) -> Result<Answer> {
    run.warnings
        .iter()
        .for_each(|warning| note(format!("{} {}", style("note:").for_stderr().yellow().bold(), one_line(warning))));
    note(describe(run, proposed));
    let mut edited: Option<Plan> = None;
    let mut text = EDITING_HELP.to_owned() + &toml::to_string(proposed).map_err(Error::internal)?;
    loop {
        let _ = write!(std::io::stderr(), "{} [Y]es, [e]dit, [n]o: ", style("Start?").for_stderr().bold());
        let mut line = String::new();
        if std::io::stdin().read_line(&mut line).unwrap_or_default() == 0 {
            return Ok(Answer::Later);
        }
        match line.trim().to_lowercase().as_str() {
            "" | "y" | "yes" => return Ok(Answer::Approve(edited)),
            "n" | "no" => return Ok(Answer::Cancel),
            "e" | "edit" => match dialoguer::Editor::default().extension(".toml").require_save(false).edit(&text) {
                // A faulty edit is kept, so that the next one can mend it.
                Ok(saved) => {
                    text = saved.unwrap_or(text);
                    match parse(&text) {
                        Ok(plan) => note(format!("\n{}", describe(run, edited.insert(plan)))),
                        Err(error) => note(format!("The edit was not applied: {error}")),
                    }
                }
                Err(cause) => {
                    note(format!("The editor could not be started ({cause}). Set EDITOR to one that you have."))
                }
            },
            _ => {}
        }
    }
}

pub(crate) fn read(path: &Path) -> Result<Plan> {
    parse(&researchx_extract::decode_text(&std::fs::read(path).map_err(|cause| Error::io("read", path, &cause))?)?)
}

fn parse(text: &str) -> Result<Plan> {
    let parsed = if text.trim_start().starts_with('{') {
        serde_json::from_str(text).map_err(|cause| cause.to_string())
    } else {
        toml::from_str(text).map_err(|cause| cause.to_string())
    };
    let hint = "A plan has `sub_questions`, each with a `heading`, a `question` and `queries`.";
    let plan: Plan = parsed.map_err(|cause| Error::invalid(format!("the plan cannot be read: {cause}"), hint))?;
    plan.validate().map(|()| plan)
}
