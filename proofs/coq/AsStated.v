(* Theorems 5.1 and 6.1 for the algorithms of section 3.2; and Remark 4.6.

   Start every copy in s, and fix a time k. The algorithm's phi_{k,j} is then a rule in the sense
   of Statement.v: one has only to read the table of states copy by copy, not time by time.
   Property (iv') says that this rule is exact, since positive chains are irreducible and
   aperiodic. So it never stops. That holds for every k, against property (iii). *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement StepStatement.
From Polycheck Require Import Chains Means Trajectories Theorem51 Theorem61.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section OneTime.
Variables (R : realFieldType) (N M : nat).

(* The mean over k joint steps is a sum over the copies' trajectories. *)
Lemma mean_by_copies k : exists by_times : trajectory N M k -> seq (joint N M),
  forall Ps x (g : _ -> R),
  mean Ps k x g = \sum_z g (by_times z) * \prod_c path_prob (Ps c) (x c) (z c).
Proof.
elim: k => [|k [by_times IH]].
  exists (fun=> [::]) => Ps x g; rewrite (big_pred1 [ffun=> [tuple]]) => [|z] /=.
    by rewrite big1 ?mulr1 // => c _; rewrite ffunE.
  by apply/esym/eqP/ffunP => c; rewrite ffunE tuple0.
pose start (z : trajectory N M k.+1) : joint N M := [ffun c => thead (z c)].
pose later (z : trajectory N M k.+1) : trajectory N M k := [ffun c => [tuple of behead (z c)]].
have split_start : bijective (fun z => (start z, later z)).
  exists (fun a : joint N M * trajectory N M k => [ffun c => [tuple of a.1 c :: a.2 c]]).
    by move=> z; apply/ffunP => c; rewrite !ffunE -tuple_eta.
  by case=> y z; congr (_, _); apply/ffunP => c; rewrite !ffunE //; apply: val_inj.
exists (fun z => start z :: by_times (later z)) => Ps x g /=.
under eq_bigr do rewrite IH mulr_sumr.
rewrite pair_bigA (reindex _ (onW_bij _ split_start)) /=; apply: eq_bigr => z _.
rewrite mulrCA -big_split; congr (_ * _); apply: eq_bigr => c _.
by rewrite !ffunE [in RHS](tuple_eta (z c)).
Qed.

(* If the algorithm works on some chains Ps, then at some time k it is a rule that can stop, and
   that rule is exact wherever the algorithm is. *)
Lemma rule_of_algorithm (phi : algorithm R N M) s Ps pi :
  well_formed phi -> interruptible_exact phi Ps pi ->
  exists k (psi : weights R N M k),
  [/\ nonnegative psi, ~ never_stops psi
    & forall Qs mu, interruptible_exact phi Qs mu -> exact_for s psi Qs mu].
Proof.
move=> phi_ok works; pose x : joint N M := [ffun=> s].
have [[k can_stop] _] := works _ (dirac_law R x); have [by_times meanE] := mean_by_copies k.
pose psi : weights R N M k := fun j z => phi j x (by_times z).
have outputE Qs j : by_time phi Qs (dirac R x) k j = output s psi Qs j.
  rewrite by_dirac meanE; apply: eq_bigr => z _; congr (_ * _).
  by apply: eq_bigr => c _; rewrite ffunE.
have totalE Qs := eq_bigr _ (fun j (_ : true) => outputE Qs j).
exists k, psi; split=> [j z|psi_eq0|Qs mu /(_ _ (dirac_law R x))[_ iv'] j].
- by case: (phi_ok j x (by_times z) x).
- by rewrite totalE never_stops_output ?ltxx in can_stop.
by rewrite -outputE iv' totalE.
Qed.
End OneTime.

Theorem theorem_5_1_as_stated_holds : theorem_5_1_as_stated.
Proof.
move=> R N M N_ge2 M_lt_N [phi [phi_ok works]]; pose s := Ordinal N_ge2.
have [P [pi [/positive_ergodic P_ergodic pi_stationary]]] := some_chain R s.
have [k [psi [psi_ge0 stops inherits]]] :=
  rule_of_algorithm s phi_ok (works P pi P_ergodic pi_stationary).
apply/stops/(@theorem_5_1_holds _ _ _ _ s) => // Q mu /positive_ergodic Q_ergodic mu_stationary.
exact/inherits/works.
Qed.

Theorem theorem_6_1_as_stated_holds : theorem_6_1_as_stated.
Proof.
move=> R N M N_ge2 [phi [phi_ok works]]; pose s := Ordinal N_ge2.
have [P [pi [/positive_ergodic P_ergodic pi_stationary]]] := some_chain R s.
have [k [psi [psi_ge0 stops inherits]]] := rule_of_algorithm s phi_ok
  (works (fun=> P) pi pi_stationary.1 (fun=> conj P_ergodic pi_stationary)).
apply/stops/(@theorem_6_1_holds _ _ _ _ s) => // Qs mu mu_law chains.
by apply/inherits/works => // c; have [/positive_ergodic] := chains c.
Qed.

(* Identical copies are one copy, and 1 < N. *)
Theorem remark_4_6_holds : remark_4_6.
Proof.
move=> R N M N_ge2 [phi [phi_ok works]].
apply: (@theorem_5_1_as_stated_holds R N 1%N N_ge2 N_ge2).
by exists (in_lockstep phi); split=> // j x xs y; rewrite /in_lockstep map_rcons; apply: phi_ok.
Qed.
