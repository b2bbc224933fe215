//! The forms of `encode` and `decode`.

use std::io::{self, Read};

use surp::{ErrorKind, Options, Value};

use crate::support::*;

#[test]
fn every_way_to_write_gives_the_same_bytes() {
    let value = orders(300);
    let (mut appended, mut written) = (b"kept".to_vec(), Vec::new());
    surp::encode_into(&value, &mut appended).unwrap();
    surp::encode_to_writer(&mut written, &value).unwrap();
    assert_eq!(appended, [&b"kept"[..], &written].concat());
    assert_eq!(written, bytes(&value));
    assert_eq!(surp::message_len(&written[..11]).unwrap(), Some(written.len()));
}

#[test]
fn trailing_bytes_are_refused_or_returned() {
    let input = [&bytes("one")[..], b"tail"].concat();
    assert_eq!(surp::decode::<&str>(&input).unwrap_err().kind(), ErrorKind::TrailingBytes);
    assert_eq!(surp::decode_take::<&str>(&input).unwrap(), ("one", &b"tail"[..]));
}

#[test]
fn a_reader_gives_one_message_at_a_time() {
    let input = [bytes(&1u8), bytes(&300u16)].concat();
    let next = |reader: &mut dyn Read| {
        surp::decode_from_reader::<_, u16>(reader).map_err(|error| error.kind())
    };
    let mut whole = &input[..];
    assert_eq!([(); 3].map(|()| next(&mut whole)), [Ok(1), Ok(300), Err(ErrorKind::EndOfInput)]);
    let mut cut = &input[..input.len() - 1];
    assert_eq!([(); 2].map(|()| next(&mut cut)), [Ok(1), Err(ErrorKind::Truncated)]);
}

#[test]
fn a_full_writer_is_an_io_error() {
    let error = surp::encode_to_writer(&mut [0; 2][..], "too long").unwrap_err();
    assert_eq!(io::Error::from(error).kind(), io::ErrorKind::WriteZero);
}

#[test]
fn options_apply_to_every_form() {
    let (flat, value) = (Options::new().max_depth(0), (1u8,));
    let message = bytes(&value);
    for error in [
        flat.encode(&value).err(),
        flat.encode_into(&value, &mut Vec::new()).err(),
        flat.encode_to_writer(Vec::new(), &value).err(),
        flat.decode::<(u8,)>(&message).err(),
        flat.decode_take::<(u8,)>(&message).err(),
        flat.decode_from_reader::<_, (u8,)>(&message[..]).err(),
    ] {
        assert_eq!(error.map(|error| error.kind()), Some(ErrorKind::DepthLimit));
    }
}

#[test]
fn each_mode_names_the_other() {
    assert_eq!(surp::from_slice::<u8>(&bytes(&1u8)).unwrap_err().kind(), ErrorKind::WrongMode);
    let other = surp::to_vec(&1u8).unwrap();
    assert_eq!(surp::decode::<u8>(&other).unwrap_err().kind(), ErrorKind::WrongMode);
}

#[test]
fn a_value_has_ids_for_names() {
    assert_eq!(
        shown(&orders(3)[2]),
        r#"{0: 1002, 1: "fragile", 2: [{0: "sku-0", 1: 1}, {0: "sku-1", 1: 0}], 3: {2: {0: -1, 1: 300}}, 4: [], 5: [{0: 0, 1: []}, {0: 1, 1: [300]}], 6: b"\x02\x07", 7: true}"#
    );
    let others = (Mode::Off, Some(None::<u8>), (), Point { x: 1.0, y: 2.5, layer: 3 });
    assert_eq!(shown(&others), "{0: 0, 1: Some(null), 2: {}, 3: [1.0, 2.5, 3]}");
}

#[test]
fn a_row_is_the_same_value_alone_and_in_a_column() {
    let orders = orders(300);
    let alone: Vec<Value> = orders.iter().map(|order| read_as(order).unwrap()).collect();
    assert_eq!(read_as::<Vec<Value>>(&orders).unwrap(), alone);
    assert_eq!(read_as::<Value>(&orders).unwrap(), Value::from(alone));
    let run = Vec::from_iter(0..3000u32);
    assert_eq!(read_as::<Vec<Value>>(&run).unwrap()[2999], Value::from(2999));
}
