//! A type under test, with the type erased so that the battery is compiled once.

use crate::memory::bytes_after_drop;
use crate::spec::Spec;
use aead::array::typenum::Unsigned;
use aead::inout::InOutBuf;
use aead::{Aead, AeadInOut, Buffer, Key, Nonce, Payload, Result, Tag};
use mode_kit::zeroize::ZeroizeOnDrop;
use mode_kit::{Backend, LengthLimits, WithBackend};
use std::fmt::Debug;
use std::hint::black_box;

/// The traits that every type promises.
pub trait Mode:
    AeadInOut + WithBackend + LengthLimits + ZeroizeOnDrop + Clone + Debug + Send + Sync + 'static
{
}

impl<A> Mode for A where
    A: AeadInOut
        + WithBackend
        + LengthLimits
        + ZeroizeOnDrop
        + Clone
        + Debug
        + Send
        + Sync
        + 'static
{
}

/// A keyed cipher of any type, on plain slices. Wrong sizes of nonce or tag panic.
pub trait Cipher: Debug + Send + Sync {
    /// The back end that it runs on.
    fn backend(&self) -> Backend;
    /// Calls `encrypt_inout_detached`, and puts its result in `tag`.
    fn seal(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &mut [u8],
    ) -> Result<()>;
    /// Calls `decrypt_inout_detached`.
    fn open(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &[u8],
    ) -> Result<()>;
    /// Calls `Aead::encrypt`.
    fn seal_to_vec(&self, nonce: &[u8], associated_data: &[u8], message: &[u8]) -> Result<Vec<u8>>;
    /// Calls `Aead::decrypt`.
    fn open_to_vec(&self, nonce: &[u8], associated_data: &[u8], sealed: &[u8]) -> Result<Vec<u8>>;
    /// Seals through the deprecated `AeadInPlace`, which calls the methods of `AeadInOut`.
    fn seal_buffer(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()>;
    /// Opens through `AeadInPlace`.
    fn open_buffer(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()>;
}

fn nonce_of<A: Mode>(bytes: &[u8]) -> &Nonce<A> {
    bytes.try_into().expect("the type's nonce size")
}

fn key_of<A: Mode>(bytes: &[u8]) -> &Key<A> {
    bytes.try_into().expect("the type's key size")
}

#[allow(deprecated)]
impl<A: Mode> Cipher for A {
    fn backend(&self) -> Backend {
        WithBackend::backend(self)
    }

    fn seal(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &mut [u8],
    ) -> Result<()> {
        tag.copy_from_slice(&self.encrypt_inout_detached(
            nonce_of::<A>(nonce),
            associated_data,
            buffer,
        )?);
        Ok(())
    }

    fn open(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &[u8],
    ) -> Result<()> {
        let tag: &Tag<A> = tag.try_into().expect("the type's tag size");
        self.decrypt_inout_detached(nonce_of::<A>(nonce), associated_data, buffer, tag)
    }

    fn seal_to_vec(&self, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Result<Vec<u8>> {
        self.encrypt(nonce_of::<A>(nonce), Payload { msg, aad })
    }

    fn open_to_vec(&self, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Result<Vec<u8>> {
        self.decrypt(nonce_of::<A>(nonce), Payload { msg, aad })
    }

    fn seal_buffer(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        aead::AeadInPlace::encrypt_in_place(self, nonce_of::<A>(nonce), associated_data, buffer)
    }

    fn open_buffer(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        aead::AeadInPlace::decrypt_in_place(self, nonce_of::<A>(nonce), associated_data, buffer)
    }
}

/// The constructor is called through a pointer, so that all of its frames lie below the cipher.
#[inline(never)]
fn lend_new<A: Mode>(key: &Key<A>, borrower: Borrower<'_>) {
    borrower(&black_box(A::new as fn(&Key<A>) -> A)(key));
}

/// As [`lend_new`].
#[inline(never)]
fn lend_on<A: Mode>(key: &Key<A>, backend: Backend, borrower: Borrower<'_>) {
    let cipher = black_box(A::with_backend as fn(&Key<A>, Backend) -> Option<A>)(key, backend);
    borrower(cipher.as_ref().expect("a back end that the type has"));
}

/// Something that uses a cipher while it is lent.
pub type Borrower<'a> = &'a mut dyn FnMut(&dyn Cipher);

/// A cipher of any type.
pub type AnyCipher = Box<dyn Cipher>;

/// A type's constructors, beside its spec.
#[derive(Clone, Copy)]
pub struct Subject {
    /// The sizes, limits and bytes that the type must have.
    pub spec: Spec,
    /// Calls `KeyInit::new`, and gives a clone of the result.
    pub new: fn(&[u8]) -> AnyCipher,
    /// Calls `WithBackend::with_backend`.
    pub with_backend: fn(&[u8], Backend) -> Option<AnyCipher>,
    /// Calls `LengthLimits::check_lengths`.
    pub check_lengths: fn(u64, u64) -> Result<()>,
    /// The memory of a cipher after it was dropped.
    pub remains: fn(&[u8], Backend) -> Option<Vec<u8>>,
    /// Builds a cipher on the stack, with `new` if no back end is named, and lends it out. It is
    /// never moved, so any copy of it is the work of key set-up.
    pub lend: fn(&[u8], Option<Backend>, Borrower<'_>),
    /// The size of a cipher.
    pub size: usize,
}

impl Subject {
    /// Erases `A`, whose spec is called `name`.
    pub fn of<A: Mode>(name: &str) -> Self {
        Self::with_spec::<A>(Spec::named(name))
    }

    /// Erases `A`, which has a spec of its own.
    pub fn with_spec<A: Mode>(spec: Spec) -> Self {
        assert_eq!([A::KeySize::USIZE, A::NonceSize::USIZE, A::TagSize::USIZE], spec.sizes);
        assert_eq!(A::TAG_POSITION, aead::TagPosition::Postfix);
        Self {
            spec,
            new: |key| Box::new(A::new(key_of::<A>(key)).clone()),
            with_backend: |key, backend| {
                Some(Box::new(A::with_backend(key_of::<A>(key), backend)?))
            },
            check_lengths: A::check_lengths,
            remains: |key, backend| {
                A::with_backend(key_of::<A>(key), backend).map(bytes_after_drop)
            },
            lend: |key, backend, borrower| match backend {
                None => lend_new::<A>(key_of::<A>(key), borrower),
                Some(backend) => lend_on::<A>(key_of::<A>(key), backend, borrower),
            },
            size: size_of::<A>(),
        }
    }

    /// The back ends that the type has on this CPU.
    pub fn backends(&self) -> Vec<Backend> {
        self.ciphers(&vec![0; self.spec.sizes[0]]).iter().map(|cipher| cipher.backend()).collect()
    }

    /// The type under `key`, on every back end that this CPU has.
    pub fn ciphers(&self, key: &[u8]) -> Vec<AnyCipher> {
        let build = |&backend: &Backend| {
            (self.with_backend)(key, backend)
                .inspect(|cipher| assert_eq!(cipher.backend(), backend))
        };
        let ciphers: Vec<AnyCipher> = Backend::ALL.iter().filter_map(build).collect();
        assert_eq!(ciphers[0].backend(), Backend::Portable);
        ciphers
    }
}
