//! The list. The checks include this file, so that they can build one family without the others.

/// An array with one value for each type: `each_type!(|A, name| (name, size_of::<A>()))`.
///
/// After `enabled`, it has only the families that the calling crate has switched on, each by a
/// feature with the name of its folder.
#[macro_export]
macro_rules! each_type {
    ($($only:ident)? |$alias:ident, $name:ident| $value:expr) => {
        $crate::each_type! { @ $($only)? ($alias, $name, $value)
            "gcm-siv" gcm_siv: Aes128GcmSiv, Aes256GcmSiv, GcmSivThreeKey, GcmSivTwoKey, GcmSivOneKey;
            "plain-gcm" plain_gcm: Aes128Gcm, Aes256Gcm;
            "opp-mro" opp_mro: Opp4, Opp6, Mro4, Mro6, Mrs4, Mrs6, Mrso4, Mrso6;
            "riv" riv_aead: Riv1024, Riv256, Riv1024TwoPass, Riv256TwoPass, Riv1024Deterministic;
            "saeb" saeb: Aes128Saeb, Aes128SaebFast, Speck128Saeb, Simon128Saeb,
                Saeaes128A64T64, Saeaes128A64T128, Saeaes128A120T64, Saeaes128A120T128, Saeaes192A64T64,
                Saeaes192A64T128, Saeaes192A120T128, Saeaes256A64T64, Saeaes256A64T128, Saeaes256A120T128;
            "lae" lae: Lae1, Lae2, Lae3;
        }
    };
    (@ ($alias:ident, $name:ident, $value:expr) $($feature:literal $home:ident: $($type:ident),+;)+) => {
        [$($({
            type $alias = $crate::$home::$type;
            let $name: &'static str = stringify!($type);
            $value
        }),+),+]
    };
    (@ enabled ($alias:ident, $name:ident, $value:expr) $($feature:literal $home:ident: $($type:ident),+;)+) => {
        [$($(#[cfg(feature = $feature)] {
            type $alias = ::$home::$type;
            let $name: &'static str = stringify!($type);
            $value
        }),+),+]
    };
}
