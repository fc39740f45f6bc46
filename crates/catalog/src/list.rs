//! The list. `checks/no-panic` includes this file, to do without the crates' default features.

/// An array with one value for each type: `each_type!(|A, name| (name, size_of::<A>()))`.
#[macro_export]
macro_rules! each_type {
    (|$alias:ident, $name:ident| $value:expr) => {
        $crate::each_type! { @ $alias, $name, $value;
            gcm_siv: Aes128GcmSiv, Aes256GcmSiv, GcmSivThreeKey, GcmSivTwoKey, GcmSivOneKey;
            opp_mro: Opp4, Opp6, Mro4, Mro6, Mrs4, Mrs6, Mrso4, Mrso6;
            riv_aead: Riv1024, Riv256, Riv1024TwoPass, Riv256TwoPass, Riv1024Deterministic;
            saeb: Aes128Saeb, Aes128SaebFast, Speck128Saeb,
                Saeaes128A64T64, Saeaes128A64T128, Saeaes128A120T64, Saeaes128A120T128, Saeaes192A64T64,
                Saeaes192A64T128, Saeaes192A120T128, Saeaes256A64T64, Saeaes256A64T128, Saeaes256A120T128;
            lae: Lae1, Lae2, Lae3;
        }
    };
    (@ $alias:ident, $name:ident, $value:expr; $($home:ident: $($type:ident),+;)+) => {
        [$($({
            type $alias = $crate::$home::$type;
            let $name: &'static str = stringify!($type);
            $value
        }),+),+]
    };
}
