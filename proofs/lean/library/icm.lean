/-- The ways in which these players can fill the first n places. -/
def orders : Nat → List Nat → List (List Nat)
  | 0, _ => [[]]
  | n + 1, left => left.flatMap fun first => (orders n (left.erase first)).map (first :: ·)

/-- A player's share of the chips of those left. Empty stacks share the last places evenly. -/
def share (stacks : List Rat) (left : List Nat) (player : Nat) : Rat :=
  let chips := (left.map (stacks.getD · 0)).sum
  if chips = 0 then 1 / left.length else stacks.getD player 0 / chips

def orderChance (stacks : List Rat) (left : List Nat) : List Nat → Rat
  | [] => 1
  | first :: rest => share stacks left first * orderChance stacks (left.erase first) rest

def prizeIn (player : Nat) : List Rat → List Nat → Rat
  | prize :: prizes, first :: rest => if first = player then prize else prizeIn player prizes rest
  | _, _ => 0

/-- The Independent Chip Model: the sum over the finishing orders of chance times prize. -/
def icm (stacks prizes : List Rat) (player : Nat) : Rat :=
  let all := List.range stacks.length
  let prizes := prizes.take stacks.length
  ((orders prizes.length all).map fun o => orderChance stacks all o * prizeIn player prizes o).sum
-- Proofs

/-- Writes a list out in full, so that the kernel meets the same term again and remembers it. -/
def written {α} : List Nat → (List Nat → α) → α
  | [], use => use []
  | 0 :: rest, use => written rest fun l => use (0 :: l)
  | (n + 1) :: rest, use => written rest fun l => use ((n + 1) :: l)

theorem written_eq {α} (l : List Nat) (use : List Nat → α) : written l use = use l := by
  fun_induction written l use <;> simp_all

def massOf (stacks : List Rat) : Nat → List Nat → Rat
  | 0, _ => 1
  | n + 1, left => (left.map fun i =>
      share stacks left i * written (left.erase i) (massOf stacks n)).sum

def equityOf (stacks : List Rat) (player : Nat) : List Rat → List Nat → Rat
  | [], _ => 0
  | prize :: prizes, left => (left.map fun i => share stacks left i *
      if i = player then prize * written (left.erase i) (massOf stacks prizes.length)
      else written (left.erase i) (equityOf stacks player prizes)).sum

theorem sum_flatMap {α β} (l : List α) (f : α → List β) (g : β → Rat) :
    ((l.flatMap f).map g).sum = (l.map fun a => ((f a).map g).sum).sum := by
  induction l <;> simp_all

theorem sum_scaled {α} (l : List α) (c : Rat) (g : α → Rat) :
    (l.map fun a => c * g a).sum = c * (l.map g).sum := by
  induction l <;> simp_all [Rat.mul_add]

theorem massOf_eq (stacks n left) :
    massOf stacks n left = ((orders n left).map (orderChance stacks left)).sum := by
  induction n generalizing left with
  | zero => simp [massOf, orders, orderChance, Rat.add_zero]
  | succ n ih =>
    simp [massOf, orders, sum_flatMap, written_eq, ih, Function.comp_def, orderChance, sum_scaled]

theorem equityOf_eq (stacks player prizes left) : equityOf stacks player prizes left =
    ((orders prizes.length left).map fun o =>
      orderChance stacks left o * prizeIn player prizes o).sum := by
  induction prizes generalizing left with
  | nil => simp [equityOf, orders, prizeIn, Rat.add_zero]
  | cons prize prizes ih =>
    simp only [equityOf, List.length_cons, orders, sum_flatMap, written_eq, ih, massOf_eq,
      List.map_map, Function.comp_def, orderChance, prizeIn, Rat.mul_assoc, sum_scaled]
    congr 2; funext i; congr 1
    split <;> simp [← sum_scaled, Rat.mul_comm]

theorem icm_eq (stacks prizes player) : icm stacks prizes player =
    written (List.range stacks.length) (equityOf stacks player (prizes.take stacks.length)) := by
  rw [written_eq, equityOf_eq, icm]
