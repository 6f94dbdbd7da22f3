(* With N copies or more there is an algorithm, in the sense of section 3.2, that is interruptible,
   exact and terminating on every irreducible chain.  So the definitions that Theorem 5.1 denies to
   fewer copies can be met.

   Any machine that samples trees gives one: phi_{k,j} is the chance, over its coins, that on the
   given trajectories it has stopped by time k with a tree whose root is j.  By the tree theorem the
   root has the law pi.  We take passive-popping as the machine. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums Means TreeTheorem Averages Walks TreeWeights Machines.
From Polycheck Require Import Popping PassivePopping.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Algorithm.
Variables (R : realFieldType) (N M : nat) (S : machine R N M [finType of {ffun 'I_N -> 'I_N}]).
Hypothesis S_honest : honest S.

Fixpoint root_by (m : store S) j x xs : R :=
  if xs is y :: ys then
    react m x y (fun next => match next with
                             | inl m' => root_by m' j y ys
                             | inr T => (arborescence j T)%:R
                             end)
  else 0.
Local Notation phi := (root_by (start S)).

Lemma root_by_ge0 m j x xs : 0 <= root_by m j x xs.
Proof. by elim: xs m x => //= y ys IH m x; apply: (avg_lb (S_honest _ _ _)) => -[]. Qed.

Lemma root_by_well_formed : well_formed phi.
Proof.
move: (start S) => m j x xs z; split; first exact: root_by_ge0.
  (* (i): a tree has only one root. *)
  elim: xs m x => [|y ys IH] m x /=; first by rewrite big1.
  rewrite -(avg_sum (S_honest _ _ _)); apply: (avg_ub (S_honest _ _ _)) => -[m'|T] //.
  have [r tree|none] := pickP (fun r => arborescence r T); last first.
    by rewrite big1 // => r _; rewrite none.
  by under eq_bigr do rewrite (arborescence_root _ tree) -[_%:R]mulr1; rewrite sum_dirac.
elim: xs m x => [|y ys IH] m x; first exact: root_by_ge0.
by apply: (avg_le (S_honest _ _ _)) => -[m'|T] //; apply: IH.
Qed.

Variables (P : kernel R N) (pi : 'I_N -> R).
Hypotheses (P_irreducible : irreducible P) (pi_stationary : stationary P pi).
Let P_stochastic := P_irreducible.1.

(* The coins are independent of the trajectories, so the two means may be exchanged. *)
Lemma mean_exchange A E k (x : joint N M) (G : A -> _ -> R) : averaging E ->
  mean (fun=> P) k x (fun ys => E (G^~ ys)) = E (fun a => mean (fun=> P) k x (G a)).
Proof.
move=> avE; elim: k x G => //= k IH x G; rewrite (avg_sum avE); apply: eq_bigr => y _.
by rewrite (avg_scale avE) (IH y (fun a ys => G a (y :: ys))).
Qed.

Lemma mean_root_by k m j x :
  mean (fun=> P) k x (root_by m j x) = payoff P (fun T => (arborescence j T)%:R) k m x.
Proof.
elim: k m x => [|k IH] m x; first by rewrite payoff0.
rewrite payoffS //=; apply: eq_bigr => y _; congr (_ * _).
rewrite (mean_exchange k y (fun next ys =>
  match next with inl m' => root_by m' j y ys | inr T => _ end) (S_honest m x y)).
by apply: (avg_eq (S_honest _ _ _)) => -[m'|T]; [apply: IH | apply: mean_const].
Qed.

Hypotheses (S_interruptible : interruptible S P (weight P)) (S_stops : stops S P).

Lemma root_law k j x : mean (fun=> P) k x (phi j x) = pi j * done_by P k (start S) x.
Proof.
have [c law] : proportional (weight P) (ended P k (start S) x).
  by elim: k => [|k IH]; [apply: proportional0 | apply: proportional_rest IH (S_interruptible x k)].
have total := lt0r_neq0 (total_weight_gt0 P_stochastic P_irreducible.2 j).
rewrite mean_root_by done_byE (eq_bigr _ (fun T _ => law T)) -mulr_sumr weight_total mulrCA.
rewrite (stationary_trees P_stochastic P_irreducible.2 pi_stationary) divfK //.
rewrite -weight_rooted mulr_sumr [RHS]big_mkcond; apply: eq_bigr => T _.
by rewrite law mulr_natl mulrb.
Qed.

(* P(tau <= k) when the copies start with the law rho. *)
Let done_from rho k := \sum_x rho x * done_by P k (start S) x.

Lemma by_timeE rho k j : by_time phi (fun=> P) rho k j = pi j * done_from rho k.
Proof. by rewrite mulr_sumr; apply: eq_bigr => x _; rewrite root_law mulrCA. Qed.

Lemma done_from_limit rho : joint_law rho -> tends_to (done_from rho) 1.
Proof.
case=> rho_ge0 total e e_gt0; have av := averaging_law rho_ge0 total.
have half_gt0 : 0 < e / 2%:R by rewrite divr_gt0 ?ltr0n.
have [n near] := eventually_all (fun x => S_stops x half_gt0); exists n => k /near {}near.
apply: (@le_lt_trans _ _ (e / 2%:R)); last by rewrite gtr_pmulr // invf_lt1 ?ltr0n ?ltr1n.
rewrite ler_distl (avg_lb av) ?(avg_ub av) // => x;
  by have /ltW := near x; rewrite ler_distl done_byE => /andP[].
Qed.

Lemma root_by_interruptible : interruptible_exact phi (fun=> P) pi.
Proof.
have all_roots rho k : \sum_j by_time phi (fun=> P) rho k j = done_from rho k.
  by under eq_bigr do rewrite by_timeE; rewrite -mulr_suml pi_stationary.1.2 mul1r.
move=> rho /done_from_limit/(_ 1 ltr01)[k /(_ k (leqnn k))];
  rewrite ltr_distl subrr => /andP[pos _].
by split=> [|t j]; [exists k|]; rewrite all_roots ?by_timeE.
Qed.

Lemma root_by_terminating : terminating_exact phi (fun=> P) pi.
Proof.
move=> rho /done_from_limit limit j; apply: (tends_to_squeeze (C := `|pi j|)) limit => k.
by rewrite by_timeE -normrM mulrBr mulr1.
Qed.

End Algorithm.

Theorem enough_copies_holds : enough_copies.
Proof.
move=> R [|n] M enough.
  (* With no states there is no stationary law, and nothing to show. *)
  exists (fun _ _ _ => 0); split=> [[]//|P pi _ [[_ /esym/eqP]]|P pi _ _ rho _ []//].
  by rewrite big_ord0 oner_eq0.
have is_schedule := eps_schedule R (ltn0Sn n); pose S := passive_machine n.+1 M 1 0 (eps R n.+1).
have S_honest : honest S by apply: popping_honest.
have right P : irreducible P -> interruptible S P (weight P) /\ stops S P.
  by apply: more_copies_holds.
exists (root_by (start S)); split; first exact: root_by_well_formed.
  by move=> P pi /[dup] /right[*]; apply: root_by_interruptible.
by move=> P pi /[dup] /right[*]; apply: root_by_terminating.
Qed.
