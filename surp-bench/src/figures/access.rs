//! Goals for reading and changing fields without decoding the rest.

use super::{Figures, Side};
use crate::formats::{Format, Surp};
use crate::workloads::Operation::{Decode, ReadOne};

pub fn add(figures: &mut Figures) {
    let log = |format, operation| Side::new("log", format, operation);
    figures.time(log(Surp::NAME, ReadOne), log(Surp::NAME, Decode), 0.06);
}
