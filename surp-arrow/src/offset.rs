//! The offsets of Rust's times. Arrow has one zone for a whole column, and Polars only whole hours,
//! so such a column is in UTC, and its metadata says what the offsets were.

use arrow_array::timezone::Tz;
use arrow_schema::Field;
use surp::ErrorKind;

use crate::{Error, Result};

const MARK: &str = "surp.offset";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Offset {
    /// In seconds east of UTC.
    Fixed(i32),
    Varied,
}

impl Offset {
    pub(crate) const UTC: Self = Self::Fixed(0);

    pub(crate) fn of(field: &Field) -> Self {
        let mark = field.metadata().get(MARK);
        mark.map_or(Self::UTC, |mark| mark.parse().map_or(Self::Varied, Self::Fixed))
    }

    pub(crate) fn mark(self, field: &mut Field) {
        let metadata = field.metadata_mut();
        match self {
            Self::UTC => metadata.remove(MARK),
            Self::Fixed(seconds) => metadata.insert(MARK, seconds.to_string()),
            Self::Varied => metadata.insert(MARK, "varied"),
        };
    }

    pub(crate) fn common(self, other: Self) -> Self {
        if self == other { self } else { Self::Varied }
    }

    /// The offset of every time in a column that has this mark and this `zone`.
    pub(crate) fn seconds_in(self, zone: &str) -> Result<i32> {
        let lost = |cause: &str| {
            Error::new(ErrorKind::InvalidValue, format_args!("the offsets would be lost: {cause}"))
        };
        match (zone, self) {
            ("UTC" | "Etc/UTC", Self::Fixed(seconds)) => Ok(seconds),
            ("UTC" | "Etc/UTC", Self::Varied) => {
                Err(lost("they differ between rows, and the column has only the instants"))
            }
            _ => fixed_offset(zone).ok_or_else(|| {
                lost(&format!("those of the zone {zone:?} are not known"))
                    .advise("give the column a zone such as \"+09:00\" or \"UTC\"")
            }),
        }
    }
}

/// Arrow spells one `+09:00`, `+0900` or `+09`. Polars spells it `Etc/GMT-9`, with the other sign.
fn fixed_offset(zone: &str) -> Option<i32> {
    if let Some(hours) = zone.strip_prefix("Etc/GMT") {
        return hours
            .parse::<i8>()
            .ok()
            .filter(|hours| (-14..=12).contains(hours))
            .map(|hours| i32::from(hours) * -3600);
    }
    // Arrow checks the spelling.
    zone.parse::<Tz>().ok()?;
    let (sign, digits) =
        zone.strip_prefix('+').map(|it| (1, it)).or(zone.strip_prefix('-').map(|it| (-1, it)))?;
    let clock = format!("{:0<4}", digits.replace(':', "")).parse::<i32>().ok()?;
    Some(sign * (clock / 100 * 3600 + clock % 100 * 60))
}
