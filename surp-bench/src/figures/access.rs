//! Goals for reading and changing fields without decoding the rest.

use super::{Figures, Side};
use crate::formats::{Format, Postcard, Rkyv, Surp, SurpSchema};
use crate::workloads::Operation::{Decode, ReadOne, ReadRows, UpdateOne};

pub fn add(figures: &mut Figures) {
    let log = |format, operation| Side::new("log", format, operation);
    figures.time(log(Surp::NAME, ReadOne), log(Surp::NAME, Decode), 0.06);
    figures.time(log(SurpSchema::NAME, ReadOne), log(SurpSchema::NAME, Decode), 0.001);
    figures.versus("log", ReadRows, SurpSchema::NAME, Rkyv::NAME, 0.25);

    // The goals for these two are set against NoProto, which no longer compiles.
    figures.versus("one_record", ReadOne, SurpSchema::NAME, Rkyv::NAME, None);
    figures.versus("one_record", UpdateOne, SurpSchema::NAME, Postcard::NAME, None);
}
