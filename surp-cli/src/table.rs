//! Writes records as the rows of a CSV table, in which text stays text.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Seek, Write};

use anyhow::{Context, Result};
use csv::{ByteRecord, ReaderBuilder, Writer, WriterBuilder};
use surp::ValueRef;
use surp_json::{Json, Key};

use crate::output::Output;
use crate::records::find;
use crate::terminal::printable;

/// The heading for records that have no fields.
const WHOLE_RECORD: ValueRef<'_> = ValueRef::String("value");

/// What starts a formula. Spreadsheets for East Asia take the full-width signs too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub struct Table<'a> {
    out: Writer<Unflushed<'a>>,
    is_terminal: bool,
    columns: Columns<'a>,
}

enum Columns<'a> {
    Chosen(&'a [String]),
    /// Any record may add a column, so the rows wait in a file until the heading is known.
    Found {
        /// By name, and by how many keys of that name come before it in a record.
        places: HashMap<(String, usize), usize>,
        rows: Box<Writer<File>>,
    },
}

impl<'a> Table<'a> {
    /// With no `paths`, each field of any record is a column.
    pub fn new(paths: &'a [String], output: &'a Output) -> Result<Self> {
        // Some spreadsheets split at semicolons. The writer quotes any cell that holds its comment mark.
        let mut out = WriterBuilder::new().comment(Some(b';')).from_writer(Unflushed(output));
        let columns = if paths.is_empty() {
            let file = tempfile::tempfile().context("cannot make a temporary file for the rows")?;
            let rows = Box::new(WriterBuilder::new().flexible(true).from_writer(file));
            Columns::Found { places: HashMap::new(), rows }
        } else {
            out.write_record(paths.iter().map(|path| inert(path.clone(), output.is_terminal)))
                .map_err(cause)?;
            Columns::Chosen(paths)
        };
        Ok(Self { out, is_terminal: output.is_terminal, columns })
    }

    pub fn add(&mut self, record: &ValueRef<'_>) -> Result<()> {
        let cell = |value: &ValueRef<'_>| cell(value, self.is_terminal);
        match &mut self.columns {
            Columns::Chosen(paths) => {
                let cells = paths.iter().map(|path| cell(&find(record, path).unwrap_or_default()));
                self.out.write_record(cells.collect::<Result<Vec<_>>>()?).map_err(cause)
            }
            Columns::Found { places, rows } => {
                let mut cells = vec![None; places.len().max(1)];
                let mut put = |key: &ValueRef<'_>, value| {
                    let mut column = (heading(key)?, 0);
                    loop {
                        let next = places.len();
                        let place = places
                            .get(&column)
                            .copied()
                            .unwrap_or_else(|| *places.entry(column.clone()).or_insert(next));
                        cells.resize(cells.len().max(place + 1), None);
                        if cells[place].is_none() {
                            return cell(value).map(|text| cells[place] = Some(text));
                        }
                        column.1 += 1;
                    }
                };
                match record {
                    ValueRef::Map(entries) => {
                        entries.iter().try_for_each(|(key, value)| put(key, value))?
                    }
                    ValueRef::Null => {}
                    other => put(&WHOLE_RECORD, other)?,
                }
                rows.write_record(cells.into_iter().map(Option::unwrap_or_default)).map_err(cause)
            }
        }
    }

    /// Hands the rows that can go to the output.
    pub fn pass_on(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }

    pub fn finish(mut self) -> Result<()> {
        if let Columns::Found { places, rows } = self.columns
            && !places.is_empty()
        {
            let mut names = vec![String::new(); places.len()];
            for ((name, _), place) in places {
                names[place] = inert(name, self.is_terminal);
            }
            self.out.write_record(&names).map_err(cause)?;
            let mut file = rows.into_inner().map_err(|error| error.into_error())?;
            // A line goes first so that a row's leading U+FEFF is not taken for a byte order mark.
            file.rewind()?;
            let rows = io::Read::chain(&b"heading\n"[..], file);
            let (mut rows, mut row) =
                (ReaderBuilder::new().flexible(true).from_reader(rows), ByteRecord::new());
            while rows.read_byte_record(&mut row).map_err(cause)? {
                (row.len()..names.len()).for_each(|_| row.push_field(b""));
                self.out.write_byte_record(&row).map_err(cause)?;
            }
        }
        Ok(self.out.flush()?)
    }
}

fn heading(key: &ValueRef<'_>) -> Result<String> {
    match key {
        ValueRef::String(name) => Ok((*name).into()),
        key => Ok(serde_json::from_str(&serde_json::to_string(&Key(key))?)?),
    }
}

/// What `to-json` prints, without the quotes around a string.
fn cell(value: &ValueRef<'_>, is_terminal: bool) -> Result<String> {
    let text = match value {
        ValueRef::Null => return Ok(String::new()),
        ValueRef::Some(inner) => return cell(inner, is_terminal),
        ValueRef::String(text) => (*text).into(),
        other => match serde_json::to_string(&Json(other))? {
            json if json.starts_with('"') => json.trim_matches('"').into(),
            json => json,
        },
    };
    Ok(inert(text, is_terminal))
}

/// Keeps a spreadsheet from running `text` as a formula, and a terminal from obeying it.
fn inert(mut text: String, is_terminal: bool) -> String {
    let is_negative_number = text.strip_prefix('-').is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_digit()) && rest.parse::<f64>().is_ok()
    });
    let visible = text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
    let is_formula = text.starts_with(['\t', '\r', '\0']) || visible.starts_with(FORMULA_SIGNS);
    if is_formula && !is_negative_number {
        text.insert(0, '\'');
    }
    if is_terminal { printable(&text) } else { text }
}

/// The I/O error itself, so that a closed pipe is known for one.
fn cause(error: csv::Error) -> anyhow::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => anyhow::anyhow!("cannot write CSV: {other:?}"),
    }
}

/// The output flushes itself when the input pauses.
struct Unflushed<'a>(&'a Output);

impl Write for Unflushed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
