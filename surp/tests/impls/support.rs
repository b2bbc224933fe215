//! Compares a type with the plain twin that it is stored as.

use surp::{DecodeOwned, Encode, ErrorKind};

/// `values` have the bytes of `twins`, and read back from them: alone, in a column of more than
/// one block, and over old values.
#[track_caller]
pub fn stored_as<T: Encode + DecodeOwned, U: Encode>(values: &[T], twins: &[U]) {
    assert_eq!(values.len(), twins.len());
    let mut old: T = surp::decode(&surp::encode(&twins[twins.len() - 1]).unwrap()).unwrap();
    for (value, twin) in values.iter().zip(twins) {
        let bytes = surp::encode(twin).unwrap();
        assert_eq!(surp::encode(value).unwrap(), bytes);
        assert_eq!(surp::encode(&surp::decode::<T>(&bytes).unwrap()).unwrap(), bytes);
        surp::decode_into(&bytes, &mut old).unwrap();
        assert_eq!(surp::encode(&old).unwrap(), bytes);
    }
    let mut old: Vec<(T,)> = Vec::new();
    for first in 0..2 {
        let bytes = column(twins, first);
        assert_eq!(column(values, first), bytes);
        surp::decode_into(&bytes, &mut old).unwrap();
        assert_eq!(surp::encode(&old).unwrap(), bytes);
    }
}

fn column<T: Encode>(samples: &[T], first: usize) -> Vec<u8> {
    let rows = samples.iter().cycle().skip(first).take(300).map(|sample| (sample,));
    surp::encode(&Vec::from_iter(rows)).unwrap()
}

/// Writing `bad` is an error, both alone and as row 70 of a column of `good`.
#[track_caller]
pub fn unwritable<T: Encode>(good: T, bad: T) {
    surp::encode(&good).unwrap();
    assert_eq!(surp::encode(&bad).unwrap_err().kind(), ErrorKind::InvalidValue);
    let rows = Vec::from_iter((0..100).map(|row| (if row == 70 { &bad } else { &good },)));
    let error = surp::encode(&rows).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidValue);
    assert!(error.path().starts_with("[70]"), "{error}");
}

/// `T` refuses `bad`, both alone and as row 70 of a column of `good`.
#[track_caller]
pub fn refuses<T: DecodeOwned, U: Encode>(good: U, bad: U, kind: ErrorKind) {
    assert_eq!(surp::decode::<T>(&surp::encode(&bad).unwrap()).err().unwrap().kind(), kind);
    let rows = Vec::from_iter((0..100).map(|row| (if row == 70 { &bad } else { &good },)));
    let error = surp::decode::<Vec<(T,)>>(&surp::encode(&rows).unwrap()).err().unwrap();
    assert_eq!(error.kind(), kind);
    assert!(error.path().starts_with("[70]"), "{error}");
}
