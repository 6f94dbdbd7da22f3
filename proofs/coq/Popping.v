(* Cycle popping on queues (OwnStatement.popping_machine), taken apart into named steps.

   In a tick the draws arrive (Queues.v); then the states play; then the machine looks for a tree.
   A draw together with its coin is a "card".  This file holds what the proofs of termination
   (PoppingStops.v) and of exactness (PassivePopping.v and SharedPopping.v) have in common. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums Averages Walks TreeWeights Machines Queues.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Notation arrows N := {ffun 'I_N -> option 'I_N}.

Arguments play_card : simpl never.

(** * Arrows *)

Section Arrows.
Variable N : nat.
Implicit Types (A : arrows N) (i j u v : 'I_N).

Lemma targetsE A v : targets A v = odflt v (A v).
Proof. exact: ffunE. Qed.

(* The arrows lead from j to v. *)
Definition leads A j v := fconnect (targets A) j v.

Lemma leadsE A j v : connect (fun u v => A u == Some v) j v = leads A j v.
Proof.
apply/idP/idP; apply: connect_sub => a b /eqP.
  by move=> arrow; apply: connect1; rewrite /= targetsE arrow.
by rewrite targetsE => <-; case arrow: (A a) => [c|] //=; apply: connect1; rewrite arrow.
Qed.

Lemma leads_refl A j : leads A j j.
Proof. exact: connect0. Qed.

Lemma leads_next A j v u : leads A j v -> A v = Some u -> leads A j u.
Proof. by move=> jv arrow; apply: connect_trans jv (connect1 _); rewrite /= targetsE arrow. Qed.

(* Let the path from j end at a state i with no arrow, so that the card i -> j closes a cycle.
   Every state on the cycle leads to i, and all but i have an arrow that is not a root mark. *)
Lemma cycle_leads A i j v : A i = None -> leads A j i -> leads A j v -> leads A v i.
Proof.
move=> bare ji; apply: (@orbit_ind _ _ j (fun v => leads A v i)) => // u _.
by rewrite /leads fconnect_eqVf => /orP[/eqP->|//]; rewrite targetsE bare.
Qed.

Lemma cycle_arrow A i j v : A i = None -> leads A j i -> leads A j v -> v != i ->
  exists2 u, A v = Some u & u != v.
Proof.
move=> bare ji /(cycle_leads bare ji)/iter_findex arrives vi.
have : targets A v != v by apply: contraNneq vi => fixed; rewrite -arrives iter_fix.
by rewrite targetsE; case: (A v) => [u|]; [exists u | rewrite eqxx].
Qed.

Lemma cycle_no_root A i j v : A i = None -> leads A j i -> leads A j v -> A v != Some v.
Proof.
move=> bare ji jv; have [->|/(cycle_arrow bare ji jv)[u -> //]] := eqVneq v i.
by rewrite bare.
Qed.

(* No cycle consists of steps of a map D that leads everything to a state r off the cycle. *)
Lemma cycle_follows A i j (D : {ffun 'I_N -> 'I_N}) r : fconnect D j r -> j = D i ->
  (forall v, leads A j v -> v != i -> A v = Some (D v)) -> leads A j r.
Proof.
move=> jr jD follows; apply: (@orbit_ind _ D j (leads A j)) jr => [|v _ jv];
  first exact: leads_refl.
by have [->|/(follows v jv)/(leads_next jv)] := eqVneq v i; rewrite -?jD ?leads_refl.
Qed.

Definition has_root A := [exists v, A v == Some v].
Definition complete A := [forall l, A l != None] && [exists r, arborescence r (targets A)].

(* The arrows after i plays a root card, and after it plays an arrow to j. *)
Definition with_root i A := if has_root A then no_arrows N else put A i (Some i).
Definition with_arrow i j A : arrows N :=
  if leads A j i then [ffun v => if leads A j v then None else A v] else put A i (Some j).
Definition failures K (a : 'I_K.+1) A := if has_root A then one_more a else a.

Lemma empty_incomplete (s : 'I_N) : ~~ complete (no_arrows N).
Proof. by apply/andP => -[/forallP/(_ s)]; rewrite ffunE. Qed.

End Arrows.

(* The chance that a fresh card for v is v's card in T; and that this holds for all v. *)
Definition card_chance (R : realFieldType) N (P : kernel R N) e (T : {ffun 'I_N -> 'I_N}) v : R :=
  if T v == v then e else (1 - e) * P v (T v).

Lemma cards_chance (R : realFieldType) N (P : kernel R N) e r T : arborescence r T ->
  \prod_v card_chance P e T v = e * (1 - e) ^+ N.-1 * weight P T.
Proof.
move=> tree; rewrite (bigD1 r) //= /card_chance (is_root _ tree) eqxx (weightE P tree) -mulrA.
rewrite -[N in N.-1]card_ord -(cardC1 r) -prodr_const -big_split; congr (_ * _).
by apply: eq_bigr => v; rewrite (is_root _ tree) => /negPf->.
Qed.

(** * The states play *)

Section Play.
Variables (R : realFieldType) (N M : nat) (serves : 'I_M -> 'I_N -> bool) (flush : bool).
Variables (cap K : nat) (epsilon : nat -> R).
Local Notation play := (@play_card R N flush K epsilon).
Local Notation S := (popping_machine serves flush cap K epsilon).
Implicit Type m : table N K.

Definition after_root i a A (Q : queues N) : table N K :=
  (failures a A, with_root i A, if flush && has_root A then no_queues N else Q).

Lemma playE i f a A Q : play i f (a, A, Q) =
  if (A i, Q i) is (None, j :: q) then
    epsilon a * f (after_root i a A (put Q i q)) +
    (1 - epsilon a) * f (a, with_arrow i j A, put Q i q)
  else f (a, A, Q).
Proof.
rewrite /play_card; case: (A i) (Q i) => [//|] [//|j q]; congr (_ * f _ + _ * f (_, _, _)).
  by rewrite /after_root /failures /with_root -/(has_root A); case: has_root; rewrite ?andbT ?andbF.
by rewrite /with_arrow leadsE; case: ifP => // _; apply/ffunP => v; rewrite !ffunE leadsE.
Qed.

(* State i has an arrow already, or nothing to play. *)
Definition idle m i := (m.1.2 i != None) || (m.2 i == [::]).

Lemma play_idle i f m : idle m i -> play i f m = f m.
Proof. by case: m => -[a A] Q; rewrite playE /idle /=; case: (A i); case: (Q i). Qed.

Lemma plays_idle l f m : (forall i, idle m i) -> foldr play f l m = f m.
Proof. by move=> all_idle; elim: l => //= i l <-; rewrite play_idle. Qed.

Definition turns := flatten (nseq (N * cap) (enum 'I_N)).
Definition finish m := if complete m.1.2 then inr (targets m.1.2) else inl m.

Hypothesis is_schedule : schedule N epsilon.

Lemma epsilon_chance a : 0 <= epsilon a <= 1.
Proof. by have [/andP[/ltW-> ->]] := is_schedule a. Qed.

Lemma averaging_play i m : averaging (fun f => play i f m).
Proof.
case: m => -[a A] Q; apply: averaging_eq (fun f => playE i f a A Q) _.
case: (A i) (Q i) => [? ?|[|j q]]; try exact: averaging_certain.
exact: averaging_coin (epsilon_chance a) (averaging_certain _ _) (averaging_certain _ _).
Qed.

Lemma averaging_plays l m : averaging (fun f => foldr play f l m).
Proof.
elim: l m => [|i l IH] m; first exact: averaging_certain.
exact: (averaging_then (averaging_play i m) IH).
Qed.

Lemma reactE m x y f : @react _ _ _ _ S m x y f =
  foldr play (fun m => f (finish m)) turns (m.1, arrivals serves cap m.2 x y).
Proof. by case: m => -[a A] Q; apply: (avg_eq (averaging_plays _ _)) => -[[]]. Qed.

Lemma popping_honest : honest S.
Proof.
by move=> m x y; apply: averaging_eq (reactE m x y) (averaging_image _ (averaging_plays _ _)).
Qed.

End Play.
