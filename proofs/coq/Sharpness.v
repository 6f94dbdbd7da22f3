(* N copies are enough for positive chains, so Theorem 5.1 is sharp.

   A rule can be given by listing, for each output j, the trajectories on which it stops. If the
   chance of those listed for j is pi_j times a number C that does not depend on j, the rule is
   exact. Scaling the weights down makes them chances, even if a trajectory is listed twice.

   List one trajectory of two ticks for each tree T rooted at j: copy j goes s, s, j, and every
   other copy c goes s, c, T(c). Its chance is p_ss p_s1 ... p_sN w(T). These sum to a multiple
   of w_j, and so of pi_j. This is one window of Algorithm 4.1, with the copies in a fixed order. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement Sums Chains TreeTheorem.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(* Output j is listed with one trajectory for each i in A j; in it, copy c follows route j i c. *)
Lemma family_sampler R N M (k : nat) s (class : kernel R N -> Prop) (I : finType)
    (A : 'I_N -> pred I) (route : 'I_N -> I -> 'I_M -> seq 'I_N) :
  (forall j i c, size (route j i c) == k) ->
  (forall P, class P -> stochastic P) ->
  (forall P pi, class P -> stationary P pi -> exists2 C, 0 < C &
     forall j, \sum_(i | A j i) \prod_c path_prob P s (route j i c) = pi j * C) ->
  sampler_exists class M s.
Proof.
move=> length class_stochastic proportional.
pose listed j i : trajectory N M k := [ffun c => Tuple (length j i c)].
pose D : R := N%:R * #|I|%:R + 1.
have D_gt0 : 0 < D by rewrite ltr_paddl ?ltr01 // mulr_ge0 ?ler0n.
pose phi : weights R N M k := fun j z => (\sum_(i | A j i) (z == listed j i)%:R) / D.
have phi_rule : is_rule phi.
  split=> [j z|z]; first by rewrite divr_ge0 ?(ltW D_gt0) // sumr_ge0 // => i _; apply: ler0n.
  rewrite -mulr_suml ler_pdivr_mulr // mul1r ler_paddr ?ler01 // sum_le ?ler0n // => j _.
  rewrite -natr_sum ler_nat -sum1_card big_mkcond leq_sum // => i _.
  by case: ifP; rewrite ?leq_b1.
have outputE P j : output s phi (fun _ => P) j =
    (\sum_(i | A j i) \prod_c path_prob P s (route j i c)) / D.
  rewrite /output /phi; under eq_bigr do rewrite mulrAC mulr_suml.
  rewrite -mulr_suml exchange_big; congr (_ / _); apply: eq_bigr => i _.
  by rewrite sum_dirac; apply: eq_bigr => c _; rewrite ffunE.
have phi_works P pi : class P -> stationary P pi ->
    exact_for s phi (fun _ => P) pi /\ 0 < \sum_j output s phi (fun _ => P) j.
  move=> in_class pi_stationary; have [C C_gt0 chance] := proportional _ _ in_class pi_stationary.
  have total : \sum_j output s phi (fun _ => P) j = C / D.
    under eq_bigr do rewrite outputE chance -mulrA.
    by rewrite -mulr_suml pi_stationary.1.2 mul1r.
  by split=> [j|]; rewrite total ?divr_gt0 // outputE chance mulrA.
exists k, phi; split=> // [P pi in_class /(phi_works _ _ in_class)[] //|P in_class].
by have [pi /(phi_works _ _ in_class)[]] := stationary_exists (class_stochastic P in_class) s.
Qed.

Theorem theorem_5_1_sharp_holds : theorem_5_1_sharp.
Proof.
move=> R N s.
pose route j (T : {ffun 'I_N -> 'I_N}) c := if c == j then [:: s; j] else [:: c; T c].
apply: (@family_sampler R N N 2 s _ _ (@arborescence N) route) => [j T c|P [] //|P pi P_positive].
  by rewrite /route; case: ifP.
have [[P_stochastic P_connected] P_gt0] := (positive_irreducible P_positive, P_positive.2).
have w_gt0 := total_weight_gt0 P_stochastic P_connected s.
have chance j T : \prod_c path_prob P s (route j T c) =
    \prod_(v | v != j) P v (T v) * (P s s * \prod_c P s c).
  rewrite /route (bigD1 j) //= [\prod_c P s c](bigD1 j) //= eqxx /= mulr1.
  rewrite [P s s * (_ * _)]mulrA [RHS]mulrCA -big_split; congr (_ * _).
  by apply: eq_bigr => c /negPf-> /=; rewrite mulr1 mulrC.
move=> /(stationary_trees P_stochastic P_connected) piE.
exists ((\sum_j tree_weight P j) * (P s s * \prod_c P s c)) => [|j].
  by rewrite !mulr_gt0 // prodr_gt0.
by rewrite piE mulrA divfK ?lt0r_neq0 // mulr_suml; apply: eq_bigr => T _; apply: chance.
Qed.
