# Sourced by scripts/fuzz: small certificates with every kind of step, written by the program.

CERTIFICATE_CHAIN='state s(n) { if n == 2 { stop }; yen += n + 1; p -> s(n + 1); 1/9 -> stop; else -> s(0) }'
CERTIFICATE_LOOP='state s(n) { yen += 2 * n - 1; p -> s(1 - n); else -> s(1) }'
CERTIFICATE_GAME='state s(n) { if n == 2 { stop }
 choice a { yen += 1; p -> s(n + 1); 1/9 -> stop; else -> s(0) }
 choice b { yen += 4; 1/2 -> s(n + 1); else -> stop } }'
CERTIFICATE_MODEL="mdp module m s : [0..2]; [] s<2 -> 1/3 : (s'=s+1) + 2/3 : (s'=0); [] s=0 -> (s'=1);
 endmodule rewards s<2 : 2; endrewards"

# Each of these is run with an exact p and with an irrational one.
CERTIFICATE_SHEETS=(
    'show 2 * p - p / 7 + 1, p^3, 4^p, min(p, 1/2), max(p, 0), mod(7, p), abs(-p)'
    'show exp(p), log(p), log(8, 2), floor(9 * p), round(p, 3), sort([1, p, 0])[1]'
    'show factorial(9), factorial(10^9), binomial(p, 4), binomial(52, 5), binomial(10^9, 10^8)'
    'show 1/2 + p^1500 > 1/2, p < 1 and not p == 2 or p > 3'
    $'a = p\nclaim a ~ 0.33\nclaim 300 * a ~ 99\nclaim a ~ 1/3.1\nclaim a < 1'
    "$CERTIFICATE_CHAIN"$'\nshow mean(s(0), yen), variance(s(0), yen), reach(s(0), s(2))'
    "$CERTIFICATE_CHAIN"$'\nshow variance(s(0), yen, given = s(2))'
    "$CERTIFICATE_CHAIN"$'\nshow pmf(s(0), yen, 3), cdf(s(0), yen, 9), quantile(s(0), yen, 90%)'
    "$CERTIFICATE_CHAIN"$'\nshow reach(s(0), s(2), within = 5), after(s(0), 900, s(1))'
    "$CERTIFICATE_LOOP"$'\nshow rate(s(0), yen)'
    $'state s { yen += p; 1/50 -> stop; 1/3 -> t; else -> s }\nstate t { yen += 7; 1 -> s }\nshow cdf(s, yen, 30), quantile(s, yen, 1/2)'
    "$CERTIFICATE_GAME"$'\nshow mean(minimize(s(0), yen), yen)'
    "$CERTIFICATE_GAME"$'\nshow reach(maximize(s(0), goal = s(2)), s(2))'
    "$CERTIFICATE_GAME"$'\nshow reach(minimize(s(0), goal = s(2)), s(2))'
    'show refine_best_plan(0, 2, [[p, "reset", 1], [1, "stay", 5]])'
    'show icm([5, 3 * p, 2, 2, 0], [50, 30, 20])'
    'show icm_places([5, p, 2])[1]'
    'show binom_pmf(2, 9, p), binom_cdf(3, 10, p), binom_sf(30, 100, p), binom_capped_mean(2, 9, p)'
    'show nbinom_pmf(2, 3, p), nbinom_cdf(4, 5/2, p), geom_pmf(3, p), geom_sf(3, p)'
    'show poisson_pmf(2, p), poisson_cdf(2, 30 * p), poisson_sf(4, p), beta_cdf(p, 3/2, 5/2)'
    'show hypergeom_pmf(2, 52, 13, 5), hypergeom_cdf(2, 52, 13, 5), hypergeom_isf(p, 52, 13, 5)'
    'show binom_quantile(p, 20, 1/2), nbinom_isf(1/9, 2, p), geom_quantile(9/10, p), poisson_isf(p, 4)'
    'show poisson_cdf(10^12, 10^12 + p), binom_sf(floor(p * 10^12), 10^12, p)'
    'show clopper_pearson(3, 10, p)'
    'show sum(n * p^n for n in 1..inf), sum(p^n / factorial(n) for n in 0..inf)'
    'show sum(p / n^2 for n in 1..inf), sum((-1)^n / (n + p) for n in 0..10^9)'
    'show sum(1 / (n + p)^1.5 for n in 10^7..inf), sum(p / n for n in 1..10^9)'
    'show sum(n^2 * p for n in 1..10^9), sum(1 / sqrt(n + p) for n in 1..2001)'
    'show sum(p * binomial(2 * n, n) / 4^n / (n + 1)^2 for n in 0..inf)'
    'show limit((2 * n + p) / (n + 5) + p^n for n in 0..inf)'
    'show limit(p * binomial(2 * n, n) * sqrt(n) / 4^n for n in 1..inf)'
    'show product(1 + p / n^2 for n in 1..inf), product(1 - 1 / n^2 for n in 2..inf)'
    'show product(1 + p^n for n in 1..inf), product(1 - n / 10^12 for n in 1..10^6)'
    'show product(1 - 1 / n for n in 2..inf), product(1 + p * pi / n^2 for n in 1..2500)'
    'show solve(x^2 + log(x) == p for x in 0.1..2), solve(3 * x == 2 for x in 0..1)'
    'show solve(binom_cdf(1, 20, x) == p for x in 0..1)'
)

CERTIFICATE_PROOFS=(
    'prove sum(k^2 for k in 1..n) == n * (n + 1) * (2 * n + 1) / 6 for n in 0..inf'
    'prove sum(k for k in 1..n) == n^2 for n in 0..inf'
    'prove sum(binomial(n, k) for k in 0..n) == 2^n for n in 0..inf'
    'prove product(k for k in 1..n) == factorial(n) for n in 0..inf'
    $'unknown r\nassume 0 < r < 1\nprove sum(k * r^k for k in n..inf) * (1 - r)^2 == r^n * (n + r - n * r) for n in 0..inf'
    $'unknown r\nassume 0 < r < 1\nprove limit((k + r^k) / (k + n) for k in 1..inf) == 1 for n in 0..inf'
    $'unknown q(k)\nassume q(k) > 0\nprove product(q(k + 1) / q(k) for k in 0..n) == q(n + 1) / q(0) for n in 0..inf'
    $'unknown q(k)\nassume q(k) > 0\nprove q(n) == q(0) for n in 0..inf'
    $'f(n) = if n <= 0 then 1 else 2 * f(n - 1) + 1\nprove f(n) == 2^(n + 1) - 1 for n in 0..inf'
)

# Writes the steps alone; the target adds the first and last lines. A failed claim is a seed too.
certificate_seed() {
    local file=$1
    shift
    "$BUILD/exactodds" "$@" --certificate "$file" >/dev/null 2>&1 || test -s "$file"
    sed -i '1d;$d' "$file"
}

certificate_seeds() {
    local folder=$1 count=0 sheet p
    build exactodds
    for sheet in "${CERTIFICATE_SHEETS[@]}"; do
        for p in 1/3 1/pi; do
            certificate_seed "$folder/seed-$((++count))" run - <<<"p = $p"$'\n'"$sheet"
        done
    done
    for sheet in "${CERTIFICATE_PROOFS[@]}"; do
        certificate_seed "$folder/seed-$((++count))" run - <<<"$sheet"
    done
    while IFS= read -r sheet; do
        certificate_seed "$folder/seed-$((++count))" run - <<<"$sheet"
    done <tests/proofs/kinds.txt
    for sheet in 'Rmin=? [ C<=3 ]' 'Pmax=? [ s!=1 U[1,3] s=2 ]'; do
        certificate_seed "$folder/seed-$((++count))" prism - --property "$sheet" <<<"$CERTIFICATE_MODEL"
    done
}

certificate_words() {
    words_in proofs/verify/*.c proofs/verify/*/*.c
}
