/-- f a + ... + f b, which is 0 if b < a. -/
def sum (a b : Int) (f : Int → Rat) : Rat := go (b + 1 - a).toNat
where go : Nat → Rat
  | 0 => 0
  | n + 1 => go n + f (a + n)

/-- f a * ... * f b, which is 1 if b < a. -/
def product (a b : Int) (f : Int → Rat) : Rat := go (b + 1 - a).toNat
where go : Nat → Rat
  | 0 => 1
  | n + 1 => go n * f (a + n)

def power (x : Rat) (n : Int) : Rat := x ^ n
def factorialOf (n : Int) : Rat := factorial n.toNat
-- Proofs

section
variable {a b c d e : Int} {f g r : Int → Rat} {x y : Rat}

theorem sum_empty (h : b < a) : sum a b f = 0 := by
  simp [sum, show (b + 1 - a).toNat = 0 by omega, sum.go]
theorem product_empty (h : b < a) : product a b f = 1 := by
  simp [product, show (b + 1 - a).toNat = 0 by omega, product.go]

theorem sum_last (h : a ≤ b) : sum a b f = sum a (b - 1) f + f b := by
  rw [sum, show (b + 1 - a).toNat = (b - 1 + 1 - a).toNat + 1 by omega, sum.go, sum]
  congr 2; omega
theorem product_last (h : a ≤ b) : product a b f = product a (b - 1) f * f b := by
  rw [product, show (b + 1 - a).toNat = (b - 1 + 1 - a).toNat + 1 by omega, product.go, product]
  congr 2; omega

theorem from_below {motive : Int → Prop} (a : Int) (low : ∀ b, b < a → motive b)
    (step : ∀ b, a ≤ b → (∀ c, c < b → motive c) → motive b) (b : Int) : motive b :=
  if h : b < a then low b h else step b (by omega) fun c _ => from_below a low step c
termination_by (b + 1 - a).toNat

theorem on_range {motive : Int → Prop} (a : Int) (low : ∀ b, b < a → motive b)
    (step : ∀ b, a ≤ b → motive (b - 1) → motive b) (b : Int) : motive b :=
  from_below a low (fun b h ih => step b h (ih _ (by omega))) b

theorem sum_first (h : a ≤ b) : sum a b f = f a + sum (a + 1) b f := by
  induction b using on_range (a + 1) with
  | low b _ => rw [sum_last h, sum_empty (by omega), sum_empty (by omega)]; grind
  | step b hb ih => rw [sum_last h, sum_last hb]; grind
theorem product_first (h : a ≤ b) : product a b f = f a * product (a + 1) b f := by
  induction b using on_range (a + 1) with
  | low b _ => rw [product_last h, product_empty (by omega), product_empty (by omega)]; grind
  | step b hb ih => rw [product_last h, product_last hb]; grind

@[congr] theorem sum_congr (ha : a = c) (hb : b = d) (h : ∀ k, c ≤ k → k ≤ d → f k = g k) :
    sum a b f = sum c d g := by
  subst ha hb
  induction b using on_range a with
  | low b hb => simp [sum_empty hb]
  | step b hb ih => rw [sum_last hb, sum_last hb, ih (by grind), h b hb (by omega)]
@[congr] theorem product_congr (ha : a = c) (hb : b = d) (h : ∀ k, c ≤ k → k ≤ d → f k = g k) :
    product a b f = product c d g := by
  subst ha hb
  induction b using on_range a with
  | low b hb => simp [product_empty hb]
  | step b hb ih => rw [product_last hb, product_last hb, ih (by grind), h b hb (by omega)]

theorem sum_linear : sum a b (fun k => x * f k + g k) = x * sum a b f + sum a b g := by
  induction b using on_range a with
  | low b hb => simp [sum_empty hb, Rat.add_zero]
  | step b hb ih => simp only [sum_last hb]; grind
theorem sum_zero : sum a b (fun _ => 0) = 0 := by
  have := @sum_linear a b (fun _ => 0) (fun _ => 0) 1
  simp only [Rat.mul_zero, Rat.add_zero] at this; grind

theorem product_zero (h : product a b f = 0) : ∃ k, a ≤ k ∧ k ≤ b ∧ f k = 0 := by
  induction b using on_range a with
  | low b hb => simp [product_empty hb] at h
  | step b hb ih => rw [product_last hb, Rat.mul_eq_zero] at h; grind
theorem product_mul : product a b (fun k => f k * g k) = product a b f * product a b g := by
  induction b using on_range a with
  | low b hb => simp [product_empty hb]
  | step b hb ih => simp only [product_last hb]; grind

theorem power_zero (h : e = 0) : power x e = 1 := by simp [power, h]
theorem power_last (h : 0 < e) : power x e = power x (e - 1) * x := by
  obtain ⟨n, rfl⟩ : ∃ n : Nat, e = (n + 1 : Nat) := ⟨(e - 1).toNat, by omega⟩
  rw [power, power, show ((n + 1 : Nat) : Int) - 1 = n by omega]
  simp only [Rat.zpow_natCast, Rat.pow_succ]
theorem power_add (h : x ≠ 0) : power x (d + e) = power x d * power x e := Rat.zpow_add h d e
theorem power_ne_zero (h : x ≠ 0) : power x e ≠ 0 := by
  have := @power_add e (-e) x h
  rw [power_zero (by omega)] at this; grind
theorem power_neg (h : x ≠ 0) : power x (-e) = (power x e)⁻¹ := by
  have := @power_add e (-e) x h
  rw [power_zero (by omega)] at this; exact (Rat.inv_eq_of_mul_eq_one this.symm).symm
theorem power_sub (h : x ≠ 0) : power x (d - e) = power x d * (power x e)⁻¹ := by
  rw [Int.sub_eq_add_neg, power_add h, power_neg h]
theorem power_literal (n : Nat) : power x (no_index (OfNat.ofNat n)) = x ^ n := Rat.zpow_natCast x n
theorem power_times (n : Nat) (h : x ≠ 0) : power x (no_index (OfNat.ofNat n) * e) = power x e ^ n := by
  show power x (n * e) = _
  induction n with
  | zero => simp [power]
  | succ n ih => rw [Rat.pow_succ, ← ih, ← power_add h]; congr 1; grind

theorem factorial_zero (h : e = 0) : factorialOf e = 1 := by subst h; rfl
theorem factorial_last (h : 0 < e) : factorialOf e = factorialOf (e - 1) * e := by
  obtain ⟨n, rfl⟩ : ∃ n : Nat, e = (n + 1 : Nat) := ⟨(e - 1).toNat, by omega⟩
  simp [factorialOf, factorial, Rat.mul_comm, Rat.intCast_natCast]
theorem factorial_ne_zero : factorialOf e ≠ 0 := by
  rw [factorialOf, Ne, Rat.natCast_eq_zero_iff]
  induction e.toNat <;> simp_all [factorial, Nat.mul_eq_zero]

/-! A sum's terms are multiplied out, and the factors without the index are drawn in front. In
`sifted a b g r`, the factors in g have been looked at, and those in r have not. -/

def sifted (a b : Int) (g r : Int → Rat) : Rat := sum a b fun k => g k * r k
def summed (a b : Int) (f : Int → Rat) : Rat := sum a b f
variable {u v : Int → Rat}

theorem sift_start : sum a b f = sifted a b (fun _ => 1) fun k => f k * 1 := by simp [sifted]
theorem sift_end : sifted a b g (fun _ => 1) = summed a b g := by simp [sifted, summed]
theorem sift_same (h : ∀ k, g k * r k = u k * v k) : sifted a b g r = sifted a b u v := by
  simp [sifted, h]
theorem sift_linear {r' : Int → Rat} (h : ∀ k, r' k = x * u k + v k) :
    sifted a b g r' = x * sifted a b g u + sifted a b g v := by
  simp only [sifted, ← sum_linear, h]; congr 1; grind
theorem sift_constant : sifted a b g (fun k => x * r k) = x * sifted a b g r := by
  rw [sift_linear (x := x) (u := r) (v := fun _ => 0) (by grind)]
  simp [sifted, sum_zero, Rat.add_zero]
theorem sift_add : sifted a b g (fun k => (u k + v k) * r k) =
    1 * sifted a b g (fun k => u k * r k) + sifted a b g (fun k => v k * r k) := sift_linear (by grind)
theorem sift_sub : sifted a b g (fun k => (u k - v k) * r k) =
    -1 * sifted a b g (fun k => v k * r k) + sifted a b g (fun k => u k * r k) := sift_linear (by grind)
theorem sift_mul : sifted a b g (fun k => u k * v k * r k) = sifted a b g fun k => u k * (v k * r k) :=
  sift_same (by grind)
theorem sift_div : sifted a b g (fun k => u k / v k * r k) = sifted a b g fun k => u k * ((v k)⁻¹ * r k) :=
  sift_same (by grind)
theorem sift_neg : sifted a b g (fun k => -u k * r k) = sifted a b g fun k => -1 * (u k * r k) :=
  sift_same (by grind)
theorem sift_inv_mul : sifted a b g (fun k => (u k * v k)⁻¹ * r k) =
    sifted a b g fun k => (u k)⁻¹ * ((v k)⁻¹ * r k) := sift_same (by grind)
theorem sift_inv_div : sifted a b g (fun k => (u k / v k)⁻¹ * r k) =
    sifted a b g fun k => (u k)⁻¹ * (v k * r k) := sift_same (by grind)
theorem sift_pow (n : Nat) : sifted a b g (fun k => u k ^ (n + 1) * r k) =
    sifted a b g fun k => u k * (u k ^ n * r k) := sift_same (by grind)
theorem sift_keep : sifted a b g (fun k => u k * r k) = sifted a b (fun k => g k * u k) r :=
  sift_same (by grind)

theorem summed_eq (F : Rat → Rat) (h : ∀ k : Int, f k = F k - F (k - 1)) (order : a ≤ b + 1) :
    summed a b f = F b - F (a - 1) := by
  unfold summed
  induction b using on_range a with
  | low b hb => obtain rfl : a = b + 1 := (by omega); simp [sum_empty hb]; grind
  | step b hb ih => rw [sum_last hb, ih (by omega), h]; simp; grind
theorem summed_powers (h : a ≤ b + 1) : summed a b (fun _ => 1) = b - (a - 1) ∧
    summed a b (fun k => 1 * k) = b * (b + 1) / 2 - (a - 1) * (a - 1 + 1) / 2 ∧
    summed a b (fun k => 1 * k * k) =
      b * (b + 1) * (2 * b + 1) / 6 - (a - 1) * (a - 1 + 1) * (2 * (a - 1) + 1) / 6 :=
  ⟨summed_eq id (by grind) h, summed_eq (fun x => x * (x + 1) / 2) (by grind) h,
    summed_eq (fun x => x * (x + 1) * (2 * x + 1) / 6) (by grind) h⟩

theorem cast_order (a b : Int) : (a ≤ b → (a : Rat) ≤ b) ∧ (a < b → (a : Rat) + 1 ≤ b) :=
  ⟨Rat.intCast_le_intCast.mpr, fun h => by simpa using Rat.intCast_le_intCast.mpr (show a + 1 ≤ b from h)⟩
theorem cast_size (a : Int) : (0 ≤ a → 0 ≤ (a : Rat)) ∧ (1 ≤ a → 1 ≤ (a : Rat)) ∧
    (a ≤ 0 → (a : Rat) ≤ 0) :=
  ⟨(cast_order 0 a).1, (cast_order 1 a).1, (cast_order a 0).1⟩
theorem either {p q : Prop} (h : p → q) : p ∧ q ∨ ¬ p := by grind
end

grind_pattern cast_order => (a : Rat), (b : Rat)
grind_pattern cast_size => (a : Rat)
grind_pattern product_zero => product a b f
grind_pattern power_ne_zero => power x e
grind_pattern factorial_ne_zero => factorialOf e

open Lean.Parser.Tactic

macro "tidy" : tactic => `(tactic| try simp +arith only [Rat.intCast_add, Rat.intCast_sub,
  Rat.intCast_mul, Rat.intCast_neg, Rat.intCast_ofNat, Rat.intCast_zero, Rat.intCast_one] at *)

/-- Takes terms off sums and products, and opens definitions, for as long as the ranges allow. -/
macro "peel" "[" rules:simpLemma,* "]" : tactic => `(tactic| (
  try simp +contextual (disch := omega) only [sum_empty, product_empty, power_zero, power_last,
    factorial_zero, factorial_last, Int.reduceEq, ↓reduceIte, ↓if_pos, ↓if_neg, binomial, $rules,*] at *))

macro "algebra" : tactic => `(tactic| and_intros <;> first
  | field
  | divisors; grind (splits := 40) (ringSteps := 1000000))

macro "sift" : tactic => `(tactic| (
  all_goals tidy
  all_goals try simp +contextual (disch := grind) only [power_add, power_sub, power_neg, power_times,
    power_literal, Int.neg_mul, product_mul] at *
  all_goals try simp only [sift_start, sift_end, sift_constant, sift_add, sift_sub, sift_mul, sift_div,
    sift_neg, sift_inv_mul, sift_inv_div, sift_pow, sift_keep, Rat.pow_zero] at *
  all_goals try (simp (disch := omega) only [summed_powers] at *; tidy)))

macro "settle" "[" rules:simpLemma,* "]" : tactic => `(tactic| (
  subst_vars
  first
  | omega
  | simp (disch := decide) only [Int.reduceEq, ↓reduceIte, $rules,*] <;> field
  | peel [sum_last, product_last, $rules,*]; sift; all_goals algebra
  | peel [sum_first, product_first, $rules,*]; sift; all_goals algebra))

/-- Induction on n from `first`, with so many earlier values at hand. -/
macro "climb" n:ident first:term:max count:num : tactic => do
  let mut uses ← `(tactic| skip)
  for i in [0:count.getNat] do
    uses ← `(tactic| ($uses
                      all_goals rcases either (ih ($n - $(Lean.quote (i + 1))) (by omega)) with ⟨_, _⟩ | _
                      all_goals by_cases $n = $first + $(Lean.quote i)
                      all_goals try omega))
  `(tactic| (
    induction $n:ident using from_below $first
    case low => intro _; omega
    rename_i $n:ident _ ih
    intro _
    $uses
    all_goals clear ih))

macro "at_values" "[" rules:simpLemma,* "]" : tactic =>
  `(tactic| first | decide +kernel | (intros; simp only [$rules,*]; (repeat' split) <;> first | decide +kernel | grind))

macro "evaluate" "[" rules:simpLemma,* "]" : tactic => `(tactic| (
  try simp +contextual (disch := omega) only [$rules,*]
  all_goals decide +kernel))
