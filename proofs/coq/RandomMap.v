(* random-map is interruptible, exact and terminating.

   It is a sampler of Rounds.v, in which copy l has the home l and a record is one step long.  A
   round gives T when the coin picks T's root r and each other copy v steps to T(v).  The step of
   copy r is free, so that has chance w(T)/N. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums Averages Walks TreeWeights Machines Rounds.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section RandomMap.
Variables (R : realFieldType) (N : nat).
Local Notation records := {ffun 'I_N -> seq 'I_N}.

(* The map that the records draw, with r made a root. *)
Definition drawn r (Z : records) := put [ffun v => head v (Z v)] r r.
Definition draws_tree (L : nat) r Z := arborescence r (drawn r Z).

Definition map_machine := round_machine R id (fun _ : 'I_1 => 1%N) draws_tree drawn.

Definition as_round (A : {ffun 'I_N -> option 'I_N}) : store map_machine :=
  (ord0, [ffun v => if A v is Some j then [:: j] else [::]]).

Lemma random_map_runs : runs_as (random_map_sampler R N) map_machine as_round.
Proof.
have blank : as_round (no_arrows N) = (ord0, [ffun=> [::]]).
  by congr (_, _); apply/ffunP => v; rewrite !ffunE.
split=> // A x y f g fg /=; set A' := [ffun l => if _ && _ then _ else _].
have -> : noted id (fun _ : 'I_1 => 1%N) ord0 (as_round A).2 x y = (as_round A').2.
  by apply/ffunP => v; rewrite !ffunE /note; case: (A v) => //=; case: (x v == v).
have -> : whole (fun _ : 'I_1 => 1%N) ord0 (as_round A').2 = ~~ [exists l, A' l == None].
  by rewrite negb_exists; apply: eq_forallb => v; rewrite ffunE; case: (A' v).
case: existsP => _; first exact: fg.
apply: eq_average => r; rewrite /draws_tree;
  have -> : drawn r (as_round A').2 = put (targets A') r r.
  by congr put; apply/ffunP => v; rewrite 2!ffunE [RHS]ffunE; case: (A' v).
by rewrite !fg /= blank [one_more _]ord1.
Qed.

Variable P : kernel R N.
Hypothesis P_stochastic : stochastic P.

(* With the root r, the records must agree with T except at r. *)
Lemma root_chance r T : arborescence r T ->
  \sum_(z : trajectory N N 1) (drawn r (as_records z) == T)%:R * \prod_v path_prob P v (z v) =
  \prod_(v | v != r) P v (T v).
Proof.
move=> tree; pose agrees v (p : seq 'I_N) : R := ((if v == r then r else head v p) == T v)%:R.
transitivity (\prod_v walk P 1 v (agrees v)).
  under [RHS]eq_bigr do rewrite walk_paths; rewrite bigA_distr_bigA; apply: eq_bigr => z _.
  by rewrite natr_ffun_eq -big_split; apply: eq_bigr => v _; rewrite /= mulrC !ffunE.
rewrite [RHS]big_mkcond; apply: eq_bigr => v _; rewrite /agrees /=.
case: (eqVneq v r) => [->|_]; last exact: sum_diracr.
by rewrite (root_fixed tree) eqxx (avg_const (averaging_row P_stochastic r)).
Qed.

Lemma map_round T : round_law id draws_tree drawn P 1 T = #|'I_N|%:R^-1 * weight P T.
Proof.
rewrite /round_law /verdict /average; under eq_bigr do rewrite -mulrA mulr_suml.
rewrite -mulr_sumr exchange_big [weight P T]big_mkcond; congr (_ * _); apply: eq_bigr => r _.
have tree_is_T Z : draws_tree 1 r Z && (drawn r Z == T) = arborescence r T && (drawn r Z == T).
  by rewrite /draws_tree; case: eqP => [->|]; rewrite ?andbF.
under eq_bigr do rewrite tree_is_T.
by case: ifP => [/root_chance //|_]; apply: big1 => z _; rewrite mul0r.
Qed.

End RandomMap.

Theorem random_map_holds : random_map.
Proof.
move=> R N P N_gt0 P_irreducible; have P_stochastic := P_irreducible.1; pose s := Ordinal N_gt0.
apply: (correct_as (random_map_runs R N)); split.
  by apply: (rounds_interruptible s s) => // _; eexists; apply: map_round.
apply: (rounds_stop s s) => // _; have [T heavy] := some_tree P_irreducible s.
by exists T; rewrite map_round // mulr_gt0 ?(share_gt0 _ s).
Qed.
