//! A service whose log is rotated by logrotate, and a follower that gets each record once.
//!
//! logrotate renames the file and sends `SIGHUP`, as `logrotate.conf` asks. The service then
//! finishes the old file and opens a new one. Never use `copytruncate`, which loses records.
//! Run it with `cargo run -p surp-recipes --example logrotate`, on a Unix that has logrotate.

use std::fs::{self, File};
use std::path::Path;
use std::process::{self, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use surp::file::{Config, Reader, SchemaWriter};

/// Logs the numbers from 0 until it is told to `stop`, and gives how many it logged.
fn serve(path: &Path, hangup: &AtomicBool, stop: &AtomicBool) -> surp::Result<u64> {
    let (mut log, mut count) = (SchemaWriter::append(path, Config::new())?, 0u64);
    while !stop.load(Ordering::Relaxed) {
        if hangup.swap(false, Ordering::Relaxed) {
            log.finish()?;
            log = SchemaWriter::append(path, Config::new())?;
        }
        log.write(count)?;
        log.flush()?;
        count += 1;
        thread::sleep(Duration::from_millis(1));
    }
    log.finish().map(|_| count)
}

fn main() -> anyhow::Result<()> {
    let directory = tempfile::tempdir()?;
    let file = |name: &str| directory.path().join(name);
    let settings = include_str!("logrotate.conf");
    fs::write(
        file("conf"),
        settings.replace("/var/log/shop", &directory.path().to_string_lossy()),
    )?;
    fs::write(file("shop.pid"), process::id().to_string())?;

    let (hangup, stop) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&hangup))?;

    let path = file("events.surp");
    let reader = Reader::new(File::create_new(&path)?, Config::new());
    let mut events = reader.follow_by_name(&path, Duration::from_secs(30))?.decode::<u64>();
    let service = thread::spawn({
        let (path, stop) = (path.clone(), Arc::clone(&stop));
        move || serve(&path, &hangup, &stop)
    });

    let mut seen = Vec::from_iter(events.next().transpose()?);
    for _ in 0..3 {
        let mut logrotate = Command::new("logrotate");
        logrotate.arg("--force").arg("--state").args([file("state"), file("conf")]);
        anyhow::ensure!(logrotate.status()?.success(), "logrotate failed");
        // Records are numbered within their file, so the number 1 follows the new file's first.
        loop {
            seen.extend(events.next().transpose()?);
            if events.position().record() == 1 {
                break;
            }
        }
    }
    stop.store(true, Ordering::Relaxed);
    let count = service.join().expect("the service does not panic")?;
    for event in events.take(count as usize - seen.len()) {
        seen.push(event?);
    }

    assert_eq!(seen, Vec::from_iter(0..count));
    assert!(file("events.surp.3.gz").exists());
    println!("followed {count} records through 3 rotations");
    Ok(())
}
