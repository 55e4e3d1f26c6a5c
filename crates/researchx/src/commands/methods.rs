//! `researchx methods ...`

use console::style;
use researchx_app::actions::{GetMethod, ListMethods, Method, SuggestMethod};
use researchx_core::Result;
use researchx_core::text::one_line;

use crate::cli::Methods;
use crate::output::{Exit, note, table};
use crate::session::Session;

pub(super) async fn dispatch(session: &Session, command: Methods) -> Result<Exit> {
    match command {
        Methods::List => {
            let list = session.call(ListMethods {}).await?;
            for problem in list.problems.iter().filter(|_| !session.output.json) {
                note(format!("{} {}", style("warning:").for_stderr().yellow().bold(), one_line(&problem.message)));
            }
            session.output.show(&list, || list.methods.iter().map(card).collect::<Vec<_>>().join("\n"))
        }
        Methods::Show { id, toml } => {
            let detail = session.call(GetMethod { id }).await?;
            session.output.show(&detail, || if toml { detail.toml.clone() } else { in_full(&detail.method) })
        }
        Methods::Suggest { question } => {
            let suggestion = session.call(SuggestMethod { question }).await?;
            session.output.show(&suggestion, || card(&suggestion.method))
        }
    }
}

fn card(Method { id, card, .. }: &Method) -> String {
    let [name, purpose, not_for] = [&card.name, &card.purpose, &card.not_for].map(|text| one_line(text));
    format!("{}  {name}\n{}{}", style(id).bold(), indented(&purpose), indented(&format!("Not for: {not_for}")))
}

fn in_full(method: &Method) -> String {
    let dials = serde_json::to_value(&method.dials).unwrap_or_default();
    let row = |(name, value): (&String, &serde_json::Value)| {
        [
            name.clone(),
            value
                .to_string()
                .replace(['"', '[', ']', '{', '}'], "")
                .replace(':', " ")
                .replace(',', ", ")
                .replace("null", "none"),
        ]
    };
    let rows: Vec<_> =
        [["DIAL".into(), "VALUE".into()]].into_iter().chain(dials.as_object().into_iter().flatten().map(row)).collect();
    format!("{}{}\n{}", card(method), indented(&one_line(&method.card.with_model)), table(&rows))
}

fn indented(text: &str) -> String {
    textwrap::fill(
        text,
        textwrap::Options::new(crate::terminal::width()).initial_indent("    ").subsequent_indent("    "),
    ) + "\n"
}

/// Tells of a methodology that suits the question better than the default.
pub(super) async fn suggest(session: &Session, question: &str) -> Result<()> {
    let suggestion = session.call(SuggestMethod { question: question.into() }).await?;
    if !suggestion.because.is_empty() {
        let Method { id, card, .. } = suggestion.method;
        note(format!(
            "{} `--method {id}` may suit this question better. {}",
            style("tip:").for_stderr().cyan().bold(),
            one_line(&card.purpose)
        ));
    }
    Ok(())
}
