//! The standard library's wrappers, collections and strings.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, LinkedList};
use std::ffi::{CStr, CString};
use std::num::{Saturating, Wrapping};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use surp::ErrorKind;

use crate::support::{refuses, stored_as, unwritable};

#[test]
fn wrappers_are_what_they_hold() {
    stored_as(&[Wrapping(1u8), Wrapping(255)], &[1u8, 255]);
    stored_as(
        &[Some(Reverse(None)), None, Some(Reverse(Some(1u8)))],
        &[Some(None), None, Some(Some(1u8))],
    );
    let lists = [vec![], vec![-1i32, 7], Vec::from_iter(0..300)];
    stored_as(&lists.clone().map(|list| Vec::from_iter(list.into_iter().map(Saturating))), &lists);
}

#[test]
fn linked_lists_and_heaps_are_lists() {
    stored_as(&[LinkedList::new(), LinkedList::from([3u8, 1])], &[vec![], vec![3u8, 1]]);
    let heap: BinaryHeap<u8> = surp::decode(&surp::encode(&[1u8, 9, 4]).unwrap()).unwrap();
    let heap: BinaryHeap<u8> = surp::decode(&surp::encode(&heap).unwrap()).unwrap();
    assert_eq!(heap.into_sorted_vec(), [1, 4, 9]);
}

#[test]
fn a_bound_is_an_enum() {
    #[derive(surp::Encode)]
    enum Twin {
        #[surp(id = 0)]
        Unbounded,
        #[surp(id = 1)]
        Included(u8),
        #[surp(id = 2)]
        Excluded(u8),
    }
    stored_as(
        &[Bound::Unbounded, Bound::Included(1u8), Bound::Excluded(2)],
        &[Twin::Unbounded, Twin::Included(1), Twin::Excluded(2)],
    );
}

#[test]
fn tuples_reach_sixteen() {
    #[derive(surp::Encode)]
    struct Twin(u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8);
    let n = |n: u8| n;
    stored_as(
        &[(
            n(0),
            n(1),
            n(2),
            n(3),
            n(4),
            n(5),
            n(6),
            n(7),
            n(8),
            n(9),
            n(10),
            n(11),
            n(12),
            n(13),
            n(14),
            n(15),
        )],
        &[Twin(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)],
    );
}

#[test]
fn paths_are_text() {
    let texts = ["", "saves/é.surp"];
    stored_as(&texts.map(PathBuf::from), &texts);
    let bytes = surp::encode(Path::new("a/b")).unwrap();
    assert_eq!(surp::decode::<&Path>(&bytes).unwrap(), Path::new("a/b"));
    assert_eq!(&*surp::decode::<Box<Path>>(&bytes).unwrap(), Path::new("a/b"));
    assert!(matches!(surp::decode::<Cow<Path>>(&bytes).unwrap(), Cow::Borrowed(_)));
    assert_eq!(surp::encode(&format_args!("a/{}", 'b')).unwrap(), bytes);
}

#[test]
fn c_strings_are_bytes_without_a_nul() {
    stored_as(&[c"", c"a\xff"].map(CStr::to_owned), &[vec![], b"a\xff".to_vec()]);
    refuses::<CString, _>(b"a".to_vec(), b"a\0b".to_vec(), ErrorKind::InvalidValue);
}

#[cfg(unix)]
#[test]
fn an_os_string_keeps_any_bytes_and_a_path_does_not() {
    use std::ffi::OsString;
    use std::os::unix::ffi::OsStringExt;

    type Twin = Result<Vec<u8>, Vec<u16>>;
    let odd = OsString::from_vec(vec![b'a', 0xff]);
    stored_as(std::slice::from_ref(&odd), &[Twin::Ok(vec![b'a', 0xff])]);
    let from_windows = surp::encode(&Twin::Err("é".encode_utf16().collect())).unwrap();
    assert_eq!(surp::decode::<OsString>(&from_windows).unwrap(), "é");
    refuses::<OsString, Twin>(Err(vec![97]), Err(vec![0xd800]), ErrorKind::InvalidValue);
    assert!(surp::encode(&PathBuf::from(odd)).unwrap_err().message().contains("not UTF-8"));
}

#[test]
fn views_and_schemas_take_them() {
    #[derive(surp::Encode, surp::Decode, surp::View)]
    struct Job {
        path: PathBuf,
        tries: std::sync::Mutex<u8>,
        steps: LinkedList<u8>,
        until: Bound<u8>,
        name: Cow<'static, Path>,
    }
    let (path, name) = (PathBuf::from("a"), Path::new("b").into());
    let job = Job { path, tries: 3.into(), steps: [4, 5].into(), until: Bound::Excluded(6), name };
    let bytes = surp::encode(&job).unwrap();
    let view = surp::view::<Job>(&bytes).unwrap();
    assert_eq!((view.path().unwrap(), view.name().unwrap()), (job.path, job.name));
    assert_eq!(view.tries().unwrap().into_inner().unwrap(), 3);
    assert_eq!(view.steps().unwrap().get(1).unwrap(), 5);
    assert_eq!(view.until().unwrap(), job.until);
    let schema = surp::Schema::of::<(Job, CString, std::ffi::OsString)>();
    assert_eq!(schema.to_string().parse::<surp::Schema>().unwrap(), schema);
}

#[test]
fn an_exhausted_range_is_not_written_as_one_that_has_an_item() {
    let mut range = 1..=2u8;
    range.next();
    stored_as(&[range.clone()], &[(2u8, 2u8)]);
    range.next();
    unwritable(2..=2, range);
}
