use researchx_core::ErrorCode;

use crate::desk::{Desk, NOTES, NOTHING, counts};

async fn filled() -> Desk {
    let desk = Desk::new().await;
    desk.write("docs/pump.md", "# Pump\n\nThe impeller is bronze.");
    desk.write("docs/old/valve.md", "# Valve\n\nThe seat is brass.");
    desk.write_records("docs/parts.jsonl", &[("a", "A gasket."), ("b", "A flange.")]);
    desk.add("docs").await;
    desk
}

#[tokio::test]
async fn what_is_taken_out_stays_out_until_it_is_added_again() {
    let desk = filled().await;
    let targets = [desk.sources(&["docs/old"]), vec!["pump".into(), "a".into()]].concat();
    assert_eq!(desk.library.remove(NOTES, &targets).await.unwrap().removed, 3);
    assert_eq!(desk.found("bronze brass gasket").await, NOTHING);
    assert_eq!(counts(&desk.sync().await), [0, 0, 1, 0]);
    assert_eq!(desk.library.show(NOTES, 0, 10).await.unwrap().excluded.len(), 3);

    assert_eq!(desk.add("docs/old/valve.md").await.added, 1);
    assert_eq!(counts(&desk.add("docs").await), [2, 0, 2, 0]);
    assert_eq!(desk.library.show(NOTES, 0, 10).await.unwrap().excluded, NOTHING);
}

#[tokio::test]
async fn a_source_that_is_taken_out_is_forgotten_and_its_files_stay() {
    let desk = filled().await;
    assert_eq!(desk.library.remove(NOTES, &desk.sources(&["docs"])).await.unwrap().removed, 4);
    let shown = desk.library.show(NOTES, 0, 10).await.unwrap();
    assert_eq!((shown.sources, shown.excluded), (vec![], vec![]));
    assert_eq!(counts(&desk.sync().await), [0; 4]);
    assert!(desk.path("docs/pump.md").exists());
}

#[tokio::test]
async fn one_unknown_or_ambiguous_name_and_nothing_is_taken_out() {
    let desk = filled().await;
    desk.write("docs/spare.md", "# Pump\n\nA spare.");
    desk.sync().await;
    for (name, code) in [("hose", ErrorCode::NotFound), ("Pump", ErrorCode::InvalidInput)] {
        assert_eq!(desk.library.remove(NOTES, &["Valve".into(), name.into()]).await.unwrap_err().code, code);
    }
    assert_eq!(desk.held().await.len(), 5);
}

#[tokio::test]
async fn a_deleted_collection_leaves_nothing_to_its_namesake() {
    let desk = filled().await;
    let other = desk.reopened().await;
    assert_eq!(other.found("impeller").await, ["pump.md"]);
    assert_eq!(desk.library.remove_collection(NOTES).await.unwrap().removed, 4);
    assert_eq!(other.library.require(NOTES).await.unwrap_err().code, ErrorCode::NotFound);

    desk.add("docs/parts.jsonl").await;
    assert_eq!(other.found("impeller gasket").await, ["a"]);
}
