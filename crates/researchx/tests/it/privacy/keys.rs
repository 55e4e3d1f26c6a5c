//! A stored key goes only to its own address, and users' own keys are kept in the vault.

use std::io::{BufRead, BufReader};
use std::process::Command;

use researchx_testkit::model::FakeModel;
use researchx_testkit::scene::{self, QUESTION};
use researchx_testkit::vault::FakeVault;
use serde_json::{Value, json};

use crate::harness::{Product, has_program, text, wait_until};
use crate::models::able;

const NAME: &str = "RESEARCHX_API_KEY";

#[test]
fn listing_models_saves_nothing_and_sends_no_stored_key_to_another_address() {
    let (web, working, other) = (scene::web(), FakeModel::start(able), FakeModel::start(able));
    [&working, &other].iter().for_each(|model| _ = model.list(&["test"]));
    let product = Product::on(&web).set("model.name", "");
    product.text(&["config", "set", "model.base_url", &working.base_url()]);
    for name in [NAME, "OPENAI_API_KEY", "VLLM_API_KEY"] {
        product.call("secrets.set", json!({"name": name, "value": "stored"}));
    }
    let files = || ["secrets.env", "config.toml"].map(|name| std::fs::read(product.path(name)).unwrap());
    let (before, server) = (files(), product.serve(&[]));
    let find = |request: Value| server.client().post("/api/providers/find", request)["providers"][0].clone();

    assert_eq!(find(json!({"base_url": working.base_url()}))["models"], json!(["test"]));
    assert_eq!(working.authorizations(), ["Bearer stored"]);
    for provider in [Value::Null, json!("openai"), json!("vllm")] {
        find(json!({"provider": provider, "base_url": other.base_url()}));
    }
    assert!(!other.other_requests().is_empty() && other.authorizations().is_empty());
    assert_eq!(find(json!({"base_url": other.base_url(), "key": "typed-here"}))["models"], json!(["test"]));
    assert_eq!(files(), before);
    assert!(!product.json(&["log", "list", "--installation"]).to_string().contains("typed-here"));

    // Nor does choosing that address send it.
    product.text(&["init", "--base-url", &other.base_url(), "--model", "test"]);
    product.ask(QUESTION, &[]);
    assert!(!other.calls_to("section").is_empty());
    assert_eq!(other.authorizations(), ["Bearer typed-here"]);
}

/// Stores a key in a file, then has `configure` name a vault. The key must move there, as must a later one go there.
fn own_keys_go_to_the_vault(product: Product, model: &FakeModel, configure: impl Fn(&Product), check: impl Fn(&str)) {
    let product = product.with_model(model);
    let file = || std::fs::read_to_string(product.path("keys-local.env")).unwrap();
    let key_in_use = || {
        product.ask(QUESTION, &[]);
        model.calls().pop().unwrap().authorization
    };
    product.call("keys.set", json!({"name": NAME, "value": "first-key"}));
    assert!(file().contains("first-key"));
    configure(&product);
    for key in ["first-key", "second-key"] {
        if key == "second-key" {
            product.call("keys.set", json!({"name": NAME, "value": key}));
        }
        assert!(!file().contains("-key"), "{}", file());
        assert_eq!(key_in_use(), Some(format!("Bearer {key}")));
        check(key);
    }
    assert_eq!(product.call("keys.list", json!({}))["keys"][0], json!({"name": NAME, "is_set": true, "revision": 2}));
    product.call("keys.delete", json!({"name": NAME}));
    assert_eq!(key_in_use(), None);
}

#[test]
fn own_keys_are_moved_to_openbao_and_kept_there() {
    let (web, model, vault) = (scene::web(), FakeModel::start(able), FakeVault::start());
    own_keys_go_to_the_vault(
        Product::on(&web).env("BAO_TOKEN", "token"),
        &model,
        |product| _ = product.text(&["config", "set", "secrets.openbao.url", &vault.url()]),
        |key| assert_eq!(vault.entries()[format!("researchx/users/local/{NAME}")][NAME], key),
    );
    assert_eq!(vault.entries(), json!({"researchx": {}}));
}

#[test]
fn a_key_that_openbao_will_not_take_is_neither_lost_nor_put_in_a_file() {
    let (web, model, vault) = (scene::web(), FakeModel::start(able), FakeVault::start());
    let product = Product::on(&web).with_model(&model).env("BAO_TOKEN", "token");
    product.call("keys.set", json!({"name": NAME, "value": "first-key"}));
    vault.set_read_only(true);
    let product = product.set("secrets.openbao.url", vault.url());
    assert!(product.call("config.status", json!({}))["warnings"].to_string().contains("still in files"));
    let (_, refusal) = product.failure(&["call", "keys.set", &json!({"name": NAME, "value": "second"}).to_string()]);
    assert!(text(&refusal["error"]["message"]).contains("refused to let the token write"), "{refusal}");
    product.ask(QUESTION, &[]);
    assert_eq!(model.authorizations(), ["Bearer first-key"]);

    vault.set_read_only(false);
    assert_eq!(product.call("config.status", json!({}))["warnings"], json!([]));
    assert!(vault.entries().to_string().contains("first-key"));
}

/// The keyring is a new one, on a bus of its own, so that the user's keyring is never touched.
#[cfg(target_os = "linux")]
#[test]
fn own_keys_are_moved_to_the_keyring_and_kept_there() {
    const TEST: &str = "privacy::keys::own_keys_are_moved_to_the_keyring_and_kept_there";
    const SCRIPT: &str = r#"
        printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 &
        daemon=$!
        trap 'kill $daemon' EXIT
        echo "$DBUS_SESSION_BUS_ADDRESS"
        read -r _"#;
    if !["dbus-run-session", "dbus-send", "gnome-keyring-daemon"].iter().all(|program| has_program(program, TEST)) {
        return;
    }
    let (web, model, home) = (scene::web(), FakeModel::start(able), tempfile::tempdir().unwrap());
    let mut command = Command::new("dbus-run-session");
    command.args(["--", "sh", "-c", SCRIPT]).env_remove("GNOME_KEYRING_CONTROL");
    command.envs(["HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, home.path())));
    // The session ends when its standard input closes, even if this test fails.
    let mut session = command.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let bus = BufReader::new(session.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let product = Product::on(&web).env("DBUS_SESSION_BUS_ADDRESS", bus);
    let question = ["--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.GetNameOwner"];
    wait_until("the keyring is up", || {
        let mut ask = product.program("dbus-send");
        ask.args(["--session", "--print-reply"]).args(question).arg("string:org.freedesktop.secrets");
        ask.output().unwrap().status.success()
    });
    own_keys_go_to_the_vault(
        product,
        &model,
        |product| _ = product.text(&["config", "set", "secrets.keyring", "true"]),
        |_| {},
    );
    session.wait().unwrap();
}
