(* Theorem 4.2: under Assumption A, Algorithm 4.1 is interruptible, exact and terminating.

   By Events.v, a window succeeds only from (s, ..., s), and then gives T with chance
   (N - 1)! p_ss (prod of p_sl) w(T).  That is proportional to w(T), which is all that Windows.v
   asks.  For termination, send every copy along a tree towards s, and hold it there, as
   Assumption A allows.  At some even time all are in s, and a window has a positive chance. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import TreeTheorem Averages Walks TreeWeights Machines Windows Events.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Definition events_4_1 N (s : 'I_N) (_ : unit) :=
  events s (fun=> 0%N) (fun l => if l == s then 2 else 1)%N 1.

Lemma unique_4_1 N (s : 'I_N) u X T T' : events_4_1 s u X T -> events_4_1 s u X T' -> T = T'.
Proof. exact: events_unique. Qed.

Lemma success_4_1 R N s (P : kernel R N) x T : stochastic P ->
  success 2 (events_4_1 s) P x T =
  \prod_l (x l == s)%:R * ((N - 1)`!%:R * P s s * \prod_l P s l) * weight P T.
Proof.
move=> P_stochastic; rewrite /success /events_4_1 (avg_const (averaging_uniform R tt)).
rewrite (@events_chance _ _ P s (fun=> 0%N) _ (fun=> 1%N) 1) // => [|l|l]; try by case: (l == s).
rewrite spread_alike power1 (eq_bigr _ (fun v _ => power1 P s v)).
by rewrite -!mulrA [P s s * _]mulrCA.
Qed.

Theorem window_4_1_holds : window_4_1.
Proof.
move=> R N s P T P_stochastic.
rewrite (stopped_ended _ _ _ _ _ (windows_run R 2 tt (events_4_1 s))).
rewrite (one_window tt P_stochastic _ (@unique_4_1 _ s)) // success_4_1 //.
by rewrite big1 ?mul1r // => l _; rewrite ffunE eqxx.
Qed.

Theorem theorem_4_2_holds : theorem_4_2.
Proof.
move=> R N s P P_irreducible assumption_A; have [P_stochastic P_connected] := P_irreducible.
apply: (correct_as (windows_run R 2 tt (events_4_1 s))); split.
  apply: (windows_interruptible tt P_stochastic _ (@unique_4_1 _ s)) => // x.
  by eexists => T; rewrite success_4_1.
apply: (windows_stop tt) => // x.
have [D to_s edges] := spanning_tree (P_connected^~ s).
pose next (y : joint N N) : joint N N := [ffun l => D (y l)].
have steps (y : joint N N) l : 0 < P (y l) (next y l).
  by rewrite ffunE; case: (eqVneq (y l) s) => [->|/edges].
have /eventually_all[n /(_ n.*2)] l : eventually (fun t => iter t D (x l) = s).
  exists (findex D (x l) s) => t /subnK<-.
  by rewrite iterD (iter_findex (reaches_root _ to_s)) (iter_fix _ (root_fixed to_s)).
rewrite -{1}addnn leq_addr => /(_ isT); elim: n x => [|n IH] x arrived.
  have [T heavy] := some_tree P_irreducible s.
  apply: (success_can_stop tt P_stochastic _ (@unique_4_1 _ s) (T := T)) => //.
  rewrite success_4_1 // big1 => [|l _]; last by rewrite [x l]arrived eqxx.
  by rewrite !mulr_gt0 // ?ltr0n ?fact_gt0 // prodr_gt0.
do 2!apply: (can_stop_next tt P_stochastic (steps _)) => /=.
by apply: IH => l; rewrite !ffunE -!iterSr arrived.
Qed.
