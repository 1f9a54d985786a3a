/-- The equation of a state: its value is the gain, plus chance times value over its moves. -/
structure Equation (State : Type) where
  gain : Rat
  moves : List (Rat × State)

def Equation.side {State} (e : Equation State) (x : State → Rat) : Rat :=
  e.gain + (e.moves.map fun (chance, next) => chance * x next).sum
-- Proofs

section
variable {S : Type}

/-- The chances are those of a game, which can end here or go to a state of lower rank. -/
def Descends (rank : S → Int) (s : S) (moves : List (Rat × S)) : Prop :=
  (∀ m ∈ moves, 0 ≤ m.1) ∧ (moves.map (·.1)).sum ≤ 1 ∧
    ((moves.map (·.1)).sum < 1 ∨ ∃ m ∈ moves, 0 < m.1 ∧ rank m.2 < rank s)

instance (rank : S → Int) (s moves) : Decidable (Descends rank s moves) := by
  unfold Descends; infer_instance

theorem exists_greatest (P : S → Prop) (d : S → Rat) (rank : S → Int) (l : List S) :
    (∀ t ∈ l, ¬ P t) ∨ ∃ s, P s ∧ ∀ t ∈ l, P t → d t < d s ∨ d t = d s ∧ rank s ≤ rank t := by
  induction l with
  | nil => simp
  | cons a l ih =>
    by_cases ha : P a
    · rcases ih with none | ⟨s, hs, best⟩
      · exact .inr ⟨a, ha, by grind⟩
      · by_cases h : d a < d s ∨ d a = d s ∧ rank s ≤ rank a
        · exact .inr ⟨s, hs, by grind⟩
        · exact .inr ⟨a, ha, by grind⟩
    · grind

theorem mean_le (d : S → Rat) (top : Rat) (l : List (Rat × S))
    (h : ∀ m ∈ l, 0 ≤ m.1 ∧ d m.2 ≤ top) :
    (l.map fun m => m.1 * d m.2).sum ≤ (l.map (·.1)).sum * top ∧
    ∀ m ∈ l, 0 < m.1 → d m.2 < top → (l.map fun m => m.1 * d m.2).sum < (l.map (·.1)).sum * top := by
  induction l with
  | nil => simp
  | cons a l ih =>
    have rest := ih fun m hm => h m (by simp [hm])
    have := Rat.mul_le_mul_of_nonneg_left (h a (by simp)).2 (h a (by simp)).1
    have := @Rat.mul_lt_mul_of_pos_left (d a.2) top a.1
    simp only [List.map_cons, List.sum_cons, Rat.add_mul, List.forall_mem_cons]
    refine ⟨by grind, by grind, fun m hm p q => ?_⟩
    have := rest.2 m hm p q
    grind

/-- The maximum principle. Of the states where d is greatest, take one of least rank. -/
theorem not_positive (P : S → Prop) (all : List S) (moves : S → List (Rat × S)) (rank : S → Int)
    (d : S → Rat) (finite : ∀ s, P s → s ∈ all)
    (h : ∀ s, P s → d s = 0 ∨ d s = ((moves s).map fun m => m.1 * d m.2).sum ∧
      Descends rank s (moves s) ∧ ∀ m ∈ moves s, P m.2) (t : S) (ht : P t) : d t ≤ 0 := by
  rcases exists_greatest P d rank all with none | ⟨s, hs, best⟩
  · exact absurd ht (none t (finite t ht))
  have best := fun u hu => best u (finite u hu) hu
  have := best t ht
  rcases h s hs with zero | ⟨eq, ⟨signs, total, leaves⟩, closed⟩
  · grind
  have ⟨le, lt⟩ := mean_le d (d s) (moves s) fun m hm =>
    ⟨signs m hm, by have := best _ (closed m hm); grind⟩
  false_or_by_contra
  have positive : 0 < d s := by grind
  rcases leaves with ends | ⟨m, hm, p, lower⟩
  · have := Rat.mul_lt_mul_of_pos_right ends positive
    grind
  · have := Rat.mul_le_mul_of_nonneg_right total (Rat.le_of_lt positive)
    have := lt m hm p (by have := best _ (closed m hm); grind)
    grind

theorem side_sub (e : Equation S) (x y : S → Rat) :
    e.side x - e.side y = (e.moves.map fun m => m.1 * (x m.2 - y m.2)).sum := by
  obtain ⟨gain, moves⟩ := e
  induction moves <;> simp_all [Equation.side] <;> grind

theorem solutions_agree (P : S → Prop) (all : List S) (e : S → Equation S) (rank : S → Int)
    (x y : S → Rat) (finite : ∀ s, P s → s ∈ all)
    (h : ∀ s, P s → x s = y s ∨ x s = (e s).side x ∧ y s = (e s).side y ∧
      Descends rank s (e s).moves ∧ ∀ m ∈ (e s).moves, P m.2) (t : S) (ht : P t) : x t = y t := by
  have := not_positive P all (e · |>.moves) rank (fun s => x s - y s) finite
    (fun s hs => (h s hs).imp (by grind) fun h => ⟨by rw [← side_sub]; grind, h.2.2⟩) t ht
  have := not_positive P all (e · |>.moves) rank (fun s => y s - x s) finite
    (fun s hs => (h s hs).imp (by grind) fun h => ⟨by rw [← side_sub]; grind, h.2.2⟩) t ht
  grind
end
