#!/usr/bin/env bash
# Compiles reports with pdfLaTeX. The argument is the build folder.
set -euo pipefail

PROGRAM=$(readlink -f "$1/exactodds")
EXAMPLES=$(readlink -f "$(dirname "$0")/../../examples")
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
declare -r PROGRAM EXAMPLES
declare -x LC_ALL=C.UTF-8
cd "$SCRATCH"
cat >paper.tex <<'END'
\documentclass{article}
\usepackage{booktabs}
\hfuzz=10pt
\begin{document}
\input{report}
\end{document}
END

# Arguments go to the program, which may find a claim wrong.
check() {
    "$PROGRAM" "$@" --output report.tex || (($? == 1))
    if ! pdflatex -interaction=nonstopmode paper &>/dev/null || grep -q '^Overfull' paper.log; then
        echo "the report of '$*' does not compile or does not fit:" >&2
        grep -a -A 3 -m 5 -E '^(!|Overfull)' paper.log >&2
        exit 1
    fi
}

# Every character from FIRST to LAST, as a text of its own.
show_characters() {
    local -i code
    local escape
    for ((code = $1; code <= $2; code++)); do
        printf -v escape '\\U%08x' "$code"
        # Quotation marks would end the text.
        ((code == 0x22 || code == 0x201c || code == 0x201d)) || printf 'show "%b"\n' "$escape"
    done
}

check run - <<<$'α = 1/3\nβ₁ = 2\nZoë = α + β₁'
check run - < <(show_characters 0x20 0x4ff && show_characters 0x1e00 0x27ff && show_characters 0x1f3b0 0x1f3b2)
check run - <<<'table a / b for a in 1..3, b in 1..900 across b'
check run - --bounds --fractions <<<'table 1 / n, -1 / n^30, sqrt(n) for n in 1..2000'
check run - --digits 300 <<<'show pi, -exp(-500)'
check run - --explain <<<$'claim 2/3 ~ 65%\nprove sum(k for k in 0..n) == n * (n + 1) / 2 for n in 0..inf'
check icm --stacks 9,8,7,6,5,4,3,2,1 --payouts 50,30,20 --bubble --finishes --deal
check refine "$EXAMPLES/stones.csv"
echo "all reports compile and fit"
