//! Writes integers that may need more than 64 bits.

use alloc::vec::Vec;

use super::write::write_ints;
use crate::Result;
use crate::columns::gather::gather_leaf;
use crate::columns::heads;
use crate::wire::wide::Wide;

impl Wide {
    /// Writes a block's column. Fails if no one type holds all its rows.
    #[inline]
    pub(crate) fn write_column(values: &[Self], out: &mut Vec<u8>) -> Result<()> {
        fn all<T: TryFrom<i128> + TryFrom<u128>>(values: &[Wide]) -> Option<Vec<T>> {
            values.iter().map(|value| value.to()).collect()
        }
        if let Some(values) = all::<u64>(values) {
            write_ints(&values[..], values.len(), false, out);
        } else if let Some(values) = all::<i64>(values) {
            write_ints(&values[..], values.len(), false, out);
        } else if let Some(values) = all::<i128>(values) {
            out.push(heads::SIGNED_LAST);
            out.extend(values.into_iter().flat_map(i128::to_le_bytes));
        } else {
            out.push(heads::UNSIGNED_LAST);
            for value in values {
                out.extend(
                    value
                        .narrow::<u128>("a column that also holds integers above i128::MAX")?
                        .to_le_bytes(),
                );
            }
        }
        Ok(())
    }

    pub(crate) fn write_block<T: Copy + Into<Self>>(rows: &[&T], out: &mut Vec<u8>) -> Result<()> {
        gather_leaf(rows, |&&row| row.into(), |values| Self::write_column(values, out))
    }
}
