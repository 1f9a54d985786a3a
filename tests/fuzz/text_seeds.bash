# Sourced by scripts/fuzz at the top of the tree. TARGET_seeds FOLDER writes first inputs, and
# TARGET_words prints a dictionary. A form feed separates the parts of an input.

# doc_blocks LANGUAGE PREFIX: each block of the manual in that language, as the file PREFIX-N
doc_blocks() {
    awk -v fence="\`\`\`$1" -v prefix="$2" '
        /^```/ { close(file); inside = !inside; file = inside && $0 == fence ? prefix "-" ++n : ""; next }
        file != "" { print > file }' README.md docs/*.md docs/*/*.md
}

# one_each PREFIX: each line of the input, with its escapes such as \n, as the file PREFIX-N
one_each() {
    local line
    local -i count=0
    while IFS= read -r line; do
        count+=1
        printf '%b' "$line" >"$1-$count"
    done
}

# The short strings in these C files, which are the words that they know, in libFuzzer's hex.
words_in() {
    grep -ohP '"(\\.|[^"\\])*"' "$@" | sed -En 's/^"([^\\]{1,24})"$/\1/p' | sort -u |
        od -An -v -tx1 | tr -d '\n' | sed 's/ 0a/\n/g; s/ /\\x/g' | sed 's/.*/"&"/'
}

sheet_seeds() {
    cp examples/*.odds tests/cli/lean/*.odds "$1"
    one_each "$1/kind" <tests/proofs/kinds.txt
    doc_blocks '' "$1/doc"
    one_each "$1/own" <<'END'
t = read("t"); show t[0]["a"], sum(t["b"]), read("t", "a")\fa,b\n1,30%\n2,5%\n
include "f"\nshow f(2)\ff(n) = if n == 0 then 1 else n * f(n - 1)\n
show floor(exp(log(3))), 1e400 ^ -0.5, [x for x in 1..3 if x != 2][1]
show x\f\fx:=["1/3", {"text": "2"}, [true]]
END
}

sheet_words() {
    words_in lang/sheet/*.c lang/builtins/*.c
}

figure_seeds() {
    grep -ohP '^claim .* ~ \K[^#]*' examples/*.odds docs/*.md docs/*/*.md | sort -u | sed 's/$/\\f1234.5/' |
        one_each "$1/claim"
    one_each "$1/own" <<'END'
1億2345万6789円\f9999万
4.3×10⁻⁵\f-1e9
-$5.325M ± 0.2M\f0
３１９．７分の１\f1 in 3
about 1,200 bb/100\f46.8%
END
}

figure_words() {
    words_in lang/figure/*.c lang/text/scan.c
}

table_seeds() {
    cp examples/*.csv "$1"
    doc_blocks csv "$1/csv"
    one_each "$1/own" <<'END'
| a | b (%) | c (k) |\n|---|---|---|\n| 1 | 50 | 2,5 |\n| 3 | - | 1.5 |\fb = a / 2\fc = 1 / b
x,y\n"1,234.5",1/3\n2,1 in 7\nTotal,\fy = 1 / x
END
}

table_words() {
    words_in lang/table/*.c lang/figure/*.c lang/text/scan.c
}

range_seeds() {
    one_each "$1/own" <<<$'QQ+,A5s-A3s:0.5,AsKs,5%\n22+ A2s+ KTo+\nrandom\nAhKh2c3d'
}

range_words() {
    words_in lang/poker/ranges.c
}

poker_seeds() {
    cp examples/hand.txt "$1"
    doc_blocks json "$1/json"
    one_each "$1/own" <<'END'
Seat\tName\tChips\tKO\n1\tAnn\t5,000\t$50\n2\tBob\t3k\t$25\nTotal\t\t8,000\t$75\n
sep=;\nPlace;Prize\n1st;1.500,00 €\n2nd-3rd;500 €\n
count  value\n3  $1,000\n10  $50\n
1x100000,10x5000
Ann 5000\nBob 3000\n
PokerStars Tournament #8\n2 players\nTournament started\n1: a (Peru), $9 (100%)\n2: b (Chad),\n
END
}

poker_words() {
    words_in lang/table/*.c lang/text/scan.c lang/poker/*.c
}

prism_seeds() {
    local property
    local -i count=0
    while IFS= read -r property; do
        count+=1
        printf '%s\f%s' "$(<examples/die.prism)" "$property" >"$1/die-$count"
    done <<'END'
"six": P=? [ F face=6 ]; R=? [ F "rolled" ]; 1 - "six"
P>=0.5 [ G<=3 face=0 ] & P<1 [ X face=0 ]; P=? [ face=0 U[1,5] face>2 ]
S=? [ face=1 ]; R=? [ S ]; R=? [ C<=4 ]; filter(avg, T=? [ F "rolled" ], face=0)
END
    one_each "$1/own" <<'END'
mdp const N; formula f=x<N; global g:bool; module a x:[0..N]; [s] f -> 0.5:(x'=x+1) + 1/2:true; [] !f -> (g'=!g); [] f -> (x'=0); endmodule module b=a[x=y] endmodule rewards "r" [s] true:2; g:1; endrewards\fPmax=? [ F g ]; R{"r"}min=? [ F x=N ]; Pmin=? [ F<=3 y=1 ]\fN=2
dtmc const double p=pow(0.5,2); module a x:[-1..2]; [] x<2 -> p:(x'=min(x+1,2)) + 1-p:(x'=mod(x,2)); endmodule init x<1 endinit label "e"=x=2;\fP=? [ F "e" {"init"}{max} ]; x>0 ? floor(log(8,2)) : round(-p)
END
}

prism_words() {
    words_in lang/prism/{tokens,symbols,expressions,properties,read}.c | sed 's/\\x20/"\n"/g' | grep -v '^""$'
}
