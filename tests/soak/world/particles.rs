//! Changes to soft bodies and fluids.

use phalanx::glam::{Vec2, Vec3};
use phalanx::{Aabb, Elasticity, Emitter, FluidSettings, SoftBody, SoftConstraint};

use super::{Churn, Dice, Outcome};

impl Churn {
    pub(super) fn add_soft_body(&mut self) -> Outcome {
        if self.soft_bodies.is_full() {
            return Ok(false);
        }
        let dice = &mut self.dice;
        let mut body = soft_body(dice)
            .position(dice.place())
            .rotation(dice.rotation())
            .velocity(dice.vector(1.0))
            .elasticity(SoftConstraint::Bend, Elasticity::new(0.01, 0.01))
            .friction(dice.between(0.0, 1.0))
            .linear_damping(dice.choose([0.0, 1.0]))
            .groups(dice.groups());
        body = match dice.below(6) {
            0 => body.pin([0, 3]),
            1 => body.self_collision(),
            2 => body.wind(dice.vector(5.0)),
            3 => body.thickness(0.05),
            _ => body,
        };
        Ok(self.soft_bodies.admit(self.world.add_soft_body(body)?))
    }

    pub(super) fn remove_soft_body(&mut self) -> Outcome {
        let Some(body) = self.soft_bodies.pick(&mut self.dice) else { return Ok(false) };
        self.world.remove_soft_body(body).map(|()| true)
    }

    pub(super) fn change_soft_body(&mut self) -> Outcome {
        let dice = &mut self.dice;
        let Some(body) = self.soft_bodies.pick(dice) else { return Ok(false) };
        let mut body = self.world.soft_body_mut(body)?;
        let positions = body.get().positions();
        // One index is out of range.
        let particle = dice.below(positions.len() + 1) as u32;
        let near = positions[particle as usize % positions.len()] + dice.vector(0.1);
        match (dice.below(7), self.bodies.pick(dice)) {
            (0, _) => body.pin(particle)?,
            (1, Some(holder)) => body.attach(particle, holder)?,
            (2, _) => body.set_position(particle, near)?,
            (3, _) => body.set_velocity(particle, dice.vector(1.0))?,
            (4, _) => body.set_wind(dice.one_in(2).then(|| dice.vector(5.0)))?,
            _ => body.release(particle)?,
        }
        Ok(true)
    }

    pub(super) fn add_fluid(&mut self) -> Outcome {
        if self.fluids.is_full() {
            return Ok(false);
        }
        let mut settings = FluidSettings::with_spacing(0.15);
        (settings.gas_constant, settings.most_particles) = (100.0, 100);
        settings.exponent = self.dice.choose([1, 7]);
        settings.groups = self.dice.groups();
        let tank = Aabb::new(Vec3::new(-1.5, -1.5, 0.0), Vec3::new(1.5, 1.5, 3.0));
        settings.tank = self.dice.one_in(2).then_some(tank);
        Ok(self.fluids.admit(self.world.add_fluid(settings)?))
    }

    pub(super) fn remove_fluid(&mut self) -> Outcome {
        let Some(fluid) = self.fluids.pick(&mut self.dice) else { return Ok(false) };
        self.world.remove_fluid(fluid).map(|()| true)
    }

    pub(super) fn change_fluid(&mut self) -> Outcome {
        let dice = &mut self.dice;
        let Some(fluid) = self.fluids.pick(dice) else { return Ok(false) };
        let mut fluid = self.world.fluid_mut(fluid)?;
        let emitter = Emitter::new(dice.place(), dice.direction() * 2.0, 0.15);
        match dice.below(6) {
            0 | 1 => drop(fluid.fill(dice.region(0.5), dice.vector(1.0))?),
            2 | 3 => fluid.set_emitters(&[emitter][..dice.choose([0, 1, 1])])?,
            4 => fluid.set_drains(&[dice.region(2.0)][..dice.choose([0, 1, 1])])?,
            _ => {
                let mut settings = *fluid.get().settings();
                settings.viscosity = dice.choose([0.001, 10.0]);
                settings.friction = dice.between(0.0, 1.0);
                fluid.set_settings(settings)?;
            }
        }
        Ok(true)
    }
}

fn soft_body(dice: &mut Dice) -> SoftBody {
    let (mass, stiffness) = (dice.between(2.0, 20.0), dice.choose([1e3, 1e5, f32::INFINITY]));
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE].map(|corner| corner * 0.3);
    match dice.below(6) {
        0 | 1 => SoftBody::cloth(Vec3::ZERO, Vec2::splat(0.6), [4, 4], mass, stiffness),
        2 => SoftBody::cube(Vec3::ZERO, 0.3, 2, mass, stiffness),
        3 => SoftBody::rope(&[0.0, 0.15, 0.3, 0.45, 0.6].map(|x| Vec3::X * x), mass, stiffness),
        4 => SoftBody::from_triangles(&corners[..4], &[[0, 1, 2], [0, 3, 1]], mass, stiffness),
        _ => SoftBody::from_tetrahedra(&corners, &[[0, 1, 2, 3], [1, 2, 3, 4]], mass, stiffness),
    }
}
