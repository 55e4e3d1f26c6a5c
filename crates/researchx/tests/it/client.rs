//! A running `researchx serve`, and clients of it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use crate::harness::{BINARY, Product, wait_until};

pub(crate) const PASSWORD: &str = "correct horse battery";

pub(crate) struct Served {
    pub(crate) process: Child,
    pub(crate) url: String,
}

impl Product {
    pub(crate) fn serve(&self, options: &[&str]) -> Served {
        let mut command = self.program(BINARY);
        let mut process = command.args(["serve", "--port", "0"]).args(options).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Served { process, url: line[line.find("http://").unwrap()..].trim().into() }
    }

    /// Runs a command that reads [`PASSWORD`] from standard input.
    pub(crate) fn with_password(&self, arguments: &[&str]) {
        let mut process = self.program(BINARY).args(arguments).stdin(Stdio::piped()).spawn().unwrap();
        writeln!(process.stdin.take().unwrap(), "{PASSWORD}").unwrap();
        let output = process.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

impl Served {
    pub(crate) fn client(&self) -> Client {
        Client { url: self.url.clone(), headers: Vec::new() }
    }

    pub(crate) fn log_in(&self, name: &str) -> Client {
        let reply = self.client().send("post", "/api/session", json!({"name": name, "password": PASSWORD}));
        assert_eq!(reply.status, 200, "{}", reply.text());
        self.client().with("cookie", reply.header("set-cookie").split(';').next().unwrap())
    }

    pub(crate) fn terminate(&self) {
        assert!(Command::new("kill").arg(self.process.id().to_string()).status().unwrap().success());
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

#[derive(Clone)]
pub(crate) struct Client {
    url: String,
    headers: Vec<(String, String)>,
}

pub(crate) struct Answer {
    pub(crate) status: u16,
    headers: HeaderMap,
    pub(crate) body: Vec<u8>,
}

impl Answer {
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("{} {}", self.status, self.text()))
    }

    pub(crate) fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text());
        self.json()
    }

    /// The status and code of a failure, which must have the one shape of all errors.
    pub(crate) fn refusal(&self) -> (u16, String) {
        let error = &self.json()["error"];
        assert!(self.status >= 400 && error["message"].is_string() && error["hint"].is_string(), "{}", self.text());
        (self.status, error["code"].as_str().unwrap().into())
    }
}

impl Client {
    pub(crate) fn with(&self, name: &str, value: &str) -> Self {
        Self { headers: [self.headers.clone(), vec![(name.into(), value.into())]].concat(), url: self.url.clone() }
    }

    pub(crate) fn send_bytes(&self, method: &str, path: &str, body: impl Into<Vec<u8>>) -> Answer {
        static RUNTIME: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());
        static HTTP: LazyLock<reqwest::Client> =
            LazyLock::new(|| researchx_http::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap());
        RUNTIME.block_on(async {
            let request = HTTP.request(method.to_uppercase().parse().unwrap(), format!("{}{path}", self.url));
            let request = self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
            let response = request.body(body.into()).send().await.unwrap();
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            Answer { status, headers, body: response.bytes().await.unwrap().into() }
        })
    }

    pub(crate) fn send(&self, method: &str, path: &str, body: Value) -> Answer {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.with("content-type", "application/json").send_bytes(method, path, body)
    }

    pub(crate) fn fetch(&self, path: &str) -> Answer {
        self.with("accept", "application/json").send_bytes("get", path, "")
    }

    pub(crate) fn get(&self, path: &str) -> Value {
        self.fetch(path).ok()
    }

    pub(crate) fn post(&self, path: &str, body: Value) -> Value {
        self.send("post", path, body).ok()
    }

    /// Starts a run that needs no approval, and gives its path.
    pub(crate) fn start(&self, question: &str) -> String {
        path_of(&self.post("/api/runs", json!({"question": question, "approve": true})))
    }

    pub(crate) fn status(&self, run: &str) -> String {
        self.get(run)["status"].as_str().unwrap().into()
    }

    /// The run at the path `run`, once it has `status`.
    pub(crate) fn reaches(&self, run: &str, status: &str) -> Value {
        wait_until(&format!("{run} is {status}"), || {
            let now = self.get(run);
            assert!(now["status"] == status || now["phase"] != "done", "{now:#}");
            now["status"] == status
        });
        self.get(run)
    }

    /// An event stream, read straight from its socket so that it can be left unread or cut off.
    pub(crate) fn stream(&self, run: &str) -> Stream {
        self.open("GET", &format!("{run}/events"))
    }

    /// Sends the head of a request, and no body.
    pub(crate) fn open(&self, method: &str, path: &str) -> Stream {
        let host = self.url.trim_start_matches("http://");
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut socket = TcpStream::connect(host).unwrap();
        write!(socket, "{method} {path} HTTP/1.0\r\nhost: {host}\r\n{headers}\r\n").unwrap();
        Stream(BufReader::new(socket))
    }
}

pub(crate) struct Stream(BufReader<TcpStream>);

impl Stream {
    /// The lines up to the first that starts with `start`.
    pub(crate) fn until(&mut self, start: &str) -> String {
        let mut text = String::new();
        loop {
            let from = text.len();
            assert!(self.0.read_line(&mut text).unwrap() > 0, "no `{start}` in {text}");
            if text[from..].starts_with(start) {
                return text;
            }
        }
    }

    pub(crate) fn rest(mut self) -> String {
        let mut text = String::new();
        self.0.read_to_string(&mut text).unwrap();
        text
    }
}

pub(crate) fn path_of(run: &Value) -> String {
    format!("/api/runs/{}", run["id"].as_str().unwrap())
}

/// One field of each item of a list.
pub(crate) fn each(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

pub(crate) fn code(status: u16, code: &str) -> (u16, String) {
    (status, code.into())
}
