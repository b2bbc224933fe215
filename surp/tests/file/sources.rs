//! Sources and destinations that stall or fail, and the core that has neither.

use std::io::{self, Read, Write};

use surp::file::{Compression, Config, Decoder, Encoder, Reader};
use surp::{Error, ErrorKind};

use crate::support::*;

fn io_kind(error: Error) -> io::ErrorKind {
    assert_eq!(error.kind(), ErrorKind::Io);
    io::Error::from(error).kind()
}

/// `bytes`, with one failure of this kind after `at` of them.
fn failing(bytes: &[u8], at: usize, kind: io::ErrorKind) -> impl Read {
    let mut failure = Some(kind);
    let once = ReadWith(move |_: &mut [u8]| failure.take().map_or(Ok(0), |it| Err(it.into())));
    bytes[..at].chain(once).chain(&bytes[at..])
}

#[test]
fn a_file_reads_whole_through_any_stalls() {
    use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
    let mut random = numbers(7);
    for round in 0..200 {
        let mut file = file_of(5, COMPRESSIONS[round % COMPRESSIONS.len()]);
        let flipped = random() as usize % file.len();
        file[flipped] ^= round as u8 % 2;
        let mut rest = &file[..];
        let source = ReadWith(|buffer: &mut [u8]| match random() as usize % 8 {
            stall @ 0..3 => Err([Interrupted, TimedOut, WouldBlock][stall].into()),
            len => rest.by_ref().take(len.pow(2) as u64).read(buffer),
        });

        let (mut reader, mut records) =
            (Reader::new(source, Config::new()).salvage().deserialize(), vec![]);
        for result in reader.by_ref() {
            match result {
                Ok(record) => records.push(record),
                Err(error) => assert!(matches!(io_kind(error), TimedOut | WouldBlock)),
            }
        }
        assert_eq!((records, reader.damage().to_vec()), salvage(&file));
    }
}

#[test]
fn a_sources_own_unexpected_eof_is_never_an_end() {
    let cut = io::ErrorKind::UnexpectedEof;
    let file = file_of(1, Compression::None);
    for at in 0..=file.len() {
        let reader = Reader::new(failing(&file, at, cut), Config::new()).salvage();
        assert_eq!(io_kind(collect(reader.deserialize::<Event>()).1.unwrap()), cut);
    }
    let (serde, schema) = (surp::to_vec("hello").unwrap(), surp::encode("hello").unwrap());
    for at in 0..serde.len().min(schema.len()) {
        let results = [
            surp::from_reader::<_, String>(failing(&serde, at, cut)),
            surp::decode_from_reader(failing(&schema, at, cut)),
        ];
        assert_eq!(results.map(|result| io_kind(result.unwrap_err())), [cut; 2]);
    }
}

#[test]
fn a_stall_inside_a_bare_message_does_not_invite_another_try() {
    struct Stalling(usize);
    impl Write for Stalling {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            match std::mem::take(&mut self.0) {
                0 => Err(io::ErrorKind::WouldBlock.into()),
                room => Ok(room.min(bytes.len())),
            }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let message = surp::to_vec("in two parts").unwrap();
    for at in 0..message.len() {
        let source = failing(&message, at, io::ErrorKind::WouldBlock);
        let read = surp::from_reader::<_, String>(source).unwrap_err();
        for error in [read, surp::to_writer(Stalling(at), "in two parts").unwrap_err()] {
            assert_eq!(error.message().contains("place is lost"), at > 0);
            assert_eq!(io_kind(error) == io::ErrorKind::WouldBlock, at == 0);
        }
    }
}

#[test]
fn an_encoder_and_a_decoder_need_no_io() {
    for &compression in COMPRESSIONS {
        let mut encoder = Encoder::new(None, Config::new().compression(compression)).unwrap();
        let mut file = Vec::new();
        for block in events(0..40).chunks(4) {
            let message = surp::to_vec(block).unwrap();
            let refused = encoder.block(&message[..9], 4).unwrap_err();
            assert_eq!(refused.kind(), ErrorKind::Truncated);
            let refused = encoder.block(&surp::encode(&[1]).unwrap(), 1).unwrap_err();
            assert_eq!(refused.kind(), ErrorKind::WrongMode);
            file.extend(encoder.block(&message, 4).unwrap().concat());
        }
        file.extend(encoder.finish());

        let from = blocks(&file)[7].start as u64;
        let mut decoder = Decoder::range(&file, from..u64::MAX, Config::new()).unwrap();
        let mut records = Vec::new();
        loop {
            while let Some((offset, room)) = decoder.wanted().unwrap() {
                let len = (&file[offset as usize..]).take(5).read(room).unwrap();
                decoder.received(len);
            }
            let Some(block) = decoder.take_block() else { break };
            records.extend(block.deserialize::<Event>().unwrap());
        }
        assert_eq!(records, events(28..40));
    }
}
