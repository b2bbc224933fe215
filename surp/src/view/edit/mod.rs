//! Changes part of a message. Every change is planned on the untouched bytes and only then
//! applied, so an error leaves them as they were.

mod change;
mod in_place;
mod overlay;
mod plan;
mod run;
mod splice;

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;
use core::marker::PhantomData;

use self::plan::Walk;
use self::splice::Splice;
use crate::columns::heads::BLOCK;
use crate::columns::{Items, Writer};
use crate::dynamic::rows::{Row, read_rows};
use crate::typed::decode::DecodeOwned;
use crate::typed::describe::Describe;
use crate::typed::encode::{Encode, write_column};
use crate::view::cell::Cell;
use crate::view::column::Column;
use crate::view::cursor::ListCursor;
use crate::view::path::{FieldPath, ListPath, Steps};
use crate::view::traits::View;
use crate::wire::header::{self, Mode};
use crate::wire::input::Input;
use crate::{Options, Result};

/// Changes parts of a message that holds a `T`. [`edit`](crate::edit) makes one.
///
/// A path has a method for each field, `at(i)` for an item, `some()` for the value in an option,
/// and `as_post()` for the fields of the variant `Post`. A path into a `None` or into another
/// variant is a [`MissingKey`](crate::ErrorKind::MissingKey) error.
///
/// On any error the message is unchanged. Only what lies on the way to a change is checked. The
/// result decodes to the same value as decoding, changing and encoding would give, but its bytes
/// may differ. Edit with [`dedup`](Options::dedup) on to keep dictionaries in rewritten text.
#[must_use = "an editor changes nothing until it is used"]
pub struct Editor<'a, T> {
    bytes: &'a mut Vec<u8>,
    options: Options,
    root: PhantomData<fn() -> T>,
}

impl<'a, T: View<'static>> Editor<'a, T> {
    #[inline]
    pub(crate) fn new(bytes: &'a mut Vec<u8>, options: Options) -> Self {
        Self { bytes, options, root: PhantomData }
    }

    /// Sets the value that `path` leads to.
    ///
    /// It is written in place if it fits its column. Otherwise that column is rewritten, for one
    /// block of rows or one run, and what follows it moves. A field that the data lacks gets a new
    /// column, with `None` or the default in the block's other rows.
    ///
    /// | You set | Fields and variants that `T` does not know |
    /// |---|---|
    /// | one field | stay, everywhere else |
    /// | a struct, or the variant that is stored | stay inside it too |
    /// | the `#[surp(other)]` variant, over an unknown one | stay: the unknown variant is kept |
    /// | a list or a map, to the same items in the same order | stay |
    /// | a list or a map that has changed, another variant, or `Some` over `None` | are not in the new value |
    ///
    /// The last case is a [`MissingField`](crate::ErrorKind::MissingField) error if other rows of
    /// the column have unknown fields, since this program cannot make up their values. To change
    /// one item of a list and keep its unknown fields, set it through `at(i)`. A `#[surp(serde)]`
    /// field is always replaced whole.
    ///
    /// ```
    /// let mut bytes = surp::encode(&[Some(1), None])?;
    /// surp::edit::<Vec<Option<i32>>>(&mut bytes).set(|list| list.at(0).some(), &-5)?;
    ///
    /// assert_eq!(surp::decode::<Vec<Option<i32>>>(&bytes)?, [Some(-5), None]);
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn set<P, V>(&mut self, path: impl FnOnce(T::Path) -> P, value: &V) -> Result<()>
    where
        P: FieldPath<Target: Borrow<V>>,
        V: Encode + ?Sized,
    {
        let steps = path(T::Path::from_steps(Steps::default())).into_steps();
        let mut writer = Writer::new(Vec::with_capacity(64), &self.options);
        writer.nesting.depth = steps.depth();
        value
            .encode_one(&mut writer)
            .and_then(|()| {
                set_column(self.bytes, &self.options, T::column_layout, &steps, &writer.out)
            })
            .map_err(|error| steps.locate(error))
    }

    /// Replaces one field of every item of a list with what `change` makes of it, and touches no
    /// other column.
    ///
    /// The path to the field may lead through nested structs, but not into lists, options or
    /// variants. Unknown fields are kept as [`set`](Self::set) keeps them.
    ///
    /// ```
    /// let mut bytes = surp::encode(&[1, 2, 3])?;
    /// surp::edit::<Vec<i32>>(&mut bytes).update_each(|list| list, |item| item, |n| n * 10)?;
    ///
    /// assert_eq!(surp::decode::<Vec<i32>>(&bytes)?, [10, 20, 30]);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn update_each<L, I, P>(
        &mut self,
        list: impl FnOnce(T::Path) -> ListPath<'static, L, I>,
        field: impl FnOnce(I::Path) -> P,
        mut change: impl FnMut(P::Target) -> P::Target,
    ) -> Result<()>
    where
        I: View<'static>,
        P: FieldPath<Target: Encode + DecodeOwned>,
    {
        let to_list = list(T::Path::from_steps(Steps::default())).into_steps();
        let to_field = field(I::Path::from_steps(Steps::default())).into_steps();
        let depth = to_list.depth() + 1 + to_field.depth();
        let plan = (|| {
            let (walk, content_at) =
                Walk::from_root(self.bytes, &self.options, T::column_layout, &to_list)?;
            let cursor = ListCursor::new(walk.target()?)?;
            let mut old_values = Column::new(cursor, to_field.clone());
            let mut next_values = |count: usize| {
                let values = old_values.by_ref().take(count).map(|old| old.map(&mut change));
                encode_blocks(&values.collect::<Result<Vec<_>>>()?, depth, &self.options)
            };
            plan_each(walk, cursor, I::column_layout, &to_field, &mut next_values)
                .map(|splice| (splice, content_at))
        })();
        let (splice, content_at) = plan.map_err(|error| to_list.locate(error))?;
        if let Some(splice) = splice {
            splice.apply(self.bytes, content_at);
        }
        Ok(())
    }
}

impl<T> fmt::Debug for Editor<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").field("len", &self.bytes.len()).finish_non_exhaustive()
    }
}

impl<'a, 's> Walk<'a, 's> {
    /// Also gives where the message's content starts.
    #[inline]
    fn from_root(
        bytes: &'a [u8],
        options: &Options,
        layout: Describe,
        steps: &'s Steps,
    ) -> Result<(Self, usize)> {
        let input = header::open_whole(bytes, Mode::Schema)?;
        Ok((Self::new(Cell::root(input, options)?, layout, steps)?, input.pos))
    }
}

/// `new` is a column of one row.
#[inline]
fn set_column(
    bytes: &mut Vec<u8>,
    options: &Options,
    layout: Describe,
    steps: &Steps,
    new: &[u8],
) -> Result<()> {
    let (walk, content_at) = Walk::from_root(bytes, options, layout, steps)?;
    let splice = match walk.lone_leaf(new)? {
        Some(range) => Splice { range, bytes: new.into(), enclosures: walk.enclosures },
        None => {
            let values = read_blocks(new, 1, options)?;
            match walk.reached().and_then(|cell| in_place::overwrite(cell, &values[0])) {
                Some(splice) => splice,
                None => walk.rewrite(values)?,
            }
        }
    };
    splice.apply(bytes, content_at);
    Ok(())
}

/// One column for each block's worth of `values`, which will lie inside `depth` containers.
fn encode_blocks<V: Encode>(values: &[V], depth: usize, options: &Options) -> Result<Vec<u8>> {
    let mut writer = Writer::new(Vec::new(), options);
    writer.nesting.depth = depth;
    for block in values.chunks(BLOCK) {
        write_column(&block.iter().collect::<Vec<_>>(), &mut writer)?;
    }
    Ok(writer.out)
}

#[inline]
fn read_blocks<'a>(columns: &'a [u8], count: usize, options: &Options) -> Result<Vec<Row<'a>>> {
    // These bytes are the program's own, so they need no budget.
    options.max_alloc(usize::MAX).read_message(Input { data: columns, pos: 0 }, |source| {
        let mut parts = Vec::with_capacity(count);
        while parts.len() < count {
            parts.append(&mut read_rows(source.column(BLOCK.min(count - parts.len()))?, source)?);
        }
        Ok(parts)
    })
}

/// Plans new values for a field of every item. `next_values` encodes the next so many of them.
#[inline]
fn plan_each<'a>(
    mut walk: Walk<'a, '_>,
    mut cursor: ListCursor<'a>,
    item_layout: Describe,
    to_field: &Steps,
    next_values: &mut dyn FnMut(usize) -> Result<Vec<u8>>,
) -> Result<Option<Splice<'static>>> {
    let options = cursor.list.options;
    let (Items::Blocks(list), Some(_)) = (cursor.items, walk.reached()) else {
        // A run is one column anyway, and a default has to be written out whole.
        let columns = next_values(cursor.len)?;
        let values = read_blocks(&columns, cursor.len, &options)?;
        let list = change::with_each_item(cursor.list, item_layout, to_field, values)?;
        return walk.rewrite(alloc::vec![list]).map(Some);
    };

    let (mut index, mut start, mut end, mut bytes) = (0, None, 0, Vec::new());
    while index < cursor.len {
        let (cell, Some(block)) = cursor.seek(index)? else { break };
        let count = (cell.rows - cell.row).min(cursor.len - index);
        let columns = next_values(count)?;
        let change = Walk::new(cell, item_layout, to_field)?
            .rewrite(read_blocks(&columns, count, &options)?)?;
        end = block.end.map_or_else(|| cell.end(), Ok)?;
        change.copy_block(cell.input.data, block, end, &mut bytes);
        start.get_or_insert(block.length_at);
        index += count;
    }
    walk.enclosures.push((list, None));
    Ok(start.map(|start| Splice {
        range: start..end,
        bytes: bytes.into(),
        enclosures: walk.enclosures,
    }))
}
