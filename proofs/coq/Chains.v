(* Elementary facts about finite Markov chains.

   Exactness is asked "for every stationary law", which would ask nothing of a chain that had
   none. So the first fact is that every chain has one. The constant column is killed by P - I,
   so some row v is too. Then |v| P >= |v| in each entry; but P preserves total mass, so equality
   holds, and |v| need only be normalised. No limit is taken, so any ordered field will do. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum matrix.
From Polycheck Require Import Statement PaperStatement Sums.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(* Non-negative weights with a positive sum, scaled to a law. *)
Lemma normalised_law (R : realFieldType) N (u : 'I_N -> R) :
  (forall i, 0 <= u i) -> \sum_i u i != 0 -> law (fun i => u i / \sum_j u j).
Proof.
move=> u_ge0 sum_neq0; split=> [i|]; last by rewrite -mulr_suml divff.
by rewrite divr_ge0 // sumr_ge0.
Qed.

Section OneChain.
Variables (R : realFieldType) (N : nat) (P : kernel R N).
Hypothesis P_stochastic : stochastic P.

Let P_ge0 i j : 0 <= P i j. Proof. exact: (P_stochastic i).1. Qed.
Let row_sum i : \sum_j P i j = 1. Proof. exact: (P_stochastic i).2. Qed.

(* If u <= u P then u = u P, since both have the same total. *)
Lemma subinvariant (u : 'I_N -> R) :
  (forall j, u j <= \sum_i u i * P i j) -> forall j, \sum_i u i * P i j = u j.
Proof.
move=> u_le j; pose gain l := \sum_i u i * P i l - u l.
have no_total_gain : \sum_l gain l = 0.
  rewrite sumrB exchange_big -sumrB big1 //= => i _.
  by rewrite -mulr_sumr row_sum mulr1 subrr.
by apply/subr0_eq/(psumr_eq0P _ no_total_gain) => // l _; rewrite subr_ge0.
Qed.

(* The state s is there to say that N is not 0. *)
Lemma stationary_exists (s : 'I_N) : exists pi, stationary P pi.
Proof.
pose A := \matrix_(i, j) P i j.
have singular : \det (A - 1%:M) == 0.
  rewrite -det_tr; apply/det0P; exists (const_mx 1).
    by apply/eqP => /rowP/(_ s)/eqP; rewrite !mxE oner_eq0.
  rewrite linearB /= trmx1 mulmxBr mulmx1; apply/rowP => i; rewrite !mxE.
  by under eq_bigr do rewrite !mxE mul1r; rewrite row_sum subrr.
have /det0P[v v_neq0 /eqP] := singular; rewrite mulmxBr mulmx1 subr_eq0 => /eqP v_fixed.
pose u i := `|v ord0 i|.
have u_fixed : forall j, \sum_i u i * P i j = u j.
  apply: subinvariant => j; rewrite {1}/u -{1}v_fixed mxE.
  apply: le_trans (ler_norm_sum _ _ _) (ler_sum _ _) => i _.
  by rewrite mxE normrM (ger0_norm (P_ge0 i j)).
have mass_neq0 : \sum_i u i != 0.
  apply: contra v_neq0 => /eqP/psumr_eq0P u_eq0; apply/eqP/rowP => i.
  by rewrite mxE; apply/normr0_eq0/u_eq0 => // l _; apply: normr_ge0.
exists (fun i => u i / \sum_j u j); split=> [|j].
  by apply: normalised_law => // i; apply: normr_ge0.
by under eq_bigr do rewrite mulrAC; rewrite -mulr_suml u_fixed.
Qed.

Lemma balanced_stationary pi : law pi -> balanced P pi -> stationary P pi.
Proof.
move=> pi_law balance; split=> // j.
by under eq_bigr do rewrite balance; rewrite -mulr_sumr row_sum mulr1.
Qed.

Hypothesis P_connected : forall i j, connect [rel x y | 0 < P x y] i j.

(* A zero of a non-negative invariant vector spreads backwards along every path. *)
Lemma invariant_zero (u : 'I_N -> R) r :
  (forall i, 0 <= u i) -> (forall j, \sum_i u i * P i j = u j) ->
  u r = 0 -> forall i, u i = 0.
Proof.
move=> u_ge0 u_fixed ur_eq0 i.
have spread x y : 0 < P x y -> u y = 0 -> u x = 0.
  move=> Pxy; rewrite -u_fixed => /psumr_eq0P inflow_eq0; apply: (mulIf (lt0r_neq0 Pxy)).
  by rewrite mul0r inflow_eq0 // => l _; rewrite mulr_ge0.
have /connectP[xs] := P_connected i r; elim: xs i => [i _ /= <- //|y ys IH i] /=.
by case/andP=> Piy y_path ends; apply: spread Piy (IH y y_path ends).
Qed.

Lemma stationary_gt0 pi : stationary P pi -> forall i, 0 < pi i.
Proof.
case=> -[pi_ge0 total] pi_fixed i; rewrite lt0r pi_ge0 andbT.
apply/eqP => /(invariant_zero pi_ge0 pi_fixed) all_zero.
by move/esym/eqP: total; rewrite big1 // oner_eq0.
Qed.
End OneChain.

Section Positive.
Variables (R : realFieldType) (N : nat).

Lemma positive_irreducible (P : kernel R N) : positive_chain P -> irreducible P.
Proof. by case=> P_stochastic P_gt0; split=> // i j; apply/connect1/P_gt0. Qed.

(* A positive chain can return in one step. *)
Lemma positive_ergodic (P : kernel R N) : positive_chain P -> ergodic P.
Proof.
move=> P_positive; split=> [|i d /(_ [::])]; first exact: positive_irreducible.
by rewrite /= mulr1 dvdn1 => /(_ (P_positive.2 i i))/eqP.
Qed.

(* There are positive chains: the one whose entries are all 1/N. *)
Lemma some_chain (s : 'I_N) : exists (P : kernel R N) pi, positive_chain P /\ stationary P pi.
Proof.
have N_gt0 : 0 < N%:R :> R by rewrite ltr0n (leq_ltn_trans _ (ltn_ord s)).
pose P : kernel R N := fun _ _ => N%:R^-1.
have P_gt0 i j : 0 < P i j by rewrite invr_gt0.
have P_stochastic : stochastic P.
  move=> i; split=> [j|]; first exact: ltW.
  by rewrite sumr_const card_ord -[LHS]mulr_natr mulVf ?lt0r_neq0.
by have [pi ?] := stationary_exists P_stochastic s; exists P, pi.
Qed.
End Positive.
