//! The schema, a version at a time. Both databases take the same files.

use std::ops::Range;

use researchx_core::{Error, Result};
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};

use super::{Dialect, failure};

/// Applied in order; a database's version is the number applied. A released migration is never edited.
const MIGRATIONS: &[&str] = &[
    include_str!("../../migrations/0001_runs.sql"),
    include_str!("../../migrations/0002_library.sql"),
    include_str!("../../migrations/0003_server.sql"),
    include_str!("../../migrations/0004_records.sql"),
    include_str!("../../migrations/0005_sharing.sql"),
    include_str!("../../migrations/0006_run_words.sql"),
    include_str!("../../migrations/0007_ticks.sql"),
    include_str!("../../migrations/0008_trash.sql"),
    include_str!("../../migrations/0009_allowances.sql"),
    REPORT_TREES,
    include_str!("../../migrations/0011_revisions.sql"),
];

const REPORT_TREES: &str = include_str!("../../migrations/0010_report_trees.sql");

/// The version of the database that this release writes.
pub const DATABASE_VERSION: usize = MIGRATIONS.len();

/// The version that a database has. One that is too new is refused before anything is written to it.
pub(crate) async fn version(connection: &mut AnyConnection) -> Result<usize> {
    connection.execute("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)").await.map_err(failure)?;
    let count = sqlx::query_scalar("SELECT COUNT(*) FROM migrations").fetch_one(connection);
    let found = count.await.map(|count: i64| count as usize).map_err(failure)?;
    if found > DATABASE_VERSION {
        let message =
            format!("the database is of version {found}, and this ResearchX knows versions up to {DATABASE_VERSION}");
        return Err(Error::invalid(message, "Upgrade ResearchX. The database has not been changed."));
    }
    Ok(found)
}

/// Takes a database from version `steps.start` to `steps.end`. The caller keeps other processes from doing the same.
pub(crate) async fn apply(connection: &mut AnyConnection, dialect: Dialect, steps: Range<usize>) -> Result<()> {
    for step in steps {
        let sql = match dialect {
            Dialect::Sqlite => MIGRATIONS[step].to_owned(),
            // Text then sorts by its bytes, as it does in SQLite, whatever the server's locale.
            Dialect::Postgres => MIGRATIONS[step].replace(" TEXT", " TEXT COLLATE \"C\""),
        };
        let mut transaction = connection.begin().await.map_err(failure)?;
        transaction.execute(AssertSqlSafe(sql)).await.map_err(failure)?;
        if MIGRATIONS[step] == REPORT_TREES {
            super::report_trees::add_trees(&mut transaction).await?;
        }
        let record = sqlx::query("INSERT INTO migrations (version) VALUES ($1)").bind(step as i64 + 1);
        record.execute(&mut *transaction).await.map_err(failure)?;
        transaction.commit().await.map_err(failure)?;
    }
    Ok(())
}

/// The tables of a database of `version`, each after those that it refers to.
pub(crate) fn tables(version: usize) -> Vec<&'static str> {
    let lines = MIGRATIONS[..version].iter().flat_map(|migration| migration.lines());
    lines.filter_map(|line| line.strip_prefix("CREATE TABLE ")?.split(' ').next()).collect()
}
