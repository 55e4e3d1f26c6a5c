//! Reading exports, finding duplicates and ranking.
#![allow(clippy::unwrap_used)]

use std::collections::HashSet;

use researchx_core::{Block, BlockKind, Document};
use researchx_screen::{
    Criteria, Field, Names, Ranker, Record, Side, Sought, Stopping, duplicates, kappa, locate, read_decisions,
};

fn rank(question: &str, criteria: &str, records: &[Record], decisions: &[(usize, bool)]) -> Vec<f32> {
    Ranker::new(question, &Criteria::parse(criteria), records, Vec::new()).scores(decisions)
}

fn identified(name: &str, text: &str) -> Vec<Record> {
    let mut records = Record::read(text.as_bytes(), name, &mut Vec::new()).unwrap();
    Record::identify(&mut records, &HashSet::new());
    records
}

fn titled(title: &str) -> Record {
    Record { title: title.into(), ..Record::default() }
}

fn order(scores: &[f32]) -> Vec<usize> {
    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

#[test]
fn every_kind_of_export_gives_the_same_record() {
    let ris = "TY  - JOUR\nID  - 7\nTI  - Lead in water\nAU  - Lee, Ann\nPY  - 2020\nDO  - 10.1000/X\nAB  - It fell, a lot.\nER  - ";
    for (name, text) in [
        ("a.ris", ris),
        ("export.txt", ris),
        (
            "a.bib",
            "@article{7, title={Lead in {water}}, author={Lee, Ann}, year=2020, doi={10.1000/X}, abstract={It fell, a lot.}}",
        ),
        (
            "a.jsonl",
            r#"{"id": 7, "title": "Lead in water", "authors": ["Lee, Ann"], "year": 2020, "doi": "10.1000/X", "abstract": "It fell, a lot."}"#,
        ),
        (
            "a.csv",
            "My search\n\nKey,Author,Publication Year,Title,DOI,Abstract Note\n7,\"Lee, Ann\",2020,Lead in water,https://doi.org/10.1000/X,\"It fell,\na lot.\"",
        ),
        ("savedrecs.txt", "ID\tAU\tPY\tTI\tDI\tAB\n7\tLee, Ann\t2020\tLead in water\t10.1000/X\tIt fell, a lot.\n"),
        (
            "a.nbib",
            "PMID- 7\nDP  - 2020 Mar\nTI  - Lead in\n      water\nLID - 10.1000/X [doi]\nAB  - It fell, a lot.\nFAU - Lee, Ann\nAU  - Lee A\n",
        ),
    ] {
        let expected = Record {
            id: "7".into(),
            abstract_: "It fell, a lot.".into(),
            authors: vec!["Lee, Ann".into()],
            year: Some(2020),
            doi: Some("10.1000/x".into()),
            pmid: (name == "a.nbib").then(|| "7".into()),
            ..titled("Lead in water")
        };
        assert_eq!(Record::read(text.as_bytes(), name, &mut Vec::new()).unwrap(), [expected], "{name}");
    }
}

#[test]
fn tagged_exports_keep_the_journal_volume_issue_and_pages() {
    for (name, text) in [
        (
            "savedrecs.txt",
            "FN Clarivate\nVR 1.0\nPT J\nAU Lee, A\nTI Lead in\n   water\nSO Water\nPY 2020\nVL 12\nIS 3\nBP 45\nEP 67\nER\n\nEF\n",
        ),
        ("endnote.txt", "%0 Journal Article\n%A Lee, A\n%T Lead in water\n%J Water\n%D 2020\n%V 12\n%N 3\n%P 45-67\n"),
        (
            "a.ris",
            "TY  - JOUR\nAU  - Lee, A\nT1  - Lead in water\nJF  - Water\nY1  - 2020\nVL  - 12\nIS  - 3\nSP  - 45\nEP  - 67\nER  - ",
        ),
        (
            "scopus.bib",
            "Scopus\nEXPORT DATE: 1 May 2024\n\n@ARTICLE{Lee202045,\nauthor={Lee, A},\ntitle={Lead in water},\njournal={Water},\nyear={2020},\nvolume={12},\nnumber={3},\npages={45 – 67}\n}",
        ),
    ] {
        let [record] = &identified(name, text)[..] else { panic!("{name}") };
        let [journal, volume, issue, pages] =
            [&record.journal, &record.volume, &record.issue, &record.pages].map(|one| one.clone().unwrap_or_default());
        let pages = pages.replace('–', "-").replace(' ', "");
        assert_eq!(
            [&record.title, &journal, &volume, &issue, &pages],
            ["Lead in water", "Water", "12", "3", "45-67"],
            "{name}"
        );
    }
}

#[test]
fn a_pmid_of_zero_joins_nothing() {
    assert_eq!(duplicates(&identified("a.csv", "title,pmid\nLead in water,0\nSalt on roads,0")), [None, None]);
}

#[test]
fn an_id_is_a_records_own_or_comes_from_its_content_and_never_from_its_place() {
    let ids = |rows: &[&str]| {
        let mut pairs: Vec<_> = identified("a.csv", &format!("id,title\n{}", rows.join("\n")))
            .into_iter()
            .map(|one| (one.title, one.id))
            .collect();
        pairs.sort();
        pairs
    };
    let first = ids(&[",A", "x,B", "x,C", "1,D", ",E", ",E"]);
    assert_eq!(first, ids(&[",E", "x,C", ",E", "1,D", "x,B", ",A"]));
    assert!(first[3].1 == "1" && first.iter().map(|pair| &pair.1).collect::<HashSet<_>>().len() == 6, "{first:?}");
}

#[test]
fn a_decision_finds_its_record_by_content_and_only_a_bare_number_by_place() {
    let records = identified("a.csv", "title\nSalt on roads\nLead in water");
    let lines = format!(
        "{{\"id\": \"{}\", \"included\": true}}\n{{\"id\": 1, \"included\": true, \"title\": \"LEAD in water.\"}}\n{{\"id\": 1, \"included\": false}}",
        records[1].id
    );
    let mut names = Names::of(&records);
    let places: Vec<_> = read_decisions(lines.as_bytes()).unwrap().iter().map(|one| names.find(one).unwrap()).collect();
    assert_eq!(places, [1, 1, 0]);
    assert_eq!(
        names.converted.iter().map(|one| (one.line, one.title.as_str())).collect::<Vec<_>>(),
        [(3, "Salt on roads")]
    );
}

#[test]
fn a_word_of_an_exclusion_does_not_count_in_favour() {
    let records =
        ["Lead in the water of rats", "Lead in the water of homes", "Salt on roads", "Steel in bridges"].map(titled);
    for criteria in [
        "Studies of homes. Studies of rats were excluded.",
        "Include:\n- homes\nExclude:\n- rats\n- laboratory rats",
        "Homes, but not rats",
    ] {
        let scores = rank("Lead in water", criteria, &records, &[]);
        assert!(scores[1] > scores[0], "{criteria}: {scores:?}");
    }
}

#[test]
fn the_stopping_rule_keeps_its_promise_even_when_the_order_is_random() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut falls_short = || {
        let mut labels: Vec<_> = (0..300).map(|place| place < 40).collect();
        random.shuffle(&mut labels);
        let read = (10..=300).step_by(10).find(|&read| Stopping::after(&labels[..read], 300 - read).may_stop).unwrap();
        labels[..read].iter().filter(|&&included| included).count() < 38
    };
    assert!((0..100).filter(|_| falls_short()).count() <= 5);
    let ranked: Vec<_> = (0..800).map(|place| place < 60).collect();
    assert!(Stopping::after(&ranked, 200).may_stop && !Stopping::after(&ranked[..100], 900).may_stop);
}

#[test]
fn kappa_is_agreement_beyond_chance() {
    let pairs = [([true, true], 20), ([true, false], 5), ([false, true], 10), ([false, false], 15)];
    let pairs: Vec<_> = pairs.into_iter().flat_map(|(pair, count)| std::iter::repeat_n(pair, count)).collect();
    assert!((kappa(&pairs).unwrap() - 0.4).abs() < 1e-9);
    assert_eq!((kappa(&[]), kappa(&[[true, true]])), (None, None));
}

#[test]
fn no_record_is_lost_in_silence() {
    for (name, text, reason) in [
        ("a.jsonl", "{\"title\": \"A\"}\n{\"title\": \"B", "line 2"),
        ("a.ris", "TY  - JOUR\nTI  - A\nER  - \nTY  - JOUR\nTI  - B", "truncated"),
        ("a.csv", "id,title\n1,Lead, and more", "row 2 has more cells"),
        ("a.csv", "id,name\n1,Lead", "column named title"),
    ] {
        let error = Record::read(text.as_bytes(), name, &mut Vec::new()).unwrap_err();
        assert!(error.message.contains(reason), "{error}");
    }
}

#[test]
fn duplicates_survive_spelling_but_not_a_difference_of_substance() {
    const TITLE: &str = "A randomised trial of vitamin D in type 2 diabetes";
    let work = |title: &str, author: &str, year, doi: &str| Record {
        authors: vec![author.into()],
        year: Some(year),
        doi: (!doi.is_empty()).then(|| doi.into()),
        ..titled(title)
    };
    let first = work(TITLE, "Müller, Jo", 2020, "10.1000/a");
    for (second, is_same) in [
        (work("Eine Studie", "Muller J", 2020, "https://doi.org/10.1000/A"), true),
        (
            work("A Randomized Trial of Vitamin-D in <i>Type 2</i> Diabetes. [Review] [9 refs]", "J. Muller", 2021, ""),
            true,
        ),
        (titled(TITLE), true),
        (work(&TITLE.replace('2', "1"), "Müller, Jo", 2020, ""), false),
        (work(&TITLE.replace('D', "E"), "Müller, Jo", 2020, ""), false),
        (work(TITLE, "Müller, Jo", 2015, ""), false),
        (work(TITLE, "Müller, Jo", 2020, "10.1000/b"), false),
        (work(TITLE, "Wu, Li", 2020, ""), false),
        (work("Another talk at the same meeting", "Wu, Li", 2020, "10.1000/a"), false),
    ] {
        assert_eq!(duplicates(&[first.clone(), second.clone()]), [None, is_same.then_some(0)], "{second:?}");
    }
    assert_eq!(duplicates(&["Editorial", "Editorial", "", ""].map(titled)), [None; 4]);
    let bridged = [first.clone(), titled(TITLE), work(TITLE, "Müller, Jo", 2020, "10.1000/b"), first];
    assert_eq!(duplicates(&bridged), [None, Some(0), None, Some(0)]);
}

#[test]
fn the_question_starts_the_order_and_decisions_correct_it() {
    let records = [
        "Bridge corrosion under road salt",
        "Filters remove lead from the water of rats",
        "Filtering lead from household water",
        "Plumbism in household surveys",
        "Kidney damage in rats",
        "Road salt and bridge decks",
    ]
    .map(titled);
    let question = "Do filters remove lead from water?";
    let mut best = order(&rank(question, "", &records, &[]))[..2].to_vec();
    best.sort_unstable();
    assert_eq!(best, [1, 2]);

    let scores = rank(question, "", &records, &[(1, true), (2, true), (1, false), (99, true)]);
    let order = order(&scores);
    assert_eq!(order[..2], [2, 3], "{scores:?}");
    assert!(scores[4] < rank(question, "", &records, &[(1, true), (2, true)])[4], "rats count against it");
    assert_eq!((scores[2], scores[1]), (1.0, 0.0));
}

#[test]
fn scripts_without_spaces_are_ranked() {
    let records = ["桥梁腐蚀的研究", "饮用水中铅的过滤方法", "道路盐与桥梁"].map(titled);
    assert_eq!(order(&rank("如何过滤饮用水", "", &records, &[]))[0], 1);
}

#[test]
fn with_nothing_to_go_on_scores_are_still_numbers() {
    assert!(rank("lead", "", &[], &[]).is_empty());
    assert_eq!(rank("", "", &["", "?"].map(titled), &[]), [0.5, 0.5]);
    assert_eq!(rank("lead", "", &[titled("lead")], &[(0, false)]), [0.0]);
}

#[test]
fn a_criterion_is_for_excluding_only_where_it_says_so() {
    let text = "Exclusion criteria: pregnancy\nOutcomes: mortality\nNot for inclusion: mice\nTrials of exclusive breastfeeding.\n\
        Trials that include adults and exclude children.\nReviews that include animals were excluded.";
    let Criteria { include, exclude } = Criteria::parse(text);
    assert_eq!(exclude, ["pregnancy", "mice", "Reviews that include animals were excluded."]);
    assert_eq!(include.len(), 3, "{include:?}");
}

#[test]
fn a_title_that_two_works_share_decides_neither() {
    let records = identified(
        "a.csv",
        "title,author,year\nA trial of moss paste on slate roofs,Alder,1995\nA trial of moss paste on slate roofs,Birch,2004",
    );
    let decisions =
        read_decisions(br#"{"id": "gone", "title": "A trial of moss paste on slate roofs", "included": true}"#)
            .unwrap();
    assert!(Names::of(&records).find(&decisions[0]).unwrap_err().message.contains("several works"));
}

#[test]
fn a_number_in_a_sentence_belongs_to_one_arm_and_one_quantity() {
    let side = |text: &str, field, value, counterpart| {
        let blocks = vec![Block { kind: BlockKind::Paragraph, range: 0..text.len() }];
        let (document, arms) =
            (Document { text: text.into(), blocks, ..Document::default() }, ["tar".into(), "moss paste".into()]);
        let whole = 0..text.len();
        Some(
            locate(
                &document,
                &[whole],
                &Sought { value, field, counterpart: Some(counterpart), outcome: "leaks", arms },
            )?
            .side,
        )
    };
    let counts = "Leaks occurred in 45 roofs with moss paste and 58 with tar.";
    let sides =
        [(58.0, 45.0), (45.0, 58.0), (45.0, 45.0)].map(|(own, other)| side(counts, Field::EventsControl, own, other));
    assert_eq!(sides, [Side::OwnArm, Side::OtherArm, Side::Unknown].map(Some));
    for means in ["With tar, leaks lasted 26.5 ± 27.4 hours.", "With tar, leaks lasted 26.5 (27.4) hours."] {
        let sought = [
            (Field::MeanControl, 26.5),
            (Field::SdControl, 27.4),
            (Field::MeanControl, 27.4),
            (Field::SdControl, 26.5),
        ];
        assert_eq!(
            sought.map(|(field, value)| side(means, field, value, 1.0).is_some()),
            [true, true, false, false],
            "{means}"
        );
    }
}
