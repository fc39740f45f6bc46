# Builds `checks/` as a user's crate: outside the workspace, with profiles of its own. Source it
# after lib.sh.

FAMILIES=(gcm-siv opp-mro riv saeb lae)
OUTSIDE=$PWD/target/outside-checks

# choose_families [FAMILY...]: sets `features` to those named, or to all.
choose_families() {
    local family
    (($#)) || set -- "${FAMILIES[@]}"
    for family; do
        [[ " ${FAMILIES[*]} peer rayon " == *" $family "* ]] || fail "the families are: ${FAMILIES[*]}"
    done
    features=$*
}

outside_manifest() {
    cat <<TOML
[package]
name = "checks"
edition = "2024"
[workspace]
[[bin]]
name = "checks"
path = "$PWD/checks/src/main.rs"
[lints.rust]
unexpected_cfgs = "allow"

[profile.dev]
incremental = false
[profile.optimised-dependencies]
inherits = "dev"
package."*".opt-level = 3
[profile.level-3]
inherits = "release"
[profile.level-s]
inherits = "release"
opt-level = "s"

TOML
    sed -n "s|\"\.\./|\"$PWD/|; /^\[dependencies/,\$p" checks/Cargo.toml
}

# build_outside PROFILE [TARGET]: builds with `features`, and sets `program` to the result.
build_outside() {
    local profile=$1 target=${2:-} cargo=(cargo build)
    mkdir -p "$OUTSIDE"
    outside_manifest >"$OUTSIDE/Cargo.toml"
    cp Cargo.lock "$OUTSIDE"
    [[ $target ]] && cargo=(cargo_for "$target" build)
    "${cargo[@]}" -q --manifest-path "$OUTSIDE/Cargo.toml" --target-dir "$OUTSIDE/target" \
        --profile "$profile" --no-default-features --features "$features"
    program=$OUTSIDE/target/$target/${profile/#dev/debug}/checks
}
