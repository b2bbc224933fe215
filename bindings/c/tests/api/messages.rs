use std::ffi::CStr;
use std::ptr::null;

use surp_c::SurpStatus::*;
use surp_c::*;

use crate::support::*;

fn encode(
    schema: Option<&SurpSchema>,
    text: impl AsRef<[u8]>,
    flags: u32,
) -> Result<Vec<u8>, Failure> {
    let (text, len) = (text.as_ref().as_ptr().cast(), text.as_ref().len());
    // SAFETY: a slice is valid for its length.
    bytes(|out, error| unsafe {
        match schema {
            None => surp_encode(text, len, flags, out, error),
            _ => surp_schema_encode(schema, text, len, flags, out, error),
        }
    })
}

fn decode(schema: Option<&SurpSchema>, message: &[u8], flags: u32) -> Result<String, Failure> {
    let (message, len) = (message.as_ptr().cast(), message.len());
    // SAFETY: a slice is valid for its length.
    text(|out, error| unsafe {
        match schema {
            None => surp_decode(message, len, flags, out, error),
            _ => surp_schema_decode(schema, message, len, flags, out, error),
        }
    })
}

fn get(schema: Option<&SurpSchema>, message: &[u8], path: &CStr) -> Result<String, Failure> {
    let (message, len) = (message.as_ptr().cast(), message.len());
    // SAFETY: a slice is valid for its length, and the path ends with a zero byte.
    text(|out, error| unsafe {
        match schema {
            None => surp_get(message, len, path.as_ptr(), SURP_JSON, out, error),
            _ => surp_schema_get(schema, message, len, path.as_ptr(), SURP_JSON, out, error),
        }
    })
}

#[test]
fn json_goes_to_a_message_and_back() {
    let json =
        r#"{"b":[1,-2,0.5,null],"a":"nul\u0000","big":340282366920938463463374607431768211455}"#;
    let message = encode(None, json, SURP_JSON).unwrap();

    assert_eq!(surp::get::<u128>(&message, "big").unwrap(), u128::MAX);
    assert_eq!(decode(None, &message, SURP_JSON).unwrap(), json);
    assert_eq!(get(None, &message, c"b[2]").unwrap(), "0.5");
    assert_eq!(decode(None, &surp::to_vec(&[1]).unwrap(), SURP_PRETTY).unwrap(), "[\n  1\n]");
}

#[test]
fn the_text_notation_keeps_what_json_cannot() {
    let message = surp::to_vec(&(0.1f32, f64::INFINITY, Some(None::<u8>))).unwrap();
    for flags in [SURP_TEXT, SURP_TEXT | SURP_PRETTY] {
        let text = decode(None, &message, flags).unwrap();
        assert_eq!(text.contains('\n'), flags != SURP_TEXT, "{text}");
        assert_eq!(encode(None, text, flags).unwrap(), message);
    }
}

#[test]
fn schema_mode_goes_by_name_both_ways() {
    let schema = player_schema();
    let from_rust = surp::encode(&ada()).unwrap();

    assert_eq!(surp::decode::<Player>(&encode(Some(&schema), ADA, 0).unwrap()).unwrap(), ada());
    assert_eq!(decode(Some(&schema), &from_rust, SURP_JSON).unwrap(), ADA);
    assert_eq!(get(Some(&schema), &from_rust, c"pet.Dog.age").unwrap(), "2");
    assert_eq!(get(None, &from_rust, c"[0]").unwrap(), "\"ada\"");

    let text = decode(Some(&schema), &from_rust, SURP_TEXT).unwrap().replace("ada", "bo");
    let edited: Player = surp::decode(&encode(Some(&schema), text, SURP_TEXT).unwrap()).unwrap();
    assert_eq!(edited, Player { name: "bo".into(), ..ada() });
}

#[test]
fn a_schema_whose_fields_have_moved_is_refused_unless_it_has_ids() {
    let (pay, swapped) =
        ("root P; struct P { from: u8, to: u8 }", "root P; struct P { to: u8, from: u8 }");
    let message = encode(Some(&schema(pay).unwrap()), r#"{"from":1,"to":2}"#, 0).unwrap();
    assert_eq!(decode(Some(&schema(swapped).unwrap()), &message, 0).unwrap_err().kind, SurpMovedId);

    let renamed = schema("root P; struct P { payer @0: u8, payee @1: u8 }").unwrap();
    assert_eq!(decode(Some(&renamed), &message, 0).unwrap(), r#"{"payer":1,"payee":2}"#);
}

#[test]
fn an_error_has_a_kind_a_message_a_path_and_an_offset() {
    let schema = player_schema();
    let too_large = encode(Some(&schema), ADA.replace(":2", ":70000"), 0).unwrap_err();
    assert_eq!((too_large.kind, &*too_large.path), (SurpOutOfRange, "pet.Dog.age"));
    assert!(too_large.message.contains("70000"));

    let in_text = encode(Some(&schema), "{name: \"ada\";\n level: 300}", SURP_TEXT).unwrap_err();
    assert_eq!((in_text.kind, &*in_text.path, in_text.offset), (SurpOutOfRange, "level", 22));
    assert!(in_text.message.ends_with("(line 2, column 9)"), "{in_text:?}");

    for (text, flags) in
        [(&b"[1, ?]"[..], SURP_JSON), (b"[1, ?]", SURP_TEXT), (b"[1, \xFF]", SURP_TEXT)]
    {
        let error = encode(None, text, flags).unwrap_err();
        assert_eq!((error.kind, error.offset), (SurpInvalidText, 4), "{error:?}");
    }

    let message = surp::encode(&ada()).unwrap();
    let missing = get(Some(&schema), &message, c"pet.Cat").unwrap_err();
    assert_eq!((missing.kind, missing.offset), (SurpMissingKey, -1));
    assert_eq!(decode(None, &message[..5], 0).unwrap_err().kind, SurpTruncated);
    assert_eq!(decode(None, b"{}", 0).unwrap_err().kind, SurpNotSurp);
    assert_eq!(crate::support::schema("root ???").unwrap_err().kind, SurpInvalidSchema);
}

#[test]
fn bad_json_and_bad_flags_are_refused() {
    let pi = "3.14159265358979323846264338";
    for (json, flags, kind) in [
        ("", 0, SurpInvalidText),
        ("1 2", 0, SurpInvalidText),
        (pi, 0, SurpOutOfRange),
        (&"[".repeat(100_000), 0, SurpDepthLimit),
        (&"[".repeat(100_000), SURP_TEXT, SurpDepthLimit),
        ("1", 1 << 31, SurpMisuse),
        ("1", 47 << 8, SurpMisuse),
        ("1", SURP_LZ4 | SURP_ZSTD, SurpMisuse),
    ] {
        assert_eq!(encode(None, json, flags).unwrap_err().kind, kind, "{json:.20}");
    }
    let rounded = encode(None, pi, SURP_ROUND).unwrap();
    assert_eq!(surp::from_slice::<f64>(&rounded).unwrap(), std::f64::consts::PI);
}

#[test]
fn a_null_pointer_is_an_error() {
    let (one, schema) = (c"1".as_ptr(), player_schema());
    let schema = Some(&*schema);
    // SAFETY: each pointer is null, or a string of one byte and a zero.
    let failures = unsafe {
        [
            ("text", bytes(|out, error| surp_encode(null(), 0, 0, out, error)).err()),
            ("message", status(|error| surp_encode(one, 1, 0, None, error)).err()),
            ("message", bytes(|out, error| surp_decode(null(), 1, 0, out, error)).err()),
            ("path", bytes(|out, error| surp_get(one.cast(), 1, null(), 0, out, error)).err()),
            ("text", handle(|out, error| surp_schema_parse(null(), 1, out, error)).err()),
            ("schema", bytes(|out, error| surp_schema_encode(None, one, 1, 0, out, error)).err()),
            (
                "text",
                status(|error| surp_schema_decode(schema, one.cast(), 1, 0, None, error)).err(),
            ),
            ("file", handle(|out, error| surp_writer_append(null(), 0, out, error)).err()),
            (
                "schema",
                handle(|out, error| surp_schema_writer_append(None, one, 0, out, error)).err(),
            ),
            ("writer", status(|error| surp_writer_write(None, one, 1, error)).err()),
            ("writer", status(|error| surp_writer_sync(None, error)).err()),
            ("writer", status(|error| surp_writer_finish(None, error)).err()),
            ("file", handle(|out, error| surp_reader_open(null(), 0, out, error)).err()),
            ("reader", status(|error| surp_reader_next(None, error)).err()),
            ("reader", bytes(|out, error| surp_reader_get(None, one, out, error)).err()),
            ("reader", bytes(|out, error| surp_reader_schema(None, out, error)).err()),
        ]
    };
    for (name, failure) in failures {
        let Failure { kind, message, .. } = failure.unwrap();
        assert_eq!((kind, message), (SurpNullPointer, format!("`{name}` is null")));
    }

    // SAFETY: each pointer is null.
    let statuses = unsafe {
        [
            surp_encode(null(), 0, 0, None, None),
            surp_buffer_free(None),
            surp_error_free(None),
            surp_schema_free(None),
            surp_writer_free(None),
            surp_reader_free(None),
        ]
    };
    assert_eq!(statuses, [SurpNullPointer; 6]);
}

#[test]
fn fields_that_the_schema_lacks_survive_in_text_and_are_refused_in_json() {
    let old = schema("root Player; struct Player { name: String, level: u8 }").unwrap();
    let through = |flags| {
        let text = decode(Some(&old), &surp::encode(&ada()).unwrap(), flags).unwrap();
        encode(Some(&old), text, flags)
    };
    assert_eq!(surp::decode::<Player>(&through(SURP_TEXT).unwrap()).unwrap(), ada());
    assert_eq!(through(SURP_JSON).unwrap_err().kind, SurpUnknownField);
}
