(* What holds for every sampler, in the general form of OwnStatement.machine.

   Exactness.  Call a function of the output "proportional" if it is a multiple of the weights w.
   Sums and means of proportional functions are proportional, and a machine is interruptible once
   P(tau <= t, output o) is proportional for each t.

   Termination.  Suppose that only finitely many memories occur, and that from each of them, with
   the copies anywhere, some run of positive chance stops.  Then there are k and r < 1 such that a
   run, wherever it is, outlasts k more ticks with chance at most r.  So it outlasts nk ticks with
   chance at most r^n.  Taking the worst memory is what makes the bound uniform over whatever an
   attempt inherits from those before it.

   Last, a sampler in the sense of SamplerStatement.v is correct if it runs as a machine that is. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums Means Averages Walks.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Proportional.
Variables (R : realFieldType) (O : finType) (w : O -> R).

Definition proportional (F : O -> R) := exists c, forall o, F o = c * w o.

Lemma proportional_eq F G : F =1 G -> proportional G -> proportional F.
Proof. by move=> FG [c Gc]; exists c => o; rewrite FG. Qed.

Lemma proportional0 F : (forall o, F o = 0) -> proportional F.
Proof. by move=> F0; exists 0 => o; rewrite mul0r. Qed.

(* To show that F is proportional, take off a part G that is. *)
Lemma proportional_rest F G : proportional G -> proportional (fun o => F o - G o) -> proportional F.
Proof. by move=> [a Ga] [b Fb]; exists (b + a) => o; rewrite mulrDl -Fb -Ga subrK. Qed.

Lemma proportional_mean A E (F : A -> O -> R) :
  averaging E -> (forall a, proportional (F a)) -> proportional (fun o => E (F^~ o)).
Proof.
move=> avE each; have [o0 w_neq0|w_eq0] := pickP (fun o => w o != 0).
  exists (E (F^~ o0) / w o0) => o; rewrite -mulrA -(avg_scaler avE); apply: (avg_eq avE) => a.
  by have [c Fc] := each a; rewrite !Fc mulrA mulfK.
apply: proportional0 => o; apply: (avg_fixed avE) => a; have [c ->] := each a.
by rewrite (eqP (negbFE (w_eq0 o))) mulr0.
Qed.

End Proportional.

(* The machine's coins are honest: each reaction is a random outcome. *)
Definition honest R N M O (S : @machine R N M O) :=
  forall m x y, averaging (@react _ _ _ _ S m x y).

Section Runs.
Variables (R : realFieldType) (N M : nat) (O : finType) (S : machine R N M O) (P : kernel R N).
Local Notation step := (joint_step (fun=> P)).
Implicit Types (m : store S) (x y : joint N M).

Lemma endedS t m x o : ended P t.+1 m x o = \sum_y step x y *
  react m x y (fun next => match next with inl m' => ended P t m' y o | inr o' => (o' == o)%:R end).
Proof. by []. Qed.

Lemma interruptible_by w :
  (forall t x, proportional w (ended P t (start S) x)) -> interruptible S P w.
Proof.
move=> by_t x t; have [[a next] [b now]] := (by_t t.+1 x, by_t t x).
by exists (a - b) => o; rewrite next now mulrBl.
Qed.

(* The mean of g(output) on the event tau <= t; and P(tau <= t). *)
Definition payoff (g : O -> R) t m x := \sum_o g o * ended P t m x o.
Definition done_by := payoff (fun=> 1).
Definition can_stop m x := exists t, 0 < done_by t m x.

Lemma done_byE t m x : done_by t m x = \sum_o ended P t m x o.
Proof. by apply: eq_bigr => o _; rewrite mul1r. Qed.

Lemma payoff0 g m x : payoff g 0 m x = 0.
Proof. by rewrite /payoff big1 // => o _; rewrite mulr0. Qed.

Hypotheses (P_stochastic : stochastic P) (S_honest : honest S).
Let av_step x := averaging_step P_stochastic x.

(* Condition on the first tick. *)
Lemma payoffS g t m x : payoff g t.+1 m x = \sum_y step x y *
  react m x y (fun next => match next with inl m' => payoff g t m' y | inr o => g o end).
Proof.
rewrite {1}/payoff /=; under eq_bigr do rewrite -(avg_scale (av_step x)).
rewrite -(avg_sum (av_step x)); apply: (avg_eq (av_step x)) => y; have av := S_honest m x y.
under eq_bigr do rewrite -(avg_scale av).
rewrite -(avg_sum av); apply: (avg_eq av) => -[//|o].
by under eq_bigr do rewrite eq_sym; rewrite sum_diracr.
Qed.

Lemma done_by_mono m x t u : (t <= u)%N -> 0 <= done_by t m x <= done_by u m x.
Proof.
rewrite /done_by; elim: u t m x => [|u IH] [|t] m x // tu; rewrite ?payoff0 ?lexx // !payoffS.
  apply: (avg_lb (av_step x)) => y; apply: (avg_lb (S_honest _ _ _)) => -[m'|//].
  by case/andP: (IH u m' y (leqnn u)).
apply/andP; split.
  apply: (avg_lb (av_step x)) => y; apply: (avg_lb (S_honest _ _ _)) => -[m'|//].
  by case/andP: (IH t m' y tu).
apply: (avg_le (av_step x)) => y; apply: (avg_le (S_honest _ _ _)) => -[m'|//].
by case/andP: (IH t m' y tu).
Qed.

Lemma done_by_ge0 t m x : 0 <= done_by t m x.
Proof. by case/andP: (done_by_mono m x (leqnn t)). Qed.

(* P(tau > t). *)
Definition alive t m x := 1 - done_by t m x.

Lemma alive0 m x : alive 0 m x = 1.
Proof. by rewrite /alive /done_by payoff0 subr0. Qed.

Lemma aliveS t m x : alive t.+1 m x =
  \sum_y step x y * react m x y (fun next => if next is inl m' then alive t m' y else 0).
Proof.
rewrite /alive /done_by payoffS -{1}(avg_one (av_step x)) -(avg_sub (av_step x)).
apply: (avg_eq (av_step x)) => y; have av := S_honest m x y.
by rewrite -{1}(avg_one av) -(avg_sub av); apply: (avg_eq av) => -[//|o]; rewrite subrr.
Qed.

Lemma alive_ge0 t m x : 0 <= alive t m x.
Proof.
elim: t m x => [|t IH] m x; first by rewrite alive0.
by rewrite aliveS; apply: (avg_lb (av_step x)) => y; apply: (avg_lb (S_honest _ _ _)) => -[].
Qed.

Lemma alive_mono m x t u : (t <= u)%N -> alive u m x <= alive t m x.
Proof. by move=> /(done_by_mono m x)/andP[_ le]; rewrite ler_sub. Qed.

Lemma distance_alive t m x : `|\sum_o ended P t m x o - 1| = alive t m x.
Proof. by rewrite distrC -done_byE ger0_norm ?alive_ge0. Qed.

(* A run that stops is built one possible tick at a time. *)
Lemma can_stop_via m x y next :
  (forall c, 0 < P (x c) (y c)) -> possible (react m x y) next ->
  (if next is inl m' then can_stop m' y else True) -> can_stop m x.
Proof.
move=> steps next_possible later.
have [t pos] : exists t, 0 < if next is inl m' then done_by t m' y else 1.
  by case: (next) later => // o _; exists 0%N.
have ge0 z (next' : store S + O) : 0 <= if next' is inl m' then done_by t m' z else 1.
  by case: next' => // m'; apply: done_by_ge0.
exists t.+1; rewrite /done_by payoffS; apply: (possible_law (i := y)) => [z||z|].
- exact: step_ge0.
- exact: prodr_gt0.
- by apply: (avg_lb (S_honest _ _ _)); apply: ge0.
- by apply: next_possible => //; apply: ge0.
Qed.

Lemma some_step x : exists y : joint N M, forall c, 0 < P (x c) (y c).
Proof.
have /fin_all_exists[y steps] c := successor P_stochastic (x c).
by exists (finfun y) => c; rewrite ffunE.
Qed.

End Runs.

(** * Termination *)

(* Bernoulli's inequality shows that r^n tends to 0. *)
Lemma powers_vanish (R : archiFieldType) (r e : R) :
  0 <= r -> r < 1 -> 0 < e -> exists n, r ^+ n < e.
Proof.
move=> r_ge0 r_lt1 e_gt0; have gap : 0 < 1 - r by rewrite subr_gt0.
have bernoulli n : r ^+ n * ((1 - r) * n%:R + 1) <= 1.
  elim: n => [|n IH]; first by rewrite mulr0 add0r mulr1.
  apply: le_trans IH; rewrite exprSr -mulrA ler_wpmul2l ?exprn_ge0 //.
  rewrite mulrDr mulr1 -[X in _ <= _ + X](subrK r) addrA ler_add2r -[X in _ <= _ + X]mulr1.
  by rewrite -mulrDr -mulrSr ler_pimull ?mulr_ge0 // ltW.
have := archi_boundP (ltW (divr_gt0 ltr01 (mulr_gt0 e_gt0 gap))); move: (Num.bound _) => n.
rewrite ltr_pdivr_mulr ?mulr_gt0 // mulrC -mulrA => large; exists n.
rewrite -(@ltr_pmul2r _ ((1 - r) * n%:R + 1)); last by rewrite ltr_paddl // mulr_ge0 // ltW.
by rewrite (le_lt_trans (bernoulli n)) // mulrDr ltr_paddr // mulr1 ltW.
Qed.

Section Termination.
Variables (R : archiFieldType) (N M : nat) (O : finType) (S : machine R N M O) (P : kernel R N).
Hypotheses (P_stochastic : stochastic P) (S_honest : honest S).

(* The memories that occur are good; these are finitely many; and each can stop. *)
Variables (good : pred (store S)) (I : finType) (listed : I -> store S).
Hypothesis good_start : good (start S).
Hypothesis good_next : forall m x y,
  good m -> surely (react m x y) (fun next => if next is inl m' then good m' else true).
Hypothesis good_listed : forall m, good m -> exists i, m = listed i.
Hypothesis good_can_stop : forall m x, good m -> can_stop P m x.

Lemma uniform_chance : exists k r, [/\ 0 <= r, r < 1 & forall m x, good m -> alive P k m x <= r].
Proof.
pose left_at k (p : I * joint N M) := if good (listed p.1) then alive P k (listed p.1) p.2 else 0.
have /eventually_all[k /(_ k (leqnn k)) below1] p : eventually (fun k => left_at k p < 1).
  rewrite /left_at; case: (boolP (good _)) => [/(good_can_stop p.2)[t pos]|_]; last by exists 0%N.
  exists t => u tu; apply: le_lt_trans (alive_mono P_stochastic S_honest _ _ tu) _.
  by rewrite gtr_addl oppr_lt0.
have [r [r_ge0 r_lt1 worst]] :
    exists r, [/\ 0 <= r, r < 1 & forall p, p \in enum {: I * joint N M} -> left_at k p <= r].
  elim: (enum _) => [|p ps [r [r_ge0 r_lt1 worst]]]; first by exists 0.
  exists (Num.max r (left_at k p)); split=> [||q];
    rewrite ?lt_maxl ?le_maxr ?r_ge0 ?r_lt1 ?below1 //.
  by rewrite inE => /orP[/eqP->|/worst->]; rewrite ?lexx ?orbT.
exists k, r; split=> // m x good_m; have [i m_eq] := good_listed good_m.
by have := worst (i, x); rewrite mem_enum /left_at /= -m_eq good_m; apply.
Qed.

Theorem finite_stops : stops S P.
Proof.
have [k [r [r_ge0 r_lt1 worst]]] := uniform_chance.
have k_more t m x : good m -> alive P (t + k) m x <= r * alive P t m x.
  elim: t m x => [|t IH] m x good_m; first by rewrite alive0 mulr1 worst.
  have av_step := averaging_step P_stochastic x.
  rewrite addSn !aliveS // -(avg_scale av_step); apply: (avg_le av_step) => y.
  rewrite -(avg_scale (S_honest _ _ _)); apply: good_next => // -[m' /IH //|o _].
  by rewrite mulr0.
have geometric n x : alive P (n * k) (start S) x <= r ^+ n.
  elim: n => [|n IH]; first by rewrite alive0.
  by rewrite mulSnr exprS (le_trans (k_more _ _ _ good_start)) // ler_wpmul2l.
move=> x e /(powers_vanish r_ge0 r_lt1)[n small]; exists (n * k)%N => t late.
rewrite distance_alive //; apply: le_lt_trans small; apply: le_trans (geometric n x).
exact: alive_mono.
Qed.

End Termination.

(** * Samplers as machines *)

Definition map_memory A B O (h : A -> B) (next : A + O) : B + O :=
  match next with inl m => inl (h m) | inr o => inr o end.

(* The sampler S, with its memory read through h, does just what the machine G does. *)
Definition runs_as R N (S : sampler R N) (G : machine R N N [finType of {ffun 'I_N -> 'I_N}])
    (h : memory S -> store G) :=
  h (initial S) = start G /\
  forall m x y f g, f =1 g \o map_memory h -> tick m x y f = react (h m) x y g.
Arguments runs_as {R N} S G h.

Lemma stopped_ended R N (S : sampler R N) G h P t m x T :
  runs_as S G h -> stopped P t m x T = ended P t (h m) x T.
Proof.
case=> _ same; elim: t m x => //= t IH m x; apply: eq_bigr => y _.
by congr (_ * _); apply: same => -[m'|T'] //=.
Qed.

Lemma correct_as (R : archiFieldType) N (S : sampler R N) G h P :
  runs_as S G h -> interruptible G P (weight P) /\ stops G P -> correct S P.
Proof.
move=> same [G_exact G_stops]; split=> [x t|x e /(G_stops x)[n near]].
  by have [c law] := G_exact x t; exists c => T; rewrite !(stopped_ended _ _ _ _ _ same) same.1.
by exists n => t /near;
  under [in X in _ -> X]eq_bigr do rewrite (stopped_ended _ _ _ _ _ same) same.1.
Qed.
