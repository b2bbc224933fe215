//! The standard library's rows of "How Rust types are stored" in `docs/format.md`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use crate::support::Golden;

#[test]
fn primitives() {
    Golden::check("schema-primitives", |golden| {
        golden.decodes([0, 31, 32, u8::MAX]);
        golden.decodes([0, 300, u16::MAX]);
        golden.decodes([0, 70_000, u32::MAX]);
        golden.decodes([0, 1 << 40, u64::MAX]);
        golden.decodes([0, 1 << 64, u128::MAX]);
        golden.decodes([0, 4_000_000_000_usize]);
        golden.decodes([i8::MIN, -1, i8::MAX]);
        golden.decodes([i16::MIN, -1, i16::MAX]);
        golden.decodes([i32::MIN, -1, i32::MAX]);
        golden.decodes([i64::MIN, -1, i64::MAX]);
        golden.decodes([i128::MIN, -1, i128::MAX]);
        golden.decodes([-2_000_000_000_isize, 5]);
        golden.decodes([1_700_000_000_u64, 1_700_000_003, 1_700_000_100]);
        golden.decodes([NonZero::<u32>::MIN, NonZero::<u32>::MAX]);
        golden.decodes([NonZero::<i8>::MIN, NonZero::<i8>::MAX]);
        golden.decodes(['\0', 'a', 'é', '\u{10ffff}']);
        golden.decodes([false, true, true]);
        golden.decodes([1.5, f32::MIN_POSITIVE, f32::NEG_INFINITY]);
        golden.decodes([0.1, f64::MAX, f64::INFINITY]);
        golden.decodes(["", "plain", "\"é\\\n🦀", &"long ".repeat(14)].map(String::from));
    });
}

#[test]
fn pointers_and_wrappers() {
    Golden::check("schema-wrappers", |golden| {
        golden.decodes([(Box::new(1_u8), Rc::new(-2_i16), Arc::new(true), Cow::<u32>::Owned(4))]);
        golden.decodes([(Box::<str>::from("a"), Rc::<str>::from("b"), Arc::<str>::from("c"))]);
        golden.decodes([None, Some(7_u8), Some(200)]);
        golden.decodes([None::<String>]);
        golden.decodes([None, Some(())]);
        golden.decodes([None, Some(None), Some(Some(7_u8))]);
        golden.decodes([None, Some(None), Some(Some(None)), Some(Some(Some(true)))]);
        golden.decodes([None, Some(Box::new(None)), Some(Box::new(Some(7_u8)))]);
        golden.decodes([Ok(7_u8), Err(String::from("no")), Ok(8)]);
        golden.decodes([((), PhantomData::<String>, (1_u8,))]);
        golden.decodes([(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)]);
    });
}

#[test]
fn collections() {
    Golden::check("schema-collections", |golden| {
        golden.decodes([vec![], vec![0_u8, 255], vec![7]]);
        golden.decodes([vec![], vec![-1_i32, 300], vec![5; 9]]);
        golden.decodes([vec![String::from("a"), String::from("bc")], vec![]]);
        golden.decodes([vec![vec![true], vec![]], vec![vec![false, true]]]);
        golden.decodes([([1_u8, 2, 3], [1.5_f32, -2.0], [0_u16; 0])]);
        golden.decodes([(Box::<[u8]>::from([1, 2]), Arc::<[u16]>::from([3, 400]))]);
        golden.decodes([(VecDeque::from([1_u8, 2]), VecDeque::from(['a', 'é']))]);
        golden.decodes([(BTreeSet::from([1_u8, 2]), HashSet::from([-3_i16, 400]))]);
        golden.decodes([BTreeMap::new(), BTreeMap::from([(1_u8, 'a'), (2, 'b')])]);
        golden.decodes([HashMap::from([(String::from("a"), 1_u8), (String::from("b"), 2)])]);
        golden.decodes([(1_u8..2, 3_u8..=4, 5_u8.., ..6_u8, ..=7_u8)]);
    });
}

#[test]
fn times() {
    Golden::check("schema-times", |golden| {
        golden.decodes([Duration::ZERO, Duration::new(90, 5), Duration::MAX]);
        // In whole 100 ns, which is all that `SystemTime` holds on Windows.
        let span = Duration::new(1_700_000_000, 250_000_100);
        golden.decodes([UNIX_EPOCH, UNIX_EPOCH + span, UNIX_EPOCH - span]);
    });
}

#[test]
fn addresses() {
    let (v4, v6) = (Ipv4Addr::new(192, 0, 2, 1), Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 1, 2));
    let (socket_v4, socket_v6) = (SocketAddrV4::new(v4, 8080), SocketAddrV6::new(v6, 443, 7, 9));
    Golden::check("schema-addresses", |golden| {
        golden.decodes([(v4, v6)]);
        golden.decodes([(socket_v4, socket_v6)]);
        golden.decodes([IpAddr::V4(v4), IpAddr::V6(v6)]);
        golden.decodes([SocketAddr::V4(socket_v4), SocketAddr::V6(socket_v6)]);
    });
}
