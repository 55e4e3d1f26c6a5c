//! The contract suite of the secrets slot, which every back end passes, and what is peculiar to each.

use std::sync::Arc;
use std::time::Duration;

use researchx_core::ErrorCode;
use researchx_store::{EnvFile, EnvSecrets, Layered, OpenBao, OpenBaoSettings, Secrets};
use researchx_testkit::web::{FakeWeb, Fault};
use secrecy::ExposeSecret;
use serde_json::json;

const ENTRY: &str = "/v1/secret/data/researchx";
const TOKEN: &str = "s.t0ken";

/// `secrets` holds `KEY` = " s3cret " and `BLANK` = " ".
async fn keeps_the_contract(secrets: &dyn Secrets) {
    assert_eq!(read(secrets, "KEY").await.unwrap(), "s3cret");
    for name in ["BLANK", "MISSING"] {
        assert_eq!(read(secrets, name).await, None);
    }
    let shown = format!("{secrets:?}");
    assert!(!shown.contains("s3cret") && !shown.contains(TOKEN), "{shown}");
}

async fn read(secrets: &dyn Secrets, name: &str) -> Option<String> {
    secrets.get(name).await.unwrap().map(|secret| secret.expose_secret().to_owned())
}

fn environment(variables: &[(&str, &str)]) -> Arc<dyn Secrets> {
    Arc::new(EnvSecrets::new(variables.iter().map(|&(name, value)| (name.into(), value.into()))))
}

fn openbao(web: &FakeWeb, variables: &[(&str, &str)]) -> OpenBao {
    let settings = OpenBaoSettings { url: Some(web.url("/")), namespace: Some("team".into()), ..Default::default() };
    OpenBao::new(&settings, Layered(vec![environment(variables)])).unwrap().unwrap()
}

#[tokio::test]
async fn the_environment_keeps_the_contract() {
    keeps_the_contract(&*environment(&[("KEY", " s3cret\n"), ("BLANK", " ")])).await;
}

#[tokio::test]
async fn a_file_keeps_the_contract_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let file = EnvFile::new(folder.path().join("secrets.env"));
    assert_eq!(read(&file, "KEY").await, None);
    let text = "\u{feff}# Keys\r\nKEY=old\r\n\r\nexport KEY = ' s3cret ' # new\r\nBLANK=\" \"";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        std::fs::write(file.path(), bytes).unwrap();
        keeps_the_contract(&file).await;
    }
    std::fs::write(file.path(), "A=1\nKEY s3cret\n").unwrap();
    let error = file.get("A").await.unwrap_err();
    assert!(error.message.contains("line 2") && !error.message.contains("s3cret"), "{error}");
}

#[tokio::test]
async fn a_file_is_private_and_gives_back_what_was_put_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = EnvFile::new(folder.path().join("secrets.env"));
    std::fs::write(file.path(), "# Mine\nexport KEY=old\nKEY_2=kept").unwrap();
    for secret in ["plain", r#"a$HOME b"c'd\e #f"#, r"ends\"] {
        file.put("KEY", Some(&secret.into())).unwrap();
        assert_eq!(read(&file, "KEY").await.unwrap(), secret);
    }
    file.put("KEY", None).unwrap();
    assert_eq!(std::fs::read_to_string(file.path()).unwrap(), "# Mine\nKEY_2=kept\n");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.path().metadata().unwrap()) & 0o777, 0o600);
}

#[tokio::test]
async fn openbao_keeps_the_contract_in_one_request() {
    let web = FakeWeb::start();
    let entry = json!({"data": {"data": {"KEY": " s3cret ", "BLANK": " "}, "metadata": {"version": 2}}});
    web.fault(ENTRY, Fault::reply(200, &[], entry.to_string()));
    keeps_the_contract(&openbao(&web, &[("VAULT_TOKEN", TOKEN)])).await;
    let [request] = &web.requests()[..] else { panic!("{:?}", web.requests()) };
    assert_eq!(request.header("authorization"), Some(&*format!("Bearer {TOKEN}")));
    assert_eq!((request.header("x-vault-namespace"), request.header("x-vault-request")), (Some("team"), Some("true")));
}

#[tokio::test]
async fn each_failure_of_openbao_is_told_apart() {
    let web = FakeWeb::start();
    assert_eq!(openbao(&web, &[]).get("KEY").await.unwrap_err().code, ErrorCode::MissingCredentials);
    for (status, body, said) in [
        (403, json!({"errors": [format!("bad token {TOKEN}")]}), "refused the token"),
        (404, json!({"errors": []}), "no such entry"),
        (404, json!({"data": {"data": null, "metadata": {"destroyed": true}}}), "deleted"),
        (503, json!({"errors": ["Vault is sealed"]}), "sealed"),
        (307, json!({}), "redirected"),
        (200, json!({"data": {"KEY": "s3cret"}}), "versioned secret"),
    ] {
        web.heal(ENTRY);
        web.fault(ENTRY, Fault::reply(status, &[("location", "/elsewhere")], body.to_string()));
        let error = openbao(&web, &[("BAO_TOKEN", TOKEN)]).get("KEY").await.unwrap_err();
        assert!(error.message.contains(said), "{error}");
        assert!(!error.message.contains(TOKEN) && !error.message.contains("s3cret"), "{error}");
    }
    assert_eq!(web.hits("/elsewhere"), 0);
}

#[tokio::test]
async fn a_reply_of_openbao_is_read_up_to_its_size() {
    let (web, entry) = (FakeWeb::start(), json!({"data": {"data": {"KEY": "s3cret"}}}).to_string());
    let sending = |bytes: usize| {
        web.fault(ENTRY, Fault::reply(200, &[], " ".repeat(bytes - entry.len()) + &entry));
        openbao(&web, &[("BAO_TOKEN", TOKEN)])
    };
    assert_eq!(read(&sending(1 << 20), "KEY").await.unwrap(), "s3cret");
    let error = sending((1 << 20) + 1).get("KEY").await.unwrap_err();
    assert!(error.code == ErrorCode::LimitExceeded && error.message.contains("limit of 1 MiB"), "{error}");
}

#[tokio::test]
async fn openbao_is_not_waited_for_past_ten_seconds() {
    let web = FakeWeb::start();
    web.fault(ENTRY, Fault::Delay(Duration::from_secs(11)));
    assert_eq!(openbao(&web, &[("BAO_TOKEN", TOKEN)]).get("KEY").await.unwrap_err().code, ErrorCode::ProviderTimeout);
}

#[tokio::test]
async fn a_later_layer_is_asked_only_for_what_earlier_ones_lack() {
    let web = FakeWeb::start();
    let layers = Layered(vec![environment(&[("KEY", "near")]), Arc::new(openbao(&web, &[("BAO_TOKEN", TOKEN)]))]);
    assert_eq!(layers.find("KEY").await.unwrap().unwrap().1, "environment");
    assert!(web.requests().is_empty());
    assert_eq!(layers.get("OTHER").await.unwrap_err().code, ErrorCode::NotFound);
}

/// It runs itself again on a bus of its own with a new keyring, so that the user's keyring is never touched.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_keyring_keeps_the_contract() {
    use std::io::Write;
    use std::process::Command;

    use researchx_store::Keyring;

    const NAME: &str = "secrets::the_keyring_keeps_the_contract";
    const IS_CHILD: &str = "RESEARCHX_TEST_ON_OWN_BUS";
    if std::env::var_os(IS_CHILD).is_some() {
        for (name, secret) in [("KEY", "old"), ("KEY", " s3cret "), ("BLANK", " "), ("MISSING", "for now")] {
            Keyring.put(name, Some(&secret.into())).await.unwrap();
        }
        Keyring.put("MISSING", None).await.unwrap();
        return keeps_the_contract(&Keyring).await;
    }
    for program in ["dbus-run-session", "dbus-send", "gnome-keyring-daemon"] {
        if !std::env::split_paths(&std::env::var_os("PATH").unwrap()).any(|folder| folder.join(program).is_file()) {
            assert!(std::env::var("CI").as_deref() != Ok("true"), "{NAME} needs {program}");
            return writeln!(std::io::stderr(), "skipped {NAME}: {program} is not installed").unwrap();
        }
    }
    let script = r#"
        printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 &
        daemon=$!
        trap 'kill $daemon' EXIT
        until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner \
            string:org.freedesktop.secrets >/dev/null 2>&1; do kill -0 $daemon || exit 1; sleep 0.05; done
        "$@""#;
    let home = tempfile::tempdir().unwrap();
    let mut child = Command::new("dbus-run-session");
    child.args(["--", "sh", "-c", script, "sh"]).arg(std::env::current_exe().unwrap()).args(["--exact", NAME]);
    child.envs(["HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, home.path())));
    let output = child.env_remove("GNOME_KEYRING_CONTROL").env(IS_CHILD, "1").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}
