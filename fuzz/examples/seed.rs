//! Writes a first corpus for each target, so that fuzzing starts from sound inputs.

use std::error::Error;
use std::fs;
use std::path::Path;

use surp::file::{Compression, Config, SchemaWriter, Writer};
use surp::{Mode, Options, Schema};
use surp_bench::datasets::{binary_blobs, log};
use surp_fuzz::datasets::DATASETS;
use surp_fuzz::message::content;

/// Longer inputs slow the fuzzer more than they teach it.
const MAX_LEN: usize = 4096;

const EVERY_FORM: &str = r#"/* a /* b */ */ {[-1::i8]: Some(null), "\u{e9}\ud83e\udd80": b"\xff"} // c
    [+inf; -NaN(0x1)::f32, 1.5e-3, b64#aGk=;, true::bool];"#;

fn main() -> Result<(), Box<dyn Error>> {
    for (number, dataset) in (0..).zip(DATASETS) {
        for (len, dedup) in [(1, false), (3, false), (12, true), (258, false)] {
            let sample = |mode| (dataset.sample)(Options::new().dedup(dedup), mode, len);
            let (shapes, columns) = (sample(Mode::SelfDescribing), sample(Mode::Schema));
            let name = format!("{}-{len}", dataset.name);
            save("decode", &format!("{name}-serde"), &[&[0, number], content(&shapes)])?;
            save("decode", &format!("{name}-schema"), &[&[1, number], content(&columns)])?;
            let schema: Schema = (dataset.schema)();
            save("access", &name, &[&[3], schema.to_string().as_bytes(), &[0], content(&columns)])?;
            save("text", &name, &[surp::text::print(&schema.decode(&columns)?, 1).as_bytes()])?;
        }
    }

    save("text", "every-form", &[EVERY_FORM.as_bytes()])?;

    // These targets draw their values from the input, so any bytes are sound.
    for blob in binary_blobs::generate(64, 300) {
        for target in ["roundtrip", "evolve", "access", "file", "text"] {
            save(target, &format!("random-{}", blob.id), &[&blob.data])?;
        }
    }

    let logs = log::generate(4).logs;
    for compression in [Compression::None, Compression::Lz4, Compression::Zstd] {
        let config = Config::new().compression(compression).block_size(200);
        let mut writer = Writer::new(Vec::new(), config)?;
        logs.iter().try_for_each(|log| writer.write(log))?;
        save("file", &format!("{compression:?}-serde"), &[&writer.finish()?])?;

        let mut writer = SchemaWriter::new(Vec::new(), config)?;
        writer.write_slice(&logs)?;
        save("file", &format!("{compression:?}-schema"), &[&writer.finish()?])?;
    }
    Ok(())
}

fn save(target: &str, name: &str, parts: &[&[u8]]) -> std::io::Result<()> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    let input = parts.concat();
    fs::create_dir_all(&directory)?;
    if input.len() <= MAX_LEN { fs::write(directory.join(name), input) } else { Ok(()) }
}
