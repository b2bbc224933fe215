//! Writing ids, addresses, times and decimals as `--readable` prints them.

use std::fs;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, SystemTime};

use surp::Schema;

use crate::support::*;

const CHECKED: &str = "
    checked Uuid = [u8; 16]; checked Decimal = (i128, u8); checked f16 = u16; checked bf16 = u16;
    checked Timestamp = (i64, u32); checked OffsetTimestamp = (i64, u32, i32);
    checked NaiveDateTime = (i64, u32); checked NaiveDate = i32; checked NaiveTime = (u32, u32);
    checked TimeDelta = (i64, u32);
    struct Day { 0: NaiveDate } enum Event { Due { 0: Day }, Paid { sum: Option<Decimal> } }";

fn write(verb: &str, schema: &str, input: &str) -> Run {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("schema"), schema).unwrap();
    fs::write(directory.path().join("in"), input).unwrap();
    surp_in(&directory, &format!("{verb} in -o - --schema schema"))
}

fn import(ty: &str, json: &str) -> Run {
    write("from-json", &format!("root {ty}; {CHECKED}"), json)
}

#[test]
fn each_spelling_is_stored_and_printed_again() {
    for (ty, json, stored) in [
        ("Uuid", r#""ffffffff-ffff-ffff-ffff-ffffffffffff""#, r#""/////////////////////w==""#),
        ("Decimal", r#""-0.050""#, "[-50,3]"),
        ("Timestamp", r#""1969-12-31T23:59:59.250Z""#, "[-1,250000000]"),
        ("OffsetTimestamp", r#""1970-01-01T01:00:00+01:00""#, "[0,0,3600]"),
        ("NaiveDateTime", r#""1970-01-01T00:01:00""#, "[60,0]"),
        ("NaiveTime", r#""01:01:01""#, "[3661,0]"),
        ("TimeDelta", r#""-0.25s""#, "[-1,750000000]"),
        ("(f16, bf16, f16)", r#"[1.5,2.0,"-Infinity"]"#, r#"[1.5,2.0,"-Infinity"]"#),
        (
            "Map<NaiveDateTime, Vec<Event>>",
            r#"{"1970-01-01T00:00:01":[{"Due":"1969-12-31"},{"Paid":{"sum":"1.5"}}]}"#,
            r#"{"[1, 0]":[{"Due":-1},{"Paid":{"sum":[15,1]}}]}"#,
        ),
    ] {
        let file = import(ty, json).bytes();
        assert_eq!(to_json(&file).trim(), stored);
        assert_eq!(surp("tail -", &file).text().trim(), json);
        assert_eq!(import(ty, stored).bytes(), file);
    }
}

#[test]
fn a_decimal_has_the_digits_that_were_written_or_is_refused() {
    let json = "19.90 7 99999999999999.99 0.10000000000000001 1.5e3 1E-7";
    let stored = "[1990,2]\n[7,0]\n[9999999999999999,2]\n[10000000000000001,17]\n[1500,0]\n[1,7]\n";
    assert_eq!(to_json(import("Decimal", json).bytes()), stored);
    let among_floats =
        import("(Map<u8, f64>, Serde, Decimal, f32)", r#"[{"1":0.5},[1.5],2.50,3.5]"#);
    assert_eq!(to_json(among_floats.bytes()), "[{\"1\":0.5},[1.5],[250,2],3.5]\n");
    for json in ["1e-29", "1e29", "79228162514264337593543950336", r#""0.5e""#] {
        import("Decimal", json).fails(1, "expected a Decimal");
    }

    let encode = |text| write("encode", &format!("root Vec<Decimal>; {CHECKED}"), text);
    assert_eq!(to_json(encode("[19.99, -0.1]").bytes()), "[[1999,2],[-1,1]]\n");
    encode("[1.5, -99999999999999.99]").fails(1, "[1]: a float cannot hold");
}

#[test]
fn an_integer_in_json_is_a_number_for_a_16_bit_float() {
    assert_eq!(to_json(import("(f16, bf16)", "[2, -256]").bytes()), "[2.0,-256.0]\n");
    import("f16", "15873").fails(1, "write 15873.0 to round it");

    let file = import("f16", "1.5").bytes();
    let text = surp("decode - --indent 0", &file).text();
    assert_eq!(write("encode", &format!("root f16; {CHECKED}"), &text).bytes(), file);
}

#[test]
fn a_refusal_names_its_field() {
    let (ty, json) = ("Map<String, Vec<Event>>", r#"{"a": [{"Paid": {}}, {"Due": "31.12."}]}"#);
    import(ty, json).fails(1, "a[1].Due: expected a NaiveDate");
    write("encode", &format!("root {ty}; {CHECKED}"), json).fails(1, "(line 1, column 30)");
}

#[test]
fn rust_reads_what_was_typed() {
    type Visit = (IpAddr, SocketAddr, SystemTime, Duration);
    let text = r#"["10.0.0.1", "[::1]:80", "1970-01-01T01:00:01+01:00", "1.5s"]"#;
    let message = write("encode --bare", &Schema::of::<Visit>().to_string(), text).bytes();

    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1);
    let visit =
        ([10, 0, 0, 1].into(), "[::1]:80".parse().unwrap(), time, Duration::from_millis(1500));
    assert_eq!(surp::decode::<Visit>(&message).unwrap(), visit);
}

#[test]
fn a_wrong_spelling_is_refused_with_a_right_one() {
    import("Timestamp", r#""2031-04-05T06:07:08""#).fails(1, "such as \"2031-04-05T06:07:08Z\"");
    import("NaiveDate", r#""01/02/2031""#).fails(1, "found \"01/02/2031\"");
    import("Decimal", r#"".-5""#).fails(1, "expected a Decimal");
    import("TimeDelta", r#""0.0000000001s""#).fails(1, "expected a TimeDelta");
    import("f16", "70000.0").fails(1, "70000.0 is out of range for f16");
}

#[test]
fn a_type_that_only_shares_a_name_is_left_alone() {
    let schema = "root (Timestamp, Decimal); checked Timestamp = String; checked Decimal = f64;";
    let json = "[\"2031-04-05T06:07:08Z\",1.5]\n";
    assert_eq!(to_json(write("from-json", schema, json).bytes()), json);
}
