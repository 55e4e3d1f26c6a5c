//! Sentences and citations of reports that others wrote.

use researchx_extract::manuscript::{Manuscript, read};

use crate::hints;

fn manuscript(name: &str, source: &str) -> Manuscript {
    read(source.as_bytes(), &hints(name, None)).expect("the report is readable")
}

/// Each sentence is shown with `<link>` for its links and `?marker` for what is unresolved.
#[track_caller]
fn check(name: &str, source: &str, expected: &[&str]) {
    let shown = manuscript(name, source).sentences.into_iter().map(|sentence| {
        let links = sentence.links.iter().map(|link| format!(" <{link}>"));
        let unresolved = sentence.unresolved.iter().map(|marker| format!(" ?{marker}"));
        sentence.text + &links.chain(unresolved).collect::<String>()
    });
    assert_eq!(shown.collect::<Vec<_>>(), expected);
}

#[test]
fn links_are_markers_unless_the_sentence_needs_their_text() {
    let source = "It fell by 12% ([source](a.html)). They called it \"modest\" (see [BMJ](b), [Lancet](c)). \
        The [Harbour trial][h] enrolled [240](e) adults. It ended.[1](f) Stones rose [[2]](g), [[3]](h), sadly. \
        Costs fell. ([Reuters](i)) Staff left. [The Times](j)\n\nSource: [Annals](k)\n\n[h]: https://d.org/x_(y)";
    let expected = [
        "It fell by 12%. <a.html>",
        "They called it \"modest\". <b> <c>",
        "The Harbour trial enrolled 240 adults. <https://d.org/x_(y)> <e>",
        "It ended. <f>",
        "Stones rose, sadly. <g> <h>",
        "Costs fell. <i>",
        "Staff left. <j> <k>",
    ];
    check("a.md", source, &expected);
}

#[test]
fn bare_urls_and_dois_are_citations() {
    let source = "It fell (https://a.org/x_(y)). The data are at https://b.org/d. It rose, doi:10.1000/AB(1)2. \
        It held. https://c.org It ended (10.1000/z).";
    let expected = [
        "It fell. <https://a.org/x_(y)>",
        "The data are at https://b.org/d. <https://b.org/d>",
        "It rose. <https://doi.org/10.1000/AB(1)2>",
        "It held. <https://c.org>",
        "It ended. <https://doi.org/10.1000/z>",
    ];
    check("a.txt", source, &expected);
}

#[test]
fn numbers_resolve_however_the_list_is_written() {
    let body = "It fell [1]. It rose.[1, 3] It held [2-4], as in [0, 1]. It ended [1][2].² It sank [7].\n\n";
    let expected = [
        "It fell. <https://a.org>",
        "It rose. <https://a.org> <https://doi.org/10.1000/c>",
        "It held, as in [0, 1]. <https://b.org> <https://doi.org/10.1000/c> ?[4]",
        "It ended. <https://a.org> <https://b.org>",
        "It sank. ?[7]",
    ];
    let numbered = "1. One. https://a.org\n2. Two. https://b.org.\n3. Three. doi:10.1000/c\n4. A book.";
    let bracketed = "[1] One. https://a.org\n[2] Two. https://b.org.\n[3] Three. doi:10.1000/c\n[4] A book.";
    for name in ["a.md", "a.txt"] {
        for heading in ["", "References\n\n", "## 5. Sources\n\n", "**Sources:**\n", "References\n"] {
            check(name, &format!("{body}{heading}{numbered}"), &expected);
            check(name, &format!("{body}{heading}{bracketed}"), &expected);
        }
        check(name, &format!("{body}[1]: https://a.org\n[2]: https://b.org\n[3]: doi:10.1000/c"), &expected);
    }
}

#[test]
fn a_number_that_stands_alone_belongs_to_the_entry_after_it() {
    let body = "It fell [1]. It rose [2].\n\nReferences\n\n";
    let expected = ["It fell. <https://doi.org/10.1000/182>", "It rose. <https://b.org>"];
    for list in [
        "[1]\n\nOne. doi:10.1000/182\n\n[2]\n\nTwo. https://b.org",
        "[1]\n\n10.1000/182\n\n[2]\n\nhttps://b.org",
        "[1] 10.1000/182\n\nA remark of 2020. https://c.org\n\n[2] https://b.org",
        "1. 10.1000/182\n\n2. Two. https://b.org",
    ] {
        check("a.txt", &format!("{body}{list}"), &expected);
    }
}

#[test]
fn footnotes_resolve() {
    let source = "It fell.[^a] It rose[^b][^c].\n\n[^a]: See [the trial](https://a.org).\n[^b]: A letter.\n\nIt ended.";
    check("a.md", source, &["It fell. <https://a.org>", "It rose. ?[^b] ?[^c]", "It ended."]);
}

#[test]
fn authors_and_years_match_their_entries() {
    let source = "It fell (Lee et al., 2020; Wu & Ito 2019a, p. 3). Wu and Ito (2019b) saw it rise. \
        It held (Roe, 2001). \
        It ended (in 2020).\n\n# References\n\nLee, A., Kim, B. (2020). One. https://a.org\n\n\
        - Wu, C., & Ito, D. (2019a). Two. https://b.org\n- C. Wu and D. Ito, 2019b. Three. \
        https://c.org\n\n# Annex\n\nIt is long.";
    let expected = [
        "It fell. <https://a.org> <https://b.org>",
        "Wu and Ito saw it rise. <https://c.org>",
        "It held. ?(Roe, 2001)",
        "It ended (in 2020).",
        "It is long.",
    ];
    check("a.md", source, &expected);
}

#[test]
fn html_notes_resolve_by_anchor_or_number() {
    let source = "<nav><a href=/>Home</a></nav><p>It fell.<sup><a href=#n1>1</a></sup> It covers 5 \
        m<sup>2</sup> of the \
        UK<sup>2</sup>. See <a href=#top>the top</a>. It rose <a href=#gone>[9]</a>.<div><ol>\
        <li id=n1><a href=#r1>^</a> <a href=https://a.org>One</a><li>Two, https://b.org</ol></div>";
    let expected =
        ["It fell. <https://a.org>", "It covers 5 m2 of the UK. <https://b.org>", "See the top.", "It rose. ?[9]"];
    check("a.html", source, &expected);
}

#[test]
fn rows_and_items_are_sentences_but_code_and_images_are_not() {
    let source = "| Scanner | Price | Source |\n|---|---|---|\n| Densiva | $42,000 | [source](a) |\n\n\
        - Quick to use ([source](b))\n- Reads `rows[1]` first\n\n![A chart](c.png)\n\n```\nSee https://d.org [1].\n```";
    let expected = ["Scanner | Price | Source", "Densiva | $42,000 <a>", "Quick to use <b>", "Reads rows[1] first"];
    check("a.md", source, &expected);
}

#[test]
fn sentences_know_their_heading_and_whether_they_state_a_fact() {
    let source = "# Review\n\nDoes it work? This report looks at the evidence.\n\n## Findings\n\n\
        Kidney stones were more common. I think that is a pity. It cost $4 million.";
    let report = manuscript("a.md", source);
    let found: Vec<_> = report.sentences.iter().map(|sentence| (sentence.heading.as_str(), sentence.factual)).collect();
    assert_eq!(report.title, "Review");
    assert_eq!(
        found,
        [("Review", false), ("Review", false), ("Findings", true), ("Findings", false), ("Findings", true)]
    );
}
