//! Coulomb friction for a whole manifold: sliding at its centre, and twisting about its normal.

use phalanx_simd::{Force, Lanes, Mask, Motion, Vec3};

use super::context::Yield;

#[derive(Clone, Copy, Default)]
pub(super) struct Friction<L> {
    coefficient: L,
    /// From each centre of mass to the manifold's centre.
    arms: [Vec3<L>; 2],
    tangents: [Vec3<L>; 2],
    /// The inverse of the tangents' 2×2 response: its two diagonal entries, then the other.
    mass: [L; 3],
    /// One over a bound on that response's larger eigenvalue.
    least_mass: L,
    twist_mass: L,
    /// The substep's impulses on the second body: along each tangent, and about the normal.
    sliding: [L; 2],
    pub twist: L,
}

impl<L: Lanes> Friction<L> {
    /// `warm` has the last step's impulse and twist.
    #[inline(always)]
    pub fn new(
        coefficient: L,
        normal: Vec3<L>,
        arms: [Vec3<L>; 2],
        yields: &[Yield<L>; 2],
        warm: (Vec3<L>, L),
    ) -> Self {
        let tangents = tangents_of(normal);
        let inverse_mass = yields[0].inverse_mass + yields[1].inverse_mass;
        let (mut first, mut second, mut coupling) = (inverse_mass, inverse_mass, L::zero());
        for side in 0..2 {
            let levers = [arms[side].cross(tangents[0]), arms[side].cross(tangents[1])];
            let turn = yields[side].inverse_inertia * levers[0];
            first += turn.dot(levers[0]);
            coupling += turn.dot(levers[1]);
            second += levers[1].dot(yields[side].inverse_inertia * levers[1]);
        }
        // Scaled first, so that the determinant neither overflows nor underflows at any mass.
        let least_mass = reciprocal(first.max(second) + coupling.abs());
        let (first, second, coupling) =
            (first * least_mass, second * least_mass, coupling * least_mass);
        let scale = reciprocal(first * second - coupling * coupling) * least_mass;
        let inverse_inertia = yields[0].inverse_inertia + yields[1].inverse_inertia;
        Self {
            coefficient,
            arms,
            tangents,
            mass: [second * scale, first * scale, -coupling * scale],
            least_mass,
            twist_mass: reciprocal(normal.dot(inverse_inertia * normal)),
            sliding: [warm.0.dot(tangents[0]), warm.0.dot(tangents[1])],
            twist: warm.1,
        }
    }

    /// The sliding impulse on the second body.
    #[inline(always)]
    pub fn impulse(&self) -> Vec3<L> {
        self.along_tangents(self.sliding)
    }

    #[inline(always)]
    pub fn scale(&mut self, factor: L) {
        self.sliding = [self.sliding[0] * factor, self.sliding[1] * factor];
        self.twist = self.twist * factor;
    }

    /// The impulse on each body about its centre of mass, before the first's is reversed.
    #[inline(always)]
    pub fn wrenches(&self, normal: Vec3<L>) -> [Force<L>; 2] {
        let (linear, twist) = (self.impulse(), normal * self.twist);
        [
            Force { angular: self.arms[0].cross(linear) + twist, linear },
            Force { angular: self.arms[1].cross(linear) + twist, linear },
        ]
    }

    /// `pressure` is the sum of the normal impulses, and `leverage` that of each times its distance
    /// from the centre.
    #[inline(always)]
    pub fn solve(
        &mut self,
        normal: Vec3<L>,
        (pressure, leverage): (L, L),
        yields: &[Yield<L>; 2],
        velocities: &mut [Motion<L>; 2],
    ) {
        let [first, second] = velocities;
        let most_twist = self.coefficient * leverage;
        let spin = normal.dot(second.angular - first.angular);
        let twist = (self.twist - spin * self.twist_mass).clamp(-most_twist, most_twist);
        let torque = normal * (twist - self.twist);
        self.twist = twist;

        let slip = second.about(self.arms[1]).linear - first.about(self.arms[0]).linear;
        let sliding =
            self.resist([slip.dot(self.tangents[0]), slip.dot(self.tangents[1])], pressure);
        let linear =
            self.along_tangents([sliding[0] - self.sliding[0], sliding[1] - self.sliding[1]]);
        self.sliding = sliding;

        *first -= yields[0].to(Force { angular: self.arms[0].cross(linear) + torque, linear });
        *second += yields[1].to(Force { angular: self.arms[1].cross(linear) + torque, linear });
    }

    /// The impulse that stops the slip if friction allows it. Otherwise the step takes one mass for
    /// both tangents, or clamping would leave an impulse that does not oppose the slip.
    #[inline(always)]
    fn resist(&self, [x, y]: [L; 2], pressure: L) -> [L; 2] {
        let ([xx, yy, xy], [old_x, old_y]) = (self.mass, self.sliding);
        let most = self.coefficient * pressure;
        let stick = [old_x - (xx * x + xy * y), old_y - (xy * x + yy * y)];
        let slips = (stick[0] * stick[0] + stick[1] * stick[1]).greater(most * most);
        if !slips.any() {
            return stick;
        }

        let slide = [old_x - x * self.least_mass, old_y - y * self.least_mass];
        let size = (slide[0] * slide[0] + slide[1] * slide[1]).sqrt();
        let scale = L::select(size.greater(most), most / size, L::one());
        [L::select(slips, slide[0] * scale, stick[0]), L::select(slips, slide[1] * scale, stick[1])]
    }

    #[inline(always)]
    fn along_tangents(&self, [first, second]: [L; 2]) -> Vec3<L> {
        self.tangents[0] * first + self.tangents[1] * second
    }
}

/// Two unit vectors across a unit `normal`, by Duff and others' branch-free formula.
#[inline(always)]
fn tangents_of<L: Lanes>(Vec3 { x, y, z }: Vec3<L>) -> [Vec3<L>; 2] {
    let sign = z.sign();
    let scale = -L::one() / (sign + z);
    let shear = x * y * scale;
    [
        Vec3::new(L::one() + sign * x * x * scale, sign * shear, -sign * x),
        Vec3::new(shear, sign + y * y * scale, -y),
    ]
}

/// The mass that goes with a response, or zero where nothing responds, as in a vacant lane.
#[inline(always)]
pub(super) fn reciprocal<L: Lanes>(response: L) -> L {
    (L::one() / response).only(response.greater(L::splat(f32::MIN_POSITIVE)))
}
