//! Changes to rigid bodies and their colliders, and queries.

use phalanx::glam::{Vec2, Vec3};
use phalanx::{
    BodyKind, Collider, ContactMaterial, ConvexHull, HeightInterpolation, Heightfield, Inertial,
    Pose, QueryFilter, Ray, RigidBody, Shape, TriangleMesh,
};

use super::{Churn, Dice, Outcome};

impl Churn {
    pub(super) fn add_body(&mut self) -> Outcome {
        if self.bodies.is_full() {
            return Ok(false);
        }
        let dice = &mut self.dice;
        let kind = kind(dice);
        let mut body = RigidBody::new(kind)
            .position(dice.place())
            .rotation(dice.rotation())
            .damping(dice.choose([0.0, 0.5]), dice.choose([0.0, 0.5]))
            .gravity_scale(dice.choose([1.0, 1.0, 0.0, 2.0]))
            .can_sleep(!dice.one_in(8));
        for _ in 0..dice.choose([1, 1, 1, 2]) {
            body = body.collider(collider(dice, kind));
        }
        if kind == BodyKind::Dynamic {
            body = body.linear_velocity(dice.vector(3.0)).angular_velocity(dice.vector(5.0));
        }
        if dice.one_in(8) {
            let moments = dice.vector(0.1) + 0.5;
            body = body.inertial(Inertial { mass: 10.0, frame: Pose::IDENTITY, moments });
        }
        Ok(self.bodies.admit(self.world.add_body(body)?))
    }

    pub(super) fn remove_body(&mut self) -> Outcome {
        let Some(body) = self.bodies.pick(&mut self.dice) else { return Ok(false) };
        self.world.remove_body(body).map(|()| true)
    }

    pub(super) fn add_collider(&mut self) -> Outcome {
        let body = self.bodies.pick(&mut self.dice).filter(|_| !self.colliders.is_full());
        let Some(body) = body else { return Ok(false) };
        let kind = kind(&mut self.dice);
        Ok(self.colliders.admit(self.world.add_collider(body, collider(&mut self.dice, kind))?))
    }

    pub(super) fn remove_collider(&mut self) -> Outcome {
        let collider = match self.bodies.pick(&mut self.dice) {
            Some(body) if self.dice.one_in(3) => self.world.body(body)?.colliders().next(),
            _ => self.colliders.pick(&mut self.dice),
        };
        collider.map_or(Ok(false), |collider| self.world.remove_collider(collider).map(|()| true))
    }

    pub(super) fn change_body(&mut self) -> Outcome {
        let dice = &mut self.dice;
        let Some(body) = self.bodies.pick(dice) else { return Ok(false) };
        let mut body = self.world.body_mut(body)?;
        let (mass, inertia) = (body.get().mass(), body.get().inertia());
        let point = body.get().center_of_mass() + dice.vector(0.1);
        match dice.below(13) {
            0 => body.set_kind(kind(dice))?,
            1 => body.set_pose(dice.pose())?,
            2 => body.set_velocity(dice.vector(1.0), dice.vector(1.0))?,
            3 => body.set_velocity(Vec3::ZERO, Vec3::ZERO)?,
            4 => body.apply_force(dice.vector(50.0) * mass)?,
            5 => body.apply_force_at(dice.vector(50.0) * mass, point)?,
            6 => body.apply_torque(inertia * dice.vector(50.0))?,
            7 => body.apply_impulse(dice.vector(5.0) * mass)?,
            8 => body.apply_impulse_at(dice.vector(1.0) * mass, point)?,
            9 => body.apply_angular_impulse(inertia * dice.vector(10.0))?,
            10 => body.wake(),
            11 => body.set_user_data(dice.below(100) as u64),
            _ => body.set_velocity(Vec3::NAN, Vec3::ZERO)?,
        }
        Ok(true)
    }

    pub(super) fn query(&mut self) -> Outcome {
        let (world, dice) = (&self.world, &mut self.dice);
        let mut filter = QueryFilter::default().groups(dice.groups());
        if dice.one_in(2) {
            filter = filter.with_triggers();
        }
        filter = self.bodies.pick(dice).map_or(filter, |body| filter.excluding(body));
        let ray = Ray::new(dice.place(), dice.direction()).range(10.0);
        let hits = [
            world.cast_ray(ray, filter)?,
            world.cast_rays(&[ray], filter)?[0],
            world.cast_shape(&solid(dice), dice.rotation(), ray, filter)?,
        ];
        for hit in hits.into_iter().flatten() {
            assert!(hit.distance.is_finite() && hit.normal.is_finite(), "{hit:?}");
            assert!(world.collider(hit.collider).is_ok(), "{hit:?}");
        }
        let overlaps = world.overlaps(&solid(dice), dice.pose(), filter)?;
        assert!(overlaps.into_iter().all(|collider| world.collider(collider).is_ok()));
        Ok(true)
    }
}

fn kind(dice: &mut Dice) -> BodyKind {
    match dice.below(8) {
        0 => BodyKind::Kinematic,
        1 => BodyKind::Static,
        _ => BodyKind::Dynamic,
    }
}

fn collider(dice: &mut Dice, kind: BodyKind) -> Collider {
    let is_solid = kind == BodyKind::Dynamic || dice.one_in(2);
    let collider = Collider::new(if is_solid { solid(dice) } else { terrain(dice) })
        .position(dice.vector(0.2))
        .rotation(dice.rotation())
        .density(dice.between(200.0, 2000.0))
        .material(ContactMaterial::new(dice.between(0.0, 1.0), dice.choose([0.0, 0.0, 0.7])))
        .groups(dice.groups());
    if dice.one_in(8) { collider.trigger() } else { collider.report_contacts() }
}

fn solid(dice: &mut Dice) -> Shape {
    let size = dice.vector(0.1) + 0.22;
    match dice.below(9) {
        0 | 1 => Shape::sphere(size.x),
        2 | 3 => Shape::capsule(size.x / 2.0, size.y),
        4 | 5 => Shape::cuboid(size),
        6 => Shape::cylinder(size.x, size.y),
        7 => Shape::ellipsoid(size),
        _ => Shape::Hull(ConvexHull::new(&[(); 12].map(|()| dice.direction() * size)).unwrap()),
    }
}

fn terrain(dice: &mut Dice) -> Shape {
    if dice.one_in(2) {
        let heights = Vec::from_iter((0..9).map(|_| dice.between(0.0, 0.2)));
        let kind = dice.choose([HeightInterpolation::Bilinear, HeightInterpolation::Triangles]);
        Shape::Heightfield(Heightfield::new(3, 3, Vec2::splat(0.4), heights, kind).unwrap())
    } else {
        let corners = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y];
        let corners = corners.map(|corner| corner / 2.0 + dice.vector(0.1));
        Shape::Mesh(TriangleMesh::new(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap())
    }
}
