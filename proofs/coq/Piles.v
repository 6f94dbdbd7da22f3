(* Propp and Wilson's lemma that the order of popping does not matter, in the form that
   SharedPopping.v needs.

   Write down, for each state, the cards that it plays in an attempt: None for a root card, and
   Some j for an arrow to j.  The cards that have been popped make up cycles, so they form an
   Eulerian "pile": as many point to each state as belong to it.  An attempt that ends with the tree
   T has played an Eulerian pile H and then T's cards.

   Least action: suppose that the stacks of cards begin with H and then T, and also begin with an
   Eulerian pile G.  Then G lies within H.  For let S be the states at which G goes deeper than H.
   Counting the cards that point into S shows that G's extra cards all do.  The first of these at
   each state is its card in T, so T leads from S to S and has no root there.  So S is empty. *)
From mathcomp Require Import all_ssreflect.
From Polycheck Require Import Statement SamplerStatement Averages TreeWeights Popping.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.

Section Piles.
Variable N : nat.
Local Notation card := (option 'I_N).
Implicit Types (G H : 'I_N -> seq 'I_N) (T : {ffun 'I_N -> 'I_N}) (A : arrows N) (h w : seq card).

Definition eulerian H := [forall u, \sum_v count_mem u (H v) == size (H u)].

(* The card of v when its parent is j; and v's cards in an attempt that pops H and ends with T. *)
Definition card_of (v j : 'I_N) : card := if j == v then None else Some j.
Definition word H T v := rcons (map Some (H v)) (card_of v (T v)).

(* Two lists of cards agree as far as the shorter goes. *)
Fixpoint agree h w := if (h, w) is (c :: h, d :: w) then (c == d) && agree h w else true.

Lemma agreeC h w : agree h w = agree w h.
Proof. by elim: h w => [|c h IH] [|d w] //=; rewrite eq_sym IH. Qed.

Lemma agree_refl h : agree h h.
Proof. by elim: h => //= c h ->; rewrite eqxx. Qed.

Lemma agree_via h w w' : size w <= size h -> agree h w -> agree h w' -> agree w w'.
Proof.
elim: h w w' => [|c h IH] [|d w] [|d' w'] //= short /andP[/eqP<- hw] /andP[-> hw'].
exact: IH.
Qed.

Lemma agree_cases (g p : seq 'I_N) rest c : agree (map Some g ++ rest) (rcons (map Some p) c) ->
  if size p < size g then exists j more, c = Some j /\ g = p ++ j :: more
  else exists2 more, p = g ++ more & agree rest (rcons (map Some more) c).
Proof.
elim: g p => [p|j g IH [|k p]] /=; first by exists p.
  by case/andP=> /eqP<- _; exists j, g.
case/andP=> /eqP[<-] /IH; rewrite ltnS; case: ifP => _; last by case=> more ->; exists more.
by case=> k' [more [-> ->]]; exists k', more.
Qed.

(* As many cards point into a set of states as belong to it. *)
Lemma eulerian_count H (S : pred 'I_N) :
  eulerian H -> \sum_v count S (H v) = \sum_v S v * size (H v).
Proof.
move=> /forallP in_out; under [RHS]eq_bigr => u do rewrite -(eqP (in_out u)) big_distrr.
rewrite exchange_big; apply: eq_bigr => v _ /=.
elim: (H v) => [|j l /= ->]; first by rewrite big1 // => u _; rewrite muln0.
under [RHS]eq_bigr do rewrite mulnDr; rewrite big_split /=; congr (_ + _).
by rewrite (bigD1 j) //= eqxx muln1 big1 ?addn0 // => u; rewrite eq_sym => /negPf->; rewrite muln0.
Qed.

Theorem least_action G H T r rest : eulerian G -> eulerian H -> arborescence r T ->
  (forall v, agree (map Some (G v) ++ rest v) (word H T v)) ->
  forall v, exists2 more, H v = G v ++ more
    & agree (rest v) (rcons (map Some more) (card_of v (T v))).
Proof.
move=> G_eulerian H_eulerian tree /(_ _)/agree_cases cases.
pose S := [pred v | size (H v) < size (G v)].
suff S_empty v : ~~ S v by move=> v; have := cases v; rewrite ifN //; apply: S_empty.
have deeper u : S u -> exists2 more, T u != u & G u = H u ++ T u :: more.
  move=> Su; have := cases u; rewrite ifT // /card_of => -[j [more []]].
  by case: eqP => // _ [->]; exists more.
pose lhs u := count S (G u) + S u * size (H u); pose rhs u := count S (H u) + S u * size (G u).
have compare u : lhs u + (S u && ~~ S (T u)) <= rhs u.
  rewrite /lhs /rhs; case Su: (S u); last first.
    by have := cases u; rewrite ifF // => -[more -> _]; rewrite count_cat !addn0 leq_addr.
  have [more _ ->] := deeper u Su; rewrite andTb count_cat size_cat 2!mul1n -2!addnA.
  rewrite leq_add2l addnCA leq_add2l.
  by rewrite [count _ _]/= addnAC [_ + ~~ _]addnC addn_negb ltnS count_size.
have closed u : S u -> S (T u).
  move=> Su; apply/contraT => leaves; suff : \sum_u lhs u < \sum_u rhs u.
    by rewrite 2!big_split /= 2?eulerian_count // addnC ltnn.
  apply: (sum_ltn (i := u)) => [u'|]; first exact: leq_trans (leq_addr _ _) (compare u').
  by have := compare u; rewrite Su leaves addn1.
apply/negP => Sv; have /deeper[more] := orbit_ind Sv (fun u _ => closed u) (reaches_root v tree).
by rewrite (root_fixed tree) eqxx.
Qed.

(* So the stacks determine the pile and the tree. *)
Lemma word_unique G H T T' r r' :
  eulerian G -> eulerian H -> arborescence r T -> arborescence r' T' ->
  (forall v, agree (word G T v) (word H T' v)) -> G =1 H /\ T = T'.
Proof.
move=> G_eulerian H_eulerian tree tree' same.
have /(least_action G_eulerian H_eulerian tree') GH v :
  agree (map Some (G v) ++ [:: card_of v (T v)]) (word H T' v) by rewrite cats1 same.
have /(least_action H_eulerian G_eulerian tree) HG v :
  agree (map Some (H v) ++ [:: card_of v (T' v)]) (word G T v) by rewrite cats1 agreeC same.
suff both v : G v = H v /\ T v = T' v by split=> [v|]; [|apply/ffunP => v]; case: (both v).
have [[[|j more] Hv top] [more' Gv _]] := (GH v, HG v); last first.
  by have /eqP := congr1 size Gv; rewrite Hv -catA size_cat -[X in X == _]addn0 eqn_add2l.
rewrite Hv cats0; split=> //; move: top; rewrite /= andbT /card_of.
by case: (T v =P v) => [->|_]; case: (T' v =P v) => [->|_] // /eqP[].
Qed.

(** * The cards played so far *)

(* The pile G has been popped, and the arrows A lie beneath it. *)
Definition stacks G A :=
  [ffun v => map Some (G v) ++ if A v is Some j then [:: card_of v j] else [::]].
Definition add_card (hs : {ffun 'I_N -> seq card}) i c := put hs i (rcons (hs i) c).

Lemma stacks_put G A i j : A i = None ->
  add_card (stacks G A) i (card_of i j) = stacks G (put A i (Some j)).
Proof.
by move=> bare; apply/ffunP => v; rewrite !ffunE; case: eqP => // ->; rewrite bare cats0 cats1.
Qed.

Lemma stacks_complete G A v : complete A -> stacks G A v = word G (targets A) v.
Proof. by case/andP=> /forallP/(_ v); rewrite /word !ffunE; case: (A v) => // j; rewrite cats1. Qed.

(* Once two roots have been played, the stacks hold no tree. *)
Lemma two_roots G A H T r u v : eulerian G -> eulerian H -> arborescence r T ->
  (forall v, agree (stacks G A v) (word H T v)) -> A u = Some u -> A v = Some v -> u = v.
Proof.
move=> G_eulerian H_eulerian tree same.
suff root z : A z = Some z -> z = r by move=> /root-> /root->.
have /(least_action G_eulerian H_eulerian tree)/(_ z)[more _] u' :
    agree (map Some (G u') ++ if A u' is Some j then [:: card_of u' j] else [::]) (word H T u').
  by have := same u'; rewrite ffunE.
move=> + Az; rewrite Az /card_of eqxx; case: more => //=.
by case: (T z =P z) => // /(root_unique tree).
Qed.

(* The card i -> j closes a cycle, which joins the pile. *)
Section Pop.
Variables (G : 'I_N -> seq 'I_N) (A : arrows N) (i j : 'I_N).
Hypotheses (bare : A i = None) (closes : leads A j i).
Let around := put (targets A) i j.

Definition popped v := if leads A j v then rcons (G v) (around v) else G v.

Lemma stacks_popped : add_card (stacks G A) i (Some j) = stacks popped (with_arrow i j A).
Proof.
apply/ffunP => v; rewrite /with_arrow closes /popped !ffunE.
have [->|vi] := eqVneq v i; first by rewrite closes bare !cats0 map_rcons.
case jv: (leads A j v) => //; have [u -> /negPf uv] := cycle_arrow bare closes jv vi.
by rewrite /card_of uv cats0 cats1 map_rcons.
Qed.

(* Going round is onto the cycle, so it is one to one: each of its states gains one card's point. *)
Lemma one_before u : \sum_(v | leads A j v) (around v == u) = leads A j u.
Proof.
pose C := [set v | leads A j v].
have onto : C \subset around @: C.
  apply/subsetP => v; rewrite inE; apply: (@orbit_ind _ _ j (mem (around @: C))) => [|w jw] /=.
    by apply/imsetP; exists i; rewrite ?inE ?put_at.
  have [->|/negPf wi _] := eqVneq w i; first by rewrite targetsE bare.
  by apply/imsetP; exists w; rewrite ?inE ?putE ?wi.
have /eqP image : C == around @: C by rewrite eqEcard onto leq_imset_card.
have /imset_injP one_to_one : #|around @: C| == #|C| by rewrite -image.
transitivity (\sum_(w in around @: C) (w == u)).
  by rewrite big_imset //; apply: eq_bigl => v; rewrite inE.
rewrite -image big_mkcond (bigD1 u) //= big1 => [|w /negPf->]; last exact: if_same.
by rewrite inE eqxx; case: leads.
Qed.

Lemma eulerian_popped : eulerian G -> eulerian popped.
Proof.
move=> /forallP in_out; apply/forallP => u.
have -> : size (popped u) = size (G u) + leads A j u.
  by rewrite /popped; case: leads; rewrite ?size_rcons ?addn1 ?addn0.
rewrite -(eqP (in_out u)) -one_before [X in _ + X]big_mkcond -big_split; apply/eqP/eq_bigr => v _.
by rewrite /popped /=; case: leads; rewrite -?cats1 ?count_cat /= addn0.
Qed.

End Pop.
End Piles.
