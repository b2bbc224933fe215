//! `surp tail`

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use surp::ErrorKind;
use surp::file::Reader;
use surp_json::Printer;

use crate::failure::Usage;
use crate::input::{self, Input};
use crate::limits::Limits;
use crate::output::Output;
use crate::records::{Decoder, FieldsOption, SchemaOption};
use crate::source::{self, Batch, Summary};
use crate::terminal::note;

/// How long to wait when no file has anything new.
const NAP: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Args {
    /// Surp files or bare messages, in either mode
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How many records of each file to print
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    records: u64,
    /// Wait for more records, and print them as they are added
    #[arg(short, long)]
    follow: bool,
    /// Like -f, and go on with each new file that takes the name, as when a log is rotated
    #[arg(short = 'F', long)]
    follow_name: bool,
    /// Indent each record over several lines
    #[arg(long)]
    pretty: bool,
    /// Print ids, addresses, times and decimals as they are stored
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    fields: FieldsOption,
    #[command(flatten)]
    schema: SchemaOption,
}

/// Where records go.
struct Screen {
    decoder: Decoder,
    printer: Printer,
    output: Output,
}

/// A file that is followed. It has no reader while `-F` waits for it to be created.
struct Followed<'a> {
    path: &'a Path,
    reader: Option<Reader<File>>,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        let limits = self.schema.limits(limits);
        let decoder = self.schema.decoder(limits)?.fields(&self.fields).readable(!self.raw);
        let mut screen =
            Screen { decoder, printer: Printer::new(self.pretty), output: Output::stdout() };
        if self.follow || self.follow_name {
            return self.follow(limits, &mut screen);
        }
        for path in &self.files {
            input::with(path, |input| {
                input.hide_progress();
                if source::is_file(&start_of(input)?.unwrap_or_default()) {
                    self.jump_to_the_end(input, limits, &mut screen)
                } else {
                    self.read_to_the_end(input, limits, &mut screen)
                }
            })?;
        }
        screen.output.commit()?;
        screen.decoder.finish()
    }

    fn jump_to_the_end(
        &self,
        input: &mut Input<'_>,
        limits: Limits,
        screen: &mut Screen,
    ) -> Result<()> {
        let mut reader = Reader::last(&mut *input, self.records, limits.config())?;
        let (first, mut summary) = (reader.position().record(), Summary::default());
        while let Some(block) = reader.next_block().or_else(|error| summary.end_early(error))? {
            screen.show(&Batch::Block(block), first)?;
        }
        summary.records = reader.position().record();
        summary.allow_growing(input)
    }

    fn read_to_the_end(
        &self,
        input: &mut Input<'_>,
        limits: Limits,
        screen: &mut Screen,
    ) -> Result<()> {
        let mut lines = VecDeque::new();
        let outcome = source::for_each_batch_so_far(input, limits, |batch| {
            screen.decoder.decode(&batch, |_, records| {
                records.iter().try_for_each(|record| {
                    let mut line = Vec::new();
                    record.print(&mut screen.printer, &mut line)?;
                    lines.push_back(line);
                    if lines.len() as u64 > self.records {
                        lines.pop_front();
                    }
                    Ok(())
                })
            })
        });
        lines.iter().try_for_each(|line| (&screen.output).write_all(line))?;
        outcome.map(drop)
    }

    /// Takes a block from each file in turn, until the command is stopped or fails.
    fn follow(&self, limits: Limits, screen: &mut Screen) -> Result<()> {
        let mut files = Vec::new();
        for path in &self.files {
            let reader = if self.follow_name && !input::is_standard(path) && !path.try_exists()? {
                note(format_args!("waiting for {} to be created", path.display()));
                None
            } else {
                Some(input::with(path, |input| self.catch_up(path, input, limits, screen))?)
            };
            files.push(Followed { path, reader });
        }
        loop {
            let mut is_idle = true;
            for file in &mut files {
                let had_news = self.poll(file, limits, screen);
                is_idle &= !had_news.with_context(|| file.path.display().to_string())?;
            }
            if is_idle {
                thread::sleep(NAP);
            }
        }
    }

    /// Prints the last records, and gives a reader for those that are still to come.
    fn catch_up(
        &self,
        path: &Path,
        input: &mut Input<'_>,
        limits: Limits,
        screen: &mut Screen,
    ) -> Result<Reader<File>> {
        // An empty file may get blocks.
        let has_blocks = start_of(input)?.is_some_and(|it| it.is_empty() || source::is_file(&it));
        let advice = "-f needs a file of blocks; `to-json` passes on a pipe's records as they come";
        ensure!(has_blocks, Usage(advice.into()));
        let file = input.try_clone_file()?;
        let mut reader = Reader::last(file, self.records, limits.config())?.follow(Duration::ZERO);
        let first = reader.position().record();
        loop {
            match reader.next_block() {
                Ok(Some(block)) => screen.show(&Batch::Block(block), first)?,
                Err(error) if error.kind() != ErrorKind::Unfinished => return Err(error.into()),
                _ if self.follow_name => return Ok(reader.follow_by_name(path, Duration::ZERO)?),
                _ => return Ok(reader),
            }
        }
    }

    /// Prints the file's next block, and says whether there was anything new.
    fn poll(&self, file: &mut Followed<'_>, limits: Limits, screen: &mut Screen) -> Result<bool> {
        let reader = match &mut file.reader {
            Some(reader) => reader,
            missing => match File::open(file.path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
                opened => {
                    let reader = Reader::new(opened?, limits.config());
                    missing.insert(reader.follow_by_name(file.path, Duration::ZERO)?)
                }
            },
        };
        match reader.next_block() {
            Ok(block) => {
                screen.show(&Batch::Block(block.context("the rest cannot be read")?), 0)?
            }
            Err(error) => match error.kind() {
                ErrorKind::Unfinished => return Ok(false),
                ErrorKind::WrongFile | ErrorKind::Truncated | ErrorKind::Corrupt
                    if self.follow_name =>
                {
                    note(format_args!("{}: {error}", file.path.display()));
                }
                _ => return Err(error.into()),
            },
        }
        Ok(true)
    }
}

impl Screen {
    /// Prints the records of `batch` from the number `first` on.
    fn show(&mut self, batch: &Batch<'_>, first: u64) -> Result<()> {
        self.decoder.decode(batch, |number, records| {
            let mut records = records.iter().skip(first.saturating_sub(number) as usize);
            records.try_for_each(|record| record.print(&mut self.printer, &self.output))
        })?;
        Ok(self.output.flush()?)
    }
}

/// The first bytes of an input, unless it is a pipe, where they could not be read again.
fn start_of(input: &mut Input<'_>) -> Result<Option<Vec<u8>>> {
    if !input.can_seek() {
        return Ok(None);
    }
    let mut start = Vec::new();
    input.take(4).read_to_end(&mut start)?;
    input.rewind()?;
    Ok(Some(start))
}
