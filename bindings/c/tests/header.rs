//! Keeps the header equal to what cbindgen makes of the source.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);

    let path = folder.join("include/surp.h");
    if env::var_os("SURP_UPDATE_HEADER").is_some() {
        fs::write(&path, &header).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap();
    assert!(
        stored.lines().eq(str::from_utf8(&header).unwrap().lines()),
        "run `SURP_UPDATE_HEADER=1 cargo test -p surp-c --test header`"
    );
}
