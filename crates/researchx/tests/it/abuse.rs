//! Kills, a full disk, a locked or damaged database, and pages that never end.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use researchx_testkit::model::{FakeModel, Reply};
use researchx_testkit::scene::{self, QUESTION};
use researchx_testkit::web::Fault;
use serde_json::{Value, json};

use crate::client::each;
use crate::harness::{BINARY, Product, has_program, list, text};

fn assert_whole(product: &Product) {
    let checks = product.call("doctor.run", json!({"slot": "storage", "deep": true}))["checks"].clone();
    assert!(each(&checks, "health").iter().all(|health| health == "ok"), "{checks:#}");
}

#[test]
fn a_hundred_kills_lose_nothing_that_was_acknowledged() {
    let (web, mut random) = (scene::web(), fastrand::Rng::with_seed(11));
    let model = FakeModel::start(|call| Reply::After(Duration::from_millis(30), Box::new(scene::scholar(call))));
    let product = Product::on(&web).with_model(&model).set("memory.scope", "off");
    (0..150)
        .for_each(|n| product.write(&format!("docs/{n}.md"), format!("# Well {n}\n\nWell {n} is {n} metres deep.")));
    let upkeep = |which: usize, name: &str| {
        product.start([&["library", "add", "docs", "--collection", name][..], &["backup", name], &["gc"]][which])
    };
    // So that a kill falls within its command, on a machine of any speed.
    let lengths = [0, 1, 2].map(|which| {
        let start = Instant::now();
        assert!(upkeep(which, "whole").wait().unwrap().success());
        start.elapsed()
    });
    let (mut seen, mut tasks, mut in_mid_run) = (Vec::<(String, Vec<Value>)>::new(), 0, 0);
    for kill in 0..100 {
        if kill % 5 == 4 {
            let mut process = upkeep(kill % 3, &if kill % 3 == 0 { "wells".into() } else { format!("{kill}.zip") });
            std::thread::sleep(lengths[kill % 3].mul_f64(random.f64()));
            let _ = (process.kill(), process.wait());
            continue;
        }
        let server = product.serve(&[]);
        let client = server.client();
        if kill % 5 == 0 {
            seen.push((client.start(&format!("{QUESTION} (case {kill})")), Vec::new()));
        }
        std::thread::sleep(Duration::from_millis(random.u64(..150)));
        for (run, events) in seen.iter_mut().rev().take(3) {
            let now = list(&client.get(&format!("{run}/events"))["events"]).to_vec();
            assert!(now.starts_with(events));
            *events = now;
        }
        client.post("/api/tasks", json!({"title": format!("Task {kill}")}));
        tasks += 1;
        drop(server);
        let phases = each(&product.json(&["runs", "list"])["runs"], "phase");
        in_mid_run += usize::from(phases.iter().any(|phase| phase != "planning" && phase != "done"));
    }
    assert!(in_mid_run >= 10, "only {in_mid_run} kills fell within a run");

    let server = product.serve(&[]);
    let client = server.client();
    for (run, events) in &seen {
        assert_eq!(client.reaches(run, "completed")["outcome"], "answered");
        let all = list(&client.get(&format!("{run}/events"))["events"]).to_vec();
        assert!(all.starts_with(events) && all.iter().zip(1..).all(|(event, seq)| event["seq"] == seq));
    }
    assert_eq!(list(&client.get("/api/tasks")["tasks"]).len(), tasks);
    product.json(&["library", "add", "docs", "--collection", "wells"]);
    assert_eq!(each(&product.json(&["library", "list"])["collections"], "documents"), [150, 150]);
    assert!(product.text(&["library", "search", "well 77", "--collection", "wells"]).contains("77 metres"));
    assert_whole(&product);
    for backup in (0..100).map(|kill| product.path(&format!("{kill}.zip"))).filter(|backup| backup.exists()) {
        Product::on(&web).text(&["restore", backup.to_str().unwrap()]);
    }
}

/// On a small disk of its own, it fills all but some KiB before each command. It prints each exit code and output.
const SQUEEZE: &str = r#"
    mkdir disk && mount -t tmpfs -o size=16m tmpfs disk && cp config.toml disk || exit
    export RESEARCHX_HOME=$PWD/disk
    say() { output=$("$0" "$@" --json 2>/dev/null); printf '%s %s\n' $? "$output"; }
    say ask "$1"
    for free in 0 40 100 200 400 700; do
        head -c "${free}k" /dev/zero >disk/spare; cat /dev/zero >disk/filler 2>/dev/null; rm disk/spare
        say ask "$1 ($free)"; say library add docs --collection "c$free"; say backup "disk/$free.zip"; say config set queue.attempts 2
        rm disk/filler
    done
    cp -r disk/* ."#;

#[test]
fn a_full_disk_is_named_and_the_work_goes_on_once_there_is_room() {
    let web = scene::web();
    let product = Product::on_sqlite(&web).set("memory.scope", "off");
    if !has_program("unshare", "the full disk") {
        return;
    }
    product.write("docs/a.md", "# Wells\n\nThe well is 12 metres deep.");
    let output = product.program("unshare").args(["-rm", "sh", "-c", SQUEEZE, BINARY, QUESTION]).output().unwrap();
    if output.stdout.is_empty() {
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            b"skipped the full disk: this system allows no private mounts\n",
        );
        return;
    }
    let mut refusals = 0;
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let (code, json) = line.split_once(' ').unwrap();
        let error = serde_json::from_str::<Value>(json).unwrap_or_else(|_| panic!("{line}"))["error"].clone();
        assert!(code == "0" || text(&error["hint"]).contains("disk space"), "{line}");
        refusals += usize::from(code != "0");
    }
    assert!(refusals >= 5);
    for id in each(&product.json(&["runs", "list"])["runs"], "id") {
        assert!(product.run(&["runs", "resume", text(&id)]).summary.contains("94%"));
    }
    product.json(&["library", "add", "docs", "--collection", "c100"]);
    assert!(product.text(&["library", "search", "well", "--collection", "c100"]).contains("12 metres"));
    assert_whole(&product);
}

#[test]
fn a_database_that_another_program_has_locked_can_be_read_and_says_why_not_written() {
    let (web, script) = (
        scene::web(),
        "import sqlite3; d = sqlite3.connect('researchx.db'); d.execute('BEGIN IMMEDIATE'); print(flush=True); input()",
    );
    let product = Product::on_sqlite(&web).with_database("");
    if !has_program("python3", "the locked database") {
        return;
    }
    let run = product.ask(QUESTION, &[]);
    let mut holder = product.program("python3").args(["-c", script]).stdin(Stdio::piped()).spawn().unwrap();
    BufReader::new(holder.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(product.run(&["runs", "show", run.id.as_str()]).report, run.report);
    assert!(text(&product.failure(&["tasks", "add", "Wait"]).1["error"]["hint"]).contains("has it locked"));
    holder.wait().unwrap();
    product.json(&["tasks", "add", "Go on"]);
}

#[test]
fn a_damaged_database_gives_errors_and_never_a_wrong_report() {
    let (web, mut random) = (scene::web(), fastrand::Rng::with_seed(3));
    let product = Product::on_sqlite(&web).with_database("");
    let run = product.ask(QUESTION, &[]);
    product.text(&["backup", "whole.zip"]);
    let clean = Product::on(&web).with_database("");
    clean.text(&["restore", product.path("whole.zip").to_str().unwrap()]);
    let fold = "import sqlite3; sqlite3.connect('researchx.db').execute('PRAGMA wal_checkpoint(TRUNCATE)')";
    if !has_program("python3", "the damaged database") {
        return;
    }
    assert!(clean.program("python3").args(["-c", fold]).status().unwrap().success());
    let whole = std::fs::read(clean.path("researchx.db")).unwrap();
    for round in 0..12 {
        let (mut bytes, page) = (whole.clone(), random.usize(..whole.len() / 4096) * 4096);
        match round % 3 {
            0 => bytes.truncate(page.max(4096)),
            1 => bytes[page..page + 4096].fill(0),
            _ => random.fill(&mut bytes[page..page + 4096]),
        }
        ["researchx.db-wal", "researchx.db-shm"].iter().for_each(|name| drop(std::fs::remove_file(clean.path(name))));
        clean.write("researchx.db", bytes);
        let shown: Value =
            serde_json::from_slice(&clean.output(&["runs", "show", run.id.as_str(), "--json"]).stdout).unwrap();
        assert!(shown["report"] == run.report || text(&shown["error"]["hint"]).contains("backup"), "{shown}");
        let doctor = clean.output(&["call", "doctor.run", r#"{"slot": "storage", "deep": true}"#, "--json"]);
        assert!(String::from_utf8_lossy(&doctor.stdout).contains("backup"), "round {round}: {doctor:?}");
    }
}

#[test]
fn pages_that_are_endless_dripping_looping_or_huge_cost_only_themselves() {
    let web = scene::web();
    web.fault("/cost", Fault::Endless);
    web.fault("/wells", Fault::Drip);
    web.fault("/history", Fault::Redirect("/history".into()));
    web.fault("/limits", Fault::Body("<div>".repeat(1_000_000)));
    let product = Product::on(&web).set("fetch.timeout_seconds", 8);
    let run = product.ask(QUESTION, &[]);
    assert!(run.summary.contains("94%") && run.unread.len() == 4, "{:#?}", run.unread);
    // A run passes over a slow page, but an audit waits for each until it meets its limit.
    let limits = [("/cost", "fetch.max_bytes"), ("/wells", "8 s"), ("/history", "redirects"), ("/limits", "limit")];
    product.write("report.md", limits.map(|(path, _)| format!("Lead fell [here]({}).", web.url(path))).join("\n\n"));
    let audit = product.run(&["audit", "report.md"]);
    for (path, limit) in limits {
        let is_named = audit.unread.iter().any(|page| page.url == web.url(path) && page.reason.contains(limit));
        assert!(is_named, "{path}: {:#?}", audit.unread);
    }
}
