//! What keys and keysets as text have in common.

use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};

/// Some editors put a byte order mark first.
pub(crate) fn without_byte_order_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// Decodes either alphabet, padded or not, as the JSON form of protocol buffers requires. Returns
/// the length. An `output` as long as `text` is always enough.
pub(crate) fn decode_base64(text: &str, output: &mut [u8]) -> Option<usize> {
    let text = text.trim_end_matches('=');
    let standard = Base64Unpadded::decode(text, output).map(<[u8]>::len);
    standard.or_else(|_| Base64UrlUnpadded::decode(text, output).map(<[u8]>::len)).ok()
}
