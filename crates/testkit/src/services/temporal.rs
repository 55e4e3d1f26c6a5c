//! Temporal's development server, which keeps its state in memory.

use std::process::Command;

use super::{Guard, find, free_port, new_folder, wait_until};

#[derive(Debug)]
pub struct Temporal {
    port: u16,
    _guard: Guard,
}

impl Temporal {
    pub fn start(test: &str) -> Option<Self> {
        let (program, port) = (find("temporal", Vec::new(), test)?, free_port());
        let arguments = format!("server start-dev --headless --ip 127.0.0.1 --port {port} --log-level error");
        let _guard = Guard::serve(&new_folder(), &program, &arguments);
        let mut list = Command::new(program);
        list.args(["workflow", "list", "--address", &format!("127.0.0.1:{port}")]);
        wait_until("Temporal is ready", || list.output().is_ok_and(|output| output.status.success()));
        Some(Self { port, _guard })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }
}
