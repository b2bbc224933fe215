//! Makes messages of the fuzzer's bytes, and damages sound ones.

use surp::{Mode, Options};

/// What reading the fuzzer's bytes may cost. Well under the defaults, so that whatever is read
/// within these limits can be written and read again within [`ROOMY`].
pub const TIGHT: Options = ROOMY.max_alloc(1 << 20).max_depth(48);

/// The default limits, but for the stack: a sanitizer makes frames several times larger.
pub const ROOMY: Options = Options::new().max_stack(6 << 20);

/// Puts a header and the right length before `content`.
pub fn frame(mode: Mode, is_compact: bool, content: &[u8]) -> Vec<u8> {
    let header = if mode == Mode::Schema { 0x8c } else { 0x88 | u8::from(is_compact) };
    let mut message = vec![header];
    let mut len = content.len();
    while len >= 0x80 {
        message.push(len as u8 | 0x80);
        len >>= 7;
    }
    message.push(len as u8);
    message.extend_from_slice(content);
    message
}

/// What follows the header and the length of a sound message.
pub fn content(message: &[u8]) -> &[u8] {
    let padding = message[1..].iter().take_while(|&&byte| byte >= 0x80).count();
    &message[2 + padding..]
}

/// Changes, clears, drops, repeats or moves some of `bytes`.
pub fn damage(bytes: &mut Vec<u8>, &[action, a, b, c, d]: &[u8; 5]) {
    let at = usize::from(u16::from_le_bytes([a, b])) % (bytes.len() + 1);
    let end = bytes.len().min(at + usize::from(u16::from_le_bytes([c, d])));
    match action % 8 {
        0 => bytes[at..end].fill(0),
        1 => drop(bytes.drain(at..end)),
        2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        3 => bytes[at..].rotate_left(end - at),
        4 => bytes[at..].iter_mut().take(1).for_each(|byte| *byte = c),
        _ => bytes[at..].iter_mut().take(1).for_each(|byte| *byte ^= c),
    }
}
