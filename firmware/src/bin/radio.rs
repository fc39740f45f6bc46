//! Seals and opens frames on the AES engine of an nRF52840, and tries again when that fails.
//!
//! With `BASELINE` set at build time, it calls the engine and leaves SAEB out, which shows what SAEB adds.
#![no_std]
#![no_main]

use core::hint::black_box;
use firmware::console::{check, exit};
use firmware::ecb::{self, Engine};
use saeb::Recommended;
use saeb::aead::inout::InOutBuf;
use saeb::driver::{self, AesDriver, DriverError};

include!("../reading.rs");

/// What a gateway with `Aes128Saeb` makes of the reading.
static EXPECTED_TAG: [u8; 16] = *include_bytes!(concat!(env!("OUT_DIR"), "/reading.tag"));

const IS_BASELINE: bool = option_env!("BASELINE").is_some();

type Failure = DriverError<<Engine as AesDriver>::Error>;

#[inline(never)]
fn seal(
    engine: &mut Engine,
    count: u64,
    header: &[u8],
    frame: InOutBuf<'_, '_, u8>,
) -> Result<[u8; 16], Failure> {
    if IS_BASELINE {
        return one_block(engine);
    }
    let (key, nonce) = ((&READING_KEY).into(), &count.to_be_bytes().into());
    driver::seal::<Recommended, _>(engine, key, nonce, header, frame).map(Into::into)
}

#[inline(never)]
fn open(
    engine: &mut Engine,
    count: u64,
    header: &[u8],
    frame: &mut [u8],
    tag: &[u8; 16],
) -> Result<(), Failure> {
    if IS_BASELINE {
        return one_block(engine).map(drop);
    }
    let (key, nonce) = ((&READING_KEY).into(), &count.to_be_bytes().into());
    driver::open::<Recommended, _>(engine, key, nonce, header, frame.into(), tag.into())
}

#[inline(never)]
fn one_block(engine: &mut Engine) -> Result<[u8; 16], Failure> {
    let mut blocks = [READING_KEY];
    let result = engine.encrypt((&READING_KEY).into(), &mut blocks).map_err(DriverError::Driver);
    black_box(result).map(|()| blocks[0])
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let Some(engine) = &mut ecb::take() else { exit(false) };
    // The compiler must not make the code smaller by knowing these.
    let (count, header, reading) = black_box((READING_COUNT, READING_HEADER, &READING[..]));
    let mut frame = READING;
    let frame = black_box(&mut frame[..]);

    // With two buffers the reading outlasts a failure. The count may be used again, because it
    // seals the same reading, and nothing of the failed attempt is left to send.
    let tag = loop {
        let Ok(buffers) = InOutBuf::new(reading, frame) else { exit(false) };
        match seal(engine, count, header, buffers) {
            Ok(tag) => break tag,
            Err(_) => {
                check("the engine failed, and left zeros", frame.iter().all(|&byte| byte == 0))
            }
        }
    };
    check("the frame has the gateway's tag", tag == EXPECTED_TAG);
    let refused = open(engine, count + 1, header, frame, &tag);
    check("it is refused under another count", matches!(refused, Err(DriverError::Refused)));
    check("it opens", open(engine, count, header, frame, &tag).is_ok() && frame == reading);
    exit(true)
}
