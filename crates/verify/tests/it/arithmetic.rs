//! Changes, shares, totals and differences that a claim works out from figures in prose.

use researchx_core::Verdict::{self, Contradicted, Supported};

use crate::{assert_none, with_model};

fn check(source: &str, cases: &[(Verdict, &str, &str)]) {
    assert_none(cases.iter().filter_map(|(verdict, claim, sum)| {
        let found = with_model(claim, source);
        (found.verdict != *verdict || !found.reason.contains(sum)).then(|| format!("{claim}: {found:?}"))
    }));
}

#[test]
fn a_change_follows_from_two_dated_figures() {
    for source in [
        "The mill's output was 800 tonnes in 2030. In 2031 its output was 1,000 tonnes.",
        "The mill's output was 1,000 tonnes in 2031, against 800 tonnes in 2030.",
    ] {
        check(
            source,
            &[
                (Supported, "The mill's output grew 25% in 2031.", "(1,000 − 800) ÷ 800 = 25.0%"),
                (Supported, "The mill's output rose by 200 tonnes in 2031.", "1,000 − 800 = 200"),
                (Contradicted, "The mill's output grew 20% in 2031.", "= 25.0%, not “20%”"),
                (Contradicted, "The mill's output fell 25% in 2031.", "the other way"),
            ],
        );
        for claim in ["The mill's wages grew 25% in 2031.", "The mill's output grew 25% in 2030."] {
            assert_ne!(with_model(claim, source).verdict, Supported, "{claim}");
        }
    }
}

#[test]
fn a_share_is_the_part_over_the_whole() {
    check(
        "Of the 600 ewes, 90 had twins.",
        &[
            (Supported, "15% of the ewes had twins.", "90 ÷ 600 = 15.0%"),
            (Contradicted, "85% of the ewes had twins.", "not “85%”"),
        ],
    );
}

#[test]
fn a_total_or_a_difference_is_of_the_amounts_that_the_claim_names() {
    let mills = "The north mill made 800 tonnes. The south mill made 700 tonnes, and the east mill made 90 tonnes.";
    check(
        mills,
        &[
            (Supported, "The north and south mills made 1,500 tonnes in total.", "800 + 700 = 1,500"),
            (Supported, "The three mills made a combined 1,590 tonnes.", "800 + 700 + 90 = 1,590"),
            (Contradicted, "The north and east mills made 1,500 tonnes in total.", "800 + 90 = 890, not"),
            (Supported, "The north mill made 100 tonnes more than the south mill.", "800 − 700 = 100"),
            (Contradicted, "The north mill made 100 tonnes more than the east mill.", "800 − 90 = 710, not"),
            (Contradicted, "The south mill made 100 tonnes more than the north mill.", "the other way"),
        ],
    );
    for claim in
        ["The north and south mills burned 1,500 tonnes in total.", "The north mill made 1,590 tonnes in total."]
    {
        assert_ne!(with_model(claim, mills).verdict, Supported, "{claim}");
    }
    let staff = "The clinic employs 120 nurses and 45 doctors.";
    check(staff, &[(Supported, "The clinic employs a total of 165 nurses and doctors.", "120 + 45 = 165")]);
    assert_ne!(with_model("The clinic has 300 staff in total.", staff).verdict, Contradicted);
}

#[test]
fn a_round_count_is_no_year_and_so_can_correct_a_claim() {
    let source = "By default, the logger starts a new file once the old one reaches a size of 2000 lines.";
    check(source, &[(Contradicted, "The logger starts a new file when the old one reaches 7000 lines.", "2000")]);
}
