//! The built files of the web studio, whose source is in `app/`. There are none if it was compiled without Node.

static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

#[derive(Debug)]
pub struct Asset {
    /// Where it is served, such as `/index.html`.
    pub path: &'static str,
    pub bytes: &'static [u8],
    /// Absent for a format that is compressed already.
    pub gzipped: Option<&'static [u8]>,
}

impl Asset {
    pub fn at(path: &str) -> Option<&'static Self> {
        ASSETS.iter().find(|asset| asset.path == path)
    }

    pub fn media_type(&self) -> &'static str {
        match self.path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("js" | "mjs") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("txt") => "text/plain; charset=utf-8",
            Some("svg") => "image/svg+xml",
            Some("woff2") => "font/woff2",
            _ => "application/octet-stream",
        }
    }
}
