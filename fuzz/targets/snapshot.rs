//! The readers of snapshots: any bytes give an error, or something that can be stepped and saved again.

#![no_main]

use scenes::snapshots::{exercise, reseal};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Otherwise nothing would get past the checksum.
    let mut bytes = bytes.to_vec();
    reseal(&mut bytes);
    if let Err(error) = exercise(&bytes) {
        assert!(!error.to_string().is_empty());
    }
});
