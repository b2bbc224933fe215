//! Replacing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use surp::ErrorKind;
use surp::file::{self, Config, Replacement, SchemaWriter, ValueWriter, Writer};

use crate::support::*;

/// Each way to replace the file at a path.
const WAYS: [fn(&Path) -> surp::Result<()>; 6] = [
    |path| Replacement::new(path)?.commit(),
    |path| file::to_path(path, &1),
    |path| file::encode_to_path(path, &1),
    |path| Writer::replace(path, Config::new())?.finish().map(drop),
    |path| SchemaWriter::<_, u8>::replace(path, Config::new())?.sync(),
    |path| ValueWriter::replace(path, &"root u8;".parse()?, Config::new())?.flush(),
];

fn io_kind(outcome: surp::Result<()>) -> io::ErrorKind {
    io::Error::from(outcome.unwrap_err()).kind()
}

#[test]
fn the_old_file_stays_until_the_commit() {
    let (directory, path) = scratch();
    fs::write(&path, "old").unwrap();
    for is_committed in [false, true] {
        let mut replacement = Replacement::new(&path).unwrap();
        replacement.write_all(b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        if is_committed {
            replacement.commit().unwrap()
        } else {
            drop(replacement)
        }
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    }
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
fn a_reader_of_the_old_file_keeps_it() {
    let (_directory, path) = scratch();
    fs::write(&path, "old").unwrap();
    let (mut reader, mut text) = (File::open(&path).unwrap(), String::new());
    file::to_path(&path, "new").unwrap();
    reader.read_to_string(&mut text).unwrap();
    assert_eq!((text, file::from_path(&path).unwrap()), ("old".to_owned(), "new".to_owned()));
}

#[test]
fn a_live_log_is_refused() {
    let (_directory, path) = scratch();
    let started_earlier = Replacement::new(&path).unwrap();
    let mut log = Writer::append(&path, Config::new()).unwrap();
    assert_eq!(started_earlier.commit().unwrap_err().kind(), ErrorKind::Locked);
    for replace in WAYS {
        assert_eq!(replace(&path).unwrap_err().kind(), ErrorKind::Locked);
    }
    log.write(&7).and_then(|()| log.finish()).unwrap();
    assert_eq!(file::from_path::<u8>(&path).unwrap(), 7);
}

#[test]
fn a_read_only_file_is_refused() {
    let (_directory, path) = scratch();
    fs::write(&path, "old").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    for replace in WAYS {
        assert_eq!(io_kind(replace(&path)), io::ErrorKind::PermissionDenied);
    }
    assert_eq!(fs::read(&path).unwrap(), b"old");
}

#[test]
fn only_a_plain_file_is_replaced() {
    let (directory, _path) = scratch();
    for replace in WAYS {
        assert_eq!(io_kind(replace(directory.path())), io::ErrorKind::InvalidInput);
        #[cfg(unix)]
        {
            let log = File::create(&_path).unwrap();
            let descriptor = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&log));
            assert_eq!(io_kind(replace(descriptor.as_ref())), io::ErrorKind::InvalidInput);
        }
    }
}

#[cfg(unix)]
#[test]
fn owner_group_and_mode_stay() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    let (directory, mut random) = (tempfile::tempdir().unwrap(), numbers(8));
    // No draft's name can be made by adding to this one.
    let path = directory.path().join("n".repeat(255));
    let access =
        || fs::metadata(&path).map(|it| (it.uid(), it.gid(), it.mode(), it.ino())).unwrap();
    for replace in WAYS.repeat(4) {
        fs::write(&path, "old").unwrap();
        // Only the superuser can give a file away.
        _ = chown(&path, Some(random() as u32 % 5000), Some(random() as u32 % 5000));
        let mode = 0o600 | random() as u32 & 0o777;
        fs::set_permissions(&path, PermissionsExt::from_mode(mode)).unwrap();
        let (owner, group, mode, inode) = access();
        replace(&path).unwrap();
        assert!(
            matches!(access(), (o, g, m, i) if (o, g, m) == (owner, group, mode) && i != inode)
        );
    }
}

#[cfg(unix)]
#[test]
fn saves_to_one_path_do_not_refuse_each_other() {
    let (_directory, path) = scratch();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..20).for_each(|value| file::to_path(&path, &value).unwrap()));
        }
    });
    assert_eq!(file::from_path::<u8>(&path).unwrap(), 19);
}

#[test]
fn a_writer_replaces_at_its_first_flush_and_then_appends() {
    let (directory, path) = scratch();
    let config = Config::new().block_size(1);
    file::to_path(&path, &0).unwrap();
    let mut dropped = Writer::replace(&path, config).unwrap();
    (1..4).for_each(|record| dropped.write(&record).unwrap());
    drop(dropped);
    SchemaWriter::replace(&path, config).unwrap().write(1u8).unwrap();
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);

    let mut writer = Writer::replace(&path, config).unwrap();
    for (record, visible) in [(1, 0), (2, 1)] {
        writer.write(&record).unwrap();
        assert_eq!(Writer::append(&path, config).unwrap_err().kind(), ErrorKind::Locked);
        assert_eq!(collect(reader(&fs::read(&path).unwrap()).deserialize::<u8>()).0, [visible]);
        writer.flush().unwrap();
    }
    writer.finish().unwrap();
    assert_eq!(read_whole::<u8>(&fs::read(&path).unwrap()), [1, 2]);
}

#[test]
fn a_writer_with_nothing_to_replace_starts_at_once() {
    let (_directory, path) = scratch();
    Writer::replace(&path, Config::new()).unwrap().write(&1).unwrap();
    let (records, error) = collect(reader(&fs::read(&path).unwrap()).deserialize::<u8>());
    assert_eq!((records, error.unwrap().kind()), (vec![1], ErrorKind::Unfinished));
}
