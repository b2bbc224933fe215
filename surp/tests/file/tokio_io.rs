//! The codecs, and the async reader and writers.

use futures_util::FutureExt;
use surp::ErrorKind;
use surp::file::Config;
use surp::file::tokio::{Reader, SchemaCodec, SchemaWriter, SerdeCodec, Writer};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

use crate::support::*;

/// Polls once, and cancels what is not ready.
fn attempt<T>(future: impl Future<Output = T> + Send) -> Option<T> {
    future.now_or_never()
}

#[test]
fn cancelling_at_every_wait_loses_and_repeats_nothing() {
    let (near, far) = tokio::io::duplex(7);
    let mut writer = Writer::new(near, Config::new().block_size(200)).unwrap();
    let mut records = Reader::new(far, Config::new()).deserialize::<Event>();
    let mut seen = Vec::new();
    let mut receive = || seen.extend(attempt(records.next()).flatten().map(Result::unwrap));
    for event in events(0..100) {
        while attempt(writer.write(&event)).map(Result::unwrap).is_none() {
            receive();
        }
        // A flush that is given up on.
        attempt(writer.flush()).transpose().unwrap();
    }
    while attempt(writer.finish()).map(Result::unwrap).is_none() {
        receive();
    }
    assert_eq!(attempt(writer.write(&0)).unwrap().unwrap_err().kind(), ErrorKind::Io);
    drop(writer);
    while let Some(record) = attempt(records.next()).unwrap() {
        seen.push(record.unwrap());
    }
    assert_eq!((seen, records.position().record()), (events(0..100), 100));
}

#[test]
fn a_blocking_reader_reads_what_was_written_and_a_failure_is_final() {
    let mut writer = SchemaWriter::new(Vec::new(), Config::new().block_size(100)).unwrap();
    (0..500u32).for_each(|it| attempt(writer.write(it)).unwrap().unwrap());
    attempt(writer.finish()).unwrap().unwrap();
    assert!(reader(writer.get_mut()).decode::<u32>().map(Result::unwrap).eq(0..500));

    let mut writer = Writer::new(tokio::io::duplex(7).0, Config::new()).unwrap();
    attempt(writer.flush()).unwrap().unwrap_err();
    assert!(attempt(writer.write(&1)).unwrap().unwrap_err().message().contains("earlier write"));
}

#[test]
fn a_codec_takes_messages_in_any_pieces() {
    let (mut codec, mut sent) = (SerdeCodec::<Event>::new(), BytesMut::new());
    events(0..3).iter().for_each(|event| codec.encode(event, &mut sent).unwrap());
    let (mut buffer, mut seen) = (BytesMut::new(), Vec::new());
    for &byte in sent.iter().chain(&sent[..5]) {
        buffer.extend([byte]);
        seen.extend(codec.decode(&mut buffer).unwrap());
    }
    assert_eq!(seen, events(0..3));
    assert_eq!(codec.decode_eof(&mut buffer).unwrap_err().kind(), ErrorKind::Truncated);
    assert_eq!(
        SchemaCodec::<u8>::new().decode(&mut sent).unwrap_err().kind(),
        ErrorKind::WrongMode
    );
}

#[test]
fn a_long_message_is_refused_by_its_first_bytes() {
    let (mut codec, text) = (SchemaCodec::<String>::new().max_len(100), "x".repeat(1000));
    let mut buffer = BytesMut::new();
    assert_eq!(codec.encode(&text, &mut buffer).unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert!(buffer.is_empty());
    buffer.extend(&surp::encode(&text).unwrap()[..6]);
    assert_eq!(codec.decode(&mut buffer).unwrap_err().kind(), ErrorKind::MemoryLimit);
}

#[test]
fn a_message_decodes_to_256_mib_at_most_unless_the_options_say_otherwise() {
    type Large = Vec<Option<[u128; 128]>>;
    let options = surp::Options::new().max_depth(10);
    let message = surp::encode::<Large>(&vec![None; 128 << 10]).unwrap();
    let receive = |codec: SchemaCodec<Large>| {
        { codec }.decode(&mut BytesMut::from(&message[..])).map(drop).map_err(|it| it.kind())
    };
    assert_eq!(receive(SchemaCodec::new()), Err(ErrorKind::MemoryLimit));
    assert_eq!(receive(SchemaCodec::new().options(options)), Err(ErrorKind::MemoryLimit));
    assert_eq!(receive(SchemaCodec::new().options(options.max_alloc(300 << 20))), Ok(()));
}
