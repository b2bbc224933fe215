//! Writes `Mutex` and `RwLock`, which are stored as what they hold.
//!
//! A column needs its rows together. But to wait for one row's lock while holding another's could
//! deadlock: rows may share a lock, hold each other, or be locked in another order elsewhere.

use alloc::vec::Vec;
use core::ops::Deref;
use std::sync::{Mutex, RwLock};

use crate::columns::Writer;
use crate::dynamic::rows::{read_lone_rows, write_rows};
use crate::typed::convert::refused;
use crate::typed::describe::Layout;
use crate::typed::encode::write_column;
use crate::typed::list::InBlocks;
use crate::typed::stage::{References, WriteColumn};
use crate::{Encode, Result};

/// Writes all rows under their `guards`. It gives up if a lock was not free, or if the values
/// hold anything that might wait for one.
fn all_at_once<G: Deref<Target: Encode>>(
    guards: impl Iterator<Item = Option<G>>,
    writer: &mut Writer,
) -> Option<Result<()>> {
    let guards: Vec<G> = guards.collect::<Option<_>>()?;
    let values: Vec<&G::Target> = guards.iter().map(G::deref).collect();
    writer.without_user_code(|writer| writer.wrapped(|writer| write_column(&values, writer)))
}

/// Writes each row alone, and then takes those bytes apart into a column.
fn one_at_a_time<L: Encode + ?Sized>(rows: &[&L], writer: &mut Writer) -> Result<()> {
    let mut alone = Writer::new(Vec::new(), &writer.options);
    alone.nesting = writer.nesting;
    for (row, lock) in rows.iter().enumerate() {
        lock.encode_one(&mut alone).map_err(|error| error.in_row(row))?;
    }
    writer.charge(alone.memory);
    alone.out.shrink_to_fit();
    let parts = read_lone_rows(&alone.out, rows.len(), writer)?;
    write_rows(&Vec::from_iter(&parts), writer)
}

macro_rules! impl_lock {
    ($type:ident, $lock:ident, $try_lock:ident) => {
        impl<T: Encode + ?Sized> Encode for $type<T> {
            const IS_OPTIONAL: bool = T::IS_OPTIONAL;

            type ColumnStage<'a>
                = References<'a, Self>
            where
                Self: 'a;
            type ListWriter = InBlocks;

            #[inline]
            fn column_layout() -> Layout {
                T::column_layout()
            }

            #[inline]
            fn take_heads(allowed: usize) -> Option<usize> {
                T::take_heads(allowed)
            }

            #[inline]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                writer.enter_user_code()?;
                let poisoned = |_| refused(concat!("the `", stringify!($type), "` is poisoned"));
                let guard = self.$lock().map_err(poisoned)?;
                writer.wrapped(|writer| T::encode_one(&guard, writer))
            }
        }

        impl<T: Encode + ?Sized> WriteColumn for $type<T> {
            #[inline]
            fn write_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
                if let [row] = rows {
                    return row.encode_one(writer);
                }
                writer.enter_user_code()?;
                all_at_once(rows.iter().map(|row| row.$try_lock().ok()), writer)
                    .unwrap_or_else(|| one_at_a_time(rows, writer))
            }
        }
    };
}

impl_lock!(Mutex, lock, try_lock);
impl_lock!(RwLock, read, try_read);
