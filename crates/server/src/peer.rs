//! Who is at the other end of a connection: which client behind a proxy, and on loopback which user of this machine.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::connect_info::Connected;
use axum::http::HeaderMap;
use axum::serve::IncomingStream;
use researchx_app::ServerSettings;
use tokio::net::TcpListener;
use tokio::sync::OnceCell;

use crate::sockets::{canonical, is_own};

#[derive(Debug, Clone)]
pub(crate) struct Peer {
    remote: SocketAddr,
    local: Option<SocketAddr>,
    /// Looked up once for all the requests of a connection.
    is_same_user: Arc<OnceCell<bool>>,
}

impl Connected<IncomingStream<'_, TcpListener>> for Peer {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        let (remote, local) = (canonical(*stream.remote_addr()), stream.io().local_addr().ok().map(canonical));
        Self { remote, local, is_same_user: Arc::default() }
    }
}

impl Peer {
    /// The client's address. Each proxy appends the address that it saw to `X-Forwarded-For`, and a client can put
    /// anything before that, so the header is read from its end for as long as the addresses are trusted proxies'.
    pub(crate) fn client(&self, headers: &HeaderMap, settings: &ServerSettings) -> IpAddr {
        let is_proxy = |address: &IpAddr| {
            settings.public_url.is_some() && settings.trusted_proxies.iter().any(|range| range.contains(address))
        };
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b',')).map_while(|hop| {
            let hop = std::str::from_utf8(hop).ok()?.trim();
            hop.parse::<IpAddr>().ok().or_else(|| Some(hop.parse::<SocketAddr>().ok()?.ip()))
        });
        let mut client = self.remote.ip();
        while is_proxy(&client)
            && let Some(hop) = hops.next()
        {
            client = hop.to_canonical();
        }
        client
    }

    /// Whether the connection was made by the user who runs this server.
    pub(crate) async fn is_same_user(&self) -> bool {
        let Some(local) = self.local else { return false };
        *self.is_same_user.get_or_init(|| is_own(self.remote, local)).await
    }
}
