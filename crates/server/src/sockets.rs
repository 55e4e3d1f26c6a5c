//! Which user of this machine owns a connection on loopback. TCP does not say, so each system is asked in its own way.

use std::net::{IpAddr, SocketAddr};

use tokio::process::Command;

const ROOT: u32 = 0;
/// The kernel's list of sockets is not read at one instant, so a reading can miss one while others open and close.
const READINGS: usize = 3;

/// Whether the socket from `client` to `server`, which is this process, belongs to this process's user. If the system
/// cannot tell, it does not.
pub(crate) async fn is_own(client: SocketAddr, server: SocketAddr) -> bool {
    for _ in 0..READINGS {
        let answer = match std::env::consts::OS {
            "linux" => by_proc(client, server).await,
            "windows" => by_netstat(client, server).await,
            _ => by_lsof(client, server).await,
        };
        if let Some(is_own) = answer {
            return is_own;
        }
    }
    false
}

/// Root passes too, since it can read the user's files anyway.
async fn by_proc(client: SocketAddr, server: SocketAddr) -> Option<bool> {
    // A kernel without IPv6 has no second list.
    let mut sockets = tokio::fs::read_to_string("/proc/net/tcp").await.unwrap_or_default();
    sockets += &tokio::fs::read_to_string("/proc/net/tcp6").await.unwrap_or_default();
    let (caller, own) = owner(&sockets, client, server).zip(owner(&sockets, server, client))?;
    Some(caller == own || caller == ROOT)
}

/// The user id of the socket that leads from `from` to `to`, in the format of `/proc/net/tcp`.
fn owner(sockets: &str, from: SocketAddr, to: SocketAddr) -> Option<u32> {
    sockets.lines().find_map(|line| {
        let fields: Vec<_> = line.split_whitespace().collect();
        let [_, local, remote, _, _, _, _, user, _, inode, ..] = fields[..] else { return None };
        // A socket that its process has closed has no inode, and may be listed as root's whoever made it.
        let is_wanted = inode != "0" && address(local)? == from && address(remote)? == to;
        is_wanted.then(|| user.parse().ok())?
    })
}

/// Reads an address such as `0100007F:1EC6`, whose words of 32 bits are in the machine's byte order.
fn address(text: &str) -> Option<SocketAddr> {
    let (host, port) = text.split_once(':')?;
    let mut bytes = Vec::new();
    for start in (0..host.len()).step_by(8) {
        bytes.extend(u32::from_str_radix(host.get(start..start + 8)?, 16).ok()?.to_ne_bytes());
    }
    let host = match <[u8; 4]>::try_from(bytes.as_slice()) {
        Ok(four) => IpAddr::from(four),
        Err(_) => IpAddr::from(<[u8; 16]>::try_from(bytes).ok()?),
    };
    Some(canonical(SocketAddr::new(host, u16::from_str_radix(port, 16).ok()?)))
}

/// `lsof` gives a line `uUSER` for each process, and after it a line `nFROM->TO` for each of its sockets. It cannot see
/// the processes of other users.
async fn by_lsof(client: SocketAddr, server: SocketAddr) -> Option<bool> {
    // macOS keeps it in a folder that a service's PATH may lack.
    let program = if cfg!(target_os = "macos") { "/usr/sbin/lsof" } else { "lsof" };
    let listing = output(program, &["-nP", "-Fun", &format!("-iTCP:{}", client.port())]).await?;
    let owner = |from: SocketAddr, to: SocketAddr| {
        let (before, _) = listing.split_once(&format!("\nn{from}->{to}\n"))?;
        before.lines().rev().find_map(|line| line.strip_prefix('u'))
    };
    Some(owner(client, server)? == owner(server, client)?)
}

/// `netstat` gives the process of a socket, and `tasklist` lists that process only if it is this user's.
async fn by_netstat(client: SocketAddr, server: SocketAddr) -> Option<bool> {
    let sockets = output("netstat", &["-no"]).await?;
    let process = process_of(&sockets, client, server)?;
    let user = format!("USERNAME eq {}\\{}", std::env::var("USERDOMAIN").ok()?, std::env::var("USERNAME").ok()?);
    let listed = output("tasklist", &["/NH", "/FO", "CSV", "/FI", &format!("PID eq {process}"), "/FI", &user]).await?;
    Some(listed.contains(&format!(",\"{process}\",")))
}

/// The process in the line of `netstat -no` for the socket from `from` to `to`. The state before it is in the system's language.
fn process_of(sockets: &str, from: SocketAddr, to: SocketAddr) -> Option<&str> {
    sockets.lines().find_map(|line| {
        let fields: Vec<_> = line.split_whitespace().collect();
        let ["TCP", local, remote, .., process] = fields[..] else { return None };
        (canonical(local.parse().ok()?) == from && canonical(remote.parse().ok()?) == to).then_some(process)
    })
}

async fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).kill_on_drop(true).output().await.ok()?;
    Some(String::from_utf8_lossy(&output.stdout).into())
}

/// An IPv6 socket shows an IPv4 address as `::ffff:127.0.0.1`.
pub(crate) fn canonical(address: SocketAddr) -> SocketAddr {
    SocketAddr::new(address.ip().to_canonical(), address.port())
}

#[cfg(all(test, target_endian = "little"))]
mod tests {
    use super::{by_lsof, owner, process_of};

    #[test]
    fn a_socket_has_an_owner_only_while_its_process_holds_it() {
        let mapped = "0000000000000000FFFF00000100007F";
        let sockets = format!(
            "sl local_address rem_address st tx_queue rx_queue tr tm->when retrnsmt uid timeout inode
             0: 0100007F:0001 0100007F:1EC6 01 00000000:00000000 00:00000000 00000000 1000 0 71 1
             1: 0100007F:0002 0100007F:1EC6 05 00000000:00000000 03:00001770 00000000 0 0 0 3
             0: {mapped}:0003 {mapped}:1EC6 01 00000000:00000000 00:00000000 00000000 1001 0 72 1"
        );
        let of = |port| owner(&sockets, ([127, 0, 0, 1], port).into(), ([127, 0, 0, 1], 7878).into());
        assert_eq!([1, 2, 3, 4].map(of), [Some(1000), None, Some(1001), None]);
    }

    #[tokio::test]
    async fn lsof_knows_a_connection_of_this_user_and_no_other() {
        if researchx_testkit::services::find("lsof", Vec::new(), "the owner of a socket by lsof").is_none() {
            return;
        }
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let server = listener.local_addr().unwrap();
        let connection = std::net::TcpStream::connect(server).unwrap();
        let (_accepted, client) = listener.accept().unwrap();
        assert_eq!(by_lsof(client, server).await, Some(true));
        drop(connection);
        assert_eq!(by_lsof(client, server).await, None);
    }

    #[test]
    fn netstat_gives_the_process_at_the_clients_end() {
        let sockets = "  TCP    127.0.0.1:7878    127.0.0.1:5001    HERGESTELLT    10\r
                         TCP    127.0.0.1:5001    127.0.0.1:7878    HERGESTELLT    20\r";
        let of = |port| process_of(sockets, ([127, 0, 0, 1], port).into(), ([127, 0, 0, 1], 7878).into());
        assert_eq!([5001, 5002].map(of), [Some("20"), None]);
    }
}
