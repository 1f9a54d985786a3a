/-- `next` is the number of a state, or `none` where play stops. There is an amount for each reward. -/
structure Arrow where
  chance : Rat
  next : Option Nat
  amounts : List Rat

/-- The arrows of each state, from state 0 on. Play also stops at a state with no arrows. -/
abbrev Chain := List (List Arrow)

def reward (r : Nat) (a : Arrow) : Rat := a.amounts.getD r 0
def steps (_ : Arrow) : Rat := 1

def equationOf (amount : Arrow → Rat) (arrows : List Arrow) : Equation Nat :=
  ⟨(arrows.map fun a => a.chance * amount a).sum, arrows.filterMap fun a => a.next.map (a.chance, ·)⟩

/-- For the mean total of an amount: x(s) = Σ chance (amount + x(next)). -/
def total (chain : Chain) (amount : Arrow → Rat) : List (Equation Nat) := chain.map (equationOf amount)

/-- For the mean square of that total, from its mean. -/
def square (chain : Chain) (amount : Arrow → Rat) (mean : Nat → Rat) : List (Equation Nat) :=
  total chain fun a => amount a ^ 2 + 2 * amount a * (a.next.map mean).getD 0

/-- For the chance of arriving: x(s) = 1 at a goal, and elsewhere Σ chance x(next). -/
def reach (chain : Chain) (goals : List (Option Nat)) : List (Equation Nat) :=
  chain.zipIdx.map fun (arrows, s) =>
    if some s ∈ goals ∨ arrows.isEmpty ∧ none ∈ goals then ⟨1, []⟩
    else equationOf (fun a => if a.next = none ∧ none ∈ goals then 1 else 0) arrows

/-- Some path from the state leads to a gain. -/
inductive CanGain (equations : List (Equation Nat)) : Nat → Prop
  | here {s e} : equations[s]? = some e → e.gain ≠ 0 → CanGain equations s
  | later {s e m} : equations[s]? = some e → m ∈ e.moves → CanGain equations m.2 → CanGain equations s

/-- x meets each equation, and is 0 where nothing can be gained. -/
def Solves (equations : List (Equation Nat)) (x : Nat → Rat) : Prop :=
  ∀ s e, equations[s]? = some e → x s = e.side x ∧ (¬ CanGain equations s → x s = 0)

/-- A value for each state, with the proofs that it is a solution and that there is no other. -/
structure OnlySolution (equations : List (Equation Nat)) where
  value : Nat → Rat
  solves : Solves equations value
  unique : ∀ y, Solves equations y → ∀ s < equations.length, y s = value s
-- Proofs

/-- A value and a rank for each state. The rank is 0 where nothing can be gained. -/
inductive Witness
  | leaf (value : Rat) (rank : Nat)
  | node (firstOfRight : Nat) (left right : Witness)

def Witness.get : Witness → Nat → Rat × Nat
  | leaf value rank, _ => (value, rank)
  | node first left right, s => bif first.ble s then right.get s else left.get s

def Witness.Fits (w : Witness) (count s : Nat) (e : Equation Nat) : Prop :=
  (w.get s).1 = e.side (fun t => (w.get t).1) ∧ (∀ m ∈ e.moves, m.2 < count) ∧
    if (w.get s).2 = 0 then (w.get s).1 = 0 ∧ e.gain = 0 ∧ ∀ m ∈ e.moves, (w.get m.2).2 = 0
    else Descends (fun t => (w.get t).2) s e.moves

instance (w : Witness) (count s e) : Decidable (w.Fits count s e) := by
  unfold Witness.Fits; infer_instance

def Witness.check (w : Witness) (equations : List (Equation Nat)) : Bool :=
  equations.zipIdx.all fun (e, s) => w.Fits equations.length s e

theorem Witness.only (w : Witness) {equations} (h : w.check equations) :
    Solves equations (fun s => (w.get s).1) ∧
    ∀ y, Solves equations y → ∀ s < equations.length, y s = (w.get s).1 := by
  have fits : ∀ s e, equations[s]? = some e → w.Fits equations.length s e :=
    fun s e he => of_decide_eq_true
      (List.all_eq_true.mp h (e, s) (List.mem_zipIdx_iff_getElem?.mpr he))
  have dead : ∀ s, CanGain equations s → (w.get s).2 ≠ 0 := by
    intro s can
    induction can with
    | here he _ => have := (fits _ _ he).2.2; grind
    | later he _ _ _ => have := (fits _ _ he).2.2; grind
  have agree (Q : Nat → Prop) (y : Nat → Rat)
      (hy : ∀ s e, equations[s]? = some e → Q s → y s = e.side y ∧
        (¬ CanGain equations s → y s = 0) ∧ ∀ m ∈ e.moves, Q m.2) :=
    solutions_agree (fun s => s < equations.length ∧ Q s) (List.range equations.length)
      (equations[·]?.getD ⟨0, []⟩) (fun t => (w.get t).2) y (fun s => (w.get s).1) (by grind)
      fun s ⟨hs, q⟩ => by
        have he := List.getElem?_eq_getElem hs
        have ⟨eq, closed, rest⟩ := fits _ _ he
        have ⟨eq', zero, closed'⟩ := hy _ _ he q
        split at rest
        · exact .inl (by grind)
        · simp only [he, Option.getD_some]
          exact .inr ⟨eq', eq, rest, fun m hm => ⟨closed m hm, closed' m hm⟩⟩
  refine ⟨fun s e he => ⟨(fits s e he).1, fun cannot => ?_⟩, fun y hy s hs => ?_⟩
  · refine (agree (¬ CanGain equations ·) (fun _ => 0) (fun s e he q => ?_) s ⟨by grind, cannot⟩).symm
    have gain : e.gain = 0 := Classical.byContradiction fun g => q (.here he g)
    refine ⟨?_, by simp, fun m hm can => q (.later he hm can)⟩
    simp only [Equation.side, gain, Rat.mul_zero]
    induction e.moves <;> grind
  · exact agree (fun _ => True) y (fun s e he _ => by simpa using hy s e he) s ⟨hs, trivial⟩

def Witness.solution (w : Witness) {equations} (h : w.check equations) : OnlySolution equations :=
  ⟨fun s => (w.get s).1, (w.only h).1, (w.only h).2⟩
