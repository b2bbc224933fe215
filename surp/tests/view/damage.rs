//! Damaged messages give errors or other values, and never a panic.

use surp::view::Editor;
use surp::{Options, Result, Schema, View};

use crate::support::*;

/// Each byte changed in several ways, and each cut with the message's length mended to match.
fn damaged(bytes: &[u8], masks: impl Iterator<Item = u8> + Clone) -> impl Iterator<Item = Vec<u8>> {
    let changes = (0..bytes.len()).flat_map(move |at| {
        masks.clone().map(move |mask| {
            let mut changed = bytes.to_vec();
            changed[at] ^= mask;
            changed
        })
    });
    let content = &bytes[2 + bytes[1..].iter().take_while(|&&byte| byte >= 0x80).count()..];
    let cuts = (0..content.len())
        .map(|len| [&[bytes[0], len as u8 | 0x80, (len >> 7) as u8], &content[..len]].concat());
    changes.chain(cuts).chain((0..bytes.len()).map(|len| bytes[..len].to_vec()))
}

/// A failed edit changes nothing, and one that succeeds keeps a sound message sound.
fn check_edit<T: for<'a> View<'a>>(
    bytes: &[u8],
    is_sound: bool,
    edit: impl Fn(&mut Editor<'_, T>) -> Result<()>,
) {
    let mut edited = bytes.to_vec();
    match edit(&mut surp::edit(&mut edited)) {
        Ok(()) => assert!(!is_sound || surp::decode::<T>(&edited).is_ok(), "{bytes:02x?}"),
        Err(_) => assert_eq!(edited, bytes),
    }
}

#[test]
fn every_kind_of_column() {
    let (schema, new) = (Schema::of::<[Row]>(), row(77));
    for len in [1, 4] {
        let original =
            Options::new().dedup(true).encode(&[row(2), row(3), row(2), row(6)][..len]).unwrap();
        for bytes in damaged(&original, [1, 2, 0x10, 0x80, 0xFF].into_iter()) {
            let decoded = surp::decode::<Vec<Row>>(&bytes);
            let viewed: Result<Vec<Row>> = surp::view::<Vec<Row>>(&bytes)
                .and_then(|list| list.iter().map(|row| read_row(row?)).collect());
            if let Ok(decoded) = &decoded {
                assert_eq!(encoded(decoded), encoded(&viewed.unwrap()), "{bytes:02x?}");
            }
            _ = schema.decode(&bytes);

            let check = |edit: &dyn Fn(&mut Editor<'_, Vec<Row>>) -> Result<()>| {
                check_edit(&bytes, decoded.is_ok(), edit)
            };
            check(&|editor| editor.set(|rows| rows.at(len - 1), &new));
            check(&|editor| editor.set(|rows| rows.at(len - 1).signed(), &-99_500));
            check(&|editor| editor.set(|rows| rows.at(len - 1).children().at(0).label(), "é"));
            check(&|editor| editor.update_each(|rows| rows, |row| row.shape(), |_| Shape::Dot));
        }
    }
}

#[test]
fn every_value_of_every_byte_of_nested_blocks() {
    type Lists = Vec<Vec<Child>>;
    let original =
        encoded(&[250, 9].map(|len| vec![Child { count: 3, label: String::new() }; len]));
    for bytes in damaged(&original, 1..=255) {
        let decoded = surp::decode::<Lists>(&bytes);
        let counts: Result<Vec<u32>> = surp::view::<Lists>(&bytes)
            .and_then(|lists| lists.get(1)?.column(|child| child.count()).collect());
        if let Ok([_, second, ..]) = decoded.as_deref() {
            assert!(second.iter().map(|child| child.count).eq(counts.unwrap()));
        }
        check_edit::<Lists>(&bytes, decoded.is_ok(), |editor| {
            editor.set(|lists| lists.at(1).at(8).label(), "longer")
        });
        check_edit::<Lists>(&bytes, decoded.is_ok(), |editor| {
            editor.update_each(|lists| lists.at(1), |child| child.count(), |n| n / 2)
        });
    }
}
