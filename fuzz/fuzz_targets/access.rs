//! Reads and changes parts of sound and damaged messages, and compares with a full decode.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use surp::view::{Editor, ListView};
use surp::{ErrorKind, Mode, Options, Result, Schema, Value, View};
use surp_fuzz::assert_same;
use surp_fuzz::draw::Dice;
use surp_fuzz::message::{ROOMY, TIGHT, content, damage, frame};
use surp_fuzz::row::{Extra, ExtraView, Row, RowView, Shape, ShapeView};

static SCHEMA: LazyLock<Schema> = LazyLock::new(Schema::of::<Vec<Row>>);

fuzz_target!(|input: &[u8]| {
    let dice = &mut Dice::new(input);
    match dice.below(4) {
        0 => check_paths(dice),
        1 => check_views(dice),
        2 => check_edits(dice),
        _ => check_schemas(dice.rest()),
    }
});

/// The message itself half of the time, and otherwise a damaged copy with the right length.
fn maybe_damaged(message: Vec<u8>, dice: &mut Dice<'_>) -> Vec<u8> {
    let faults = dice.below(6).saturating_sub(2);
    if faults == 0 {
        return message;
    }
    let mut content = content(&message).to_vec();
    (0..faults).for_each(|_| damage(&mut content, &std::array::from_fn(|_| dice.byte())));
    frame(Mode::of(&message).unwrap(), false, &content)
}

fn check_paths(dice: &mut Dice<'_>) {
    let options = ROOMY.dedup(dice.draw());
    let mut tree: Value = dice.draw();
    let mut bytes = maybe_damaged(options.to_vec(&tree).unwrap(), dice);
    let is_sound = TIGHT.from_slice(&bytes).map(|decoded| tree = decoded).is_ok();

    for _ in 0..=dice.below(3) {
        let (mut path, new, before) = (String::new(), dice.draw::<Value>(), bytes.clone());
        let place = walk(&mut tree, &mut path, dice);
        let found = if is_sound { ROOMY } else { TIGHT }.get::<Value>(&bytes, &path);
        let result = if is_sound { ROOMY } else { TIGHT }.set(&mut bytes, &path, &new);
        assert!(result.is_ok() || bytes == before);
        if is_sound {
            assert_eq!(found.unwrap(), *place, "{path}");
            result.unwrap();
            *place = new;
            assert_eq!(ROOMY.from_slice::<Value>(&bytes).unwrap(), tree, "{path}");
        }
    }

    let (path, before) = (String::from_utf8_lossy(dice.rest()), bytes.clone());
    let found = TIGHT.get::<Value>(&bytes, &path);
    match TIGHT.set(&mut bytes, &path, &7) {
        Ok(()) if is_sound => assert_eq!(ROOMY.get::<u8>(&bytes, &path).unwrap(), 7),
        Ok(()) => {}
        Err(error) => {
            assert_eq!(bytes, before);
            assert!(found.is_err() || !is_sound || error.kind() == ErrorKind::MemoryLimit);
        }
    }
}

/// Goes some way down `tree`, and spells the way in `path`.
fn walk<'t>(tree: &'t mut Value, path: &mut String, dice: &mut Dice<'_>) -> &'t mut Value {
    let step = match &*tree {
        _ if dice.below(8) == 7 => None,
        Value::List(items) if !items.is_empty() => {
            let index = dice.below(items.len());
            Some((index, format!("[{index}]")))
        }
        Value::Map(entries) if !entries.is_empty() => {
            let key = &entries[dice.below(entries.len())].0;
            let first = entries.iter().position(|(other, _)| other == key);
            let text = key.as_str().map(|text| format!("[{text:?}]"));
            first.zip(text.or(key.as_i64().map(|number| format!("[{number}]"))))
        }
        _ => None,
    };
    let Some((index, step)) = step else { return tree };
    path.push_str(&step);
    match tree {
        Value::List(items) => walk(&mut items[index], path, dice),
        Value::Map(entries) => walk(&mut entries[index].1, path, dice),
        _ => unreachable!(),
    }
}

/// A message, what it decodes to if it does, and limits that suit it.
fn rows(dice: &mut Dice<'_>) -> (Vec<u8>, Option<Vec<Row>>, Options) {
    let dedup = dice.draw();
    let bytes = ROOMY.dedup(dedup).encode(&dice.draw::<Vec<Row>>()).unwrap();
    let bytes = maybe_damaged(bytes, dice);
    let rows = TIGHT.decode(&bytes).ok();
    let options = if rows.is_some() { ROOMY } else { TIGHT };
    (bytes, rows, options.dedup(dedup))
}

fn check_views(dice: &mut Dice<'_>) {
    let (bytes, rows, options) = rows(dice);
    let bytes = bytes.into_boxed_slice();
    let named = options.decode_with_schema(&SCHEMA, &bytes);
    let Ok(list) = options.view::<Vec<Row>>(&bytes) else { return assert!(rows.is_none()) };
    let index = dice.below(list.len() + 1);
    let row = list.get(index).and_then(read_row);
    let signed: Result<Vec<_>> = list.column(|row| row.signed()).collect();
    let names: Result<Vec<_>> = list.column(|row| row.name()).collect();
    let twice: Result<Vec<_>> = list.iter().map(|row| row?.twice()).collect();

    let Some(rows) = rows else { return };
    assert_eq!(list.len(), rows.len());
    match rows.get(index) {
        Some(expected) => assert_same(&row.unwrap(), expected),
        None => assert_eq!(row.unwrap_err().kind(), ErrorKind::IndexOutOfRange),
    }
    assert!(signed.unwrap().into_iter().eq(rows.iter().map(|row| row.signed)));
    assert!(names.unwrap().into_iter().eq(rows.iter().map(|row| &row.name)));
    assert!(twice.unwrap().into_iter().eq(rows.iter().map(|row| row.twice)));
    // A typed decode only skips unknown fields, which a tree has to read.
    if ROOMY.decode::<Value>(&bytes).is_ok() {
        let named = named.unwrap();
        for (index, row) in rows.iter().enumerate() {
            assert_eq!(named[index]["name"].as_str(), Some(&*row.name));
            assert_eq!(named[index]["signed"].as_i64(), Some(row.signed));
        }
    }
}

fn all<'a, T: View<'a>, U>(list: ListView<'a, T>, read: fn(T::Ref) -> Result<U>) -> Result<Vec<U>> {
    list.iter().map(|item| read(item?)).collect()
}

fn read_row(row: RowView<'_>) -> Result<Row> {
    Ok(Row {
        small: row.small()?,
        signed: row.signed()?,
        name: row.name()?.into(),
        twice: row.twice()?,
        shape: read_shape(row.shape()?)?,
        run: all(row.run()?, Ok)?,
        words: all(row.words()?, |word| Ok(word.into()))?,
        extra: row.extra()?.map(read_extra).transpose()?.map(Box::new),
    })
}

fn read_shape(shape: ShapeView<'_>) -> Result<Shape> {
    Ok(match shape {
        ShapeView::Dot => Shape::Dot,
        ShapeView::Blank => Shape::Blank,
        ShapeView::Circle(circle) => Shape::Circle { radius: circle.radius()? },
        ShapeView::Path(path) => Shape::Path(path._0()?.into(), all(path._1()?, Ok)?),
        ShapeView::Group(group) => Shape::Group(all(group._0()?, read_shape)?),
    })
}

fn read_extra(extra: ExtraView<'_>) -> Result<Extra> {
    let grid = extra.grid()?;
    Ok(Extra {
        flags: all(extra.flags()?, Ok)?,
        bytes: all(extra.bytes()?, Ok)?,
        ids: extra.ids()?.column(|id| id).collect::<Result<_>>()?,
        wide: extra.wide()?,
        letter: extra.letter()?,
        ratio: extra.ratio()?,
        precise: all(extra.precise()?, Ok)?,
        grid: [grid.get(0)?, grid.get(1)?, grid.get(2)?],
        point: extra.point()?,
        map: extra.map()?,
        address: extra.address()?,
        tree: extra.tree()?,
    })
}

fn check_edits(dice: &mut Dice<'_>) {
    let (mut bytes, mut rows, options) = rows(dice);
    // Unknown fields can rightly stop an edit, so only one on this type's own bytes must succeed.
    let is_own = rows.as_ref().is_some_and(|rows| options.encode(rows).unwrap() == bytes);
    for _ in 0..=dice.below(4) {
        let (before, mut edited) = (bytes.clone(), rows.clone().unwrap_or_default());
        let (result, is_there) = edit(&mut options.edit(&mut bytes), &mut edited, dice);
        assert!(result.is_ok() || bytes == before);
        assert!(!is_own || result.is_ok() == is_there, "{result:?}");
        if let (Ok(()), Some(rows)) = (result, &mut rows) {
            assert_same(&ROOMY.decode(&bytes).unwrap(), &edited);
            *rows = edited;
        }
    }
}

/// Makes one change to both the message and `rows`, and says whether `rows` has such a place.
fn edit(
    editor: &mut Editor<'_, Vec<Row>>,
    rows: &mut [Row],
    dice: &mut Dice<'_>,
) -> (Result<()>, bool) {
    let (index, item) = (dice.below(rows.len().max(2) + 1), dice.draw::<u16>() % 515);
    let item = usize::from(item);

    macro_rules! set {
        ($row:ident $(.$step:ident($($argument:expr)?))*: $type:ty => $place:expr) => {{
            let new: $type = dice.draw();
            let result = editor.set(|rows| rows.at(index)$(.$step($($argument)?))*, &new);
            let place = if let Some($row) = rows.get_mut(index) { $place } else { None };
            (result, place.map(|place| *place = new).is_some())
        }};
    }
    macro_rules! shift {
        ($field:ident: $type:ty) => {{
            let first: $type = dice.draw();
            let mut carried = Clone::clone(&first);
            rows.iter_mut().for_each(|row| std::mem::swap(&mut row.$field, &mut carried));
            carried = first;
            let change = |old| std::mem::replace(&mut carried, old);
            (editor.update_each(|rows| rows, |row| row.$field(), change), true)
        }};
    }

    match dice.below(17) {
        0 => set!(row: Row => Some(row)),
        1 => set!(row.small(): u8 => Some(&mut row.small)),
        2 => set!(row.signed(): i64 => Some(&mut row.signed)),
        3 => set!(row.name(): String => Some(&mut row.name)),
        4 => set!(row.twice(): Option<Option<i16>> => Some(&mut row.twice)),
        5 => set!(row.twice().some().some(): i16 => row.twice.as_mut().and_then(Option::as_mut)),
        6 => set!(row.shape(): Shape => Some(&mut row.shape)),
        7 => set!(row.shape().as_circle().radius(): u32 => match &mut row.shape {
            Shape::Circle { radius } => Some(radius),
            _ => None,
        }),
        8 => set!(row.run(): Vec<i32> => Some(&mut row.run)),
        9 => set!(row.run().at(item): i32 => row.run.get_mut(item)),
        10 => set!(row.words().at(item): String => row.words.get_mut(item)),
        11 => set!(row.extra(): Option<Box<Extra>> => Some(&mut row.extra)),
        12 => set!(row.extra().some().bytes().at(item): u8 => {
            row.extra.as_mut().and_then(|extra| extra.bytes.get_mut(item))
        }),
        13 => set!(row.extra().some().flags().at(item): bool => {
            row.extra.as_mut().and_then(|extra| extra.flags.get_mut(item))
        }),
        14 => shift!(signed: i64),
        15 => shift!(name: String),
        _ => shift!(shape: Shape),
    }
}

/// The input is a schema's text, then a zero byte and a message's content.
fn check_schemas(input: &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == 0);
    let schema: Schema = match String::from_utf8_lossy(parts.next().unwrap_or_default()).parse() {
        Ok(schema) => schema,
        Err(error) => return assert_eq!(error.kind(), ErrorKind::InvalidSchema),
    };
    let reparsed: Schema = schema.to_string().parse().unwrap();
    assert_eq!(reparsed, schema);
    assert_eq!(reparsed.fingerprint(), schema.fingerprint());
    let (forth, back) = (schema.compare(&SCHEMA), SCHEMA.compare(&schema));
    assert_eq!(forth.changes().is_empty(), back.changes().is_empty());

    let bytes = frame(Mode::Schema, false, parts.next().unwrap_or_default());
    if TIGHT.decode_with_schema(&schema, &bytes).is_ok() {
        ROOMY.decode::<Value>(&bytes).expect("what reads with names reads without");
    }
}
