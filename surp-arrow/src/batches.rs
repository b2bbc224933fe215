//! Reads ranges on several threads, and hands their batches out in order.

use std::ops::Range;
use std::sync::mpsc::{self, Receiver, SendError, SyncSender};
use std::thread::{self, JoinHandle};
use std::{fmt, io, iter, mem, panic, vec};

use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_schema::SchemaRef;

use crate::Result;
use crate::scan::{Dataset, Scan, Source};

/// How much of a file a thread takes at a time. Each range first looks back for its schema.
const TASK_BYTES: u64 = 4 << 20;

/// A thread hands its batches over once they take this much memory, and is at most twice that ahead.
const PARCEL_BYTES: usize = 8 << 20;

type Items = Box<dyn Iterator<Item = Result<RecordBatch>> + Send>;

/// The record batches of a [`Table`](crate::Table). They end after an error, and dropping them stops the reading.
pub struct Batches {
    schema: SchemaRef,
    items: Items,
}

impl Batches {
    pub(crate) fn new(dataset: Dataset) -> Self {
        let schema = dataset.schema.clone();
        let threads = tasks(&dataset, TASK_BYTES).take(dataset.options.threads).count();
        let items: Items = if threads <= 1 {
            Box::new(tasks(&dataset, u64::MAX).flat_map(move |task| run(&dataset, task)))
        } else {
            match Pool::start(&dataset, threads) {
                Ok(pool) => Box::new(pool),
                Err(error) => Box::new(iter::once(Err(error.into()))),
            }
        };
        Self { schema, items }
    }

    /// The same batches with Arrow's own error, for code that takes any source of them.
    pub fn into_reader(self) -> impl RecordBatchReader + Send {
        let schema = self.schema.clone();
        RecordBatchIterator::new(self.map(|batch| Ok(batch?)), schema)
    }
}

impl Iterator for Batches {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.items.next();
        if !matches!(next, Some(Ok(_))) {
            self.items = Box::new(iter::empty());
        }
        next
    }
}

impl fmt::Debug for Batches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batches").field("schema", &self.schema).finish_non_exhaustive()
    }
}

type Task = (Source, Range<u64>);

fn tasks(dataset: &Dataset, max_bytes: u64) -> impl Iterator<Item = Task> + use<> {
    let sources = dataset.sources.clone();
    (0..sources.len()).flat_map(move |index| {
        let source = sources[index].clone();
        source.split(max_bytes).map(move |bytes| (source.clone(), bytes))
    })
}

fn run(dataset: &Dataset, (source, bytes): Task) -> Items {
    match Scan::open(dataset, &source, bytes) {
        Ok(scan) => Box::new(scan),
        Err(error) => Box::new(iter::once(Err(error))),
    }
}

type Sent = Result<(), SendError<Parcel>>;

struct Parcel {
    batches: Vec<Result<RecordBatch>>,
    ends_task: bool,
}

/// Threads that take the tasks in turn. Each ends when it finds that nobody waits for its parcel.
struct Pool {
    workers: Vec<(Receiver<Parcel>, JoinHandle<Sent>)>,
    turn: usize,
    ready: vec::IntoIter<Result<RecordBatch>>,
}

impl Pool {
    fn start(dataset: &Dataset, threads: usize) -> io::Result<Self> {
        // So that the threads finish together.
        let total: u64 = dataset.sources.iter().map(Source::len).sum();
        let task_bytes =
            total.div_ceil(total.div_ceil(TASK_BYTES).next_multiple_of(threads as u64));
        let start = |first| {
            let (dataset, (sender, receiver)) = (dataset.clone(), mpsc::sync_channel(1));
            let mut own = tasks(&dataset, task_bytes).skip(first).step_by(threads);
            let work = move || own.try_for_each(|task| send_all(run(&dataset, task), &sender));
            Ok((receiver, thread::Builder::new().name("surp-arrow".into()).spawn(work)?))
        };
        let workers = (0..threads).map(start).collect::<io::Result<_>>()?;
        Ok(Self { workers, turn: 0, ready: Vec::new().into_iter() })
    }
}

fn send_all(items: Items, sender: &SyncSender<Parcel>) -> Sent {
    let (mut batches, mut bytes) = (Vec::new(), 0);
    for item in items {
        bytes += item.as_ref().map_or(PARCEL_BYTES, RecordBatch::get_array_memory_size);
        batches.push(item);
        if bytes >= PARCEL_BYTES {
            sender.send(Parcel { batches: mem::take(&mut batches), ends_task: false })?;
            bytes = 0;
        }
    }
    sender.send(Parcel { batches, ends_task: true })
}

impl Iterator for Pool {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            let Ok(parcel) = self.workers[self.turn].0.recv() else {
                // The tasks have run out, unless their thread panicked.
                let outcome = self.workers.swap_remove(self.turn).1.join();
                _ = outcome.unwrap_or_else(|cause| panic::resume_unwind(cause));
                return None;
            };
            self.turn = (self.turn + usize::from(parcel.ends_task)) % self.workers.len();
            self.ready = parcel.batches.into_iter();
        }
        self.ready.next()
    }
}
