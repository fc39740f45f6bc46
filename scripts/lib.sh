# Shared by the scripts here. Source it from the root of the checkout.

# Tools that are not the system's go here.
TOOLS="${AEAD_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/aead-tools}"
PUBLISHED=(simd-kit mode-kit aes-polyval clhash mem-masking spring-prf gcm-siv plain-gcm opp-mro riv-aead saeb lae aead-envelope)

step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS" >&2; }

fail() {
    echo "error: $*" >&2
    exit 1
}

# Installs those of the given Debian packages that are missing.
need_packages() {
    local missing=() package as_root=()
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    command -v apt-get >/dev/null || fail "install these, or their equivalents: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    mkdir -p "$TOOLS"
    (
        # Two scripts may ask at once, and apt refuses the second.
        flock 7
        "${as_root[@]}" apt-get update -qq >&2
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    ) 7>"$TOOLS/.lock-apt"
}

# need_command COMMAND PACKAGE...: installs the packages unless the command is there.
need_command() { command -v "$1" >/dev/null || need_packages "${@:2}"; }

# need_conda NAME PACKAGE...: puts conda-forge packages in $TOOLS/NAME, once.
need_conda() {
    local prefix="$TOOLS/$1"
    mkdir -p "$TOOLS"
    (
        # Two scripts may ask at once.
        flock 9
        [[ -e $prefix/.complete ]] && exit
        rm -rf "$prefix"
        micromamba create -y -q -p "$prefix" -c conda-forge "${@:2}" >&2 && touch "$prefix/.complete"
    ) 9>"$TOOLS/.lock"
}

# need_python NAME PACKAGE...: makes a Python environment with PyPI's packages in $TOOLS/NAME, once.
need_python() {
    local prefix="$TOOLS/$1"
    [[ -e $prefix/.complete ]] && return
    python3 -c 'import ensurepip' 2>/dev/null || need_packages python3 python3-venv
    python3 -m venv --clear "$prefix"
    "$prefix/bin/pip" install -q --disable-pip-version-check --no-compile "${@:2}"
    touch "$prefix/.complete"
}

# Makes the tests read other people's vectors, and fail if a file of them is missing.
need_published_vectors() {
    export AEAD_PUBLISHED_VECTORS="${AEAD_PUBLISHED_VECTORS:-$PWD/../shared/vectors/published}"
    [[ -d $AEAD_PUBLISHED_VECTORS ]] || fail "set AEAD_PUBLISHED_VECTORS to the folder that vectors/README.md describes"
}

has_target() { [[ -d $(rustc --print target-libdir --target "$1") ]]; }

# cargo_from_source TARGET CRATES COMMAND ARGUMENT...: runs conda-forge's cargo, and has it build
# those crates of the standard library too. That takes unstable features, which other crates can
# see, so nothing that is measured for a stable target may be built this way.
cargo_from_source() {
    command -v micromamba >/dev/null || fail "install micromamba, or if rustup has it: rustup target add $1"
    need_conda rust rust=1.95.0 rust-src=1.95.0
    PATH="$TOOLS/rust/bin:$PATH" RUSTC_BOOTSTRAP=1 cargo "$3" -Zbuild-std="$2" --target "$1" "${@:4}"
}

# need_target TARGET: does for conda-forge's Rust what `rustup target add` does, once. Every
# workspace and profile then shares one standard library.
need_target() {
    local target=$1 home="$TOOLS/rust/lib/rustlib/$1" crates=core level=0
    [[ $target == thumbv7em-* ]] && crates=core,alloc
    [[ $target =~ -linux-|-windows-gnu ]] && crates=std,test
    # Where sizes, speeds or branches are measured, the library is optimised as rustup's is.
    [[ $target =~ ^(thumb|riscv|wasm) ]] && level=3
    mkdir -p "$TOOLS"
    (
        flock 8
        compgen -G "$home/lib/lib${crates##*,}-*" >/dev/null && exit
        work=$(mktemp -d)
        trap 'rm -rf "$work"' EXIT
        cd "$work"
        printf '[package]\nname = "empty"\nedition = "2024"\n[lib]\npath = "lib.rs"\n' >Cargo.toml
        echo '#![no_std]' >lib.rs
        # The caller's settings are for its own code. Bitcode lets that code be built with LTO.
        unset "${!CARGO_PROFILE_@}" CARGO_ENCODED_RUSTFLAGS
        RUSTFLAGS="-Copt-level=$level -Cdebug-assertions=no -Cembed-bitcode=yes" \
            cargo_from_source "$target" $crates build -q --release --target-dir . >&2 || exit
        rm "$target"/release/deps/libempty-*
        mkdir -p "$home.new/lib"
        cp "$target"/release/deps/*.{rlib,rmeta} "$home.new/lib" && rm -rf "$home" && mv "$home.new" "$home"
    ) 8>"$TOOLS/.lock-$target"
}

# cargo_for TARGET COMMAND ARGUMENT...: runs stable cargo for the target. That is the user's own if
# it has the target, and otherwise conda-forge's.
cargo_for() {
    local path=$PATH
    if ! has_target "$1"; then
        need_target "$1" || return
        path="$TOOLS/rust/bin:$PATH"
    fi
    PATH=$path cargo "$2" --target "$1" "${@:3}"
}

# distinct_traces QEMU PROGRAM...: in how many ways the program runs on three inputs of 88 bytes. QEMU
# lists every block of code that it runs, so the answer is 1 if no branch depends on the input.
distinct_traces() {
    local bytes
    for bytes in 'cat /dev/zero' 'tr \0 \377' 'cat /dev/urandom'; do
        $1 -d exec,nochain "${@:2}" 2>&1 >/dev/null < <($bytes </dev/zero | head -c 88) | cut -d/ -f2 | cksum || exit
    done | sort -u | wc -l
}

has_cpu_flag() { grep -qw "$1" /proc/cpuinfo; }

# The features that select the avx512 back end at compile time.
AVX512_FEATURES=+avx2,+aes,+pclmulqdq,+vaes,+vpclmulqdq,+avx512f,+avx512bw,+avx512vl

# run_parts [PART...]: calls the named functions of the list PARTS, or all of them.
run_parts() {
    local part
    (($#)) || set -- "${PARTS[@]}"
    for part; do
        [[ " ${PARTS[*]} ${OPTIONAL_PARTS[*]:-} " == *" $part "* ]] || fail "the parts are: ${PARTS[*]} ${OPTIONAL_PARTS[*]:-}"
        $part
    done
}

# replace_block FILE NAME: puts standard input between the two marker comments of NAME.
replace_block() {
    local text
    text=$(BLOCK=$(cat) awk -v name="$2" '
        $0 == "<!-- end " name " -->" { print ENVIRON["BLOCK"]; inside = 0 }
        !inside { print }
        $0 == "<!-- begin " name " -->" { inside = 1 }' "$1")
    printf '%s\n' "$text" >"$1"
}
