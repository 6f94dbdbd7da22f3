(* Samplers that work in windows of L ticks, as both algorithms of section 4 do.

   Windows do not overlap, and each begins afresh from where the last one left the copies.  So if
   the chance that one window gives T is proportional to w(T) from every start, then so is the
   chance of giving T by any time.  And the sampler stops if, from the start of a window with the
   copies anywhere, some run stops. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums Averages Walks Machines.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Windows.
Variables (R : realFieldType) (N : nat).
Local Notation joint := (joint N N).
Local Notation tree := {ffun 'I_N -> 'I_N}.
Variables (L : nat) (U : finType) (u0 : U) (E : U -> (nat -> joint) -> tree -> bool).

Definition window_machine : machine R N N [finType of tree] :=
  Machine [::] (@tick _ _ (windows R L E)).
Local Notation S := window_machine.
Let av_coin := averaging_uniform R u0.

Lemma windows_honest : honest S.
Proof.
move=> m x y /=; case: ltnP => _; first exact: averaging_certain.
by apply: (averaging_then av_coin) => u; case: pickP => *; apply: averaging_certain.
Qed.

Lemma windows_run : runs_as (windows R L E) S id.
Proof.
by split=> // m x y f g fg; apply: (avg_eq (windows_honest m x y)) => next; rewrite fg; case: next.
Qed.

Variable P : kernel R N.
Hypotheses (P_stochastic : stochastic P) (L_gt0 : (0 < L)%N).
Hypothesis one_tree : forall u X T T', E u X T -> E u X T' -> T = T'.
Local Notation step := (@joint_step R N N (fun=> P)).
Local Notation ended := (@ended _ _ _ _ S P).
Let av_walk := averaging_walk (@averaging_step _ _ _ P_stochastic N).

(* The chance that a window from x gives T. *)
Definition success x T := average (fun u => walk step L x (fun ys => (E u (at_time x ys) T)%:R)).

(* The mean of f(where the copies end) on the event that a window from x gives nothing. *)
Definition failure x (f : joint -> R) := average (fun u => walk step L x (fun ys =>
  (~~ [exists T, E u (at_time x ys) T])%:R * f (last x ys))).

Lemma too_early t m x T : (size m + t < L)%N -> ended t m x T = 0.
Proof.
elim: t m x => //= t IH m x; rewrite -addSnnS => early; rewrite big1 // => y _.
by rewrite size_rcons (leq_ltn_trans (leq_addr _ _) early) IH ?mulr0 ?size_rcons.
Qed.

(* Run out the k + 1 ticks that are left of a window. *)
Lemma rest_of_window k t m x T : (size m + k.+1 = L)%N ->
  ended (k.+1 + t) m x T = walk step k.+1 x (fun ys => average (fun u =>
    if [pick T' | E u (nth (last x ys) (m ++ belast x ys)) T'] is Some T' then (T' == T)%:R
    else ended t [::] (last x ys) T)).
Proof.
elim: k m x => [|k IH] m x size_m; rewrite addSn endedS walkS; apply: eq_bigr => y _.
  by rewrite /= size_rcons -size_m addn1 ltnn cats1.
rewrite -addSnnS -(size_rcons m x) in size_m.
rewrite [X in _ * X = _]ifT; last by rewrite -size_m -addSnnS leq_addr.
by rewrite IH //; congr (_ * _); apply: eq_walk => ys _; rewrite cat_rcons.
Qed.

(* The renewal equation. *)
Lemma first_window t x T :
  ended (L + t) [::] x T = success x T + failure x (fun y => ended t [::] y T).
Proof.
have := @rest_of_window L.-1 t [::] x T; rewrite prednK // => -> //.
rewrite (avg_scale (av_walk _ _)) (avg_sum (av_walk _ _)) -(avg_add av_coin).
apply: eq_average => u; rewrite -(avg_add (av_walk _ _)); apply: eq_walk => ys _ /=.
rewrite -/(at_time x ys); case: pickP => [T' found|none].
  have -> : [exists T, E u (at_time x ys) T] by apply/existsP; exists T'.
  by rewrite mul0r addr0; congr ((_ : bool)%:R); apply/eqP/idP => [<-|/(one_tree found)].
by rewrite none add0r; case: existsP => [[T']|_]; rewrite ?none ?mul1r.
Qed.

Lemma one_window x T : ended L [::] x T = success x T.
Proof.
rewrite -[L in LHS]addn0 first_window [failure _ _](@avg_fixed _ _ _ av_coin _ 0) ?addr0 // => u.
by apply: (avg_fixed (av_walk _ _)) => ys; rewrite mulr0.
Qed.

Theorem windows_interruptible w : (forall x, proportional w (success x)) -> interruptible S P w.
Proof.
move=> each; apply: interruptible_by => t; elim/ltn_ind: t => t IH x.
have [early|late] := ltnP t L; first by apply: proportional0 => T; apply: too_early.
rewrite -(subnKC late); apply: (proportional_rest (each x)).
apply: (proportional_eq (G := fun T => failure x (fun y => ended (t - L) [::] y T))) => [T|].
  by rewrite first_window addrC addKr.
apply: (proportional_mean av_coin) => u; apply: (proportional_mean (av_walk _ _)) => ys.
have [|c law] := IH (t - L)%N _ (last x ys); first by rewrite ltn_subrL L_gt0 (leq_trans L_gt0).
by eexists => T; rewrite law mulrA.
Qed.

Lemma success_can_stop x T : 0 < success x T -> @can_stop _ _ _ _ S P [::] x.
Proof.
rewrite -one_window => pos; exists L; rewrite done_byE (sum_gt0 (i := T)) // => T'.
by rewrite one_window; apply: (avg_lb av_coin) => u; apply: (avg_lb (av_walk _ _)).
Qed.

(* A possible step leads on in the window, or at its end to a new one unless the sampler stops. *)
Lemma can_stop_next m (x y : joint) : (forall c, 0 < P (x c) (y c)) ->
  @can_stop _ _ _ _ S P (if ((size m).+1 < L)%N then rcons m x else [::]) y ->
  @can_stop _ _ _ _ S P m x.
Proof.
move=> /(can_stop_via P_stochastic windows_honest) via; case: ifP => in_window later.
  by apply: (via m (inl (rcons m x))) => // f _; rewrite /= size_rcons in_window.
apply: (via m (if [pick T | E u0 (nth y (rcons m x)) T] is Some T then inr T else inl [::])).
  move=> f f_ge0 f_gt0; rewrite /= size_rcons in_window.
  by apply: (possible_uniform (u := u0)) => [u|]; [case: pickP | case: pickP f_gt0].
by case: pickP.
Qed.

End Windows.

Theorem windows_stop (R : archiFieldType) N L (U : finType) (u0 : U) E (P : kernel R N) :
  let S := @window_machine R N L U E in
  stochastic P -> (0 < L)%N -> (forall x, @can_stop _ _ _ _ S P [::] x) -> stops S P.
Proof.
move=> S P_stochastic L_gt0 fresh.
apply: (@finite_stops _ _ _ _ S P _ _ (fun m => size m <= L)%N [finType of L.-bseq (joint N N)] val)
  => // [|m x y _ f g fg|m short|m x _].
- exact: windows_honest.
- rewrite /=; case: ltnP => [/ltnW short|_]; first exact: fg.
  by apply: (avg_le (averaging_uniform R u0)) => u; case: pickP => *; apply: fg.
- by exists (Bseq short).
(* From the middle of a window, take any possible steps to its end. *)
have [k] := ubnP (L - size m); elim: k m x => // k IH m x few_left.
have [y steps] := some_step P_stochastic x; apply: (can_stop_next u0 P_stochastic steps).
case: ifP => // in_window; apply: IH; rewrite size_rcons -ltnS (leq_trans _ few_left) //.
by rewrite ltnS ltn_sub2l // ltnW.
Qed.
