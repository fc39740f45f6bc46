//! A sealed file is a `GcmSiv256` stream of `aead-envelope`, with an empty context.

use crate::{Result, gsivstr1};
use aead_envelope::stream::{Error, GcmSiv256, Reader, Writer};
use std::io::{self, Read, Write};
use zeroize::Zeroizing;

/// As `io::copy`, but in pieces that the cipher takes without a copy, and it wipes its buffer.
fn copy(mut input: impl Read, mut output: impl Write) -> io::Result<()> {
    let mut buffer = Zeroizing::new(vec![0; 64 << 10]);
    loop {
        match input.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(len) => output.write_all(&buffer[..len])?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

pub(crate) fn seal(key: &[u8; 32], input: impl Read, output: impl Write) -> Result<()> {
    let mut writer = Writer::<GcmSiv256, _>::new(key.into(), b"", output)?;
    copy(input, &mut writer)?;
    writer.finish()?;
    Ok(())
}

pub(crate) fn open(key: &[u8; 32], mut input: impl Read, output: impl Write) -> Result<()> {
    let mut start = Vec::new();
    gsivstr1::read_up_to(&mut input, gsivstr1::MAGIC.len(), &mut start)?;
    if start == gsivstr1::MAGIC {
        return gsivstr1::open(key, input, output);
    }
    // The header looks random, so a file that was never sealed cannot be told from these two cases.
    let explain = |error: io::Error| match error.downcast::<Error>() {
        Ok(Error::WrongKey) => "wrong key, a damaged header, or not a sealed stream".into(),
        Ok(error) => format!("{error}, or this is not a sealed stream"),
        Err(error) => error.to_string(),
    };
    let reader = Reader::<GcmSiv256, _>::new(key.into(), b"", start.chain(input));
    Ok(copy(reader.map_err(explain)?, output)?)
}
