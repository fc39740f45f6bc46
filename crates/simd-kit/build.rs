//! Tells the code how it is optimised, which `debug_assertions` does not.
//!
//! Kernels force inlining only with `cfg(optimised)`, because an unoptimised function shares no stack
//! slots and would need a megabyte. With `cfg(for_size)`, paths that only add speed are left out.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(for_size)");
    match std::env::var("OPT_LEVEL").as_deref() {
        Ok("0") => {}
        Ok("s" | "z") => println!("cargo::rustc-cfg=optimised\ncargo::rustc-cfg=for_size"),
        _ => println!("cargo::rustc-cfg=optimised"),
    }
}
