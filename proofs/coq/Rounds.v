(* Samplers that work in rounds, as two-copy does.

   In a round each copy waits for a visit to its own home state, and then its next L steps are
   recorded.  When all records are whole, a uniform coin and the records decide whether to stop,
   and with what output; if not, a new round begins.

   The chance that a copy's record is z within t ticks is (the chance that its wait is over in
   time) times (the chance of the path z from home), by the Markov property.  The first factor
   does not depend on z, and the copies are independent.  So the length of a round is independent
   of its records, and the sampler is interruptible if a single round is exact.  It stops, since
   every round can end, and a fresh round can succeed. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums Averages Walks Machines.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** * One copy's record *)

Section OneRecord.
Variables (R : realFieldType) (N : nat) (P : kernel R N) (home : 'I_N) (L : nat).

(* The chance that the record p, of a copy now in x, is z after t more ticks. *)
Fixpoint fills t p x z : R :=
  if t is t.+1 then \sum_y P x y * fills t (note home L p x y) y z else (p == z)%:R.

(* The chance that a copy now in x is home in time to take L steps within t ticks. *)
Fixpoint in_time t x : R :=
  if x == home then (L <= t)%N%:R else if t is t.+1 then \sum_y P x y * in_time t y else 0.

Hypothesis P_stochastic : stochastic P.
Let av_row := averaging_row P_stochastic.

Lemma fills_ge0 t p x z : 0 <= fills t p x z.
Proof. by elim: t p x => //= t IH p x; apply: (avg_lb (av_row x)). Qed.

Lemma in_time_ge0 t x : 0 <= in_time t x.
Proof. by elim: t x => [|t IH] x /=; case: ifP => // _; apply: (avg_lb (av_row x)). Qed.

Lemma fills_whole t p x z : size p = L -> fills t p x z = (p == z)%:R.
Proof.
move=> whole; elim: t x => //= t IH x.
by apply: (avg_fixed (av_row x)) => y; rewrite /note whole ltnn IH.
Qed.

(* Once recording has begun, it follows the path. *)
Lemma fills_begun t p p' x rest :
  (p != [::]) || (x == home) -> size p = size p' -> (size p + size rest)%N = L ->
  fills t p x (p' ++ rest) = (p == p')%:R * ((size rest <= t)%N%:R * path_prob P x rest).
Proof.
elim: rest t p p' x => [|v rest IH] t p p' x begun same_size.
  by rewrite addn0 cats0 => /fills_whole->; rewrite /= !mulr1.
rewrite /= -addSnnS => total; case: t => [|t] /=.
  rewrite mul0r mulr0; case: eqP => // p_eq; move/eqP: same_size.
  by rewrite p_eq size_cat -[X in _ == X]addn0 eqn_add2l.
rewrite ltnS [X in _ * X]mulrCA [RHS]mulrCA.
rewrite -(sum_diracr v (fun y => P x y * (_ * (_ * path_prob P y rest)))).
apply: eq_bigr => y _; rewrite /note begun -{1}total leq_addr /= -cat_rcons.
rewrite IH ?size_rcons -?same_size //; last by case: (p).
by rewrite eqseq_rcons natr_and [_ * (y == v)%:R * _]mulrAC [LHS]mulrA.
Qed.

Hypothesis L_gt0 : (0 < L)%N.

(* The wait is independent of the record. *)
Lemma fills_fresh t x z : size z = L -> fills t [::] x z = in_time t x * path_prob P home z.
Proof.
move=> size_z; have at_home u : fills u [::] home z = in_time u home * path_prob P home z.
  by rewrite (@fills_begun u [::] [::]) ?eqxx // mul1r size_z; case: u => *; rewrite /= eqxx.
elim: t x => [|t IH] x; have [->|/negPf away] := eqVneq x home; rewrite ?at_home //= away.
  by rewrite mul0r; case: z size_z L_gt0 {at_home} => // <-.
by rewrite -(avg_scaler (av_row x)); apply: (avg_eq (av_row x)) => y; rewrite /note away andbF IH.
Qed.

Hypothesis P_connected : forall x, connect [rel x y | 0 < P x y] x home.

Lemma in_time_at_last x : eventually (fun t => 0 < in_time t x).
Proof.
have /connectP[ys] := P_connected x; elim: ys x => [x _ /= <-|y ys IH x /andP[xy /IH later]].
  by exists L => -[|t] late; rewrite /= eqxx late ltr0n.
case/later=> n from_n; exists (maxn L n.+1) => -[|t];
  rewrite geq_max ?andbF // => /andP[late nt] /=.
case: ifP => _; first by rewrite late ltr0n.
by apply: (possible_row P_stochastic xy) => [v|]; [apply: in_time_ge0 | apply: from_n].
Qed.

Lemma fills_fresh_at_last x z : size z = L -> 0 < path_prob P home z ->
  eventually (fun t => 0 < fills t [::] x z).
Proof.
move=> size_z z_possible; have [n from_n] := in_time_at_last x.
by exists n => t /from_n waited; rewrite fills_fresh // mulr_gt0.
Qed.

(* Every record can be completed. *)
Lemma fills_somehow p x : (size p <= L)%N ->
  exists z : L.-tuple 'I_N, eventually (fun t => 0 < fills t p x z).
Proof.
have some_path k v : exists2 ys, size ys = k & 0 < path_prob P v ys.
  elim: k v => [|k IH] v; first by exists [::] => /=.
  have [y vy] := successor P_stochastic v; have [ys <- later] := IH y.
  by exists (y :: ys); rewrite //= mulr_gt0.
have [-> _|begun short] := eqVneq p [::].
  have [z size_z z_possible] := some_path L home.
  by exists (Tuple (introT eqP size_z)); apply: fills_fresh_at_last.
have [rest size_rest rest_possible] := some_path (L - size p)%N x.
have total : (size p + size rest)%N = L by rewrite size_rest subnKC.
have size_z : size (p ++ rest) == L by rewrite size_cat total.
exists (Tuple size_z), (size rest) => t late.
by rewrite fills_begun ?begun // eqxx late !mul1r.
Qed.

End OneRecord.

(** * The sampler *)

Section Rounds.
Variables (R : realFieldType) (N M K : nat) (O U : finType) (u0 : U) (c0 : 'I_M).
Local Notation records := {ffun 'I_M -> seq 'I_N}.
Local Notation blank := ([ffun=> [::]] : records).
Variable home : 'I_M -> 'I_N.
Variable length : 'I_K.+1 -> nat.               (* L, after so many failed rounds *)
Variable accept : nat -> U -> records -> bool.  (* whether to stop, given L and the coin *)
Variable result : U -> records -> O.

Definition whole a (Z : records) := [forall c, size (Z c) == length a].
Definition noted a (Z : records) (x y : joint N M) : records :=
  [ffun c => note (home c) (length a) (Z c) (x c) (y c)].

Definition round_machine : machine R N M O :=
  @Machine _ _ _ _ ('I_K.+1 * records) (ord0, blank) (fun m x y f =>
    let: (a, Z) := m in let Z := noted a Z x y in
    if whole a Z then
      average (fun u => if accept (length a) u Z then f (inr (result u Z))
                        else f (inl (one_more a, blank)))
    else f (inl (a, Z))).
Local Notation S := round_machine.
Let av_coin := averaging_uniform R u0.

Lemma rounds_honest : honest S.
Proof.
move=> [a Z] x y /=; case: whole; last exact: averaging_certain.
by apply: (averaging_then av_coin) => u; case: accept; apply: averaging_certain.
Qed.

Variable P : kernel R N.
Hypotheses (P_stochastic : stochastic P) (length_gt0 : forall a, (0 < length a)%N).

Definition as_records L (z : trajectory N M L) : records := [ffun c => val (z c)].

(* The chance of the output o, given the records; and in one whole round. *)
Definition verdict L Z o : R := average (fun u => (accept L u Z && (result u Z == o))%:R).
Definition round_law L o :=
  \sum_(z : trajectory N M L) verdict L (as_records z) o * \prod_c path_prob P (home c) (z c).

(* The chance that the present round ends within t ticks, with the output o. *)
Definition this_round t a (Z : records) (x : joint N M) o := \sum_(z : trajectory N M (length a))
  verdict (length a) (as_records z) o * \prod_c fills P (home c) (length a) t (Z c) (x c) (z c).

Lemma blank_not_whole a : ~~ whole a blank.
Proof. by apply/forallPn; exists c0; rewrite ffunE eq_sym -lt0n. Qed.

Lemma this_round_fresh t a x o : this_round t a blank x o =
  \prod_c in_time P (home c) (length a) t (x c) * round_law (length a) o.
Proof.
rewrite mulr_sumr; apply: eq_bigr => z _; rewrite mulrCA -big_split; congr (_ * _).
by apply: eq_bigr => c _; rewrite ffunE fills_fresh ?size_tuple.
Qed.

Lemma this_round0 a Z x o : ~~ whole a Z -> this_round 0 a Z x o = 0.
Proof.
case/forallPn=> c short; apply: big1 => z _; rewrite (bigD1 c) //=.
by case: (Z c =P z c) short => [->|_]; rewrite ?size_tuple ?eqxx // mul0r mulr0.
Qed.

Lemma this_round_whole t a Z x o : whole a Z -> this_round t a Z x o = verdict (length a) Z o.
Proof.
move=> /forallP sizes; pose z0 : trajectory N M (length a) := [ffun c => Tuple (sizes c)].
have {2}-> : Z = as_records z0 by apply/ffunP => c; rewrite !ffunE.
rewrite -(sum_diracr z0 (fun z => verdict _ (as_records z) o)); apply: eq_bigr => z _.
rewrite natr_ffun_eq; congr (_ * _); apply: eq_bigr => c _.
by rewrite fills_whole ?(eqP (sizes c)) // ffunE eq_sym.
Qed.

Lemma this_roundS t a Z x o :
  this_round t.+1 a Z x o = \sum_y joint_step (fun=> P) x y * this_round t a (noted a Z x y) y o.
Proof.
have av := averaging_step P_stochastic x.
rewrite (avg_sum av); apply: eq_bigr => z _; rewrite (avg_scale av) /= -step_product.
by congr (_ * _); apply: (avg_eq av) => y; apply: eq_bigr => c _; rewrite ffunE.
Qed.

Theorem rounds_interruptible w :
  (forall a, proportional w (round_law (length a))) -> interruptible S P w.
Proof.
move=> each; have fresh t a x : proportional w (this_round t a blank x).
  by have [c law] := each a; eexists => o; rewrite this_round_fresh law mulrA.
(* What the later rounds give is proportional, whatever the records are now. *)
suff later t a Z x : ~~ whole a Z ->
    proportional w (fun o => @ended _ _ _ _ S P t (a, Z) x o - this_round t a Z x o).
  apply: interruptible_by => t x.
  exact: proportional_rest (fresh _ _ _) (later _ _ _ _ (blank_not_whole _)).
elim: t a Z x => [|t IH] a Z x open.
  by apply: proportional0 => o; rewrite this_round0 // subr0.
have av := averaging_step P_stochastic x.
apply: proportional_eq => [o|]; first by rewrite this_roundS endedS -(avg_sub av).
apply: (proportional_mean av) => y /=; move: (noted a Z x y) => Z'.
case: (boolP (whole a Z')) => [is_whole|]; last exact: IH.
apply: proportional_eq => [o|].
  by rewrite (this_round_whole _ _ _ is_whole) -(avg_sub av_coin).
apply: (proportional_mean av_coin) => u; case: accept => /=.
  by apply: proportional0 => o; rewrite subrr.
apply: proportional_eq => [o|]; first exact: subr0.
exact: proportional_rest (fresh _ _ _) (IH _ _ _ (blank_not_whole _)).
Qed.

Local Notation can_stop := (@can_stop _ _ _ _ S P).

(* If the records can become z, and then the sampler stops or can stop later, it can stop. *)
Lemma can_stop_after a (z : trajectory N M (length a)) u (Z : records) (x : joint N M) :
  (~~ accept (length a) u (as_records z) -> forall y, can_stop (one_more a, blank) y) ->
  ~~ whole a Z ->
  (forall c, eventually (fun t => 0 < fills P (home c) (length a) t (Z c) (x c) (z c))) ->
  can_stop (a, Z) x.
Proof.
move=> afterwards + /eventually_all[t /(_ t (leqnn t))]; elim: t Z x => [|t IH] Z x open coming.
  case/forallPn: open (coming) => c + /(_ c) /=.
  by case: (Z c =P z c) => [->|_]; rewrite ?size_tuple ?eqxx ?ltxx.
have /fin_all_exists[y0 next_step] c : exists v, 0 < P (x c) v /\
    0 < fills P (home c) (length a) t (note (home c) (length a) (Z c) (x c) v) v (z c).
  by have [v /positive_factors] := positive_term (coming c); exists v; auto using entry_ge0.
pose y := finfun y0; have steps c : 0 < P (x c) (y c) by rewrite ffunE; case: (next_step c).
have {next_step}still c : 0 < fills P (home c) (length a) t (noted a Z x y c) (y c) (z c).
  by rewrite !ffunE; case: (next_step c).
have via := can_stop_via P_stochastic rounds_honest (m := (a, Z)) steps.
have [is_whole|/[dup] /negPf not_whole /IH later] := boolP (whole a (noted a Z x y)); last first.
  by apply: (via (inl (a, noted a Z x y))) (later _ still) => f _; rewrite /= not_whole.
have is_z : noted a Z x y = as_records z.
  apply/ffunP => c; move: (still c); rewrite fills_whole ?(eqP (forallP is_whole c)) //.
  by rewrite [RHS]ffunE; case: eqP; rewrite ?ltxx.
apply: (via (if accept (length a) u (as_records z) then inr (result u (as_records z))
             else inl (one_more a, blank))); last by case: ifPn => // /afterwards.
move=> f f_ge0 f_gt0; rewrite /= is_whole is_z.
by apply: (possible_uniform (u := u)) => [u'|]; [case: ifP | rewrite -fun_if].
Qed.

Hypothesis P_connected : forall x v, connect [rel x y | 0 < P x y] x v.
Hypothesis can_succeed : forall a, exists o, 0 < round_law (length a) o.

Lemma fresh_can_stop a x : can_stop (a, blank) x.
Proof.
have [o /positive_term[z]] := can_succeed a.
case/positive_factors=> [|/positive_factors[]]; [exact: (avg_lb av_coin) | by rewrite invr_ge0 |].
move=> _ /positive_term[u]; rewrite ltr0n lt0b => /andP[accepted _] /lt0r_neq0/prodf_neq0 paths.
apply: (@can_stop_after a z u); rewrite ?accepted ?blank_not_whole // => c.
by rewrite ffunE; apply: fills_fresh_at_last; rewrite ?size_tuple // lt0r paths ?path_chance_ge0.
Qed.

Lemma round_can_stop a (Z : records) x :
  ~~ whole a Z -> (forall c, size (Z c) <= length a)%N -> can_stop (a, Z) x.
Proof.
move=> open short; have /fin_all_exists[z coming] c :=
  fills_somehow P_stochastic (length_gt0 a) (P_connected^~ (home c)) (x c) (short c).
by apply: (@can_stop_after a (finfun z) u0) => // [_ y|c]; [apply: fresh_can_stop | rewrite ffunE].
Qed.

End Rounds.

Theorem rounds_stop (R : archiFieldType) N M K (O U : finType) (u0 : U) (c0 : 'I_M)
    home (length : 'I_K.+1 -> nat) accept result (P : kernel R N) :
  irreducible P -> (forall a, 0 < length a)%N ->
  (forall a, exists o, 0 < round_law home accept result P (length a) o) ->
  stops (@round_machine R N M K O U home length accept result) P.
Proof.
move=> [P_stochastic P_connected] length_gt0 can_succeed; set S := round_machine _ _ _ _ _.
pose good (m : store S) := ~~ whole length m.1 m.2 && [forall c, size (m.2 c) <= length m.1]%N.
have good_blank a : good (a, [ffun=> [::]]).
  by rewrite /good blank_not_whole //; apply/forallP => c; rewrite ffunE.
pose listed (m : 'I_K.+1 * {ffun 'I_M -> (\max_a length a).-bseq 'I_N}) : store S :=
  (m.1, [ffun c => val (m.2 c)]).
apply: (@finite_stops _ _ _ _ S P _ _ good _ listed) => //; first exact: rounds_honest.
- exact: good_blank.
- move=> [a Z] x y /andP[_ /forallP short] f g fg /=; case: ifPn => [_|open].
    by apply: (avg_le (averaging_uniform R u0)) => u; case: ifP => _; apply: fg.
  apply: fg; rewrite /good open; apply/forallP => c; rewrite ffunE /note.
  by case: andP => [[room _]|_]; [rewrite size_rcons | apply: short].
- move=> [a Z] /andP[_ /forallP short].
  exists (a, [ffun c => Bseq (leq_trans (short c) (leq_bigmax a))]).
  by congr (_, _); apply/ffunP => c; rewrite !ffunE.
- by move=> [a Z] x /andP[open /forallP short]; apply: round_can_stop.
Qed.
