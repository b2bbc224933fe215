//! Gathers blocks into batches, since each batch costs a consumer as much as some thousand values.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_schema::{DataType, SchemaRef};
use arrow_select::concat::concat_batches;
use surp::arrays::{Array, Bits};
use surp::file::Block;
use surp::{ErrorKind, Mode};

use crate::budget::{Budget, null_size};
use crate::dictionary::Dictionaries;
use crate::typed::Plan;
use crate::unify::conform_columns;
use crate::{Error, Result, untyped};

/// A batch ends once it takes this much memory, which a core's own cache still holds.
const BATCH_BYTES: usize = 1 << 20;

pub(crate) struct Gatherer {
    schema: SchemaRef,
    is_one_value: Option<bool>,
    plan: Option<Arc<Plan>>,
    /// No block starts here or later.
    end: u64,
    /// The memory that a row takes even if none of its values is stored.
    least_row_bytes: usize,
    /// The first record and the offset of each block so far.
    starts: Vec<(u64, u64)>,
    rows: usize,
    bytes: usize,
    /// The schema text of the last block, and its version in the plan.
    last_schema: Option<(Option<String>, usize)>,
    /// Whether each block is a batch of its own.
    keeps_blocks_apart: bool,
    /// Blocks of one version of the plan are decoded straight into the same buffers.
    typed: Option<(usize, Array)>,
    untyped: Vec<RecordBatch>,
}

impl Gatherer {
    pub(crate) fn new(
        schema: &SchemaRef,
        is_one_value: Option<bool>,
        plan: Option<Arc<Plan>>,
        end: u64,
    ) -> Self {
        let stored = plan.as_ref().and_then(|plan| plan.stored.as_ref());
        Self {
            last_schema: None,
            keeps_blocks_apart: stored.is_some_and(|stored| stored.has_narrow_indexes()),
            schema: schema.clone(),
            is_one_value,
            plan,
            end,
            least_row_bytes: null_size(&DataType::Struct(schema.fields().clone())),
            starts: Vec::new(),
            rows: 0,
            bytes: 0,
            typed: None,
            untyped: Vec::new(),
        }
    }

    /// Gives the batch that ends before this block, if one does.
    pub(crate) fn add(&mut self, block: Block<'_>) -> Result<Option<RecordBatch>> {
        let version = self.version_of(block);
        let is_same = self.typed.as_ref().map(|typed| typed.0) == version;
        let has_room = self.size() < BATCH_BYTES && !self.keeps_blocks_apart;
        let ended = if is_same && has_room { None } else { self.finish()? };

        let Range { start: first, end: next } = block.record_range();
        let (start, rows) = ((first, block.byte_range().start), (next - first) as usize);
        match self.plan.clone().zip(version) {
            Some((plan, version)) => self.add_typed(block, &plan, version, rows),
            None => self.add_untyped(block, rows),
        }
        .map_err(|error| error.in_blocks(&[start]))?;
        self.starts.push(start);
        self.rows += rows;
        Ok(ended)
    }

    /// The batch of the blocks so far.
    pub(crate) fn finish(&mut self) -> Result<Option<RecordBatch>> {
        let (starts, rows) = (mem::take(&mut self.starts), mem::take(&mut self.rows));
        self.bytes = 0;
        if let (Some((version, array)), Some(plan)) = (self.typed.take(), &self.plan) {
            let (fields, budget) = (self.schema.fields(), &mut Budget::new());
            let batch = (plan.convert(array, version, fields, budget))
                .and_then(|records| conform_columns(&records, fields, Dictionaries::none(), budget))
                .and_then(|columns| self.batch(columns, rows));
            return batch.map(Some).map_err(|error| error.in_blocks(&starts));
        }
        let batches = mem::take(&mut self.untyped);
        Ok((!batches.is_empty()).then(|| concat_batches(&self.schema, &batches)).transpose()?)
    }

    fn version_of(&mut self, block: Block<'_>) -> Option<usize> {
        let (versions, text) = (&self.plan.as_ref()?.versions, block.schema_text());
        self.last_schema.take_if(|last| last.0.as_deref() != text);
        Some(
            self.last_schema
                .get_or_insert_with(|| (text.map(Into::into), versions.place_of(text)))
                .1,
        )
    }

    fn size(&self) -> usize {
        self.bytes.max(self.rows.saturating_mul(self.least_row_bytes)) + size_of_val(&*self.starts)
    }

    fn add_typed(
        &mut self,
        block: Block<'_>,
        plan: &Plan,
        version: usize,
        rows: usize,
    ) -> Result<()> {
        let mut array = self.typed.take().map_or(Array::Empty(0), |typed| typed.1);
        plan.append(block, version, self.schema.fields(), &mut array)?;
        self.bytes = 0;
        for_each_buffer(&mut array, &mut |buffer| self.bytes += buffer.bytes());
        if self.starts.is_empty() && !self.keeps_blocks_apart {
            // The first block tells how much room the others need, so the buffers need not double.
            let Range { start, end } = block.byte_range();
            let left = (self.end - start).div_ceil(end - start);
            let size = self.bytes.max(rows.saturating_mul(self.least_row_bytes)).max(1);
            let blocks = BATCH_BYTES.div_ceil(size).min(left.try_into().unwrap_or(usize::MAX));
            if blocks > 1 {
                for_each_buffer(&mut array, &mut |buffer| buffer.make_room(blocks));
            }
        }
        self.typed = Some((version, array));
        Ok(())
    }

    fn add_untyped(&mut self, block: Block<'_>, rows: usize) -> Result<()> {
        if block.mode() == Mode::Schema {
            let message = "the file has no schema for these records";
            return Err(Error::new(ErrorKind::InvalidSchema, message));
        }
        let columns =
            untyped::read(block, self.schema.fields(), self.is_one_value, &mut Budget::new())?;
        let batch = self.batch(columns, rows)?;
        self.bytes += batch.get_array_memory_size() + size_of::<RecordBatch>();
        self.untyped.push(batch);
        Ok(())
    }

    fn batch(&self, columns: Vec<ArrayRef>, rows: usize) -> Result<RecordBatch> {
        let options = RecordBatchOptions::new().with_row_count(Some(rows));
        Ok(RecordBatch::try_new_with_options(self.schema.clone(), columns, &options)?)
    }
}

trait Buffer {
    fn bytes(&self) -> usize;

    /// For so many times its present length, and a little more.
    fn make_room(&mut self, times: usize);
}

macro_rules! impl_buffer {
    ($([$($parameter:ident)?] $type:ty),*) => {$(
        impl<$($parameter)?> Buffer for $type {
            fn bytes(&self) -> usize {
                size_of_val(&**self)
            }

            fn make_room(&mut self, times: usize) {
                self.reserve_exact(self.len() * (times - 1) + self.len() * times / 16);
            }
        }
    )*};
}

impl_buffer!([T] Vec<T>, [] String);

impl Buffer for Bits {
    fn bytes(&self) -> usize {
        self.len() / 8
    }

    fn make_room(&mut self, _: usize) {}
}

fn for_each_buffer(array: &mut Array, visit: &mut dyn FnMut(&mut dyn Buffer)) {
    match array {
        Array::Bool(bits) => visit(bits),
        Array::U8(values) => visit(values),
        Array::U16(values) => visit(values),
        Array::U32(values) => visit(values),
        Array::U64(values) => visit(values),
        Array::U128(values) => visit(values),
        Array::I8(values) => visit(values),
        Array::I16(values) => visit(values),
        Array::I32(values) => visit(values),
        Array::I64(values) => visit(values),
        Array::I128(values) => visit(values),
        Array::F32(values) => visit(values),
        Array::F64(values) => visit(values),
        Array::Text { offsets, text } => {
            visit(offsets);
            visit(text);
        }
        Array::Serde { offsets, messages } => {
            visit(offsets);
            visit(messages);
        }
        Array::List { offsets, items } => {
            visit(offsets);
            for_each_buffer(items, visit);
        }
        Array::Option { values, .. } => for_each_buffer(values, visit),
        Array::Record { fields, .. } | Array::Packed { fields, .. } => {
            fields.iter_mut().for_each(|field| for_each_buffer(&mut field.values, visit));
        }
        Array::Enum { ids, offsets, payloads } => {
            visit(ids);
            visit(offsets);
            payloads.iter_mut().for_each(|payload| for_each_buffer(&mut payload.values, visit));
        }
        _ => {}
    }
}
