//! Runs the parts of a batch's step one at a time, for this project's benchmarks.

use phalanx_simd::{Kernel, Lanes, Pack};

use super::Batch;
pub use crate::dynamics::Stage;
use crate::dynamics::{Columns, Worker};

/// What can be measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// One stage of the dynamics, which leaves the state as it is.
    Stage(Stage),
    /// From the accelerations to the next state; for RK4, to the next of its four evaluations.
    Integration,
    /// A whole step.
    Step,
}

impl Task {
    /// Every task, in the order of a step.
    pub fn all() -> impl Iterator<Item = Self> {
        Stage::ALL.iter().copied().map(Self::Stage).chain([Self::Integration, Self::Step])
    }

    /// Its name in lower case.
    pub fn name(self) -> String {
        match self {
            Self::Stage(stage) => format!("{stage:?}").to_lowercase(),
            _ => format!("{self:?}").to_lowercase(),
        }
    }
}

/// A copy of a batch's first [`WORLDS`](Self::WORLDS) worlds, on which any task can run alone.
pub struct Probe {
    start: Columns<Vec<Pack>>,
    state: Columns<Vec<Pack>>,
    /// A stage reads what the earlier ones left in scratch, so each part of the pack has its own.
    workers: Vec<Box<dyn Worker>>,
}

impl Probe {
    /// How many worlds a task works on, whatever the back end's width.
    pub const WORLDS: usize = Pack::WIDTH;

    /// Copies the worlds, to run on the batch's back end with its settings.
    ///
    /// # Panics
    ///
    /// If the batch has too few worlds.
    pub fn new(batch: &Batch) -> Self {
        assert!(batch.worlds >= Self::WORLDS, "a probe needs {} worlds", Self::WORLDS);
        let start = batch.tables.view(|rows| rows.pack(0).map(<[Pack]>::to_vec));
        let worker = |_| batch.crew.recruit();
        let workers = (0..batch.backend().run(PartCount)).map(worker).collect();
        let mut probe = Self { state: start.clone(), start, workers };
        probe.rewind();
        probe
    }

    /// Goes back to the copied state, and runs every stage on it so that any can be run again.
    pub fn rewind(&mut self) {
        self.state.by_mut().zip(self.start.by_ref()).map(|(rows, start)| rows.clone_from(start));
        for &stage in Stage::ALL {
            self.run(Task::Stage(stage));
        }
    }

    /// Runs the task once for all the worlds.
    pub fn run(&mut self, task: Task) {
        let stage = match task {
            Task::Stage(stage) => Some(stage),
            Task::Integration => None,
            Task::Step => return self.workers[0].step(lend(&mut self.state), Self::WORLDS, 1),
        };
        for (part, worker) in self.workers.iter_mut().enumerate() {
            worker.run_alone(lend(&mut self.state), part, stage);
        }
    }
}

fn lend(state: &mut Columns<Vec<Pack>>) -> Columns<&mut [Pack]> {
    state.by_mut().map(Vec::as_mut_slice)
}

/// Asks a back end how many parts it takes a pack in.
struct PartCount;

impl Kernel for PartCount {
    type Output = usize;

    fn run<L: Lanes>(self) -> usize {
        L::PARTS
    }
}
