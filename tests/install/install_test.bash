#!/usr/bin/env bash
# install_test.bash BUILD: installs and packages a finished build, and uses both from elsewhere.
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace

BUILD=$(readlink -f "$1")
HERE=$(dirname "$(readlink -f "$0")")
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
declare -r BUILD HERE SCRATCH PREFIX=$SCRATCH/moved
declare -r SHEET=share/exactodds/examples/symphogear.odds
declare -r BALLS='balls: 11052325635884089326133/4503599627370496000'

# says TEXT COMMAND...
says() {
    "${@:2}" >out
    grep -qF -- "$1" out
}

# check_tree PREFIX
check_tree() {
    says 2454.1 "$1/bin/exactodds" run "$1/$SHEET"
    "$1/bin/exactodds" eval 1/3 --certificate third.cert >/dev/null
    "$1/bin/exactodds-verify" third.cert >/dev/null
    local page
    for page in exactodds exactodds-verify; do
        says certificate groff -man -ww -Tutf8 -P-cbou "$1/share/man/man1/$page.1" 2>warnings
        diff /dev/null warnings
    done
    # shellcheck disable=SC2016 # the inner shell expands it
    says exactodds bash -c 'source "$0" && complete -p exactodds' \
        "$1/share/bash-completion/completions/exactodds"
    test -s "$1/share/fish/vendor_completions.d/exactodds.fish"
    test -s "$1/share/doc/exactodds/copyright"
    test -s "$1/share/doc/exactodds/docs/reference/library.md"
    check_library "$1"
}

# check_library PREFIX: it exports what the header declares, and serves C and C++.
check_library() {
    local -x PKG_CONFIG_PATH LD_LIBRARY_PATH
    local -a flags
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name exactodds.pc)")
    LD_LIBRARY_PATH=$(pkg-config --variable=libdir exactodds)
    diff <(grep -oP '\bxo_\w+(?=\()' "$1/include/exactodds/exactodds.h" | sort) \
        <(nm -D --defined-only --format=just-symbols "$LD_LIBRARY_PATH/libexactodds.so" | sort)
    read -ra flags < <(pkg-config --cflags --libs exactodds)
    flags+=(-Wall -Wextra -Wpedantic -Werror)
    cc -std=c99 "$HERE/consumer.c" -o from-c "${flags[@]}"
    c++ -std=c++11 -x c++ "$HERE/consumer.c" -o from-c++ "${flags[@]}"
    says "$BALLS" ./from-c "$1/$SHEET"
    says "$BALLS" ./from-c++ "$1/$SHEET"
}

test_moved_installation() {
    cmake --install "$BUILD" --prefix "$SCRATCH/installed" >/dev/null
    mv installed "$PREFIX"
    check_tree "$PREFIX"
    test -s "$PREFIX/share/zsh/site-functions/_exactodds"
    cmake -S "$HERE" -B found -G Ninja -DCMAKE_PREFIX_PATH="$PREFIX" >/dev/null
    cmake --build found >/dev/null
    says "$BALLS" found/consumer "$PREFIX/$SHEET"
}

test_debian_package() {
    cpack --config "$BUILD/CPackConfig.cmake" -B packages >/dev/null
    says libflint dpkg-deb --field packages/exactodds_*.deb Depends
    says libamd dpkg-deb --field packages/exactodds_*.deb Depends
    dpkg-deb --extract packages/exactodds_*.deb unpacked
    check_tree "$SCRATCH/unpacked/usr"
    test -s unpacked/usr/share/zsh/vendor-completions/_exactodds
}

cd "$SCRATCH"
test_moved_installation
test_debian_package
