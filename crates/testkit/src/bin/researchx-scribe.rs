//! The benchmarks' scripted model. It prints `ready` and its address, and serves until standard input closes.

use std::io::{self, Write};

use researchx_testkit::model::FakeModel;
use researchx_testkit::scribe::scribe;

fn main() -> io::Result<()> {
    let words = std::env::args().nth(1).and_then(|words| words.parse().ok());
    let words = words.ok_or_else(|| io::Error::other("give the number of words in each part of a report"))?;
    let model = FakeModel::start(move |call| scribe(call, words));
    writeln!(io::stdout(), "ready {}", model.base_url())?;
    io::copy(&mut io::stdin(), &mut io::sink()).map(drop)
}
