//! PDFs: pages, layout, and the isolation of the parser.

use std::time::Duration;

use researchx_extract::{Extractor, Worker};
use researchx_testkit::pdf::{parser_killer, text_at, with_drawings, with_pages};

use crate::{check, check_refusal, extract, extract_with, extractor, hints};

const PICTURE: &str = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q";

/// Lines of body text, from `top` downwards.
fn column(left: f64, top: f64, lines: &[&str]) -> Vec<String> {
    (0..).zip(lines).map(|(row, line)| text_at(left, top - 12.0 * f64::from(row), "Regular", 10.0, line)).collect()
}

/// `pdf` with `entries` added to its trailer, which moves no object.
fn with_trailer(pdf: &[u8], entries: &str) -> String {
    String::from_utf8_lossy(pdf).replace("/Root", &format!("{entries} /Root"))
}

#[test]
fn a_fact_is_found_on_its_page() {
    let fact =
        "The café’s usual dose is 20 mg (taken daily), which is a good deal less than the first trials had used.";
    let page = |number| match number {
        13 => String::new(),
        27 => format!("Page 27 opens here.\n{fact}"),
        _ => format!("Page {number} opens here.\nIt says nothing."),
    };
    let document = extract("a.pdf", with_pages(&(1..=40).map(page).collect::<Vec<_>>())).unwrap();
    assert_eq!(document.pages.len(), 40);
    assert_eq!(document.page_at(document.text.find(fact).unwrap()), Some(27));
    assert!(document.text[document.pages[13]..].starts_with("Page 14 opens here."));
    assert_eq!(document.pages[12], document.pages[13]);
}

#[test]
fn columns_are_read_in_turn_even_when_drawn_row_by_row() {
    let left = [
        "The trial of a well-run clinic enrolled its par-",
        "ticipants in spring, and so this very well-",
        "run study was able to end some months",
    ];
    let right = ["before the winter came to the harbour towns.", "Nobody was lost, and all of them came back."];
    let (left, right) = (column(72.0, 600.0, &left), column(320.0, 600.0, &right));
    let title = text_at(150.0, 660.0, "Regular", 20.0, "A trial of supplements in the harbour");
    let page = [&right[0], &left[0], &left[1], &right[1], &left[2], &title].map(String::as_str).concat();
    let expected = [
        "# A trial of supplements in the harbour",
        "The trial of a well-run clinic enrolled its participants in spring, and so this very \
        well-run study was able to \
         end some months before the winter came to the harbour towns. Nobody was lost, and all of them came back.",
    ];
    assert_eq!(check("a.pdf", with_drawings(&[page]), &expected).title, "A trial of supplements in the harbour");
}

#[test]
fn a_paragraph_runs_on_past_footers_and_notes() {
    let page = |number: u8, lines: &[&str], note: &str| {
        let header = text_at(72.0, 750.0, "Regular", 10.0, &format!("Journal of Bones, page {number}"));
        let footer = text_at(300.0, 40.0, "Regular", 10.0, &number.to_string());
        [header, column(72.0, 660.0, lines).concat(), text_at(72.0, 150.0, "Regular", 8.0, note), footer].concat()
    };
    let pages = [
        page(
            1,
            &["The trial enrolled adults at nine clinics and", "followed them for years, after which time the"],
            "A note.",
        ),
        page(2, &["fractures were counted by two of the nurses."], ""),
    ];
    let paragraph = "The trial enrolled adults at nine clinics and followed them for years, after which time the \
                     fractures were counted by two of the nurses.";
    let document = check("a.pdf", with_drawings(&pages), &["A note.", paragraph]);
    assert_eq!(document.pages, [0, document.text.find("fractures").unwrap()]);
}

#[test]
fn headings_tables_lists_and_code_are_told_apart() {
    let page = [
        text_at(72.0, 672.0, "Bold", 10.0, "Results"),
        column(
            72.0,
            660.0,
            &["The treated group had fewer fractures than", "the placebo group had.", "• Hips did best"],
        )
        .concat(),
        column(72.0, 600.0, &["Group", "Treated"]).concat(),
        column(200.0, 600.0, &["Fractures", "12"]).concat(),
        text_at(72.0, 560.0, "Mono", 10.0, "count(fractures)"),
    ];
    let expected = [
        "### Results",
        "The treated group had fewer fractures than the placebo group had.",
        "- Hips did best",
        "| Group | Fractures",
        "| Treated | 12",
        "> count(fractures)",
    ];
    check("a.pdf", with_drawings(&[page.concat()]), &expected);
}

#[test]
fn the_doi_is_the_papers_own() {
    let doi = |page: &str| extract("a.pdf", with_pages(&[page])).unwrap().metadata.doi;
    let references = "References\nOne A. A study.\ndoi:10.1000/cited";
    assert_eq!(doi(&format!("DOI: 10.1000/Own\nA finding.\n{references}")).as_deref(), Some("10.1000/own"));
    assert_eq!(doi(&format!("A finding.\n{references}")), None);
    assert_eq!(doi("We build on an earlier study, doi:10.1000/cited."), None);
}

#[test]
fn a_scan_is_reported() {
    check_refusal(extract("a.pdf", with_drawings(&[PICTURE])), "is a scan");
    let mixed = with_drawings(&[&text_at(72.0, 600.0, "Regular", 10.0, "Typed."), PICTURE]);
    assert_eq!(extract("a.pdf", mixed).unwrap().warnings, ["page 2 not read: a scan or picture with no text layer"]);
}

#[test]
fn broken_files_are_named() {
    let pdf = with_pages(&["One.", "Two."]);
    check_refusal(extract("a.pdf", &pdf[..pdf.len() / 2]), "truncated");
    check_refusal(extract("a.pdf", "%PDF-1.4\nnonsense\n%%EOF"), "damaged");
    let key = "00".repeat(32);
    let lock = format!("/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >>");
    check_refusal(extract("a.pdf", with_trailer(&pdf, &lock)), "encrypted");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_kills_the_parser_costs_only_itself() {
    let extractor = extractor();
    check_refusal(extract_with(&extractor, parser_killer(), hints("a.pdf", None)), "limit of 1024 MiB");
    assert_eq!(extract_with(&extractor, with_pages(&["Fine."]), hints("b.pdf", None)).unwrap().text, "Fine.");
}

#[cfg(unix)]
fn shell_worker(script: &str) -> Extractor {
    Extractor::new(Worker { program: "sh".into(), args: vec!["-c".into(), script.into()] })
}

#[test]
#[cfg(unix)]
fn a_worker_that_crashes_or_hangs_is_an_error() {
    let read = |extractor| extract_with(&extractor, with_pages(&["Fine."]), hints("a.pdf", None));
    check_refusal(read(shell_worker("exit 3")), "crashed its parser");
    check_refusal(read(shell_worker("exec sleep 600").with_pdf_deadline(Duration::from_millis(100))), "limit of 0.1 s");
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn dropping_the_future_kills_the_worker() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pid");
    let extractor = shell_worker(&format!("echo $$ > {}; exec sleep 30", file.display()));
    let pause = || tokio::time::sleep(Duration::from_millis(10));
    let started = async {
        loop {
            match std::fs::read_to_string(&file) {
                Ok(pid) if pid.ends_with('\n') => break pid,
                _ => pause().await,
            }
        }
    };
    let pid = tokio::select! {
        result = extractor.extract(with_pages(&["Fine."]).into(), hints("a.pdf", None)) => panic!("{result:?}"),
        pid = started => pid,
    };
    // A process that has died has no command line, even before it is reaped.
    let is_alive = || std::fs::read(format!("/proc/{}/cmdline", pid.trim())).is_ok_and(|line| !line.is_empty());
    for _ in 0..2000 {
        if !is_alive() {
            return;
        }
        pause().await;
    }
    panic!("the worker is still running");
}

#[test]
fn a_report_cites_by_link_footnote_and_number() {
    // Each character of the monospaced font is 6 points wide at this size.
    let line = |y, text: &str| text_at(72.0, y, "Mono", 10.0, text);
    let raised = |x, y: f64, text| text_at(x, y + 3.5, "Mono", 6.0, text);
    let page = [
        line(700.0, "Lead fell. The trial ended. Pipes burst [2]."),
        line(670.0, "Costs fell."),
        raised(138.0, 670.0, "1"),
        line(640.0, "Sales rose [1]."),
        raised(72.0, 100.0, "1"),
        text_at(77.0, 100.0, "Mono", 8.0, "Prices, at https://e.org/a-long-"),
        text_at(72.0, 91.0, "Mono", 8.0, "address/costs."),
        text_at(72.0, 600.0, "Bold", 12.0, "References"),
        line(580.0, "1. Lee A. Sales of the year. J Trade 2020;"),
        line(568.0, "12. https://e.org/sales-of-the-year-in-full"),
        line(556.0, "2. Wu B. Pipes. doi:10.1000/pipes"),
    ];
    let file = researchx_testkit::pdf::with_links(&page.concat(), &[([162.0, 697.0, 192.0, 710.0], "https://e.org/t")]);
    let report = crate::block_on(crate::extractor().manuscript(file.into(), crate::hints("a.pdf", None))).unwrap();
    let cited = report.sentences.into_iter().map(|sentence| format!("{} {}", sentence.text, sentence.links.join(" ")));
    let expected = [
        "Lead fell. ",
        "The trial ended. https://e.org/t",
        "Pipes burst. https://doi.org/10.1000/pipes",
        "Costs fell. https://e.org/a-long-address/costs",
        "Sales rose. https://e.org/sales-of-the-year-in-full",
    ];
    assert_eq!(cited.collect::<Vec<_>>(), expected);
}
