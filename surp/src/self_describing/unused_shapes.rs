//! Takes the shapes that no record has out of a message's table, so that `set` cannot grow it
//! without end.

use alloc::vec;
use alloc::vec::Vec;

use super::de::{Decoder, Run, Token};
use super::heads::{PAIRS, RECORD, RECORDS};
use crate::wire::input::Input;
use crate::wire::varint;
use crate::{Options, Result};

/// Returns the bytes that the table lost. On an error, `message` is unchanged.
pub(super) fn remove(message: &mut Vec<u8>, options: &Options) -> Result<usize> {
    let (mut decoder, mut heads) = (options.decoder(message)?, Vec::new());
    find_heads(&mut decoder, &mut heads)?;
    decoder.end()?;
    let mut numbers = vec![None; decoder.table.shapes().count()];
    heads.iter().for_each(|&(_, number)| numbers[number] = Some(0));
    numbers.iter_mut().flatten().zip(0..).for_each(|(number, next)| *number = next);

    let (mut input, mut table) = (Input { data: message, pos: decoder.body_end }, Vec::new());
    let mut shapes = numbers.iter();
    while input.remaining() > 0 {
        let (start, tag) = (input.pos, input.varint()?);
        let skip_text = |input: &mut Input<'_>, tag| input.take(tag % 2 * (tag / 2)).map(drop);
        skip_text(&mut input, tag)?;
        for _ in 0..if tag % 2 == 0 { tag / 2 } else { 0 } {
            input.varint().and_then(|tag| skip_text(&mut input, tag))?;
        }
        if tag % 2 == 1 || shapes.next() != Some(&None) {
            table.extend_from_slice(&message[start..input.pos]);
        }
    }
    let (body_end, old_len) = (decoder.body_end, message.len());
    drop(decoder);
    // A number only falls, so each head keeps its length.
    for (at, old) in heads {
        let number = numbers[old].unwrap_or(old);
        if RECORDS.inline_number(message[at]).is_some() {
            message[at] = RECORD + number as u8;
        } else {
            let len = 1 + message[at + 1..].iter().take_while(|&&byte| byte >= 0x80).count();
            varint::fill(&mut message[at + 1..][..len], number);
        }
    }
    message.splice(body_end.., table);
    Ok(old_len - message.len())
}

/// Passes over one value, and notes where each record starts and its shape's number.
fn find_heads(decoder: &mut Decoder<'_>, heads: &mut Vec<(usize, usize)>) -> Result<()> {
    let (mut start, mut token) = (decoder.input, decoder.token()?);
    while let Token::Some = token {
        (start, token) = (decoder.input, decoder.token()?);
    }
    match token {
        Token::List(mut left) => decoder.nested(|decoder| {
            while left > 0 {
                left -= match Run::is_next(&decoder.input) {
                    true => Run::read(&mut decoder.input, left)?.count,
                    false => find_heads(decoder, heads).map(|()| 1)?,
                };
            }
            Ok(())
        }),
        Token::Map(map) => decoder.nested(|decoder| {
            let (at, head) = (start.pos, start.byte()?);
            if head != PAIRS {
                heads.push((at, RECORDS.inline_number(head).map_or_else(|| start.varint(), Ok)?));
            }
            (0..map.shape.len()).try_for_each(|_| find_heads(decoder, heads))?;
            let pairs = if map.has_pairs { decoder.pair_count()? } else { 0 };
            (0..2 * pairs).try_for_each(|_| find_heads(decoder, heads))
        }),
        _ => Ok(()),
    }
}
