//! A mutation fuzzer that runs as an ordinary, seeded test. `FUZZ_SCALE=100 FUZZ_SEED=7` makes it look further.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

/// What trips offsets and parsers, separated by `~`: wide, combining and case-changing characters, breaks and extremes.
const AWKWARD: &str = "é~e\u{301}~İ~ß~ﬁ~Σ~研究。~🧪~\u{200b}~\u{ad}~\u{202e}~\u{feff}~\u{a0}~\u{2028}~\0~\r~\n~\n\n~\t~ ~. ~…~—~\
    “~”~\"~'~’s~(~)~[~]~{~}~<~>~\\~&~;~,~:~%~$~#~-~/~²~½~٣~0~-1~1.5~1,000~1e999~255~65536~4294967296~\
    99999999999999999999999";

/// Calls `check` with `rounds` mutants of the `seeds`. If it panics, the mutant is printed.
pub fn each_mutant(seeds: &[&str], rounds: u64, mut check: impl FnMut(&str)) {
    let mut random = Rng::with_seed(setting("FUZZ_SEED"));
    let awkward: Vec<_> = AWKWARD.split('~').collect();
    for _ in 0..rounds * setting("FUZZ_SCALE") {
        let mut text = seeds[random.usize(..seeds.len())].to_owned();
        for _ in 0..1 << random.u8(..4) {
            let (place, donor) = (stretch(&text, &mut random), seeds[random.usize(..seeds.len())]);
            let odd = awkward[random.usize(..awkward.len())];
            match random.u8(..6) {
                0 => text.replace_range(place, ""),
                1 => text.replace_range(place, &donor[stretch(donor, &mut random)]),
                2 => text.insert_str(place.start, &text[place.clone()].repeat(random.usize(1..6))),
                3 => text.replace_range(number_from(&text, place.start), odd),
                4 => text.replace_range(place, odd),
                _ => text.insert_str(place.start, odd),
            }
        }
        assert!(catch_unwind(AssertUnwindSafe(|| check(&text))).is_ok(), "it failed on {text:?}");
    }
}

/// Calls `check` with `rounds` copies of `file`, each with a few bytes changed, lost or added.
pub fn each_damaged(file: &[u8], rounds: u64, mut check: impl FnMut(&[u8])) {
    let mut random = Rng::with_seed(setting("FUZZ_SEED"));
    for _ in 0..rounds * setting("FUZZ_SCALE") {
        let mut bytes = file.to_vec();
        for _ in 0..1 << random.u8(..4) {
            let (place, byte) = (random.usize(..bytes.len()), [0, b'9', 0xff, random.u8(..)][random.usize(..4)]);
            match random.u8(..8) {
                0 => _ = bytes.remove(place),
                1 => bytes.insert(place, byte),
                _ => bytes[place] = byte,
            }
        }
        assert!(catch_unwind(AssertUnwindSafe(|| check(&bytes))).is_ok(), "it failed on {}", bytes.escape_ascii());
    }
}

fn setting(name: &str) -> u64 {
    std::env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(1)
}

/// Mostly short.
fn stretch(text: &str, random: &mut Rng) -> std::ops::Range<usize> {
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    let longest = 1 << random.u8(..8);
    start..text.floor_char_boundary(start + random.usize(..=longest))
}

/// The next run of digits, which is empty at the end if there is none.
fn number_from(text: &str, from: usize) -> std::ops::Range<usize> {
    let start = text[from..].find(|c: char| c.is_ascii_digit()).map_or(text.len(), |found| from + found);
    start..start + text[start..].bytes().take_while(u8::is_ascii_digit).count()
}

/// Prose with the figures, names, negations and references that the readers of claims look for.
pub const PROSE: [&str; 5] = [
    "The Harbour trial (Lee et al., 2020) enrolled 2,400 adults at nine clinics, and Dr. O'Neil followed them for 3.5 \
     years [1]. Supplements reduced fractures by 12% compared with placebo, but not in those over 80.",
    "SQLite 3.7.0 added WAL on 21 July 2010; it does not work over NFS. The default limit is 2000 columns, i.e. about \
     twice that of \"the old one\", and at most 32,767. See https://example.org/a?b=1.",
    "Prices rose from $4.5 million to €1.2bn between 1998 and 2004 — one third more than in New York, whereas 5 mg/kg \
     at −3 °C is less than ten μg.",
    "这台水泵很重。水泵每四百小时需要保养一次。Die Straße in İzmir ist 1.200,5 m lang.",
    "When is a BRIN index better than a B-tree, and who founded the company that makes it?",
];
