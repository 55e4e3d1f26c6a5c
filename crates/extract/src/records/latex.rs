//! The LaTeX that bibliographies contain, as plain text: accents, symbols, dashes and protective braces.

use unicode_normalization::UnicodeNormalization;

/// Each command, followed by its combining character.
const ACCENTS: &str = "` \u{300} ' \u{301} ^ \u{302} ~ \u{303} = \u{304} u \u{306} . \u{307} \" \u{308} r \u{30a} \
    H \u{30b} v \u{30c} d \u{323} c \u{327} k \u{328} b \u{331}";

/// Each command, followed by what it prints.
const SYMBOLS: &str = "i ı j ȷ o ø O Ø l ł L Ł ss ß ae æ AE Æ oe œ OE Œ aa å AA Å dh ð th þ dj đ DJ Đ \
    alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν xi ξ \
    pi π rho ρ sigma σ tau τ upsilon υ phi φ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Pi Π \
    Sigma Σ Phi Φ Psi Ψ Omega Ω pm ± times × cdot · le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ sim ~ infty ∞ to → \
    rightarrow → circ ° degree ° less < greater > lt < gt > endash – emdash — dots … ldots … ellipsis … backslash \\ \
    bar | underscore _ asciitilde ~ asciicircum ^ quoteleft ‘ quoteright ’ quotedblleft “ quotedblright ” \
    quotesingle ' quotedbl \" registered ® trademark ™ copyright © euro € pounds £ sterling £ dollar $ S § \
    superscript ^ TeX TeX LaTeX LaTeX";

/// Commands that only change the type of what follows.
const STYLES: [&str; 8] = ["em", "it", "bf", "rm", "sc", "tt", "sf", "relax"];

const LIGATURES: [(&str, &str); 5] = [("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("~", " ")];

pub(super) fn plain(source: &str) -> String {
    let (mut text, mut rest, mut accent) = (String::new(), source, None);
    // A lone dollar sign is money that nobody escaped.
    let has_math = (source.matches('$').count() - source.matches("\\$").count()).is_multiple_of(2)
        // And mathematics never closes just before a digit, as "$5 or $6" would.
        && !source.replace("\\$", "").split('$').skip(2).step_by(2).any(|after| after.starts_with(|c: char| c.is_ascii_digit()));
    while let Some(c) = rest.chars().next() {
        let (mut printed, mut after) = rest.split_at(c.len_utf8());
        if let Some((written, sign)) = LIGATURES.iter().find(|(written, _)| rest.starts_with(written)) {
            // Before a figure, and not tying it to a word, a tilde means "about".
            let is_about = c == '~' && (text.is_empty() || text.ends_with([' ', '(']));
            (printed, after) = (if is_about { "~" } else { sign }, &rest[written.len()..]);
        } else if c == '\\' {
            let letters = after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len());
            let (name, tail) = after.split_at(after.ceil_char_boundary(letters.max(1)));
            let (mark, symbol) = (look_up(ACCENTS, name), look_up(SYMBOLS, name.trim_start_matches("text")));
            let eats_space = mark.is_some() || (symbol.is_some() && text.ends_with(char::is_alphabetic));
            after = if eats_space { tail.trim_start_matches(' ') } else { tail };
            printed = match (name, symbol) {
                ("~" | "^", _) if tail.starts_with("{}") => name,
                _ if mark.is_some() => {
                    accent = mark;
                    ""
                }
                ("i" | "j", _) if accent.is_some() => name,
                (_, Some(symbol)) => symbol,
                ("\\" | "," | ";", _) => " ",
                ("-" | "/" | "!" | "(" | ")", _) => "",
                ("par", _) => "\n\n",
                _ if letters > 0 && (tail.starts_with('{') || STYLES.contains(&name)) => "",
                _ => name,
            };
        } else if matches!(c, '{' | '}') || (c == '$' && has_math) {
            printed = "";
        }
        text.push_str(printed);
        text.extend(accent.take_if(|_| !printed.is_empty()));
        rest = after;
    }
    text.nfc().collect()
}

fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    let mut words = table.split(' ');
    std::iter::from_fn(|| words.next().zip(words.next())).find(|(known, _)| *known == name).map(|(_, sign)| sign)
}

/// The offsets of the characters of `text` that are neither escaped nor inside a pair of braces.
pub(super) fn top_level(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut is_escaped) = (0_usize, false);
    text.char_indices().filter(move |&(_, c)| {
        let was_escaped = is_escaped;
        is_escaped = c == '\\' && !was_escaped;
        match c {
            _ if was_escaped => return false,
            '{' => depth += 1,
            '}' if depth > 0 => depth -= 1,
            _ => return depth == 0,
        }
        false
    })
}

/// The offset of the brace that closes a group, whose opening brace came just before `text`.
pub(super) fn group_end(text: &str) -> Option<usize> {
    top_level(text).find(|&(_, c)| c == '}').map(|(offset, _)| offset)
}
