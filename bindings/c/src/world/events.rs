//! What has happened in a world.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::sync::{Mutex, PoisonError};

use phalanx::{ColliderHandle, Event};

use super::scene;
use crate::PhalanxWorld;
use crate::boundary::{PhalanxStatus, given, guard};

/// Takes the oldest event. `kind` is text that lasts for good, or null if there is none. Pass over any kind
/// that you do not know. A handle is stale if its removal caused the event.
///
/// | `kind`               | `first`     | `second`   | What has happened                        |
/// |----------------------|-------------|------------|------------------------------------------|
/// | "contact_began"      | A collider  | A collider | They touch, and one reports its contacts |
/// | "contact_ended"      | A collider  | A collider | They no longer do                        |
/// | "trigger_entered"    | A trigger   | A collider | The second is inside the first           |
/// | "trigger_left"       | A trigger   | A collider | It no longer is                          |
/// | "diverged"           | A body      | 0          | Its motion overflowed: it is now static  |
/// | "soft_body_diverged" | A soft body | 0          | Likewise: it is now pinned               |
/// | "fluid_diverged"     | A fluid     | 0          | Likewise: it has lost those particles    |
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_next_event(
    world: Option<&mut PhalanxWorld>,
    kind: Option<&mut MaybeUninit<*const c_char>>,
    first: Option<&mut MaybeUninit<u64>>,
    second: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        let (kind, first, second) =
            (given(kind, "kind")?, given(first, "first")?, given(second, "second")?);
        let world = scene(world)?;
        let event = std::iter::from_fn(|| world.next_event()).find_map(described);
        let (name, handles) =
            event.map_or((std::ptr::null(), [0; 2]), |(name, handles)| (name.as_ptr(), handles));
        kind.write(name);
        first.write(handles[0]);
        second.write(handles[1]);
        Ok(())
    })
}

fn described(event: Event) -> Option<(&'static CStr, [u64; 2])> {
    let handles = match event {
        Event::ContactBegan(pair) | Event::ContactEnded(pair) => pair.map(ColliderHandle::to_bits),
        Event::TriggerEntered { trigger, other, .. }
        | Event::TriggerLeft { trigger, other, .. } => [trigger.to_bits(), other.to_bits()],
        Event::Diverged(body) => [body.to_bits(), 0],
        Event::SoftBodyDiverged(body) => [body.to_bits(), 0],
        Event::FluidDiverged(fluid) => [fluid.to_bits(), 0],
        _ => return None,
    };
    Some((lasting(event.name())?, handles))
}

/// A name as C's text, which is made once and never freed.
fn lasting(name: &'static str) -> Option<&'static CStr> {
    static NAMES: Mutex<Vec<&CStr>> = Mutex::new(Vec::new());

    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.iter().copied().find(|known| known.to_bytes() == name.as_bytes()).or_else(|| {
        names.push(Box::leak(CString::new(name).ok()?.into_boxed_c_str()));
        names.last().copied()
    })
}
