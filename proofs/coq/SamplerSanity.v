(* Checks that the definitions of SamplerStatement.v and OwnStatement.v mean what they should: that
   the models toss honest coins, that their hypotheses can be met, that each conclusion can fail,
   and that what their comments say is so. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums Chains AsStated Averages Walks TreeWeights Machines.
From Polycheck Require Import Windows Theorem44 Rounds Queues RandomMap TwoCopy.
From Polycheck Require Import Popping PoppingStops PassivePopping SharedPopping EnoughCopies.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** * Each tick is a random outcome: monotone, linear, and 1 on the constant 1 *)

Lemma ticks_are_averages R N (s : 'I_N) cap :
  let honest_ticks S := forall m x y, averaging (@tick R N S m x y) in
  [/\ honest_ticks (algorithm_4_1 R s), honest_ticks (algorithm_4_3 R s),
      honest_ticks (random_map_sampler R N) & honest_ticks (popping_sampler R N cap)].
Proof.
have N_gt0 : (0 < N)%N by apply: leq_ltn_trans (ltn_ord s).
split; [exact: (windows_honest tt) | exact: (windows_honest (some_times s)) | |].
  move=> A x y /=; case: existsP => _; first exact: averaging_certain.
  apply: (averaging_then (averaging_uniform R s)) => r.
  by case: arborescence; apply: averaging_certain.
have S_honest : honest (passive_machine N N cap 30 (eps R N)) by apply/popping_honest/eps_schedule.
move=> m x y; apply: averaging_eq (S_honest m x y) => f.
by apply: (popping_runs R cap N_gt0).2 => -[].
Qed.

Lemma machines_are_honest R N M (s : 'I_N) cap K epsilon doublings : schedule N epsilon ->
  [/\ honest (@passive_machine R N M cap K epsilon), honest (@shared_machine R N M cap K epsilon),
      honest (map_machine R N M) & honest (two_copy_machine R s doublings)].
Proof.
move=> is_schedule; split; [exact: popping_honest.. | exact: map_honest |].
exact: (@rounds_honest R N 2 _ _ _ s (fun=> s) (trial_length N) (two_wins s) (fun j _ => j)).
Qed.

(** * The hypotheses can be met *)

(* Chains.some_chain gives a positive chain, and PassivePopping.eps_schedule a schedule.  The chain
   that alternates between two states has zeros and is periodic, yet two-copy covers it. *)
Lemma flip_reversible (R : realFieldType) :
  let P (i j : 'I_2) : R := (i != j)%:R in let pi (_ : 'I_2) : R := 2%:R^-1 in
  [/\ irreducible P, law pi & balanced P pi].
Proof.
move=> P pi; split=> [||i j]; last by rewrite /P eq_sym.
  split=> [i|i j]; last by have [->|ij] := eqVneq i j; rewrite // connect1 //= /P ij ltr0n.
  by split=> [j|]; rewrite /P // -natr_sum !big_ord_recl big_ord0; case: i => -[|[|]].
by split=> [i|]; rewrite /pi ?invr_ge0 // sumr_const card_ord -[LHS]mulr_natr mulVf ?pnatr_eq0.
Qed.

(** * The conclusions can fail *)

Section Failures.
Variables (R : realFieldType) (N M : nat) (O : finType) (P : kernel R N) (x : joint N M).

Lemma constant_limit (a l : R) u : (forall t, u t.+1 = a) -> tends_to u l -> a = l.
Proof.
move=> u_const limit; apply/eqP/contraT; rewrite -subr_eq0 -normr_gt0.
by case/limit=> n /(_ n.+1 (leqnSn n)); rewrite u_const ltxx.
Qed.

(* A machine that goes on for ever does not stop. *)
Lemma idler_never_stops : ~ stops (@Machine R N M O unit tt (fun _ _ _ f => f (inl tt))) P.
Proof.
move=> /(_ x)/(constant_limit (a := 0)) limit; apply/negP: (@oner_neq0 R);
  rewrite negbK -limit // => t.
apply: big1 => o _; elim: t.+1 (x) => //= {}t IH y.
by apply: big1 => z _; rewrite IH mulr0.
Qed.

(* A machine that always gives o is exact in neither sense, if another output has weight. *)
Variables (w : O -> R) (o other : O).
Hypotheses (P_stochastic : stochastic P) (differ : o != other).
Let stubborn := @Machine R N M O unit tt (fun _ _ _ f => f (inr o)).

Lemma stubborn_law t o' : ended P t.+1 (start stubborn) x o' = (o == o')%:R.
Proof. exact: (avg_const (averaging_step P_stochastic x)). Qed.

Lemma stubborn_not_interruptible : w other != 0 -> ~ interruptible stubborn P w.
Proof.
move=> /negPf heavy /(_ x 0%N)[c law]; have /esym/eqP := law other; have /eqP := law o.
rewrite 2!stubborn_law eqxx (negPf differ) /= !subr0 mulf_eq0 heavy orbF => + /eqP c0.
by rewrite c0 mul0r oner_eq0.
Qed.

Lemma stubborn_not_exact :
  w other / (\sum_o' w o') != 0 -> ~ exact_in_the_limit stubborn P w.
Proof.
move=> + /(_ x other)/(constant_limit (stubborn_law^~ other)) share.
by rewrite -share (negPf differ) eqxx.
Qed.

End Failures.

(* So for samplers: always giving the star at state 0 is not exact, and never giving a tree does not
   terminate. *)
Lemma star_not_exact (R : realFieldType) (P : kernel R 2) : positive_chain P ->
  ~ tree_exact (@Sampler R 2 unit tt (fun _ _ _ f => f (inr [ffun=> ord0]))) P.
Proof.
case=> P_stochastic positive claim.
have star : arborescence (ord_max : 'I_2) [ffun=> ord_max].
  by rewrite /arborescence ffunE eqxx; apply/forallP => v; apply: connect1; rewrite /= ffunE.
apply: (@stubborn_not_interruptible R 2 2 _ P [ffun=> ord0] (weight P)
                                   [ffun=> ord0] [ffun=> ord_max]).
- exact: P_stochastic.
- by apply/eqP => /ffunP/(_ ord0); rewrite !ffunE.
- by rewrite (weightE P star) lt0r_neq0 // prodr_gt0.
- by move=> x [|t]; [apply: (claim x 0%N) | apply: (claim x t.+1)].
Qed.

Lemma idler_never_terminates (R : realFieldType) N (P : kernel R N) :
  ~ terminates (@Sampler R N unit tt (fun _ _ _ f => f (inl tt))) P.
Proof.
move=> claim; apply: (@idler_never_stops R N N [finType of {ffun 'I_N -> 'I_N}] P [ffun l => l]).
move=> x e /(claim x)[n near]; exists n => t /near; congr (`|_ - 1| < e); apply: eq_bigr => T _.
by elim: t (x) => //= t IH y; apply: eq_bigr => z _; rewrite IH.
Qed.

(* The two senses of exactness differ.  With fewer than N copies, shared-popping is exact in the
   limit, but by Theorem 5.1 it is not interruptible. *)
Lemma shared_not_interruptible (R : archiFieldType) N M cap K (epsilon : nat -> R) :
  (0 < M < N)%N -> (0 < cap)%N -> schedule N epsilon ->
  ~ forall P, ergodic P -> interruptible (shared_machine N M cap K epsilon) P (weight P).
Proof.
move=> /andP[M_gt0 few] cap_gt0 is_schedule claim; set S := shared_machine _ _ _ _ _ in claim.
have S_honest : honest S by apply: popping_honest.
apply: (@theorem_5_1_as_stated_holds R N M (leq_ltn_trans M_gt0 few) few).
exists (root_by (start S)); split; first exact: root_by_well_formed.
move=> P pi /[dup] /claim S_interruptible [P_irreducible _] pi_stationary.
apply: root_by_interruptible => //.
by case: (shared_popping_holds K (ltn_trans M_gt0 few) M_gt0 cap_gt0 is_schedule P_irreducible).
Qed.

(** * The comments on popping *)

(* After N * cap passes no state can play: a pass that changes anything uses up a draw.  This covers
   SamplerStatement.play, which is play_card with no flush.  The test for a tree that follows is
   idle, by PoppingStops.forest_open. *)
Lemma passes_suffice (R : realFieldType) N flush cap K (epsilon : nat -> R) (m : table N K) :
  schedule N epsilon -> (forall v, size (m.2 v) <= cap)%N ->
  surely (fun f => foldr (play_card flush epsilon) f (turns N cap) m) (fun m => forall i, idle m i).
Proof.
move=> is_schedule short f g fg; pose queued (m : table N K) := (\sum_v size (m.2 v))%N.
have pass l m1 : surely (fun f => foldr (play_card flush epsilon) f l m1)
    (fun m2 => (queued m2 < queued m1)%N \/ m2 = m1 /\ all (idle m1) l).
  move=> f' g'; elim: l m1 => [|i l IH] m1 fg' /=; first by apply: fg'; right.
  have [is_idle|] := boolP (idle m1 i).
    by rewrite !play_idle //; apply: IH => m2; move: (fg' m2); rewrite /= is_idle.
  case: m1 fg' => -[a A] Q fg'; rewrite !playE negb_or negbK /= => /andP[/eqP->].
  case Qi: (Q i) => [//|j q] _; have /andP[e_ge0 e_le1] := epsilon_chance is_schedule a.
  have after (m2 : table N K) : (forall v, size (m2.2 v) <= size (put Q i q v))%N ->
      foldr (play_card flush epsilon) f' l m2 <= foldr (play_card flush epsilon) g' l m2.
    move=> used; have fewer : (queued m2 < queued (a, A, Q))%N.
      apply: (sum_ltn (i := i)) => [v|]; last by rewrite /= Qi ltnS (leq_trans (used i)) ?put_at.
      by apply: leq_trans (used v) _; rewrite putE; case: eqP => // ->; rewrite /= Qi /=.
    by apply: IH => m3 [/ltn_trans less|[-> _]]; apply: fg'; left; rewrite ?less.
  by rewrite ler_add // ler_wpmul2l ?subr_ge0 // after // => v /=; case: ifP; rewrite // ffunE.
have : (queued m <= N * cap)%N by rewrite -[N in (N * _)%N]card_ord -sum_nat_const leq_sum.
rewrite /turns; elim: (N * cap)%N m {short} => [|k IH] m.
  rewrite leqn0 sum_nat_eq0 => /forallP empty; apply: fg => i.
  by rewrite /idle -size_eq0 (implyP (empty i)) ?orbT.
move=> few; rewrite [flatten _]/= !foldr_cat; apply: pass => m' [less|[-> /allP all_idle]].
  by apply: IH; apply: leq_trans less few.
have {}all_idle i : idle m i by rewrite all_idle ?mem_enum.
by rewrite !plays_idle ?fg.
Qed.
