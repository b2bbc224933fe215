//! Serializes numpy's arrays as nested vectors, whose rows Surp copies whole.

use pyo3::buffer::{Element, PyBuffer};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

/// `numbers` is a `surp._forms.Numbers`.
#[inline(never)]
pub(super) fn serialize<S: Serializer>(
    numbers: &Bound<'_, PyAny>,
    to: S,
) -> PyResult<Result<S::Ok, S::Error>> {
    let (dtype, flat, shape): (String, Bound<'_, PyAny>, Vec<usize>) = numbers.extract()?;
    macro_rules! by_dtype {
        ($($dtype:literal => $items:expr,)*) => {
            match dtype.as_str() {
                $($dtype => Ok(Rows { items: &$items, shape: &shape }.serialize(to)),)*
                _ => Err(PyValueError::new_err(format!("no Rust number is a {dtype}"))),
            }
        };
    }
    by_dtype! {
        "b1" => Vec::from_iter(copy::<u8>(&flat)?.into_iter().map(|byte| byte != 0)),
        "f4" => copy::<f32>(&flat)?, "f8" => copy::<f64>(&flat)?,
        "u1" => copy::<u8>(&flat)?, "u2" => copy::<u16>(&flat)?,
        "u4" => copy::<u32>(&flat)?, "u8" => copy::<u64>(&flat)?,
        "i1" => copy::<i8>(&flat)?, "i2" => copy::<i16>(&flat)?,
        "i4" => copy::<i32>(&flat)?, "i8" => copy::<i64>(&flat)?,
    }
}

/// numpy writes to arrays without the GIL, so their memory cannot be lent as a slice.
fn copy<T: Element>(flat: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    PyBuffer::get(flat)?.to_vec(flat.py())
}

struct Rows<'a, T> {
    items: &'a [T],
    shape: &'a [usize],
}

impl<T: Serialize> Serialize for Rows<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match (self.shape, self.items) {
            ([], [scalar]) => scalar.serialize(to),
            ([] | [_], row) => row.serialize(to),
            (&[len, ref shape @ ..], items) => {
                let mut rows = to.serialize_seq(Some(len))?;
                let step = items.len().checked_div(len).unwrap_or(0);
                for row in 0..len {
                    rows.serialize_element(&Rows { items: &items[row * step..][..step], shape })?;
                }
                rows.end()
            }
        }
    }
}
