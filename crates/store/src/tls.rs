//! What this crate's HTTP clients need before they are built.

pub(crate) fn prepare() {
    // This fails only if a provider is already installed, which serves as well.
    #[expect(deprecated, reason = "`ring` lacks post-quantum key exchange, but builds far faster")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
