//! Views allocate nothing to read a number or text.

use surp::{Decode, Encode, Options, View};

use crate::measure;

#[derive(Encode, Decode, View)]
struct Row {
    number: i64,
    ratio: f32,
    text: String,
    note: Option<String>,
    run: Vec<u16>,
    children: Vec<(bool, String)>,
    kind: Kind,
}

#[derive(Encode, Decode, View)]
enum Kind {
    Plain,
    Sized(u128),
}

fn row(n: u16) -> Row {
    Row {
        number: -i64::from(n),
        ratio: n.into(),
        text: format!("a text that recurs {}", n % 9),
        note: n.is_multiple_of(2).then(|| n.to_string()),
        run: vec![n; 3],
        children: vec![(true, n.to_string()); 2],
        kind: if n % 4 == 1 { Kind::Plain } else { Kind::Sized(n.into()) },
    }
}

#[test]
fn reading_numbers_and_text_allocates_nothing() {
    for (len, dedup) in [(1, false), (601, false), (601, true)] {
        let bytes =
            Options::new().dedup(dedup).encode(&(0..len).map(row).collect::<Vec<_>>()).unwrap();
        let (last, expected) = (len - 1, row(len - 1));
        let (result, usage) = measure(|| -> surp::Result<()> {
            let view = surp::view::<Vec<Row>>(&bytes)?.get(last.into())?;
            assert_eq!((view.number()?, view.ratio()?), (expected.number, expected.ratio));
            assert_eq!((view.text()?, view.note()?), (&*expected.text, expected.note.as_deref()));
            assert_eq!(view.run()?.get(2)?, last);
            assert_eq!(view.children()?.get(1)?, (true, &*expected.children[1].1));
            assert!(matches!(view.kind()?, KindView::Sized(size) if size._0()? == last.into()));
            Ok(())
        });
        result.unwrap();
        assert_eq!(usage.calls, 0);
    }
}

#[test]
fn a_column_allocates_for_one_block_however_long_its_list() {
    let usage = |len: u16| {
        let bytes = surp::encode(&(0..len).map(row).collect::<Vec<_>>()).unwrap();
        let rows = surp::view::<Vec<Row>>(&bytes).unwrap();
        let (count, usage) =
            measure(|| rows.column(|row| row.text()).map_while(Result::ok).count());
        assert_eq!(count, usize::from(len));
        usage
    };
    assert_eq!(usage(256), usage(5000));
}
