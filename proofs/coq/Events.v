(* The chance of the event E(T) = A, B, C and D(T) of section 4, for both algorithms at once.

   By C, the map g that takes each copy to its state at time b is a permutation.  Given g, the
   event asks each copy to keep to an itinerary of its own:

     copy s         at s for A, at s again for B, then at g(s), which must be the root of T;
     other copies   at s for A, then at g(l), and one tick later at T(g(l)).

   The copies are independent, so this has a product of matrix powers as its chance.  If every copy
   has the same law q for its move from s to g(l), the product is (prod of q) w(T) whichever g it
   is, and (N - 1)! permutations take s to the root. *)
From mathcomp Require Import all_ssreflect fingroup perm ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement.
From Polycheck Require Import Sums Averages Walks TreeWeights.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Permutation.
Variables (N : nat) (s : 'I_N) (a b : 'I_N -> nat) (h : nat) (X : nat -> joint N N).
Let g := [ffun l => X (b l) l].

Lemma event_C : ([set X (b l) l | l : 'I_N] == setT) = injectiveb g.
Proof.
rewrite eqEcard subsetT cardsT /= (@eq_imset _ _ _ g) => [|l]; last by rewrite ffunE.
apply/idP/injectiveP => [onto u v|/card_imset-> //]; apply: (@imset_injP _ _ g predT _) => //.
by rewrite eqn_leq leq_imset_card.
Qed.

Lemma event_D T : injective g ->
  [exists r, arborescence r T &&
    ([set (X (b l) l, X (b l).+1 l) | l in [set~ s]] == [set (v, T v) | v in [set~ r]])] =
  arborescence (g s) T && [forall (l | l != s), X (b l).+1 l == T (g l)].
Proof.
move=> g_inj; set seen := [set _ | l in [set~ s]].
apply/existsP/andP => [[r /andP[tree /eqP edges]]|[tree /forall_inP follows]].
  (* No edge that was seen leaves g(s), so that is the root. *)
  have -> : g s = r.
    apply/eqP/contraT => not_root.
    have : (g s, T (g s)) \in seen by rewrite edges; apply/imsetP; exists (g s); rewrite ?inE.
    by case/imsetP=> l + [same _]; rewrite !inE -(inj_eq g_inj) same ffunE eqxx.
  split=> //; apply/forall_inP => l ls.
  have : (X (b l) l, X (b l).+1 l) \in seen by apply/imsetP; exists l; rewrite ?inE.
  by rewrite edges ffunE => /imsetP[v _ [-> ->]].
exists (g s); rewrite tree; apply/eqP/setP => e; apply/imsetP/imsetP => -[l]; rewrite !inE => + ->.
  by move=> ls; exists (g l); rewrite ?inE ?(inj_eq g_inj) // (eqP (follows l ls)) ffunE.
rewrite -(f_invF g_inj l) (inj_eq g_inj); move: (invF _ _) => c cs.
by exists c; rewrite ?inE // (eqP (follows c cs)) ffunE.
Qed.

Lemma eventsE T : events s a b h X T =
  [&& [forall l, X (a l) l == s], X h s == s, injectiveb g,
      arborescence (g s) T & [forall (l | l != s), X (b l).+1 l == T (g l)]].
Proof. by rewrite /events event_C; case: injectiveP => // /event_D->. Qed.

(* The paper's "the unique T". *)
Lemma events_unique T T' : events s a b h X T -> events s a b h X T' -> T = T'.
Proof.
rewrite !eventsE => /and5P[_ _ /injectiveP g_inj /root_fixed root /forall_inP follows].
case/and5P=> _ _ _ /root_fixed root' /forall_inP follows'.
apply/ffunP => v; rewrite -(f_invF g_inj v); move: (invF _ _) => l.
have [->|ls] := eqVneq l s; first by rewrite root root'.
by rewrite -(eqP (follows l ls)) (eqP (follows' l ls)).
Qed.

End Permutation.

(* (N - 1)! permutations take s to r: the count is the same for each r, and there are N! in all. *)
Lemma count_permutations N (s r : 'I_N) :
  (\sum_(g : {ffun 'I_N -> 'I_N} | injectiveb g && (g s == r)) 1 = (N - 1)`!)%N.
Proof.
pose onto v := (\sum_(g : {ffun 'I_N -> 'I_N} | injectiveb g && (g s == v)) 1)%N.
have same v : onto v = onto r.
  pose swap (g : {ffun 'I_N -> 'I_N}) := [ffun l => tperm v r (g l)].
  have swapK : involutive swap by move=> g; apply/ffunP => l; rewrite !ffunE tpermK.
  rewrite /onto (reindex_inj (inv_inj swapK)); apply: eq_bigl => g /=.
  rewrite ffunE (canF_eq (tpermK v r)) tpermL; congr (_ && _).
  apply/injectiveP/injectiveP => inj l l'; last by rewrite !ffunE => /perm_inj/inj.
  by move=> gl; apply: inj; rewrite !ffunE gl.
have : (\sum_v onto v = N`!)%N.
  rewrite -(partition_big (fun g : {ffun _ -> _} => g s) predT) //= sum1_card -ffactnn.
  by have := card_inj_ffuns [finType of 'I_N] [finType of 'I_N]; rewrite cardsE card_ord.
rewrite (eq_bigr _ (fun v _ => same v)) sum_nat_const card_ord -/(onto r).
move: (onto r) (ltn_ord s); move: (s : nat); case: (N) => // n _ count _.
by rewrite factS subn1 => /eqP; rewrite eqn_pmul2l // => /eqP.
Qed.

Section Chance.
Variables (R : realFieldType) (N : nat) (P : kernel R N) (s : 'I_N).
Local Notation tree := {ffun 'I_N -> 'I_N}.

(* The chance of C and D(T), if copy l goes from s to v with chance q l v. *)
Definition spread (q : 'I_N -> 'I_N -> R) (T : tree) :=
  \sum_(g : tree | injectiveb g && arborescence (g s) T)
    \prod_l q l (g l) * \prod_(l | l != s) P (g l) (T (g l)).

Lemma spread_alike q T : spread (fun=> q) T = (N - 1)`!%:R * \prod_v q v * weight P T.
Proof.
rewrite /spread (partition_big (fun g : tree => g s) (fun r => arborescence r T)) /=; last first.
  by move=> g /andP[].
rewrite mulr_sumr; apply: eq_bigr => r is_tree.
rewrite -(count_permutations s r) natr_sum -mulrA mulr_suml.
apply: eq_big => [g|g /andP[/andP[/injectiveP g_inj _] /eqP<-]].
  by case: eqP => [->|]; rewrite ?is_tree ?andbT ?andbF.
rewrite mul1r; congr (_ * _); rewrite [RHS](reindex_inj g_inj) //.
by apply: eq_bigl => l; rewrite (inj_eq g_inj).
Qed.

(* Copy l waits a l ticks for A; copy s then waits V for B; each then waits d l for C. *)
Variables (a b d : 'I_N -> nat) (V : nat) (T : tree).
Hypothesis b_def : forall l, b l = ((if l == s then a s + V else a l) + d l)%N.

Definition itinerary (g : tree) l :=
  if l == s then [:: (a l, s); (V, s); (d l, g l)] else [:: (a l, s); (d l, g l); (1%N, T (g l))].

Lemma itineraries (X : nat -> joint N N) (Y : 'I_N -> nat -> 'I_N) g :
  (forall l t, Y l t = X t l) ->
  [forall l, keeps (Y l) 0 (itinerary g l)] = (g == [ffun l => X (b l) l]) &&
    [&& [forall l, X (a l) l == s], X (a s + V)%N s == s
      & [forall (l | l != s), X (b l).+1 l == T (g l)]].
Proof.
move=> YX; have one l : keeps (Y l) 0 (itinerary g l) = [&& X (b l) l == g l, X (a l) l == s &
    if l == s then X (a s + V)%N s == s else X (b l).+1 l == T (g l)].
  rewrite /itinerary b_def; case: (eqVneq l s) => [->|_] /=; rewrite !YX add0n ?addn1 andbT.
    by rewrite [RHS]andbC andbA.
  by rewrite andbCA.
rewrite (eq_forallb one); apply/forallP/and4P => [kept|[/eqP g_def /forallP A B /forall_inP D] l].
  split; first by apply/eqP/ffunP => l; rewrite ffunE; case/and3P: (kept l) => /eqP.
  - by apply/forallP => l; case/and3P: (kept l).
  - by case/and3P: (kept s); rewrite eqxx.
  - by apply/forall_inP => l /negPf ls; case/and3P: (kept l); rewrite ls.
by rewrite A {1}g_def ffunE eqxx; case: ifPn => // /D.
Qed.

(* Split the event by its permutation. *)
Lemma events_split (X : nat -> joint N N) Y : (forall l t, Y l t = X t l) ->
  (events s a b (a s + V) X T)%:R =
  \sum_(g : tree | injectiveb g && arborescence (g s) T)
    \prod_l (keeps (Y l) 0 (itinerary g l))%:R :> R.
Proof.
move=> YX; under eq_bigr do rewrite -natr_forall (itineraries _ YX) natr_and.
rewrite eventsE; set g := [ffun l => _].
rewrite big_mkcond (bigD1 g) //= big1 => [|g' /negPf->]; last by rewrite mul0r if_same.
by rewrite eqxx mul1r addr0; case: injectiveb; case: arborescence; rewrite /= ?andbF.
Qed.

Hypothesis P_stochastic : stochastic P.

Theorem events_chance L x : (forall l, b l + (l != s) <= L)%N ->
  walk (joint_step (fun=> P)) L x (fun ys => (events s a b (a s + V) (at_time x ys) T)%:R) =
  \prod_l power P (a l) (x l) s * power P V s s * spread (fun l => power P (d l) s) T.
Proof.
move=> in_window; have av := averaging_walk (@averaging_step _ _ _ P_stochastic N) L x.
have copy ys l t : at_time (x l) [seq (y : joint N N) l | y <- ys] t = at_time x ys t l.
  by rewrite /at_time; elim: ys (x) t => [|y ys IH] z [|t] //=.
rewrite (avg_eq av (fun ys => events_split (copy ys))) (avg_sum av) mulr_sumr.
apply: eq_bigr => g _.
rewrite (walk_product _ _ _ (fun l ys => (keeps (at_time (x l) ys) 0 (itinerary g l))%:R)).
rewrite (eq_bigr (fun l => hops P (x l) (itinerary g l))) => [|l _]; last first.
  apply: (itinerary_chance (averaging_row P_stochastic)); move: (in_window l).
  by rewrite b_def /itinerary; case: eqP => [->|_] /=; rewrite !addnA ?addn0.
pose last_step l := if l == s then power P V s s else P (g l) (T (g l)).
pose each_copy l := power P (a l) (x l) s * (power P (d l) s (g l) * last_step l).
rewrite (eq_bigr each_copy) /each_copy => [|l _].
  rewrite 2!big_split /= -mulrA; congr (_ * _); rewrite [RHS]mulrCA; congr (_ * _).
  by rewrite (bigD1 s) //= /last_step eqxx; congr (_ * _); apply: eq_bigr => l /negPf->.
rewrite /itinerary /last_step -[P (g l) _]power1.
by case: (l == s); rewrite /= mulr1 // [power P V _ _ * _]mulrC.
Qed.

End Chance.
