//! Iterates over the records of a file.

use std::collections::VecDeque;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use surp::file::Config;

use super::MAX_BLOCK_SIZE;
use super::blocks::{Block, Blocks, Content, Next, is_early_end};
use super::exclusive::Exclusive;
use crate::error::{Fault, about_file};
use crate::limits::{self, Allowance, MAX_DEPTH};
use crate::loads::{Plan, load_records};
use crate::package;
use crate::schema::{self, Schema};

/// Iterates over the records of files of either mode, one after another.
///
/// `path` is a file, a glob, a folder of `*.surp` files, or a list of those.
///
/// With `type`, each record is checked against that annotation and restored to it. With `salvage`,
/// damage is passed over and listed in `Reader.damage`. A file that is still being written gives
/// its whole blocks so far, and with `allow_unfinished` so does one whose writer crashed.
#[pyfunction]
#[pyo3(signature = (
    path, r#type = None, *, salvage = false, allow_unfinished = false,
    max_depth = MAX_DEPTH, max_alloc = None, max_block_size = MAX_BLOCK_SIZE,
))]
#[expect(clippy::too_many_arguments, reason = "Python passes them by keyword")]
pub(crate) fn read(
    py: Python<'_>,
    path: &Bound<'_, PyAny>,
    r#type: Option<&Bound<'_, PyAny>>,
    salvage: bool,
    allow_unfinished: bool,
    max_depth: usize,
    max_alloc: Option<usize>,
    max_block_size: usize,
) -> PyResult<Reader> {
    let plan = Plan::of(r#type)?;
    let options = limits::options(max_depth, max_alloc).tag_unknown(plan.is_none());
    let config = Config::new().options(options).max_block_size(max_block_size);
    let paths: Vec<PathBuf> = package::find_files(py)?.call1((path,))?.extract()?;
    let (allowance, state) = (Allowance::new(max_alloc), Exclusive::new(State::default()));
    let allows_unfinished = allow_unfinished;
    let reader = Reader { paths, config, salvage, plan, allows_unfinished, allowance, state };
    reader.state.with(py, |state| reader.open(py, state, 0))?;
    Ok(reader)
}

/// The records of some files. Each is closed after its last record, and an error ends them all.
#[pyclass(frozen, generic, module = "surp")]
pub(crate) struct Reader {
    paths: Vec<PathBuf>,
    config: Config,
    salvage: bool,
    plan: Option<Py<Plan>>,
    allows_unfinished: bool,
    /// For the objects of each block.
    allowance: Allowance,
    state: Exclusive<State>,
}

#[derive(Default)]
struct State {
    /// Which of the paths is being read, and its blocks.
    file: usize,
    blocks: Option<Blocks>,
    /// A block that Ctrl-C interrupted, to be unpacked again.
    interrupted: Option<Block>,
    /// The rest of the last block, and then what was wrong with it.
    records: VecDeque<Py<PyAny>>,
    failure: Option<PyErr>,
    is_closed: bool,
    schema_text: Option<String>,
    damage: Vec<String>,
    /// How many lines of `damage` are about earlier files.
    earlier_damage: usize,
}

#[pymethods]
impl Reader {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        self.state.with(py, |state| {
            self.fill(py, state)?;
            match state.records.pop_front() {
                Some(record) => Ok(Some(record)),
                None => state.failure.take().map_or(Ok(None), Err),
            }
        })
    }

    /// The schema of the records that are being read, or `None` in a self-describing file.
    #[getter]
    fn schema(&self, py: Python<'_>) -> PyResult<Option<Schema>> {
        self.state.with(py, |state| {
            if state.schema_text.is_none() && !state.is_closed {
                self.fill(py, state)?;
            }
            state.schema_text.as_deref().map(Schema::parse).transpose()
        })
    }

    /// A line for each place that `salvage` has passed over so far.
    #[getter]
    fn damage(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.state.with(py, |state| Ok(state.damage.clone()))
    }

    /// Closes the file before its end.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.state.with(py, |state| {
            (state.blocks, state.interrupted, state.failure) = (None, None, None);
            state.is_closed = true;
            state.records.clear();
            Ok(())
        })
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python<'_>, _exception: &Bound<'_, PyAny>) -> PyResult<()> {
        self.close(py)
    }
}

impl Reader {
    fn open(&self, py: Python<'_>, state: &mut State, file: usize) -> PyResult<()> {
        (state.file, state.earlier_damage) = (file, state.damage.len());
        let path = &self.paths[file];
        let blocks = py.detach(|| Blocks::open(path, self.config, self.salvage));
        state.blocks = Some(blocks.map_err(|error| about_file(error, path))?);
        Ok(())
    }

    /// Names the file that is being read, where there are several.
    fn place(&self, file: usize) -> Option<String> {
        (self.paths.len() > 1).then(|| format!(" in {:?}", self.paths[file]))
    }

    /// Reads until there is a record, or the last file has ended. It can go on after a signal.
    fn fill(&self, py: Python<'_>, state: &mut State) -> PyResult<()> {
        if state.is_closed {
            return Err(PyValueError::new_err("the reader is closed"));
        }
        while state.records.is_empty()
            && let Some(blocks) = &mut state.blocks
        {
            py.check_signals()?;
            let next = match state.interrupted.take() {
                Some(block) => Ok(Next::Block(block)),
                None => py.detach(|| blocks.next(self.allows_unfinished)),
            };
            for damage in &blocks.damage()[state.damage.len() - state.earlier_damage..] {
                state
                    .damage
                    .push(format!("{damage}{}", self.place(state.file).unwrap_or_default()));
            }
            if state.schema_text.as_deref() != blocks.schema_text() {
                state.schema_text = blocks.schema_text().map(str::to_owned);
            }
            let ending = match next {
                Ok(Next::Pause) => continue,
                Ok(Next::Block(block)) => match self.unpack(py, &block, &mut state.records) {
                    Ok(()) => continue,
                    Err(fault) if fault.is_interruption(py) => {
                        state.records.clear();
                        state.interrupted = Some(block);
                        return Err(fault.into());
                    }
                    Err(fault) => Some(fault.map_offset(|it| Some(block.locate(it))).into()),
                },
                Ok(Next::End) if state.file + 1 == self.paths.len() => None,
                Ok(Next::End) => match self.open(py, state, state.file + 1) {
                    Ok(()) => continue,
                    Err(error) => Some(error),
                },
                Err(error) if is_early_end(&error) => {
                    let advice = "`allow_unfinished` reads the records before that";
                    Some(Fault::from(error).advise(advice).into())
                }
                Err(error) => Some(about_file(error, &self.paths[state.file])),
            };
            if let (Some(error), Some(place)) = (&ending, self.place(state.file)) {
                _ = error.add_note(py, place.trim_start());
            }
            (state.blocks, state.failure) = (None, ending);
        }
        Ok(())
    }

    fn unpack(
        &self,
        py: Python<'_>,
        block: &Block,
        records: &mut VecDeque<Py<PyAny>>,
    ) -> Result<(), Fault> {
        let (plan, numbers) = (self.plan.as_ref().map(Py::get), block.numbers.clone());
        let converted;
        let message = match &block.content {
            Content::Message(message) => message,
            Content::Trees(trees, schema) => {
                let objects = schema::objects(py, trees, schema.as_deref(), self.allowance)?;
                if plan.is_none() {
                    records.extend(objects.iter().map(Bound::unbind));
                    return Ok(());
                }
                converted = schema::as_message(&objects, &block.options)?;
                &converted
            }
        };
        load_records(py, message, plan, &block.options, self.allowance, numbers, records)
    }
}
