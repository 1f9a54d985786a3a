/-- The constant comes first. -/
def polynomial (coefficients : List Rat) (x : Rat) : Rat := coefficients.foldr (fun c rest => c + x * rest) 0

/-- x (x + 1) ... (x + n - 1) -/
def rising (x : Rat) : Nat → Rat
  | 0 => 1
  | n + 1 => rising x n * (x + n)

/-- f 0 + ... + f (count - 1) -/
def firstTerms (count : Nat) (f : Nat → Rat) : Rat := ((List.range count).map f).sum
