use researchx_core::ErrorCode;
use researchx_testkit::services::Postgres;

use crate::site::{Site, add_run, on_every_database};

on_every_database!(
    many_can_create_one_database_at_once,
    a_newer_database_is_refused_untouched,
    runs_from_before_the_table_of_words_are_found
);

async fn many_can_create_one_database_at_once(site: Site) {
    let (first, ..) = tokio::try_join!(site.try_open(), site.try_open(), site.try_open(), site.try_open()).unwrap();
    assert_eq!(first.users().await.unwrap().len(), 1);
}

async fn a_newer_database_is_refused_untouched(site: Site) {
    // While this is open, SQLite does not fold its log into the file.
    let _open = site.open().await;
    site.execute("INSERT INTO migrations (version) VALUES (999); DROP TABLE paces").await;
    let files = || ["researchx.db", "researchx.db-wal"].map(|name| std::fs::read(site.home.join(name)).ok());
    let before = files();
    assert!(site.try_open().await.unwrap_err().hint.starts_with("Upgrade"));
    assert!(files() == before);
    site.execute("CREATE TABLE paces (name TEXT); DELETE FROM migrations WHERE version = 999").await;
    site.open().await;
}

async fn runs_from_before_the_table_of_words_are_found(site: Site) {
    add_run(&site.open().await, "Is the water safe?").await;
    site.execute(
        "INSERT INTO run_texts SELECT id, 'c1', workspace_id, 'Lead fell.', 'supported', ' lead fell' FROM runs;
         INSERT INTO run_texts SELECT id, 'c2', workspace_id, 'Iron rose.', 'supported', ' iron rose' FROM runs;
         DROP TABLE run_words; DROP INDEX runs_counted; DROP INDEX runs_open;
         DROP TABLE ticks; DROP TABLE hidden_log; DROP TABLE trash; DROP TABLE pending_vacuum; DROP TABLE allowances;
         DROP TABLE spending; DROP TABLE revisions;
         ALTER TABLE workspaces DROP COLUMN revision; DELETE FROM migrations WHERE version >= 6",
    )
    .await;
    let workspace = site.open().await;
    for (words, expected) in [("safe water", (1, 0)), ("iron rose", (0, 1)), ("iron fell", (0, 0))] {
        let (runs, claims) = workspace.search_runs(words, 5).await.unwrap();
        assert_eq!((runs.len(), claims.len()), expected, "{words}");
    }
}

#[tokio::test]
async fn a_damaged_file_is_refused_with_a_remedy() {
    let site = Site::new();
    std::fs::create_dir(&site.home).unwrap();
    std::fs::write(site.home.join("researchx.db"), "not a database".repeat(100)).unwrap();
    assert!(site.try_open().await.unwrap_err().hint.contains("backup"));
}

#[tokio::test]
async fn each_mistake_in_reaching_postgres_has_its_remedy_and_shows_no_password() {
    let Some(server) = Postgres::shared("the tests on PostgreSQL") else { return };
    let mut site = Site::new().on(server);
    let url = site.database.url.clone().unwrap().to_string();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for (url, code, remedy) in [
        (url.replace('@', ":hunter2@"), ErrorCode::MissingCredentials, "RESEARCHX_DATABASE_PASSWORD"),
        (format!("{url}_misspelt"), ErrorCode::InvalidInput, "createdb"),
        (format!("postgres://a@{closed}/b?password=hunter2"), ErrorCode::ProviderUnavailable, "is running"),
    ] {
        site.database.url = Some(url.try_into().unwrap());
        let error = site.try_open().await.unwrap_err();
        assert!(error.code == code && error.hint.contains(remedy), "{error:?}");
        assert!(!format!("{error:?} {:?}", site.database).contains("hunter2"));
    }
}
