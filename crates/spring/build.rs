//! Sets `cfg(optimised)`. Kernels force inlining only then, because an unoptimised function shares
//! no stack slots and would need a megabyte. `debug_assertions` says nothing about optimisation.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("OPT_LEVEL").as_deref() != Ok("0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
