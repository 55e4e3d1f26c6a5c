//! Filling an empty installation from a backup.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use researchx_core::{Digest, Error, ErrorCode, Result};
use sqlx::{AnyConnection, AssertSqlSafe, Executor};
use zip::ZipArchive;

use super::backup::{Contents, FORMAT, KEPT, MANIFEST, NAMES, PASSING, checksum, uploads_url};
use super::rows::Cell;
use crate::Database;
use crate::database::migrations::{self, DATABASE_VERSION, tables};
use crate::database::postgres::PATIENT;
use crate::database::{Dialect, failure, indexable, is_misfit, storable};
use crate::disk::{create_private_folder, partial_file};

/// Of one snapshot, file or row. Nothing that ResearchX stores comes near it.
const LARGEST_PART: u64 = 512 << 20;
const BATCH_BYTES: usize = 8 << 20;
const BATCH_ROWS: usize = 40;
const BATCH_BLOBS: usize = 256;
/// Columns in which SQLite may hold keys that are too long for PostgreSQL.
const HASHED_IF_LONG: [(&str, &str); 3] = [("citations", "url"), ("documents", "key"), ("documents", "title_key")];
/// A library knows a file by its address. Reports keep the address that they cited.
const NAME_UPLOADS: [&str; 4] = ["collection_rules", "collection_files", "documents", "citations"];

impl Database {
    /// The database gets all of the backup or none of it, and one of an earlier version is migrated. The backup's
    /// settings are put beside the present ones, as `config.restored.toml`.
    pub async fn restore(&self, home: &Path, path: &Path) -> Result<Contents> {
        let file = File::open(path).map_err(|cause| Error::io("read", path, &cause))?;
        let mut backup = Reader(ZipArchive::new(BufReader::new(file)).map_err(damaged)?);
        let contents = backup.manifest()?;
        let files = backup.whole_files(&contents)?;
        let _sole = self.upkeep_lock().await?;
        self.check_vacant().await?;
        backup.snapshots(self, &contents).await?;

        let moved = contents.uploads_url.clone().zip(uploads_url(home));
        let (version, dialect) = (contents.database_version, self.dialect());
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        if dialect == Dialect::Postgres {
            transaction.execute(PATIENT).await.map_err(failure)?;
        }
        transaction.execute("DELETE FROM migrations").await.map_err(failure)?;
        for table in tables(DATABASE_VERSION).iter().rev() {
            transaction.execute(AssertSqlSafe(format!("DROP TABLE {table}"))).await.map_err(failure)?;
        }
        migrations::apply(&mut transaction, dialect, 0..version).await?;
        transaction.execute("DELETE FROM workspaces; DELETE FROM users").await.map_err(failure)?;
        for table in tables(version).into_iter().filter(|table| !PASSING.contains(table)) {
            let rows =
                contents.rows.get(table).ok_or_else(|| damaged(format!("it does not list its table `{table}`")))?;
            if backup.table(&mut transaction, dialect, table, moved.as_ref()).await? != *rows {
                return Err(damaged(format!("its table `{table}` should have {rows} rows")));
            }
        }
        migrations::apply(&mut transaction, dialect, version..DATABASE_VERSION).await?;
        self.claim.record(&mut transaction).await?;
        backup.unpack(&files, home)?;
        transaction.commit().await.map(|()| contents).map_err(failure)
    }

    async fn check_vacant(&self) -> Result<()> {
        if self.has_server().await? {
            let (message, hint) = ("a server is using this installation", "Stop it, then restore.");
            return Err(Error::new(ErrorCode::InvalidTransition, message, hint));
        }
        let used = sqlx::query_scalar(
            "SELECT (SELECT COUNT(*) FROM runs) + (SELECT COUNT(*) FROM collections) + (SELECT COUNT(*) FROM records)
                 + (SELECT COUNT(*) FROM tasks) + (SELECT COUNT(*) FROM users WHERE password IS NOT NULL)
                 + (SELECT COUNT(*) FROM workspaces WHERE id <> 'personal')",
        );
        match used.fetch_one(&self.pool).await.map_err(failure)? {
            0_i64 => Ok(()),
            _ => Err(Error::new(
                ErrorCode::InvalidTransition,
                "this installation holds work or accounts, which a restore would replace",
                "Restore into a new data folder (RESEARCHX_HOME) or an empty database. Nothing has been changed.",
            )),
        }
    }
}

struct Reader(ZipArchive<BufReader<File>>);

impl Reader {
    fn manifest(&mut self) -> Result<Contents> {
        let manifest: serde_json::Value = serde_json::from_slice(&self.read(MANIFEST)?).map_err(damaged)?;
        let is_above = |field: &str, known: u64| manifest[field].as_u64().is_some_and(|found| found > known);
        if is_above("format", FORMAT.into()) || is_above("database_version", DATABASE_VERSION as u64) {
            let hint = "Upgrade ResearchX. Nothing has been changed.";
            return Err(Error::invalid("the backup was made by a newer ResearchX", hint));
        }
        if manifest.get(NAMES).is_some_and(|sum| *sum != checksum(self.names("")).as_str()) {
            return Err(damaged("the names of its parts have changed"));
        }
        let contents: Contents = serde_json::from_value(manifest).map_err(damaged)?;
        match tables(contents.database_version).first() {
            Some(first) if contents.rows.contains_key(*first) => Ok(contents),
            _ => Err(damaged("it lists no workspaces")),
        }
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let names = self.0.file_names().flatten();
        names.filter_map(|name| Some(name.strip_prefix(folder)?.to_owned())).collect()
    }

    fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let entry = self.0.by_name(name).map_err(|cause| damaged(format!("{name}: {cause}")).caused_by(cause))?;
        entry
            .take(LARGEST_PART + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| damaged(format!("{name}: {cause}")).caused_by(cause))?;
        if bytes.len() as u64 > LARGEST_PART {
            return Err(damaged(format!("{name} is over the limit of {} MiB", LARGEST_PART >> 20)));
        }
        Ok(bytes)
    }

    async fn snapshots(&mut self, database: &Database, contents: &Contents) -> Result<()> {
        let names = self.names("snapshots/");
        if names.len() as u64 != contents.snapshots {
            return Err(damaged(format!("it should have {} snapshots", contents.snapshots)));
        }
        let places: Vec<_> = names.iter().map(|name| name.split_once('/').unwrap_or(("", name))).collect();
        for group in places.chunk_by(|one, other| one.0 == other.0) {
            let (mut batch, mut size) = (Vec::new(), 0);
            for (place, (workspace, name)) in group.iter().enumerate() {
                let bytes = self.read(&format!("snapshots/{workspace}/{name}"))?;
                let digest = Digest::of(&bytes);
                if digest.as_str() != *name || !is_name(workspace) {
                    return Err(damaged(format!("snapshots/{workspace}/{name} is not what its name says")));
                }
                size += bytes.len();
                batch.push((digest, bytes));
                if size >= BATCH_BYTES || batch.len() >= BATCH_BLOBS || place + 1 == group.len() {
                    database.claim.put(&*database.storage, workspace, std::mem::take(&mut batch)).await?;
                    size = 0;
                }
            }
        }
        Ok(())
    }

    /// The names of the files, each read through, so that none is written unless all can be.
    fn whole_files(&mut self, contents: &Contents) -> Result<Vec<String>> {
        let names = self.names("files/");
        if names.len() as u64 != contents.files {
            return Err(damaged(format!("it should have {} files", contents.files)));
        }
        for name in &names {
            let is_plain = |part: &str| Path::new(part).file_name() == Some(part.as_ref());
            if !name.split('/').all(is_plain) || !name.split('/').next().is_some_and(|top| KEPT.contains(&top)) {
                return Err(damaged(format!("`{name}` is no place in a data folder")));
            }
            self.read(&format!("files/{name}"))?;
        }
        Ok(names)
    }

    /// A file that is there already is left as it is.
    fn unpack(&mut self, files: &[String], home: &Path) -> Result<()> {
        for name in files {
            let path = home.join(if name == "config.toml" { "config.restored.toml" } else { name });
            if !path.exists() {
                let (bytes, folder) = (self.read(&format!("files/{name}"))?, path.parent().unwrap_or(home));
                let written = create_private_folder(folder).and_then(|()| {
                    let mut file = partial_file(folder)?;
                    file.write_all(&bytes)?;
                    file.persist(&path).map_err(|failure| failure.error)
                });
                written.map_err(|cause| Error::io("write", &path, &cause))?;
            }
        }
        Ok(())
    }

    /// Says how many rows there were. `moved` is the old and the new address of the uploads.
    async fn table(
        &mut self,
        connection: &mut AnyConnection,
        dialect: Dialect,
        table: &str,
        moved: Option<&(String, String)>,
    ) -> Result<u64> {
        let mut entry = BufReader::new(self.0.by_name(&format!("tables/{table}.jsonl")).map_err(damaged)?);
        let mut next_line = || {
            let mut line = String::new();
            entry
                .by_ref()
                .take(LARGEST_PART)
                .read_line(&mut line)
                .map(|size| (size > 0).then_some(line))
                .map_err(damaged)
        };
        let Some(header) = next_line()? else { return Ok(0) };
        let columns: Vec<String> = serde_json::from_str(&header).map_err(damaged)?;
        if !columns.iter().all(|column| is_name(column)) {
            return Err(damaged(format!("its table `{table}` has a column that ResearchX does not")));
        }
        let (mut batch, mut size, mut rows) = (Vec::new(), 0, 0);
        while let Some(mut line) = next_line()? {
            if let Some((old, new)) = moved.filter(|_| NAME_UPLOADS.contains(&table)) {
                line = line.replace(old, new);
            }
            let mut cells: Vec<Cell> = serde_json::from_str(&line).map_err(damaged)?;
            for (cell, column) in cells.iter_mut().zip(&columns) {
                if let (Cell::Text(text), Dialect::Postgres) = (cell, dialect) {
                    let is_key = HASHED_IF_LONG.contains(&(table, column));
                    *text = if is_key { indexable(text).into() } else { storable(text) };
                }
            }
            batch.push(cells);
            (size, rows) = (size + line.len(), rows + 1);
            if size >= BATCH_BYTES || batch.len() >= BATCH_ROWS {
                insert(connection, table, &columns, std::mem::take(&mut batch)).await?;
                size = 0;
            }
        }
        insert(connection, table, &columns, batch).await.map(|()| rows)
    }
}

async fn insert(connection: &mut AnyConnection, table: &str, columns: &[String], rows: Vec<Vec<Cell>>) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let mut count = 0;
    // A null that is bound has a type, and PostgreSQL would want it to be the column's.
    let mut mark = |cell: &Cell| match cell {
        Cell::Null => "NULL".to_owned(),
        _ => {
            count += 1;
            format!("${count}")
        }
    };
    let marks: Vec<_> = rows.iter().map(|row| row.iter().map(&mut mark).collect::<Vec<_>>().join(", ")).collect();
    let sql = format!("INSERT INTO {table} (\"{}\") VALUES ({})", columns.join("\", \""), marks.join("), ("));
    let mut query = sqlx::query(AssertSqlSafe(sql));
    for cell in rows.into_iter().flatten() {
        query = match cell {
            Cell::Null => query,
            Cell::Number(number) => query.bind(number),
            Cell::Text(text) => query.bind(text),
            Cell::Bytes { base64 } => query.bind(BASE64_STANDARD.decode(base64).map_err(damaged)?),
        };
    }
    query.execute(connection).await.map(drop).map_err(|cause| {
        if is_misfit(&cause) {
            damaged(format!("its table `{table}` does not fit: {cause}")).caused_by(cause)
        } else {
            failure(cause)
        }
    })
}

/// Whether it is safe in a path and in SQL.
fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn damaged(cause: impl Display) -> Error {
    Error::invalid(
        format!("the file is not a whole backup: {cause}"),
        "Give a file that `researchx backup` wrote, or copy it again. The database has not been changed.",
    )
}
