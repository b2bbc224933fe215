//! Values that can change behind a shared reference.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex, RwLock};

use surp::file::{Config, Reader, SchemaWriter};
use surp::{Decode, Encode, ErrorKind};

use crate::support::stored_as;

#[test]
fn they_are_what_they_hold() {
    let twins = [1u8, 200];
    stored_as(&twins.map(Cell::new), &twins);
    stored_as(&twins.map(RefCell::new), &twins);
    stored_as(&twins.map(AtomicU8::new), &twins);
    stored_as(&twins.map(RwLock::new), &twins);
    let options = [None, Some(None), Some(Some(1u8))];
    stored_as(&options.map(|option| option.map(Mutex::new)), &options);
}

#[test]
fn a_weak_pointer_is_an_option_that_reads_as_dangling() {
    let strong = Rc::new(7u8);
    let bytes = surp::encode(&Rc::downgrade(&strong)).unwrap();
    assert_eq!(surp::decode::<Option<u8>>(&bytes).unwrap(), Some(7));
    assert!(surp::decode::<Weak<u8>>(&bytes).unwrap().upgrade().is_none());
}

#[test]
fn a_borrowed_cell_is_an_error() {
    let cells = vec![RefCell::new(1u8); 100];
    let (_shared, _exclusive) = (cells[3].borrow(), cells[70].borrow_mut());
    let error = surp::encode(&cells).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::InvalidValue, "[70]"));
}

#[test]
fn a_poisoned_lock_is_an_error_until_it_is_decoded_into() {
    let mut locks = Vec::from_iter((0..100u8).map(Mutex::new));
    _ = std::panic::catch_unwind(|| {
        let _guard = locks[70].lock();
        panic!("poisons the lock");
    });
    let error = surp::encode(&locks).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::InvalidValue, "[70]"));
    surp::decode_into(&surp::encode(&5u8).unwrap(), &mut locks[70]).unwrap();
    assert_eq!(*locks[70].lock().unwrap(), 5);
}

#[test]
fn rows_can_share_a_lock_and_hold_each_other() {
    #[derive(Encode)]
    struct Node(u8, Option<Arc<Mutex<Node>>>);
    #[derive(Decode, Debug, PartialEq)]
    struct Plain(u8, Option<Box<Plain>>);

    let node = |number, next| Arc::new(Mutex::new(Node(number, next)));
    let read = |nodes: &[_]| surp::decode::<Vec<Plain>>(&surp::encode(nodes).unwrap()).unwrap();
    let leaf = node(9, None);
    assert_eq!(read(&vec![leaf.clone(); 300]), Vec::from_iter((0..300).map(|_| Plain(9, None))));

    let parents = (0..99).map(|number| node(number, Some(leaf.clone())));
    let expected = (0..99).map(|number| Plain(number, Some(Box::new(Plain(9, None)))));
    assert_eq!(
        read(&Vec::from_iter(parents.chain([leaf.clone()]))),
        Vec::from_iter(expected.chain([Plain(9, None)]))
    );
}

#[test]
fn no_lock_is_held_while_waiting_for_another() {
    let locks = Vec::from_iter((0..100u8).map(Mutex::new));
    std::thread::scope(|scope| {
        let last = locks[99].lock().unwrap();
        let writer = scope.spawn(|| surp::encode(&locks).unwrap());
        std::thread::sleep(std::time::Duration::from_millis(50));
        drop((locks[0].lock().unwrap(), last));
        let numbers: Vec<u8> = surp::decode(&writer.join().unwrap()).unwrap();
        assert_eq!(numbers, Vec::from_iter(0..100));
    });
}

#[test]
fn a_file_stores_each_record_as_it_was_when_written() {
    fn check<T: Encode>(record: T, set: fn(&T, u8)) {
        let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
        for number in 0..3 {
            set(&record, number);
            writer.write(&record).unwrap();
        }
        let file = writer.finish().unwrap();
        let records = Reader::new(&file[..], Config::new()).decode::<u8>();
        assert_eq!(Vec::from_iter(records.map(Result::unwrap)), [0, 1, 2]);
    }
    check(Cell::new(0), Cell::set);
    check(RefCell::new(0), |cell, number| *cell.borrow_mut() = number);
    check(Mutex::new(0), |lock, number| *lock.lock().unwrap() = number);
    check(AtomicU8::new(0), |atomic, number| atomic.store(number, Ordering::Relaxed));
}

#[test]
fn shared_rows_keep_their_unknown_fields() {
    #[derive(Encode, Decode)]
    struct Old(u8, #[surp(unknown)] surp::Unknown);

    let shared = |bytes: Vec<u8>| Arc::new(Mutex::new(surp::decode::<Old>(&bytes).unwrap()));
    let rows = [shared(surp::encode(&(1u8,)).unwrap()), shared(surp::encode(&(2u8, 3u8)).unwrap())];
    let bytes = surp::encode(&Vec::from_iter(rows.iter().cycle().take(100))).unwrap();
    let read: Vec<(u8, Option<u8>)> = surp::decode(&bytes).unwrap();
    assert_eq!(read, [(1, None), (2, Some(3))].repeat(50));
}
