//! What `view` and `render` can show.

mod leash;
mod performer;
mod robots;
mod running;

pub use performer::Performer;
pub use robots::Robots;
pub use running::Running;

type Outcome<T = ()> = Result<T, phalanx_render::SubjectError>;
