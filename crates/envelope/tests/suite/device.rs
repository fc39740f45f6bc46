//! A file in memory that misbehaves on request, for std and for tokio.

use crate::common::Dice;
use std::cell::{RefCell, RefMut};
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};
use tokio::io::{AsyncRead, AsyncSeek, AsyncWrite, ReadBuf};

/// The errors that a device makes up. For tokio, `WouldBlock` becomes `Pending`.
pub(crate) const TROUBLES: [ErrorKind; 3] =
    [ErrorKind::Interrupted, ErrorKind::WouldBlock, ErrorKind::TimedOut];

#[derive(Default)]
pub(crate) enum Mood {
    #[default]
    Calm,
    OneByte,
    /// Moves random amounts, and fails with each of these kinds one time in nine.
    Moody(Box<Dice>, &'static [ErrorKind]),
    /// Works up to this position, and fails there.
    FailsAt(usize, ErrorKind),
    /// Reads and writes nothing.
    Stuck,
    /// A pipe.
    CannotSeek,
    /// Says that its end is here.
    ClaimsEnd(u64),
}

impl Mood {
    pub(crate) fn moody(seed: u64) -> Self {
        Self::Moody(Box::new(Dice::new(seed)), &TROUBLES)
    }

    /// Moody, but with only the errors that a tokio writer outlasts.
    pub(crate) fn hesitant(seed: u64) -> Self {
        Self::Moody(Box::new(Dice::new(seed)), &[ErrorKind::Interrupted, ErrorKind::WouldBlock])
    }
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) file: Cursor<Vec<u8>>,
    pub(crate) mood: Mood,
    pub(crate) calls: usize,
    /// The file's length at the last flush or shutdown.
    pub(crate) flushed: usize,
    pub(crate) is_shut_down: bool,
    seeking: Option<SeekFrom>,
}

/// Clones share the file, so a test can look at it and change it.
#[derive(Clone, Default)]
pub(crate) struct Device(Rc<RefCell<State>>);

impl Device {
    pub(crate) fn with(bytes: &[u8]) -> Self {
        let device = Self::default();
        device.replace(bytes);
        device
    }

    pub(crate) fn state(&self) -> RefMut<'_, State> {
        self.0.borrow_mut()
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.state().file.get_ref().clone()
    }

    pub(crate) fn replace(&self, bytes: &[u8]) {
        *self.state().file.get_mut() = bytes.to_vec();
    }

    pub(crate) fn set(&self, mood: Mood) {
        self.state().mood = mood;
    }

    /// How many of `len` bytes this call may move.
    fn allowance(&self, len: usize) -> io::Result<usize> {
        let state = &mut *self.state();
        state.calls += 1;
        let position = state.file.position() as usize;
        Ok(len.min(match &mut state.mood {
            Mood::Calm | Mood::CannotSeek | Mood::ClaimsEnd(_) => len,
            Mood::OneByte => 1,
            Mood::Moody(dice, troubles) => match troubles.get(dice.below(9)) {
                Some(&kind) => return Err(kind.into()),
                None => dice.size(),
            },
            Mood::FailsAt(at, kind) if position >= *at => return Err((*kind).into()),
            Mood::FailsAt(at, _) => *at - position,
            Mood::Stuck => 0,
        }))
    }
}

impl Read for Device {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.allowance(buffer.len())?;
        Read::read(&mut self.state().file, &mut buffer[..len])
    }
}

impl Write for Device {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.allowance(bytes.len())?;
        Write::write(&mut self.state().file, &bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.allowance(0)?;
        let mut state = self.state();
        state.flushed = state.file.get_ref().len();
        Ok(())
    }
}

impl Seek for Device {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.allowance(0)?;
        let state = &mut *self.state();
        match (&state.mood, to) {
            (Mood::CannotSeek, _) => Err(ErrorKind::NotSeekable.into()),
            (&Mood::ClaimsEnd(end), SeekFrom::End(_)) => state.file.seek(SeekFrom::Start(end)),
            _ => state.file.seek(to),
        }
    }
}

fn pending_if_blocked<T>(task: &Context<'_>, result: io::Result<T>) -> Poll<io::Result<T>> {
    if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
        task.waker().wake_by_ref();
        return Poll::Pending;
    }
    Poll::Ready(result)
}

impl AsyncRead for Device {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        assert!(self.state().seeking.is_none(), "a read in the middle of a seek");
        let result = self.read(buffer.initialize_unfilled());
        pending_if_blocked(task, result).map_ok(|len| buffer.advance(len))
    }
}

impl AsyncWrite for Device {
    fn poll_write(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        pending_if_blocked(task, self.write(bytes))
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        pending_if_blocked(task, self.flush())
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        pending_if_blocked(task, self.flush()).map_ok(|()| self.state().is_shut_down = true)
    }
}

impl AsyncSeek for Device {
    fn start_seek(self: Pin<&mut Self>, to: SeekFrom) -> io::Result<()> {
        assert!(self.state().seeking.replace(to).is_none(), "a seek in the middle of a seek");
        Ok(())
    }

    fn poll_complete(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<u64>> {
        let Some(to) = self.state().seeking else {
            return Poll::Ready(Ok(self.state().file.position()));
        };
        let poll = pending_if_blocked(task, self.seek(to));
        if poll.is_ready() {
            self.state().seeking = None;
        }
        poll
    }
}
