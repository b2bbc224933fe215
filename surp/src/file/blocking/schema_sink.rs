//! Gathers schema-mode records into blocks, for the writers with and without a Rust type.

use core::fmt;
use core::ops::Range;
use std::io::Write;
use std::string::{String, ToString};
use std::vec::Vec;

use super::sink::Sink;
use crate::columns::Writer;
use crate::file::config::Config;
use crate::file::header;
use crate::file::sizer::{Sizer, memory_per_record};
use crate::file::waiting::Waiting;
use crate::typed::held::{Held, Holder};
use crate::wire::limits::BASE_BUDGET;
use crate::{Encode, Options, Result, Schema};

pub(super) struct SchemaSink<W: Write> {
    pub(super) sink: Sink<W>,
    config: Config,
    schema: String,
    schema_id: u64,
    waiting: Waiting,
    message: Vec<u8>,
}

impl<W: Write> SchemaSink<W> {
    /// `open_sink` gets the schema's text.
    pub(super) fn open(
        schema: &Schema,
        config: Config,
        open_sink: impl FnOnce(&str) -> Result<Sink<W>>,
    ) -> Result<Self> {
        let schema = schema.to_string();
        let schema_id = header::schema_id(schema.as_bytes());
        config.compression.codec()?;
        config.check_block_size(schema.len())?;
        let mut sink = open_sink(&schema)?;
        sink.use_schema(schema_id, Some(&schema))?;
        let (waiting, message) = Default::default();
        Ok(Self { sink, config, schema, schema_id, waiting, message })
    }

    /// Adds the record that `hold` copies, and ends the block if that fills it.
    #[inline]
    pub(super) fn add(
        &mut self,
        hold: impl FnOnce(&mut Held, &mut Holder) -> Result<()>,
    ) -> Result<()> {
        self.sink.check_open()?;
        let weight = self.waiting.push(&self.config.options, hold)?;
        if weight.size >= self.config.target_size() || weight.memory >= BASE_BUDGET / 2 {
            return self.end_block();
        }
        Ok(())
    }

    #[inline]
    pub(super) fn add_record<T: Encode>(&mut self, record: &T) -> Result<()> {
        self.add(|column, holder| {
            holder.writer.charge(size_of::<T>());
            record.hold(column, holder)
        })
    }

    /// Writes `records` straight from where they are, and ends the block.
    pub(super) fn add_slice<T: Encode>(&mut self, records: &[T]) -> Result<()> {
        self.sink.check_open()?;
        let (mut outcome, config) = (self.end_block(), self.config);
        let lone_size = |record: &T, out: &mut Vec<u8>| {
            encode_data(record, &config.options, out).and_then(Result::ok).map(|()| out.len())
        };
        let first_size = records.first().and_then(|first| lone_size(first, &mut self.message));
        let first_count = first_size.map_or(1, |size| config.target_size() / size);
        let mut sizer = Sizer::new(0..records.len(), first_count, config.target_size());
        let written = self.write_blocks(&mut sizer, |rows, out| {
            let (first, block) = (rows.start, &records[rows]);
            let measure = || lone_size(&block[0], out).unwrap_or(0);
            let memory = memory_per_record(block.len(), size_of::<T>(), measure);
            let encoded = encode_data(block, &config.options, out)?
                .and_then(|()| config.check_block_size(out.len()).map_err(|it| it.in_item(0)));
            Some(encoded.map(|()| memory).map_err(|error| error.after_items(first as u64)))
        });
        outcome = outcome.and(written);

        // A block may be encoded several times, but a user's conversion must run only once.
        for index in sizer.left {
            if self.sink.check_open().is_err() {
                break;
            }
            outcome = outcome.and(self.add_record(&records[index]).map_err(|it| it.in_item(index)));
        }
        outcome.and(self.end_block())
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.end_block().and(self.sink.flush())
    }

    pub(super) fn finish(&mut self) -> Result<W> {
        self.end_block()?;
        self.sink.finish()
    }

    fn end_block(&mut self) -> Result<()> {
        let Some(last) = self.waiting.len().checked_sub(1) else { return Ok(()) };
        // Taken out first, so that a panic cannot lead `drop` to write a record twice.
        let (mut waiting, config) = (core::mem::take(&mut self.waiting), self.config);
        // A large record goes alone, or it would be encoded again for each halving.
        let is_large = waiting.weight(last..last + 1).size >= config.target_size();
        let middle = last + usize::from(!is_large);
        let [earlier, later] = [0..middle, middle..last + 1].map(|rows| {
            let mut sizer = Sizer::new(rows, usize::MAX, config.target_size());
            self.write_blocks(&mut sizer, |rows, out| {
                let (count, weight) = (rows.len(), waiting.weight(rows.clone()));
                let memory =
                    memory_per_record(count, weight.memory / count, || weight.size / count);
                let encoded = waiting.encode(rows, &config.options, out);
                Some(encoded.and_then(|()| config.check_block_size(out.len())).map(|()| memory))
            })
        });
        waiting.clear();
        self.waiting = waiting;
        earlier.and(later)
    }

    /// Writes blocks until the records end, or `encode` gives `None`. That makes the message for
    /// some records, and gives what each may take in a reader. The error is the first one.
    fn write_blocks(
        &mut self,
        sizer: &mut Sizer,
        mut encode: impl FnMut(Range<usize>, &mut Vec<u8>) -> Option<Result<usize>>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        while let Some(rows) = sizer.next_try()
            && let Some(encoded) = encode(rows.clone(), &mut self.message)
        {
            match encoded {
                Ok(memory) if sizer.accepts(self.message.len(), memory) => {
                    self.sink.use_schema(self.schema_id, Some(&self.schema))?;
                    self.sink.write_records(rows.len(), &self.message, &self.config)?;
                }
                Err(error) if sizer.gives_up() => outcome = outcome.and(Err(error)),
                _ => {}
            }
        }
        outcome
    }

    pub(super) fn debug(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(name)
            .field("written", &self.sink.records())
            .field("held", &self.waiting.len())
            .finish_non_exhaustive()
    }
}

impl<W: Write> Drop for SchemaSink<W> {
    fn drop(&mut self) {
        if self.sink.flushes_on_drop() {
            _ = self.flush();
        }
    }
}

/// Replaces `out` with the message for `value`. It gives `None` rather than run a user's code.
fn encode_data<T: Encode + ?Sized>(
    value: &T,
    options: &Options,
    out: &mut Vec<u8>,
) -> Option<Result<()>> {
    out.clear();
    let mut writer = Writer::new(core::mem::take(out), options);
    let result =
        writer.without_user_code(|writer| writer.message(|writer| value.encode_one(writer)));
    *out = writer.out;
    result
}
