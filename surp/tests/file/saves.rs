//! One value in a file that is replaced whole.

use std::fs;

use surp::file::{self, Compression, Config};
use surp::{ErrorKind, Options, Value};

use crate::support::*;

#[test]
fn a_save_loads_in_its_own_mode() {
    let (directory, path) = scratch();
    file::to_path(&path, &events(0..3)[..]).unwrap();
    assert_eq!(file::from_path::<Vec<Event>>(&path).unwrap(), events(0..3));
    assert_eq!(file::decode_from_path::<u8>(&path).unwrap_err().kind(), ErrorKind::WrongMode);
    file::to_path(&path, &7u8).unwrap();
    assert_eq!(file::from_path::<u8>(&path).unwrap(), 7);
    file::encode_to_path(&path, &7u8).unwrap();
    assert_eq!(file::decode_from_path::<u8>(&path).unwrap(), 7);
    file::encode_to_path(&path, "text").unwrap();
    assert_eq!(file::decode_from_path::<String>(&path).unwrap(), "text");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[test]
fn a_save_may_pass_the_block_limit() {
    let ((_directory, path), text) = (scratch(), "x".repeat(5000));
    for &compression in COMPRESSIONS {
        let config = Config::new().max_block_size(1000).compression(compression);
        config.encode_to_path(&path, &text).unwrap();
        assert_eq!(config.decode_from_path::<String>(&path).unwrap(), text);
        config.to_path(&path, &text).unwrap();
        assert_eq!(config.from_path::<String>(&path).unwrap(), text);
    }
}

#[test]
fn a_save_has_the_depth_and_the_memory_of_its_bare_message() {
    let ((_directory, path), mut random) = (scratch(), numbers(11));
    let mut refusals = 0;
    for _ in 0..60 {
        let text = Value::from("x".repeat(random() as usize % 200));
        let value = (0..random() % 6).fold(text, |inner, _| Value::from(vec![inner]));
        let options = Options::new().max_depth(random() as usize % 8);
        let Ok(bare) = options.to_vec(&value) else { continue };
        Config::new().options(options).to_path(&path, &value).unwrap();

        let least = (0..).find(|&it| options.max_alloc(it).from_slice::<Value>(&bare).is_ok());
        let load =
            |bytes| Config::new().options(options.max_alloc(bytes)).from_path::<Value>(&path);
        assert_eq!(load(least.unwrap()).unwrap(), value);
        refusals += usize::from(load(least.unwrap() / 2).is_err());
    }
    assert!(refusals > 20);

    let (value, options) = (vec![vec!["deep".to_owned()]], Options::new().max_depth(2));
    let bare = options.encode(&value).unwrap();
    let opens = |bytes| options.max_alloc(bytes).decode::<Vec<Vec<String>>>(&bare).is_ok();
    let config = Config::new().options(options.max_alloc((0..).find(|&it| opens(it)).unwrap()));
    config.encode_to_path(&path, &value).unwrap();
    assert_eq!(config.decode_from_path::<Vec<Vec<String>>>(&path).unwrap(), value);
}

#[test]
fn a_large_value_loads_on_any_thread_that_decodes_its_bare_message() {
    type Large = (u32, [u8; 1 << 17]);
    let ((_directory, path), value) = (scratch(), Box::<Large>::new((7, [3; 1 << 17])));
    let bare = surp::encode(&value).unwrap();
    file::encode_to_path(&path, &value).unwrap();

    let works_on = |stack_size, read: &(dyn Fn() -> bool + Sync)| {
        let thread = std::thread::Builder::new().stack_size(stack_size);
        std::thread::scope(|scope| thread.spawn_scoped(scope, read).unwrap().join().unwrap())
    };
    let sizes = (16..64).map(|steps| steps << 16);
    let enough =
        Vec::from_iter(sizes.filter(|&it| works_on(it, &|| surp::decode::<Large>(&bare).is_ok())));
    assert!(!enough.is_empty());
    for size in enough {
        assert!(works_on(size, &|| file::decode_from_path::<Large>(&path).is_ok()), "{size}");
    }
}

#[test]
fn only_a_whole_file_of_one_record_loads() {
    let (_directory, path) = scratch();
    file::to_path(&path, "saved").unwrap();
    let whole = fs::read(&path).unwrap();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 1;
        for damaged in [&whole[..at], &flipped] {
            fs::write(&path, damaged).unwrap();
            assert!(file::from_path::<String>(&path).is_err());
        }
    }
    for blocks in [0, 1] {
        fs::write(&path, file_of(blocks, Compression::None)).unwrap();
        assert_eq!(file::from_path::<Event>(&path).unwrap_err().kind(), ErrorKind::InvalidLength);
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (directory, path) = scratch();
    let link = directory.path().join("link");
    symlink("events.surp", &link).unwrap();
    file::to_path(&link, &1).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    file::to_path(&link, &2).unwrap();

    assert_eq!(file::from_path::<u8>(&path).unwrap(), 2);
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(file::to_path(&directory, &3).unwrap_err().kind(), ErrorKind::Io);
}

/// This test runs again as the child, which saves until it is killed or its disk is full.
#[cfg(unix)]
#[test]
fn a_kill_or_a_full_disk_leaves_a_whole_save() {
    use std::process::{Command, Stdio};
    use std::time::Duration;
    use std::{env, thread};

    let load = |path| file::decode_from_path::<Vec<u8>>(path).unwrap();
    if let Some(path) = env::var_os("SURP_TEST_SAVE") {
        return (1..=255u8).for_each(|it| file::encode_to_path(&path, &vec![it; 1 << 20]).unwrap());
    }
    let (directory, path) = scratch();
    let start = |setup: &str| {
        file::encode_to_path(&path, &vec![0u8; 1 << 20]).unwrap();
        let script = format!("{setup} exec \"$0\" a_kill_or_a_full_disk");
        let mut child = Command::new("sh");
        child.args(["-c", &script]).arg(env::current_exe().unwrap()).env("SURP_TEST_SAVE", &path);
        child.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    assert!(!start("trap '' XFSZ; ulimit -f 100;").wait().unwrap().success());
    assert!(load(&path) == [0; 1 << 20]);
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);

    for delay in 0..8 {
        let mut child = start("");
        while load(&path)[0] == 0 && child.try_wait().unwrap().is_none() {}
        thread::sleep(Duration::from_millis(delay));
        child.kill().and_then(|()| child.wait()).unwrap();
        let save = load(&path);
        assert!(save[0] > 0 && save == vec![save[0]; 1 << 20]);
    }
}
