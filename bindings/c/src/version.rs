//! Which release this is.

/// This header's release, as major × 1000000 + minor × 1000 + patch.
pub const PHALANX_VERSION: u32 = 1000;

/// The PHALANX_VERSION of the library that is linked.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_version() -> u32 {
    PHALANX_VERSION
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_version_is_the_package_s() {
        let parts = [
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR"),
            env!("CARGO_PKG_VERSION_PATCH"),
        ];
        let [major, minor, patch] = parts.map(|part| part.parse::<u32>().unwrap());
        assert_eq!(super::phalanx_version(), major * 1_000_000 + minor * 1000 + patch);
    }
}
