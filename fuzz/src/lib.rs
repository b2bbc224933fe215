//! What the fuzz targets and the program that seeds them share.

pub mod datasets;
pub mod draw;
pub mod message;
pub mod row;

use std::fmt::Debug;

/// Like `assert_eq!`, but a NaN equals a NaN.
#[track_caller]
pub fn assert_same<T: PartialEq + Debug + ?Sized>(left: &T, right: &T) {
    if left != right {
        assert_eq!(format!("{left:?}"), format!("{right:?}"));
    }
}
