//! The dynamics behind an interface that hides which back end runs them.

use std::sync::Arc;

use phalanx_simd::{Backend, Force, Kernel, Lanes, Pack, PairedKernel, Vec3, Wide, vectorize};

use super::parameters::Sections;
use super::sensing::{Report, Scanner, Scratch, Sheet, write_jacobian};
use super::state::{Column, Columns, State};
use super::stepper::Stepper;
use super::{Field, Mechanism, Pressing, Stage};
use crate::model::BodyId;
use crate::pose::Pose;

/// What can be read from a pack.
#[derive(Clone, Copy)]
pub(crate) enum Request<'a> {
    /// These, side by side.
    Fields(&'a [Field]),
    /// The Jacobian of a point that is fixed in a body, by rows.
    Jacobian(BodyId, glam::Vec3),
    Scan(&'a Scanner),
}

impl Request<'_> {
    /// The last stage that it needs.
    fn stage(self, Mechanism { model, .. }: &Mechanism) -> Option<Stage> {
        match self {
            Self::Fields(fields) => fields.iter().filter_map(|field| field.stage(model)).max(),
            _ => Some(Stage::Kinematics),
        }
    }

    /// How many values it gives for a world.
    pub fn len(self, Mechanism { model, .. }: &Mechanism) -> usize {
        match self {
            Self::Fields(fields) => Field::total_len(fields, model),
            Self::Jacobian(..) => 6 * model.dof_count(),
            Self::Scan(scanner) => scanner.ray_count(),
        }
    }
}

/// A contact of one world.
pub(crate) struct Listed {
    /// Among the model's contact pairs.
    pub pair: usize,
    pub distance: f32,
    pub pressing: Pressing<f32>,
}

/// One thread's means of stepping any pack, or any two whose rows stand one after the other. What it reads
/// of two does too. Only the first `lanes` are sure to be worked on.
pub(crate) trait Runner: Send {
    fn step(&mut self, pack: Columns<&mut [Pack]>, lanes: usize, steps: usize);

    fn read(&mut self, pack: Columns<&[Pack]>, lanes: usize, request: Request) -> &[Pack];

    /// Takes at least one step, and reads the derived fields from its last evaluation.
    fn step_and_read(
        &mut self,
        pack: Columns<&mut [Pack]>,
        lanes: usize,
        steps: usize,
        fields: &[Field],
    ) -> &[Pack];
}

/// A runner of one pack, with the work that is not on a step's path.
pub(crate) trait Worker: Runner {
    /// The contacts that push in one lane, with their points in the world's frame.
    fn contacts(&mut self, pack: Columns<&[Pack]>, lane: usize) -> Vec<Listed>;

    /// Brings the derived sections of a pack's parameters up to date.
    fn derive(&mut self, parameters: &mut [Pack]);

    /// Runs one stage on what the last call left in scratch, or with `None` the integration.
    #[cfg(feature = "bench")]
    fn run_alone(&mut self, pack: Columns<&mut [Pack]>, part: usize, stage: Option<Stage>);
}

/// A worker for packs in which these sections vary.
pub(crate) fn new_worker(
    backend: Backend,
    mechanism: &Arc<Mechanism>,
    varying: Sections,
) -> Box<dyn Worker> {
    backend.run(Build(mechanism, varying))
}

/// A runner of two such packs, if the back end has lanes so wide.
pub(crate) fn new_paired_runner(
    backend: Backend,
    mechanism: &Arc<Mechanism>,
    varying: Sections,
) -> Option<Box<dyn Runner>> {
    backend.run_paired(Build(mechanism, varying))
}

struct Build<'a>(&'a Arc<Mechanism>, Sections);

impl Kernel for Build<'_> {
    type Output = Box<dyn Worker>;

    fn run<L: Lanes>(self) -> Box<dyn Worker> {
        Box::new(LaneWorker::<L>::new(self))
    }
}

impl PairedKernel for Build<'_> {
    type Output = Box<dyn Runner>;

    fn run<L: Wide>(self) -> Box<dyn Runner> {
        Box::new(LaneWorker::<L>::new(self))
    }
}

struct LaneWorker<L: Wide> {
    stepper: Stepper<L>,
    scratch: Scratch<L>,
    output: Vec<Pack>,
}

impl<L: Wide> LaneWorker<L> {
    const PACKS: usize = L::WIDTH.div_ceil(Pack::WIDTH);

    fn new(Build(mechanism, varying): Build) -> Self {
        // Room for everything, or a worker that first reads late would allocate then.
        let output =
            Vec::with_capacity(Self::PACKS * Field::total_len(Field::ALL, &mechanism.model));
        let mut stepper = Stepper::new(Arc::clone(mechanism));
        stepper.dynamics.parameters.varying = varying;
        Self { stepper, scratch: Scratch::new(mechanism), output }
    }

    fn load(&mut self, state: &State) {
        if state.parameters.len::<L>() > 0 {
            vectorize!(L, self.stepper.dynamics.parameters.load(state.parameters));
        }
    }

    /// Answers from the stages up to `last`, which have been run. Unwanted fields are left as they are.
    fn report(
        &mut self,
        state: &State,
        part: usize,
        request: Request,
        last: Option<Stage>,
        is_wanted: fn(Field) -> bool,
    ) {
        let Self { stepper: Stepper { mechanism, dynamics, .. }, scratch, output } = self;
        if last == Some(Stage::Solve) {
            let (contacts, kinematics) = (&dynamics.constraints.contacts, &dynamics.kinematics);
            vectorize!(L, contacts.list(kinematics, &mut scratch.pressings));
        }
        let mut report =
            Report::new(mechanism, state, (dynamics, scratch), Sheet::new(output, part));
        match request {
            Request::Fields(fields) => fields.iter().for_each(|&field| match is_wanted(field) {
                true => vectorize!(L, report.write(field)),
                false => report.skip(field),
            }),
            Request::Scan(scanner) => vectorize!(L, report.scan(scanner)),
            Request::Jacobian(body, point) => {
                let mount = mechanism.skeleton.mount(body, Pose::new(point, glam::Quat::IDENTITY));
                let mut out = Column::new(&mut output[..], part);
                vectorize!(L, write_jacobian(mechanism, &dynamics.kinematics, &mount, &mut out));
            }
        }
    }
}

impl<L: Wide> Runner for LaneWorker<L> {
    fn step(&mut self, mut pack: Columns<&mut [Pack]>, lanes: usize, steps: usize) {
        for part in 0..lanes.div_ceil(L::WIDTH) {
            let mut state = pack.by_mut().map(|packs| Column::new(&mut **packs, part));
            self.load(&state.shared());
            for _ in 0..steps {
                self.stepper.step(&mut state);
            }
        }
    }

    fn read(&mut self, pack: Columns<&[Pack]>, lanes: usize, request: Request) -> &[Pack] {
        let last = request.stage(&self.stepper.mechanism);
        self.output.resize(Self::PACKS * request.len(&self.stepper.mechanism), Pack::default());
        for part in 0..lanes.div_ceil(L::WIDTH) {
            let state = &pack.map(|packs| Column::new(packs, part));
            self.load(state);
            let Stepper { mechanism, dynamics, .. } = &mut self.stepper;
            last.into_iter().for_each(|last| dynamics.evaluate(mechanism, state, last));
            self.report(state, part, request, last, |_| true);
        }
        &self.output
    }

    fn step_and_read(
        &mut self,
        mut pack: Columns<&mut [Pack]>,
        lanes: usize,
        steps: usize,
        fields: &[Field],
    ) -> &[Pack] {
        let request = Request::Fields(fields);
        let last = request.stage(&self.stepper.mechanism);
        self.output.resize(Self::PACKS * request.len(&self.stepper.mechanism), Pack::default());
        for part in 0..lanes.div_ceil(L::WIDTH) {
            let mut state = pack.by_mut().map(|packs| Column::new(&mut **packs, part));
            self.load(&state.shared());
            (1..steps).for_each(|_| self.stepper.step(&mut state));
            let substage = self.stepper.begin_step(&mut state);
            self.report(&state.shared(), part, request, last, |field| !field.is_settable());
            self.stepper.integrate(substage, &mut state);
            self.report(&state.shared(), part, request, None, Field::is_settable);
        }
        &self.output
    }
}

impl<L: Lanes> Worker for LaneWorker<L> {
    fn contacts(&mut self, pack: Columns<&[Pack]>, lane: usize) -> Vec<Listed> {
        let state = &pack.map(|packs| Column::new(packs, lane / L::WIDTH));
        self.load(state);
        let Stepper { mechanism, dynamics, .. } = &mut self.stepper;
        dynamics.evaluate(mechanism, state, Stage::Solve);
        let (kinematics, pressings) = (&dynamics.kinematics, &mut self.scratch.pressings);
        vectorize!(L, dynamics.constraints.contacts.list(kinematics, pressings));
        let own = |Vec3 { x, y, z }: Vec3<L>| {
            let [x, y, z] = [x, y, z].map(|wide| wide.lane(lane % L::WIDTH));
            Vec3 { x, y, z }
        };
        let all = dynamics.collision.touches().zip(&*pressings).map(|(touch, pressing)| Listed {
            pair: touch.pair,
            distance: touch.contact.distance.lane(lane % L::WIDTH),
            pressing: Pressing {
                bodies: pressing.bodies,
                point: own(kinematics.in_world(pressing.point)),
                normal: own(pressing.normal),
                wrench: Force {
                    linear: own(pressing.wrench.linear),
                    angular: own(pressing.wrench.angular),
                },
            },
        });
        all.filter(|Listed { pressing, .. }| pressing.wrench.linear.dot(pressing.normal) > 0.0)
            .collect()
    }

    fn derive(&mut self, parameters: &mut [Pack]) {
        let Stepper { mechanism, dynamics, .. } = &mut self.stepper;
        for part in 0..L::PARTS {
            vectorize!(L, {
                dynamics.parameters.load(Column::new(&*parameters, part));
                dynamics.derive_parameters(mechanism);
                dynamics.parameters.store(Column::new(&mut *parameters, part));
            });
        }
    }

    #[cfg(feature = "bench")]
    fn run_alone(&mut self, pack: Columns<&mut [Pack]>, part: usize, stage: Option<Stage>) {
        let mut state = pack.map(|packs| Column::new(packs, part));
        self.load(&state.shared());
        let Stepper { mechanism, dynamics, .. } = &mut self.stepper;
        match stage {
            // A solve uses its rows up, so it is measured with them.
            Some(Stage::Solve) => [Stage::Rows, Stage::Solve]
                .into_iter()
                .for_each(|stage| dynamics.run(mechanism, &state.shared(), stage)),
            Some(stage) => dynamics.run(mechanism, &state.shared(), stage),
            None => self.stepper.integrate(0, &mut state),
        }
    }
}
