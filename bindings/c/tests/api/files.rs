use std::ffi::CStr;
use std::fs::{self, File};
use std::path::Path;

use surp::file::{Config, Reader, SchemaWriter};
use surp_c::SurpStatus::*;
use surp_c::*;

use crate::support::*;

fn append(
    schema: Option<&SurpSchema>,
    path: &Path,
    flags: u32,
) -> Result<Box<SurpWriter>, Failure> {
    let file = c_path(path);
    // SAFETY: the name ends with a zero byte.
    handle(|out, error| unsafe {
        match schema {
            None => surp_writer_append(file.as_ptr(), flags, out, error),
            _ => surp_schema_writer_append(schema, file.as_ptr(), flags, out, error),
        }
    })
}

fn write(writer: &mut SurpWriter, text: &str) -> Result<SurpStatus, Failure> {
    // SAFETY: a string is valid for its length.
    status(|error| unsafe {
        surp_writer_write(Some(writer), text.as_ptr().cast(), text.len(), error)
    })
}

fn finish(writer: &mut SurpWriter) -> Result<SurpStatus, Failure> {
    // SAFETY: only references are passed.
    status(|error| unsafe { surp_writer_finish(Some(writer), error) })
}

fn open(path: &Path) -> Result<Box<SurpReader>, Failure> {
    // SAFETY: the name ends with a zero byte.
    handle(|out, error| unsafe { surp_reader_open(c_path(path).as_ptr(), SURP_JSON, out, error) })
}

fn next(reader: &mut SurpReader) -> SurpStatus {
    // SAFETY: only references are passed.
    status(|error| unsafe { surp_reader_next(Some(reader), error) }).unwrap_or_else(|it| it.kind)
}

fn get(reader: &SurpReader, path: &CStr) -> Result<String, Failure> {
    // SAFETY: the path ends with a zero byte.
    text(|out, error| unsafe { surp_reader_get(Some(reader), path.as_ptr(), out, error) })
}

fn schema_of(reader: &SurpReader) -> Result<String, Failure> {
    // SAFETY: only references are passed.
    text(|out, error| unsafe { surp_reader_schema(Some(reader), out, error) })
}

/// The records, and the status that ended them.
fn read_all(path: &Path) -> (Vec<String>, SurpStatus) {
    let (mut reader, mut records) = (open(path).unwrap(), Vec::new());
    loop {
        match next(&mut reader) {
            SurpOk => records.push(get(&reader, c"").unwrap()),
            end => return (records, end),
        }
    }
}

#[test]
fn a_save_from_rust_opens_with_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save.surp");
    surp::file::encode_to_path(&path, &ada()).unwrap();

    let mut reader = open(&path).unwrap();
    assert_eq!(get(&reader, c"").unwrap_err().kind, SurpMisuse);
    assert_eq!(next(&mut reader), SurpOk);
    assert_eq!(get(&reader, c"").unwrap(), ADA);
    assert_eq!(get(&reader, c"level").unwrap(), "3");
    assert_eq!(schema_of(&reader).unwrap(), surp::Schema::of::<Player>().to_string());
    assert_eq!([next(&mut reader), next(&mut reader)], [SurpEnd; 2]);
    assert_eq!(get(&reader, c"").unwrap_err().kind, SurpMisuse);
}

#[test]
fn rust_reads_what_was_appended_to_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("players.surp");
    let mut from_rust = SchemaWriter::append(&path, Config::new()).unwrap();
    from_rust.write(ada()).unwrap();
    from_rust.finish().unwrap();

    let mut writer = append(Some(&player_schema()), &path, SURP_LZ4).unwrap();
    let misspelt = write(&mut writer, &ADA.replace("level", "levle")).unwrap_err();
    assert_eq!(misspelt.kind, SurpUnknownField);
    write(&mut writer, r#"{"name": "bo", "level": 9, "pet": "Cat"}"#).unwrap();
    finish(&mut writer).unwrap();

    let mut reader = Reader::new(File::open(&path).unwrap(), Config::new());
    let mut players = Vec::<Player>::new();
    while let Some(block) = reader.next_block().unwrap() {
        players.extend(block.decode::<Player>().unwrap());
    }
    assert_eq!(players, [ada(), Player { name: "bo".into(), level: 9, pet: Some(Pet::Cat) }]);
}

#[test]
fn a_writer_locks_syncs_and_finishes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.surp");
    let mut writer = append(None, &path, SURP_ZSTD | SURP_DEDUP).unwrap();
    assert_eq!(append(None, &path, 0).unwrap_err().kind, SurpLocked);

    write(&mut writer, "[1]").unwrap();
    // SAFETY: only references are passed.
    status(|error| unsafe { surp_writer_sync(Some(&mut writer), error) }).unwrap();
    assert_eq!(read_all(&path), (vec!["[1]".into()], SurpUnfinished));

    write(&mut writer, "\"two\"").unwrap();
    finish(&mut writer).unwrap();
    assert_eq!(read_all(&path), (vec!["[1]".into(), "\"two\"".into()], SurpEnd));
    assert_eq!(write(&mut writer, "3").unwrap_err().kind, SurpMisuse);
    assert_eq!(finish(&mut writer).unwrap_err().kind, SurpMisuse);

    let mut reader = open(&path).unwrap();
    assert_eq!(next(&mut reader), SurpOk);
    assert_eq!(schema_of(&reader).unwrap_err().kind, SurpWrongMode);
}

#[test]
fn a_damaged_or_missing_file_is_an_error_and_never_an_end() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save.surp");
    assert_eq!(open(&path).unwrap_err().kind, SurpIo);

    surp::file::to_path(&path, "a value that will be damaged").unwrap();
    let mut bytes = fs::read(&path).unwrap();
    let at = bytes.windows(7).position(|it| it == b"damaged").unwrap();
    bytes[at] ^= 1;
    fs::write(&path, bytes).unwrap();

    let mut reader = open(&path).unwrap();
    assert_eq!([next(&mut reader), next(&mut reader)], [SurpCorrupt; 2]);
}
