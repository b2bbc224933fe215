//! Recognises the built-in types whose stored numbers stand for something else.

use super::types::{Kind, Type, Variants};

/// A built-in type that tools show as a time, a number, an id or an address. Each variant gives
/// the form that is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Known {
    /// `(i64, u32)`: seconds since 1970 in UTC, rounded down, and nanoseconds.
    Timestamp,
    /// `(i64, u32, i32)`: a [`Timestamp`](Self::Timestamp), and its offset in seconds east of UTC.
    OffsetTimestamp,
    /// `(i64, u32)`: as a [`Timestamp`](Self::Timestamp), on a clock in no particular zone.
    NaiveDateTime,
    /// `i32`: days since 1970.
    NaiveDate,
    /// `(u32, u32)`: seconds since midnight, and nanoseconds.
    NaiveTime,
    /// `(u64, u32)`: seconds and nanoseconds.
    Duration,
    /// `(i64, u32)` or `(i128, u32)`: seconds, rounded down, and nanoseconds.
    TimeDelta,
    /// `(i128, u8)`: the digits as an integer, and how many of them follow the point.
    Decimal,
    /// `u16`: the bits of an IEEE 754 half-precision float.
    F16,
    /// `u16`: the upper half of the bits of an `f32`.
    Bf16,
    /// `[u8; 16]`.
    Uuid,
    /// `[u8; 4]`.
    Ipv4Addr,
    /// `[u8; 16]`.
    Ipv6Addr,
    /// An enum of `V4(Ipv4Addr)` and `V6(Ipv6Addr)`.
    IpAddr,
    /// `(Ipv4Addr, u16)`: an address and a port.
    SocketAddrV4,
    /// `(Ipv6Addr, u16, u32, u32)`: an address, a port, the flow info and the scope id.
    SocketAddrV6,
    /// An enum of `V4(SocketAddrV4)` and `V6(SocketAddrV6)`.
    SocketAddr,
}

impl Known {
    /// The name that the type has in a schema.
    #[inline]
    pub fn name(self) -> &'static str {
        match self {
            Self::Timestamp => "Timestamp",
            Self::OffsetTimestamp => "OffsetTimestamp",
            Self::NaiveDateTime => "NaiveDateTime",
            Self::NaiveDate => "NaiveDate",
            Self::NaiveTime => "NaiveTime",
            Self::Duration => "Duration",
            Self::TimeDelta => "TimeDelta",
            Self::Decimal => "Decimal",
            Self::F16 => "f16",
            Self::Bf16 => "bf16",
            Self::Uuid => "Uuid",
            Self::Ipv4Addr => "Ipv4Addr",
            Self::Ipv6Addr => "Ipv6Addr",
            Self::IpAddr => "IpAddr",
            Self::SocketAddrV4 => "SocketAddrV4",
            Self::SocketAddrV6 => "SocketAddrV6",
            Self::SocketAddr => "SocketAddr",
        }
    }
}

impl Type<'_> {
    /// The built-in type that this is, seen through transparent and checked types.
    ///
    /// A user's own type may share a name, so the stored form must match too.
    ///
    /// ```
    /// use surp::schema::{Known, Schema};
    ///
    /// assert_eq!(Schema::of::<std::time::Duration>().root().known(), Some(Known::Duration));
    ///
    /// let minutes: Schema = "root Duration; checked Duration = u32;".parse()?;
    /// assert_eq!(minutes.root().known(), None);
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn known(self) -> Option<Known> {
        match self.kind().ok()? {
            Kind::Enum(variants) => known_enum(variants),
            _ => known_checked(self),
        }
    }
}

/// An integer or an array of bytes, of which the stored forms are made.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Signed(u8),
    Unsigned(u8),
    Bytes(u64),
}

/// A form of several parts is a tuple.
const CHECKED_FORMS: [(Known, &[Part]); 16] = {
    use Part::{Bytes, Signed, Unsigned};
    [
        (Known::Timestamp, &[Signed(64), Unsigned(32)]),
        (Known::OffsetTimestamp, &[Signed(64), Unsigned(32), Signed(32)]),
        (Known::NaiveDateTime, &[Signed(64), Unsigned(32)]),
        (Known::NaiveDate, &[Signed(32)]),
        (Known::NaiveTime, &[Unsigned(32), Unsigned(32)]),
        (Known::Duration, &[Unsigned(64), Unsigned(32)]),
        (Known::TimeDelta, &[Signed(64), Unsigned(32)]),
        (Known::TimeDelta, &[Signed(128), Unsigned(32)]),
        (Known::Decimal, &[Signed(128), Unsigned(8)]),
        (Known::F16, &[Unsigned(16)]),
        (Known::Bf16, &[Unsigned(16)]),
        (Known::Uuid, &[Bytes(16)]),
        (Known::Ipv4Addr, &[Bytes(4)]),
        (Known::Ipv6Addr, &[Bytes(16)]),
        (Known::SocketAddrV4, &[Bytes(4), Unsigned(16)]),
        (Known::SocketAddrV6, &[Bytes(16), Unsigned(16), Unsigned(32), Unsigned(32)]),
    ]
};

#[inline]
fn known_checked(ty: Type<'_>) -> Option<Known> {
    let name = ty.checks().last()?;
    let is_stored_as = |form: &[Part]| match (form, ty.kind()) {
        (&[only], _) => part(ty) == Some(only),
        (_, Ok(Kind::Tuple(fields))) => {
            fields.iter().map(|field| part(field.ty())).eq(form.iter().copied().map(Some))
        }
        _ => false,
    };
    let found =
        CHECKED_FORMS.iter().find(|(known, form)| known.name() == name && is_stored_as(form));
    found.map(|&(known, _)| known)
}

#[inline]
fn part(ty: Type<'_>) -> Option<Part> {
    match ty.kind().ok()? {
        Kind::Int { signed: true, bits } => Some(Part::Signed(bits)),
        Kind::Int { signed: false, bits } => Some(Part::Unsigned(bits)),
        Kind::Array(item, len) if item.is_byte() => Some(Part::Bytes(len)),
        _ => None,
    }
}

#[inline]
fn known_enum(variants: Variants<'_>) -> Option<Known> {
    let held_by = |id, name| {
        let variant = variants.get(id).filter(|variant| variant.name() == name)?;
        known_checked(variant.fields().only_unnamed().filter(|field| field.id() == 0)?.ty())
    };
    match (variants.iter().len(), held_by(0, "V4")?, held_by(1, "V6")?) {
        (2, Known::Ipv4Addr, Known::Ipv6Addr) => Some(Known::IpAddr),
        (2, Known::SocketAddrV4, Known::SocketAddrV6) => Some(Known::SocketAddr),
        _ => None,
    }
}
