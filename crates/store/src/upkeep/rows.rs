//! Reading whole tables as they stood at one moment, whatever their columns.

use std::collections::HashSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures::TryStreamExt;
use researchx_core::{Digest, Result};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{Any, AssertSqlSafe, Column, Executor, Row, Transaction};

use crate::Database;
use crate::database::postgres::PATIENT;
use crate::database::{Dialect, failure};

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Cell {
    Null,
    Number(i64),
    Text(String),
    Bytes { base64: String },
}

/// A transaction that sees no later change, and holds up no writer.
pub(super) struct Moment(pub(super) Transaction<'static, Any>);

impl Moment {
    pub(super) async fn of(database: &Database) -> Result<Self> {
        let mut transaction = database.pool.begin().await.map_err(failure)?;
        if database.dialect() == Dialect::Postgres {
            transaction.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY").await.map_err(failure)?;
            transaction.execute(PATIENT).await.map_err(failure)?;
        }
        Ok(Self(transaction))
    }

    /// Shows each row of one of the schema's tables to `visit`, with the names of its columns.
    pub(super) async fn scan(
        &mut self,
        table: &'static str,
        mut visit: impl FnMut(&[String], Vec<Cell>) -> Result<()>,
    ) -> Result<()> {
        // A row comes after the one that it refers to.
        let order = if table == "records" { " ORDER BY parent_id IS NOT NULL, created_at" } else { "" };
        let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}{order}"))).fetch(&mut *self.0);
        let mut columns = Vec::new();
        while let Some(row) = rows.try_next().await.map_err(failure)? {
            if columns.is_empty() {
                columns.extend(row.columns().iter().map(|column| column.name().to_owned()));
            }
            visit(&columns, (0..columns.len()).map(|place| cell(&row, place)).collect::<Result<_>>()?)?;
        }
        Ok(())
    }
}

fn cell(row: &AnyRow, place: usize) -> Result<Cell> {
    let text = row.try_get::<Option<String>, _>(place).map(|text| text.map_or(Cell::Null, Cell::Text));
    let bytes = |bytes: Vec<u8>| Cell::Bytes { base64: BASE64_STANDARD.encode(bytes) };
    text.or_else(|_| row.try_get(place).map(Cell::Number)).or_else(|_| row.try_get(place).map(bytes)).map_err(failure)
}

/// Everything in some rows that could be the name of a blob. Knowing no record's shape, it can miss none.
#[derive(Debug, Default)]
pub(super) struct Mentions(HashSet<Digest>);

impl Mentions {
    pub(super) fn note(&mut self, table: &str, cells: &[Cell]) {
        // Its keys are hashes too, and there may be millions.
        if table == "vectors" {
            return;
        }
        for cell in cells {
            let Cell::Text(text) = cell else { continue };
            let runs = text.split(|c: char| !c.is_ascii_hexdigit()).filter(|digits| digits.len() >= 64);
            // An escape such as `\u000a` can run into a name.
            self.0.extend(runs.filter_map(|digits| digits[digits.len() - 64..].parse::<Digest>().ok()));
        }
    }

    pub(super) fn contains(&self, digest: &Digest) -> bool {
        self.0.contains(digest)
    }
}
