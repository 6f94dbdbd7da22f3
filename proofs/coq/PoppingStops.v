(* Cycle popping on queues stops, whichever copies serve which states so long as each state has one,
   and whether or not a failure empties the queues.

   There are finitely many memories, so by Machines.v it is enough to find, from each, one run of
   positive chance that stops.  That also makes the chance of success uniform over the queues that
   an attempt inherits.  Here is the run.

   Coins: the first card played is a root, unless there is one; no later card is.
   Steps: once there is a root r, every draw that finds room follows a fixed map D that leads all
   states to r.  A copy whose draw would be dropped is free to walk towards a state with no arrow.

   Call a draw or an arrow "astray" if it differs from D.  None is made from now on, and each popped
   cycle takes one away.  So these fall in lexicographic order: the number astray; the states with
   no arrow; the room in the queues; the walker's distance.  In the end every state has an arrow,
   and since the arrows never hold a cycle or two roots, they form a tree. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums TreeTheorem Averages Walks TreeWeights Machines Queues Popping.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** * The arrows hold no cycle, and at most one root *)

Section Forest.
Variable N : nat.
Implicit Types (A : arrows N) (f : {ffun 'I_N -> 'I_N}).

(* Following f from v comes to rest. *)
Definition rests f v := [exists e, fconnect f v e && (f e == e)].

Lemma rests_here f v : f v = v -> rests f v.
Proof. by move=> fixed; apply/existsP; exists v; rewrite connect0 fixed /=. Qed.

Lemma rests_next f v : rests f (f v) -> rests f v.
Proof.
case/existsP => e /andP[reach fixed]; apply/existsP; exists e.
by rewrite fixed (connect_trans (fconnect1 _ _)).
Qed.

Lemma rests_ind f (Q : 'I_N -> Prop) v :
  (forall u, f u = u -> Q u) -> (forall u, Q (f u) -> Q u) -> rests f v -> Q v.
Proof.
by move=> here next /existsP[e /andP[reach /eqP fixed]]; move: v reach; apply: reach_ind; auto.
Qed.

(* A map may be changed at states from which the new map comes to rest. *)
Lemma rests_changed f f' v : (forall u, f' u = f u \/ rests f' u) -> rests f v -> rests f' v.
Proof.
move=> change; apply: (@rests_ind f (rests f')) => u; case: (change u) => // <-.
  exact: rests_here.
exact: rests_next.
Qed.

Definition forest A := [forall v, rests (targets A) v] && (#|[pred v | A v == Some v]| <= 1)%N.

Lemma forest_empty : forest (no_arrows N).
Proof.
rewrite /forest eq_card0 => [|v]; last by rewrite inE ffunE.
by rewrite andbT; apply/forallP => v; rewrite rests_here // !ffunE.
Qed.

Lemma forest_root i A : forest A -> forest (with_root i A).
Proof.
rewrite /with_root; case: ifPn => [_ _|/existsPn none /andP[/forallP acyclic _]].
  exact: forest_empty.
apply/andP; split.
  apply/forallP => v; apply: rests_changed (acyclic v) => u.
  have [->|/negPf ui] := eqVneq u i; last by left; rewrite !ffunE ui.
  by right; rewrite rests_here // targetsE put_at.
rewrite -(card1 i); apply/subset_leq_card/subsetP => v; rewrite !inE putE.
by case: (v == i); rewrite // (negPf (none v)).
Qed.

Lemma same_roots i j A v : A i = None -> (with_arrow i j A v == Some v) = (A v == Some v).
Proof.
move=> bare; rewrite /with_arrow; case: ifPn => ji; rewrite ffunE.
  by case: ifP => // /(cycle_no_root bare ji)/negPf->.
by case: (eqVneq v i) => // ->; rewrite bare; apply: contraNF ji => /eqP[->]; apply: leads_refl.
Qed.

Lemma forest_arrow i j A : A i = None -> forest A -> forest (with_arrow i j A).
Proof.
move=> bare /andP[/forallP acyclic one_root]; apply/andP; split; last first.
  by rewrite (@eq_card _ _ [pred v | A v == Some v]) // => v; apply: same_roots.
apply/forallP => v; apply: rests_changed (acyclic v) => u; rewrite /with_arrow; case: ifPn => ji.
  by case ju: (leads A j u); [right; apply: rests_here | left]; rewrite !ffunE ju.
(* No cycle is closed, so the path from j avoids i and rests as before. *)
set f := targets (put A i (Some j)).
have same w : w != i -> f w = targets A w by move=> /negPf wi; rewrite !ffunE wi.
have [->|/same] := eqVneq u i; [right | by left]; apply: rests_next; rewrite targetsE put_at /=.
move: ji; apply: (@rests_ind _ (fun w => ~~ leads A w i -> rests f w) _ _ _ (acyclic j)) => w next;
  rewrite /leads fconnect_eqVf negb_or => /andP[/same fw avoids].
  by apply: rests_here; rewrite fw.
by apply: rests_next; rewrite fw next.
Qed.

(* So the machine's test for a tree is idle: it is enough that all states have arrows. *)
Lemma forest_open (s : 'I_N) A : forest A -> ~~ complete A -> exists v, A v = None.
Proof.
case/andP=> /forallP acyclic /card_le1_eqP one_root.
have [v /eqP|full] := pickP (fun v => A v == None); first by exists v.
have root v : targets A v == v -> A v == Some v by rewrite targetsE; case: (A v) (full v).
case/negP; apply/andP; split; first by apply/forallP => v; rewrite full.
have /existsP[r /andP[_ fixed]] := acyclic s; apply/existsP; exists r.
rewrite /arborescence fixed; apply/forallP => v.
by have /existsP[u /andP[vu /root/(one_root r)<-]] := acyclic v; last exact: root.
Qed.

End Forest.

Lemma lexicographic a b u v B : (a < b -> u <= B -> a * B.+1 + u < b * B.+1 + v)%N.
Proof.
move=> ab uB; apply: leq_trans (leq_addr _ _); apply: leq_trans (leq_mul ab (leqnn B.+1)).
by rewrite mulSnr ltn_add2l.
Qed.

Section Stops.
Variables (R : realFieldType) (N M : nat) (serves : 'I_M -> 'I_N -> bool) (flush : bool).
Variables (cap K : nat) (epsilon : nat -> R) (s : 'I_N).
Hypothesis is_schedule : schedule N epsilon.
Local Notation play := (@play_card R N flush K epsilon).
Local Notation S := (popping_machine serves flush cap K epsilon).
Local Notation arrive m x y := (m.1, arrivals serves cap m.2 x y).
Implicit Types (m : table N K) (A : arrows N) (x y : joint N M).

(** * The memories that occur *)

Definition valid m := forest m.1.2 && short cap m.2.

Lemma valid_cards i j q a A Q : valid (a, A, Q) -> A i = None -> Q i = j :: q ->
  valid (after_root flush i a A (put Q i q)) /\ valid (a, with_arrow i j A, put Q i q).
Proof.
case/andP => /= is_forest /forallP fits bare Qi; rewrite /valid /= forest_root // forest_arrow //.
have shorter : short cap (put Q i q).
  by apply/forallP => v; rewrite putE; case: ifP => // _; have := fits i; rewrite Qi => /ltnW.
by split=> //; case: ifP; rewrite ?short_empty.
Qed.

Lemma valid_arrive m x y : valid m -> valid (arrive m x y).
Proof. by rewrite /valid => /andP[-> /short_arrivals]; apply. Qed.

Lemma valid_plays l m : valid m -> surely (fun f => foldr play f l m) valid.
Proof.
move=> + f g fg; elim: l m => [|i l IH] [[a A] Q] is_valid; first exact: fg.
rewrite [X in X <= _]playE [X in _ <= X]playE.
case bare: (A i); case Qi: (Q i) => [|j q]; try exact: IH.
have [root_valid arrow_valid] := valid_cards is_valid bare Qi.
have /andP[e_ge0 e_le1] := epsilon_chance is_schedule a.
by rewrite ler_add // ler_wpmul2l ?IH ?subr_ge0.
Qed.

(** * Each card played makes progress *)

Variable D : 'I_N -> {ffun 'I_N -> 'I_N}.
Hypothesis D_reaches : forall r, all_reach (D r) r.

Definition the_root A := [pick v | A v == Some v].
Definition guide_for m := D (odflt s (the_root m.1.2)).

(* What is astray at v, with the arrow a and the queue q.  With no root, count more than can be. *)
Definition astray_at root v (a : option 'I_N) q :=
  if root is Some r then ((if a is Some j then (j != v) && (j != D r v) else false) +
                          count (predC1 (D r v)) q)%N
  else cap.+2.
Definition astray m := (\sum_v astray_at (the_root m.1.2) v (m.1.2 v) (m.2 v))%N.
Definition cost m := (astray m * N.+1 + #|[pred v | m.1.2 v == None]|)%N.

Lemma cost_astray m m' : (astray m' < astray m)%N -> (cost m' < cost m)%N.
Proof. by move/lexicographic; apply; rewrite (leq_trans (max_card _)) ?card_ord. Qed.

Lemma root_gains i A m a Q :
  valid m -> m.1.2 i = Some i -> the_root A = None -> (cost m < cost (a, A, Q))%N.
Proof.
case/andP=> _ /forallP fits root none; apply: cost_astray; rewrite /astray /= none /the_root.
case: pickP => [r _|/(_ i)]; last by rewrite root eqxx.
have below v : (astray_at (Some r) v (m.1.2 v) (m.2 v) < cap.+2)%N.
  rewrite ltnS -[cap.+1]add1n leq_add ?(leq_trans (count_size _ _)) //.
  by case: (m.1.2 v) => // j; apply: leq_b1.
by apply: (sum_ltn (i := s)) => [v|]; [apply: ltnW|]; apply: below.
Qed.

Lemma arrow_gains r i j q a A (Q : queues N) : the_root A = Some r -> A r = Some r ->
  A i = None -> Q i = j :: q -> (cost (a, with_arrow i j A, put Q i q) < cost (a, A, Q))%N.
Proof.
move=> root Ar bare Qi; set m' := (_, _, put _ _ _).
pose before v := astray_at (Some r) v (A v) (Q v).
pose after v := astray_at (Some r) v (with_arrow i j A v) (put Q i q v).
have [astray_before astray_after] :
    astray (a, A, Q) = (\sum_v before v)%N /\ astray m' = (\sum_v after v)%N.
  rewrite /astray /= root (_ : the_root _ = Some r) // -root.
  by apply: eq_pick => v; apply: same_roots.
have no_more v : (after v <= before v)%N.
  rewrite /after /before /with_arrow; case: ifP => ji; rewrite /= !ffunE.
    by case: (eqVneq v i) => [->|_]; rewrite ?ji ?bare ?Qi ?leq_addl //; case: ifP;
      rewrite ?leq_addl.
  by case: (eqVneq v i) => // ->; rewrite bare Qi /= leq_add2r; case: (j != i).
case ji: (leads A j i); last first.
  (* The arrow stands, so fewer states have none. *)
  rewrite /cost -addnS leq_add ?leq_mul ?astray_before ?astray_after ?leq_sum //.
  rewrite /= /with_arrow ji; apply/proper_card/properP; split.
    by apply/subsetP => v; rewrite !inE putE; case: ifP.
  by exists i; rewrite inE ?put_at ?bare.
(* A cycle is popped.  Had none of it been astray, it would have led to the root. *)
apply: cost_astray; rewrite astray_before astray_after.
have [/existsP[v]|/existsPn none] := boolP [exists v, after v < before v]%N; first exact: sum_ltn.
have jr : leads A j r; last by have := cycle_no_root bare ji jr; rewrite Ar eqxx.
apply: (@cycle_follows _ A i j (D r)); first exact: (forallP (D_reaches r)).
  move: (none i); rewrite /after /before /with_arrow ji /= !ffunE ji eqxx bare Qi /=.
  by case: eqP; rewrite // ltnSn.
move=> v jv vi; have [u Av uv] := cycle_arrow bare ji jv vi; move: (none v).
rewrite /after /before /with_arrow ji /= !ffunE jv (negPf vi) Av uv /=.
by case: eqP => [->|]; rewrite // ltnSn.
Qed.

Lemma play_gains i m : valid m -> ~~ idle m i ->
  exists m', [/\ possible (fun f => play i f m) m', valid m' & (cost m' < cost m)%N].
Proof.
case: m => -[a A] Q is_valid; rewrite negb_or negbK /= => /andP[/eqP bare].
case Qi: (Q i) => [//|j q] _; have [root_valid arrow_valid] := valid_cards is_valid bare Qi.
have [/andP[e_gt0 e_le1] e_lt1] := is_schedule a.
have := erefl (the_root A); rewrite {2}/the_root; case: pickP => [r /eqP Ar|none] root.
  exists (a, with_arrow i j A, put Q i q); split=> //; last exact: arrow_gains root Ar bare Qi.
  have two_states : (1 < N)%N.
    by rewrite -[N]card_ord; apply/card_gt1P; exists r, i; split=> //; apply/eqP => ri; congruence.
  move=> f f_ge0 f_gt0; rewrite playE bare Qi.
  by rewrite ltr_paddl ?mulr_ge0 ?mulr_gt0 ?subr_gt0 ?e_lt1 // ltW.
exists (after_root flush i a A (put Q i q)); split=> //.
  by move=> f f_ge0 f_gt0; rewrite playE bare Qi ltr_paddr ?mulr_ge0 ?mulr_gt0 ?subr_ge0.
apply: (root_gains (i := i)) => //=; rewrite /with_root ifN ?put_at //.
by apply/existsPn => v; rewrite none.
Qed.

Lemma plays_gain l m : valid m -> exists m',
  [/\ possible (fun f => foldr play f l m) m', valid m'
    & (cost m' < cost m)%N \/ m' = m /\ all (idle m) l].
Proof.
elim: l m => [|i l IH] m is_valid; first by exists m; split; [move=> f | | right].
have [is_idle|/(play_gains is_valid)[m1 [first /IH[m2 [rest valid2 gain2]] gain1]]] :=
    boolP (idle m i).
  have [m' [rest valid' gain]] := IH m is_valid; exists m'; rewrite /= is_idle; split=> // f.
  by rewrite play_idle //; apply: rest.
exists m2; split=> //; last by left; case: gain2 => [/ltn_trans|[-> _]] //; apply.
move=> f f_ge0 f_gt0; apply: (first (foldr play f l)); last exact: rest.
by move=> m'; apply: (avg_lb (averaging_plays _ is_schedule _ _)).
Qed.

(** * Each tick makes progress, or changes nothing *)

Definition potential m := (cost m * (\sum_(v < N) cap).+1 + room cap m.2)%N.

Lemma arrive_cost m x y : guided serves cap (guide_for m) m.2 x y -> cost (arrive m x y) = cost m.
Proof.
move=> follows; congr (_ * _ + _)%N; apply: eq_bigr => v _ /=; move: follows.
by rewrite /guide_for; case: the_root => //= r /guided_arrivals->.
Qed.

Lemma tick_gains m x y : valid m -> guided serves cap (guide_for m) m.2 x y ->
  exists m', [/\ possible (@react _ _ _ _ S m x y) (finish m'), valid m'
    & (potential m' < potential m)%N \/
      [/\ m' = m, all (idle m) (turns N cap) & forall c, ~~ heard serves cap m.2 x c]].
Proof.
move=> /(valid_arrive x y)/(plays_gain (turns N cap))[m' [played valid' gain]] /arrive_cost same.
exists m'; split=> //; first by move=> f f_ge0 f_gt0; rewrite reactE //; apply: played.
case: gain => [|[-> all_idle]].
  by rewrite same => /lexicographic less; left; apply/less/leq_sum => v _; apply: leq_subr.
case: (arrivals_room serves cap m.2 x y) => [less|[unchanged unheard]].
  by left; rewrite /potential same ltn_add2l.
by right; rewrite unchanged -surjective_pairing in all_idle *.
Qed.

(** * The run that stops *)

Variable P : kernel R N.
Hypothesis P_irreducible : irreducible P.
Hypothesis D_possible : forall r v, 0 < P v (D r v).
Hypotheses (cap_gt0 : (0 < cap)%N) (each_served : forall v, exists c, serves c v).

Theorem popping_can_stop m x : valid m -> ~~ complete m.1.2 -> @can_stop _ _ _ _ S P m x.
Proof.
have via := can_stop_via P_irreducible.1 (popping_honest (serves := serves) (flush := flush)
  (cap := cap) (K := K) is_schedule).
have [n] := ubnP (potential m); elim: n m x => // n IH m x below is_valid open.
have [v bare] := forest_open s (andP is_valid).1 open; have [c served] := each_served v.
have v_plays : v \in turns N cap.
  apply/flattenP; exists (enum 'I_N); rewrite ?mem_enum // mem_nseq muln_gt0 cap_gt0 eqxx.
  by rewrite (leq_ltn_trans _ (ltn_ord s)).
move: x; apply: (@wait_for_draw _ _ _ serves cap P _ (guide_for m) m.2 c v) => // [u|x y steps].
  exact: D_possible.
case/(tick_gains is_valid)=> m' [next valid' [less|[same /allP/(_ v v_plays) v_idle unheard]]].
  left; apply: via steps next _; rewrite /finish; case: ifPn => //.
  by apply: IH => //; apply: leq_trans less _.
right; split=> // [|later]; first by move: v_idle; rewrite /idle bare /= => /eqP->.
by apply: via steps next _; rewrite same /finish (negPf open).
Qed.

End Stops.

Theorem popping_stops (R : archiFieldType) N M (serves : 'I_M -> 'I_N -> bool) flush cap K epsilon
    (P : kernel R N) :
  (0 < N)%N -> (0 < cap)%N -> schedule N epsilon -> irreducible P ->
  (forall v, exists c, serves c v) -> stops (popping_machine serves flush cap K epsilon) P.
Proof.
move=> N_gt0 cap_gt0 is_schedule P_irreducible each_served; pose s := Ordinal N_gt0.
set S := popping_machine _ _ _ _ _; pose good (m : store S) := valid cap m && ~~ complete m.1.2.
pose listed (m : 'I_K.+1 * arrows N * {ffun 'I_N -> cap.-bseq 'I_N}) : store S :=
  (m.1, list_queues m.2).
apply: (@finite_stops _ _ _ _ S P P_irreducible.1 _ good _ listed); first exact: popping_honest.
- by rewrite /good /valid forest_empty short_empty (empty_incomplete s).
- move=> m x y /andP[/(valid_arrive serves x y) is_valid _] f g fg; rewrite !reactE //.
  apply: (valid_plays flush is_schedule _ is_valid) => m' valid'; apply: fg.
  by rewrite /finish /good; case: ifP => // ->; rewrite valid'.
- by move=> [rest Q] /andP[/andP[_ /short_listed[Q' /= ->]] _]; exists (rest, Q').
- move=> m x /andP[]; have /fin_all_exists[D guides] := guide P_irreducible.
  by apply: (popping_can_stop flush s is_schedule (D := D)) => // r; case: (guides r).
Qed.
