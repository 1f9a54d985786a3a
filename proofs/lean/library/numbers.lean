-- This only spares Lean a slow search for the types.
macro_rules | `($x ^ $n:num) => `(($x : Rat) ^ ($n : Nat))

/-- A number that is worked out once, and the proof that it is x. -/
structure Value (x : Rat) where
  value : Rat
  equal : x = value

def factorial : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * factorial n

/-- n (n - 1) ... (n - k + 1) / k! -/
def binomial (n : Rat) : Nat → Rat
  | 0 => 1
  | k + 1 => binomial n k * (n - k) / (k + 1)

def floor (x : Rat) : Rat := x.floor
def modulo (a b : Rat) : Rat := a - b * floor (a / b)

/-- For an exponent or a count that was itself computed. -/
def integer (x : Rat) : Int := x.floor
def whole (x : Rat) : Nat := x.floor.toNat

def insertSorted (x : Rat) (l : List Rat) : List Rat := l.filter (· < x) ++ x :: l.filter (x ≤ ·)
def sorted (l : List Rat) : List Rat := l.foldr insertSorted []

/-- The nearest multiple of the unit. A tie goes away from zero. -/
def round (x unit : Rat) : Rat :=
  (if x < 0 then -1 else 1) * floor (x.abs / unit + 1 / 2) * unit

/-- The printed figure is x rounded, or is within the margin of it. -/
abbrev Holds (x figure unit margin : Rat) : Prop := (x - figure).abs ≤ max (unit / 2) margin

/-- The printed figure is x with its later digits cut off. -/
abbrev CutOff (x figure unit : Rat) : Prop :=
  (x - figure).abs < unit ∧ figure.abs < x.abs
abbrev CutOffBelow (x figure unit : Rat) : Prop := CutOff x figure unit ∧ x < 0
