//! Tells the code how it is optimised, which `debug_assertions` does not. Each crate with kernels
//! has a copy of this file. A build that skips it gets the code for levels 2 and 3.

fn main() {
    let [profile, flags] = ["OPT_LEVEL", "CARGO_ENCODED_RUSTFLAGS"]
        .map(|name| std::env::var(name).expect("Cargo sets this"));
    println!("cargo::rerun-if-changed=build.rs");
    match level(&profile, &flags) {
        // An unoptimised function shares no stack slots, so inlined kernels would need a megabyte.
        "0" => println!("cargo::rustc-cfg=unoptimised"),
        // Other crates' code takes more stack here, so the scrub goes deeper.
        "1" => println!("cargo::rustc-cfg=lightly_optimised"),
        // Paths that only add speed are left out.
        "s" | "z" => println!("cargo::rustc-cfg=for_size"),
        _ => {}
    }
}

/// The compiler gets `flags` after the profile's level, and obeys the last level that it is given.
pub(crate) fn level<'a>(profile: &'a str, flags: &'a str) -> &'a str {
    let level_in =
        |flag: &'a str| match flag.split_once("opt-level=").or(flag.split_once("opt_level=")) {
            Some(("" | "-C" | "--codegen=", level)) => Some(level),
            _ => (flag == "-O").then_some("3"),
        };
    flags.rsplit('\x1f').find_map(level_in).unwrap_or(profile)
}
