//! Opens a sealed image chunk by chunk, with one buffer and no allocator.
//!
//! Build it with `--cfg sha2_backend_soft="compact"`, as `.cargo/config.toml` does, or it takes 25 KB more.
#![no_std]
#![no_main]

use aead_envelope::stream::{Error, GcmSiv256, HEADER_LEN, Opener, sealed_chunk_len};
use firmware::console::{check, exit, print, print_number};
use firmware::stack::Painted;

include!("../image.rs");

const BUFFER_LEN: usize = sealed_chunk_len::<GcmSiv256>();
static SEALED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/image.sealed"));

/// Stands for the external flash that holds a download.
struct Download {
    unread: &'static [u8],
    /// How many bytes are left to read after the one that has been changed.
    changed: Option<usize>,
}

impl Download {
    /// Fills `buffer`, unless the download ends first, and returns the part that it filled.
    fn read<'a>(&mut self, buffer: &'a mut [u8]) -> &'a mut [u8] {
        let len = buffer.len().min(self.unread.len());
        for (place, byte) in buffer.iter_mut().zip(self.unread) {
            self.unread = &self.unread[1..];
            *place = byte ^ u8::from(self.changed == Some(self.unread.len()));
        }
        &mut buffer[..len]
    }
}

/// Gives `program` each chunk's plaintext. **The image is whole only if this returns `Ok`,** so
/// write it to a spare slot, and mark that slot as bootable afterwards.
#[inline(never)]
fn install(
    download: &mut Download,
    buffer: &mut [u8; BUFFER_LEN],
    program: &mut dyn FnMut(&[u8]),
) -> Result<(), Error> {
    let header = download.read(&mut buffer[..HEADER_LEN]);
    let header = header.first_chunk().ok_or(Error::TruncatedHeader)?;
    let opener = Opener::<GcmSiv256>::new(&IMAGE_KEY.into(), IMAGE_CONTEXT, header)?;
    let mut number: u64 = 0;
    loop {
        let chunk = download.read(buffer);
        let opened = opener.open_chunk_in_place(number, chunk)?;
        program(&chunk[..opened.len]);
        if opened.ends_stream {
            return Ok(());
        }
        number += 1;
    }
}

/// Installs the first `len` bytes of the download. Returns the result, and how many bytes were
/// programmed, all of which must be the image's.
fn attempt(
    buffer: &mut [u8; BUFFER_LEN],
    len: usize,
    changed: Option<usize>,
) -> (Result<(), Error>, usize) {
    let mut programmed: usize = 0;
    let result = install(&mut Download { unread: &SEALED[..len], changed }, buffer, &mut |bytes| {
        if !bytes.iter().zip(programmed..).all(|(&byte, at)| byte == image_byte(at)) {
            check("only the image's bytes are programmed", false);
        }
        programmed += bytes.len();
    });
    (result, programmed)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // The `entry` macro turns this into a `&'static mut`.
    static mut BUFFER: [u8; BUFFER_LEN] = [0; BUFFER_LEN];

    let stack = Painted::new();
    let (all, two_chunks) = (SEALED.len(), HEADER_LEN + 2 * BUFFER_LEN);
    let (two, three) = (2 * 16_384, 3 * 16_384);
    check("an image of four chunks opens", attempt(BUFFER, all, None) == (Ok(()), IMAGE_LEN));
    check(
        "one that is cut between chunks is refused",
        attempt(BUFFER, two_chunks, None) == (Err(Error::Truncated { chunk: 2 }), two),
    );
    check(
        "one that is cut in a chunk is refused",
        attempt(BUFFER, all - 1, None) == (Err(Error::Damaged { chunk: 3 }), three),
    );
    check(
        "one with a changed byte is refused",
        attempt(BUFFER, all, Some(5000)) == (Err(Error::Damaged { chunk: 2 }), two),
    );
    check(
        "one with a changed header is refused",
        attempt(BUFFER, all, Some(all - 1)) == (Err(Error::WrongKey), 0),
    );
    let used = stack.used();
    print("sealed image and stack: ");
    print_number(all as u32);
    print(" ");
    print_number(used);
    print("\n");
    exit(true)
}
