(* From an exact rule to the polynomial identity (5.9): f_l = w_l f.

   (5.4). Exactness makes f_l a multiple of pi_l, and the tree theorem makes pi_l a multiple of
   w_l. So w_j f_i = w_i f_j on every positive chain.

   (5.7). The difference of the two sides, times the product of all the variables, vanishes on
   the whole region of Proposition A.1: on its boundary a variable is 0, and elsewhere we have a
   positive chain. This stands in for the paper's appeal to continuity.

   (5.9). The paper now uses Lemma A.2 and unique factorisation, for two states. With all N states
   at hand, long division is enough. Each variable is missing from some w_j, so w_j f_s = w_s f_j
   shows that the leading monomial of w_s divides that of f_s. Subtract that multiple of w_l from
   each f_l, and repeat. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum matrix.
From SsrMultinomials Require Import mpoly.
From Polycheck Require Import Statement PaperStatement StepStatement.
From Polycheck Require Import Chains Trajectories TreeTheorem TreePolynomial PropA1.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** * Equation (5.4) *)

Lemma exact_cross R N M k s (phi : weights R N M k) (class : kernel R N -> Prop) P :
  exact_on class s phi -> class P -> irreducible P -> forall i j,
  tree_weight P j * output s phi (fun _ => P) i = tree_weight P i * output s phi (fun _ => P) j.
Proof.
move=> phi_exact in_class [P_stochastic P_connected] i j.
have [pi pi_stationary] := stationary_exists P_stochastic s.
have fE := phi_exact P pi in_class pi_stationary.
rewrite (fE i) (fE j) !(stationary_trees P_stochastic P_connected pi_stationary).
by rewrite -!mulrA mulrCA.
Qed.

Theorem eq_5_4_holds : eq_5_4.
Proof.
move=> R N M k s phi P phi_exact P_positive.
exact: exact_cross phi_exact P_positive (positive_irreducible P_positive).
Qed.

(** * Equation (5.7), between polynomials *)

Section Identity.
Variables (R : realFieldType) (N : nat).

Definition chain_at x : kernel R N := fun u v => (entry R u v).@[x].

Lemma chain_atE x u v : chain_at x u v =
  if v == u then 1 - \sum_(l | l != u) x (mxvec_index u l) else x (mxvec_index u v).
Proof.
rewrite /chain_at /entry; case: ifP => _; last exact: mevalXU.
rewrite mevalB meval1 (raddf_sum (meval_additive x)); congr (_ - _).
by apply: eq_bigr => l _; apply: mevalXU.
Qed.

(* The variable for p_uu is not used by the chain; being positive, it leaves room for a hold. *)
Lemma chain_at_positive x :
  (forall v, 0 < x v) -> (forall u, \sum_(v | src v == u) x v <= 1) -> positive_chain (chain_at x).
Proof.
move=> x_gt0 rows_le1.
have row u : \sum_(v | src v == u) x v = \sum_l x (mxvec_index u l).
  rewrite (reindex_onto (mxvec_index u) (@dst N)) /=; last first.
    by case/mxvec_indexP=> a b; rewrite srcE dstE => /eqP->.
  by apply: eq_bigl => l; rewrite srcE dstE !eqxx.
have entry_gt0 u v : 0 < chain_at x u v.
  rewrite chain_atE; case: ifP => // _; rewrite subr_gt0; apply: lt_le_trans (rows_le1 u).
  by rewrite row [X in _ < X](bigD1 u) //= ltr_addr.
split=> // u; split=> [v|]; first exact: ltW.
rewrite (bigD1 u) //= chain_atE eqxx.
under [X in _ + X = _]eq_bigr => v /negPf v_neq_u do rewrite chain_atE v_neq_u.
exact: subrK.
Qed.

Lemma vanishes_on_chains (F : {mpoly R[N * N]}) :
  (forall x, positive_chain (chain_at x) -> F.@[x] = 0) -> F = 0.
Proof.
move=> vanishes; apply: (@mulfI _ (\prod_v 'X_v)).
  by apply/prodf_neq0 => v _; rewrite -msupp_eq0 msuppX.
rewrite mulr0; apply: (@proposition_A_1_holds R _ _ (@src N)) => x x_ge0 rows_le1.
rewrite mevalM rmorph_prod /=; have [/forallP inside|/forallPn[v]] := boolP [forall v, 0 < x v].
  by rewrite vanishes ?mulr0 //; apply: chain_at_positive.
rewrite lt0r x_ge0 andbT negbK => /eqP on_boundary.
by rewrite (bigD1 v) //= mevalXU on_boundary !mul0r.
Qed.

Lemma eq_5_7 M k s (phi : weights R N M k) : exact_on (@positive_chain R N) s phi -> forall i j,
  tree_weight (@entry R N) j * f_poly s phi i = tree_weight (@entry R N) i * f_poly s phi j.
Proof.
move=> phi_exact i j; apply/subr0_eq/vanishes_on_chains => x P_positive.
have fE l : (f_poly s phi l).@[x] = output s phi (fun=> chain_at x) l.
  by rewrite raddf_sum; apply: eq_bigr => z _; rewrite /= mevalZ rmorph_prod prob_steps.
have wE l : (tree_weight (@entry R N) l).@[x] = tree_weight (chain_at x) l.
  exact: tree_weight_map.
by rewrite mevalB !mevalM !fE !wE (eq_5_4_holds phi_exact P_positive i j) subrr.
Qed.
End Identity.

(** * Long division *)

Section Division.
Variables (F : fieldType) (n : nat) (I : Type) (s : I) (w : I -> {mpoly F[n]}).
Hypothesis w_neq0 : forall i, w i != 0.
Hypothesis missing : forall x, exists j, mlead (w j) x = 0%N.

Let proportional (f : I -> {mpoly F[n]}) := forall i j, w j * f i = w i * f j.
Let multiple (f : I -> {mpoly F[n]}) := exists g, forall i, f i = w i * g.

Lemma zero_is_multiple f : proportional f -> f s = 0 -> multiple f.
Proof.
by move=> cross fs_eq0; exists 0 => i; apply: (mulfI (w_neq0 s)); rewrite cross fs_eq0 !mulr0.
Qed.

Lemma lead_divides f : proportional f -> f s != 0 -> (mlead (w s) <= mlead (f s))%MM.
Proof.
move=> cross fs_neq0; apply/mnm_lepP => x; have [j x_missing] := missing x.
have fj_neq0 : f j != 0.
  by apply: contraTneq (mulf_neq0 (w_neq0 j) fs_neq0); rewrite cross => ->; rewrite mulr0 eqxx.
have /(congr1 (fun p => mlead p x)) := cross s j.
by rewrite !mleadM // !mnmDE x_missing add0n => ->; apply: leq_addr.
Qed.

(* One step of the division lowers the leading monomial, unless it leaves nothing. *)
Lemma reduce_lead (a b : {mpoly F[n]}) : b != 0 -> (mlead b <= mlead a)%MM ->
  exists t, a - b * t != 0 -> (mlead (a - b * t) < mlead a)%O.
Proof.
move=> b_neq0 divides; exists ((mleadc a / mleadc b) *: 'X_[mlead a - mlead b]) => rest_neq0.
rewrite lt_neqAle; apply/andP; split.
  apply: contraNneq rest_neq0 => same_lead; rewrite -mleadc_eq0 same_lead mcoeffB.
  rewrite -scalerAr mcoeffZ -[X in (_ * _)@_X](submK divides) mcoeffMX.
  by rewrite divfK ?mleadc_eq0 // subrr.
apply: le_trans (mleadB_le _ _) _; rewrite leUx lexx -scalerAr /=.
apply: le_trans (mleadZ_le _ _) _; apply: le_trans (mleadM_le _ _) _.
by rewrite mleadXm addmC submK.
Qed.

Lemma common_factor f : proportional f -> multiple f.
Proof.
move lead: (mlead (f s)) => m; elim/(@ltmwf n): m f lead => m IH f lead cross.
have [|fs_neq0] := eqVneq (f s) 0; first exact: zero_is_multiple.
have [t lower] := reduce_lead (w_neq0 s) (lead_divides cross fs_neq0).
pose rest i := f i - w i * t.
have rest_cross : proportional rest by move=> i j; rewrite !mulrBr cross mulrCA.
suff [g restE] : multiple rest by exists (g + t) => i; rewrite mulrDr -restE subrK.
have [|/lower] := eqVneq (rest s) 0; first exact: zero_is_multiple.
by rewrite lead => /IH; apply.
Qed.
End Division.

Theorem eq_5_9_holds : eq_5_9.
Proof.
move=> R N M k s phi /eq_5_7 cross.
have wE l : tree_weight (@entry R N) l = tree_poly R l.
  apply: (@tree_weight_map _ _ [rmorphism of idfun]) => u v.
  by rewrite /= /entry eq_sym => /negPf->.
apply: (common_factor s) cross => [l|x]; first by rewrite wE tree_poly_neq0.
case/mxvec_indexP: x => u v; exists u; rewrite wE.
exact/root_row_absent/mlead_supp/tree_poly_neq0.
Qed.
