//! The browser tests rely on this protocol. A test here also has `cargo test` build the binary for them.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

#[test]
fn the_stage_names_only_loopback_echoes_its_orders_and_ends_with_its_input() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_researchx-stage"));
    let mut stage = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    stage.stdin.take().unwrap().write_all(b"hold\nhold\nrelease\n").unwrap();
    let output = String::from_utf8(stage.wait_with_output().unwrap().stdout).unwrap();

    let (opening, echoes) = output.split_once('\n').unwrap();
    assert_eq!(echoes, "hold\nhold\nrelease\n");
    let opening: Value = serde_json::from_str(opening).unwrap();
    let config = opening["config"].as_str().unwrap();
    assert!(config.contains(opening["model"].as_str().unwrap()));
    assert!(config.split("://").skip(1).all(|address| address.starts_with("127.0.0.1:")), "{config}");
}
