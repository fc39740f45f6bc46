//! An async sink can lose what it has accepted, and no `Ok` of the tokio writer may hide that.

use crate::common::*;
use crate::polled::{once, to_the_end};
use aead_envelope::stream::tokio::Writer;
use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::task::{Context, Poll};
use tokio::io::{AsyncWrite, AsyncWriteExt};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Call {
    Write,
    Flush,
    Shutdown,
}

/// Keeps writes back until a flush, and does not flush when it is shut down.
#[derive(Default)]
struct Lazy {
    accepted: Vec<u8>,
    stored: Vec<u8>,
    calls: Vec<Call>,
    /// The next such call gives this answer and does nothing else.
    trouble: Option<(Call, Poll<io::Result<usize>>)>,
}

impl Lazy {
    fn answer(
        &mut self,
        call: Call,
        work: impl FnOnce(&mut Self) -> usize,
    ) -> Poll<io::Result<usize>> {
        self.calls.push(call);
        match self.trouble.take_if(|(troubled, _)| *troubled == call) {
            Some((_, answer)) => answer,
            None => Poll::Ready(Ok(work(self))),
        }
    }
}

impl AsyncWrite for Lazy {
    fn poll_write(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.answer(Call::Write, |sink| {
            sink.accepted.extend(bytes);
            bytes.len()
        })
    }

    fn poll_flush(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        let store = |sink: &mut Self| {
            sink.stored.append(&mut sink.accepted);
            0
        };
        self.answer(Call::Flush, store).map_ok(drop)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        task.waker().wake_by_ref();
        self.answer(Call::Shutdown, |_| 0).map_ok(drop)
    }
}

/// Each call of the writer, with each call that it makes of the sink.
const PATHS: [(Call, Call); 6] = [
    (Call::Write, Call::Write),
    (Call::Flush, Call::Write),
    (Call::Flush, Call::Flush),
    (Call::Shutdown, Call::Write),
    (Call::Shutdown, Call::Flush),
    (Call::Shutdown, Call::Shutdown),
];

fn writer(trouble: Option<(Call, Poll<io::Result<usize>>)>) -> Writer<S, Lazy> {
    let sink = Lazy { trouble, ..Lazy::default() };
    Writer::with_rng(&key(), CONTEXT, sink, &mut Replay(&[9; 24])).unwrap()
}

fn make(call: Call, writer: &mut Writer<S, Lazy>) -> io::Result<()> {
    match call {
        Call::Write => once(writer.write(b"message")).map(drop),
        Call::Flush => once(writer.flush()),
        Call::Shutdown => once(writer.shutdown()),
    }
}

/// The later errors have another kind, so that a loop which waits for `kind` to pass comes to an end.
fn assert_is_final(call: Call, mut writer: Writer<S, Lazy>, kind: ErrorKind) {
    assert_eq!(make(call, &mut writer).unwrap_err().kind(), kind);
    writer.get_mut().calls.clear();
    for later in [Call::Write, Call::Flush, Call::Shutdown, Call::Shutdown, Call::Write] {
        let error = make(later, &mut writer).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Other, "{later:?} after {call:?}");
        assert!(error.to_string().contains(&kind.to_string()), "{error}");
    }
    assert_eq!(writer.get_ref().calls, []);
}

#[test]
fn an_error_of_the_sink_is_final() {
    for kind in [ErrorKind::StorageFull, ErrorKind::TimedOut, ErrorKind::Other] {
        for (call, failing) in PATHS {
            assert_is_final(call, writer(Some((failing, Poll::Ready(Err(kind.into()))))), kind);
        }
    }
}

#[test]
fn a_write_that_takes_nothing_is_final() {
    for call in [Call::Write, Call::Flush, Call::Shutdown] {
        let writer = writer(Some((Call::Write, Poll::Ready(Ok(0)))));
        assert_is_final(call, writer, ErrorKind::WriteZero);
    }
}

#[test]
fn interrupted_and_would_block_are_not_final() {
    for kind in [ErrorKind::Interrupted, ErrorKind::WouldBlock] {
        for (call, failing) in PATHS {
            let mut writer = writer(Some((failing, Poll::Ready(Err(kind.into())))));
            assert_eq!(make(call, &mut writer).unwrap_err().kind(), kind);
            make(call, &mut writer).and_then(|()| make(Call::Shutdown, &mut writer)).unwrap();
            let plain: &[u8] = if call == Call::Write { b"message" } else { b"" };
            assert_eq!(writer.into_inner().stored, sealed(plain));
        }
    }
}

#[test]
fn shutdown_flushes_the_sink_first_and_only_once() {
    let mut writer = writer(Some((Call::Shutdown, Poll::Pending)));
    to_the_end(writer.shutdown()).unwrap();
    let sink = writer.into_inner();
    assert_eq!(sink.stored, sealed(b""));
    assert!(sink.calls.ends_with(&[Call::Write, Call::Flush, Call::Shutdown, Call::Shutdown]));
}
