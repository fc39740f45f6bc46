//! Times the input and the output, and says in their errors which of them failed.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

pub(crate) struct Watched<T> {
    inner: T,
    /// The time spent in `inner`.
    pub(crate) time: Duration,
}

impl<T> Watched<T> {
    pub(crate) fn new(inner: T) -> Self {
        Self { inner, time: Duration::ZERO }
    }

    fn watch<R>(
        &mut self,
        what: &str,
        call: impl FnOnce(&mut T) -> io::Result<R>,
    ) -> io::Result<R> {
        let start = Instant::now();
        let result = call(&mut self.inner);
        self.time += start.elapsed();
        result.map_err(|error| io::Error::new(error.kind(), format!("cannot {what}: {error}")))
    }
}

impl<T: Read> Read for Watched<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.watch("read the input", |input| input.read(buffer))
    }
}

impl<T: Write> Write for Watched<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch("write the output", |output| output.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.watch("write the output", T::flush)
    }
}
