(* Two copies are enough for a positive reversible chain. This is not in the paper.

   By detailed balance, pi_j / pi_s = p_sj / p_js. For output j, let one copy make the excursion
   s, m, s for every state m but j, and two holds in place of j's. The other copy only holds.
   Then both step to j. Against the chance of making every excursion, this trades p_sj p_js for
   p_sj p_sj, and so multiplies by pi_j / pi_s. The holds are the same for every j. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement Chains TreeTheorem Sharpness.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section TwoCopies.
Variables (R : realFieldType) (N : nat) (s : 'I_N).
Implicit Type P : kernel R N.

(* A stationary law is unique, so it is the one in detailed balance. *)
Lemma reversible_balanced P pi : reversible_chain P -> stationary P pi -> balanced P pi.
Proof.
case=> /positive_irreducible[P_stochastic P_connected] [mu mu_law balance] pi_stationary i j.
have mu_stationary := balanced_stationary P_stochastic mu_law balance.
have formula := stationary_trees P_stochastic P_connected.
by rewrite !(formula _ pi_stationary) -!(formula _ mu_stationary).
Qed.

(* From s: the excursion s, via m, s for each m of the list, and then a step to j. *)
Definition tour (via : 'I_N -> 'I_N) j ms := foldr (fun m xs => [:: via m, s & xs]) [:: j] ms.

Lemma size_tour via j ms : size (tour via j ms) = (size ms).*2.+1.
Proof. by elim: ms => //= _ ms ->. Qed.

Lemma tour_prob P via j ms :
  path_prob P s (tour via j ms) = \prod_(m <- ms) (P s (via m) * P (via m) s) * P s j.
Proof.
by elim: ms => [|m ms /= ->]; rewrite ?big_nil ?big_cons 1?mulrC // [LHS]mulrC !mulrA.
Qed.

Definition two_tours j (c : 'I_2) :=
  tour (fun m => if (c == ord0) && (m != j) then m else s) j (index_enum _).

Let excursions P := \prod_m (P s m * P m s).
Let holds P := P s s * P s s * \prod_(m : 'I_N) (P s s * P s s).

Lemma two_tours_prob P pi j : balanced P pi ->
  \prod_c path_prob P s (two_tours j c) * pi s = pi j * (excursions P * holds P).
Proof.
move=> balance; rewrite !big_ord_recl big_ord0 mulr1 !tour_prob /= /excursions /holds.
move: (\prod_(m : 'I_N) (P s s * P s s)) => idle.
rewrite (bigD1 j) //= eqxx [in RHS](bigD1 j) //=; under eq_bigr => m -> do [].
move: (\prod_(m | m != j) _) (P s s * P s s) => others two_holds.
rewrite !mulrA [LHS](ACl ((6*5)*1*2*3*4)) /= balance.
by rewrite [LHS](ACl (1*5*2*4*3*6)).
Qed.

Lemma two_copy_rule : sampler_exists (@reversible_chain R N) 2 s.
Proof.
pose k := (size (index_enum [finType of 'I_N])).*2.+1.
apply: (@family_sampler R N 2 k s _ _ (fun _ => pred1 tt) (fun j _ => two_tours j)).
- by move=> j _ c; rewrite size_tour.
- by move=> P [[]].
move=> P pi reversible pi_stationary; have P_gt0 := reversible.1.2.
have [P_stochastic P_connected] := positive_irreducible reversible.1.
have pi_gt0 := stationary_gt0 P_stochastic P_connected pi_stationary s.
exists (excursions P * holds P / pi s) => [|j].
  by rewrite divr_gt0 // !mulr_gt0 // prodr_gt0 // => m _; apply: mulr_gt0.
rewrite big_pred1_eq mulrA -two_tours_prob ?mulfK ?lt0r_neq0 //.
exact: reversible_balanced.
Qed.
End TwoCopies.

Theorem two_copies_holds : two_copies.
Proof. exact: two_copy_rule. Qed.
