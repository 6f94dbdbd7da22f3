(* Theorem 4.4: Algorithm 4.3 is interruptible, exact and terminating on any irreducible chain.

   The paper leaves this to a slight change in the proof of Theorem 4.2.  Sum the chance in
   Events.v over the uniform times.  The move of each copy from s then has the same weights
   q = row s of P + P^2 + ... + P^N, which are all positive; so a window gives T with chance c w(T).

   Termination cannot go as in Theorem 4.2, since copies of a periodic chain may never be in s
   together.  But each copy reaches s in fewer than N steps, so c is positive from every start. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums Averages Walks TreeWeights Machines Windows Events.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Window.
Variables (R : realFieldType) (N : nat) (s : 'I_N) (P : kernel R N).
Hypothesis P_irreducible : irreducible P.
Let P_stochastic := P_irreducible.1.
Local Notation times := {ffun 'I_N -> 'I_N}.

Definition events_4_3 (u : times * 'I_N * times) :=
  let: (U0, V, U1) := u in let h := (U0 s + V.+1)%N in
  events s (fun l => U0 l) (fun l => (if l == s then h else U0 l) + (U1 l).+1)%N h.

Definition some_times : times * 'I_N * times := ([ffun=> s], s, [ffun=> s]).

Lemma unique_4_3 u X T T' : events_4_3 u X T -> events_4_3 u X T' -> T = T'.
Proof. by case: u => -[U0 V] U1; apply: events_unique. Qed.

(* N times the paper's averaged chain, from s; and N times the chance of A for a copy at v. *)
Let q v := \sum_(d < N) power P d.+1 s v.
Let arrive v := \sum_(d < N) power P d v s.

Lemma averaged_gt0 v : 0 < q v.
Proof.
have [y sy] := successor P_stochastic s.
have [d yv] := reached_soon P_stochastic (P_irreducible.2 y v).
by apply: (sum_gt0 (i := d)) (power_gt0 _ sy yv) => // e; apply: power_ge0.
Qed.

Lemma arrive_gt0 v : 0 < arrive v.
Proof.
have [d vs] := reached_soon P_stochastic (P_irreducible.2 v s).
by apply: (sum_gt0 (i := d)) vs => // e; apply: power_ge0.
Qed.

Lemma sum_over_times (x : joint N N) T :
  \sum_u walk (joint_step (fun=> P)) (3 * N) x (fun ys => (events_4_3 u (at_time x ys) T)%:R) =
  \prod_l arrive (x l) * q s * spread P s (fun=> q) T.
Proof.
have -> : spread P s (fun=> q) T = \sum_(U1 : times) spread P s (fun l => power P (U1 l).+1 s) T.
  by rewrite exchange_big; apply: eq_bigr => g _; rewrite bigA_distr_bigA mulr_suml.
rewrite bigA_distr_bigA big_distrlr pair_bigA big_distrlr pair_bigA.
apply: eq_bigr => -[[U0 V] U1] _.
apply: (@events_chance _ _ P s (fun l => U0 l) _ (fun l => (U1 l).+1) V.+1) => // l.
(* The last time that is read lies in the window. *)
rewrite 2!mulSn mul1n addnA; case: (l == s) => /=.
  by rewrite addn0 !leq_add // ltnW.
by rewrite !leq_add // ?(ltnW (ltn_ord _)) // (leq_ltn_trans _ (ltn_ord s)).
Qed.

Lemma success_4_3 x :
  exists2 c, 0 < c & forall T, success (3 * N) events_4_3 P x T = c * weight P T.
Proof.
exists (#|{: times * 'I_N * times}|%:R^-1 *
        (\prod_l arrive (x l) * q s * ((N - 1)`!%:R * \prod_v q v))) => [|T].
  rewrite !mulr_gt0 ?(share_gt0 _ some_times) ?averaged_gt0 ?ltr0n ?fact_gt0 //.
    by apply: prodr_gt0 => l _; apply: arrive_gt0.
  by apply: prodr_gt0 => v _; apply: averaged_gt0.
by rewrite /success /average sum_over_times spread_alike !mulrA.
Qed.

End Window.

Theorem theorem_4_4_holds : theorem_4_4.
Proof.
move=> R N s P P_irreducible; have P_stochastic := P_irreducible.1; pose u0 := some_times s.
have L_gt0 : (0 < 3 * N)%N by rewrite muln_gt0 (leq_ltn_trans _ (ltn_ord s)).
apply: (correct_as (windows_run R (3 * N) u0 (events_4_3 s))); split.
  apply: (windows_interruptible u0 P_stochastic L_gt0 (@unique_4_3 _ s)) => x.
  by have [c _ law] := success_4_3 s P_irreducible x; exists c.
apply: (windows_stop u0) => // x; have [T heavy] := some_tree P_irreducible s.
apply: (success_can_stop u0 P_stochastic L_gt0 (@unique_4_3 _ s) (T := T)).
by have [c c_gt0 ->] := success_4_3 s P_irreducible x; apply: mulr_gt0.
Qed.
