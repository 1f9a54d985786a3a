def choose (n k : Nat) : Nat := if k ≤ n then factorial n / (factorial k * factorial (n - k)) else 0

/-- The chance of k successes in n tries. -/
def binom (n : Nat) (p : Rat) (k : Nat) : Rat := choose n k * p ^ k * (1 - p) ^ (n - k)

/-- The chance of k failures before success number r. -/
def nbinom (r : Nat) (p : Rat) (k : Nat) : Rat := choose (k + r - 1) k * p ^ r * (1 - p) ^ k

/-- The chance that the first success comes on try k. -/
def geom (p : Rat) (k : Nat) : Rat := if k = 0 then 0 else p * (1 - p) ^ (k - 1)

/-- The chance of k successes in so many draws, none put back. -/
def hypergeom (population successes draws k : Nat) : Rat :=
  if k ≤ draws then
    choose successes k * choose (population - successes) (draws - k) / choose population draws
  else 0

def pmf (mass : Nat → Rat) (k : Nat) : Rat := mass k
def cdf (mass : Nat → Rat) (k : Nat) : Rat := ((List.range (k + 1)).map mass).sum
def sf (mass : Nat → Rat) (k : Nat) : Rat := 1 - cdf mass k
