//! Reads nested lists of numbers as the memory of a numpy array, with no object for each.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use surp::ErrorKind;
use surp::scan::{Scanner, Token};

use super::Loaded;
use super::plain::Loader;
use super::typed::mismatch;
use crate::error::Fault;

/// The numbers so far, in the narrowest of these types that holds them all.
enum Flat {
    Empty,
    Bool(Vec<bool>),
    Signed(Vec<i64>),
    Unsigned(Vec<u64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

struct Array {
    flat: Flat,
    /// The length at each depth, once a list there has ended.
    shape: Vec<Option<usize>>,
    /// How deep the numbers are.
    dimensions: Option<usize>,
}

impl<'de, 'py> Loader<'de, 'py> {
    /// `build` takes the memory, its dtype and the shape.
    #[inline(never)]
    pub(super) fn array(&mut self, token: Token<'de>, build: &Py<PyAny>) -> Loaded<'py> {
        let mut array = Array { flat: Flat::Empty, shape: Vec::new(), dimensions: None };
        array.row(&mut self.scanner, token, 0)?;
        let (memory, dtype) = match &array.flat {
            Flat::Empty => (PyByteArray::new(self.py, &[]), "f8"),
            Flat::Bool(items) => (memory(self.py, items, |it| [it.into()])?, "b1"),
            Flat::Signed(items) => (memory(self.py, items, i64::to_ne_bytes)?, "i8"),
            Flat::Unsigned(items) => (memory(self.py, items, u64::to_ne_bytes)?, "u8"),
            Flat::F32(items) => (memory(self.py, items, f32::to_ne_bytes)?, "f4"),
            Flat::F64(items) => (memory(self.py, items, f64::to_ne_bytes)?, "f8"),
        };
        let array = build.bind(self.py).call1((memory, dtype, array.shape));
        array.map_err(|error| Fault::refused(self.py, error))
    }
}

fn memory<'py, T: Copy, const SIZE: usize>(
    py: Python<'py>,
    items: &[T],
    to_bytes: impl Fn(T) -> [u8; SIZE],
) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, SIZE * items.len(), |bytes| {
        bytes.as_chunks_mut().0.iter_mut().zip(items).for_each(|(to, &item)| *to = to_bytes(item));
        Ok(())
    })
}

impl Array {
    fn row<'de>(
        &mut self,
        scanner: &mut Scanner<'de>,
        mut row: Token<'de>,
        depth: usize,
    ) -> Result<(), Fault> {
        if self.dimensions.is_some_and(|dimensions| dimensions <= depth) {
            return Err(mismatch("a number", &row));
        }
        if self.shape.len() == depth {
            self.shape.push(None);
        }
        let mut len = 0;
        loop {
            let start = scanner.offset();
            let item = match super::next_item(scanner, &mut row) {
                Ok(None) => break,
                Ok(Some(inner @ (Token::List(_) | Token::Bytes(_)))) => {
                    self.row(scanner, inner, depth + 1)
                }
                Ok(Some(number)) if self.shape.len() > depth + 1 => {
                    Err(mismatch("a list", &number))
                }
                Ok(Some(number)) => {
                    self.dimensions = Some(depth + 1);
                    self.flat.push(number)
                }
                Err(fault) => Err(fault),
            };
            item.map_err(|fault| fault.at(start).in_item(len))?;
            len += 1;
        }
        match *self.shape[depth].get_or_insert(len) {
            first if first == len => Ok(()),
            first => {
                let message = format_args!("expected a row of {first}, found a length of {len}");
                Err(Fault::new(ErrorKind::InvalidLength, message))
            }
        }
    }
}

impl Flat {
    #[inline]
    fn push(&mut self, number: Token<'_>) -> Result<(), Fault> {
        match (&mut *self, number) {
            (Self::Bool(items), Token::Bool(value)) => items.push(value),
            (Self::Signed(items), Token::I64(value)) => items.push(value),
            (Self::Signed(items), Token::U64(value)) if value >> 63 == 0 => {
                items.push(value as i64)
            }
            (Self::Unsigned(items), Token::U64(value)) => items.push(value),
            (Self::F32(items), Token::F32(value)) => items.push(value),
            (Self::F64(items), Token::F64(value)) => items.push(value),
            (Self::F64(items), Token::F32(value)) => items.push(value.into()),
            (Self::F64(items), Token::U64(value)) => items.push(value as f64),
            (Self::F64(items), Token::I64(value)) => items.push(value as f64),
            (_, number) => return self.widen_and_push(number),
        }
        Ok(())
    }

    #[cold]
    fn widen_and_push(&mut self, number: Token<'_>) -> Result<(), Fault> {
        use Token::{F32, F64, I64, I128, U64, U128};
        *self = match (&*self, &number) {
            (Self::Empty, Token::Bool(_)) => Self::Bool(Vec::new()),
            (Self::Empty, U64(_) | I64(_)) => Self::Signed(Vec::new()),
            (Self::Empty, F32(_)) => Self::F32(Vec::new()),
            (Self::Empty, F64(_)) => Self::F64(Vec::new()),
            (Self::Signed(items), U64(_)) if items.iter().all(|&item| item >= 0) => {
                Self::Unsigned(items.iter().map(|&item| item as u64).collect())
            }
            (Self::Signed(items), F32(_) | F64(_)) => {
                Self::F64(items.iter().map(|&item| item as f64).collect())
            }
            (Self::Unsigned(items), F32(_) | F64(_)) => {
                Self::F64(items.iter().map(|&item| item as f64).collect())
            }
            (Self::F32(items), F64(_) | U64(_) | I64(_)) => {
                Self::F64(items.iter().map(|&item| item.into()).collect())
            }
            (Self::Bool(_), _) => return Err(mismatch("a boolean", &number)),
            (_, U64(_) | I64(_) | U128(_) | I128(_)) => {
                let message = "no integer type of numpy holds all these numbers";
                return Err(Fault::new(ErrorKind::OutOfRange, message));
            }
            _ => return Err(mismatch("a number", &number)),
        };
        self.push(number)
    }
}
