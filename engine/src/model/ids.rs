//! Typed handles to the elements of a [`Model`](crate::Model).

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The element's place in the model's list, and in arrays that carry MuJoCo's names.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

handle!(
    /// Names a [`Body`](crate::Body).
    BodyId
);
handle!(
    /// Names a [`Joint`](crate::Joint).
    JointId
);
handle!(
    /// Names a [`Geom`](crate::Geom).
    GeomId
);
handle!(
    /// Names a [`Site`](crate::Site).
    SiteId
);
handle!(
    /// Names a [`Tendon`](crate::Tendon).
    TendonId
);
handle!(
    /// Names an [`Actuator`](crate::Actuator).
    ActuatorId
);
handle!(
    /// Names an [`Equality`](crate::Equality).
    EqualityId
);
handle!(
    /// Names a [`Sensor`](crate::Sensor).
    SensorId
);
handle!(
    /// Names a [`Keyframe`](crate::Keyframe).
    KeyframeId
);

impl BodyId {
    /// The static body at the root of every model.
    pub const WORLD: Self = Self(0);
}
