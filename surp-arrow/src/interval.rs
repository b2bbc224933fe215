//! Intervals, which are stored as their months, days and nanoseconds, since a day may have 25 hours.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::*;
use arrow_schema::{DataType, Field, Fields, IntervalUnit};
use surp::ErrorKind;

use crate::cast::cast;
use crate::types::{NANOS_PER_SECOND, SECONDS_PER_DAY, structs};
use crate::{Error, Result};

const NANOS_PER_MILLI: i64 = 1_000_000;

/// The fields of the struct that is stored.
pub(crate) fn interval_fields() -> Fields {
    let parts =
        [("months", DataType::Int32), ("days", DataType::Int32), ("nanos", DataType::Int64)];
    parts.into_iter().map(|(name, data_type)| Field::new(name, data_type, true)).collect()
}

/// Intervals of any unit, in the one unit that holds them all.
pub(crate) fn widen_intervals(array: &dyn Array) -> Result<IntervalMonthDayNanoArray> {
    Ok(cast(array, &IntervalMonthDayNanoType::DATA_TYPE)?.as_primitive().clone())
}

pub(crate) fn split_intervals(array: &dyn Array) -> Result<ArrayRef> {
    let spans = widen_intervals(array)?;
    let parts: Vec<ArrayRef> = vec![
        Arc::new(spans.unary::<_, Int32Type>(|span| span.months)),
        Arc::new(spans.unary::<_, Int32Type>(|span| span.days)),
        Arc::new(spans.unary::<_, Int64Type>(|span| span.nanoseconds)),
    ];
    structs(&interval_fields(), parts, array.nulls().cloned(), array.len())
}

/// The inverse of [`split_intervals`]. `parts` has the [`interval_fields`].
pub(crate) fn join_intervals(parts: &StructArray, unit: IntervalUnit) -> Result<ArrayRef> {
    let [months, days] = [0, 1].map(|index| parts.column(index).as_primitive::<Int32Type>());
    let nanos = parts.column(2).as_primitive::<Int64Type>();
    let span =
        |row| IntervalMonthDayNano::new(months.value(row), days.value(row), nanos.value(row));
    let spans = (0..parts.len()).map(span).collect();
    let spans = IntervalMonthDayNanoArray::new(spans, parts.nulls().cloned());
    let refusal =
        |span| Error::new(ErrorKind::OutOfRange, format_args!("{span:?} does not fit in {unit:?}"));
    Ok(match unit {
        IntervalUnit::MonthDayNano => Arc::new(spans),
        IntervalUnit::YearMonth => {
            Arc::new(spans.try_unary::<_, IntervalYearMonthType, _>(|span| {
                (span.days == 0 && span.nanoseconds == 0)
                    .then_some(span.months)
                    .ok_or_else(|| refusal(span))
            })?)
        }
        IntervalUnit::DayTime => {
            Arc::new(spans.try_unary::<_, IntervalDayTimeType, _>(|span| {
                let is_exact = span.months == 0 && span.nanoseconds % NANOS_PER_MILLI == 0;
                let millis =
                    i32::try_from(span.nanoseconds / NANOS_PER_MILLI).ok().filter(|_| is_exact);
                millis
                    .map(|millis| IntervalDayTime::new(span.days, millis))
                    .ok_or_else(|| refusal(span))
            })?)
        }
    })
}

/// Seconds, rounded down, and nanoseconds. DuckDB has no other type for a length of time. A day is
/// 24 hours, as it is in a difference there.
pub(crate) fn length_of(span: IntervalMonthDayNano) -> Result<(i64, u32)> {
    if span.months != 0 {
        let message = "an interval of months has no fixed length";
        return Err(Error::new(ErrorKind::InvalidValue, message));
    }
    let seconds = span.nanoseconds.div_euclid(NANOS_PER_SECOND);
    let nanos = span.nanoseconds.rem_euclid(NANOS_PER_SECOND) as u32;
    Ok((i64::from(span.days) * SECONDS_PER_DAY + seconds, nanos))
}
