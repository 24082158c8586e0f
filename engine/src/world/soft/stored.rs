//! A soft body in a snapshot. It is built again from its description, and then given its state.
//!
//! Rows, tiles and packs are not stored: particles go by vertex, and constraints by their vertices.

use glam::Vec3;
use phalanx_simd::Pack;

use super::SoftConstraint::{Bend, Shear, Structural, Volume};
use super::family::Seated;
use super::grips::Attachment;
use super::spec::{Form, Traits};
use super::state::seat;
use super::tables::{Constraints, Dampers, Motions, Previous, Rows, flat};
use super::{Elasticity, Soft, SoftBody, SoftConstraint};
use crate::archive::{Checked, ensure};
use crate::world::CollisionGroups;
use crate::world::error::{finite, not_negative};
use crate::world::records::{FormRecord, SoftRecord, VertexRecord};
use crate::world::settings::MOST_REPEATS;

/// Those of [`SoftRecord::elasticities`].
const KINDS: [SoftConstraint; 4] = [Structural, Shear, Bend, Volume];

impl Soft {
    pub fn stored(&self) -> SoftRecord {
        let (source, traits, vertices) = (&self.source, self.traits, self.vertices_of_rows());
        let attachments = self.attachments.iter();
        let rest_lengths = self.seats(&self.distances, self.easing > 0.0).into_iter();
        let packs = self.columns.get::<Constraints<2>>();
        SoftRecord {
            form: form_record(source.form.clone()),
            mass: source.mass,
            elasticities: KINDS
                .map(|kind| source.elasticity_of(kind))
                .map(|it| [it.compliance, it.damping]),
            thickness: source.thickness,
            friction: traits.friction,
            groups: traits.groups.stored(),
            has_self_collision: traits.has_self_collision,
            wind: traits.wind,
            linear_damping: traits.linear_damping,
            added_at: self.added_at,
            origin: self.obstacles.origin,
            vertices: self.stored_vertices(),
            attachments: attachments
                .map(|it| (vertices[it.row], it.body.into(), it.anchor))
                .collect(),
            refinement: (self.burden.refinement, self.burden.remaining),
            easing: [self.last_span, self.easing],
            rest_lengths: rest_lengths.map(|(pack, lane)| packs[pack].rest.0[lane]).collect(),
            strains: [self.strains(&self.distances), self.strains(&self.volumes)],
        }
    }

    pub fn restored(record: &SoftRecord) -> Checked<Self> {
        // First, since a few bytes can describe a very large cloth.
        ensure(vertex_count(&record.form) == record.vertices.len() as f64, SUITS)?;
        let mut soft = Self::new(description(record), record.added_at)?;
        soft.obstacles.origin = finite("a soft body's origin", record.origin)?;
        for (row, vertex) in soft.vertices_of_rows().into_iter().enumerate() {
            soft.restore_particle(row, &record.vertices[vertex as usize])?;
        }
        soft.largest_radius = soft.particles.iter().map(|it| it.radius).fold(0.0, f32::max);
        let mut is_attached = vec![false; soft.count];
        for &(vertex, body, anchor) in &record.attachments {
            let (row, anchor) = (soft.row_of(vertex)?, finite("an anchor", anchor)?);
            let (mass, is_again) =
                (soft.particles[row].mass, std::mem::replace(&mut is_attached[row], true));
            ensure(
                mass > 0.0 && !is_again,
                "a particle is attached once, and only if it has mass",
            )?;
            soft.set_hold(row, mass.recip(), false);
            soft.attachments.push(Attachment {
                row,
                body: body.into(),
                anchor,
                mover: 0,
                arm: Vec3::ZERO,
            });
        }

        let ((refinement, remaining), [last_span, easing]) = (record.refinement, record.easing);
        let is_sound = (1..=MOST_REPEATS).contains(&refinement) && (remaining + easing).is_finite();
        ensure(is_sound, "a soft body's substeps must be ones that it could have taken")?;
        (soft.burden.refinement, soft.burden.remaining) = (refinement, remaining);
        (soft.last_span, soft.easing) = (not_negative("a soft body's substep", last_span)?, easing);
        let seats = soft.seats(&soft.distances, easing > 0.0);
        ensure(seats.len() == record.rest_lengths.len(), SUITS)?;
        for ((pack, lane), &length) in seats.into_iter().zip(&record.rest_lengths) {
            soft.columns.get_mut::<Constraints<2>>()[pack].rest.0[lane] = length;
        }
        soft.restore_strains(&soft.distances, &record.strains[0])?;
        soft.restore_strains(&soft.volumes, &record.strains[1])?;
        Ok(soft)
    }

    fn stored_vertices(&self) -> Vec<VertexRecord> {
        let (rows, previous) = (self.columns.get::<Rows>(), self.columns.get::<Previous>());
        let motions = self.columns.get::<Motions>();
        let vertex = |&row: &u32| {
            let (now, (pack, lane)) = (flat(&rows)[row as usize], seat(row as usize));
            VertexRecord {
                positions: [now.vector(), previous[pack].0.0[lane].vector()],
                velocity: motions[pack].velocity.lane(lane),
                radius: self.particles[row as usize].radius,
                is_pinned: now.extra() == 0.0,
            }
        };
        self.rows_of.iter().map(vertex).collect()
    }

    fn restore_particle(&mut self, row: usize, vertex: &VertexRecord) -> Checked<()> {
        if vertex.is_pinned {
            self.pin(row);
        }
        let ([now, before], (pack, lane)) = (vertex.positions, seat(row));
        self.set_position(row, finite("a position", now)?);
        self.columns.get_mut::<Previous>()[pack].0.0[lane]
            .set_vector(finite("a position", before)?);
        self.set_velocity(row, finite("a velocity", vertex.velocity)?);
        self.particles[row].radius = not_negative("a particle's radius", vertex.radius)?;
        Ok(())
    }

    fn strains<const N: usize>(&self, family: &Seated<N>) -> Vec<f32> {
        let (seats, dampers) =
            (self.seats(family, family.is_damped), self.columns.get::<Dampers<N>>());
        seats.into_iter().map(|(pack, lane)| dampers[pack].last.0[lane]).collect()
    }

    fn restore_strains<const N: usize>(&self, family: &Seated<N>, strains: &[f32]) -> Checked<()> {
        let seats = self.seats(family, family.is_damped);
        let mut dampers = self.columns.get_mut::<Dampers<N>>();
        for (&(pack, lane), &strain) in seats.iter().zip(strains) {
            dampers[pack].last.0[lane] = strain;
        }
        ensure(seats.len() == strains.len(), SUITS)
    }

    /// Each constraint's pack and lane, in the order of their vertices, or none unless they are wanted.
    fn seats<const N: usize>(&self, family: &Seated<N>, are_wanted: bool) -> Vec<(usize, usize)> {
        if !are_wanted {
            return Vec::new();
        }
        let (packs, vertices) = (self.columns.get::<Constraints<N>>(), self.vertices_of_rows());
        let mut seats = Vec::new();
        for (index, (pack, start)) in packs.iter().zip(family.starts(self.tiling)).enumerate() {
            seats.extend((pack.idle..Pack::WIDTH).map(|lane| {
                (pack.corners.lane(lane).map(|row| vertices[start + row]), index, lane)
            }));
        }
        seats.sort_unstable();
        seats.into_iter().map(|(_, pack, lane)| (pack, lane)).collect()
    }

    /// The first of each row's.
    fn vertices_of_rows(&self) -> Vec<u32> {
        let mut vertices = vec![0; self.count];
        for (vertex, &row) in self.rows_of.iter().enumerate().rev() {
            vertices[row as usize] = vertex as u32;
        }
        vertices
    }
}

const SUITS: &str = "a soft body's state must suit its mesh";

fn description(record: &SoftRecord) -> SoftBody {
    let form = match record.form {
        FormRecord::Cloth { corner, size, resolution } => Form::Cloth { corner, size, resolution },
        FormRecord::Cube { center, size, resolution } => Form::Cube { center, size, resolution },
        FormRecord::Rope(ref points) => Form::Rope(points.clone()),
        FormRecord::Triangles(ref points, ref all) => Form::Triangles(points.clone(), all.clone()),
        FormRecord::Tetrahedra(ref points, ref all) => {
            Form::Tetrahedra(points.clone(), all.clone())
        }
    };
    let mut body = SoftBody::new(form, record.mass, f32::INFINITY);
    body.thickness = record.thickness;
    body.traits = Traits {
        friction: record.friction,
        groups: CollisionGroups::restored(record.groups),
        has_self_collision: record.has_self_collision,
        wind: record.wind,
        linear_damping: record.linear_damping,
    };
    let kinds = KINDS.into_iter().zip(record.elasticities);
    kinds.fold(body, |body, (kind, [compliance, damping])| {
        body.elasticity(kind, Elasticity::new(compliance, damping))
    })
}

fn form_record(form: Form) -> FormRecord {
    match form {
        Form::Cloth { corner, size, resolution } => FormRecord::Cloth { corner, size, resolution },
        Form::Cube { center, size, resolution } => FormRecord::Cube { center, size, resolution },
        Form::Rope(points) => FormRecord::Rope(points),
        Form::Triangles(points, triangles) => FormRecord::Triangles(points, triangles),
        Form::Tetrahedra(points, tetrahedra) => FormRecord::Tetrahedra(points, tetrahedra),
    }
}

fn vertex_count(form: &FormRecord) -> f64 {
    match form {
        FormRecord::Cloth { resolution, .. } => resolution.map(f64::from).iter().product(),
        FormRecord::Cube { resolution, .. } => [f64::from(*resolution); 3].iter().product(),
        FormRecord::Rope(points)
        | FormRecord::Triangles(points, _)
        | FormRecord::Tetrahedra(points, _) => points.len() as f64,
    }
}
