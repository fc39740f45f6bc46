//! The build script finds the level that the compiler will use.

#[allow(dead_code)]
#[path = "../build.rs"]
mod script;

#[test]
fn the_last_level_among_the_flags_wins() {
    for (flags, expected) in [
        ("", "0"),
        ("-Copt-level=3", "3"),
        ("-C opt-level=s", "s"),
        ("--codegen=opt_level=1 -Dwarnings", "1"),
        ("-Copt-level=z -O", "3"),
        ("-O --codegen opt-level=z", "z"),
        ("-Zmir-opt-level=4", "0"),
    ] {
        assert_eq!(script::level("0", &flags.replace(' ', "\x1f")), expected, "{flags}");
    }
}

#[test]
fn every_copy_is_the_same() {
    for copy in [
        include_str!("../../aes-polyval/build.rs"),
        include_str!("../../clhash/build.rs"),
        include_str!("../../mem-masking/build.rs"),
        include_str!("../../spring/build.rs"),
    ] {
        assert_eq!(copy, include_str!("../build.rs"));
    }
}
