# shellcheck shell=bash
# Functions that make a toolchain or tool available to the shell that sources this file.
#
# Each `use_` function takes what is installed if it can, or installs into TOOL_CACHE, once, without
# root. They change PATH, so call them in a subshell to keep the effect local.

TOOL_CACHE="${XDG_CACHE_HOME:-$HOME/.cache}/rankwise"
CI_DIRECTORY=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# install_once DIRECTORY COMMAND...: runs COMMAND to fill DIRECTORY, unless an earlier run finished.
install_once() {
    local directory=$1
    shift
    mkdir -p "$(dirname "$directory")"
    (
        flock 9
        [[ -e $directory/.complete ]] && exit 0
        echo "Installing $directory" >&2
        rm -rf "$directory"
        if ! "$@" >"$directory.log" 2>&1 9>&-; then
            cat "$directory.log" >&2
            exit 1
        fi
        touch "$directory/.complete"
    ) 9>"$directory.lock"
}

# The newest Rust that conda-forge has. It builds for the targets that the default toolchain lacks.
CROSS_RUST_VERSION=1.96.0

# use_cross_rust: puts conda-forge's Rust first on PATH, with a `cargo` that ignores `rust-version`.
use_cross_rust() {
    local directory="$TOOL_CACHE/cross-rust-$CROSS_RUST_VERSION"
    if [[ ! -e $directory/.complete ]] && ! command -v micromamba >/dev/null; then
        echo "Add the target with rustup, or install micromamba." >&2
        return 1
    fi
    install_once "$directory" micromamba create --yes --prefix "$directory" --override-channels --channel conda-forge \
        {rust,rust-src,rust-std-wasm32-unknown-unknown}="$CROSS_RUST_VERSION" || return
    export CROSS_CARGO=$directory/bin/cargo PATH="$CI_DIRECTORY/cross:$directory/bin:$PATH"
}

# use_debian_tool COMMAND PACKAGE...: provides COMMAND, if need be by unpacking Debian's packages.
# Installing them could remove others: qemu-system-arm conflicts with a newer qemu-utils.
use_debian_tool() {
    local tool=$1
    shift
    command -v "$tool" >/dev/null && return
    local directory="$TOOL_CACHE/$tool"
    if [[ ! -e $directory/.complete ]] && ! command -v apt-get >/dev/null; then
        echo "Please install $tool." >&2
        return 1
    fi
    install_once "$directory" unpack_debian_tool "$directory" "$tool" "$@" || return
    export PATH="$directory/bin:$PATH"
}

unpack_debian_tool() {
    local directory=$1 tool=$2 archive
    shift 2
    local apt=(apt-get --yes -o Debug::NoLocking=1 -o "Dir::Cache=$directory/apt" -o "Dir::State::Lists=$directory/apt/lists")
    mkdir -p "$directory"/{bin,apt/lists/partial,apt/archives/partial} &&
        "${apt[@]}" update &&
        "${apt[@]}" install --download-only --no-install-recommends "$@" || return
    for archive in "$directory"/apt/archives/*.deb; do
        dpkg --extract "$archive" "$directory/root" || return
    done
    rm -rf "$directory/apt"
    # A wrapper, so that no other program sees the unpacked libraries.
    local libraries="lib/$(uname -m)-linux-gnu"
    printf '#!/bin/bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' \
        "$directory/root/usr/$libraries:$directory/root/$libraries" "$directory/root/usr/bin/$tool" >"$directory/bin/$tool"
    chmod +x "$directory/bin/$tool"
    "$directory/bin/$tool" --version
}

has_target() {
    compgen -G "$(rustc --print target-libdir --target "$1")/libcore-*.rlib" >/dev/null
}

# use_targets TARGET...: lets `cargo build --target TARGET` work. If the current Rust lacks one of them, this
# switches to conda-forge's Rust and compiles the missing standard libraries, optimized as rustup's are.
use_targets() {
    local target is_complete=true
    for target in "$@"; do
        has_target "$target" || is_complete=false
    done
    $is_complete && return

    use_cross_rust || return
    local directory job jobs=() status=0
    for target in "$@"; do
        [[ $target == wasm32-unknown-unknown ]] && continue
        directory="$(rustc --print sysroot)/lib/rustlib/$target"
        install_once "$directory" build_standard_library "$directory" "$target" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do
        wait "$job" || status=1
    done
    return $status
}

build_standard_library() (
    local directory=$1 target=$2 scratch crates=(-Zbuild-std=std,test)
    [[ $target == *-none* ]] && crates=(-Zbuild-std=core,alloc -Zbuild-std-features=compiler-builtins-mem)
    scratch=$(mktemp -d) || exit
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" || exit
    printf '[package]\nname = "empty"\nedition = "2024"\n[lib]\npath = "lib.rs"\n[workspace]\n' >Cargo.toml
    echo '#![no_std]' >lib.rs
    RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Cembed-bitcode=yes cargo build --release --target "$target" --target-dir target \
        "${crates[@]}" || exit
    mkdir -p "$directory/lib"
    cp target/"$target"/release/deps/*.{rlib,rmeta} "$directory/lib"
)

# install_debian_packages PACKAGE...: installs them for the whole system, which needs root or sudo.
# It is for the tools that do not run from an unpacked directory.
install_debian_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} == 0)) && return
    ((EUID == 0)) || as_root=(sudo)
    mkdir -p "$TOOL_CACHE"
    # apt fails, and does not wait, if another check is installing.
    (
        flock 9
        "${as_root[@]}" apt-get update --quiet &&
            "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends "${missing[@]}"
    ) 9>"$TOOL_CACHE/apt.lock"
}

# use_python_packages NAME PACKAGE...: puts a Python that has the packages first on PATH.
use_python_packages() {
    local directory="$TOOL_CACHE/python-$1"
    shift
    install_once "$directory" bash -c 'python3 -m venv "$0" && "$0/bin/pip" install --quiet "$@"' "$directory" "$@" || return
    export PATH="$directory/bin:$PATH"
}
