section
variable {State : Type} (states : State → Prop) (equation : State → Equation State)

def SolvesOn (x : State → Rat) : Prop := ∀ s, states s → x s = (equation s).side x

def IsOnlySolution (x : State → Rat) : Prop :=
  SolvesOn states equation x ∧ ∀ y, SolvesOn states equation y → ∀ s, states s → y s = x s

/-- The value of the only solution at s. If there is no such thing, nothing is known of it. -/
def solution (s : State) : Rat :=
  Classical.epsilon fun v => states s ∧ ∃ x, IsOnlySolution states equation x ∧ x s = v
end
-- Proofs

/-- Only finitely many states have all their arguments within a bound. -/
class Boxed (S : Type) where
  within : Int → S → Prop
  finite : ∀ bound, ∃ all : List S, ∀ s, within bound s → s ∈ all
  widen : ∀ a b s, a ≤ b → within a s → within b s

instance : Boxed Int where
  within bound n := -bound ≤ n ∧ n ≤ bound
  finite bound := ⟨(List.range (2 * bound + 1).toNat).map fun (i : Nat) => i - bound, fun n h =>
    List.mem_map.mpr ⟨(n + bound).toNat, by simp; omega, by omega⟩⟩
  widen := by omega

instance {S} [Boxed S] : Boxed (Int × S) where
  within bound s := Boxed.within bound s.1 ∧ Boxed.within bound s.2
  finite bound :=
    have ⟨a, ha⟩ := Boxed.finite (S := Int) bound
    have ⟨b, hb⟩ := Boxed.finite (S := S) bound
    ⟨a.flatMap fun n => b.map (n, ·), fun (n, s) h => by simpa using ⟨ha n h.1, hb s h.2⟩⟩
  widen a b _ le h := ⟨Boxed.widen a b _ le h.1, Boxed.widen a b _ le h.2⟩

section
variable {S : Type} {states : S → Prop} {equation : S → Equation S} {x : S → Rat}

theorem only_of [Boxed S] (rank bound : S → Int) (solves : ∀ s, states s → x s = (equation s).side x)
    (ends : ∀ s, states s → Descends rank s (equation s).moves ∧ Boxed.within (bound s) s ∧
      ∀ m ∈ (equation s).moves, states m.2 ∧ bound m.2 ≤ bound s) :
    IsOnlySolution states equation x := by
  refine ⟨solves, fun y hy s hs => ?_⟩
  have ⟨all, finite⟩ := Boxed.finite (S := S) (bound s)
  refine solutions_agree (fun t => states t ∧ bound t ≤ bound s) all equation rank y x
    (fun t h => finite t (Boxed.widen _ _ t h.2 (ends t h.1).2.1)) (fun t h => .inr ?_) s ⟨hs, by omega⟩
  have := ends t h.1
  exact ⟨hy t h.1, solves t h.1, this.1, fun m hm => by have := this.2.2 m hm; grind⟩

theorem IsOnlySolution.solution_eq (h : IsOnlySolution states equation x) (s : S) (hs : states s) :
    solution states equation s = x s := by
  have ⟨_, y, hy, eq⟩ := Classical.epsilon_spec
    (p := fun v => states s ∧ ∃ x, IsOnlySolution states equation x ∧ x s = v) ⟨x s, hs, x, h, rfl⟩
  exact eq.symm.trans (h.2 y hy.1 s hs)

theorem quotient_signs {a b : Rat} (h : 0 < b) : (0 ≤ a / b ↔ 0 ≤ a) ∧ (0 < a / b ↔ 0 < a) ∧
    (0 ≤ 1 - a / b ↔ a ≤ b) ∧ (0 < 1 - a / b ↔ a < b) := by
  have := @Rat.div_lt_iff a b 0 h
  have := @Rat.lt_div_iff 0 a b h
  have := @Rat.div_lt_iff a b 1 h
  have := @Rat.lt_div_iff 1 a b h
  generalize a / b = q at *
  grind
end

open Lean.Parser.Tactic

macro "descend" "[" rules:simpLemma,* "]" : tactic => `(tactic| (
  show Descends _ _ _ ∧ _
  simp only [Descends, Boxed.within, List.forall_mem_cons, List.mem_cons, exists_eq_or_imp,
    List.not_mem_nil, false_and, exists_false, false_implies, implies_true, List.map_cons,
    List.map_nil, List.sum_cons, List.sum_nil, forall_eq_or_imp]
  try simp (disch := grind) only [quotient_signs]
  and_intros <;> first | with_reducible assumption | decide | omega | grind | settle [$rules,*]))

macro "solve_equation" "[" rules:simpLemma,* "]" : tactic => `(tactic| (
  fail_if_success show _ ∧ _
  simp only [Equation.side, List.map_cons, List.map_nil, List.sum_cons, List.sum_nil]
  try (apply Or.elim; assumption) <;> intro _
  all_goals settle [$rules,*]))

theorem up_to_zero {P : Int → Prop} (h : P 0) : ∀ s, 0 ≤ s ∧ s ≤ 0 → P s := by grind
theorem up_to {P : Int → Prop} (m n : Int) (e : m + 1 = n) (less : ∀ s, 0 ≤ s ∧ s ≤ m → P s) (last : P n) :
    ∀ s, 0 ≤ s ∧ s ≤ n → P s := by grind

/-- A goal for each of the states 0 to `last`. -/
macro "each_state" last:num : tactic => do
  let mut all ← `(up_to_zero ?_)
  for n in [0:last.getNat] do
    all ← `(up_to $(Lean.quote n) $(Lean.quote (n + 1)) rfl $all ?_)
  `(tactic| refine $all)
