//! One fresh data folder and the commands to run in it.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use researchx_core::{Digest, Run};
use researchx_testkit::model::FakeModel;
pub(crate) use researchx_testkit::services::wait_until;
use researchx_testkit::services::{Postgres, S3, find};
use researchx_testkit::web::FakeWeb;
use serde_json::Value;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_researchx");

/// Each is moved to the fake web, so that no test can reach the real one.
const MODEL_PROVIDERS: [&str; 9] =
    ["ollama", "llamacpp", "lmstudio", "vllm", "ollama_cloud", "openai", "anthropic", "gemini", "openrouter"];

/// It has no chat model and no embedded models until it is given them.
pub(crate) struct Product {
    home: tempfile::TempDir,
    environment: Vec<(String, String)>,
}

impl Product {
    /// A product whose every outside service is `web`.
    pub(crate) fn on(web: &FakeWeb) -> Self {
        let product = Self::on_sqlite(web);
        match std::env::var_os("TEST_ON_POSTGRES") {
            Some(_) => product.with_database(&Postgres::shared("TEST_ON_POSTGRES").unwrap().new_database()),
            None => product,
        }
    }

    /// The same, for a test that depends on the database being the data folder's own file.
    pub(crate) fn on_sqlite(web: &FakeWeb) -> Self {
        let product = Self { home: tempfile::tempdir().unwrap(), environment: Vec::new() };
        product.write("config.toml", web.config() + "interval_ms = 0\n");
        let (home, cache) = (product.path(""), product.path("cache"));
        let product = product.env("RESEARCHX_HOME", home.display()).env("RESEARCHX_CACHE", cache.display());
        let product = MODEL_PROVIDERS.iter().fold(product, |product, name| {
            product.set(&format!("model.providers.{name}.base_url"), web.url(&format!("/no-{name}/v1")))
        });
        product.set("embedded.download", false).set("model.name", "none")
    }

    pub(crate) fn with_database(self, url: &str) -> Self {
        self.set("database.url", url).env("RESEARCHX_DATABASE_PASSWORD", Postgres::PASSWORD)
    }

    pub(crate) fn with_bucket(self, server: &S3, prefix: &str) -> Self {
        let product = S3::KEYS.iter().fold(self, |product, (name, key)| product.env(name, key));
        let product = product.set("storage.kind", "s3").set("storage.s3.endpoint", server.url());
        product.set("storage.s3.bucket", S3::BUCKET).set("storage.s3.prefix", prefix)
    }

    /// The model is not probed, so it is asked only what the run asks.
    pub(crate) fn with_model(self, model: &FakeModel) -> Self {
        self.set("model.base_url", model.base_url()).set("model.name", "test").set("model.probe", false)
    }

    /// Puts `model` where the provider `name` is, and leaves the choice of a model to the product.
    pub(crate) fn with_provider(self, name: &str, model: &FakeModel) -> Self {
        self.set(&format!("model.providers.{name}.base_url"), model.base_url()).set("model.name", "")
    }

    /// Uses the real embedded models from the user's cache, downloading them once.
    pub(crate) fn with_embedded_models(self) -> Self {
        self.env("RESEARCHX_CACHE", std::env::var("RESEARCHX_CACHE").unwrap_or_default()).set("embedded.download", true)
    }

    /// Overrides a setting, such as `fetch.timeout_seconds`.
    pub(crate) fn set(self, key: &str, value: impl ToString) -> Self {
        self.env(&format!("RESEARCHX_{}", key.replace('.', "__").to_uppercase()), value)
    }

    pub(crate) fn env(mut self, name: &str, value: impl ToString) -> Self {
        self.environment.push((name.into(), value.to_string()));
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Writes a file under the data folder, which is also where commands run.
    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub(crate) fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        let is_setting =
            |name: &String| name.starts_with("RESEARCHX_") || name.ends_with("_API_KEY") || name.ends_with("_TOKEN");
        std::env::vars().map(|(name, _)| name).filter(is_setting).for_each(|name| _ = command.env_remove(name));
        command.envs(self.environment.iter().cloned()).current_dir(self.home.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn start(&self, arguments: &[&str]) -> Child {
        self.program(BINARY).args(arguments).spawn().unwrap()
    }

    pub(crate) fn output(&self, arguments: &[&str]) -> Output {
        self.start(arguments).wait_with_output().unwrap()
    }

    /// The standard output of a command that must succeed.
    pub(crate) fn text(&self, arguments: &[&str]) -> String {
        let output = self.output(arguments);
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{arguments:?} failed:\n{stdout}\n{stderr}");
        stdout
    }

    pub(crate) fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// The JSON of a command that must fail, with its exit code.
    pub(crate) fn failure(&self, arguments: &[&str]) -> (i32, Value) {
        let output = self.output(&[arguments, &["--json"]].concat());
        let json: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(
            !output.status.success() && ["code", "message", "hint"].iter().all(|key| json["error"][key].is_string()),
            "{json}"
        );
        (output.status.code().unwrap(), json)
    }

    /// The run that a command gives, once every quote has been found at its offsets in its snapshot.
    pub(crate) fn run(&self, arguments: &[&str]) -> Run {
        let run: Run = serde_json::from_value(self.json(arguments)).unwrap();
        for source in run.cited_sources() {
            let text = self.text(&["snapshot", source.sha256.as_str()]);
            assert_eq!(Digest::of(&text), source.sha256);
            for citation in run.citations().filter(|citation| citation.source == source.id) {
                assert_eq!(text[citation.start..citation.end], citation.quote);
            }
        }
        run
    }

    /// Performs an action by name.
    pub(crate) fn call(&self, action: &str, input: Value) -> Value {
        self.json(&["call", action, &input.to_string()])
    }

    /// The turn of a message, once every quote has been found at its offsets in its snapshot.
    pub(crate) fn chat(&self, message: &str, options: &[&str]) -> Value {
        let turn = self.json(&[&["chat", message], options].concat());
        let place = self.json(&["chats", "show", text(&turn["chat"])])["workspace"].clone();
        for quote in list(&turn["claims"]).iter().flat_map(|claim| list(&claim["quotes"])) {
            let snapshot = self.text(&["snapshot", text(&quote["sha256"]), "--workspace", text(&place)]);
            let [start, end] = ["start", "end"].map(|name| quote[name].as_u64().unwrap() as usize);
            assert_eq!(quote["quote"], snapshot[start..end]);
        }
        turn
    }

    /// Puts each of the scene's pages in the collection `filters`.
    pub(crate) fn with_library(self) -> Self {
        for (path, title, paragraphs) in researchx_testkit::scene::PAGES {
            self.write(&format!("docs{path}.md"), format!("# {title}\n\n{}\n", paragraphs.join("\n\n")));
        }
        self.json(&["library", "add", "docs", "--collection", "filters"]);
        self
    }

    pub(crate) fn ask(&self, question: &str, options: &[&str]) -> Run {
        self.run(&[&["ask", question], options].concat())
    }

    /// The summary of the newest run, or null.
    pub(crate) fn latest(&self) -> Value {
        self.json(&["runs", "list"])["runs"][0].clone()
    }

    pub(crate) fn latest_id(&self) -> String {
        self.latest()["id"].as_str().unwrap().to_owned()
    }
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value:#} is no string"))
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value:#} is no list"))
}

/// Whether `program` is installed. A test that needs a missing one is skipped by name, except in CI.
pub(crate) fn has_program(program: &str, test: &str) -> bool {
    find(program, Vec::new(), test).is_some()
}

pub(crate) fn assert_warns(run: &Run, words: &str) {
    assert!(run.warnings.iter().any(|warning| warning.contains(words)), "no `{words}` in {:#?}", run.warnings);
}
