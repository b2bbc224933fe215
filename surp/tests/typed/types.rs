//! Every supported type, alone and in columns.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::marker::PhantomData;
use std::net::{IpAddr, Ipv6Addr, SocketAddr, SocketAddrV6};
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use surp::ErrorKind;

use crate::support::*;

#[test]
fn integers_of_every_type() {
    macro_rules! check {
        ($($type:ty),*) => {$(everywhere::<$type>(&[0, 31, 32, <$type>::MAX, <$type>::MIN, <$type>::MAX / 3]);)*};
    }
    check!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
}

#[test]
fn integers_of_every_width_above_any_base() {
    for bits in 0..63 {
        let span = (1i64 << bits) - 1;
        for base in [0, 1000, -span / 2, i64::MIN, i64::MAX - span] {
            let samples = [base, base + span, base + span / 3];
            round_trip(&cycle(&samples, 77));
            round_trip(&rows(&samples, 77));
        }
        round_trip(&cycle(&[u64::MAX, u64::MAX - span as u64], 77));
    }
}

#[test]
fn a_wide_value_late_in_a_run_is_kept() {
    for last in [255, 256, -1, i32::MAX, i32::MIN] {
        let list = [vec![1; 5000], vec![last]].concat();
        round_trip(&list);
        round_trip(&list.chunks(7).map(<[_]>::to_vec).collect::<Vec<_>>());
    }
}

#[test]
fn floats_keep_their_bits() {
    everywhere(&[1.5f32, f32::MIN, f32::INFINITY]);
    everywhere(&[0.1f64, f64::MAX, f64::from_bits(1)]);
    for bits in [0x8000_0000, 0xFF80_0123, 0x7FC0_0000] {
        let value = f32::from_bits(bits);
        assert_eq!(read_as::<f32>(&value).unwrap().to_bits(), bits);
        assert_eq!(read_as::<Vec<f32>>(&[value; 300]).unwrap()[299].to_bits(), bits);
        let widened: f64 = read_as(&value).unwrap();
        assert_eq!(read_as::<f32>(&widened).unwrap().to_bits(), bits);
    }
    assert_eq!(read_as::<f64>(&-0.0f64).unwrap().to_bits(), 1 << 63);
}

#[test]
fn booleans_chars_and_strings() {
    everywhere(&[true, false, false]);
    everywhere(&['\0', 'a', 'é', char::MAX]);
    everywhere(
        &["", "a", "żółć", &"x".repeat(63), &"y".repeat(64), &"z".repeat(300)].map(String::from),
    );
}

#[test]
fn options_keep_their_levels_apart() {
    everywhere(&[None, Some(5u8), Some(200)]);
    everywhere(&[None, Some(())]);
    everywhere(&[None, Some(None), Some(Some(None)), Some(Some(Some(0u8)))]);
    everywhere(&[None, Some(Box::new(None)), Some(Box::new(Some(true)))]);
}

#[test]
fn results_tuples_and_markers() {
    everywhere(&[Ok(1u8), Err("no".to_owned()), Ok(99)]);
    everywhere(&[((), (1u8,), PhantomData::<str>)]);
    everywhere(&[(0u8, 1u8, 2u8, 3u8, 4u8, 5u8, 6u8, 7u8, 8u8, 9u8, true, 'x')]);
    everywhere(&[()]);
}

#[test]
fn arrays_of_any_length() {
    everywhere(&[([0u8; 0], [7u8; 40], [[1.5f32, 2.0]; 3], [true; 17])]);
    everywhere(&[[Some(1u16), None], [None, Some(300)]]);
    round_trip(&vec![[300u16; 300]; 3]);
}

#[test]
fn lists_of_lists_of_uneven_lengths() {
    everywhere(&[vec![], vec![1u8], vec![200; 300]]);
    everywhere(&[vec![-1i16; 3], vec![], vec![9; 256], vec![300; 5]]);
    everywhere(&[vec![true; 3], vec![false; 260]]);
    round_trip(&LENGTHS.map(|len| cycle(&modes(), len)).to_vec());
    everywhere(&orders(30));
}

#[test]
fn pointers() {
    let text = (Box::<str>::from("a"), Rc::<str>::from("bc"), Arc::<str>::from(""));
    let slices = (Box::<[u8]>::from([1]), Rc::<[u8]>::from([]), Arc::<[u8]>::from([2, 3]));
    everywhere(&[(Box::new(1u8), Rc::new(2u8), Arc::new(3u8), text, slices)]);
}

#[test]
fn deques_sets_and_maps_with_any_hasher() {
    type Fixed = BuildHasherDefault<DefaultHasher>;
    let mut wrapped = VecDeque::from([1u16, 2, 3, 4]);
    wrapped.rotate_left(3);
    everywhere(&[wrapped, VecDeque::new()]);
    everywhere(&[(BTreeSet::from([1u16, 300]), HashSet::<u16, Fixed>::from_iter([4, 5]))]);
    everywhere(&[HashMap::from([(1u8, true), (2, false)]), HashMap::new()]);
    for len in LENGTHS {
        round_trip(&(0..len).map(|n| (n.to_string(), n)).collect::<BTreeMap<_, _>>());
    }
}

#[test]
fn non_zero_integers_times_and_ranges() {
    everywhere(&[(NonZero::<u8>::MAX, NonZero::<i128>::MIN, NonZero::<usize>::MIN)]);
    everywhere(&[Duration::ZERO, Duration::MAX]);
    let step = Duration::new(5, 300);
    everywhere(&[UNIX_EPOCH, UNIX_EPOCH + step, UNIX_EPOCH - step]);
    assert_eq!(read_as::<(i64, u32)>(&(UNIX_EPOCH - step)).unwrap(), (-6, 999_999_700));
    everywhere(&[(1u8..4, 2u8..=9, 3u8.., ..4u8, ..=5u8)]);
}

#[test]
fn addresses() {
    everywhere::<IpAddr>(&[[10, 1, 2, 3].into(), Ipv6Addr::LOCALHOST.into()]);
    let scoped = SocketAddrV6::new(Ipv6Addr::LOCALHOST, 443, 7, 9);
    everywhere::<SocketAddr>(&[([10, 1, 2, 3], 80).into(), scoped.into()]);
}

#[test]
fn values_that_a_type_cannot_hold_are_refused() {
    let too_many_nanos = (u64::MAX >> 1, 1_000_000_000u32);
    for (error, kind) in [
        (read_as::<NonZero<u8>>(&0u8).err(), ErrorKind::InvalidValue),
        (read_as::<Duration>(&too_many_nanos).err(), ErrorKind::InvalidValue),
        (read_as::<SystemTime>(&too_many_nanos).err(), ErrorKind::InvalidValue),
        (read_as::<char>(&0xD800u32).err(), ErrorKind::OutOfRange),
        (read_as::<Vec<char>>(&[0x11_0000u32]).err(), ErrorKind::OutOfRange),
        (read_as::<[u8; 2]>(&[1u8, 2, 3]).err(), ErrorKind::InvalidLength),
        (read_as::<BTreeSet<u16>>(&[1u16, 1]).err(), ErrorKind::DuplicateKey),
        (read_as::<HashMap<u8, bool>>(&[(1u8, true), (1, false)]).err(), ErrorKind::DuplicateKey),
    ] {
        assert_eq!(error.map(|error| error.kind()), Some(kind));
    }
}

#[cfg(feature = "uuid")]
#[test]
fn uuids_are_their_sixteen_bytes() {
    everywhere(&[uuid::Uuid::nil(), uuid::Uuid::from_u128(0x0123_4567 << 90)]);
    assert_eq!(bytes(&uuid::Uuid::max()), bytes(&[0xFFu8; 16]));
}

#[cfg(feature = "bytes")]
#[test]
fn byte_buffers_are_bytes() {
    let buffers = (::bytes::Bytes::from("abc"), ::bytes::BytesMut::from(""));
    assert_eq!(bytes(&vec![buffers.clone(); 3]), bytes(&vec![(b"abc", b""); 3]));
    everywhere(&[buffers]);
}

#[cfg(feature = "indexmap")]
#[test]
fn index_maps_keep_their_order() {
    use indexmap::{IndexMap, IndexSet};
    type Hasher = std::hash::RandomState;

    let map = IndexMap::<u8, bool, Hasher>::from_iter([(9, true), (1, false)]);
    assert!(read_as::<IndexMap<u8, bool, Hasher>>(&map).unwrap().keys().eq(&[9, 1]));
    everywhere(&[(map, IndexSet::<u8, Hasher>::from_iter([5, 2]))]);
}

#[cfg(feature = "chrono")]
#[test]
fn chrono_types_keep_their_extremes_and_leap_seconds() {
    use chrono::{DateTime, FixedOffset, NaiveDate, TimeDelta, Utc};

    let leap = DateTime::from_timestamp(59, 1_500_000_000).unwrap();
    let times = [DateTime::<Utc>::MIN_UTC, DateTime::<Utc>::MAX_UTC, leap];
    let offset = FixedOffset::east_opt(20_700).unwrap();
    everywhere(
        &times.map(|time| (time, time.with_timezone(&offset), time.naive_utc(), time.time())),
    );
    assert_eq!(
        read_as::<DateTime<FixedOffset>>(&leap.with_timezone(&offset)).unwrap().offset(),
        &offset
    );
    everywhere(&[NaiveDate::MIN, NaiveDate::MAX]);
    everywhere(&[TimeDelta::MIN, TimeDelta::MAX, TimeDelta::nanoseconds(-1)]);
    assert_eq!(read_as::<SystemTime>(&DateTime::UNIX_EPOCH).unwrap(), UNIX_EPOCH);
}
