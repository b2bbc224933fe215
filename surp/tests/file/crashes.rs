//! A process that is killed while it appends.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use surp::ErrorKind;
use surp::file::{Config, Writer};

use crate::support::*;

const PATH_VARIABLE: &str = "SURP_TEST_APPEND_TO";
const FIRST_VARIABLE: &str = "SURP_TEST_APPEND_FROM";

/// Appends numbered events until it is killed, and reports how many are synced.
fn append_forever(path: &str, first: u64) -> ! {
    let mut writer = Writer::append(path, Config::new().block_size(100)).unwrap();
    let mut next = first;
    loop {
        events(next..next + 5).iter().for_each(|event| writer.write(event).unwrap());
        next += 5;
        writer.sync().unwrap();
        // If the parent is gone, this panics and so ends the child.
        eprintln!("{next}.");
    }
}

#[test]
fn synced_records_outlive_a_kill() {
    // The test runs itself as the child.
    if let (Ok(path), Ok(first)) = (env::var(PATH_VARIABLE), env::var(FIRST_VARIABLE)) {
        append_forever(&path, first.parse().unwrap());
    }
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("events.surp");
    let (mut random, mut stored) = (numbers(3), 0);

    for _ in 0..100 {
        let mut child = Command::new(env::current_exe().unwrap())
            .args(["--exact", "crashes::synced_records_outlive_a_kill", "--nocapture"])
            .env(PATH_VARIABLE, &path)
            .env(FIRST_VARIABLE, stored.to_string())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut reports = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .filter_map(|line| line.unwrap().strip_suffix('.')?.parse::<u64>().ok());
        let first_report = reports.next().expect("the child appends");
        thread::sleep(Duration::from_micros(random() % 1500));
        child.kill().unwrap();
        child.wait().unwrap();
        let synced = reports.last().unwrap_or(first_report);

        let (records, error) = read(&fs::read(&path).unwrap());
        stored = records.len() as u64;
        assert!(stored >= synced, "{synced} records were synced, and {stored} are there");
        assert!(records.iter().map(|event| event.id).eq(0..stored));
        assert!(matches!(error.unwrap().kind(), ErrorKind::Unfinished | ErrorKind::Truncated));
    }

    Writer::append(&path, Config::new()).unwrap().finish().unwrap();
    assert_eq!(read_whole::<Event>(&fs::read(path).unwrap()), events(0..stored));
}
