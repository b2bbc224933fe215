//! Whatever else happens to a log, a plain reader gets each record whose `sync` returned.

use std::fs::{self, File};
use std::io::Write;

use surp::ErrorKind;
use surp::file::{Config, Writer};

use crate::support::*;

#[test]
fn a_log_that_is_copied_and_emptied_loses_no_synced_record() {
    let mut random = numbers(14);
    for _ in 0..20 {
        let (_directory, path) = scratch();
        let config = Config::new().block_size(1 + random() as usize % 200);
        let mut log = Writer::append(&path, config).unwrap();
        let (mut copied, mut pending, mut synced) = (Vec::new(), Vec::new(), Vec::new());
        for event in events(0..30) {
            if random().is_multiple_of(6) {
                let (records, error) = read(&fs::read(&path).unwrap());
                assert!(matches!(
                    error.unwrap().kind(),
                    ErrorKind::Unfinished | ErrorKind::Truncated
                ));
                copied.extend(records);
                File::create(&path).unwrap();
            }
            let syncs = random().is_multiple_of(3);
            let outcome = log.write(&event).and_then(|()| if syncs { log.sync() } else { Ok(()) });
            pending.push(event);
            if let Err(error) = outcome {
                assert_eq!(error.kind(), ErrorKind::WrongFile);
                pending.clear();
                log = Writer::append(&path, config).unwrap();
            } else if syncs {
                synced.append(&mut pending);
            }
        }
        drop(log);
        copied.extend(read(&fs::read(&path).unwrap()).0);
        assert!(synced.iter().all(|event| copied.contains(event)));
    }
}

#[test]
fn a_log_that_another_program_cuts_or_extends_takes_no_more_blocks() {
    let (_directory, path) = scratch();
    let cut: fn(File) = |file| file.set_len(FILE_HEADER_LEN as u64).unwrap();
    let extend: fn(File) = |mut file| file.write_all(&[b'.'; 500]).unwrap();
    for (change, kind) in [(cut, ErrorKind::WrongFile), (extend, ErrorKind::Locked)] {
        let mut log = Writer::append(&path, Config::new()).unwrap();
        log.write(&1).and_then(|()| log.flush()).unwrap();
        change(File::options().write(true).open(&path).unwrap());
        let changed = fs::read(&path).unwrap();

        assert_eq!(log.write(&2).and_then(|()| log.sync()).unwrap_err().kind(), kind);
        assert_eq!(fs::read(&path).unwrap(), changed);
    }
}

#[cfg(unix)]
#[test]
fn a_log_may_be_renamed_but_not_deleted() {
    let (directory, path) = scratch();
    let (mut log, rotated) =
        (Writer::append(&path, Config::new()).unwrap(), directory.path().join("old"));
    fs::rename(&path, &rotated).unwrap();
    log.write(&1).and_then(|()| log.sync()).unwrap();
    fs::remove_file(&rotated).unwrap();
    assert_eq!(log.sync().unwrap_err().kind(), ErrorKind::WrongFile);
}

#[cfg(unix)]
#[test]
#[expect(unsafe_code, reason = "the standard library cannot fork")]
fn a_forked_child_neither_writes_nor_unlocks() {
    let mut random = numbers(15);
    for round in 0..24 {
        let (_directory, path) = scratch();
        Writer::append(&path, Config::new()).unwrap().finish().unwrap();
        let open = [Writer::append, Writer::replace][round % 2];
        let mut log = open(&path, Config::new().block_size(100)).unwrap();
        let count = random() % 8;
        events(0..count).iter().for_each(|event| log.write(event).unwrap());

        // SAFETY: the child only uses the writer and ends. Of the locks that another thread may hold
        // it needs the allocator's, which the C library makes usable after a fork.
        let child = unsafe { libc::fork() };
        if child == 0 {
            let outcome = match round % 3 {
                0 => log.sync(),
                1 => log.finish().map(drop),
                _ => {
                    drop(log);
                    Ok(())
                }
            };
            let is_right =
                outcome.err().map(|it| it.kind()) == (round % 3 < 2).then_some(ErrorKind::Locked);
            // SAFETY: this ends the process, and runs no destructor.
            unsafe { libc::_exit(i32::from(!is_right)) }
        }
        let mut status = -1;
        // SAFETY: the pointer is to a local.
        assert_eq!((unsafe { libc::waitpid(child, &mut status, 0) }, status), (child, 0));

        assert!(surp::file::is_locked(&File::open(&path).unwrap()));
        log.write(&events([count])[0]).and_then(|()| log.finish()).unwrap();
        assert_eq!(read_whole::<Event>(&fs::read(&path).unwrap()), events(0..=count));
    }
}
