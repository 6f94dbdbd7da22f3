(* Lemma A.2: the tree polynomial w_r is irreducible, over any field.

   The paper's double induction needs unique factorisation, and this proof does not. A tree has
   one edge out of each state but the root, so w has degree 1 in the variables of each such row.
   Degrees add, so if w = a b, each row is used by at most one of a and b.

   Suppose that a uses row u and b uses row v. Send every other state straight to the root. With
   u -> v -> r this is a tree, so a is not 0 there; and a does not see where v goes. With
   v -> u -> r it is a tree, so b is not 0 there; and b does not see where u goes. Then neither
   is 0 at the map with u -> v -> u. But that has a cycle, so w is 0 there. *)
From mathcomp Require Import all_ssreflect ssralg matrix poly.
From SsrMultinomials Require Import mpoly.
From Polycheck Require Import Statement Trajectories TreePolynomial.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Irreducible.
Variables (F : fieldType) (N : nat) (r : 'I_N).
Local Notation polynomial := {mpoly F[N * N]}.
Local Notation w := (tree_poly F r).
Local Notation point := (@point F N).
Implicit Types (a b : polynomial) (u v : 'I_N).

(** * The degree in one row *)

Definition row_degree v (m : 'X_{1..N * N}) := (\sum_x (src x == v) * m x)%N.
Definition uses a v := has (fun m => row_degree v m != 0%N) (msupp a).

(* Multiply each variable of row v by a new indeterminate, whose degree is then the row's. *)
Definition mark v : {rmorphism polynomial -> {poly polynomial}} :=
  [rmorphism of mmap (polyC \o @mpolyC _ F) (fun x => ('X_x : polynomial)%:P * 'X^(src x == v))].

Lemma mark_coef v a m : ((mark v a)`_(row_degree v m))@_m = a@_m.
Proof.
rewrite [in RHS](mpolyE a) /= /mmap coef_sum !raddf_sum; apply: eq_bigr => l _ /=.
rewrite /mmap1; under eq_bigr do rewrite exprMn -rmorphX -exprM.
rewrite big_split /= prodrXr -rmorph_prod -mpolyXE_id /= !coefCM coefXn -/(row_degree v l).
rewrite mul_mpolyC !mcoeffZ mulr_natr mcoeffMn mcoeffX.
by have [->|] := eqVneq l m; rewrite ?eqxx ?mul0rn.
Qed.

(* The size of a polynomial is one more than its degree. *)
Lemma uses_size a v : uses a v -> (1 < size (mark v a))%N.
Proof.
case/hasP=> m; rewrite mcoeff_msupp -(mark_coef v) -lt0n => coef_neq0 degree_gt0.
apply: leq_ltn_trans degree_gt0 _; apply: contraNT coef_neq0.
by rewrite -leqNgt => /(nth_default 0)->; rewrite mcoeff0.
Qed.

Lemma size_mark_w v : size (mark v w) = (v != r).+1.
Proof.
suff -> : mark v w = w *: 'X^(v != r) by rewrite size_scale ?tree_poly_neq0 // size_polyXn.
rewrite rmorph_sum scaler_suml; apply: eq_bigr => T _; rewrite rmorph_prod /=.
under eq_bigr do rewrite mmapX mmap1U srcE.
rewrite big_split /= -rmorph_prod mul_polyC prodrXr; congr (_ *: 'X^_).
by rewrite big_mkcond (bigD1 v) //= eqxx big1 => [|i /negPf->]; case: ifP.
Qed.

(* A row that one factor uses is not the root's, and the other factor does not use it. *)
Lemma row_has_one_owner a b v : w = a * b -> uses a v -> v != r /\ ~~ uses b v.
Proof.
move=> w_eq /uses_size a_size; have := size_mark_w v; rewrite w_eq rmorphM => total.
have /norP[a_neq0 b_neq0] : ~~ ((mark v a == 0) || (mark v b == 0)).
  by rewrite -mulf_eq0 -size_poly_gt0 total.
move: total (@uses_size b v); rewrite size_mul //; rewrite -size_poly_gt0 in b_neq0.
case: (size _) a_size => [|[|x]] // _; case: (size _) b_neq0 => [|y] // _.
rewrite !addSn addnS /=; case: (v != r) => -[] //.
by case: y => [|y]; rewrite ?addnS // => _ b_size; split=> //; apply/negP => /b_size.
Qed.

(** * Rows that are not used *)

Lemma unused_exponent a m x : ~~ uses a (src x) -> m \in msupp a -> m x = 0%N.
Proof.
move=> /hasPn unused /unused; rewrite negbK sum_nat_eq0 => /forallP/(_ x).
by rewrite eqxx mul1n => /eqP.
Qed.

Lemma constant_or_uses a : constant_poly a \/ exists v, uses a v.
Proof.
have [/existsP|/existsPn unused] := boolP [exists v, uses a v]; [by right | left].
exists (\sum_(m <- msupp a) a@_m); rewrite [LHS]mpolyE raddf_sum; apply: eq_big_seq => m m_in.
suff {2}-> : m = 0%MM by rewrite mpolyX0 -mul_mpolyC mulr1.
by apply/mnmP => x; rewrite mnm0E (unused_exponent (unused _) m_in).
Qed.

Lemma blind_to_row a v f g :
  ~~ uses a v -> (forall u, u != v -> f u = g u) -> a.@[point f] = a.@[point g].
Proof.
move=> unused agree; rewrite !mevalE; apply: eq_big_seq => m m_in; congr (_ * _).
apply: eq_bigr => x _; rewrite /point; have [in_row|/agree-> //] := eqVneq (src x) v.
by rewrite (@unused_exponent a m x) // in_row.
Qed.

(** * The cycle *)

Section Cycle.
Variables u v : 'I_N.
Hypotheses (u_neq_r : u != r) (v_neq_r : v != r) (v_neq_u : v != u).

(* u goes to x, v goes to y, and every other state to the root. *)
Let fork x y := [ffun i => if i == u then x else if i == v then y else r].
Let fork_r x y : fork x y r = r.
Proof. by rewrite ffunE !(eq_sym r) (negPf u_neq_r) (negPf v_neq_r). Qed.
Let fork_u x y : fork x y u = x. Proof. by rewrite ffunE eqxx. Qed.
Let fork_v x y : fork x y v = y. Proof. by rewrite ffunE eqxx (negPf v_neq_u). Qed.

Lemma w_at_cycle : w.@[point (fork v u)] = 0.
Proof.
rewrite tree_poly_point //; case: (boolP (arborescence _ _)) => // /andP[_ /forallP/(_ u)].
have trapped m : iter m (fork v u) u \in pred2 u v.
  by elim: m => [|m /= /pred2P[]->]; rewrite ?fork_u ?fork_v !inE eqxx ?orbT.
move=> /iter_findex reaches; have := trapped (findex (fork v u) u r).
by rewrite reaches !inE !(eq_sym r) (negPf u_neq_r) (negPf v_neq_r).
Qed.

Lemma rows_cannot_split a b : w = a * b -> ~~ uses a v -> ~~ uses b u -> False.
Proof.
move=> w_eq a_blind b_blind.
have both x y : (forall i, fork x y (fork x y i) = r) ->
    (a.@[point (fork x y)] != 0) && (b.@[point (fork x y)] != 0).
  by move=> two_steps; rewrite -negb_or -mulf_eq0 -mevalM -w_eq tree_poly_shallow.
have a_neq0 : a.@[point (fork v u)] != 0.
  rewrite (@blind_to_row a v _ (fork v r)) // => [|i /negPf i_neq_v]; last first.
    by rewrite !ffunE i_neq_v.
  suff /both/andP[] : forall i, fork v r (fork v r i) = r by [].
  by move=> i; rewrite [fork _ _ i]ffunE; do ![case: ifP => _].
have b_neq0 : b.@[point (fork v u)] != 0.
  rewrite (@blind_to_row b u _ (fork r u)) // => [|i /negPf i_neq_u]; last first.
    by rewrite !ffunE i_neq_u.
  suff /both/andP[] : forall i, fork r u (fork r u i) = r by [].
  by move=> i; rewrite [fork _ _ i]ffunE; do ![case: ifP => _].
by have := mulf_neq0 a_neq0 b_neq0; rewrite -mevalM -w_eq w_at_cycle eqxx.
Qed.
End Cycle.

Lemma one_factor_constant a b : w = a * b -> constant_poly a \/ constant_poly b.
Proof.
move=> w_eq; have [|[u a_uses]] := constant_or_uses a; first by left.
have [|[v b_uses]] := constant_or_uses b; first by right.
have [u_neq_r b_blind] := row_has_one_owner w_eq a_uses.
have [v_neq_r a_blind] := row_has_one_owner (etrans w_eq (mulrC _ _)) b_uses.
have v_neq_u : v != u by apply: contraNneq a_blind => ->.
by case: (rows_cannot_split u_neq_r v_neq_r v_neq_u w_eq).
Qed.

Lemma w_not_constant : (2 <= N)%N -> ~ constant_poly w.
Proof.
case/(other_state r)=> v v_neq_r [c w_eq]; have := size_mark_w v.
by rewrite v_neq_r w_eq /= mmapC /= size_polyC; case: (_ != _).
Qed.
End Irreducible.

Theorem lemma_A_2_holds : lemma_A_2.
Proof. by move=> F N r N_ge2; split; [apply: w_not_constant | apply: one_factor_constant]. Qed.
