//! Where a message ends: in slices, readers and writers.

use std::io::{self, Read};

use serde_bytes::ByteBuf;
use surp::{ErrorKind, Options};

use crate::support::*;

/// Yields one byte a call, is interrupted between them, and fails once its bytes are gone.
struct Trickle<'a>(&'a [u8], bool);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        match self {
            Self([], _) => Err(io::ErrorKind::WouldBlock.into()),
            Self(_, true) => Err(io::ErrorKind::Interrupted.into()),
            Self(bytes, false) => bytes.read(&mut buffer[..1]),
        }
    }
}

#[test]
fn bytes_after_a_message_are_an_error_unless_asked_for() {
    let input = [bytes(&1u8), b"tail".into()].concat();
    assert_eq!(surp::from_slice::<u8>(&input).unwrap_err().kind(), ErrorKind::TrailingBytes);
    assert_eq!(surp::Deserializer::new(&input).unwrap_err().kind(), ErrorKind::TrailingBytes);
    assert_eq!(surp::take_from_slice::<u8>(&input).unwrap(), (1, &b"tail"[..]));

    let mut reader = &input[..];
    assert_eq!(surp::from_reader::<_, u8>(&mut reader).unwrap(), 1);
    assert_eq!(reader, b"tail");
}

#[test]
fn long_text_and_bytes_arrive_whole_through_a_slow_reader() {
    for len in [4095, 4097, 65_537, 3 << 20] {
        let value = ("x".repeat(len), ByteBuf::from(vec![7; len.min(65_537)]));
        let message = bytes(&value);
        assert!(surp::from_slice::<(String, ByteBuf)>(&message).unwrap() == value);
        assert!(
            surp::from_reader::<_, (String, ByteBuf)>(Trickle(&message, false)).unwrap() == value
        );
    }
}

#[test]
fn a_clean_end_a_cut_and_a_failed_read_are_different_errors() {
    let message = bytes(&orders());
    let kind =
        |reader: &mut dyn Read| surp::from_reader::<_, Vec<Order>>(reader).unwrap_err().kind();
    assert_eq!(kind(&mut io::empty()), ErrorKind::EndOfInput);
    for len in 1..message.len() {
        assert_eq!(kind(&mut &message[..len]), ErrorKind::Truncated);
        assert_eq!(kind(&mut Trickle(&message[..len], false)), ErrorKind::Io);
    }
}

#[test]
fn a_reader_refuses_a_claim_past_max_alloc_before_reading_on() {
    let message = bytes(&"x".repeat(1000));
    let mut reader = &message[..];
    let error = Options::new().max_alloc(500).from_reader::<_, String>(&mut reader).unwrap_err();
    assert_eq!((error.kind(), reader.len()), (ErrorKind::MemoryLimit, message.len() - 3));
}

#[test]
fn a_failed_value_writes_nothing() {
    let mut out = b"before".to_vec();
    surp::to_writer(&mut out, &(orders(), Refuses)).unwrap_err();
    surp::to_writer(&mut out, &5).unwrap();
    assert_eq!(out, [b"before".into(), bytes(&5)].concat());
    assert_eq!(surp::to_writer(&mut [0; 2][..], &5).unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn message_len_is_known_as_soon_as_the_length_is_whole() {
    for (text_len, header_len) in [(0, 2), (200, 3), (5000, 6)] {
        let message = bytes(&"x".repeat(text_len));
        for len in 0..message.len().min(12) {
            let expected = (len >= header_len).then_some(message.len());
            assert_eq!(surp::message_len(&message[..len]).unwrap(), expected);
        }
    }
    assert_eq!(surp::message_len(b"{").unwrap_err().kind(), ErrorKind::NotSurp);
    assert_eq!(surp::message_len(&[0x88; 11]).unwrap_err().kind(), ErrorKind::Malformed);
}
