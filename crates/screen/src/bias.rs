//! Risk of bias in the five domains of RoB 2 (Sterne and others, 2019).

use researchx_core::report::{Drawing, Figure, FigureRow, Tone};
use researchx_core::{Citation, Messages, named_enum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Trial;

const LIGHT: f32 = 30.0;
const HEIGHT: f32 = 18.0;

named_enum! {
    pub enum Domain {
        Randomisation = "randomisation",
        Deviations = "deviations",
        MissingData = "missing_data",
        Measurement = "measurement",
        Selection = "selection",
    }
}

named_enum! {
    pub enum Risk {
        Low = "low",
        SomeConcerns = "some_concerns",
        High = "high",
    }
}

/// One domain of one trial.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "BiasAssessment")]
pub struct Assessment {
    /// The sentences of the report that bear on it.
    pub quotes: Vec<Citation>,
    /// A model's opinion, which no report shows.
    pub proposed: Option<Risk>,
    pub judged: Option<Risk>,
    /// The name of the person who judged it, and their reason.
    pub judged_by: Option<String>,
    pub reason: String,
}

impl Domain {
    pub fn name(self, messages: Messages) -> &'static str {
        messages.text(&format!("bias.{self}"))
    }
}

impl Risk {
    pub fn name(self, messages: Messages) -> &'static str {
        messages.text(&format!("bias.{self}"))
    }

    /// A sign goes with each colour, for readers who cannot tell them apart.
    fn light(self) -> (&'static str, Tone) {
        match self {
            Self::Low => ("+", Tone::Good),
            Self::SomeConcerns => ("!", Tone::Caution),
            Self::High => ("×", Tone::Bad),
        }
    }
}

impl Trial {
    fn judgements(&self) -> Vec<Option<Risk>> {
        Domain::ALL.iter().map(|domain| self.bias.get(domain)?.judged).collect()
    }

    /// The worst of its domains. It is known once one is high, or all are judged.
    fn overall_risk(&self) -> Option<Risk> {
        let all = self.judgements();
        all.iter().flatten().max().copied().filter(|&worst| worst == Risk::High || !all.contains(&None))
    }
}

/// People's judgements, if there is any.
pub fn traffic_lights(trials: &[Trial], messages: Messages) -> Option<Figure> {
    trials.iter().find(|trial| trial.judgements().iter().any(Option::is_some))?;
    let centre = |place: usize| [LIGHT * (place as f32 + 0.5), HEIGHT / 2.0];
    let blank = || Drawing::blank(LIGHT * (Domain::ALL.len() + 1) as f32, HEIGHT);
    let mut header = blank();
    for place in 0..=Domain::ALL.len() {
        let name = if place < Domain::ALL.len() { format!("D{}", place + 1) } else { "All".into() };
        header.sketch += &format!("{name:<4}");
        header.text(centre(place), name, Tone::Ink);
    }
    let row = |trial: &Trial| {
        let mut drawing = blank();
        for (place, risk) in trial.judgements().into_iter().chain([trial.overall_risk()]).enumerate() {
            let (sign, tone) = risk.map_or(("?", Tone::Faint), Risk::light);
            drawing.disc(centre(place), 7.0, tone);
            drawing.text(centre(place), sign, if risk.is_some() { Tone::Paper } else { Tone::Ink });
            drawing.sketch += &format!("{sign:<4}");
        }
        let values = vec![trial.overall_risk().map(|risk| risk.name(messages)).unwrap_or_default().into()];
        FigureRow { label: trial.label.clone(), drawing, values, study: Some(trial.record.clone()), claims: Vec::new() }
    };
    let domains = Domain::ALL.iter().zip(1..).map(|(domain, number)| format!("D{number} {}", domain.name(messages)));
    let signs = Risk::ALL.iter().map(|risk| format!("{} {}", risk.light().0, risk.name(messages)));
    let signs = signs.chain([format!("? {}", messages.text("fate.undecided"))]);
    Some(Figure {
        caption: format!(
            "RoB 2. {}. {}.",
            domains.collect::<Vec<_>>().join("; "),
            signs.collect::<Vec<_>>().join("; ")
        ),
        columns: [messages.text("trial.study"), "", messages.text("bias.overall")].map(String::from).into(),
        rows: [FigureRow { drawing: header, ..FigureRow::default() }]
            .into_iter()
            .chain(trials.iter().map(row))
            .collect(),
    })
}
