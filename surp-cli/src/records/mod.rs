//! Turns a batch into records with the names of their fields, where a schema is known.

mod fields;
mod readable;
mod schemas;

use std::io::Write;

use anyhow::{Result, ensure};
use surp::arrays::{Array, Codec};
use surp::{ErrorKind, Limit, Mode, Options, Schema, Value, ValueRef};
use surp_json::{Cell, Json, Printer};

use self::fields::Fields;
pub use self::fields::{FieldsOption, find};
pub use self::readable::Style;
pub use self::schemas::{SchemaOption, Schemas};
use crate::input::Input;
use crate::limits::{Limits, deep_options};
use crate::source::Batch;

/// How many records become trees at once, unless a whole block does.
const GROUP: usize = 256;

/// Records that follow each other.
#[derive(Clone, Copy)]
pub enum Records<'a> {
    Trees(&'a [ValueRef<'a>]),
    /// One record that would take too much memory as a tree. Constant columns make those.
    Large(Cell<'a>),
}

#[derive(Clone, Copy)]
pub enum Record<'a> {
    Tree(&'a ValueRef<'a>),
    Large(Cell<'a>),
}

impl Record<'_> {
    pub fn print(self, printer: &mut Printer, output: impl Write) -> Result<()> {
        Ok(match self {
            Self::Tree(tree) => printer.print(&Json(tree), output),
            Self::Large(cell) => printer.print(&cell.for_json(), output),
        }?)
    }
}

impl<'a> Records<'a> {
    pub fn iter(self) -> impl Iterator<Item = Record<'a>> {
        let (trees, large) = match self {
            Self::Trees(trees) => (trees, None),
            Self::Large(cell) => (&[][..], Some(cell)),
        };
        trees.iter().map(Record::Tree).chain(large.map(Record::Large))
    }
}

/// A schema-mode batch, in the form that could hold it.
enum Read {
    Columns(Array),
    Trees(Vec<Value>),
}

/// Takes records, and the number of the first.
type Visit<'v> = &'v mut dyn FnMut(u64, Records<'_>) -> Result<()>;

pub struct Decoder {
    options: Options,
    schemas: Schemas,
    fields: Fields,
    style: Style,
}

impl Decoder {
    pub fn new(limits: Limits) -> Self {
        Self {
            options: limits.options(),
            schemas: Schemas::default(),
            fields: Fields::default(),
            style: Style::Plain,
        }
    }

    /// Spells ids, addresses, times and decimals as people do.
    pub fn readable(self, is_readable: bool) -> Self {
        self.style(if is_readable { Style::Readable } else { Style::Plain })
    }

    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Gives a renamed field or variant one name in all records of `input`.
    pub fn follow_renames(&mut self, input: &mut Input<'_>, limits: Limits) -> Result<()> {
        self.schemas.follow_renames(input, limits)
    }

    pub fn fields(self, option: &FieldsOption) -> Self {
        Self { fields: Fields::new(option), ..self }
    }

    /// Fails if there were records, and a chosen field was in none of them.
    pub fn finish(self) -> Result<()> {
        self.fields.check_all_found()
    }

    pub fn decode(
        &mut self,
        batch: &Batch<'_>,
        mut visit: impl FnMut(u64, Records<'_>) -> Result<()>,
    ) -> Result<()> {
        if Mode::of(batch.message())? == Mode::SelfDescribing {
            return self.deserialize(batch, &mut visit);
        }
        let schema = self.schemas.of(batch)?;
        let (codec, is_chosen) = self.fields.codec(schema);
        let as_columns = || columns(batch, codec.clone().options(self.options));
        let as_trees = || trees(batch, schema, self.options);
        // Only columns show their type's spellings, and fit in memory where they are constant.
        // Only trees hold a list whose items are of several kinds.
        let read = match schema {
            Some(_) => match as_columns() {
                Err(error) if error.kind() == ErrorKind::TypeMismatch => {
                    as_trees().map(Read::Trees)
                }
                columns => columns.map(Read::Columns),
            },
            None => match as_trees() {
                Err(error) if error.limit() == Some(Limit::Alloc) => {
                    as_columns().map(Read::Columns)
                }
                trees => trees.map(Read::Trees),
            },
        };
        let array = match read? {
            Read::Columns(array) => array,
            Read::Trees(trees) => {
                // As a self-describing message, so that every verb needs one kind of tree.
                let message = self.options.to_vec(&trees)?;
                drop(trees);
                let mut records: Vec<_> = self.options.from_slice(&message)?;
                self.fields.keep(&mut records);
                return visit(batch.records().start, Records::Trees(&records));
            }
        };
        let (root, options) = (schema.map(Schema::root), deep_options());
        let cell = |row| Cell::new(&array, row, root).with(self.style.into(), &options);
        // Trees of this many bytes stay within what the batch itself may decode to.
        let most_for_trees = batch.message().len().saturating_mul(16).saturating_add(1 << 20);
        let mut serializer = self.options.serializer();
        for first in (0..array.len()).step_by(GROUP) {
            let cells = (first..array.len().min(first + GROUP)).map(cell);
            let number = batch.records().start + first as u64;
            serde::Serializer::collect_seq(&mut serializer, cells.clone())?;
            let message = serializer.finish()?;
            if message.len() > most_for_trees {
                ensure!(is_chosen, "record {number} is too large to choose such fields from");
                (number..)
                    .zip(cells)
                    .try_for_each(|(number, it)| visit(number, Records::Large(it)))?;
                continue;
            }
            let mut records: Vec<_> = self.options.from_slice(message)?;
            if !is_chosen {
                self.fields.keep(&mut records);
            }
            visit(number, Records::Trees(&records))?;
        }
        Ok(())
    }

    fn deserialize(&mut self, batch: &Batch<'_>, visit: Visit<'_>) -> Result<()> {
        let mut number = batch.records().start;
        let mut pass_on = |mut records: Vec<ValueRef<'_>>| {
            self.fields.keep(&mut records);
            visit(number, Records::Trees(&records)).map(|()| number += records.len() as u64)
        };
        match batch {
            Batch::Bare { message, .. } => pass_on(vec![self.options.from_slice(message)?]),
            Batch::Block(block) => match block.deserialize() {
                Err(error) if error.limit() == Some(Limit::Alloc) => {
                    block.deserialize_each().try_for_each(|record| pass_on(vec![record?]))
                }
                records => pass_on(records?),
            },
        }
    }
}

/// The records of a schema-mode batch.
pub fn trees(
    batch: &Batch<'_>,
    schema: Option<&Schema>,
    options: Options,
) -> surp::Result<Vec<Value>> {
    match (batch, schema) {
        (Batch::Block(block), Some(schema)) => block.decode_with_schema(schema),
        (Batch::Block(block), None) => block.decode(),
        (_, Some(schema)) => Ok(vec![options.decode_with_schema(schema, batch.message())?]),
        (_, None) => Ok(vec![options.decode(batch.message())?]),
    }
}

fn columns(batch: &Batch<'_>, codec: Codec<'_>) -> surp::Result<Array> {
    match batch {
        Batch::Block(block) => block.arrays(&codec),
        Batch::Bare { message, .. } => codec.decode(message),
    }
}
