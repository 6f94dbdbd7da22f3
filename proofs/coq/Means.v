(* Expectations along the joint chain of M independent copies: the function "mean" of
   PaperStatement.v behaves as an expectation should. Each proof is an induction on time. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement Sums.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Means.
Variables (R : realFieldType) (N M : nat).
Implicit Type Ps : 'I_M -> kernel R N.

(* The initial law that starts the copies at x. *)
Definition dirac (x y : joint N M) : R := (y == x)%:R.

Lemma dirac_law x : joint_law (dirac x).
Proof.
split=> [y|]; first exact: ler0n.
by rewrite -[RHS](sum_dirac x (fun=> 1)); apply: eq_bigr => y _; rewrite mulr1.
Qed.

Lemma by_dirac phi Ps x k j : by_time phi Ps (dirac x) k j = mean Ps k x (phi j x).
Proof. exact: sum_dirac. Qed.

(* The joint chain is a chain. *)
Lemma step_ge0 Ps x y : (forall c, stochastic (Ps c)) -> 0 <= joint_step Ps x y.
Proof. by move=> chains; apply: prodr_ge0 => c _; apply: (chains c _).1. Qed.

Lemma step_sum Ps x : (forall c, stochastic (Ps c)) -> \sum_y joint_step Ps x y = 1.
Proof.
move=> chains; rewrite -(bigA_distr_bigA (fun c y => Ps c (x c) y)).
by apply: big1 => c _; apply: (chains c _).2.
Qed.

Lemma mean_le Ps k x g h : (forall c, stochastic (Ps c)) ->
  (forall xs, g xs <= h xs) -> mean Ps k x g <= mean Ps k x h.
Proof.
move=> chains; elim: k x g h => //= k IH x g h g_le_h.
by apply: ler_sum => y _; rewrite ler_wpmul2l ?step_ge0 ?IH.
Qed.

Lemma mean_const Ps k x a : (forall c, stochastic (Ps c)) -> mean Ps k x (fun=> a) = a.
Proof.
move=> chains; elim: k x => //= k IH x.
by under eq_bigr do rewrite IH; rewrite -mulr_suml step_sum ?mul1r.
Qed.

Lemma mean_ge0 Ps k x g : (forall c, stochastic (Ps c)) ->
  (forall xs, 0 <= g xs) -> 0 <= mean Ps k x g.
Proof. by move=> chains g_ge0; rewrite -(mean_const k x 0 chains) mean_le. Qed.

(* If g grows along every path, as phi does by (ii), its mean grows with time. *)
Lemma mean_mono Ps x g : (forall c, stochastic (Ps c)) ->
  (forall xs y, g xs <= g (rcons xs y)) ->
  {homo (fun k => mean Ps k x g) : k l / (k <= l)%N >-> k <= l}.
Proof.
move=> chains grows; apply: homo_leq => [//|? ? ?|k]; first exact: le_trans.
elim: k x g grows => [|k IH] x g grows.
  rewrite /= -[g _]mul1r -(step_sum x chains) mulr_suml; apply: ler_sum => y _.
  by rewrite ler_wpmul2l ?step_ge0 ?(grows [::]).
apply: ler_sum => y _; rewrite ler_wpmul2l ?step_ge0 //.
by apply: IH => xs; apply: (grows (y :: xs)).
Qed.
End Means.
