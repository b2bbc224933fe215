//! The types that have no parts to view, and so are decoded whole.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap};
use alloc::ffi::CString;
use alloc::rc::{self, Rc};
use core::cell::RefCell;
use core::cmp::Reverse;
use core::ffi::CStr;
use core::marker::PhantomData;
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use core::num::{NonZero, Saturating, Wrapping};
use core::ops::{Bound, Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use core::sync::atomic;
use core::time::Duration;

use super::cell::Cell;
use super::path::Path;
use super::traits::View;
use crate::columns::read_few;
use crate::{Decode, Encode, Result};

/// Makes each type its own view. After `@`, `$read` is how one row of a longer column is read.
macro_rules! whole {
    (@ [$($generics:tt)*] $type:ty, $read:expr) => {
        impl<'a, $($generics)*> View<'a> for $type
        where
            Self: Encode + Decode<'a>,
        {
            type Ref = Self;
            type Item = Self;
            type Path = Path<Self>;

            #[inline]
            fn view_cell(cell: Cell<'a>) -> Result<Self> {
                if cell.is_alone() { cell.decode_alone() } else { $read(cell) }
            }

            #[inline]
            fn view_default(default: fn() -> Self) -> Option<Self> {
                Some(default())
            }
        }
    };
    ($generics:tt $($type:ty),* $(,)?) => {$(
        whole!(@ $generics $type, Cell::decode);
    )*};
}

macro_rules! primitives {
    ($($type:ty),*) => {$(
        whole!(@ [] $type, |cell: Cell<'a>| {
            let cell = cell.required(stringify!($type))?;
            read_few(cell.own_row(), &mut cell.source()).map(|[value]| value)
        });
    )*};
}

macro_rules! integers {
    ($($type:ty),*) => {
        primitives!($($type),*);
        whole!([] $(NonZero<$type>),*);
    };
}

primitives!(f32, f64, bool, char);
integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

whole!([] Duration, IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6);
whole!([] CString, Box<CStr>, Rc<CStr>, Cow<'_, CStr>);
whole!([T] Bound<T>, Range<T>, RangeFrom<T>, RangeInclusive<T>, RangeTo<T>, RangeToInclusive<T>);
whole!([T] Wrapping<T>, Saturating<T>, Reverse<T>, core::cell::Cell<T>, RefCell<T>, rc::Weak<T>);
whole!([T] BinaryHeap<T>, BTreeSet<T>);
whole!([T: ?Sized] PhantomData<T>);
whole!([A, B] Result<A, B>, BTreeMap<A, B>);

#[cfg(target_has_atomic = "8")]
whole!([] atomic::AtomicBool, atomic::AtomicU8, atomic::AtomicI8);
#[cfg(target_has_atomic = "16")]
whole!([] atomic::AtomicU16, atomic::AtomicI16);
#[cfg(target_has_atomic = "32")]
whole!([] atomic::AtomicU32, atomic::AtomicI32);
#[cfg(target_has_atomic = "64")]
whole!([] atomic::AtomicU64, atomic::AtomicI64);
#[cfg(target_has_atomic = "ptr")]
whole!([] atomic::AtomicUsize, atomic::AtomicIsize, alloc::sync::Arc<CStr>);
#[cfg(target_has_atomic = "ptr")]
whole!([T] alloc::sync::Weak<T>);

#[cfg(feature = "std")]
const _: () = {
    use std::collections::{HashMap, HashSet};
    use std::path::{self, PathBuf};
    use std::sync::{Arc, Mutex, RwLock};

    whole!([] std::time::SystemTime, PathBuf, Box<path::Path>, Rc<path::Path>, Arc<path::Path>);
    whole!([] & path::Path, Cow<'_, path::Path>);
    whole!([T] Mutex<T>, RwLock<T>);
    whole!([T, S] HashSet<T, S>);
    whole!([K, V, S] HashMap<K, V, S>);
};

#[cfg(all(feature = "std", any(unix, windows)))]
const _: () = {
    use std::ffi::{OsStr, OsString};

    whole!([] OsString, Box<OsStr>, Rc<OsStr>, std::sync::Arc<OsStr>, Cow<'_, OsStr>);
};

#[cfg(feature = "serde")]
whole!([T] crate::typed::impls::through_serde::Serde<T>);
#[cfg(feature = "arrayvec")]
whole!([const N: usize] arrayvec::ArrayString<N>);
#[cfg(feature = "bytes")]
whole!([] bytes::Bytes, bytes::BytesMut);
#[cfg(feature = "half")]
whole!([] half::f16, half::bf16);
#[cfg(feature = "hashbrown")]
whole!([T, S] hashbrown::HashSet<T, S>);
#[cfg(feature = "hashbrown")]
whole!([K, V, S] hashbrown::HashMap<K, V, S>);
#[cfg(feature = "indexmap")]
whole!([T, S] indexmap::IndexSet<T, S>);
#[cfg(feature = "indexmap")]
whole!([K, V, S] indexmap::IndexMap<K, V, S>);
#[cfg(feature = "ordered-float")]
whole!([T] ordered_float::OrderedFloat<T>, ordered_float::NotNan<T>);
#[cfg(feature = "rust_decimal")]
whole!([] rust_decimal::Decimal);
#[cfg(feature = "serde_json")]
whole!([] serde_json::Value, serde_json::Number, serde_json::Map<alloc::string::String, serde_json::Value>);
#[cfg(feature = "url")]
whole!([] url::Url);
#[cfg(feature = "uuid")]
whole!([] uuid::Uuid);

#[cfg(feature = "chrono")]
const _: () = {
    use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};

    whole!([] DateTime<Utc>, DateTime<FixedOffset>, NaiveDateTime, NaiveDate, NaiveTime, TimeDelta);
};

#[cfg(feature = "jiff")]
const _: () = {
    use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime, civil};

    whole!([] Timestamp, ZonedDateTime, civil::DateTime, civil::Date, civil::Time, SignedDuration, Span);
};

#[cfg(feature = "time")]
const _: () = {
    use time::{Date, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime};

    whole!([] UtcDateTime, OffsetDateTime, PrimitiveDateTime, Date, Time, time::Duration);
};

#[cfg(feature = "glam")]
const _: () = {
    use glam::*;

    whole! { []
        Vec2, Vec3, Vec3A, Vec4, Quat, DVec2, DVec3, DVec4, DQuat, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4,
        I8Vec2, I8Vec3, I8Vec4, U8Vec2, U8Vec3, U8Vec4, I16Vec2, I16Vec3, I16Vec4, U16Vec2, U16Vec3, U16Vec4,
        I64Vec2, I64Vec3, I64Vec4, U64Vec2, U64Vec3, U64Vec4, ISizeVec2, ISizeVec3, ISizeVec4,
        USizeVec2, USizeVec3, USizeVec4, Mat2, Mat3, Mat3A, Mat4, DMat2, DMat3, DMat4,
        Affine2, Affine3, Affine3A, DAffine2, DAffine3, BVec2, BVec3, BVec4, BVec3A, BVec4A,
    }
};
