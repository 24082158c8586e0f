//! The dynamics behind an interface that hides which back end runs them.

use std::sync::Arc;

use phalanx_simd::{Backend, Kernel, Lanes, Pack, vectorize};

use super::pipeline::Stepper;
use super::report::{Report, Sheet, SubtreeCenters, write_jacobian};
use super::state::{Column, Columns};
use super::{Field, Mechanism, Stage};
use crate::model::BodyId;
use crate::pose::Pose;

/// One thread's means of working on any pack. Only the first `lanes` of a pack are sure to be
/// worked on.
pub(crate) trait Worker: Send {
    fn step(&mut self, pack: Columns<&mut [Pack]>, lanes: usize, steps: usize);

    /// The fields side by side, derived from the pack's state.
    fn read(&mut self, pack: Columns<&[Pack]>, lanes: usize, fields: &[Field]) -> &[Pack];

    /// The Jacobian of a point that is fixed in a body, by rows.
    fn jacobian(
        &mut self,
        pack: Columns<&[Pack]>,
        lanes: usize,
        body: BodyId,
        point: glam::Vec3,
    ) -> &[Pack];

    /// Runs one stage on what the last call left in scratch, or with `None` the integration.
    #[cfg(feature = "bench")]
    fn run_alone(&mut self, pack: Columns<&mut [Pack]>, part: usize, stage: Option<Stage>);
}

pub(crate) fn new_worker(backend: Backend, mechanism: &Arc<Mechanism>) -> Box<dyn Worker> {
    struct Build(Arc<Mechanism>);

    impl Kernel for Build {
        type Output = Box<dyn Worker>;

        fn run<L: Lanes>(self) -> Box<dyn Worker> {
            let subtrees = SubtreeCenters::<L>::new(&self.0);
            // Room for everything, or a worker that first reads late would allocate then.
            let output = Vec::with_capacity(Field::total_len(Field::ALL, &self.0.model));
            Box::new(LaneWorker { stepper: Stepper::new(self.0), subtrees, output })
        }
    }

    backend.run(Build(Arc::clone(mechanism)))
}

struct LaneWorker<L: Lanes> {
    stepper: Stepper<L>,
    subtrees: SubtreeCenters<L>,
    output: Vec<Pack>,
}

impl<L: Lanes> Worker for LaneWorker<L> {
    fn step(&mut self, mut pack: Columns<&mut [Pack]>, lanes: usize, steps: usize) {
        for part in 0..lanes.div_ceil(L::WIDTH) {
            let mut state = pack.by_mut().map(|packs| Column::new(&mut **packs, part));
            for _ in 0..steps {
                self.stepper.step(&mut state);
            }
        }
    }

    fn read(&mut self, pack: Columns<&[Pack]>, lanes: usize, fields: &[Field]) -> &[Pack] {
        let Self { stepper: Stepper { mechanism, dynamics, .. }, subtrees, output } = self;
        output.resize(Field::total_len(fields, &mechanism.model), Pack::default());
        for part in 0..lanes.div_ceil(L::WIDTH) {
            let state = &pack.map(|packs| Column::new(packs, part));
            if let Some(last) = fields.iter().filter_map(|field| field.stage()).max() {
                dynamics.evaluate(mechanism, state, last);
            }
            let out = Sheet::new(output, part);
            let mut report = Report { mechanism, state, dynamics, subtrees, out };
            for &field in fields {
                vectorize!(L, report.write(field));
            }
        }
        output
    }

    fn jacobian(
        &mut self,
        pack: Columns<&[Pack]>,
        lanes: usize,
        body: BodyId,
        point: glam::Vec3,
    ) -> &[Pack] {
        let Self { stepper: Stepper { mechanism, dynamics, .. }, output, .. } = self;
        output.resize(6 * mechanism.model.dof_count(), Pack::default());
        let mount = mechanism.skeleton.mount(body, Pose::new(point, glam::Quat::IDENTITY));
        for part in 0..lanes.div_ceil(L::WIDTH) {
            dynamics.evaluate(
                mechanism,
                &pack.map(|packs| Column::new(packs, part)),
                Stage::Kinematics,
            );
            let mut out = Column::new(&mut output[..], part);
            vectorize!(L, write_jacobian(mechanism, &dynamics.kinematics, &mount, &mut out));
        }
        output
    }

    #[cfg(feature = "bench")]
    fn run_alone(&mut self, pack: Columns<&mut [Pack]>, part: usize, stage: Option<Stage>) {
        let mut state = pack.map(|packs| Column::new(packs, part));
        match stage {
            Some(stage) => {
                self.stepper.dynamics.run(&self.stepper.mechanism, &state.shared(), stage)
            }
            None => self.stepper.integrate(0, &mut state),
        }
    }
}
