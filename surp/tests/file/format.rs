//! Files built from `docs/format.md` alone: what is frozen, what is refused, and what is left
//! for later.

use surp::ErrorKind;
use surp::file::{Config, Writer};
use twox_hash::XxHash3_64;

use crate::support::*;

const MARK: &[u8] = b"\xF7\xC1sync\xF5\xFE";

#[derive(Clone)]
struct Block {
    kind: u8,
    compression: u8,
    flags: u16,
    content_len: u32,
    count: u32,
    payload: Vec<u8>,
}

fn block(kind: u8, count: u32, payload: &[u8]) -> Block {
    let content_len = payload.len() as u32;
    Block { kind, compression: 0, flags: 0, content_len, count, payload: payload.into() }
}

fn records() -> Block {
    block(1, 2, &surp::to_vec(&["a", "b"]).unwrap())
}

fn with_checksum(fields: Vec<u8>) -> Vec<u8> {
    [&fields[..], &XxHash3_64::oneshot(&fields).to_le_bytes()].concat()
}

/// A file of `blocks` and an end mark.
fn build(version: u16, blocks: &[Block]) -> Vec<u8> {
    let mut header = with_checksum([&b"\xF7SURP\n"[..], &version.to_le_bytes()].concat());
    let (mut file, mut records) = (header.clone(), 0u64);
    for block in blocks.iter().chain([&block(3, 0, &[])]) {
        let fields = [
            MARK,
            &[block.kind, block.compression],
            &block.flags.to_le_bytes(),
            &(block.payload.len() as u32).to_le_bytes(),
            &block.content_len.to_le_bytes(),
            &block.count.to_le_bytes(),
            &0u64.to_le_bytes(),
            &records.to_le_bytes(),
            &header[header.len() - 8..],
            &XxHash3_64::oneshot(&block.payload).to_le_bytes(),
        ];
        header = with_checksum(fields.concat());
        file.extend([&header[..], &block.payload].concat());
        records += u64::from(block.count);
    }
    file
}

fn error_in(file: &[u8]) -> surp::Error {
    collect(reader(file).deserialize::<String>()).1.unwrap()
}

#[test]
fn the_writer_follows_the_document() {
    let mut writer = Writer::new(Vec::new(), Config::new()).unwrap();
    writer.write("hi").unwrap();
    let file = writer.finish().unwrap();

    assert_eq!(file, build(1, &[block(1, 1, b"\x88\x08\x00\xDA\x81\x80\x00\x42hi")]));
}

#[test]
fn an_escaped_payload_is_read() {
    let message = surp::to_vec(&[serde_bytes::Bytes::new(MARK)]).unwrap();
    let mut escaped = block(1, 1, &message);
    escaped.payload.insert(message.len() - 1, 0);
    escaped.flags = 1;
    assert_eq!(read_whole::<Vec<u8>>(&build(1, &[escaped])), [MARK]);

    assert_eq!(error_in(&build(1, &[block(1, 1, &message)])).kind(), ErrorKind::Corrupt);
}

#[test]
fn an_unknown_optional_block_is_skipped() {
    let file = build(1, &[records(), block(0x80, 0, b"an index, perhaps"), records()]);
    assert_eq!(read_whole::<String>(&file), ["a", "b", "a", "b"]);
}

#[test]
fn what_needs_a_later_release_is_an_error_even_in_salvage() {
    let files = [
        build(2, &[records()]),
        build(1, &[block(4, 0, b"")]),
        build(1, &[Block { compression: 3, ..records() }]),
        build(1, &[Block { compression: 9, ..block(3, 0, b"") }]),
        build(1, &[Block { flags: 2, ..records() }]),
    ];
    for file in files {
        let error = reader(&file).salvage().next_block().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::UnsupportedVersion, "{error}");
    }
}

#[test]
fn false_numbers_under_true_checksums_are_refused() {
    let cases = [
        (Block { count: 3, ..records() }, ErrorKind::Malformed),
        (Block { content_len: 1000, ..records() }, ErrorKind::Malformed),
        (Block { content_len: 1, ..records() }, ErrorKind::Corrupt),
        (Block { content_len: u32::MAX, compression: 2, ..records() }, ErrorKind::MemoryLimit),
        (block(2, 0, b"a schema with the wrong id"), ErrorKind::Malformed),
    ];
    for (block, kind) in cases {
        let error = error_in(&build(1, &[block]));
        assert_eq!((error.kind(), error.offset()), (kind, Some(16)), "{error}");
    }
}

#[test]
fn a_codec_reads_its_standard_format_or_names_its_feature() {
    let text = "a".repeat(40);
    let message = surp::to_vec(&[&text]).unwrap();
    let head = &message[..5];
    // The head and one letter, a match that repeats it 27 times, and 12 letters.
    let lz4 = [&[0x6F], head, b"a\x01\x00\x08\xC0", &[b'a'; 12]].concat();
    // A frame of 45 bytes: the head as a raw block, and the letters as a run.
    let zstd = [b"\x28\xB5\x2F\xFD\x20\x2D\x28\x00\x00", head, b"\x43\x01\x00a"].concat();

    for (compression, payload, name, is_built) in
        [(1, lz4, "lz4", cfg!(feature = "lz4")), (2, zstd, "zstd", cfg!(feature = "zstd"))]
    {
        let packed = Block { compression, payload, ..block(1, 1, &message) };
        let file = build(1, std::slice::from_ref(&packed));
        if !is_built {
            let error = error_in(&file);
            assert_eq!(error.kind(), ErrorKind::MissingFeature);
            assert!(error.to_string().contains(&format!("feature `{name}`")));
            continue;
        }
        assert_eq!(read_whole::<String>(&file), [text.as_str()]);
        // An empty skippable frame of zstd.
        let payload = [&packed.payload[..], b"\x50\x2A\x4D\x18\0\0\0\0"].concat();
        let file = build(1, &[Block { payload, ..packed.clone() }]);
        assert_eq!(error_in(&file).kind(), ErrorKind::Malformed);
        for content_len in [44, 46, 200 << 20] {
            let file = build(1, &[Block { content_len, ..packed.clone() }]);
            assert_eq!(error_in(&file).kind(), ErrorKind::Malformed);
        }
    }
}
