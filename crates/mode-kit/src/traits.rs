//! The trait impls that are the same for every mode.

/// Implements `AeadCore` and `AeadInOut` for a type that has [`LengthLimits`](crate::LengthLimits)
/// and these two methods, which are called only with lengths within the limits:
///
/// ```text
/// fn seal(&self, nonce, associated_data, buffer) -> Tag
/// fn open(&self, nonce, associated_data, buffer, tag) -> aead::Result<()>
/// ```
///
/// Rust's orphan rule forbids the blanket impl that would do this without a macro.
#[doc(hidden)]
#[macro_export]
macro_rules! aead_traits {
    ([$($parameter:tt)*] $type:ty, nonce: $nonce_size:ty, tag: $tag_size:ty) => {
        impl<$($parameter)*> ::aead::AeadCore for $type {
            type NonceSize = $nonce_size;
            type TagSize = $tag_size;
            const TAG_POSITION: ::aead::TagPosition = ::aead::TagPosition::Postfix;
        }

        impl<$($parameter)*> ::aead::AeadInOut for $type {
            #[inline]
            fn encrypt_inout_detached(
                &self,
                nonce: &::aead::Nonce<Self>,
                associated_data: &[u8],
                buffer: ::aead::inout::InOutBuf<'_, '_, u8>,
            ) -> ::aead::Result<::aead::Tag<Self>> {
                $crate::check_slices::<Self>(associated_data, buffer.get_in())?;
                Ok(Self::seal(self, nonce, associated_data, buffer))
            }

            #[inline]
            fn decrypt_inout_detached(
                &self,
                nonce: &::aead::Nonce<Self>,
                associated_data: &[u8],
                buffer: ::aead::inout::InOutBuf<'_, '_, u8>,
                tag: &::aead::Tag<Self>,
            ) -> ::aead::Result<()> {
                $crate::check_slices::<Self>(associated_data, buffer.get_in())?;
                Self::open(self, nonce, associated_data, buffer, tag)
            }

            #[inline]
            fn encrypt_in_place(
                &self,
                nonce: &::aead::Nonce<Self>,
                associated_data: &[u8],
                buffer: &mut dyn ::aead::Buffer,
            ) -> ::aead::Result<()> {
                $crate::buffer::seal_and_append(self, nonce, associated_data, buffer)
            }
        }
    };
}

/// Implements a `Debug` that shows only the type's name.
#[doc(hidden)]
#[macro_export]
macro_rules! opaque_debug {
    ([$($parameter:tt)*] $name:ident $($argument:tt)*) => {
        impl<$($parameter)*> ::core::fmt::Debug for $name $($argument)* {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}
