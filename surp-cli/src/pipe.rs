//! Reads a source that may pause. A thread does the reading, since nothing else can tell on every
//! system that a read would wait.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// How long output may be held back for input that is not there. A flush at every short wait would
/// make small blocks.
const PATIENCE: Duration = Duration::from_millis(50);
const READ_SIZE: usize = 64 << 10;
const READS_AHEAD: usize = 4;

/// Passes on the output so far.
pub type Flush<'a> = &'a dyn Fn() -> io::Result<()>;

pub struct Pipe {
    reads: Receiver<io::Result<Vec<u8>>>,
    held: VecDeque<u8>,
    waited_since_flush: Duration,
}

impl Pipe {
    pub fn new(mut source: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, reads) = mpsc::sync_channel(READS_AHEAD);
        thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; READ_SIZE];
            while let read @ (Ok(1..) | Err(_)) = source.read(&mut buffer)
                && sender.send(read.map(|len| buffer[..len].into())).is_ok()
            {}
        })?;
        Ok(Self { reads, held: VecDeque::new(), waited_since_flush: Duration::ZERO })
    }

    pub fn read(&mut self, buffer: &mut [u8], flush: Flush<'_>) -> io::Result<usize> {
        if self.held.is_empty() {
            let next =
                self.reads.try_recv().map_or_else(|_| self.wait(flush), |it| Ok(Some(it)))?;
            self.held = next.transpose()?.unwrap_or_default().into();
        }
        self.held.read(buffer)
    }

    /// `None` at the end of the source.
    fn wait(&mut self, flush: Flush<'_>) -> io::Result<Option<io::Result<Vec<u8>>>> {
        let start = Instant::now();
        let next = self.reads.recv_timeout(PATIENCE.saturating_sub(self.waited_since_flush));
        if !matches!(next, Err(RecvTimeoutError::Timeout)) {
            self.waited_since_flush += start.elapsed();
            return Ok(next.ok());
        }
        self.waited_since_flush = Duration::ZERO;
        flush().map(|()| self.reads.recv().ok())
    }
}
