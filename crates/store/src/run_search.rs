//! Finding runs and claims by their words, in SQL that needs no full-text extension.
//!
//! A text is stored folded, as [`QueryWords`] compares it.

use std::collections::BTreeSet;

use jiff::Timestamp;
use researchx_core::{Error, Labels, Result, Run, RunId, Verdict};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::any::{Any, AnyArguments, AnyRow};
use sqlx::query::Query;
use sqlx::{AnyConnection, Row};

use crate::Workspace;
use crate::database::{failure, storable};
use crate::query_words::{MOST_WORDS, NOWHERE, QueryWords, folded};
use crate::runs::text;

/// A shorter query is too likely to be the start of some run's id by chance.
const SHORTEST_ID_START: usize = 4;

/// The condition that [`Patterns::bound`] fills.
macro_rules! has_words {
    () => {
        "(words LIKE $2 OR words LIKE $3) AND (words LIKE $4 OR words LIKE $5)
         AND (words LIKE $6 OR words LIKE $7) AND (words LIKE $8 OR words LIKE $9)
         AND (words LIKE $10 OR words LIKE $11) AND (words LIKE $12 OR words LIKE $13)
         AND (words LIKE $14 OR words LIKE $15) AND (words LIKE $16 OR words LIKE $17)"
    };
}
pub(crate) use has_words;

/// A quick test that the run has the words at all. The `||` keeps the planner going by age, so that it can stop early.
macro_rules! may_have_words {
    ($($condition:literal)?) => {
        concat!("runs.id || '' IN (SELECT run_id FROM run_words WHERE workspace_id = $1 AND ", $($condition, " AND ",)? has_words!(), ")")
    };
}
pub(crate) use may_have_words;

/// A run, or one of its claims, that has every word of a query.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct RunMatch {
    pub run: RunId,
    pub question: String,
    /// The claim's id and verdict, if it is a claim that matched.
    pub claim: Option<String>,
    pub verdict: Option<Verdict>,
    /// The claim, or else the run's topic or question.
    pub text: String,
    /// When the run was started.
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    /// How many earlier matches read the same, if they were grouped.
    pub repeats: usize,
}

impl RunMatch {
    fn of(row: &AnyRow) -> Result<Self> {
        let created_at = row.try_get::<i64, _>("created_at").map_err(failure)?;
        Ok(Self {
            run: text(row, "run_id")?.try_into()?,
            question: text(row, "question")?,
            claim: Some(text(row, "claim")?).filter(|claim| !claim.is_empty()),
            verdict: text(row, "verdict")?.parse().ok(),
            text: text(row, "text")?,
            created_at: Timestamp::from_microsecond(created_at).map_err(Error::internal)?,
            repeats: 0,
        })
    }
}

/// Two for each word, since it may have two spellings.
pub(crate) struct Patterns(Vec<String>);

impl Patterns {
    pub(crate) fn of(query: &str) -> Result<Self> {
        let (words, mut patterns) = (QueryWords::of(query)?, Vec::new());
        for place in 0..MOST_WORDS {
            let pattern = |which: usize| Some(format!("%{}%", words.0.get(place)?.get(which)?));
            patterns.push(pattern(0).unwrap_or_else(|| String::from("%")));
            patterns.push(pattern(1).unwrap_or_else(|| String::from(NOWHERE)));
        }
        Ok(Self(patterns))
    }

    /// `query`, which has its first parameter, with the next sixteen.
    pub(crate) fn bound<'q>(&self, query: Query<'q, Any, AnyArguments>) -> Query<'q, Any, AnyArguments> {
        self.0.iter().fold(query, |query, pattern| query.bind(pattern.clone()))
    }
}

impl Workspace {
    /// The runs and then the claims that match, at most `limit` of each, newest first. A run whose id starts with the
    /// query comes before the others.
    pub async fn search_runs(&self, query: &str, limit: u32) -> Result<(Vec<RunMatch>, Vec<RunMatch>)> {
        let patterns = Patterns::of(query)?;
        let find = async |are_claims: bool| {
            let query = sqlx::query(concat!(
                "SELECT run_id, question, claim, verdict, text, created_at FROM runs JOIN run_texts ON run_id = id
                 WHERE runs.workspace_id = $1 AND (claim <> '') = ($18 = 1) AND ",
                may_have_words!("of_claims = $18"),
                " AND ",
                has_words!(),
                " ORDER BY created_at DESC, LENGTH(claim), claim LIMIT $19"
            ));
            let query = patterns.bound(query.bind(&self.id)).bind(i64::from(are_claims)).bind(i64::from(limit));
            let rows = query.fetch_all(&self.pool).await.map_err(failure)?;
            rows.iter().map(RunMatch::of).collect::<Result<Vec<_>>>()
        };
        let mut runs = self.runs_by_id(query).await?;
        let mut by_words = find(false).await?;
        by_words.retain(|found| !runs.contains(found));
        runs.append(&mut by_words);
        runs.truncate(limit as usize);
        Ok((runs, find(true).await?))
    }

    async fn runs_by_id(&self, start: &str) -> Result<Vec<RunMatch>> {
        let start = RunId::try_from(start.to_owned()).ok().filter(|start| start.as_str().len() >= SHORTEST_ID_START);
        let Some(start) = start else { return Ok(Vec::new()) };
        let query = sqlx::query(
            "SELECT run_id, question, claim, verdict, text, created_at FROM runs JOIN run_texts ON run_id = id
             WHERE runs.workspace_id = $1 AND claim = '' AND id LIKE $2 ORDER BY created_at DESC",
        );
        let rows = query.bind(&self.id).bind(format!("{start}%")).fetch_all(&self.pool).await.map_err(failure)?;
        rows.iter().map(RunMatch::of).collect()
    }

    pub(crate) async fn index_question(
        &self,
        connection: &mut AnyConnection,
        id: &RunId,
        question: &str,
        Labels { topic, tags, .. }: &Labels,
    ) -> Result<()> {
        let shown = topic.as_deref().unwrap_or(question);
        let words = folded(&format!("{question} {} {}", topic.as_deref().unwrap_or_default(), tags.join(" ")));
        self.index_words(connection, id, false, &words).await?;
        self.index(connection, id, ["", shown, "", &words]).await
    }

    pub(crate) async fn index_claims(&self, connection: &mut AnyConnection, run: &Run) -> Result<()> {
        let clear = sqlx::query("DELETE FROM run_texts WHERE run_id = $1 AND claim <> ''").bind(run.id.as_str());
        clear.execute(&mut *connection).await.map_err(failure)?;
        let mut all = String::new();
        for claim in &run.claims {
            let words = folded(&claim.text);
            self.index(connection, &run.id, [claim.id.as_str(), &claim.text, claim.verdict.as_str(), &words]).await?;
            all += &words;
        }
        self.index_words(connection, &run.id, true, &all).await
    }

    async fn index_words(
        &self,
        connection: &mut AnyConnection,
        id: &RunId,
        of_claims: bool,
        words: &str,
    ) -> Result<()> {
        let distinct: BTreeSet<&str> = words.split_whitespace().collect();
        let query = sqlx::query(
            "INSERT INTO run_words (run_id, of_claims, workspace_id, words) VALUES ($1, $2, $3, $4)
             ON CONFLICT (run_id, of_claims) DO UPDATE SET words = excluded.words",
        );
        let query = query.bind(id.as_str()).bind(i64::from(of_claims)).bind(&self.id);
        let query = query.bind(distinct.into_iter().flat_map(|word| [" ", word]).collect::<String>());
        query.execute(connection).await.map(drop).map_err(failure)
    }

    async fn index(&self, connection: &mut AnyConnection, id: &RunId, row: [&str; 4]) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO run_texts (run_id, workspace_id, claim, text, verdict, words) VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (run_id, claim) DO UPDATE SET text = excluded.text, words = excluded.words",
        );
        let query = row.map(storable).into_iter().fold(query.bind(id.as_str()).bind(&self.id), Query::bind);
        query.execute(connection).await.map(drop).map_err(failure)
    }
}
