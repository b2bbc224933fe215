//! A scanner finds in every message what serde does.

use surp::scan::{Scanner, Token};
use surp::{ErrorKind, Mode, Options, Value};

use crate::support::{messages, names};

fn scan(message: &[u8], options: &Options) -> surp::Result<Value> {
    let mut scanner = Scanner::new(message, options)?;
    let value = scanner.value().and_then(|token| tree(&mut scanner, token))?;
    scanner.end().map(|()| value)
}

fn tree<'de>(scanner: &mut Scanner<'de>, token: Token<'de>) -> surp::Result<Value> {
    Ok(match token {
        Token::Null => Value::Null,
        Token::Bool(value) => value.into(),
        Token::U64(value) => value.into(),
        Token::I64(value) => value.into(),
        Token::U128(value) => value.into(),
        Token::I128(value) => value.into(),
        Token::F32(value) => value.into(),
        Token::F64(value) => value.into(),
        Token::Str(text) | Token::Shared(text) => text.into(),
        Token::Bytes(bytes) => Value::Bytes(bytes.into()),
        Token::List(mut list) => {
            let mut items = Vec::new();
            while let Some(token) = scanner.item(&mut list)? {
                items.push(tree(scanner, token)?);
            }
            Value::List(items.into())
        }
        Token::Map(mut map) => {
            let (mut keys, mut entries) = (scanner.keys(&map).to_vec().into_iter(), Vec::new());
            while let Some(key) = match keys.next() {
                Some(key) => Some(Token::Str(key)),
                None => scanner.pair(&mut map)?,
            } {
                let (key, token) = (tree(scanner, key)?, scanner.value()?);
                entries.push((key, tree(scanner, token)?));
            }
            Value::Map(entries.into())
        }
        other => panic!("{other:?}"),
    })
}

fn without_some(value: Value) -> Value {
    match value {
        Value::Some(inner) => without_some(*inner),
        Value::List(items) => Value::List(items.into_iter().map(without_some).collect()),
        Value::Map(entries) => Value::Map(
            entries.into_iter().map(|(key, it)| (without_some(key), without_some(it))).collect(),
        ),
        scalar => scalar,
    }
}

#[test]
fn every_message_and_each_change_to_a_short_one_scans_as_it_deserializes() {
    let agree = |message: &[u8]| {
        let expected = surp::from_slice(message).map(without_some);
        assert_eq!(scan(message, &Options::new()).ok(), expected.ok(), "{message:02x?}");
    };
    let all = names(".messages").into_iter().flat_map(|name| messages(&name));
    let all = Vec::from_iter(all.filter(|it| Mode::of(it).unwrap() == Mode::SelfDescribing));
    assert!(all.len() > 100);
    for message in all {
        agree(&message);
        for at in (0..message.len()).filter(|_| message.len() < 64) {
            for bit in 0..8 {
                let mut changed = message.clone();
                changed[at] ^= 1 << bit;
                agree(&changed);
            }
        }
    }
}

#[test]
fn limits_hold() {
    let message = surp::to_vec(&[[true; 32]; 32]).unwrap();
    let kind = |options| scan(&message, &options).map(drop).map_err(|error| error.kind());
    assert_eq!(kind(Options::new().max_depth(2)), Ok(()));
    assert_eq!(kind(Options::new().max_depth(1)), Err(ErrorKind::DepthLimit));
    assert_eq!(kind(Options::new().max_alloc(5000)), Err(ErrorKind::MemoryLimit));
}

#[test]
fn a_look_ahead_leaves_no_trace_and_a_stored_text_is_shared() {
    let message = Options::new().dedup(true).to_vec(&["said twice"; 2]).unwrap();
    let mut scanner = Scanner::new(&message, &Options::new().max_depth(1)).unwrap();
    assert!(matches!(scanner.look_ahead(Scanner::value), Ok(Token::List(_))));

    let Ok(Token::List(mut list)) = scanner.value() else { panic!() };
    let items = [(); 3].map(|()| scanner.item(&mut list).unwrap());
    let [Some(Token::Shared(first)), Some(Token::Shared(second)), None] = items else { panic!() };
    assert!(std::ptr::eq(first, second));
}
