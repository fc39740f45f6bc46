# Builds `checks/` as a user's crate: outside the workspace, with profiles of its own. Source it
# after lib.sh.

FAMILIES=(gcm-siv plain-gcm opp-mro riv saeb lae envelope stand-ins)
ALL_LEVELS=(1 2 3 s z lto dev dev-unchecked z-caller rustflags)
# Runs that go side by side need a folder each.
OUTSIDE=$PWD/target/outside-checks${LANE:+-$LANE}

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
build = "$PWD/crates/simd-kit/build.rs"
[workspace]
[[bin]]
name = "checks"
path = "$PWD/checks/src/main.rs"
[lints.rust]
unexpected_cfgs = "allow"

[profile.dev]
debug = false
incremental = false
[profile.optimised-dependencies]
inherits = "dev"
package."*".opt-level = 3
[profile.optimised-dependencies-unchecked]
inherits = "optimised-dependencies"
debug-assertions = false
overflow-checks = false
# It has the reference code and the search, and none of what is checked.
[profile.release.package.testkit]
opt-level = 3
[profile.level-0]
inherits = "release"
opt-level = 0
[profile.level-1]
inherits = "release"
opt-level = 1
[profile.level-2]
inherits = "release"
opt-level = 2
[profile.level-3]
inherits = "release"
[profile.level-s]
inherits = "release"
opt-level = "s"
[profile.level-z]
inherits = "release"
opt-level = "z"
[profile.fat-lto]
inherits = "release"
lto = "fat"
codegen-units = 1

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

# build_level LEVEL [TARGET]: `build_outside` for one of ALL_LEVELS, and for BACKEND if that is set.
build_level() {
    local profile=level-$1 flags=${RUSTFLAGS:-} OUTSIDE=$OUTSIDE
    case $1 in
    [123sz]) ;;
    lto) profile=fat-lto ;;
    dev) profile=optimised-dependencies ;;
    dev-unchecked) profile=optimised-dependencies-unchecked ;;
    z-caller)
        profile=optimised-dependencies-unchecked
        local -x CARGO_PROFILE_OPTIMISED_DEPENDENCIES_UNCHECKED_OPT_LEVEL=z
        ;;
    rustflags) profile=level-0 flags+=" -Copt-level=3" ;;
    *) fail "the levels are: ${ALL_LEVELS[*]}" ;;
    esac
    case ${BACKEND:-} in
    "") ;;
    # In a folder of its own, it does not push out the build with every back end.
    portable) OUTSIDE+=-portable flags+=' --cfg aead_backend="portable"' ;;
    *) fail "BACKEND can only be portable" ;;
    esac
    RUSTFLAGS=$flags build_outside "$profile" "${2:-}"
}
