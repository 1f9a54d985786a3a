-- Proofs

/-! The tactic `field` proves an equation of quotients: the kernel clears the divisors, and compares
two polynomials. -/

namespace Field
open Lean.Grind.CommRing (Poly Context Mon Power)

inductive Formula
  | atom (i : Nat) | power (i n : Nat) | number (n : Nat) | pow (a : Formula) (n : Nat)
  | add (a b : Formula) | sub (a b : Formula) | mul (a b : Formula) | div (a b : Formula)
  | neg (a : Formula) | inv (a : Formula)

variable (atoms : Context Rat)

def Formula.value : Formula → Rat
  | atom i => atoms.get i
  | power i n => atoms.get i ^ (n + 2)
  | number n => OfNat.ofNat n
  | pow a n => a.value ^ n
  | add a b => a.value + b.value
  | sub a b => a.value - b.value
  | mul a b => a.value * b.value
  | div a b => a.value / b.value
  | neg a => -a.value
  | inv a => a.value⁻¹

/-- No divisor is 0, and the rest holds too. -/
def Formula.Defined (rest : Prop) : Formula → Prop
  | atom _ | power _ _ | number _ => rest
  | pow a _ | neg a => a.Defined rest
  | add a b | sub a b | mul a b => b.Defined (a.Defined rest)
  | div a b => b.value atoms ≠ 0 ∧ b.Defined (a.Defined rest)
  | inv a => a.value atoms ≠ 0 ∧ a.Defined rest

def valueOf (factors : List Poly) : Rat := (factors.map (·.denote atoms)).prod
def multiply (p q : Poly) : Poly :=
  p.rec (q.mulConst_k ·) fun k m _ rest => (q.mulMon_k k m).combine_k rest
def expand (factors : List Poly) : Poly := factors.foldr multiply (.num 1)

/-- Both lists without the factors that they share. -/
def apart : List Poly → List Poly → List Poly × List Poly
  | [], b => ([], b)
  | x :: a, b => bif b.contains x then apart a (b.erase x) else (x :: (apart a b).1, (apart a b).2)

abbrev Quotient := List Poly × List Poly

def plus (x y : Quotient) : Quotient :=
  let rests := apart x.2 y.2
  ([(expand (x.1 ++ rests.2)).combine_k (expand (y.1 ++ rests.1))], x.2 ++ rests.2)
def times (x y : Quotient) : Quotient := (x.1 ++ y.1, x.2 ++ y.2)
def minus (x : Quotient) : Quotient := times ([.num (-1)], []) x

def Formula.quotient : Formula → Quotient
  | atom i => ([.ofVar i], [])
  | number n => ([.num n], [])
  | power i n => ([.ofMon (.mult ⟨i, n + 2⟩ .unit)], [])
  | pow a n => n.repeat (times a.quotient) ([], [])
  | add a b => plus a.quotient b.quotient
  | sub a b => plus a.quotient (minus b.quotient)
  | mul a b => times a.quotient b.quotient
  | div a b => times a.quotient b.quotient.swap
  | neg a => minus a.quotient
  | inv a => a.quotient.swap

def Is (v : Rat) (x : Quotient) : Prop := valueOf atoms x.2 ≠ 0 ∧ v * valueOf atoms x.2 = valueOf atoms x.1

variable {atoms}

theorem denote_num (k : Int) : (Poly.num k).denote atoms = k := rfl
theorem valueOf_nil : valueOf atoms [] = 1 := rfl
theorem valueOf_cons (x l) : valueOf atoms (x :: l) = x.denote atoms * valueOf atoms l := rfl
theorem valueOf_append (a b) : valueOf atoms (a ++ b) = valueOf atoms a * valueOf atoms b := by
  induction a <;> simp_all [valueOf_nil, valueOf_cons, Rat.mul_assoc]
theorem valueOf_erase {x l} (h : x ∈ l) : valueOf atoms l = x.denote atoms * valueOf atoms (l.erase x) := by
  induction l <;> grind [valueOf_cons]
theorem multiply_eq (p q) : (multiply p q).denote atoms = p.denote atoms * q.denote atoms := by
  induction p with
  | num k => simp [multiply, Poly.denote_mulConst, denote_num]
  | add k m p ih =>
    show ((q.mulMon_k k m).combine_k (multiply p q)).denote atoms = _
    simp only [Poly.combine_k_eq_combine, Poly.mulMon_k_eq_mulMon, Poly.denote_combine,
      Poly.denote_mulMon, ih, Poly.denote, Lean.Grind.Ring.zsmul_eq_intCast_mul]
    grind
theorem expand_eq (l) : (expand l).denote atoms = valueOf atoms l := by
  induction l <;> simp_all [expand, valueOf_nil, valueOf_cons, multiply_eq, denote_num]

theorem apart_eq (a b) : ∃ c, valueOf atoms a = c * valueOf atoms (apart a b).1 ∧
    valueOf atoms b = c * valueOf atoms (apart a b).2 := by
  induction a generalizing b with
  | nil => exact ⟨1, by simp [apart]⟩
  | cons x a ih =>
    by_cases h : x ∈ b
    · have ⟨c, _⟩ := ih (b.erase x)
      exact ⟨x.denote atoms * c, by simp [apart, h, valueOf_cons, valueOf_erase h]; grind⟩
    · have ⟨c, _⟩ := ih b
      exact ⟨c, by simp [apart, h, valueOf_cons]; grind⟩

theorem Is.plus {u v x y} (hx : Is atoms u x) (hy : Is atoms v y) : Is atoms (u + v) (plus x y) := by
  have ⟨c, _⟩ := apart_eq (atoms := atoms) x.2 y.2
  simp only [Is, Field.plus, valueOf_cons, valueOf_nil, valueOf_append, Poly.combine_k_eq_combine,
    Poly.denote_combine, expand_eq] at *
  grind
theorem Is.times {u v x y} (hx : Is atoms u x) (hy : Is atoms v y) : Is atoms (u * v) (times x y) := by
  simp only [Is, Field.times, valueOf_append] at *; grind
theorem Is.minus {u x} (hx : Is atoms u x) : Is atoms (-u) (minus x) := by
  simp [Is, Field.minus, Field.times, valueOf_cons, denote_num] at *; grind
theorem Is.inv {u x} (hx : Is atoms u x) (h : u ≠ 0) : Is atoms u⁻¹ x.swap := by
  simp only [Is, Prod.fst_swap, Prod.snd_swap] at *; grind

theorem Formula.is (f : Formula) {rest} (h : f.Defined atoms rest) :
    Is atoms (f.value atoms) f.quotient ∧ rest := by
  induction f generalizing rest with
  | atom i => exact ⟨by simp [Is, quotient, value, valueOf, Poly.denote_ofVar]; rfl, h⟩
  | power i n =>
    refine ⟨?_, h⟩
    simp [Is, quotient, value, valueOf, Poly.denote_ofMon, Mon.denote, Power.denote_eq]; rfl
  | number n => exact ⟨by simp [Is, quotient, value, valueOf, denote_num]; rfl, h⟩
  | pow a n ih =>
    refine ⟨?_, (ih h).2⟩
    have := (ih h).1
    clear h
    induction n with
    | zero => simp [Is, quotient, value, Nat.repeat, valueOf]
    | succ n less => rw [value, Rat.pow_succ, Rat.mul_comm]; exact this.times less
  | add a b ha hb => exact ⟨(ha (hb h).2).1.plus (hb h).1, (ha (hb h).2).2⟩
  | sub a b ha hb =>
    rw [value, Rat.sub_eq_add_neg]; exact ⟨(ha (hb h).2).1.plus (hb h).1.minus, (ha (hb h).2).2⟩
  | mul a b ha hb => exact ⟨(ha (hb h).2).1.times (hb h).1, (ha (hb h).2).2⟩
  | div a b ha hb => exact ⟨(ha (hb h.2).2).1.times ((hb h.2).1.inv h.1), (ha (hb h.2).2).2⟩
  | neg a ha => exact ⟨(ha h).1.minus, (ha h).2⟩
  | inv a ha => exact ⟨(ha h.2).1.inv h.1, (ha h.2).2⟩

theorem equal (atoms) (a b : Formula) (defined : (a.sub b).Defined atoms True)
    (zero : (expand (a.sub b).quotient.1 == .num 0) = true) : a.value atoms = b.value atoms := by
  have ⟨⟨_, h⟩, _⟩ := (a.sub b).is defined
  rw [← expand_eq (a.sub b).quotient.1, eq_of_beq zero, denote_num, Formula.value] at h
  simp [Rat.mul_eq_zero] at h; grind

theorem product_ne_zero {a b : Rat} (ha : a ≠ 0) (hb : b ≠ 0) : a * b ≠ 0 := by grind
theorem quotient_ne_zero {a b : Rat} (ha : a ≠ 0) (hb : b ≠ 0) : a / b ≠ 0 := by grind
theorem pow_ne_zero {a : Rat} {n : Nat} (h : a ≠ 0) : a ^ n ≠ 0 := by
  induction n <;> simp_all [Rat.pow_succ, Rat.mul_eq_zero]
end Field

syntax "nonzero" : tactic
macro_rules | `(tactic| nonzero) => `(tactic| first
  | with_reducible assumption
  | with_reducible apply Field.pow_ne_zero; nonzero
  | (with_reducible apply Field.product_ne_zero) <;> nonzero
  | (with_reducible apply Field.quotient_ne_zero) <;> nonzero
  | decide +kernel
  | norm_cast; omega
  | grind)

section
open Lean Meta Elab Tactic

/-- The atoms that were met, and the divisors in the order of `Defined`. -/
partial def reify (e : Expr) : StateT (Array Expr × List Expr) MetaM Expr := do
  let two (name : Name) (a b : Expr) := do return mkApp2 (.const name []) (← reify a) (← reify b)
  let divisor (d formula : Expr) := do modify fun (atoms, ds) => (atoms, d :: ds); pure formula
  let atom := do
    let atoms := (← get).1
    unless atoms.contains e do modify fun (atoms, ds) => (atoms.push e, ds)
    return mkApp (.const ``Field.Formula.atom []) (mkRawNatLit (atoms.idxOf e))
  match_expr e with
  | HAdd.hAdd _ _ _ _ a b => two ``Field.Formula.add a b
  | HSub.hSub _ _ _ _ a b => two ``Field.Formula.sub a b
  | HMul.hMul _ _ _ _ a b => two ``Field.Formula.mul a b
  | HDiv.hDiv _ _ _ _ a b => divisor b (← two ``Field.Formula.div a b)
  | Neg.neg _ _ a => return mkApp (.const ``Field.Formula.neg []) (← reify a)
  | Inv.inv _ _ a => divisor a (mkApp (.const ``Field.Formula.inv []) (← reify a))
  | OfNat.ofNat _ n _ => return mkApp (.const ``Field.Formula.number []) n
  | HPow.hPow _ _ _ _ a n =>
    let some k := n.nat? | atom
    let base ← reify a
    if base.isAppOf ``Field.Formula.atom && k ≥ 2 then
      return mkApp2 (.const ``Field.Formula.power []) base.appArg! (mkRawNatLit (k - 2))
    return mkApp2 (.const ``Field.Formula.pow []) base n
  | _ => atom

def proveNonzero (d : Expr) : TacticM Expr := do
  let proof ← mkFreshExprSyntheticOpaqueMVar (← mkAppM ``Ne #[d, ← mkNumeral (mkConst ``Rat) 0])
  discard <| run proof.mvarId! (withoutRecover <| evalTactic (← `(tactic| nonzero)))
  instantiateMVars proof

elab "field" : tactic => withMainContext do
  let goal ← instantiateMVars (← getMainTarget)
  let some (_, left, right) := goal.consumeMData.eq? | failure
  let ((a, b), atoms, divisors) ← (do return (← reify left, ← reify right)).run (#[], [])
  let atoms := atoms.push left
  let some h := (if h : 0 < atoms.size then some (PLift.up h) else none) | failure
  let context ← (RArray.ofArray atoms h.down).toExpr (mkConst ``Rat) id
  let general := mkApp3 (mkConst ``Field.equal) context a b
  let .forallE _ _ (.forallE _ zero _ _) _ ← inferType general | failure
  let checked ← mkFreshExprSyntheticOpaqueMVar zero
  discard <| run checked.mvarId! (withoutRecover <| evalTactic (← `(tactic| decide +kernel)))
  let proofs ← divisors.eraseDups.mapM fun d => return (d, ← proveNonzero d)
  let defined ← divisors.foldrM (init := mkConst ``True.intro) fun d rest =>
    mkAppM ``And.intro #[(proofs.lookup d).get!, rest]
  closeMainGoal `field (← mkExpectedTypeHint (mkApp2 general defined checked) goal)

/-- Adds that each divisor in sight is not 0, where that can be shown. -/
elab "divisors" : tactic => withMainContext do
  let mut all := []
  for claim in (← (← getLocalHyps).mapM (inferType ·)).push (← getMainTarget) do
    for side in (← instantiateMVars claim).consumeMData.eq?.elim [] fun (_, a, b) => [a, b] do
      if (← inferType side).isConstOf ``Rat then all := all ++ (← (reify side).run (#[], [])).2.2
  for d in all.eraseDups do
    if d.hasFVar then try
      let proof ← withMainContext (proveNonzero d)
      liftMetaTactic1 fun goal => return (← goal.note (← mkFreshUserName `h) proof).2
    catch _ => pure ()
end
