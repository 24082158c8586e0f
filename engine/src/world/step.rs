//! Advancing a world through time.

use glam::Vec3;
use phalanx_simd::Quat;

use super::World;
use super::body::BodyKind;
use super::body::tables::{Displacement, Placement, Previous, Velocity};
use super::error::{Result, not_negative};
use super::events::Event;
use super::handles::BodyHandle;

/// One call to [`World::advance`] catches up on at most so many seconds. Otherwise a machine that
/// cannot keep up would fall further behind with every frame.
const MOST_CATCH_UP: f32 = 0.25;

/// With fewer joints, active pairs and particles than this, a step is not worth moving into the
/// thread pool.
const POOL_ITEMS: usize = 512;

impl World {
    /// Advances the world by one `timestep`, on the current rayon pool.
    pub fn step(&mut self) {
        // From outside the pool, each stage would have to wake it and wait to be woken in turn.
        if self.pairs.active.len() + self.joints.infos.len() + self.particles.count() >= POOL_ITEMS
            && rayon::current_num_threads() > 1
        {
            rayon::scope(|_| self.run_stages());
        } else {
            self.run_stages();
        }
    }

    fn run_stages(&mut self) {
        self.actions();
        self.arm_sensors();
        self.surroundings();
        self.broad_phase();
        self.narrow_phase();
        let strays = self.substeps();
        self.move_kinematic_bodies();
        self.stop_strays(&strays);
        self.particle_upkeep();
        self.contact_events();
        self.sleeping();
        self.joint_states();
        self.sensors();
        self.steps += 1;
        self.time += f64::from(self.settings.timestep);
    }

    /// Lets `seconds` pass, in as many whole steps as fit, and keeps the rest for the next call and
    /// for [`interpolated_pose`](crate::BodyRef::interpolated_pose). Returns how many steps it took.
    ///
    /// More than a quarter of a second, or than one step if that is longer, counts as that much.
    ///
    /// # Errors
    ///
    /// If `seconds` is negative or not finite.
    pub fn advance(&mut self, seconds: f32) -> Result<u32> {
        let timestep = self.settings.timestep;
        self.time_owed +=
            f64::from(not_negative("the time to pass", seconds)?.min(MOST_CATCH_UP.max(timestep)));
        let steps = (self.time_owed / f64::from(timestep)) as u32;
        self.time_owed -= f64::from(steps) * f64::from(timestep);
        (0..steps).for_each(|_| self.step());
        Ok(steps)
    }

    /// How much of a step [`advance`](Self::advance) has left over.
    pub(super) fn step_share(&self) -> f32 {
        (self.time_owed as f32 / self.settings.timestep).min(1.0)
    }

    /// Returns the bodies that have strayed from the course that their contacts were made for.
    fn substeps(&mut self) -> Vec<u32> {
        let Some(mut solver) = self.solver.take() else { return Vec::new() };
        let has_diverged = self.solve_with_particles(&mut *solver);
        self.refit(solver.awake_bodies());
        if has_diverged {
            solver.awake_bodies().iter().for_each(|&body| self.freeze_if_diverged(body));
        }
        self.solver.insert(solver).strays()
    }

    fn freeze_if_diverged(&mut self, body: u32) {
        if self.tables.get::<Placement>(body).rest_time < 0.0
            && self.set_kind(body, BodyKind::Static).is_ok()
        {
            self.tables.get_mut::<Placement>(body).rest_time = 0.0;
            self.events.push_back(Event::Diverged(BodyHandle(self.bodies.key(body))));
        }
    }

    fn move_kinematic_bodies(&mut self) {
        let (moving, timestep) = (std::mem::take(&mut self.islands.moving), self.settings.timestep);
        for &body in &moving {
            let Velocity { linear, angular, .. } = self.tables.get(body);
            let old = self.tables.get::<Placement>(body);
            let remainder: &mut Vec3 = &mut self.tables.get_mut::<Displacement>(body).translation;
            let travel = *remainder + linear * timestep;
            let position = old.position + travel;
            *remainder = travel - (position - old.position);

            let turned =
                Quat::from_scaled_axis((angular * timestep).into()) * Quat::from(old.rotation);
            *self.tables.get_mut(body) =
                Placement { position, rotation: turned.normalize().into(), ..old };
            *self.tables.get_mut(body) = Previous(old);
        }
        self.refit(&moving);
        self.islands.moving = moving;
    }
}
