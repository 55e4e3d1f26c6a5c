//! The address guard: an address that a stranger chose must not reach this machine or its network.
//!
//! Names are judged inside the resolver that the connection uses, so a name cannot pass with one answer and connect
//! with another. IP literals never reach a resolver, so [`Guard::check_literal`] must be called for each request.

use std::fmt;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use ipnet::IpNet;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

/// A name that is certain to exist. It is only ever resolved, to tell a vanished host from a vanished network.
const CONTROL_NAME: &str = "example.com";

/// A name that takes longer to resolve is not known to be public.
const PRIVACY_LOOKUP: Duration = Duration::from_secs(4);

/// Endings of names that mean something only inside one network.
const LOCAL_SUFFIXES: &[&str] =
    &["arpa", "corp", "home", "internal", "intranet", "lan", "local", "localdomain", "localhost"];

type Lookup = fn(String) -> BoxFuture<'static, io::Result<Vec<IpAddr>>>;

#[derive(Debug, Clone)]
pub(crate) struct Guard {
    allowed: Arc<[IpNet]>,
    lookup: Lookup,
}

/// Why a host will not be connected to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Unreachable {
    Private {
        address: IpAddr,
        class: &'static str,
    },
    /// DNS works, and says that there is no such host.
    NoSuchHost(String),
    Unresolved(String),
}

impl Guard {
    pub(crate) fn new(allowed: &[IpNet]) -> Self {
        Self { allowed: allowed.into(), lookup: system_lookup }
    }

    /// Judges the host of `url` if it is an IP address.
    pub(crate) fn check_literal(&self, url: &Url) -> Result<(), Unreachable> {
        match url.host() {
            Some(Host::Ipv4(address)) => self.check(address.into()),
            Some(Host::Ipv6(address)) => self.check(address.into()),
            Some(Host::Domain(_)) | None => Ok(()),
        }
    }

    /// Judges a name that somebody else will resolve again. They may pick any of its addresses, so all must pass.
    pub(crate) async fn check_name(&self, name: &str) -> Result<(), Unreachable> {
        self.addresses(name).await?.into_iter().try_for_each(|address| self.check(address))
    }

    /// Whether `url` may belong to a private network, by its look or by what its name resolves to.
    pub(crate) async fn is_private(&self, url: &Url) -> bool {
        let Some(name) = url.domain().filter(|_| !looks_local(url)) else { return looks_local(url) };
        let Ok(addresses) = tokio::time::timeout(PRIVACY_LOOKUP, (self.lookup)(name.to_owned())).await else {
            return true;
        };
        addresses.unwrap_or_default().into_iter().any(|address| self.check(address).is_err())
    }

    fn check(&self, address: IpAddr) -> Result<(), Unreachable> {
        let is_listed = |net: &IpNet| net.contains(&address) || net.contains(&address.to_canonical());
        match private_class(address) {
            Some(class) if !self.allowed.iter().any(is_listed) => Err(Unreachable::Private { address, class }),
            _ => Ok(()),
        }
    }

    /// The addresses of `name` that may be connected to: at least one.
    async fn permitted(&self, name: &str) -> Result<Vec<IpAddr>, Unreachable> {
        let (passed, refused): (Vec<_>, Vec<_>) =
            self.addresses(name).await?.into_iter().partition(|&address| self.check(address).is_ok());
        if passed.is_empty() {
            refused.into_iter().try_for_each(|address| self.check(address))?;
        }
        Ok(passed)
    }

    async fn addresses(&self, name: &str) -> Result<Vec<IpAddr>, Unreachable> {
        let is_denied = match (self.lookup)(name.to_owned()).await {
            Ok(addresses) if !addresses.is_empty() => return Ok(addresses),
            Ok(_) => true,
            Err(error) => is_denial(&error),
        };
        // Some systems deny every name while offline, and an office's names are denied everywhere but in the office.
        if is_denied && !is_local_name(name) && (self.lookup)(CONTROL_NAME.to_owned()).await.is_ok() {
            return Err(Unreachable::NoSuchHost(name.to_owned()));
        }
        Err(Unreachable::Unresolved(name.to_owned()))
    }
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.clone();
        Box::pin(async move {
            let addresses = guard.permitted(name.as_str()).await?;
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}

impl fmt::Display for Unreachable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Private { address, class } => {
                write!(f, "{address} is a {class} address, and fetch.allow_private does not list it")
            }
            Self::NoSuchHost(name) => write!(f, "the host {name} does not exist"),
            Self::Unresolved(name) => write!(f, "cannot look up {name}: the network or its DNS may be down"),
        }
    }
}

impl std::error::Error for Unreachable {}

/// Whether the host of `url` is plainly not on the public internet, without asking DNS.
pub(crate) fn looks_local(url: &Url) -> bool {
    url.domain().map_or_else(|| Guard::new(&[]).check_literal(url).is_err(), is_local_name)
}

fn is_local_name(name: &str) -> bool {
    name.trim_end_matches('.').rsplit_once('.').is_none_or(|(_, suffix)| LOCAL_SUFFIXES.contains(&suffix))
}

fn system_lookup(name: String) -> BoxFuture<'static, io::Result<Vec<IpAddr>>> {
    async move { Ok(tokio::net::lookup_host((name, 0)).await?.map(|socket| socket.ip()).collect()) }.boxed()
}

/// Whether the resolver said "no such name", rather than "try again". On Unix only its wording tells.
fn is_denial(error: &io::Error) -> bool {
    const WINDOWS_HOST_NOT_FOUND: i32 = 11001;
    let said = error.to_string();
    error.raw_os_error() == Some(WINDOWS_HOST_NOT_FOUND)
        || ["not known", "does not resolve", "No address associated"].iter().any(|words| said.contains(words))
}

/// What sort of address this is, unless it is an ordinary public one. Follows IANA's special-purpose registries.
fn private_class(address: IpAddr) -> Option<&'static str> {
    match address {
        IpAddr::V4(address) => class_of_v4(address),
        IpAddr::V6(address) => class_of_v6(address),
    }
}

fn class_of_v4(address: Ipv4Addr) -> Option<&'static str> {
    Some(match address.octets() {
        [127, ..] => "loopback",
        [10, ..] | [172, 16..=31, ..] | [192, 168, ..] => "private",
        [169, 254, ..] => "link-local",
        [100, 64..=127, ..] => "carrier-grade NAT",
        [224..=239, ..] => "multicast",
        // Azure serves each machine's own configuration here, outside any private range.
        [168, 63, 129, 16] => "cloud platform",
        [0 | 240..=255, ..] | [192, 0, 0 | 2, _] | [192, 88, 99, _] | [198, 18 | 19, ..] => "reserved",
        [198, 51, 100, _] | [203, 0, 113, _] => "reserved",
        _ => return None,
    })
}

fn class_of_v6(address: Ipv6Addr) -> Option<&'static str> {
    let embedded = |high: u16, low: u16| class_of_v4((u32::from(high) << 16 | u32::from(low)).into());
    Some(match address.segments() {
        [0, 0, 0, 0, 0, 0, 0, 1] => "loopback",
        // IPv4-mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            return embedded(high, low);
        }
        [0xfc00..=0xfdff | 0xfec0..=0xfeff, ..] => "private",
        [0xfe80..=0xfebf, ..] => "link-local",
        [0xff00..=0xffff, ..] => "multicast",
        // Protocol assignments, Teredo among them, and the ranges for documentation.
        [0x2001, 0..=0x1ff | 0xdb8, ..] | [0x3fff, 0..=0xfff, ..] => "reserved",
        [0x2000..=0x3fff, ..] => return None,
        _ => "reserved",
    })
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    fn denial() -> io::Error {
        io::Error::other("failed to lookup address information: Name or service not known")
    }

    /// A guard over a table of names, which asks no real resolver.
    pub(crate) fn guard(allowed: &[&str]) -> Guard {
        let allowed = allowed.iter().map(|net| net.parse().unwrap()).collect();
        let lookup: Lookup = |name| {
            let answer = match name.as_str() {
                CONTROL_NAME | "public.example" => Ok(vec![ip("93.184.216.34")]),
                "office.example" => Ok(vec![ip("10.1.2.3")]),
                "own.example" => Ok(vec![ip("127.0.0.1")]),
                "mixed.example" => Ok(vec![ip("10.1.2.3"), ip("93.184.216.34")]),
                "flaky.example" => Err(io::Error::other("Temporary failure in name resolution")),
                _ => Err(denial()),
            };
            std::future::ready(answer).boxed()
        };
        Guard { allowed, lookup }
    }

    #[test]
    fn only_ordinary_public_addresses_pass() {
        let refused = "0.0.0.0 10.0.0.1 100.64.0.1 100.127.255.255 127.9.9.9 169.254.1.1 172.16.0.1 172.31.255.255 \
                       192.0.0.8 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 \
                       64:ff9b::a00:1 64:ff9b:1::1 2001::1 2002:7f00:1:: fc00::1 fd12::1 fe80::1 fec0::1 ff02::1";
        for address in refused.split_whitespace() {
            assert!(private_class(ip(address)).is_some(), "{address} passed");
        }
        for address in
            "93.184.216.34 100.63.0.1 100.128.0.1 172.15.0.1 172.32.0.1 2606:2800::1 64:ff9b::5db8:d822".split(' ')
        {
            assert_eq!(private_class(ip(address)), None, "{address}");
        }
    }

    #[test]
    fn every_spelling_of_a_literal_is_judged() {
        for host in ["127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "127.0.0.1.", "[::ffff:7f00:1]"] {
            let url = Url::parse(&format!("http://{host}/")).unwrap();
            assert!(guard(&["10.0.0.0/8"]).check_literal(&url).is_err(), "{host} passed");
            assert_eq!(guard(&["127.0.0.0/8"]).check_literal(&url), Ok(()), "{host}");
        }
    }

    #[tokio::test]
    async fn the_resolver_hands_out_permitted_addresses_alone() {
        let resolved = async |guard: Guard, name: &str| {
            let addresses = guard.resolve(name.parse().unwrap()).await.map_err(|error| error.to_string())?;
            Ok::<_, String>(addresses.map(|socket| socket.ip()).collect::<Vec<_>>())
        };
        assert_eq!(resolved(guard(&[]), "mixed.example").await, Ok(vec![ip("93.184.216.34")]));
        assert_eq!(resolved(guard(&["10.1.0.0/16"]), "office.example").await, Ok(vec![ip("10.1.2.3")]));
        let refusal = resolved(guard(&[]), "office.example").await.unwrap_err();
        assert_eq!(refusal, "10.1.2.3 is a private address, and fetch.allow_private does not list it");
    }

    #[tokio::test]
    async fn a_name_that_a_proxy_will_resolve_must_be_wholly_public() {
        assert_eq!(guard(&[]).check_name("public.example").await, Ok(()));
        assert!(matches!(guard(&[]).check_name("mixed.example").await, Err(Unreachable::Private { .. })));
    }

    #[tokio::test]
    async fn a_host_is_gone_only_when_a_working_resolver_denies_it() {
        assert!(matches!(guard(&[]).permitted("gone.example").await, Err(Unreachable::NoSuchHost(_))));
        for name in ["flaky.example", "wiki.corp", "wiki"] {
            assert!(matches!(guard(&[]).permitted(name).await, Err(Unreachable::Unresolved(_))), "{name}");
        }
        let offline = Guard { lookup: |_| std::future::ready(Err(denial())).boxed(), ..guard(&[]) };
        assert!(matches!(offline.permitted("public.example").await, Err(Unreachable::Unresolved(_))));
    }

    #[tokio::test]
    async fn private_urls_are_known_by_their_look_or_their_addresses() {
        let is_private = async |host: &str| guard(&[]).is_private(&format!("http://{host}/").parse().unwrap()).await;
        for host in ["192.168.0.4", "[::1]", "localhost", "nas.local.", "office.example"] {
            assert!(is_private(host).await, "{host}");
        }
        for host in ["93.184.216.34", "public.example", "gone.example"] {
            assert!(!is_private(host).await, "{host}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn wrapping_an_address_in_ipv6_does_not_change_its_class(bits: u32) {
            let (plain, wide) = (Ipv4Addr::from(bits), u128::from(bits));
            for wrapped in [0xffff << 32 | wide, 0x64_ff9b << 96 | wide, 0x2002 << 112 | wide << 80] {
                prop_assert_eq!(class_of_v6(wrapped.into()), class_of_v4(plain));
            }
        }
    }
}
