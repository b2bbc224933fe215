//! Every golden file, read without its types.

use surp::file::{Config, Reader};
use surp::{ErrorKind, Mode, Value};

use crate::notation::exact;
use crate::support::{assert_lines, messages, names, read};

fn value(message: &[u8]) -> surp::Result<Value> {
    match Mode::of(message)? {
        Mode::Schema => surp::decode(message),
        _ => surp::from_slice(message),
    }
}

fn records(file: &[u8]) -> surp::Result<Vec<Value>> {
    let (mut reader, mut records) = (Reader::new(file, Config::new()), Vec::new());
    while let Some(block) = reader.next_block()? {
        records.extend(match block.mode() {
            Mode::Schema => block.decode::<Value>()?,
            _ => block.deserialize()?,
        });
    }
    Ok(records)
}

#[test]
fn every_message_has_its_value() {
    for name in names(".messages") {
        let lines = messages(&name).into_iter().map(|message| match value(&message) {
            Ok(value) => exact(&value),
            Err(error) => format!("error: {error}"),
        });
        assert_lines(&name, lines);
    }
}

#[test]
fn every_file_has_its_records() {
    for name in names(".surp") {
        let records = records(&read(&format!("{name}.surp")));
        let lacks_codec = (name.ends_with("-lz4") && !cfg!(feature = "lz4"))
            || (name.ends_with("-zstd") && !cfg!(feature = "zstd"));
        if lacks_codec {
            assert_eq!(records.unwrap_err().kind(), ErrorKind::MissingFeature, "{name}");
        } else {
            let records = records.unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_lines(&name, records.iter().map(exact));
        }
    }
}
