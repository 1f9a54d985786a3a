instance : Ord Rat := ⟨fun x y => compareOfLessAndEq x y⟩

/-- A random value: its outcomes, each with a chance. -/
abbrev Law (α : Type) := List (α × Rat)

section
variable {α β : Type} [DecidableEq α] [Ord α]

/-- The outcomes of both lists. The chances of equal ones that meet are added. -/
def merge : Law α → Law α → Law α
  | [], ys => ys
  | (x, p) :: xs, ys => into x p xs (merge xs) ys
where into (x : α) (p : Rat) (xs : Law α) (mergeRest : Law α → Law α) : Law α → Law α
  | [] => (x, p) :: xs
  | (y, q) :: ys =>
    if x = y then (x, p + q) :: mergeRest ys
    else if compare x y = .lt then (x, p) :: mergeRest ((y, q) :: ys)
    else (y, q) :: into x p xs mergeRest ys

def always (x : α) : Law α := [(x, 1)]

/-- Draws x from the law, and then a value from `next x`. -/
def andThen (law : Law β) (next : β → Law α) : Law α :=
  law.foldr (fun (x, p) => merge ((next x).map fun (y, q) => (y, p * q))) []

def apply (f : β → α) (law : Law β) : Law α := andThen law fun x => always (f x)

/-- f of two independent draws. -/
def combine (f : β → α → α) (a : Law β) (b : Law α) : Law α :=
  andThen a fun x => b.map fun (y, q) => (f x y, q)

def iterate (f : β → α → α) (law : Law β) (start : α) : Nat → Law α
  | 0 => always start
  | n + 1 => combine f law (iterate f law start n)
end

def uniform (values : List Rat) : Law Rat := values.map (·, 1 / values.length)
def die (n : Nat) : Law Rat := uniform ((List.range n).map fun (i : Nat) => (i + 1 : Rat))
def indicator (p : Rat) : Law Rat := [(0, 1 - p), (1, p)]
def upTo (n : Nat) (mass : Nat → Rat) : Law Rat := (List.range (n + 1)).map fun (k : Nat) => (k, mass k)

/-- The sum of as many independent draws as `count` shows. -/
def repeated (count law : Law Rat) : Law Rat :=
  andThen count fun n => iterate (· + ·) law 0 n.num.toNat

/-- The k lowest of n draws, in rising order. -/
def roll (k n : Nat) (law : Law Rat) : Law (List Rat) :=
  n.repeat (fun kept => andThen law fun x => apply (fun l => (insertSorted x l).take k) kept) (always [])

def lowest (k n : Nat) (law : Law Rat) : Law Rat := apply List.sum (roll k n law)
def highest (k n : Nat) (law : Law Rat) : Law Rat := apply (-·) (lowest k n (apply (-·) law))

/-- So many of each value. -/
def deck (values : List Rat) (counts : List Nat) : List Rat :=
  (counts.zip values).flatMap fun (n, x) => List.replicate n x

/-- n of the items, none put back, in rising order. -/
def draw (n : Nat) (items : List Rat) : Law (List Rat) :=
  n.repeat (andThen · fun l => apply (insertSorted · l) (uniform (l.foldl List.erase items))) (always [])

/-- The value in each case. A case that is not listed is ruled out, and loses its chance. -/
def cases (law : Law (List Rat)) (table : List (List Rat × Law Rat)) : Law Rat :=
  andThen law fun l => (table.lookup l).getD []

def expect (law : Law Rat) (f : Rat → Rat) : Rat := (law.map fun (x, p) => p * f x).sum

/-- Given that no case is met that was ruled out. -/
def given (law : Law Rat) : Law Rat := law.map fun (x, p) => (x, p / expect law fun _ => 1)

def chance (law : Law Rat) (event : Rat → Bool) : Rat := expect law fun x => if event x then 1 else 0
def mean (law : Law Rat) : Rat := expect law id
def variance (law : Law Rat) : Rat := expect law (· ^ 2) - mean law ^ 2

/-- The least possible value whose cdf is at least q. -/
def quantile (law : Law Rat) (q : Rat) : Rat :=
  ((law.filter fun (x, p) => 0 < p ∧ q ≤ chance law (· ≤ x)).map (·.1)).min?.getD 0
