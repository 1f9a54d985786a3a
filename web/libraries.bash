# Sourced by scripts/web: builds the product's libraries for WebAssembly, from Debian's sources.
# The error bounds assume 64-bit words, so all is compiled as wasm64 and lowered when it is linked.

declare -r WASM=$ROOT/build-wasm
declare -r SYSROOT=$WASM/prefix
declare -r SOURCES=$WASM/sources
declare -r SOURCE_RELEASE=trixie # the first whose FLINT holds Arb and Calcium
declare -ra SOURCE_PACKAGES=(gmp mpfr4 flint utf8proc json-c libcsv libmd suitesparse)
declare -r UNUSED_FLINT='acb_theta|arb_fpwrap|fft_small|fq_default.*|.*_templates|qfb'

install_toolchain() {
    if [[ ! -x $WASM/tools/bin/emcc ]]; then
        has micromamba || {
            say "the page needs micromamba, to install Emscripten from conda-forge"
            exit 2
        }
        mkdir -p "$WASM"
        rm -f "$WASM/tools.log.done"
        once tools micromamba create -y -p "$WASM/tools" -c conda-forge emscripten=4.0.9
    fi
    export PATH=$WASM/tools/bin:$PATH
    # The wasm-opt that comes with it is too old to lower 64-bit memory.
    export EM_BINARYEN_ROOT=$ROOT/web/node_modules/binaryen
}

# From the mirror in the system's own settings, with lists of our own.
fetch_sources() (
    local mirror
    # shellcheck disable=SC2016 # apt fills these in
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
    [[ $mirror ]] || {
        say "the page is built from Debian's source packages, and apt knows no mirror of Debian"
        exit 2
    }
    rm -rf "$SOURCES"
    mkdir -p "$SOURCES/lists/partial"
    cd "$SOURCES" || exit
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $SOURCE_RELEASE main" \
        >sources.list
    local -ra apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/lists")
    "${apt[@]}" update --error-on=any
    "${apt[@]}" source "${SOURCE_PACKAGES[@]}"
)

# emcc takes longer to start than to compile a small file, so this calls its Clang for that.
write_compiler() {
    cat >"$WASM/cc" <<END
#!/bin/sh
case " \$* " in
*" -c "* | *" -E "*) exec "$WASM/tools/bin/clang" $(emcc -sMEMORY64=1 --cflags) -w -I"$SYSROOT/include" "\$@" ;;
*) exec "$WASM/tools/bin/emcc" -sMEMORY64=1 -w -I"$SYSROOT/include" -L"$SYSROOT/lib" "\$@" -O0 ;;
esac
END
    chmod +x "$WASM/cc"
}

configure_library() {
    ./configure --prefix="$SYSROOT" --disable-shared --enable-static --disable-dependency-tracking \
        CC="$WASM/cc" CFLAGS=-O2 AR=llvm-ar RANLIB=llvm-ranlib NM=llvm-nm "$@"
}

# archive NAME FLAGS FILE...
archive() {
    local -r name=$1 flags=$2
    shift 2
    # shellcheck disable=SC2016 # the inner shell fills these in
    printf '%s\0' "$@" | xargs -0 -n 50 -P "$CORES" sh -ec \
        'for file; do "$0" -O2 '"$flags"' -c "$file" -o "$file.o"; done' "$WASM/cc"
    rm -f "$SYSROOT/lib/lib$name.a"
    llvm-ar qcs "$SYSROOT/lib/lib$name.a" "${@/%/.o}"
}

# describe NAME LIBRARY [FOLDER_OF_HEADERS], for pkg-config
describe() {
    printf 'Name: %s\nDescription:\nVersion: 0\nLibs: -L%s/lib -l%s\nCflags: -I%s/include%s\n' \
        "$1" "$SYSROOT" "$2" "$SYSROOT" "${3-}" >"$SYSROOT/lib/pkgconfig/$1.pc"
}

build_gmp() {
    autoreconf -i # Debian has taken out the manual
    configure_library --host=none --disable-assembly CC_FOR_BUILD=gcc
    make -j "$CORES" install LIBTOOLFLAGS=--silent
}

build_mpfr4() {
    configure_library --host=none --disable-thread-safe --disable-float128 --disable-decimal-float
    make -j "$CORES" -C src install
}

build_flint() {
    ./bootstrap.sh
    configure_library --host=wasm64-unknown-none --disable-assembly --disable-pthread \
        --disable-thread-safe --without-blas --without-ntl
    local -a files
    mapfile -t files < <(printf '%s\n' src/*/*.c | grep -Ev "^src/($UNUSED_FLINT|interfaces|profile|test)/")
    archive flint '-Isrc -DBUILDING_FLINT -DFLINT_NOSTDIO -DFLINT_NOSTDARG' "${files[@]}"
    install -D -t "$SYSROOT/include/flint" src/*.h
}

build_utf8proc() {
    archive utf8proc '' utf8proc.c
    cp utf8proc.h "$SYSROOT/include"
    describe libutf8proc utf8proc
}

build_json-c() {
    emcmake cmake -S . -B wasm -G Ninja -DCMAKE_C_FLAGS=-sMEMORY64=1 -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_INSTALL_PREFIX="$SYSROOT" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF \
        -DBUILD_TESTING=OFF -DBUILD_APPS=OFF -DDISABLE_WERROR=ON \
        -DCMAKE_TRY_COMPILE_CONFIGURATION=Debug
    ninja -C wasm install
}

build_libcsv() {
    archive csv -I. libcsv.c
    cp csv.h "$SYSROOT/include"
}

build_libmd() {
    configure_library --host=none
    archive md '-I. -Iinclude' src/sha2.c src/sha256hl.c
    cp include/sha2.h "$SYSROOT/include"
    describe libmd md
}

build_suitesparse() {
    archive amd '-IAMD/Include -ISuiteSparse_config -DNTIMER' AMD/Source/*.c \
        SuiteSparse_config/SuiteSparse_config.c
    cp AMD/Include/amd.h SuiteSparse_config/SuiteSparse_config.h "$SYSROOT/include"
}

# once NAME COMMAND..., which speaks only if it fails
once() {
    local -r log=$WASM/$1.log
    [[ ! -e $log.done ]] || return 0
    say "for the page: $1"
    # A subshell in a list would ignore `set -e`.
    ("${@:2}") >"$log" 2>&1 &
    wait $! || {
        tail -n 30 "$log" >&2
        exit 2
    }
    touch "$log.done"
}

build_package() {
    cd "$SOURCES/$1"-*/ || exit
    "build_$1"
}

build_packages() {
    local package
    for package; do
        once "$package" build_package "$package"
    done
}

build_libraries() {
    install_packages gcc libc6-dev make cmake ninja-build pkg-config dpkg-dev autoconf automake \
        libtool m4 debian-archive-keyring
    install_toolchain
    mkdir -p "$SYSROOT"/{include,lib/pkgconfig}
    once sources fetch_sources
    write_compiler
    # Configuring takes one core, so the small libraries go beside the large ones.
    build_packages "${SOURCE_PACKAGES[@]:3}" &
    build_packages "${SOURCE_PACKAGES[@]:0:3}"
    wait $!
}
