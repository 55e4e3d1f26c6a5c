//! An executive report by a chat model, which `longform` researches, writes and reviews.

use researchx_core::Plan;
use researchx_workflow::Replayed;

use super::{Procedure, ProcedureFlags};
use crate::machine::estimate::Work;
use crate::machine::longform;
use crate::machine::planning::Study;
use crate::machine::replay::Replay;
use crate::machine::sections::Section;
use crate::machine::worker::{explore, pooled};
use crate::spec::{Research, Spec};

pub(super) struct LongReport;

impl Procedure for LongReport {
    fn flags(&self) -> ProcedureFlags {
        ProcedureFlags { is_long: true, needs_writer: true, ..ProcedureFlags::default() }
    }

    fn propose(&self, replay: &mut Replay, research: &Research) -> Replayed<Plan> {
        longform::brief(replay, research)
    }

    fn estimate(&self, _: &Spec, _: &Research, plan: &Plan, work: &mut Work) {
        longform::estimate(plan, work);
    }

    fn conduct<'a>(&self, replay: &mut Replay<'a>, study: &Study<'a>) -> Replayed<Vec<Section>> {
        let workers = explore(replay, study, study.methodology.reading.pages)?;
        longform::report(replay, study, &workers, pooled(&workers))
    }
}
