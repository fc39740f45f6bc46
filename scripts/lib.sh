# Shared by the scripts here. Source it from the root of the checkout.

# Tools that are not the system's go here.
TOOLS="${AEAD_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/aead-tools}"
PUBLISHED=(simd-kit mode-kit aes-polyval clhash mem-masking spring-prf gcm-siv opp-mro riv-aead saeb lae)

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
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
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

# cargo_for TARGET COMMAND ARGUMENT...: uses the target if it is installed, and otherwise builds
# the standard library from conda-forge's source.
cargo_for() {
    local target=$1 command=$2 library=core
    shift 2
    if [[ -d $(rustc --print target-libdir --target "$target") ]]; then
        cargo "$command" --target "$target" "$@"
        return
    fi
    command -v micromamba >/dev/null || fail "run: rustup target add $target"
    need_conda rust rust=1.95.0 rust-src=1.95.0
    [[ $target == *-linux-* ]] && library=std
    PATH="$TOOLS/rust/bin:$PATH" RUSTC_BOOTSTRAP=1 cargo "$command" -Zbuild-std=$library --target "$target" "$@"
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
