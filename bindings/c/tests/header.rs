//! The committed header is the one that the source gives. `UPDATE_HEADER=1` writes it again.

use std::path::Path;

#[test]
fn the_header_is_up_to_date() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let (mut generated, path) = (Vec::new(), folder.join("include/phalanx.h"));
    builder.generate().unwrap().write(&mut generated);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(committed.as_bytes() == generated, "run this test with UPDATE_HEADER=1");
}
