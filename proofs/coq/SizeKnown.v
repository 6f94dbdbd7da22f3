(* The theorem of Asmussen, Glynn and Thorisson: an exact sampler must know the number of states.

   Take any positive chain P on N states. By some time k, the algorithm has output s with chance
   at least 3/4 of pi_s. Now add a hidden state, which the chain enters and leaves with a small
   chance 1 - q at each step. In the long run it is there half of the time, so s should be output
   with chance pi_s / 2. But if q^(Mk) >= 3/4, then with that chance no copy has found the hidden
   state by time k, and the algorithm does what it did before. It outputs s with chance at least
   9/16 of pi_s, which is too much. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Polycheck Require Import Statement PaperStatement Chains Means.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Lemma bernoulli_inequality (R : realFieldType) (e : R) n :
  0 <= e -> e <= 1 -> 1 - e *+ n <= (1 - e) ^+ n.
Proof.
move=> e_ge0 e_le1; elim: n => [|n IH]; first by rewrite subr0.
rewrite exprS mulrBl mul1r mulrSr opprD addrA ler_sub // ler_pimulr //.
by rewrite exprn_ile1 ?subr_ge0 // ger_addl oppr_le0.
Qed.

Lemma near_one (R : realFieldType) (a : R) n : 0 < a < 1 -> exists2 q, 0 < q < 1 & a <= q ^+ n.
Proof.
case/andP=> a_gt0 a_lt1; pose e := (1 - a) / n.+1%:R.
have e_gt0 : 0 < e by rewrite divr_gt0 ?subr_gt0 ?ltr0n.
have e_lt1 : e < 1.
  by rewrite ltr_pdivr_mulr ?ltr0n // mul1r (@lt_le_trans _ _ 1) ?ler1n // gtr_addl oppr_lt0.
exists (1 - e); first by rewrite subr_gt0 e_lt1 gtr_addl oppr_lt0.
apply: le_trans (bernoulli_inequality n (ltW e_gt0) (ltW e_lt1)).
rewrite ler_subr_addr -ler_subr_addl -[1 - a](@divfK _ n.+1%:R) ?pnatr_eq0 //.
by rewrite mulr_natr -/e ler_wpmuln2l // ltW.
Qed.

Section HiddenState.
Variables (R : realFieldType) (N M : nat) (P : kernel R N) (pi : 'I_N -> R) (q : R).
Hypotheses (P_positive : positive_chain P) (pi_stationary : stationary P pi).
Hypotheses (q_gt0 : 0 < q) (q_lt1 : q < 1).

(* The old states are the "up u", and the hidden one is ord_max. *)
Local Notation up := (widen_ord (leqnSn N)).
Definition ups (x : joint N M) : joint N.+1 M := [ffun c => up (x c)].

Let old_or_hidden (A : 'I_N.+1 -> Prop) : A ord_max -> (forall u, A (up u)) -> forall v, A v.
Proof.
move=> hidden old v; case: (unliftP ord_max v) => [u ->|-> //].
by rewrite (_ : lift _ _ = up u) //; apply/val_inj/lift_max.
Qed.

(* The function that is f on the old states, and a on the hidden one. *)
Definition extend (f : 'I_N -> R) a (v : 'I_N.+1) := if insub (val v) is Some u then f u else a.
Lemma extend_old f a u : extend f a (up u) = f u. Proof. by rewrite /extend /= valK. Qed.
Lemma extend_hidden f a : extend f a ord_max = a. Proof. by rewrite /extend insubF //= ltnn. Qed.
Let extendE := (extend_old, extend_hidden).

Definition larger : kernel R N.+1 := fun u v =>
  extend (fun u => extend (fun v => q * P u v) (1 - q) v) (extend (fun v => (1 - q) * pi v) q v) u.
Definition larger_law := extend (fun u => pi u / 2%:R) 2%:R^-1.

Lemma larger_positive : positive_chain larger.
Proof.
have [[P_stochastic P_connected] P_gt0] := (positive_irreducible P_positive, P_positive.2).
have pi_gt0 := stationary_gt0 P_stochastic P_connected pi_stationary.
have entry_gt0 u v : 0 < larger u v.
  elim/old_or_hidden: u => [|u]; elim/old_or_hidden: v => [|v];
  by rewrite /larger !extendE ?mulr_gt0 ?subr_gt0.
split=> // u; split=> [v|]; first exact: ltW.
rewrite big_ord_recr /= /larger; elim/old_or_hidden: u => [|u]; under eq_bigr do rewrite !extendE.
  by rewrite !extendE -mulr_sumr pi_stationary.1.2 mulr1 subrK.
by rewrite !extendE -mulr_sumr (P_stochastic u).2 mulr1 addrC subrK.
Qed.

Lemma larger_stationary : stationary larger larger_law.
Proof.
have [[pi_ge0 total] pi_fixed] := pi_stationary.
split; [split|] => [v||v]; rewrite ?big_ord_recr /= /larger_law /larger.
- by elim/old_or_hidden: v => [|v]; rewrite !extendE ?divr_ge0 ?invr_ge0 ?ler0n.
- by under eq_bigr do rewrite extend_old; rewrite extend_hidden -mulr_suml total; field.
elim/old_or_hidden: v => [|v]; under eq_bigr do rewrite !extendE; rewrite !extendE.
  by rewrite -!mulr_suml total; ring.
by under eq_bigr do rewrite mulrAC mulrCA; rewrite -mulr_suml -mulr_sumr pi_fixed; ring.
Qed.

(* With chance q^(Mk), the copies keep to the old states for k steps, and then they follow P. *)
Lemma not_yet_found k x g : (forall xs, 0 <= g xs) ->
  q ^+ (M * k) * mean (fun=> P) k x (fun xs => g (map ups xs)) <= mean (fun=> larger) k (ups x) g.
Proof.
have chains (c : 'I_M) := larger_positive.1.
have ups_inj : injective ups.
  by move=> y z /ffunP same; apply/ffunP => c; have := same c; rewrite !ffunE => -[] /val_inj.
have old_step y z : q ^+ M * joint_step (fun=> P) y z = joint_step (fun=> larger) (ups y) (ups z).
  rewrite -[M in q ^+ M]card_ord -prodr_const -big_split; apply: eq_bigr => c _.
  by rewrite /larger !ffunE !extend_old.
elim: k x g => [|k IH] x g g_ge0 /=; first by rewrite muln0 mul1r.
rewrite [X in _ <= X](bigID (mem (ups @: predT))) /= ler_paddr //.
  by apply: sumr_ge0 => y _; rewrite mulr_ge0 ?step_ge0 ?mean_ge0.
rewrite (big_imset _ (in2W ups_inj)) /= mulr_sumr; apply: ler_sum => y _.
by rewrite mulnS exprD mulrACA old_step ler_wpmul2l ?step_ge0 // (IH y (fun ys => g (ups y :: ys))).
Qed.
End HiddenState.

Theorem size_must_be_known_holds : size_must_be_known.
Proof.
move=> R N M N_gt0 [phi [phi_ok works_small works_large]].
pose s := Ordinal N_gt0; pose s' := widen_ord (leqnSn N) s; pose x : joint N M := [ffun=> s].
have [P [pi [P_positive pi_stationary]]] := some_chain R s.
have [P_stochastic P_connected] := positive_irreducible P_positive.
have pi_gt0 := stationary_gt0 P_stochastic P_connected pi_stationary s.
have [k by_k] : exists k, pi s - pi s / 4%:R <= mean (fun=> P) k x (restrict phi s x).
  have [|k] := works_small P pi P_positive pi_stationary _ (dirac_law R x) s (pi s / 4%:R).
    by rewrite divr_gt0 ?ltr0n.
  by move/(_ k (leqnn k)); rewrite by_dirac ltr_distl => /andP[/ltW]; exists k.
have [|q /andP[q_gt0 q_lt1] likely] := @near_one R (3%:R / 4%:R) (M * k).
  by rewrite divr_gt0 ?ltr0n // ltr_pdivr_mulr ?ltr0n // mul1r ltr_nat.
have Q_positive := larger_positive P_positive pi_stationary q_gt0 q_lt1.
pose chance n := mean (fun=> larger P pi q) n (ups x) (phi s' (ups x)).
have too_much : pi s / 2%:R + pi s / 16%:R <= chance k.
  apply: le_trans (not_yet_found _ _ _ _ _ _ _) => // [|xs]; last first.
    by case: (phi_ok s' (ups x) xs (ups x)).
  rewrite (_ : _ + _ = 3%:R / 4%:R * (pi s - pi s / 4%:R)); last by field.
  rewrite ler_pmul ?divr_ge0 ?ler0n // subr_ge0 ler_pimulr ?(ltW pi_gt0) //.
  by rewrite invf_le1 ?ltr0n ?ler1n.
have [|n /(_ _ (leq_addr k n))] := works_large _ _ Q_positive (larger_stationary q pi_stationary)
    _ (dirac_law R (ups x)) s' (pi s / 16%:R); first by rewrite divr_gt0 ?ltr0n.
rewrite by_dirac ltr_distl /larger_law extend_old => /andP[_]; apply/negP; rewrite -leNgt.
apply: le_trans too_much (mean_mono _ (fun=> Q_positive.1) _ (leq_addl n k)) => xs y.
by case: (phi_ok s' (ups x) xs y).
Qed.
