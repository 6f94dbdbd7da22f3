(* passive-popping is interruptible and exact, with N copies or more; and it stops.

   Call the last card that a state plays "final".  The idea is that the final cards make the tree
   and have no say in the time: they are never popped, and what the copies that serve a state do
   after its final draw only fills its queue behind that draw.

   We follow that backwards from the end of the run.  Mark each state by where its final card is:
   still to come, at a given place in the queue, or played.  For each marking, a "term" is

     (a function of all that comes before the final cards) * (the chance that these are T's cards),

   and only the second factor depends on T.  As a function of the memory, the copies and T,
   P(output T within t ticks) is a sum of terms.  That holds for t = 0, when every final card has
   been played.  It is kept when we look back over one card played, or one step of one copy: a term
   becomes two, according to whether that card or draw was the final one.  At the start of the run
   every final card is still to come, and the second factor is eps (1 - eps)^(N-1) w(T). *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums Averages Walks TreeWeights Machines.
From Polycheck Require Import Queues Popping PoppingStops FinalCards.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(* Queued n: the final draw is in the queue, behind n others. *)
Inductive mark := ToCome | Queued of nat | Played.
Definition has_come u := if u is ToCome then false else true.
Definition is_played u := if u is Played then true else false.
Definition one_back u := if u is Queued n then Queued n.+1 else u.

Section Exact.
Variables (R : realFieldType) (N M cap K : nat) (epsilon : nat -> R) (P : kernel R N) (s : 'I_N).
Variable owner : 'I_M -> 'I_N.  (* the one state that a copy serves *)
Hypotheses (P_stochastic : stochastic P) (is_schedule : schedule N epsilon).
Local Notation serves := (fun c l => owner c == l).
Local Notation play := (@play_card R N false K epsilon).
Local Notation S := (popping_machine serves false cap K epsilon).
Local Notation tree := {ffun 'I_N -> 'I_N}.
Local Notation forecast := (table N K -> joint N M -> tree -> R).
Implicit Types (mu : {ffun 'I_N -> mark}) (T : tree) (x : joint N M) (Q : queues N) (e : 'I_K.+1).

(** * Terms *)

(* What comes before the final cards: the draws ahead of them, and the copies that have yet to give
   one.  Other copies are hidden, by writing s in their place. *)
Definition ahead u (q : seq 'I_N) :=
  match u with ToCome => q | Queued n => take n q | Played => [::] end.
Definition queues_ahead mu Q := [ffun v => ahead (mu v) (Q v)].
Definition copies_ahead mu x := [ffun c => if has_come (mu (owner c)) then s else x c].
Definition played mu := [set v | is_played (mu v)].

(* The chance that v's final card is that of T, in the attempt after e failures.  For a card that
   has been played, FinalCards.standing checks the arrow. *)
Definition fit e u v (q : seq 'I_N) T : R :=
  match u with
  | ToCome => card_chance P (epsilon e) T v
  | Queued n => (n < size q)%:R *
                if T v == v then epsilon e else (1 - epsilon e) * (nth v q n == T v)%:R
  | Played => 1
  end.

Definition term mu e d : forecast := fun m x T =>
  standing (played mu) e (d (queues_ahead mu m.2) (copies_ahead mu x)) m.1.1 m.1.2 T *
  \prod_v fit e (mu v) v (m.2 v) T.

(* G is a sum of terms, at least when T is a tree. *)
Inductive terms : forecast -> Prop :=
| terms_one mu e d : terms (term mu e d)
| terms_add G H : terms G -> terms H -> terms (fun m x T => G m x T + H m x T)
| terms_eq G H : terms H -> (forall m x r T, arborescence r T -> G m x T = H m x T) -> terms G.

Lemma terms_sum (I : Type) (l : seq I) G :
  (forall i, terms (G i)) -> terms (fun m x T => \sum_(i <- l) G i m x T).
Proof.
move=> each; elim: l => [|i l IH].
  apply: terms_eq (terms_one [ffun=> ToCome] ord0 (fun _ _ _ _ => 0)) _ => m x r T _.
  by rewrite big_nil /term /standing if_same mul0r.
by apply: terms_eq (terms_add (each i) IH) _ => m x r T _; rewrite big_cons.
Qed.

(* A random step that keeps each term a sum of terms does so for any sum. *)
Lemma terms_mean (E : table N K -> joint N M -> (table N K * joint N M -> R) -> R) :
  let back G : forecast := fun m x T => E m x (fun p => G p.1 p.2 T) in
  (forall m x, averaging (E m x)) -> (forall mu e d, terms (back (term mu e d))) ->
  forall G, terms G -> terms (back G).
Proof.
move=> back av one G; elim=> {G} [//|G H _ termsG _ termsH|G H _ termsH same].
  by apply: terms_eq (terms_add termsG termsH) _ => m x r T _; apply: (avg_add (av m x)).
by apply: terms_eq termsH _ => m x r T tree; apply: (avg_eq (av m x)) => p; apply: same tree.
Qed.

(* A term, with the mark u and the queue q of one state l brought out. *)
Definition played_with mu l (b : bool) := [set v | if v == l then b else is_played (mu v)].
Definition copies_with mu l (b : bool) x : joint N M :=
  [ffun c => if (if owner c == l then b else has_come (mu (owner c))) then s else x c].

Lemma term_at mu l u e d a A Q q x T : term (put mu l u) e d (a, A, put Q l q) x T =
  standing (played_with mu l (is_played u)) e
    (d (put (queues_ahead mu Q) l (ahead u q)) (copies_with mu l (has_come u) x)) a A T *
  (fit e u l q T * \prod_(v | v != l) fit e (mu v) v (Q v) T).
Proof.
rewrite /term (bigD1 l) //= !put_at; congr (standing _ _ (d _ _) _ _ _ * (_ * _)).
- by apply/setP => v; rewrite !inE putE; case: eqP.
- by apply/ffunP => v; rewrite !ffunE; case: eqP.
- by apply/ffunP => c; rewrite !ffunE; case: eqP.
- by apply: eq_bigr => v /negPf vl; rewrite !putE vl.
Qed.

(** * Looking back over one step of one copy *)

Section Move.
Variables (c : 'I_M) (mu : {ffun 'I_N -> mark}) (e : 'I_K.+1).
Variable d : queues N -> joint N M -> 'I_K.+1 -> arrows N -> R.
Local Notation l := (owner c).
Let av_row := averaging_row P_stochastic.

Definition before_move (G : forecast) : forecast := fun m x T =>
  \sum_v P (x c) v * G (m.1, offer serves cap m.2 c (x c) v) (put x c v) T.

Lemma before_moveE G a A Q q x T : before_move G (a, A, put Q l q) x T =
  \sum_v P (x c) v * G (a, A, put Q l (push cap (l == x c) q v)) (put x c v) T.
Proof.
apply: eq_bigr => v _; congr (_ * G (_, _) _ _); rewrite /offer /=.
by case: eqP => [<-|_]; rewrite ?put_at ?put_twice // put_same.
Qed.

Lemma copy_hidden x v : copies_with mu l true (put x c v) = copies_with mu l true x.
Proof. by apply/ffunP => c'; rewrite !ffunE; case: (eqVneq c' c) => // ->; rewrite eqxx. Qed.

Lemma copy_shown x : copies_with mu l false x c = x c.
Proof. by rewrite ffunE eqxx. Qed.

(* The final card has been played, so the step is of no account. *)
Lemma move_played : terms (before_move (term (put mu l Played) e d)).
Proof.
apply: terms_eq (terms_one (put mu l Played) e d) _ => -[[a A] Q] x r T _.
rewrite -(put_same Q l) before_moveE; apply: (avg_fixed (av_row _)) => v.
by rewrite !term_at /= copy_hidden.
Qed.

(* The final draw is still to come after the step, which is therefore averaged into d. *)
Lemma move_to_come : terms (before_move (term (put mu l ToCome) e d)).
Proof.
pose d' Q x a B := \sum_v P (x c) v * d (put Q l (push cap (l == x c) (Q l) v)) (put x c v) a B.
apply: terms_eq (terms_one (put mu l ToCome) e d') _ => -[[a A] Q] x r T _.
rewrite -(put_same Q l) before_moveE; under eq_bigr do rewrite term_at.
rewrite term_at /standing /= (avg_scaler (av_row _)); congr (_ * _).
case: on_course; last exact: (avg_const (av_row _)).
rewrite /d' copy_shown put_at; apply: eq_bigr => v _; rewrite put_twice; congr (_ * d _ _ _ _).
by apply/ffunP => c'; rewrite !ffunE; case: (eqVneq c' c) => // ->; rewrite eqxx.
Qed.

(* The final draw is in the queue after the step.  Either it was there before; or it is this step,
   which is then T(l) with chance P(l, T(l)), whatever came before. *)
Lemma move_queued n : terms (before_move (term (put mu l (Queued n)) e d)).
Proof.
pose d' Q x a B :=
  [&& size (Q l) == n, l == x c & (n < cap)%N]%:R * d Q (copies_with mu l true x) a B.
apply: terms_eq (terms_add (terms_one (put mu l (Queued n)) e d)
                           (terms_one (put mu l ToCome) e d')) _.
move=> -[[a A] Q] x r T _; rewrite -(put_same Q l) before_moveE; move: (Q l) => q.
under eq_bigr do rewrite term_at /= copy_hidden.
rewrite !term_at /standing /d' /= put_at copy_shown; move: (\prod_(v | _) _) => others.
have -> : copies_with mu l true (copies_with mu l false x) = copies_with mu l true x.
  by apply/ffunP => c'; rewrite !ffunE; case: eqP => //; case: has_come.
case: on_course; last by rewrite !mul0r addr0; apply: (avg_fixed (av_row _)) => v; rewrite mul0r.
have [there|absent] := ltnP n (size q).
  rewrite gtn_eqF //= !mul0r addr0; apply: (avg_fixed (av_row _)) => v.
  by rewrite /push; case: (_ && _);
    rewrite ?there // -cats1 take_cat nth_cat size_cat there ltn_addr.
rewrite !(mul0r, mulr0) add0r; case: and3P => [[/eqP<- /eqP<- has_room]|not_final]; last first.
  rewrite !mul0r; apply: (avg_fixed (av_row _)) => v;
    rewrite (_ : (n < _)%N = false) ?(mul0r, mulr0) //.
  rewrite /push; case: andP => [[here has_room]|_]; rewrite ?size_rcons ltnNge ?absent //.
  by rewrite ltn_neqAle absent andbT negbK; apply/eqP => size_q; case: not_final; rewrite -size_q.
rewrite /push eqxx has_room /=.
under eq_bigr do rewrite size_rcons nth_rcons -cats1 take_size_cat // ltnSn ltnn eqxx mul1r.
rewrite mul1r (avg_scale (av_row _)) (avg_scaler (av_row _)) /card_chance; congr (_ * (_ * _)).
case: (T l == l); first exact: (avg_const (av_row _)).
by rewrite (avg_scale (av_row _)) sum_diracr.
Qed.

End Move.

Lemma terms_move c G : terms G -> terms (before_move c G).
Proof.
apply: (@terms_mean (fun m x f =>
    \sum_v P (x c) v * f (m.1, offer serves cap m.2 c (x c) v, put x c v))).
  by move=> m x; apply: averaging_image (averaging_row P_stochastic _).
move=> mu e d; rewrite -(put_same mu (owner c)).
by case: (mu _) => [|n|]; [apply: move_to_come | apply: move_queued | apply: move_played].
Qed.

(** * Looking back over one card *)

Section Card.
Variables (i : 'I_N) (mu : {ffun 'I_N -> mark}) (e : 'I_K.+1).
Variable d : queues N -> joint N M -> 'I_K.+1 -> arrows N -> R.

Definition before_card (G : forecast) : forecast := fun m x T => play i (fun m' => G m' x T) m.

(* The final card has been played afterwards: either it had been before, or it is this card. *)
Lemma card_played : terms (before_card (term (put mu i Played) e d)).
Proof.
pose F := played_with mu i true; have iF : i \in F by rewrite inE eqxx.
have F_before : played_with mu i false = F :\ i by apply/setP => v; rewrite !inE; case: eqP.
pose d' Q x a (B : arrows N) :=
  if B i is None then if (a == e) && poppable F B then d Q x a B else 0 else 0.
apply: terms_eq (terms_add (terms_one (put mu i Played) e d)
                           (terms_one (put mu i (Queued 0)) e d')) _.
move=> -[[a A] Q] x r T tree; rewrite -(put_same Q i) /before_card playE put_at; move: (Q i) => q.
rewrite [X in _ = _ + X]term_at /= F_before take0.
have hidden : hide (F :\ i) A i = A i by rewrite ffunE !inE eqxx.
rewrite [standing (F :\ i) _ _ _ _ _]/standing /d' hidden.
case bare: (A i) => [k|]; first by rewrite if_same mul0r addr0.
rewrite [in RHS]term_at (standing_bare _ _ _ _ iF bare) mul0r add0r; case: q => [|j q].
  by rewrite term_at (standing_bare _ _ _ _ iF bare) /= !(mul0r, mulr0).
rewrite /after_root /= put_twice !term_at /= -/F.
rewrite (final_root _ _ _ iF bare tree) (final_arrow _ _ _ iF bare tree).
have := final_before e a (d (put (queues_ahead mu Q) i [::]) (copies_with mu i true x)) T iF bare.
rewrite /standing => <-; move: (\prod_(v | _) _) => others.
by case: (eqVneq a e) => [->|_]; case: (T i == i); case: (j == T i); rewrite /=; ring.
Qed.

(* It has not: either i did not play, or it played a card that was one place further back. *)
Lemma card_early u : ~~ is_played u -> terms (before_card (term (put mu i u) e d)).
Proof.
move=> unplayed; pose F := played_with mu i false; have iF : i \notin F by rewrite inE eqxx.
pose waits Q x a (B : arrows N) :=
  if (B i == None) && (has_come u || (Q i != [::])) then 0 else d Q x a B.
pose plays Q x (a : 'I_K.+1) (B : arrows N) :=
  if (B i, Q i) is (None, j :: q) then
    epsilon a * (if F == set0 then d (put Q i q) x (failures a B) (with_root i B) else 0) +
    (1 - epsilon a) * (if j \in F then 0 else d (put Q i q) x a (with_arrow i j B))
  else 0.
apply: terms_eq (terms_add (terms_one (put mu i u) e waits)
                           (terms_one (put mu i (one_back u)) e plays)) _.
move=> -[[a A] Q] x r T _; rewrite -(put_same Q i) /before_card playE put_at; move: (Q i) => q.
have [now before] : is_played u = false /\ is_played (one_back u) = false by case: (u) unplayed.
have hidden : hide F A i = A i by rewrite ffunE (negPf iF).
rewrite 2![in RHS]term_at now before -/F /standing /waits /plays hidden !put_at.
case bare: (A i) => [k|]; first by rewrite term_at now /= if_same mul0r addr0.
case: q => [|j q].
  by rewrite term_at now; case: (u) unplayed => [|n|] //= _; rewrite if_same ?(mul0r, mulr0) addr0.
rewrite /after_root /= put_twice !term_at now -/F early_root // early_arrow // /standing.
move: (\prod_(v | _) _) => others; case: on_course; last by ring.
by case: (u) unplayed => [|n|] //= _; rewrite put_twice ?ltnS; ring.
Qed.

End Card.

Lemma terms_card i G : terms G -> terms (before_card i G).
Proof.
apply: (@terms_mean (fun m x f => play i (fun m' => f (m', x)) m)) => [m x|mu e d].
  exact: (averaging_image (fun m' => (m', x)) (averaging_play _ is_schedule _ _)).
by rewrite -(put_same mu i); case: (mu i) => [|n|]; [apply: card_early.. | apply: card_played].
Qed.

(** * The whole run *)

(* P(output T within t ticks), where the memory may already hold a tree. *)
Definition value t : forecast := fun m x T =>
  if complete m.1.2 then (targets m.1.2 == T)%:R else @ended _ _ _ _ S P t m x T.

Lemma terms_at_end : terms (value 0).
Proof.
pose all_played : {ffun 'I_N -> mark} := [ffun=> Played].
apply: terms_eq (terms_sum (index_enum _) (fun e => terms_one all_played e (fun _ _ _ _ => 1))) _.
move=> -[[a A] Q] x r T tree.
have one e : term all_played e (fun _ _ _ _ => 1) (a, A, Q) x T = (e == a)%:R * (fits setT A T)%:R.
  rewrite /term big1 => [|v _]; last by rewrite ffunE.
  have -> : played all_played = setT by apply/setP => v; rewrite !inE ffunE.
  rewrite /standing /on_course -natr_and mulr1 (eq_sym e) /=.
  have -> : poppable setT A by apply/poppableP => v; rewrite inE.
  have -> : ([set: 'I_N] == set0) = false by apply/negbTE/set0Pn; exists s.
  by rewrite andbT /=; case: (_ && _).
rewrite (eq_bigr _ (fun e _ => one e)) sum_dirac /value /=.
have -> : fits setT A T = complete A && (targets A == T); last by case: complete.
apply/forall_inP/andP => [arrow|[/andP[/forallP full _] /eqP<-] v _]; last first.
  by rewrite targetsE; case: (A v) (full v).
have is_T : targets A = T by apply/ffunP => v; rewrite targetsE (eqP (arrow v _)).
rewrite /complete is_T; split=> //; apply/andP; split; last by apply/existsP; exists r.
by apply/forallP => v; rewrite (eqP (arrow v _)).
Qed.

Lemma valueS t m x T : value t.+1 m x T =
  move_copies serves cap P (enum 'I_M)
    (fun Q y => foldr play (fun m' => value t m' y T) (turns N cap) (m.1, Q)) m.2 x.
Proof.
have av := averaging_step P_stochastic x.
rewrite -one_at_a_time [LHS]/value; case: ifP => [is_complete|_].
  apply/esym/(avg_fixed av) => y; rewrite plays_idle /value ?is_complete // => i.
  by rewrite /idle (forallP (andP is_complete).1).
rewrite endedS; apply: (avg_eq av) => y; rewrite reactE //.
by apply: (avg_eq (averaging_plays _ is_schedule _ _)) => m'; rewrite /finish /value; case: ifP.
Qed.

Lemma terms_value t : terms (value t).
Proof.
elim: t => [|t IH]; first exact: terms_at_end.
apply: terms_eq => [|m x r T _]; last exact: valueS.
elim: (enum _) => [|c cs /(terms_move c) //].
have : terms (fun m x T => foldr play (fun m' => value t m' x T) (turns N cap) m).
  by elim: (turns _ _) => // i l /(terms_card i).
by move/terms_eq; apply=> -[].
Qed.

(* At the start, a term is 0 unless every final card is still to come. *)
Lemma terms_at_start G x : terms G ->
  exists c, forall r T, arborescence r T -> G (start S) x T = c * weight P T.
Proof.
elim=> {G} [mu e d|G H _ [a Ga] _ [b Hb]|G H _ [c Hc] same]; first last.
- by exists c => r T tree; rewrite (same _ _ _ _ tree) (Hc _ _ tree).
- by exists (a + b) => r T tree; rewrite (Ga _ _ tree) (Hb _ _ tree) mulrDl.
have [v|none] := pickP (fun v => has_come (mu v)).
  case mark_v: (mu v) => [|n|] // _; exists 0 => r T _; rewrite mul0r /term.
    by rewrite (bigD1 v) //= mark_v ffunE /= !(mul0r, mulr0).
  by rewrite (standing_bare _ _ _ _ (v := v)) ?mul0r ?inE ?mark_v ?ffunE.
have to_come v : mu v = ToCome by case: (mu v) (none v).
have nothing_played : played mu = set0 by apply/setP => v; rewrite !inE to_come.
eexists => r T tree; rewrite /term nothing_played standing_none.
by under eq_bigr do rewrite to_come; rewrite /= (cards_chance _ _ tree) mulrA.
Qed.

Lemma only_trees t m x T : ~~ [exists r, arborescence r T] -> @ended _ _ _ _ S P t m x T = 0.
Proof.
move=> no_tree; elim: t m x => // t IH m x; rewrite endedS.
apply: (avg_fixed (averaging_step P_stochastic x)) => y; rewrite reactE //.
apply: (avg_fixed (averaging_plays _ is_schedule _ _)) => m'; rewrite /finish.
by case: ifP => // /andP[_]; case: eqP => // ->; rewrite (negPf no_tree).
Qed.

Theorem passive_interruptible : interruptible S P (weight P).
Proof.
apply: interruptible_by => t x; have [c law] := terms_at_start x (terms_value t); exists c => T.
have [/existsP[r /law<-]|no_tree] := boolP [exists r, arborescence r T].
  by rewrite /value ifN ?(empty_incomplete s).
by rewrite only_trees // weight_no_tree // mulr0.
Qed.

End Exact.

Theorem more_copies_holds : more_copies.
Proof.
move=> R N M P cap K epsilon /andP[N_gt0 enough] cap_gt0 is_schedule P_irreducible; split.
  pose owner (c : 'I_M) := Ordinal (ltn_pmod c N_gt0).
  exact: (passive_interruptible cap K (Ordinal N_gt0) owner P_irreducible.1 is_schedule).
by apply: popping_stops => //; apply: all_served.
Qed.

(** * The sampler of SamplerStatement.v is the case M = N *)

Lemma eps_schedule (R : realFieldType) N : (0 < N)%N -> schedule N (eps R N).
Proof.
move=> N_gt0 a; have at_least : (N <= N * 2 ^ a)%N by rewrite leq_pmulr // expn_gt0.
have odds_gt0 := leq_trans N_gt0 at_least.
rewrite /eps invr_gt0 invf_le1 ?invf_lt1 ?ler1n ?ltr1n ltr0n ?odds_gt0 //.
by split=> // /leq_trans; apply.
Qed.

Lemma popping_runs (R : realFieldType) N cap : (0 < N)%N ->
  runs_as (popping_sampler R N cap) (passive_machine N N cap 30 (eps R N)) id.
Proof.
move=> /(eps_schedule R) is_schedule; split=> // -[[a A] Q] x y f g fg; rewrite reactE //=.
rewrite own_arrivals.
apply: (avg_eq (averaging_plays false is_schedule _ _)) => -[[a' A'] Q'].
by rewrite fg /finish /complete /=; case: ifP.
Qed.

Theorem passive_popping_holds : passive_popping.
Proof.
move=> R N P cap N_gt0 cap_gt0 P_irreducible; apply: (correct_as (popping_runs R cap N_gt0)).
by apply: more_copies_holds; rewrite ?N_gt0 //=; apply: eps_schedule.
Qed.
