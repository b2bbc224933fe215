//! `from-json` and `to-json`.

use std::collections::BTreeMap;

use surp::Value;

use crate::support::*;

const LINES: &str = "{\"z\":1,\"a\":[true,null,\"é😀\\n\"],\"z\":{}}\n[-1.5,[]]\n\"text\"\n7\n";

#[test]
fn lines_survive_every_option_with_their_order_and_repeated_keys() {
    let lines = LINES.repeat(4000);
    for option in ["--dedup", "--bare", "--compression=lz4", "--compression=zstd"] {
        let run = surp(&format!("from-json - -o - {option}"), &lines);
        let sizes = format!("{} bytes of JSON to {} bytes", lines.len(), run.stdout.len());
        assert!(run.stderr.starts_with(&format!("16000 records: {sizes}")), "{}", run.stderr);
        assert!(to_json(run.bytes()) == lines, "{option}");
    }
}

#[test]
fn json_as_people_save_it_gives_the_same_file() {
    let clean = from_json(LINES).bytes();
    let with_bom = format!("\u{feff}{LINES}");
    let mut variants: Vec<Vec<u8>> = vec![
        with_bom.clone().into(),
        LINES.replace('\n', "\r\n").into(),
        LINES.replace('\n', "\n \n\t\n").into(),
        LINES.replace('\n', "\n\u{feff}").into(),
        LINES.trim_end().into(),
        surp("to-json - --pretty", &clean).bytes(),
    ];
    variants.push(with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect());
    variants.push(with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect());
    for variant in variants {
        assert_eq!(from_json(&variant).bytes(), clean, "{}", variant.escape_ascii());
    }
}

#[test]
fn any_other_encoding_is_named_as_the_cause() {
    for text in [LINES, "7", "\"a\"", " true", "null", "-1"] {
        let with_bom = format!("\u{feff}{text}");
        let wide: [Vec<u8>; 5] = [
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            with_bom.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            with_bom.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
        ];
        for bytes in wide {
            from_json(&bytes).fails(1, "save it as UTF-8");
            surp("encode - -o -", &bytes).fails(1, "save it as UTF-8");
        }
    }
}

#[test]
fn a_token_may_span_many_reads() {
    let text = "a😀".repeat(60_000);
    let escaped = format!("\"{}\"", "a\\ud83d\\ude00".repeat(60_000));
    let wide: Vec<u8> =
        format!("\u{feff}\"{text}\"").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for json in [escaped.as_bytes(), &wide] {
        assert!(to_json(from_json(json).bytes()) == format!("\"{text}\"\n"));
    }
}

#[test]
fn numbers_survive_exactly_or_are_refused() {
    let numbers = format!(
        "[{},{},{},{},0.30000000000000004,1.0,-0.0,5e-324]\n",
        u64::MAX,
        i64::MIN,
        u128::MAX,
        i128::MIN
    );
    assert_eq!(to_json(from_json(&numbers).bytes()), numbers);

    from_json("[1e400]").fails(1, "line 1, column 2: 1e400 is too large");
    from_json("9".repeat(40)).fails(1, "would be rounded to 1e40");
    let pi = "3.14159265358979323846";
    from_json(pi).fails(1, "--round");
    assert_eq!(to_json(surp("from-json - -o - --round", pi).bytes()), "3.141592653589793\n");
}

#[test]
fn invalid_json_gets_its_line_column_and_cause() {
    let far = format!("{}[é]", "[1]\r\n".repeat(30_000));
    let cases: [(&[u8], &str); 12] = [
        (b" \n", "the input is empty"),
        (b"```json\n1\n```", "line 1, column 1: invalid JSON: remove the Markdown fence"),
        ("{}\n{\"é\": 1,}".as_bytes(), "line 2, column 9: invalid JSON: Trailing commas"),
        (b"[1,\n 2", "line 2, column 3: invalid JSON: Unexpected end of file"),
        (b"[\"open\n[\"next\"]", "line 1, column 7: invalid JSON: a string is still open"),
        (b"// note\n1", "line 1, column 1: invalid JSON: JSON has no comments"),
        (b"{'a': 1}", "line 1, column 2: invalid JSON: strings need straight double quotes"),
        (b"[NaN]", "line 1, column 2: invalid JSON: JSON has no NaN"),
        (b"\"caf\xE9\"", "line 1, column 5: invalid JSON: the text is not valid UTF-8"),
        (b"\xFF\xFE\"\0\0\xD8\"\0", "line 1, column 2: invalid JSON: the text is not valid"),
        (b"2031-04-05", "line 1, column 5: invalid JSON: expected white space"),
        (far.as_bytes(), "line 30001, column 2: invalid JSON"),
    ];
    for (json, message) in cases {
        from_json(json).fails(1, message);
    }
}

#[test]
fn nesting_and_size_have_stated_limits() {
    let nested = |depth| format!("{}{}\n", "[{\"a\":".repeat(depth) + "[]", "}]".repeat(depth));
    assert_eq!(to_json(from_json(nested(127)).bytes()), nested(127));
    from_json("[".repeat(100_000)).fails(1, "column 257: more than 255 arrays and objects");

    let large = format!("[{}0]", format!("\"{}\",", "x".repeat(1000)).repeat(1100));
    surp("from-json - -o - --max-block-mib 1", &large).fails(1, "see --split-array");
    let run = surp("from-json - -o - --max-block-mib 1 --split-array", &large);
    assert!(run.stderr.starts_with("1101 records"), "{}", run.stderr);
}

#[test]
fn split_array_makes_a_record_of_each_item() {
    let split = |json| surp("from-json - -o - --split-array", json);
    assert_eq!(to_json(split("[1,[2],{}] []\n[null]").bytes()), "1\n[2]\n{}\nnull\n");
    split("{}").fails(1, "--split-array needs an array");
    split("[1,2").fails(1, "Unexpected end of file");
}

#[test]
fn what_json_lacks_has_a_spelling() {
    let record = (
        Value::Bytes(b"hi!?".into()),
        [f64::NAN, f64::INFINITY, f64::NEG_INFINITY],
        0.1f32,
        Some(None::<u8>),
        BTreeMap::from([(-5, 0)]),
        BTreeMap::from([((1, "a"), 0)]),
    );
    let expected =
        r#"["aGkhPw==",["NaN","Infinity","-Infinity"],0.1,null,{"-5":0},{"[1, \"a\"]":0}]"#;
    assert_eq!(to_json(surp::to_vec(&record).unwrap()).trim_end(), expected);
}

#[test]
fn control_characters_never_come_out_raw() {
    let json = "{\"\\u001b[2J\\u009b\":\"\\u007f\\u0085¢\"}\n";
    let file = from_json(json).bytes();
    assert_eq!(to_json(&file), json);

    let texts = [surp("inspect -", &file).text(), from_json("\"\\\u{1b}\"").stderr];
    for text in texts {
        assert!(text.contains("\\u{1b}"), "{text}");
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text}");
    }
}
