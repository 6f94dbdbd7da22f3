(* random-map is interruptible and exact, with N copies or more; and it stops.

   Given the draws that are in, the "outlook" of T is the chance that the round gives T if the other
   draws are fresh; with none in, that is w(T)/N.  The chance that the round gives T within t ticks
   is the outlook times the chance that it ends in time.  The second factor depends only on which
   states still wait, and on where their copies are; for once a state has its draw, what its copies
   do is of no account.  We show that by looking back over one step of one copy at a time.

   For termination, let every draw follow one map that leads all states to s, and let the coin pick
   s.  A fresh round then succeeds, and any other round at least ends. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums TreeTheorem Averages Walks TreeWeights Machines Queues.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section RandomMap.
Variables (R : realFieldType) (N M : nat) (P : kernel R N) (s : 'I_N).
Local Notation S := (map_machine R N M).
Local Notation serves := (fun (c : 'I_M) (l : 'I_N) => c %% N == l)%N.
Local Notation arrive := (arrivals serves 1).
Local Notation tree := {ffun 'I_N -> 'I_N}.
Implicit Types (Q : queues N) (x y : joint N M) (T : tree) (W : {set 'I_N}).
Let av_root := averaging_uniform R s.

Definition waiting Q := [set l | Q l == [::]].
Definition drawn r Q := put [ffun v => head v (Q v)] r r.
Definition verdict r Q : queues N + tree :=
  if arborescence r (drawn r Q) then inr (drawn r Q) else inl (no_queues N).

Lemma map_reactE Q x y f : @react _ _ _ _ S Q x y f =
  if waiting (arrive Q x y) == set0 then average (fun r => f (verdict r (arrive Q x y)))
  else f (inl (arrive Q x y)).
Proof.
rewrite /= -[RHS]if_neg; move: (arrive Q x y) => Q'.
have -> : (waiting Q' != set0) = [exists l, Q' l == [::]].
  by apply/set0Pn/existsP => -[l wait]; exists l; rewrite inE in wait *.
by case: ifP => // _; apply: eq_average => r; rewrite -fun_if.
Qed.

Lemma map_honest : honest S.
Proof.
move=> Q x y; apply: averaging_eq (map_reactE Q x y) _.
by case: eqP => _; [apply: averaging_image | apply: averaging_certain].
Qed.

Lemma all_waiting : waiting (no_queues N) != set0.
Proof. by apply/set0Pn; exists s; rewrite inE ffunE. Qed.

Hypothesis P_irreducible : irreducible P.
Let P_stochastic := P_irreducible.1.

(** * Exactness *)

(* The chance that v, whose queue is q, does as T asks when the root is r. *)
Definition obeys r T v (q : seq 'I_N) : R :=
  if v == r then 1 else if q is j :: _ then (j == T v)%:R else P v (T v).
Definition outlook Q T := average (fun r => (arborescence r T)%:R * \prod_v obeys r T v (Q v)).

Lemma outlook_fresh T : outlook (no_queues N) T = #|'I_N|%:R^-1 * weight P T.
Proof.
congr (_ * _); rewrite [RHS]big_mkcond; apply: eq_bigr => r _; rewrite mulr_natl mulrb.
case: ifP => // _; rewrite [RHS]big_mkcond; apply: eq_bigr => v _.
by rewrite ffunE /obeys; case: (v == r).
Qed.

Lemma outlook_full Q T : waiting Q == set0 ->
  outlook Q T = average (fun r => (arborescence r (drawn r Q) && (drawn r Q == T))%:R).
Proof.
move=> /eqP/setP full; apply: eq_average => r.
have -> : arborescence r (drawn r Q) && (drawn r Q == T) = arborescence r T && (drawn r Q == T).
  by case: eqP => [->|]; rewrite ?andbF.
case is_tree: (arborescence r T); rewrite ?mul0r // mul1r natr_ffun_eq; apply: eq_bigr => v _.
rewrite !ffunE /obeys; case: (eqVneq v r) => [->|_]; first by rewrite (root_fixed is_tree) eqxx.
by move: (full v); rewrite !inE; case: (Q v).
Qed.

(* A fresh draw leaves the mean outlook as it was. *)
Lemma outlook_draw Q l T : Q l = [::] -> \sum_j P l j * outlook (put Q l [:: j]) T = outlook Q T.
Proof.
move=> empty; have av := averaging_row P_stochastic l.
rewrite (avg_scale av) (avg_sum av); congr (_ * _); apply: eq_bigr => r _.
rewrite (avg_scale av) [in RHS](bigD1 l) //= empty; congr (_ * _).
have -> : obeys r T l [::] = \sum_j P l j * obeys r T l [:: j].
  by rewrite /obeys; case: (l == r); rewrite ?(avg_const av) ?sum_diracr.
rewrite -(avg_scaler av); apply: (avg_eq av) => j; rewrite (bigD1 l) //= put_at; congr (_ * _).
by apply: eq_bigr => v /negPf vl; rewrite putE vl.
Qed.

(* G is the outlook, times a function of the waiting states W and of their copies.  The other copies
   are hidden, by writing s in their place. *)
Definition owner (c : 'I_M) := Ordinal (ltn_pmod c (leq_ltn_trans (leq0n s) (ltn_ord s))).
Definition copies_of W x : joint N M := [ffun c => if owner c \in W then x c else s].
Definition factors (G : queues N -> joint N M -> tree -> R) :=
  exists d, forall Q x T, G Q x T = d (waiting Q) (copies_of (waiting Q) x) * outlook Q T.

Lemma factors_move c G : factors G ->
  factors (fun Q x T => \sum_v P (x c) v * G (offer serves 1 Q c (x c) v) (put x c v) T).
Proof.
case=> d G_eq; pose l := owner c.
exists (fun W x => if l \notin W then d W x else
                   if l == x c then d (W :\ l) (copies_of (W :\ l) x) else
                   \sum_v P (x c) v * d W (put x c v)) => Q x T.
have av := averaging_row P_stochastic (x c).
have hidden W v : l \notin W -> copies_of W (put x c v) = copies_of W x.
  by move=> /negPf lW; apply/ffunP => c'; rewrite !ffunE; case: (eqVneq c' c) => // ->; rewrite lW.
have offered v : offer serves 1 Q c (x c) v =
    if (l \in waiting Q) && (l == x c) then put Q l [:: v] else Q.
  rewrite /offer /push -[(c %% N)%N == _]/(l == x c) inE andbC.
  by case: (l =P x c) => [<-|_]; rewrite ?andbF ?put_same //; case Ql: (Q l);
    rewrite //= -Ql put_same.
under eq_bigr do rewrite offered G_eq.
have [wait|drew] /= := boolP (l \in waiting Q); last first.
  (* The state has its draw. *)
  by apply: (avg_fixed av) => v; rewrite hidden.
rewrite [copies_of _ x c]ffunE wait; case: (l =P x c) => [home|_]; last first.
  (* The copy is away from home, and its step only bears on the wait. *)
  rewrite -(avg_scaler av); apply: (avg_eq av) => v; congr (d _ _ * _).
  by apply/ffunP => c'; rewrite !ffunE; case: (eqVneq c' c) => // ->; rewrite wait.
(* This step is the draw. *)
rewrite inE in wait; rewrite -(outlook_draw T (eqP wait)) [in X in _ = _ * X]home -(avg_scale av).
apply: (avg_eq av) => v; rewrite -home.
have -> : waiting (put Q l [:: v]) = waiting Q :\ l.
  by apply/setP => u; rewrite !inE putE; case: (u == l).
rewrite hidden ?setD11 //; congr (d _ _ * _); apply/ffunP => c'.
by rewrite !ffunE in_setD1; case: (_ \in waiting Q); rewrite ?andbF.
Qed.

(* The chance that the present round ends within t ticks, and gives T. *)
Fixpoint round_by t Q x T : R :=
  if waiting Q == set0 then outlook Q T else
  if t is t.+1 then \sum_y joint_step (fun=> P) x y * round_by t (arrive Q x y) y T else 0.

Lemma round_factors t : factors (round_by t).
Proof.
elim: t => [|t IH].
  by exists (fun W _ => (W == set0)%:R) => Q x T; rewrite mulr_natl mulrb.
have [d tick] :
    factors (fun Q x T => move_copies serves 1 P (enum 'I_M) (fun Q y => round_by t Q y T) Q x).
  by elim: (enum _) => [|c cs /(factors_move c)].
exists (fun W x => if W == set0 then 1 else d W x) => Q x T /=.
by case: ifP; rewrite ?mul1r // -tick -one_at_a_time.
Qed.

Theorem map_interruptible : interruptible S P (weight P).
Proof.
have fresh t x : proportional (weight P) (round_by t (no_queues N) x).
  by have [d law] := round_factors t; eexists => T; rewrite law outlook_fresh mulrA.
(* What the later rounds give is proportional, whatever the draws are now. *)
suff later t Q x : waiting Q != set0 ->
    proportional (weight P) (fun T => @ended _ _ _ _ S P t Q x T - round_by t Q x T).
  by apply: interruptible_by => t x; apply: proportional_rest (fresh _ _) (later _ _ _ all_waiting).
elim: t Q x => [|t IH] Q x /negPf open; first by apply: proportional0 => T; rewrite /= open subr0.
have av := averaging_step P_stochastic x.
apply: proportional_eq => [T|]; first by rewrite endedS [round_by _ _ _ _]/= open -(avg_sub av).
apply: (proportional_mean av) => y.
apply: proportional_eq => [T|]; first by rewrite map_reactE.
move: (arrive Q x y) => Q'; case: (boolP (waiting Q' == set0)) => [full|]; last exact: IH.
have over T : round_by t Q' y T = outlook Q' T by case: (t) => *; rewrite /= full.
apply: proportional_eq => [T|]; first by rewrite over (outlook_full _ full) -(avg_sub av_root).
apply: (proportional_mean av_root) => r; rewrite /verdict; case: arborescence => /=.
  by apply: proportional0 => T; rewrite subrr.
apply: proportional_eq => [T|]; first exact: subr0.
exact: proportional_rest (fresh _ _) (IH _ _ all_waiting).
Qed.

(** * Termination *)

Hypothesis enough : (N <= M)%N.
Local Notation can_stop := (@can_stop _ _ _ _ S P).

(* The round can end with no draw that strays from D, beyond those that are in already. *)
Lemma round_can_end (D : tree) Q x : (forall v, 0 < P v (D v)) -> waiting Q != set0 ->
  (forall Q' y, waiting Q' == set0 ->
     (forall v, count (predC1 (D v)) (Q' v) = count (predC1 (D v)) (Q v)) ->
     if verdict s Q' is inl next then can_stop next y else True) ->
  can_stop Q x.
Proof.
move=> D_possible; have via := can_stop_via P_stochastic map_honest.
have [n] := ubnP (room 1 Q); elim: n Q x => // n IH Q x below open at_end.
have /set0Pn[v] := open; rewrite inE => /eqP empty; have [c served] := all_served enough v.
move: x; apply: (@wait_for_draw _ _ _ serves 1 P _ D Q c v) => // x y steps /guided_arrivals same.
have [full|open'] := boolP (waiting (arrive Q x y) == set0).
  left; apply: via steps _ (at_end _ y full same) => f f_ge0 f_gt0.
  by rewrite map_reactE full; apply: (possible_uniform (u := s)).
have go_on : can_stop (arrive Q x y) y -> can_stop Q x.
  by apply: (via _ _ _ (inl _) steps) => f _; rewrite map_reactE (negPf open').
case: (arrivals_room serves 1 Q x y) => [less|[unchanged unheard]]; last first.
  by right; split; rewrite ?empty // -{1}unchanged.
left; apply/go_on/IH => // [|Q' z full same']; first exact: leq_trans less _.
by apply: at_end => // u; rewrite same' same.
Qed.

Lemma map_can_stop Q x : waiting Q != set0 -> can_stop Q x.
Proof.
have [D [reach D_possible]] := guide P_irreducible s.
move=> open; apply: (round_can_end x D_possible open) => Q1 y _ _; rewrite /verdict;
  case: ifP => // _.
apply: (round_can_end y D_possible all_waiting) => Q2 z /eqP/setP full follows; rewrite /verdict.
have -> : drawn s Q2 = redirect D s s.
  apply/ffunP => v; move: (full v) (follows v); rewrite !inE !ffunE.
  by case: (Q2 v) => //= j q _; case: (j =P D v) => // ->.
by rewrite /arborescence ffunE !eqxx -/(all_reach _ _) all_reach_redirect reach.
Qed.

End RandomMap.

Theorem random_map_more_copies_holds : random_map_more_copies.
Proof.
move=> R N M P /andP[N_gt0 enough] P_irreducible S; pose s := Ordinal N_gt0.
split; first exact: map_interruptible.
pose good (Q : store S) := short 1 Q && (waiting Q != set0).
have good_start : good (no_queues N) by rewrite /good short_empty (all_waiting s).
apply: (@finite_stops _ _ _ _ S P P_irreducible.1 (map_honest s) good _ (@list_queues N 1)) => //.
- move=> Q x y /andP[is_short _] f g fg; rewrite !map_reactE; case: ifPn => [_|open].
    by apply: (avg_le (averaging_uniform R s)) => r; apply: fg; rewrite /verdict; case: ifP.
  by apply: fg; rewrite /good short_arrivals.
- by move=> Q /andP[/short_listed].
- by move=> Q x /andP[_]; apply: map_can_stop.
Qed.

(** * The sampler of SamplerStatement.v is the case M = N *)

Definition as_queues N (A : {ffun 'I_N -> option 'I_N}) : queues N :=
  [ffun v => if A v is Some j then [:: j] else [::]].

Lemma random_map_runs R N : runs_as (random_map_sampler R N) (map_machine R N N) (@as_queues N).
Proof.
have blank : as_queues (no_arrows N) = no_queues N by apply/ffunP => v; rewrite !ffunE.
split=> // A x y f g fg /=; set A' := [ffun l => if _ && _ then _ else _].
have -> : arrivals (fun c l : 'I_N => c %% N == l)%N 1 (as_queues A) x y = as_queues A'.
  by rewrite own_arrivals; apply/ffunP => v; rewrite !ffunE; case: (A v); case: (x v == v).
have -> : [exists l, as_queues A' l == [::]] = [exists l, A' l == None].
  by apply: eq_existsb => v; rewrite ffunE; case: (A' v).
have -> : [ffun v => head v (as_queues A' v)] = targets A'.
  by apply/ffunP => v; rewrite 2!ffunE [RHS]ffunE; case: (A' v).
by rewrite fg; congr (if _ then _ else _); apply: eq_average => r; rewrite !fg /= blank.
Qed.

Theorem random_map_holds : random_map.
Proof.
move=> R N P N_gt0 P_irreducible; apply: (correct_as (random_map_runs R N)).
by apply: random_map_more_copies_holds; rewrite ?N_gt0 /=.
Qed.
