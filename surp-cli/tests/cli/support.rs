//! Runs the command, and makes input for it.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use serde::Serialize;
use surp::file::{Compression, Config, Writer};

pub struct Run {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn bytes(self) -> Vec<u8> {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn text(self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    #[track_caller]
    pub fn fails(self, status: i32, message: &str) {
        assert!(self.stderr.contains(message), "expected {message:?} in {:?}", self.stderr);
        assert_eq!(self.status, status, "{}", self.stderr);
    }
}

/// The command with `arguments`, which are split at spaces, and with every stream piped.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_surp"));
    command.args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn surp(arguments: &str, stdin: impl AsRef<[u8]>) -> Run {
    run(&mut command(arguments), stdin.as_ref())
}

pub fn surp_in(directory: impl AsRef<Path>, arguments: &str) -> Run {
    run(command(arguments).current_dir(directory), b"")
}

fn run(command: &mut Command, stdin: &[u8]) -> Run {
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The command may stop reading early.
        scope.spawn(move || pipe.write_all(stdin));
        child.wait_with_output().unwrap()
    });
    let stderr = String::from_utf8(output.stderr).unwrap();
    Run { status: output.status.code().unwrap(), stdout: output.stdout, stderr }
}

pub fn from_json(json: impl AsRef<[u8]>) -> Run {
    surp("from-json - -o -", json)
}

#[track_caller]
pub fn to_json(bytes: impl AsRef<[u8]>) -> String {
    surp("to-json -", bytes).text()
}

/// A file with a block for each record.
pub fn file_of<T: Serialize>(records: &[T], compression: Compression) -> Vec<u8> {
    let config = Config::new().block_size(0).compression(compression);
    let mut writer = Writer::new(Vec::new(), config).unwrap();
    records.iter().for_each(|record| writer.write(record).unwrap());
    writer.finish().unwrap()
}
