//! `validate`, `salvage`, `inspect` and `get`.

use surp::file::Compression;

use crate::support::*;

const ORDERS: &str = r#"
    {"id": 1, "lines": [{"sku": "a rather long name for a small thing"}]}
    {"id": 2, "lines": []}
    {"id": 3, "lines": [{"sku": "nut"}]}
"#;

#[test]
fn no_changed_byte_and_no_cut_passes_validate() {
    let file = file_of(&["compressible ".repeat(9), "plain".into()], Compression::Zstd);
    assert_eq!(surp("validate -", &file).text(), "valid: 2 records\n");
    for at in 0..file.len() {
        let mut damaged = file.clone();
        damaged[at] ^= 1 << (at % 8);
        surp("validate -", damaged).fails(1, "(byte ");
        surp("validate -", &file[..at]).fails(1, "standard input: ");
    }
    for bit in 0..8 {
        surp("validate -", [&[file[0] ^ 1 << bit], &file[1..]].concat()).fails(1, "damaged");
    }
}

#[test]
fn validate_does_not_vouch_for_bare_messages() {
    let message = surp::to_vec("hello").unwrap();
    assert!(surp("validate -", &message).text().contains("no checksums"));
    surp("validate -", [&message[..], &message[..4]].concat())
        .fails(1, "at byte 9: it is cut short");
    surp("validate -", "{}").fails(1, "looks like JSON");
}

#[test]
fn salvage_keeps_the_intact_records_and_lists_the_lost() {
    let mut file = file_of(&[10, 20, 30], Compression::None);
    file[155] ^= 1;
    let run = surp("to-json -", &file);
    assert_eq!(run.stdout, b"10\n");
    run.fails(1, "surp salvage");

    let run = surp("salvage - -o -", &file);
    assert!(
        run.stderr.contains("skipped bytes 88..160; records 1..2 are missing"),
        "{}",
        run.stderr
    );
    assert_eq!(to_json(run.bytes()), "10\n30\n");

    surp("salvage - -o -", "only some text").fails(1, "not a Surp file");
}

#[test]
fn inspect_lists_the_largest_field_first() {
    let report = surp("inspect -", from_json(ORDERS).bytes()).text();
    for line in ["mode:     self-describing", "records:  3", "blocks:   1"] {
        assert!(report.contains(line), "{report}");
    }
    assert_eq!(fields_by_size(&report), ["lines[].sku", "id", "lines"]);
}

fn fields_by_size(report: &str) -> Vec<&str> {
    let fields = report.split_once("estimated").unwrap().1.lines().skip(1);
    fields.filter_map(|line| line.split(' ').next_back()).collect()
}

#[test]
fn inspect_ranks_fields_as_their_true_sizes_do() {
    let fields = [
        ("name", r#""abcdef""#, "name"),
        ("grid", "[[true],[true],[true],[true],[true],[true],[true],[true]]", "grid[][]"),
        ("deep", r#"{"a":{"a":{"a":{"a":1}}}}"#, "deep.a.a.a.a"),
        ("flag", "true", "flag"),
        ("bits", &format!("[{}true]", "false,".repeat(200)), "bits[]"),
        ("pair", "[[],[]]", "pair[]"),
    ];
    let file = |fields: &[(&str, &str, &str)]| {
        let members: Vec<_> = fields.iter().map(|it| format!("{:?}:{}", it.0, it.1)).collect();
        from_json(format!("{{{}}}\n", members.join(",")).repeat(300)).bytes()
    };
    let report = surp("inspect -", file(&fields)).text();
    let mut by_size = fields;
    by_size.sort_by_cached_key(|field| std::cmp::Reverse(file(&[*field]).len()));
    assert_eq!(fields_by_size(&report), by_size.map(|field| field.2), "{report}");
}

#[test]
fn get_looks_in_each_record_or_in_one() {
    for form in ["--dedup", "--bare"] {
        let input = surp(&format!("from-json - -o - {form}"), ORDERS).bytes();
        assert_eq!(surp("get - id", &input).text(), "1\n2\n3\n");
        assert_eq!(surp("get - lines[0] --record 2", &input).text(), "{\"sku\":\"nut\"}\n");
        assert_eq!(
            surp("get - lines[0].sku", &input).stderr,
            "left out 1 record without this path\n"
        );

        surp("get - total", &input).fails(1, "record 0: ");
        surp("get - id --record 3", &input).fails(1, "the input has 3 records");
        surp("get - lines[", &input).fails(2, "invalid path");
    }
}
