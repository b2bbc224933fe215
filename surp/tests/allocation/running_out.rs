//! Memory that cannot be had is an error, and a value that is decoded into holds no more than it needs.

use std::collections::BTreeMap;

use surp::arrays::Codec;
use surp::{DecodeOwned, Encode, ErrorKind, Options, Value};

use super::{AVAILABLE, measure};

/// The kind of error from `work`, on a thread that can have only 100 MiB.
fn error_when_short<T>(work: impl FnOnce() -> surp::Result<T>) -> Option<ErrorKind> {
    AVAILABLE.set(100 << 20);
    let kind = measure(|| work().err().map(|error| error.kind())).0;
    AVAILABLE.set(isize::MAX);
    kind
}

#[test]
fn a_small_message_that_decodes_to_more_than_there_is_gets_an_error() {
    #[track_caller]
    fn check<T: DecodeOwned>(bytes: &[u8]) {
        assert_eq!(error_when_short(|| surp::decode::<T>(bytes)), Some(ErrorKind::MemoryLimit));
    }
    let texts = Options::new().dedup(true).encode(&vec![&*"x".repeat(2000); 100_000]).unwrap();
    check::<Vec<String>>(&texts);
    check::<Vec<Box<str>>>(&texts);
    check::<Value>(&texts);
    assert_eq!(error_when_short(|| Codec::new().decode_list(&texts)), Some(ErrorKind::MemoryLimit));

    check::<Vec<Option<[u64; 32]>>>(&surp::encode(&vec![None::<u8>; 1 << 20]).unwrap());
    check::<Vec<Box<[u64; 16]>>>(&surp::encode(&vec![[0u16; 16]; 1 << 20]).unwrap());
    let maps = vec![BTreeMap::from([(0u8, None::<u8>)]); 200_000];
    check::<Vec<BTreeMap<u8, Option<[u64; 16]>>>>(&surp::encode(&maps).unwrap());

    let texts = Options::new().dedup(true).to_vec(&vec![&*"x".repeat(2000); 100_000]).unwrap();
    let kinds = [
        error_when_short(|| surp::from_slice::<Vec<String>>(&texts)),
        error_when_short(|| surp::from_slice::<Value>(&texts)),
    ];
    assert_eq!(kinds, [Some(ErrorKind::MemoryLimit); 2]);
}

#[test]
fn a_loop_of_decode_into_gives_back_what_earlier_messages_needed() {
    fn check<T: Encode + DecodeOwned + Clone>(short: T, long: T) {
        for slots in [10, 100] {
            let (mut value, mut held) = (Vec::<T>::new(), 0);
            for slot in 0..slots {
                let mut sent = vec![short.clone(); slots];
                sent[slot] = long.clone();
                let bytes = surp::encode(&sent).unwrap();
                held += measure(|| surp::decode_into(&bytes, &mut value).unwrap()).1.live;
            }
            assert!(held < 400_000, "{slots} slots hold {held} bytes");
        }
    }
    check(String::from("short"), "x".repeat(100_000));
    check(std::path::PathBuf::from("short"), "x".repeat(100_000).into());
    check(vec![1u8], vec![1; 100_000]);
    check(Some(vec![(1u32, true)]), Some(vec![(1, true); 12_500]));
}

#[test]
fn arrays_charge_for_the_slots_that_uneven_rows_add() {
    // One wide record, and then as many empty ones, each of which needs a slot in every field.
    let count: u16 = 4000;
    let ([low, high], varint) =
        ((count + 1).to_le_bytes(), |n: u16| [n as u8 | 0x80, (n >> 7) as u8]);
    let items = [&[0xb0][..], &varint(count), &vec![0xb2; count.into()], &vec![0x20; count.into()]];
    let list = [&[0xba, 0x81, low, high][..], &varint(2 * count + 3), &items.concat()].concat();
    let message = [&[0x8c][..], &varint(list.len() as u16), &list].concat();

    assert!(surp::decode::<Value>(&message).is_ok());
    let error = Codec::new().decode_list(&message).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MemoryLimit);
}
