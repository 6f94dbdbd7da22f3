(* The part of passive-popping's exactness that concerns arrows alone; see PassivePopping.v.

   Take a run that will end with the tree T, and let F be the states that have already played their
   final card.  Their arrows are those of T and are never popped.  So every other arrow now in place
   must be popped later, and can be neither a root mark nor an arrow into F; and if F is not empty,
   this is the last attempt.  "standing" is 0 unless all that holds, and is otherwise a function d
   of the arrows outside F only.

   We show that it keeps this form when we look back over one card.  For a card that is not final,
   only d changes, since a popped cycle never meets F.  A final card must be the card of T, and then
   it stands: it closes no cycle, and is no second root. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement SamplerStatement OwnStatement.
From Polycheck Require Import TreeTheorem TreeWeights Popping.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section FinalCards.
Variables (R : realFieldType) (N K : nat).
Implicit Types (A B : arrows N) (T : {ffun 'I_N -> 'I_N}) (F : {set 'I_N}) (a e : 'I_K.+1).

Definition hide F A : arrows N := [ffun v => if v \in F then None else A v].
Definition fits F A T := [forall v in F, A v == Some (T v)].
Definition poppable F A :=
  [forall v in ~: F, if A v is Some j then (j != v) && (j \notin F) else true].

(* a counts the failures so far, and e the failures before the last attempt. *)
Definition on_course F e a A T := ((F == set0) || (a == e) && poppable F A) && fits F A T.
Definition standing F e (d : 'I_K.+1 -> arrows N -> R) a A T :=
  if on_course F e a A T then d a (hide F A) else 0.

Lemma poppableP F A :
  reflect (forall v j, v \notin F -> A v = Some j -> j != v /\ j \notin F) (poppable F A).
Proof.
apply: (iffP forall_inP) => each v; last by rewrite inE => /each;
  case: (A v) => // j /(_ j erefl)/andP.
by move=> j; rewrite -in_setC => /each + arrow; rewrite arrow => /andP.
Qed.

Lemma unfit F A T v : v \in F -> A v = None -> fits F A T = false.
Proof. by move=> vF bare; apply/forall_inP => /(_ v vF); rewrite bare. Qed.

Lemma standing_bare F e d a A T v : v \in F -> A v = None -> standing F e d a A T = 0.
Proof. by move=> vF bare; rewrite /standing /on_course (unfit T vF bare) andbF. Qed.

Lemma standing_none e d a A T : standing set0 e d a A T = d a A.
Proof.
rewrite /standing /on_course eqxx ifT; last by apply/forall_inP => v; rewrite inE.
by congr d; apply/ffunP => v; rewrite ffunE inE.
Qed.

(** * A card that is not final *)

Lemma early_root F e d i a A T : i \notin F ->
  standing F e d (failures a A) (with_root i A) T =
  standing F e (fun a B => if F == set0 then d (failures a B) (with_root i B) else 0) a A T.
Proof.
move=> iF; have [->|/[dup] /negPf some /set0Pn[v vF]] := eqVneq F set0.
  by rewrite !standing_none.
rewrite [RHS]/standing if_same /with_root; case: has_root.
  by rewrite (standing_bare _ _ _ _ vF) ?ffunE.
rewrite /standing /on_course some; case: poppableP; rewrite ?andbF //.
by case/(_ i i iF (put_at _ _ _)); rewrite eqxx.
Qed.

Section EarlyArrow.
Variables (F : {set 'I_N}) (i j : 'I_N) (A : arrows N).
Hypotheses (iF : i \notin F) (bare : A i = None).

(* Looking back: a cycle that met F would have left a final state with no arrow. *)
Lemma poppable_before T :
  poppable F (with_arrow i j A) -> fits F (with_arrow i j A) T -> poppable F A && (j \notin F).
Proof.
rewrite /with_arrow; case: ifPn => ji /poppableP after fit; apply/andP; last first.
  split; last by case: (after i j iF (put_at _ _ _)).
  apply/poppableP => v u vF arrow; apply: after; rewrite // putE.
  by case: eqP arrow => // ->; rewrite bare.
have avoids u : leads A j u -> u \notin F.
  by move=> ju; apply: contraL fit => uF; rewrite (unfit T uF) // ffunE ju.
split; last exact/avoids/leads_refl.
apply/poppableP => v u vF arrow; case jv: (leads A j v); last by apply: after; rewrite // ffunE jv.
split; last exact/avoids/(leads_next jv).
by apply: contraNneq (cycle_no_root bare ji jv) => uv; rewrite arrow uv.
Qed.

(* Looking forward: the path from j stays outside F, so hiding F changes nothing. *)
Hypotheses (before : poppable F A) (jF : j \notin F).

Lemma path_avoids v : leads A j v -> v \notin F.
Proof.
apply: (@orbit_ind _ _ j (fun v => v \notin F)) => // u _ uF; rewrite targetsE.
by case arrow: (A u) => [w|] //; case: (poppableP _ _ before u w).
Qed.

Lemma leads_hidden v : leads (hide F A) j v = leads A j v.
Proof.
have same u : leads A j u -> targets (hide F A) u = targets A u.
  by move/path_avoids/negPf => uF; rewrite !ffunE uF.
apply/idP/idP; apply: (@orbit_ind _ _ j (leads _ j)); rewrite ?leads_refl // => u.
  by move=> _ ju; rewrite same // /leads (connect_trans ju) ?fconnect1.
by move=> /same<- ju; rewrite /leads (connect_trans ju) ?fconnect1.
Qed.

Lemma poppable_after : poppable F (with_arrow i j A).
Proof.
have /poppableP old := before; apply/poppableP => v u vF; rewrite /with_arrow.
case: ifPn => ji; rewrite ffunE; case: ifP => //; try by move=> _; apply: old.
by move=> /eqP-> [<-]; split=> //; apply: contraNneq ji => ->; apply: leads_refl.
Qed.

Lemma fits_after T : fits F (with_arrow i j A) T = fits F A T.
Proof.
apply: eq_forallb_in => v vF; rewrite /with_arrow; case: ifP => _; rewrite ffunE.
  by rewrite (contraTF (@path_avoids v)) ?negbK.
by case: (eqVneq v i) vF => // ->; rewrite (negPf iF).
Qed.

Lemma hide_after : hide F (with_arrow i j A) = with_arrow i j (hide F A).
Proof.
apply/ffunP => v; rewrite ffunE /with_arrow leads_hidden.
case: (leads A j i); rewrite !ffunE ?leads_hidden; first by case: (v \in F); rewrite ?if_same.
by case: (eqVneq v i) => // ->; rewrite (negPf iF).
Qed.

End EarlyArrow.

Lemma early_arrow F e d i j a A T : i \notin F -> A i = None ->
  standing F e d a (with_arrow i j A) T =
  standing F e (fun a B => if j \in F then 0 else d a (with_arrow i j B)) a A T.
Proof.
move=> iF bare; have [->|/negPf some] := eqVneq F set0; first by rewrite !standing_none inE.
rewrite /standing /on_course some; case: (a == e) => //=.
have [/andP[before jF]|doomed] := boolP (poppable F A && (j \notin F)).
  by rewrite poppable_after ?fits_after ?hide_after // before (negPf jF).
case: andP => [[after /(poppable_before iF bare after)]|_]; first by rewrite (negPf doomed).
by move: doomed; case: poppable; case: (j \in F); rewrite ?if_same.
Qed.

(** * A final card *)

Section Final.
Variables (F : {set 'I_N}) (e a : 'I_K.+1) (d : 'I_K.+1 -> arrows N -> R).
Variables (i r : 'I_N) (A : arrows N) (T : {ffun 'I_N -> 'I_N}).
Hypotheses (iF : i \in F) (bare : A i = None) (tree : arborescence r T).

(* What stands if the card is right. *)
Let ready := [&& a == e, poppable F A & fits (F :\ i) A T].
Let if_right := if ready then d a (hide F A) else 0.

Lemma final_put j : standing F e d a (put A i (Some j)) T = if j == T i then if_right else 0.
Proof.
have other v : v \notin F -> (v == i) = false by apply: contraNF => /eqP->.
rewrite /standing /on_course /if_right /ready.
have -> : (F == set0) = false by apply/negbTE/set0Pn; exists i.
have -> : poppable F (put A i (Some j)) = poppable F A.
  by apply: eq_forallb_in => v; rewrite inE putE => /other->.
have -> : hide F (put A i (Some j)) = hide F A.
  by apply/ffunP => v; rewrite !ffunE; case: ifPn => // /other->.
suff -> : fits F (put A i (Some j)) T = (j == T i) && fits (F :\ i) A T.
  by case: (j == T i); rewrite ?andbF // -andbA.
apply/forall_inP/andP => [fit|[right /forall_inP fit] v vF].
  split; first by have := fit i iF; rewrite put_at.
  by apply/forall_inP => v; rewrite !inE => /andP[/negPf vi /fit]; rewrite putE vi.
by rewrite putE; case: (eqVneq v i) => [->|vi] //; rewrite fit // !inE vi.
Qed.

Lemma final_root :
  standing F e d (failures a A) (with_root i A) T = if T i == i then if_right else 0.
Proof.
rewrite /failures /with_root; case: ifP => [/existsP[v /eqP root]|_];
  last by rewrite final_put eq_sym.
(* There is a root v already.  It cannot be popped, so it is the root of T, and i is not. *)
rewrite (standing_bare _ _ _ _ iF) ?ffunE // /if_right (is_root _ tree); case: eqP => // ir.
case: ifP => // /and3P[_ /poppableP old /forall_inP fit].
have vi : v != i by apply/eqP => vi; move: root; rewrite vi bare.
have [vF|/old/(_ root)[]] := boolP (v \in F); last by rewrite eqxx.
have := fit v; rewrite !inE vi vF root => /(_ isT)/eqP[/esym/(root_unique tree) vr].
by rewrite vr ir eqxx in vi.
Qed.

Lemma final_arrow j :
  standing F e d a (with_arrow i j A) T = if (T i != i) && (j == T i) then if_right else 0.
Proof.
rewrite /with_arrow; case: ifPn => ji; last first.
  rewrite final_put; case: (eqVneq j (T i)) ji => [->|]; rewrite ?andbF //.
  by case: eqP => // ->; rewrite leads_refl.
(* The card closes a cycle.  That would lie in F, and so be a cycle of T. *)
rewrite (standing_bare _ _ _ _ iF) ?ffunE ?ji // /if_right; case: andP => // -[not_root /eqP right].
case: ifP => // /and3P[_ /poppableP old /forall_inP fit].
have in_F : forall v, leads A v i -> v \in F.
  apply: reach_ind => // v _; rewrite targetsE; case arrow: (A v) => [u|] //=.
  by apply: contraLR => /old/(_ arrow)[].
have follows v : leads A j v -> v != i -> A v = Some (T v).
  by move=> jv vi; apply/eqP/fit; rewrite !inE vi in_F // (cycle_leads bare ji).
have jr := cycle_follows (reaches_root j tree) right follows.
case/negP: (cycle_no_root bare ji jr).
by rewrite follows ?(root_fixed tree) // eq_sym -(is_root _ tree).
Qed.

Lemma final_before :
  if_right = standing (F :\ i) e (fun a B => if (a == e) && poppable F B then d a B else 0) a A T.
Proof.
rewrite /standing /on_course /if_right /ready.
have -> : hide (F :\ i) A = hide F A.
  by apply/ffunP => v; rewrite !ffunE !inE; case: eqP => // ->; rewrite iF.
have -> : poppable F (hide F A) = poppable F A.
  by apply: eq_forallb_in => v; rewrite inE ffunE => /negPf->.
case: (a == e); case: (poppableP F A) => old; rewrite ?if_same //=.
suff -> : poppable (F :\ i) A by rewrite orbT.
apply/poppableP => v j; rewrite !inE; case: (eqVneq v i) => [->|_ /old old_v];
  first by rewrite bare.
by case/old_v=> -> /negPf->; rewrite andbF.
Qed.

End Final.
End FinalCards.
