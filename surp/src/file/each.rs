//! Decodes a block's records apart from each other, for when the whole block fails.
//!
//! Both functions give a result for the first of `rows`, and for as many more as one budget covers.
//! They fail as a whole if that first record is malformed or too large.

use core::marker::PhantomData;
use core::ops::Range;
use std::vec::Vec;

use serde_core::Deserialize;

use crate::columns::heads::{BLOCK, Kind};
use crate::columns::{ColumnHead, Items, ListHead, Source};
use crate::self_describing::de::{Run, Token};
use crate::typed::decode::ReadColumn;
use crate::wire::header::open_whole;
use crate::{Decode, Error, ErrorKind, Mode, Options, Result};

/// Takes a message of so many records, and the rows that are wanted.
pub(super) type Each<'a, T> = fn(&Options, &'a [u8], usize, Range<usize>) -> Result<Vec<Result<T>>>;

#[cold]
pub(super) fn wrong_count() -> Error {
    Error::new(ErrorKind::Malformed, "a block holds more or fewer records than its header says")
}

/// Whether the record's neighbours cannot be read in the same go.
#[inline]
fn ends_the_part(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::MemoryLimit | ErrorKind::Malformed)
}

fn so_far<T>(records: Vec<Result<T>>, error: Error) -> Result<Vec<Result<T>>> {
    if records.is_empty() { Err(error) } else { Ok(records) }
}

pub(super) fn deserialize<'a, T: Deserialize<'a>>(
    options: &Options,
    message: &'a [u8],
    count: usize,
    rows: Range<usize>,
) -> Result<Vec<Result<T>>> {
    let mut decoder = options.decoder(message)?;
    let start = decoder.input.pos;
    decoder.nesting.enter()?;
    // The run that the next record is in, and its place there.
    let mut in_run = match decoder.token()? {
        Token::List(len) if len == count => decoder.skip_items(rows.start, count)?,
        Token::Bytes(bytes) if bytes.len() == count => {
            Some((Run::of_bytes(start, decoder.input.pos, count), rows.start))
        }
        _ => return Err(wrong_count()),
    };
    let mut records = Vec::new();
    for row in rows {
        if in_run.is_none_or(|(run, index)| index == run.count) {
            match decoder.skip_items(0, count - row) {
                Ok(next) => in_run = next,
                Err(error) => return so_far(records, error),
            }
        }
        records.try_reserve(1).map_err(Error::out_of_memory)?;
        let before = (decoder.input, decoder.nesting);
        let record = decoder.budget.spend_on::<Result<T>>(1).and_then(|()| match &mut in_run {
            Some((run, index)) => {
                *index += 1;
                run.item(message, *index - 1, decoder.is_readable, PhantomData)
            }
            None => decoder.value(PhantomData).and_then(|it| decoder.check_bounds().map(|()| it)),
        });
        match record.map_err(|error| error.in_item(row)) {
            Err(error) if ends_the_part(&error) => return so_far(records, error),
            Err(error) if in_run.is_none() => {
                (decoder.input, decoder.nesting) = before;
                if decoder.skip_values(1).is_err() {
                    return so_far(records, error);
                }
                records.push(Err(error));
            }
            record => records.push(record),
        }
    }
    Ok(records)
}

pub(super) fn decode<'a, T: Decode<'a>>(
    options: &Options,
    message: &'a [u8],
    count: usize,
    rows: Range<usize>,
) -> Result<Vec<Result<T>>> {
    let mut source = Source::new(open_whole(message, Mode::Schema)?, options);
    let column = source.column(1)?;
    let column = source.expect(column, &[Kind::List, Kind::Bytes], "a list")?;
    let ListHead { lengths, mut items } = ListHead::parse(column, &mut source)?;
    if lengths.total != count {
        return Err(wrong_count());
    }
    source.nesting.enter()?;
    source.nesting.check_room_for::<T>()?;

    let (mut records, mut skip) = (Vec::new(), rows.start);
    // Rows are tried together, and those of a group that fails go one by one.
    let mut alone_until = 0;
    while let row = rows.start + records.len()
        && row < rows.end
    {
        while let Items::Blocks(blocks) = &mut items
            && skip >= blocks.next_rows()
        {
            skip -= blocks.next_rows();
            if let Err(error) = blocks.skip(&mut source) {
                return so_far(records, error);
            }
        }
        let wanted = if row < alone_until { 1 } else { (BLOCK - row % BLOCK).min(rows.end - row) };
        let before = (source.input, source.nesting, source.budget, false);
        let is_run = matches!(items, Items::Run { .. });
        let read = { items }.read(&mut { skip }, wanted, &mut source, |column, source| {
            read_rows(column, is_run, source, &mut records)
        });
        match read {
            Ok(len) => skip += len,
            Err(error) => {
                records.truncate(row - rows.start);
                (source.input, source.nesting, source.budget, source.failed) = before;
                if wanted > 1 {
                    alone_until = row + wanted;
                } else if ends_the_part(&error) || source.budget.spend_on::<T>(1).is_err() {
                    return so_far(records, error.in_item(row));
                } else {
                    records.push(Err(error.in_item(row)));
                    skip += 1;
                }
            }
        }
    }
    Ok(records)
}

fn read_rows<'a, T: Decode<'a>>(
    column: ColumnHead,
    is_run: bool,
    source: &mut Source<'a>,
    records: &mut Vec<Result<T>>,
) -> Result<()> {
    source.budget.spend_on::<T>(column.rows)?;
    records.try_reserve(column.rows).map_err(Error::out_of_memory)?;
    if column.total() == 1 && !is_run {
        return T::decode_one(column.head(), source).map(|record| records.push(Ok(record)));
    }
    let mut slot = None;
    let reader = source.boxed(&mut slot, T::column_reader)?;
    reader.open(column, source)?;
    records.extend((0..column.rows).map(|row| Ok(T::read_row(reader, row, source))));
    reader.take_error().map_or(Ok(()), Err)
}
