//! A batch of worlds.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use phalanx::{BatchSettings, Field, Integrator, Object, Rollout, Scanner, Solver};
use pyo3::prelude::*;

use crate::model::Model;
use crate::threads::Threads;
use crate::values::{Floats, backend_named, nth};
use crate::{field, fields, refused};

type Mask<'py> = PyReadonlyArray1<'py, bool>;
type Out<'py> = PyReadwriteArray1<'py, f32>;

/// A `phalanx.BatchContact`'s fields.
#[derive(IntoPyObject)]
struct Contact {
    bodies: (usize, usize),
    geoms: (usize, usize),
    distance: f32,
    position: [f32; 3],
    normal: [f32; 3],
    force: [f32; 3],
}

#[pyclass(module = "phalanx._native")]
pub struct Batch {
    batch: phalanx::Batch,
    threads: Threads,
    /// The engine writes fields side by side, and they are dealt out from here.
    rows: Vec<f32>,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        model: &Model,
        worlds: usize,
        threads: usize,
        integrator: Option<&str>,
        iterations: Option<u32>,
        tolerance: Option<f32>,
        backend: Option<&str>,
    ) -> PyResult<Self> {
        let solver = match (iterations, tolerance) {
            (None, None) => Solver::default(),
            (None, Some(tolerance)) => Solver::new(Solver::default().iterations(), tolerance),
            (Some(iterations), None) => Solver::exhaustive(iterations),
            (Some(iterations), Some(tolerance)) => Solver::new(iterations, tolerance),
        };
        let mut settings = BatchSettings::default().solver(solver);
        if let Some(name) = integrator {
            settings = settings.integrator(name.parse::<Integrator>().map_err(refused)?);
        }
        if let Some(name) = backend {
            settings = settings.backend(backend_named(name)?);
        }
        let batch =
            phalanx::Batch::with_settings(&model.model, worlds, settings).map_err(refused)?;
        Ok(Self { batch, threads: Threads(threads), rows: Vec::new() })
    }

    fn step(&mut self, python: Python, steps: usize) -> PyResult<()> {
        self.threads.run(python, || self.batch.step(steps))
    }

    fn set(&mut self, python: Python, name: &str, values: Floats, mask: Mask) -> PyResult<()> {
        let (field, values, mask) = (field(name)?, values.as_slice()?, mask.as_slice()?);
        let mut set = || self.batch.set_where(mask, field, values);
        // The state is written on this thread, and waking the pool would take longer than that.
        let is_state = matches!(field, Field::Qpos | Field::Qvel | Field::Ctrl | Field::Act);
        if is_state { set() } else { self.threads.run(python, set)? }.map_err(refused)
    }

    fn reset(&mut self, mask: Mask, keyframe: Option<usize>) -> PyResult<()> {
        match keyframe {
            None => self.batch.reset_where(mask.as_slice()?),
            Some(index) => self
                .batch
                .reset_to_where(mask.as_slice()?, nth(self.batch.model().keyframe_ids(), index)?),
        }
        .map_err(refused)
    }

    fn read(
        &mut self,
        python: Python,
        names: Vec<String>,
        mut outs: Vec<Out>,
        mask: Mask,
    ) -> PyResult<()> {
        let (fields, mask, outs) = (fields(&names)?, mask.as_slice()?, slices(&mut outs)?);
        self.gather(
            python,
            &fields,
            outs,
            |row| mask[row],
            |batch, rows| batch.read_where(mask, &fields, rows),
        )
    }

    fn rollout(
        &mut self,
        python: Python,
        controls: Floats,
        timing: (usize, usize, bool),
        names: Vec<String>,
        mut outs: Vec<Out>,
    ) -> PyResult<()> {
        let (ticks, hold, lags) = timing;
        let (fields, controls, outs) = (fields(&names)?, controls.as_slice()?, slices(&mut outs)?);
        self.gather(
            python,
            &fields,
            outs,
            |_| true,
            |batch, rows| {
                let rollout = Rollout::new(ticks, controls).hold(hold).record(&fields, rows);
                batch.rollout(if lags { rollout.lagging() } else { rollout })
            },
        )
    }

    fn jacobian(&self, python: Python, body: usize, point: [f32; 3], mut out: Out) -> PyResult<()> {
        let (body, out) = (nth(self.batch.model().body_ids(), body)?, out.as_slice_mut()?);
        self.threads.run(python, || self.batch.jacobian(body, point.into(), out))?.map_err(refused)
    }

    /// `rays` are origins and directions in turn.
    fn scan(
        &self,
        python: Python,
        frame: (String, usize),
        rays: Floats,
        sight: (bool, bool, f32, Option<Vec<i32>>),
        mut out: Out,
    ) -> PyResult<()> {
        let (model, (is_level, only_ground, range, groups)) = (self.batch.model(), sight);
        let mut scanner = Scanner::new(match frame.0.as_str() {
            "site" => Object::Site(nth(model.site_ids(), frame.1)?),
            "geom" => Object::Geom(nth(model.geom_ids(), frame.1)?),
            _ => Object::Body(nth(model.body_ids(), frame.1)?),
        });
        for &[x, y, z, i, j, k] in rays.as_slice()?.as_chunks().0 {
            scanner = scanner.ray([x, y, z].into(), [i, j, k].into());
        }
        scanner = if is_level { scanner.level() } else { scanner }.range(range);
        scanner = if only_ground { scanner.only_ground() } else { scanner };
        scanner = groups.iter().fold(scanner, |scanner, groups| scanner.only_groups(groups));
        let out = out.as_slice_mut()?;
        self.threads.run(python, || self.batch.scan(&scanner, out))?.map_err(refused)
    }

    fn snapshot(&self, worlds: Vec<usize>) -> PyResult<Vec<u8>> {
        Ok(self.batch.snapshot(&worlds).map_err(refused)?.to_bytes())
    }

    fn restore(&mut self, bytes: &[u8], worlds: Vec<usize>) -> PyResult<()> {
        let snapshot = self.batch.read_snapshot(bytes).map_err(refused)?;
        self.batch.restore(&snapshot, &worlds).map_err(refused)
    }

    fn copy_world(&mut self, source: usize, targets: Vec<usize>) -> PyResult<()> {
        self.batch.copy_world(source, &targets).map_err(refused)
    }

    fn contacts(&self, world: usize) -> PyResult<Vec<Contact>> {
        let contacts = self.batch.contacts(world).map_err(refused)?.into_iter();
        let described = contacts.map(|contact| Contact {
            bodies: contact.bodies.map(|body| body.index()).into(),
            geoms: contact.geoms.map(|geom| geom.index()).into(),
            distance: contact.distance,
            position: contact.position.into(),
            normal: contact.normal.into(),
            force: contact.force.into(),
        });
        Ok(described.collect())
    }

    fn diverged(&self) -> Vec<usize> {
        self.batch.diverged().collect()
    }

    fn state_hash(&self) -> u64 {
        self.batch.state_hash()
    }
}

impl Batch {
    /// Has `fill` write rows of `fields`, and deals each field of the wanted rows to its own array.
    fn gather(
        &mut self,
        python: Python,
        fields: &[Field],
        mut outs: Vec<&mut [f32]>,
        is_wanted: impl Fn(usize) -> bool + Send,
        fill: impl FnOnce(&mut phalanx::Batch, &mut [f32]) -> Result<(), phalanx::BatchError> + Send,
    ) -> PyResult<()> {
        let Self { batch, threads, rows } = self;
        let lengths = Vec::from_iter(fields.iter().map(|field| field.len(batch.model())));
        let done = threads.run(python, move || {
            if let [out] = &mut outs[..] {
                return fill(batch, out);
            }
            rows.resize(outs.iter().map(|out| out.len()).sum(), 0.0);
            fill(batch, rows)?;
            let width = lengths.iter().sum::<usize>().max(1);
            for (index, mut row) in
                rows.chunks_exact(width).enumerate().filter(|&(index, _)| is_wanted(index))
            {
                for (out, &length) in outs.iter_mut().zip(&lengths) {
                    out[index * length..][..length].copy_from_slice(&row[..length]);
                    row = &row[length..];
                }
            }
            if rows.len() > MOST_KEPT_VALUES {
                *rows = Vec::new();
            }
            Ok(())
        });
        done?.map_err(refused)
    }
}

/// The scratch of a long rollout is given back.
const MOST_KEPT_VALUES: usize = 1 << 23;

fn slices<'a>(outs: &'a mut [Out]) -> PyResult<Vec<&'a mut [f32]>> {
    outs.iter_mut().map(|out| Ok(out.as_slice_mut()?)).collect()
}
