#!/usr/bin/env bash
# Lean accepts what --lean writes, and refuses it once it is changed. The arguments are the build
# folder and the program lean.
set -euo pipefail

PROGRAM=$(readlink -f "$1/exactodds")
LEAN=$(readlink -f "$2")
HERE=$(readlink -f "$(dirname "$0")")
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
declare -r PROGRAM LEAN HERE EXAMPLES=$HERE/../../examples
cd "$SCRATCH"

fail() {
    echo "$*" >&2
    exit 1
}

# accepts SHEET [PATTERN of all that may be left out]
accepts() {
    local -r file=$(basename "$1" .odds).lean
    "$PROGRAM" run "$1" --lean "$file" >/dev/null 2>messages || (($? != 2)) || fail "$1: $(<messages)"
    ! grep -Ev "${2-^$}" messages || fail "$1 is not exported in full"
    awk '/^namespace Statement/ { inside = $2 "." } /^end Statement/ { inside = "" }
         /^theorem (claim|result|branch)[0-9]|^theorem (proved|refuted)/ { print "#print axioms " inside $2 }' \
        "$file" >questions
    cat "$file" questions | "$LEAN" -DwarningAsError=true --stdin >answers || fail "$1: $(<answers)"
    (($(grep -c 'axioms' answers) == $(wc -l <questions))) || fail "$1: some theorem was not reached"
    ! sed -E 's/propext|Classical.choice|Quot.sound//g' answers | grep -E 'axioms: .*[a-z]|^ +[a-zA-Z]' ||
        fail "$1 rests on another axiom"
}

# refuses FILE OLD NEW
refuses() {
    local -r text=$(<"$1")
    [[ $text == *"$2"* ]] || fail "$1 lacks $2"
    "$LEAN" --stdin <<<"${text/"$2"/"$3"}" >answers && fail "Lean accepts $1 with $3 for $2"
    ! grep -E 'unexpected|nknown' answers || fail "with $3 for $2, $1 is not even read"
}

accepts "$HERE/lean/numbers.odds"
accepts "$HERE/lean/statements.odds"
for name in symphogear icm refine; do
    accepts "$EXAMPLES/$name.odds"
done
accepts "$EXAMPLES/idolmaster.odds" 'not known to be a fraction|not whole|lists [0-9]+ more'
accepts "$EXAMPLES/bounty.odds" 'kind showdown'

refuses symphogear.lean 'Holds balls_19 2454 ' 'Holds balls_19 2455 '
refuses symphogear.lean '⟨0.07, some 1' '⟨0.08, some 1'
refuses symphogear.lean '[12, 1]' '[13, 1]'
refuses icm.lean '[5000, 3000, 2000]' '[5000, 3000, 2001]'
refuses statements.lean 'power r (n + 1))' 'power r (n + 2))'
refuses refine.lean '(1 - q m, (n_4, 0))' '(1 - q m, (n_4, m))'

# These equations have many solutions, and the witness is one of them.
"$PROGRAM" run - --lean loop.lean >/dev/null <<<'state a { 1/2 -> a; else -> stop }; show reach(a, stop)'
refuses loop.lean '⟨1/2, some 0, []⟩,' '⟨1, some 0, []⟩, ⟨-1/2, none, []⟩,'
