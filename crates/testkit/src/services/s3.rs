//! SeaweedFS, as an S3 service that checks signatures.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::OnceLock;
use std::time::Duration;

use serde_json::json;

use super::{Guard, find, free_port, new_folder, wait_until};

#[derive(Debug)]
pub struct S3 {
    port: u16,
    _guard: Guard,
}

impl S3 {
    pub const BUCKET: &str = "research";
    pub const KEYS: [(&str, &str); 2] = [("AWS_ACCESS_KEY_ID", "tester"), ("AWS_SECRET_ACCESS_KEY", "s3-key-7f3a1c")];

    /// One server for all the tests of a process. Each should use a prefix of its own.
    pub fn shared(test: &str) -> Option<&'static Self> {
        static SERVER: OnceLock<Option<S3>> = OnceLock::new();
        SERVER.get_or_init(|| Self::start(test)).as_ref()
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    fn start(test: &str) -> Option<Self> {
        let (program, folder) = (find("weed", Vec::new(), test)?, new_folder());
        let credentials = json!([{"accessKey": Self::KEYS[0].1, "secretKey": Self::KEYS[1].1}]);
        let users = json!({"identities": [{"name": "tester", "credentials": credentials, "actions": ["Read", "Write", "List"]}]});
        std::fs::write(folder.join("users.json"), users.to_string()).expect("a file");
        let [master, volume, filer, port] = [(); 4].map(|()| free_port());
        let ports = [("master", master), ("volume", volume), ("filer", filer), ("s3", port)]
            .map(|(part, port)| format!("-{part}.port={port} -{part}.port.grpc={}", free_port()));
        let arguments = format!(
            "server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.peers=none -master.telemetry=false -volume.max=20 \
             -master.volumeSizeLimitMB=64 -volume.minFreeSpace=0 -filer -filer.localSocket=filer.sock -s3 \
             -s3.config=users.json -s3.localSocket=s3.sock -s3.port.iceberg=0 {}",
            ports.join(" ")
        );
        let _guard = Guard::serve(&folder, &program, &arguments);
        wait_until("SeaweedFS has a volume", || answer(master, "GET /dir/status HTTP/1.0\r\n\r\n").contains("\"Url\""));
        // A bucket is a folder of the filer's.
        let first_file = format!("PUT /buckets/{}/ready HTTP/1.0\r\ncontent-length: 1\r\n\r\n.", Self::BUCKET);
        wait_until("SeaweedFS takes files", || answer(filer, &first_file).contains(" 201 "));
        wait_until("SeaweedFS serves S3", || answer(port, "GET /status HTTP/1.0\r\n\r\n").contains(" 200 "));
        Some(Self { port, _guard })
    }
}

/// What comes within a second, since not every port closes after its answer. Empty if there is none.
fn answer(port: u16, request: &str) -> String {
    let mut answer = String::new();
    let _ = TcpStream::connect(("127.0.0.1", port)).and_then(|mut socket| {
        socket.set_read_timeout(Some(Duration::from_secs(1)))?;
        socket.write_all(request.as_bytes())?;
        socket.read_to_string(&mut answer)
    });
    answer
}
