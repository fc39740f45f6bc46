//! Input with or without an output, as one type.
#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::ptr::NonNull;
use inout::InOutBuf;

/// Bytes to read, and perhaps as many to write, which may be the same memory.
///
/// One type for both lets firmware carry one copy of a loop. Unlike [`InOutBuf`], it is `Send`.
pub struct Passage<'a> {
    input: *const u8,
    output: Option<NonNull<u8>>,
    len: usize,
    borrow: PhantomData<&'a mut [u8]>,
}

// SAFETY: it stands for a `&[u8]`, a `&mut [u8]` or one of each, all of which are `Send`.
unsafe impl Send for Passage<'_> {}

impl<'a> From<&'a [u8]> for Passage<'a> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn from(input: &'a [u8]) -> Self {
        Self { input: input.as_ptr(), output: None, len: input.len(), borrow: PhantomData }
    }
}

impl<'a> From<InOutBuf<'a, 'a, u8>> for Passage<'a> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn from(buffer: InOutBuf<'a, 'a, u8>) -> Self {
        let len = buffer.len();
        let (input, output) = buffer.into_raw();
        Self { input, output: NonNull::new(output), len, borrow: PhantomData }
    }
}

impl<'a> Passage<'a> {
    /// The number of bytes.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The bytes to read.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn input(&self) -> &[u8] {
        // SAFETY: `len` bytes are borrowed for reading, and writing needs `&mut self`.
        unsafe { core::slice::from_raw_parts(self.input, self.len) }
    }

    /// The bytes to write, if any.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn output(&mut self) -> Option<&mut [u8]> {
        // SAFETY: `len` bytes are borrowed exclusively, and `&mut self` shuts out `input`.
        self.output
            .map(|start| unsafe { core::slice::from_raw_parts_mut(start.as_ptr(), self.len) })
    }

    /// The buffers that it was made from, if it has an output.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn into_buffer(self) -> Option<InOutBuf<'a, 'a, u8>> {
        // SAFETY: the pointers came from an `InOutBuf` and have moved in step, within it.
        self.output.map(|start| unsafe { InOutBuf::from_raw(self.input, start.as_ptr(), self.len) })
    }

    /// Takes up to `len` bytes off the front.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn take(&mut self, len: usize) -> Self {
        let len = len.min(self.len);
        let front = Self { len, ..*self };
        // SAFETY: `len` is at most the length, and the two parts do not overlap.
        unsafe {
            self.input = self.input.add(len);
            self.output = self.output.map(|start| start.add(len));
        }
        self.len -= len;
        front
    }
}
