(* Chains whose entries have prescribed orders of magnitude, for Theorem 6.1 and for the lower
   bound on a graph.

   Given rates between 0 and 1, let the chain move from i to j with chance kappa * rate(i, j), and
   otherwise hold; kappa = 1/(N+1) is small enough to leave every hold a chance of at least kappa.
   Each entry is then its rate, up to a constant factor. With rates that are powers of a small t,
   an equation between chances becomes an equation between exponents. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement Sums.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section SmallPowers.
Variable R : realFieldType.
Implicit Types t a b : R.

Lemma power_le t m n : 0 < t -> t <= 1 -> (m <= n)%N -> t ^+ n <= t ^+ m.
Proof. by move=> /ltW t_ge0 t_le1; apply: ler_wiexpn2l. Qed.

(* If a t^m <= b t^n for all small t, then n <= m. Otherwise t = a / (a + b) is too small. *)
Lemma compare_powers a b m n : 0 < a ->
  (forall t, 0 < t -> t <= 1 -> a * t ^+ m <= b * t ^+ n) -> b != 0 /\ (n <= m)%N.
Proof.
move=> a_gt0 bound; have b_gt0 : 0 < b.
  by have := bound 1 ltr01 (lexx 1); rewrite !expr1n !mulr1; apply: lt_le_trans.
split; first exact: lt0r_neq0.
rewrite leqNgt; apply/negP => m_lt_n; have sum_gt0 := addr_gt0 a_gt0 b_gt0.
pose t := a / (a + b); have t_gt0 : 0 < t by apply: divr_gt0.
have t_le1 : t <= 1 by rewrite ler_pdivr_mulr // mul1r ler_addl ltW.
have := le_trans (bound t t_gt0 t_le1) (ler_wpmul2l (ltW b_gt0) (power_le t_gt0 t_le1 m_lt_n)).
rewrite exprS [b * _]mulrA ler_pmul2r ?exprn_gt0 //.
by rewrite mulrA ler_pdivl_mulr // mulrC ler_pmul2r // ger_addr leNgt a_gt0.
Qed.
End SmallPowers.

Section Slow.
Variables (R : realFieldType) (N : nat).

Definition kappa : R := N.+1%:R^-1.
Lemma kappa_gt0 : 0 < kappa. Proof. by rewrite invr_gt0 ltr0n. Qed.

Definition rates (rate : kernel R N) :=
  (forall i, rate i i = 1) /\ forall i j, 0 <= rate i j <= 1.

Definition slow (rate : kernel R N) : kernel R N := fun i j =>
  if j == i then 1 - kappa * \sum_(l | l != i) rate i l else kappa * rate i j.

Variable rate : kernel R N.
Hypothesis rate_ok : rates rate.

Let rate_ge0 i j : 0 <= rate i j. Proof. by case/andP: (rate_ok.2 i j). Qed.
Let rate_le1 i j : rate i j <= 1. Proof. by case/andP: (rate_ok.2 i j). Qed.
Let floor_ge0 i j : 0 <= kappa * rate i j. Proof. by rewrite pmulr_rge0 ?kappa_gt0. Qed.

Lemma slow_ge i j : kappa * rate i j <= slow rate i j.
Proof.
rewrite /slow; case: eqP => [->|//]; rewrite rate_ok.1 ler_subr_addr -mulrDr.
rewrite ler_pdivr_mull ?ltr0n // mulr1 mulrS ler_add2l -[N%:R]mulr1.
exact: sum_le ler01 _.
Qed.

Lemma slow_le i j : slow rate i j <= rate i j.
Proof.
rewrite /slow; case: eqP => [->|_]; last by rewrite ler_pimull // invf_le1 ?ltr0n // ler1n.
by rewrite rate_ok.1 ger_addl oppr_le0 pmulr_rge0 ?kappa_gt0 // sumr_ge0.
Qed.

Lemma slow_ge0 i j : 0 <= slow rate i j.
Proof. exact: le_trans (slow_ge i j). Qed.

Lemma slow_gt0 i j : (0 < slow rate i j) = (0 < rate i j).
Proof.
apply/idP/idP => positive; first exact: lt_le_trans (slow_le i j).
by apply: lt_le_trans (slow_ge i j); rewrite mulr_gt0 ?kappa_gt0.
Qed.

Lemma slow_stochastic : stochastic (slow rate).
Proof.
move=> i; split; first exact: slow_ge0.
rewrite (bigD1 i) //= {1}/slow eqxx mulr_sumr.
by under [X in _ + X = _]eq_bigr => j /negPf j_neq_i do rewrite /slow j_neq_i; rewrite subrK.
Qed.

(* The product along a list of transitions. *)
Definition monomial (P : kernel R N) (x : seq ('I_N * 'I_N)) := \prod_(e <- x) P e.1 e.2.

Lemma monomial_ge0 x : 0 <= monomial (slow rate) x.
Proof. by apply: prodr_ge0 => e _; apply: slow_ge0. Qed.

Lemma monomial_ge x : kappa ^+ size x * monomial rate x <= monomial (slow rate) x.
Proof.
rewrite -sum1_size -prodrXr -big_split; apply: ler_prod => e _ /=.
by rewrite expr1 floor_ge0 slow_ge.
Qed.

Lemma monomial_le x : monomial (slow rate) x <= monomial rate x.
Proof. by apply: ler_prod => e _; rewrite slow_ge0 slow_le. Qed.
End Slow.
