//! Checks a type against the text of its file in `vectors/`. `checks/platforms` includes this too.

use saeb::{AeadInOut, KeyInit};

const LONGEST_FIELD: usize = 400;

/// Whether `A` passes every case in `file`, of which there must be some.
pub fn pass<A: AeadInOut + KeyInit>(file: &[u8]) -> bool {
    let mut cases = file
        .split(|&byte| byte == b'\n')
        .filter(|line| !matches!(line, [] | [b'#', ..]))
        .peekable();
    cases.peek().is_some() && cases.all(|line| passes::<A>(line) == Some(true))
}

/// Decodes the hex of `field` into `memory`. The `-` of an empty field is half a byte, so nothing.
fn decode<'m>(field: &[u8], memory: &'m mut [u8]) -> Option<&'m mut [u8]> {
    let digit = |digit: u8| (digit & 0xf) + 9 * (digit >> 6);
    let bytes = memory.get_mut(..field.len() / 2)?;
    for (byte, &[high, low]) in bytes.iter_mut().zip(field.as_chunks().0) {
        *byte = digit(high) << 4 | digit(low);
    }
    Some(bytes)
}

fn passes<A: AeadInOut + KeyInit>(line: &[u8]) -> Option<bool> {
    let mut memory = [[0; LONGEST_FIELD]; 7];
    let [spare, memory @ ..] = &mut memory;
    let mut fields =
        line.split(|&byte| byte == b' ').zip(memory).map(|(field, memory)| decode(field, memory));
    let cipher = A::new_from_slice(fields.next()??).ok()?;
    let nonce = (&*fields.next()??).try_into().ok()?;
    let (header, message, ciphertext, tag) =
        (fields.next()??, fields.next()??, fields.next()??, fields.next()??);

    let buffer = spare.get_mut(..message.len())?;
    buffer.iter_mut().zip(&*message).for_each(|(place, byte)| *place = *byte);
    let mut computed = cipher.encrypt_inout_detached(nonce, header, buffer.into()).ok()?;
    let sealed = buffer == ciphertext && computed[..] == *tag;

    *computed.first_mut()? ^= 1;
    let refused = cipher.decrypt_inout_detached(nonce, header, buffer.into(), &computed).is_err();
    *computed.first_mut()? ^= 1;
    cipher.decrypt_inout_detached(nonce, header, buffer.into(), &computed).ok()?;
    Some(sealed && refused && buffer == message)
}
