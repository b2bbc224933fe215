//! Spells ids, addresses, times and decimals as people write them.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4, SocketAddrV6};

use chrono::{DateTime, FixedOffset, NaiveTime, SecondsFormat, Timelike, Utc};
use half::{bf16, f16};
use surp::ValueRef;
use surp::schema::Known;
use surp_json::{Cell, Show, Spelled};
use uuid::Uuid;

const SECONDS_PER_DAY: i64 = 86_400;

/// How much of its type a value shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Style {
    /// As `Schema::decode` gives it, but for a 16-bit float, which is a number and not its bits.
    #[default]
    Plain,
    /// With ids, addresses, times and decimals as people write them.
    Readable,
    /// With an integer wherever one is stored, even for a variant or a character.
    Stored,
}

impl From<Style> for Show {
    fn from(style: Style) -> Self {
        match style {
            Style::Plain => Self::Typed(half_float),
            Style::Readable => Self::Typed(|cell, known| {
                half_float(cell, known).or_else(|| spell(cell, known).map(Spelled::Text))
            }),
            Style::Stored => Self::Stored,
        }
    }
}

/// The number that the stored bits of a 16-bit float stand for.
fn half_float(cell: Cell<'_>, known: Known) -> Option<Spelled> {
    match known {
        Known::F16 => Some(Spelled::Float(f16::from_bits(int(cell)?).into())),
        Known::Bf16 => Some(Spelled::Float(bf16::from_bits(int(cell)?).into())),
        _ => None,
    }
}

/// `None` for a value that its text cannot hold.
fn spell(cell: Cell<'_>, known: Known) -> Option<String> {
    let either = |versions: [Known; 2]| {
        let (id, payload) = cell.variant()?;
        spell(payload.field(0)?, *versions.get(id as usize)?)
    };
    Some(match known {
        Known::IpAddr => either([Known::Ipv4Addr, Known::Ipv6Addr])?,
        Known::SocketAddr => either([Known::SocketAddrV4, Known::SocketAddrV6])?,
        Known::Uuid => Uuid::from_bytes(bytes(cell)?).to_string(),
        Known::Ipv4Addr => Ipv4Addr::from(bytes::<4>(cell)?).to_string(),
        Known::Ipv6Addr => Ipv6Addr::from(bytes::<16>(cell)?).to_string(),
        Known::SocketAddrV4 => {
            SocketAddrV4::new(bytes::<4>(cell.field(0)?)?.into(), part(cell, 1)?).to_string()
        }
        Known::SocketAddrV6 => {
            let ip = bytes::<16>(cell.field(0)?)?.into();
            // The text has no place for flow info.
            let flow = part(cell, 2).filter(|&flow| flow == 0)?;
            SocketAddrV6::new(ip, part(cell, 1)?, flow, part(cell, 3)?).to_string()
        }
        Known::Timestamp => instant(cell)?.to_rfc3339_opts(SecondsFormat::AutoSi, true),
        Known::OffsetTimestamp => {
            format!("{:?}", instant(cell)?.with_timezone(&FixedOffset::east_opt(part(cell, 2)?)?))
        }
        Known::NaiveDateTime => format!("{:?}", instant(cell)?.naive_utc()),
        Known::NaiveDate => {
            DateTime::from_timestamp(i64::from(int::<i32>(cell)?) * SECONDS_PER_DAY, 0)?
                .date_naive()
                .to_string()
        }
        Known::NaiveTime => NaiveTime::from_num_seconds_from_midnight_opt(part(cell, 0)?, 0)?
            .with_nanosecond(part(cell, 1)?)?
            .to_string(),
        Known::Duration | Known::TimeDelta => {
            let nanos = part(cell, 1).filter(|&nanos: &u32| nanos < 1_000_000_000)?;
            let total =
                part::<i128>(cell, 0)?.checked_mul(1_000_000_000)?.checked_add(nanos.into())?;
            format!("{}s", decimal(total, 9).trim_end_matches('0').trim_end_matches('.'))
        }
        Known::Decimal => decimal(part(cell, 0)?, part(cell, 1)?),
        _ => return None,
    })
}

fn decimal(mantissa: i128, scale: u8) -> String {
    let scale = usize::from(scale);
    let digits = format!("{:01$}", mantissa.unsigned_abs(), scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let (sign, point) = (if mantissa < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" });
    format!("{sign}{whole}{point}{fraction}")
}

fn instant(cell: Cell<'_>) -> Option<DateTime<Utc>> {
    DateTime::from_timestamp(part(cell, 0)?, 0)?.with_nanosecond(part(cell, 1)?)
}

fn part<T: TryFrom<i128>>(cell: Cell<'_>, id: u32) -> Option<T> {
    int(cell.field(id)?)
}

fn int<T: TryFrom<i128>>(cell: Cell<'_>) -> Option<T> {
    let ValueRef::Int(value) = cell.leaf()? else { return None };
    value.try_into().ok()
}

fn bytes<const N: usize>(cell: Cell<'_>) -> Option<[u8; N]> {
    cell.leaf()?.as_bytes()?.try_into().ok()
}
