//! Prints values as text. It keeps its own stack, so a value may be of any depth.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use super::cursor::{is_name, word_at};
use super::numbers::{print_f32, print_f64};
use super::strings::{print_bytes, print_string};
use crate::Value;
use crate::error::segment::Segment;

/// A list of plain values goes on to a new line once a line is this long.
const LINE: usize = 80;
/// Indenting stops at this many spaces, which keeps the text linear in the size of any value.
const MAX_MARGIN: usize = 256;

/// Prints `value` so that [`parse`](super::parse) gives it back, bit for bit.
///
/// Each level is indented by `indent` spaces, and 0 puts it all on one line. Characters that could
/// drive a terminal are escaped.
///
/// ```
/// let value = surp::text::parse(r#"{"name": "Ada", "scores": [1, 2.5]}"#)?;
///
/// assert_eq!(surp::text::print(&value, 0), r#"{name: "Ada"; scores: [1, 2.5]}"#);
/// assert_eq!(surp::text::print(&value, 2), "{\n  name: \"Ada\";\n  scores: [1, 2.5];\n}");
/// # Ok::<(), surp::Error>(())
/// ```
#[inline]
pub fn print(value: &Value, indent: usize) -> String {
    let mut printer = Printer { out: String::new(), steps: Vec::new(), indent, line_start: 0 };
    printer.steps.push((Step::Value(value), (indent > 0).then_some(0)));
    while let Some((step, level)) = printer.steps.pop() {
        // Writing to a `String` cannot fail.
        _ = printer.take(step, level);
    }
    printer.out
}

enum Step<'a> {
    Value(&'a Value),
    /// What is left of a list, and whether it is all of it.
    Items(&'a [Value], bool),
    Entries(&'a [(Value, Value)], bool),
    Mark(&'static str),
}

/// How far a value is indented, or `None` if it stays on one line.
type Level = Option<usize>;

struct Printer<'a> {
    out: String,
    /// What is still to be printed, last first.
    steps: Vec<(Step<'a>, Level)>,
    indent: usize,
    line_start: usize,
}

impl<'a> Printer<'a> {
    #[inline]
    fn take(&mut self, step: Step<'a>, level: Level) -> fmt::Result {
        let inner = level.map(|level| level + 1);
        match step {
            Step::Value(value) => return self.value(value, level),
            Step::Mark(mark) => self.out.push_str(mark),
            Step::Items([], _) => self.close(',', ']', level),
            Step::Entries([], _) => self.close(';', '}', level),
            Step::Items([item, rest @ ..], is_first) => {
                self.separate(',', is_first, inner);
                self.steps.extend([(Step::Items(rest, false), level), (Step::Value(item), inner)]);
            }
            Step::Entries([(key, value), rest @ ..], is_first) => {
                self.separate(';', is_first, inner);
                self.steps
                    .extend([(Step::Entries(rest, false), level), (Step::Value(value), inner)]);
                match key {
                    Value::String(name) if is_name(name) && word_at(name) == name => {
                        self.out.extend([name, ": "]);
                    }
                    _ => self.steps.extend([(Step::Mark(": "), None), (Step::Value(key), None)]),
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn value(&mut self, value: &'a Value, level: Level) -> fmt::Result {
        let out = &mut self.out;
        match value {
            Value::Null => out.push_str("null"),
            Value::Bool(value) => write!(out, "{value}")?,
            Value::Int(value) => write!(out, "{value}")?,
            Value::BigUint(value) => write!(out, "{value}")?,
            Value::F32(value) => print_f32(*value, out)?,
            Value::F64(value) => print_f64(*value, out)?,
            Value::String(text) => print_string(text, out)?,
            Value::Bytes(bytes) => print_bytes(bytes, out),
            Value::Some(inner) => {
                out.push_str("Some(");
                self.steps.extend([(Step::Mark(")"), None), (Step::Value(inner), level)]);
            }
            Value::List(items) if items.iter().all(is_plain) => self.plain_list(items, level)?,
            Value::List(items) => {
                out.push('[');
                self.steps.push((Step::Items(items, true), level));
            }
            Value::Map(entries) => {
                out.push('{');
                self.steps
                    .push((Step::Entries(entries, true), level.filter(|_| !entries.is_empty())));
            }
        }
        Ok(())
    }

    /// Prints a list on one line if it is short, and otherwise fills lines with it.
    #[inline]
    fn plain_list(&mut self, items: &'a [Value], level: Level) -> fmt::Result {
        self.out.push('[');
        let start = self.out.len();
        let is_long = |out: &String| level.is_some() && out.len() - start > LINE;
        for (index, item) in items.iter().enumerate() {
            self.separate(',', index == 0, None);
            self.value(item, None)?;
            if is_long(&self.out) {
                break;
            }
        }
        if !is_long(&self.out) {
            return self.out.write_char(']');
        }
        self.out.truncate(start);
        for (index, item) in items.iter().enumerate() {
            let starts_line = index == 0 || self.out.len() - self.line_start >= LINE;
            self.separate(',', index == 0, level.filter(|_| starts_line).map(|level| level + 1));
            self.value(item, None)?;
        }
        self.close(',', ']', level);
        Ok(())
    }

    /// Comes before an item or an entry.
    #[inline]
    fn separate(&mut self, separator: char, is_first: bool, level: Level) {
        self.out.extend((!is_first).then_some(separator));
        match level {
            Some(level) => self.new_line(level),
            None => self.out.extend((!is_first).then_some(' ')),
        }
    }

    #[inline]
    fn close(&mut self, separator: char, bracket: char, level: Level) {
        if level.is_some() {
            self.separate(separator, false, level);
        }
        self.out.push(bracket);
    }

    #[inline]
    fn new_line(&mut self, level: usize) {
        self.out.push('\n');
        self.out
            .extend(core::iter::repeat_n(' ', level.saturating_mul(self.indent).min(MAX_MARGIN)));
        self.line_start = self.out.len();
    }
}

#[inline]
fn is_plain(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Map(_) | Value::Some(_))
}

/// The step of a path that leads to the entry with this key.
#[inline]
pub(crate) fn segment_of(key: &Value) -> Segment<'_> {
    match key {
        Value::String(name) => Segment::Key(name.into()),
        Value::Int(index) => Segment::Index(*index),
        _ => Segment::Key(print(key, 0).into()),
    }
}
