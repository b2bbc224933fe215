//! `decode` and `encode`, and writing under a schema.

use std::collections::BTreeMap;
use std::fs;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use surp::file::{Config, Reader, SchemaWriter};
use surp::{Decode, Encode, Mode, Options, Schema};
use tempfile::TempDir;

use crate::support::*;

#[derive(Encode, Decode, Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Save {
    name: String,
    gold: u32,
    speed: f32,
    thumbnail: Vec<u8>,
    pet: Option<Option<Item>>,
    chests: BTreeMap<(i8, i8), Vec<Item>>,
}

#[derive(Encode, Decode, Serialize, Deserialize, Clone, Debug, PartialEq)]
enum Item {
    Torch,
    Potion(u8),
    Sword { damage: f64 },
}

/// An earlier release of the game.
const OLD_SCHEMA: &str = "root Save; struct Save { name: String, gold: u32 }";

fn save(gold: u32) -> Save {
    let items = vec![Item::Torch, Item::Potion(3), Item::Sword { damage: f64::INFINITY }];
    Save {
        name: "Zoë \"🦀\"".into(),
        gold,
        speed: 0.1,
        thumbnail: vec![0, 255, 7],
        pet: Some(None),
        chests: [((-1, 2), items), ((0, 0), Vec::new())].into(),
    }
}

/// Holds `save.surp`, `save.bin`, and the schemas `new.schema` and `old.schema`.
fn game() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    surp::file::encode_to_path(path("save.surp"), &save(120)).unwrap();
    fs::write(path("save.bin"), surp::encode(&save(120)).unwrap()).unwrap();
    fs::write(path("new.schema"), Schema::of::<Save>().to_string()).unwrap();
    fs::write(path("old.schema"), OLD_SCHEMA).unwrap();
    directory
}

/// Puts `text` in `save.txt`, with 9000 gold.
#[track_caller]
fn edit(directory: &TempDir, text: &str) {
    assert_eq!(text.matches(": 120;").count(), 1, "{text}");
    fs::write(directory.path().join("save.txt"), text.replace(": 120;", ": 9000;")).unwrap();
}

fn encode(text: impl AsRef<[u8]>) -> Run {
    surp("encode - -o -", text)
}

#[test]
fn a_saved_file_is_edited_in_place_and_loads() {
    let game = game();
    let text = surp_in(&game, "decode save.surp").text();
    let start = "// To write this back: surp encode IN -o OUT --schema FILE\n{\n  name: ";
    assert!(text.starts_with(start), "{text}");

    edit(&game, &text);
    surp_in(&game, "encode save.txt -o save.surp --schema save.surp").bytes();
    let loaded: Save = surp::file::decode_from_path(game.path().join("save.surp")).unwrap();
    assert_eq!(loaded, save(9000));
}

#[test]
fn a_message_is_edited_and_loads_whatever_the_schema_names() {
    let game = game();
    fs::write(game.path().join("none.schema"), "root ();").unwrap();
    let cases = [
        (" --schema new.schema", "new.schema", "  speed: 0.1::f32;"),
        (" --schema save.surp", "save.surp", "  pet: Some(null);"),
        (" --schema old.schema", "old.schema", "  gold: 120;\n  2: 0.1::f32;"),
        ("", "none.schema", "  1: 120;"),
    ];
    for (flag, schema, line) in cases {
        let text = surp_in(&game, &format!("decode save.bin{flag}")).text();
        assert!(text.contains(" --schema FILE --bare\n") && text.contains(line), "{text}");

        edit(&game, &text);
        let run = surp_in(&game, &format!("encode save.txt -o - --bare --schema {schema}"));
        assert_eq!(surp::decode::<Save>(&run.bytes()).unwrap(), save(9000));
    }
}

#[test]
fn a_file_keeps_the_fields_that_the_schema_lacks_under_every_option() {
    let game = game();
    let saves = Vec::from_iter((0..600).map(save));
    let mut writer = SchemaWriter::new(Vec::new(), Config::new().block_size(4000)).unwrap();
    writer.write_slice(&saves).unwrap();
    fs::write(game.path().join("all.surp"), writer.finish().unwrap()).unwrap();
    edit(&game, &surp_in(&game, "decode all.surp --schema old.schema").text());

    let mut expected = saves;
    expected[120].gold = 9000;
    let sizes = ["", " --dedup", " --compression lz4", " --compression zstd"].map(|flag| {
        let file =
            surp_in(&game, &format!("encode save.txt -o - --schema old.schema{flag}")).bytes();
        let loaded = Reader::new(&file[..], Config::new()).decode::<Save>();
        assert!(loaded.map(Result::unwrap).eq(expected.clone()), "{flag}");
        file.len()
    });
    assert!(sizes[1..].iter().all(|&size| size < sizes[0]), "{sizes:?}");
}

#[test]
fn a_change_of_schema_is_marked() {
    #[derive(Encode)]
    struct Before {
        coins: u32,
    }
    #[derive(Encode)]
    struct After {
        #[surp(id = 0)]
        gold: u32,
    }
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("log");
    let mut old = SchemaWriter::append(&path, Config::new()).unwrap();
    old.write(Before { coins: 1 }).and_then(|()| old.finish()).unwrap();
    let mut new = SchemaWriter::append(&path, Config::new()).unwrap();
    new.write(After { gold: 2 }).and_then(|()| new.finish()).unwrap();

    let text = surp_in(&directory, "decode log").text();
    assert!(text.contains("coins: 1;\n}\n// The schema changes here."), "{text}");
    let text = surp_in(&directory, "decode log --schema log --indent 0").text();
    assert_eq!(text, "{gold: 1}\n{gold: 2}\n");
}

#[test]
fn self_describing_data_is_edited_and_loads() {
    let game = game();
    surp::file::to_path(game.path().join("save.surp"), &save(120)).unwrap();
    let text = surp_in(&game, "decode save.surp").text();
    assert!(text.starts_with("{\n"), "{text}");

    edit(&game, &text);
    surp_in(&game, "encode save.txt -o save.surp").bytes();
    assert_eq!(surp::file::from_path::<Save>(game.path().join("save.surp")).unwrap(), save(9000));
    let message = surp_in(&game, "encode save.txt -o - --bare").bytes();
    assert_eq!(surp::from_slice::<Save>(&message).unwrap(), save(9000));
}

#[test]
fn compact_types_stay_compact() {
    let address = IpAddr::from([10, 0, 0, 1]);
    let text =
        surp("decode -", Options::new().compact_types(true).to_vec(&address).unwrap()).text();
    assert!(text.contains("OUT --compact-types --bare\n"), "{text}");
    let message = surp("encode - -o - --compact-types --bare", text).bytes();
    assert_eq!(surp::from_slice::<IpAddr>(&message).unwrap(), address);
}

#[test]
fn pretty_is_decode_and_the_indent_can_be_set() {
    let run = encode("{a: NaN} b64#aGk=; 7");
    assert!(run.stderr.starts_with("3 records: 20 bytes of text to "), "{}", run.stderr);
    let file = run.bytes();
    assert_eq!(surp("pretty -", &file).text(), "{\n  a: NaN;\n}\nb64#aGk=\n7\n");
    assert_eq!(surp("decode - --indent 4", &file).text(), "{\n    a: NaN;\n}\nb64#aGk=\n7\n");
    assert_eq!(surp("decode - --indent 0", &file).text(), "{a: NaN}\nb64#aGk=\n7\n");
}

#[test]
fn json_is_written_under_a_schema() {
    let game = game();
    let json = r#"{"gold": 5, "name": "a", "speed": 0.1, "thumbnail": "aGk=", "chests": {"[1, 2]": ["Torch"]}}"#;
    fs::write(game.path().join("save.json"), json).unwrap();
    let chests = [((1, 2), vec![Item::Torch])].into();
    let expected = Save { name: "a".into(), thumbnail: b"hi".into(), pet: None, chests, ..save(5) };

    surp_in(&game, "from-json save.json -o out --schema new.schema --compression lz4").bytes();
    assert_eq!(surp::file::decode_from_path::<Save>(game.path().join("out")).unwrap(), expected);
    let message = surp_in(&game, "from-json save.json -o - --schema save.surp --bare").bytes();
    assert_eq!(Mode::of(&message).unwrap(), Mode::Schema);
    assert_eq!(surp::decode::<Save>(&message).unwrap(), expected);

    fs::write(
        game.path().join("save.json"),
        format!("{json}\n\n{}\n", json.replace("gold", "glod")),
    )
    .unwrap();
    surp_in(&game, "from-json save.json -o - --schema new.schema").fails(
        1,
        "record 1, which ends on line 3: glod: unknown field `glod`; did you mean `gold`?",
    );
}

#[test]
fn an_array_of_records_is_pointed_to_split_array() {
    let game = game();
    fs::write(game.path().join("all.json"), r#"[{"name": "a", "gold": 1}]"#).unwrap();
    let convert = "from-json all.json -o - --schema old.schema";
    surp_in(&game, convert).fails(1, "may need --split-array: expected a map for Save");
    let file = surp_in(&game, &format!("{convert} --split-array")).bytes();
    assert_eq!(to_json(file), "{\"name\":\"a\",\"gold\":1}\n");
}

#[test]
fn a_mistake_shows_its_line_and_leaves_the_save_alone() {
    let game = game();
    let before = fs::read(game.path().join("save.surp")).unwrap();
    let cases = [
        ("gold 5;", "expected `:` after the key, found `5` (line 4, column 8)", 7),
        ("glod: 5;", "glod: unknown field `glod`; did you mean `gold`? (line 4, column 3)", 2),
        ("gold: -5;", "gold: -5 is out of range for u32 (line 4, column 9)", 8),
        ("gold: \"5\";", "gold: expected u32, found a string (line 4, column 9)", 8),
    ];
    for (line, message, reach) in cases {
        let text = format!("{{name: \"a\"; gold: 1}}\n{{\n  name: \"b\";\n  {line}\n}}\n");
        fs::write(game.path().join("save.txt"), text).unwrap();
        let expected = format!("surp: save.txt: {message}\n4 |   {line}\n  | {:reach$}^\n", "");
        for form in ["", " --bare"] {
            let run =
                surp_in(&game, &format!("encode save.txt -o save.surp --schema old.schema{form}"));
            assert_eq!((run.status, &run.stderr), (1, &expected));
        }
    }
    assert_eq!(fs::read(game.path().join("save.surp")).unwrap(), before);
}

#[test]
fn text_and_schemas_as_windows_saves_them_give_the_same_file() {
    let game = game();
    let texts = ["decode save.surp", "schema show save.surp"].map(|it| surp_in(&game, it).text());
    let encode_as = |bytes_of: fn(&str) -> Vec<u8>| {
        for (name, text) in ["save.txt", "new.schema"].iter().zip(&texts) {
            fs::write(game.path().join(name), bytes_of(text)).unwrap();
        }
        surp_in(&game, "encode save.txt -o - --schema new.schema").bytes()
    };
    fn windows(text: &str) -> String {
        format!("\u{feff}// Mine.\n{text}").replace('\n', "\r\n")
    }

    let clean = encode_as(|text| text.into());
    assert_eq!(encode_as(|text| windows(text).into()), clean);
    assert_eq!(encode_as(|text| windows(text).replace('\n', "").into()), clean);
    assert_eq!(
        encode_as(|it| windows(it).encode_utf16().flat_map(u16::to_le_bytes).collect()),
        clean
    );
    assert_eq!(
        encode_as(|it| windows(it).encode_utf16().flat_map(u16::to_be_bytes).collect()),
        clean
    );
}

#[test]
fn what_is_not_text_is_named() {
    encode("// nothing\n").fails(1, "the input holds no value");
    encode(b"[\n\"caf\xE9\"]").fails(1, "line 2, column 5: the text is not valid UTF-8");
    encode("```\n1\n```").fails(1, "found a Markdown fence (line 1, column 1)");
    encode(encode("1").bytes()).fails(1, "this is Surp already");
    encode(surp::to_vec(&1).unwrap()).fails(1, "this is Surp already");
    encode(b"\x1F\x8B\x08\0\0\0\0\0\0\x03").fails(1, "gzip data; unpack it first");
}

#[test]
fn control_characters_never_come_out_raw() {
    let printed = surp("decode -", encode("{\"\u{1b}[2J\": \"\u{9b}\"}").bytes()).text();
    for text in [printed, encode("[\"\u{1b}[2J\" \u{9b}]").stderr] {
        assert!(text.contains("[2J") && !text.contains(['\u{1b}', '\u{9b}']), "{text}");
    }
}

#[test]
fn nothing_is_written_that_nests_deeper_than_readers_allow() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    surp::from_slice::<surp::Value>(&surp("encode - -o - --bare", nested(256)).bytes()).unwrap();
    let file = encode(nested(255)).bytes();
    Reader::new(&file[..], Config::new()).deserialize::<surp::Value>().next().unwrap().unwrap();
    encode(nested(256)).fails(1, "more than 256 containers are nested");
    encode("[".repeat(1_000_000)).fails(1, "(line 1, column 257)");
}

#[test]
fn a_variant_counts_as_one_level_under_a_schema() {
    let directory = tempfile::tempdir().unwrap();
    let text = format!("{}\"End\"{}\n", "{Link: {next: ".repeat(200), "}}".repeat(200));
    fs::write(directory.path().join("in"), &text).unwrap();
    fs::write(directory.path().join("schema"), "root A; enum A { End, Link { next: A } }").unwrap();
    let file = surp_in(&directory, "encode in -o - --schema schema").bytes();
    assert_eq!(surp("decode - --indent 0", file).text(), text);
}
