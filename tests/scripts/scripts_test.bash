#!/usr/bin/env bash
# Runs copies of the scripts in a tiny project, on a PATH whose package tools are stand-ins.
set -euo pipefail

SCRIPTS=$(readlink -f "$(dirname "$0")/../../scripts")
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
declare -r SCRIPTS PROJECT="$SCRATCH/a project" TOOLS=$SCRATCH/tools
declare -rx SCRATCH
declare -x USER_ID=0 FLINT_VERSION=2.9.0-5 APT_STATUS=0
unset MAKEFLAGS

# stand_in NAME, with the body on standard input
stand_in() {
    { echo '#!/usr/bin/env bash' && cat; } >"$TOOLS/$1"
    chmod +x "$TOOLS/$1"
}

make_tools() {
    local tool
    mkdir "$TOOLS"
    for tool in as bash cat cc cmake ctest dirname env flock getconf grep sed tsort ld make mkdir ninja \
        readlink uname; do
        ln -s "$(command -v "$tool")" "$TOOLS/$tool"
    done
    stand_in id <<'END'
echo "$USER_ID"
END
    stand_in sudo <<'END'
echo "sudo was used" && exec "$@"
END
    stand_in dpkg-query <<'END'
if [[ $2 == *Version* ]]; then echo "$FLINT_VERSION"; else cat "$SCRATCH/installed"; fi
END
    stand_in apt-get <<'END'
cat && echo "apt-get $*"
((APT_STATUS == 0)) || exit "$APT_STATUS"
printf '[%s installed]' "$@" >>"$SCRATCH/installed"
END
}

make_project() {
    mkdir "$PROJECT"
    cp -r "$SCRIPTS" "$PROJECT"
    cat >"$PROJECT/main.c" <<'END'
#include <unistd.h>
int main(int count, char **words) {
    execlp("bash", "bash", "-c", "echo \"$PWD|$0|$1|$(cat)\"; exit 3", words[1], words[2], NULL);
}
END
    cat >"$PROJECT/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.20)
project(tiny C)
add_executable(exactodds main.c)
enable_testing()
add_test(NAME passes COMMAND "${CMAKE_COMMAND}" -E true)
END
}

# run STATUS SCRIPT [ARGUMENT...], leaving its streams in `out` and `err`
run() {
    local -i status=0
    PATH=$TOOLS "$PROJECT/scripts/$2" "${@:3}" <<<typed >out 2>err || status=$?
    check test "$status" = "$1"
}

check() {
    "$@" || {
        echo "failed: $* (lines ${BASH_LINENO[*]})"
        cat out err
        exit 1
    }
}

lacks() {
    ! grep -q "$@"
}

check_program_runs() {
    run 3 exactodds eval '1 + 1'
    check test "$(cat out)" = "$PWD|eval|1 + 1|typed"
}

check_second_run_is_silent() {
    check_program_runs
    check test ! -s err
}

test_root_on_flint_2() {
    echo '[cmake installed][check config-files]' >installed
    check_program_runs
    check grep -q 'installing gcc .*libflint-dev .*check$' err
    check grep -q 'apt-get install .*libflint-arb-dev' err
    check lacks -e sudo -e 'install.* cmake' err
    check_second_run_is_silent
}

test_user_on_flint_3() {
    : >installed
    USER_ID=1000 FLINT_VERSION=3.1.3-1 check_program_runs
    check grep -q 'sudo was used' err
    check lacks libflint-arb-dev err
}

test_failed_install_gives_the_command() {
    APT_STATUS=100 run 2 exactodds
    check grep -q 'As root, run: apt-get install libflint-arb-dev' err
}

test_another_generator() {
    rm -r "$PROJECT/build"
    cmake -S "$PROJECT" -B "$PROJECT/build" -G 'Unix Makefiles' >/dev/null
    check_program_runs
    check_second_run_is_silent
    run 0 test
    check grep -q '100% tests passed' out
}

test_failed_build_never_runs_the_old_program() {
    mv "$PROJECT/main.c" .
    run 2 exactodds
    check test ! -s out
    mv main.c "$PROJECT"
}

test_other_systems_are_told_the_packages() {
    rm -r "$PROJECT/build" "$TOOLS/apt-get" "$TOOLS/dpkg-query"
    check_program_runs
    rm "$TOOLS/cmake"
    run 2 test
    check grep -q 'needs these packages.*libflint-dev' err
}

# layers STATUS FILE INCLUDE
layers() {
    mkdir -p "$(dirname "$2")"
    echo "#include $3" >"$2"
    run "$1" check-layers
    rm "$2"
}

test_includes_run_one_way() {
    layers 0 models/icm/a.c '"numeric/number.h"'
    layers 1 models/icm/a.c '"lang/run.h"'
    layers 1 exact/a.h '"../numeric/number.h"'
    layers 0 proofs/verify/a.c '"proofs/verify/a.h"'
    layers 0 cli/a.c '<exactodds/exactodds.h>'
    layers 1 cli/a.c '"api/calc.h"'
    layers 1 cli/a.c '"lang/run.h"'
    layers 1 api/a.c '"cli/page.h"'
    layers 0 include/exactodds/a.h '<stddef.h>'
    layers 1 include/exactodds/a.h '<gmp.h>'
    layers 0 proofs/verify/a.c '<mpfr.h>'
    layers 1 proofs/verify/a.c '"exact/containers.h"'
    layers 1 proofs/verify/a.c '<arb.h>'
    echo '#include "models/icm/a.h"' >models/icm/b.c
    layers 0 models/icm/a.c '"models/icm/c.h"'
    layers 1 models/icm/a.c '"models/icm/b.h"'
    echo '#include "models/chain/c.h"' >models/icm/b.c
    layers 1 models/chain/a.c '"models/icm/d.h"'
    rm models/icm/b.c
}

cd "$SCRATCH"
make_tools
make_project
test_root_on_flint_2
test_user_on_flint_3
test_failed_install_gives_the_command
test_another_generator
test_failed_build_never_runs_the_old_program
test_other_systems_are_told_the_packages
test_includes_run_one_way
