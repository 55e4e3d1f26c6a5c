//! A PostgreSQL server that wants a password.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::{Guard, find, free_port, new_folder};

const SETTINGS: &str =
    "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nmax_connections = 300\nfsync = off";

#[derive(Debug)]
pub struct Postgres {
    programs: PathBuf,
    folder: PathBuf,
    port: u16,
    _guard: Guard,
}

impl Postgres {
    /// It has what an address would have to escape.
    pub const PASSWORD: &str = "p@ss/w%41rd &+";

    pub fn start(test: &str) -> Option<Self> {
        // Debian keeps them off the path.
        let releases = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let initdb = find("initdb", releases.map(|release| release.path().join("bin")).collect(), test)?;
        let programs = initdb.canonicalize().ok()?.parent()?.to_owned();
        let (folder, port) = (new_folder(), free_port());
        let stop = [programs.join("pg_ctl").display().to_string()];
        let _guard = Guard::start(
            unprivileged("sh".into(), &folder),
            &folder,
            "read -r _; \"$1\" stop -D data -m immediate",
            &stop,
        );
        let server = Self { programs, folder, port, _guard };
        std::fs::write(server.folder.join("password"), Self::PASSWORD).expect("a file");
        server.run("initdb", "-D data -U researchx --pwfile password -A md5 -E UTF8 --no-locale --no-sync");
        let settings = format!("{SETTINGS}\nport = {port}\n");
        std::fs::write(server.folder.join("data/postgresql.auto.conf"), settings).expect("a file");
        server.run("pg_ctl", "start -D data -l server.log");
        Some(server)
    }

    /// One server for all the tests of a process that leave it running.
    pub fn shared(test: &str) -> Option<&'static Self> {
        static SERVER: OnceLock<Option<Postgres>> = OnceLock::new();
        SERVER.get_or_init(|| Self::start(test)).as_ref()
    }

    /// Creates an empty database, and gives its address without the password.
    pub fn new_database(&self) -> String {
        let (name, port) = (format!("test_{}", fastrand::u64(..)), self.port);
        self.run("createdb", &format!("-h 127.0.0.1 -p {port} -U researchx {name}"));
        format!("postgres://researchx@127.0.0.1:{port}/{name}")
    }

    /// Runs `sql` in the database at `url`.
    pub fn execute(&self, url: &str, sql: &str) {
        std::fs::write(self.folder.join("statement.sql"), sql).expect("a file");
        self.run("psql", &format!("-v ON_ERROR_STOP=1 -f statement.sql {url}"));
    }

    /// Ends the server as a crash would, and starts it again.
    pub fn restart(&self) {
        self.run("pg_ctl", "restart -D data -l server.log -m immediate");
    }

    fn run(&self, program: &str, arguments: &str) {
        let mut command = unprivileged(self.programs.join(program), &self.folder);
        command.args(arguments.split(' ')).current_dir(&self.folder).env("PGPASSWORD", Self::PASSWORD);
        let output = command.stdin(Stdio::null()).output().expect("a program of PostgreSQL");
        assert!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr));
    }
}

/// PostgreSQL refuses to run as root, so root gives `folder` to nobody and runs it as them.
fn unprivileged(program: PathBuf, folder: &std::path::Path) -> Command {
    let mut command = Command::new(program);
    #[cfg(unix)]
    {
        const NOBODY: u32 = 65_534;
        if std::os::unix::fs::chown(folder, Some(NOBODY), Some(NOBODY)).is_ok() {
            use std::os::unix::process::CommandExt;
            command.uid(NOBODY).gid(NOBODY);
        }
    }
    command
}
