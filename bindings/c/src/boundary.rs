//! What crosses between C and Rust: pointers one way, and statuses and messages the other.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use phalanx::animation::AnimationError;
use phalanx::{BatchError, Field, ModelError, ShapeError, SnapshotError, UnknownField, WorldError};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How a call went.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhalanxStatus {
    /// It did what was asked.
    Ok = 0,
    /// A pointer was null.
    NullPointer = 1,
    /// A length, a value, a name or a handle cannot be used.
    InvalidArgument = 2,
    /// A model cannot be read, is wrong, or needs what the engine lacks.
    InvalidModel = 3,
    /// A fault in the engine or the system. The object that the call was changing may only be freed.
    Internal = 4,
}

pub struct Failure(pub PhalanxStatus, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

macro_rules! failures {
    ($($Error:ty => $status:ident),*) => {$(
        impl From<$Error> for Failure {
            fn from(error: $Error) -> Self {
                Self(PhalanxStatus::$status, error.to_string())
            }
        }
    )*};
}

failures!(ModelError => InvalidModel, BatchError => InvalidArgument, WorldError => InvalidArgument,
    ShapeError => InvalidArgument, UnknownField => InvalidArgument, String => InvalidArgument,
    AnimationError => InvalidArgument, SnapshotError => InvalidArgument,
    rayon::ThreadPoolBuildError => Internal);

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed. The text lasts until its next failure.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs a call's body, so that no error or panic leaves it but as a status.
pub fn guard(body: impl FnOnce() -> Outcome) -> PhalanxStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure(
            PhalanxStatus::Internal,
            format!("the engine failed: {}", cause.unwrap_or("no cause was given")),
        ))
    });
    let Err(Failure(status, message)) = outcome else { return PhalanxStatus::Ok };
    // A thread that is ending has nowhere left to keep it.
    _ = LAST_ERROR.try_with(|last| {
        last.replace(CString::new(message.replace('\0', "\\0")).unwrap_or_default())
    });
    status
}

/// A pointer that may be null arrives as an option.
pub fn given<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure(PhalanxStatus::NullPointer, format!("{name} is null")))
}

fn check_array<T>(start: *const T, length: usize, name: &str) -> Outcome {
    given((!start.is_null()).then_some(()), name)?;
    let is_possible = start.is_aligned() && length <= isize::MAX as usize / size_of::<T>();
    is_possible
        .then_some(())
        .ok_or_else(|| format!("{name} is misaligned, or cannot have {length} values").into())
}

/// # Safety
///
/// Unless it is null, `start` must lead to `length` values that last for `'a`.
pub unsafe fn array<'a, T>(start: *const T, length: usize, name: &str) -> Outcome<&'a [T]> {
    if length == 0 {
        return Ok(&[]);
    }
    check_array(start, length, name)?;
    // SAFETY: it is aligned, not null and not too long, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(start, length) })
}

/// # Safety
///
/// As for [`array`], and nothing else may use the values meanwhile.
pub unsafe fn buffer<'a, T>(start: *mut T, length: usize, name: &str) -> Outcome<&'a mut [T]> {
    if length == 0 {
        return Ok(&mut []);
    }
    check_array(start, length, name)?;
    // SAFETY: as in `array`.
    Ok(unsafe { std::slice::from_raw_parts_mut(start, length) })
}

/// Fills the caller's buffer, which must be exactly as long as `what` is.
pub fn copy_out<T: Copy>(out: &mut [T], values: &[T], what: impl Display) -> Outcome {
    if out.len() != values.len() {
        return Err(format!("out has {} values, but {what} has {}", out.len(), values.len()).into());
    }
    out.copy_from_slice(values);
    Ok(())
}

/// # Safety
///
/// Unless it is null, `start` must lead to bytes that end in a zero, and last for `'a`.
pub unsafe fn text<'a>(start: *const c_char, name: &str) -> Outcome<&'a str> {
    given((!start.is_null()).then_some(()), name)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    unsafe { CStr::from_ptr(start) }.to_str().map_err(|_| format!("{name} is not UTF-8").into())
}

/// # Safety
///
/// As for [`text`].
pub unsafe fn field_named(name: *const c_char) -> Outcome<Field> {
    // SAFETY: the caller vouches for it.
    Ok(unsafe { text(name, "field") }?.parse()?)
}

/// A pool of an object's own, so that its threads end with it. Zero is one for each core.
pub fn pool(threads: usize) -> Outcome<ThreadPool> {
    if threads > 1024 {
        return Err(format!("threads must be at most 1024, not {threads}").into());
    }
    Ok(ThreadPoolBuilder::new().num_threads(threads).build()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("row {}", 7)), PhalanxStatus::Internal);
        // SAFETY: the message lasts until the next failure.
        let message = unsafe { CStr::from_ptr(phalanx_last_error()) };
        assert_eq!(message, c"the engine failed: row 7");
    }
}
