# Sourced by the other scripts: installs packages and builds. All it says goes to standard error,
# and it never reads standard input, since both streams belong to the program that runs next.

ROOT=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
declare -r ROOT
CORES=$(getconf _NPROCESSORS_ONLN)
declare -r CORES
declare -r BUILD=$ROOT/build
declare -r PYTHON_TOOLS=$ROOT/build-python
declare -ra BUILD_PACKAGES=(
    gcc libc6-dev make cmake ninja-build pkg-config util-linux
    libgmp-dev libmpfr-dev libflint-dev libutf8proc-dev libjson-c-dev libcsv-dev libmd-dev
    libsuitesparse-dev libedit-dev check
)
declare -ra FLINT_2_PACKAGES=(libflint-arb-dev libcalcium-dev libantic-dev) # FLINT 3 holds these itself

say() {
    printf 'exactodds: %s\n' "$*" >&2
}

has() {
    command -v "$1" >/dev/null
}

install_packages() {
    local installed package
    local -a missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    # dpkg-query fails when it has never heard of a package.
    installed=$(dpkg-query --show --showformat='[${Package} ${db:Status-Status}]' "$@" 2>/dev/null) ||
        true
    for package; do
        [[ $installed == *"[$package installed]"* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    say "installing ${missing[*]}"
    [[ $(id -u) == 0 ]] || as_root=(sudo "${as_root[@]}")
    # One broken source fails the update, though the packages may all be in the others.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "${missing[@]}" || {
        say "could not install them. As root, run: apt-get install ${missing[*]}"
        exit 2
    }
} </dev/null >&2

install_build_packages() {
    has apt-get && has dpkg-query || return 0
    install_packages "${BUILD_PACKAGES[@]}"
    if [[ $(dpkg-query --show --showformat='${Version}' libflint-dev) == 2.* ]]; then
        install_packages "${FLINT_2_PACKAGES[@]}"
    fi
}

name_packages_and_stop() {
    say "the build needs these packages (Debian's names): ${BUILD_PACKAGES[*]}"
    say "FLINT must be version 3, or 2.9 with Arb and Calcium (${FLINT_2_PACKAGES[*]})"
    exit 2
}

# Arguments go to CMake, which speaks only if it fails. An existing folder keeps its generator.
configure() {
    local log
    log=$(CMAKE_GENERATOR=Ninja cmake -S "$ROOT" -B "$BUILD" "$@" 2>&1) || {
        printf '%s\n' "$log"
        name_packages_and_stop
    }
}

# Drops what Ninja and Make say when there is nothing to do.
drop_idle_lines() {
    grep --line-buffered -Ev 'Re-checking globbed|no work to do|Built target|Consolidate compiler' ||
        true
}

# build TARGET [CMAKE_OPTION...]
build() (
    local -r target=$1
    shift
    install_build_packages
    mkdir -p "$BUILD"
    # Two runs may start together, as in a pipeline.
    exec 9>"$BUILD/.lock"
    flock 9 || name_packages_and_stop
    # CMake writes this file only when configuring succeeds.
    if (($# > 0)) || [[ ! -e $BUILD/CMakeFiles/TargetDirectories.txt ]]; then
        configure "$@"
    fi
    cmake --build "$BUILD" --config Release --target "$target" --parallel "$CORES" 2>&1 |
        drop_idle_lines || {
        say "the build failed"
        exit 2
    }
) </dev/null >&2

# build_variant FOLDER [CMAKE_OPTION...], unoptimised: most of the time of a test is spent in FLINT.
build_variant() {
    install_build_packages
    install_packages parallel
    cmake -S . -B "$@" -G Ninja -DCMAKE_BUILD_TYPE=None
    cmake --build "$1" --parallel "$CORES"
}

test_variant() {
    build_variant "$@"
    ctest --test-dir "$1" --parallel "$CORES" --output-on-failure --label-exclude scripts
}

# For the page, as web/package-lock.json has them.
install_node_packages() {
    has npm || install_packages nodejs npm
    if [[ ! $ROOT/web/node_modules/.package-lock.json -nt $ROOT/web/package-lock.json ]]; then
        npm ci --prefix "$ROOT/web" --ignore-scripts --no-audit --no-fund --loglevel=error
    fi
} </dev/null >&2

# For the linters and the tests of the Python package.
install_python_tools() {
    [[ -x $PYTHON_TOOLS/bin/ruff ]] || micromamba create --quiet -y -p "$PYTHON_TOOLS" -c conda-forge \
        python=3.12 pip ruff mypy pytest numpy pandas distributed gmpy2 python-flint
} </dev/null >&2
