(* shared-popping is exact with any number of copies, and it stops.

   A draw steers its copy, so the time says much about the tree.  But within an attempt each draw
   that joins a queue is a fresh step from its row, whatever made it come; and by Piles.v, what the
   attempt gives depends on the stacks of cards alone.

   To say that with finite sums, fix a depth.  Given the cards played and the draws queued, the
   "prospect" of T is the chance that the stacks, continued with fresh cards, hold T beneath an
   Eulerian pile of at most that depth.  It lies between 0 and 1, and:

     - its mean is unchanged when a draw arrives or a card is played;
     - at the start of an attempt it is proportional to w(T), because the queues are empty;
     - it is 0 when the attempt fails, and when the attempt ends with T' it is 1 just for T = T'.

   Take any score g with sum g(T) w(T) = 0.  The sum of g(T) times the prospect of T is then a
   bounded martingale, even from one attempt to the next, which starts at 0 and ends at g(output).
   In t ticks no pile outgrows a depth that is large enough.  So the mean of g(output) on tau <= t
   is at most a constant times P(tau > t), which tends to 0 by PoppingStops.v. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums TreeTheorem Averages Walks TreeWeights Machines.
From Polycheck Require Import Queues Popping PoppingStops Piles.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Attempt.
Variables (R : realFieldType) (N : nat) (P : kernel R N) (e : R).
Hypotheses (P_stochastic : stochastic P) (e_chance : 0 <= e <= 1).
Local Notation card := (option 'I_N).
Local Notation tree := {ffun 'I_N -> 'I_N}.
Implicit Types (h w : seq card) (q : seq 'I_N) (hs : {ffun 'I_N -> seq card}) (Q : queues N).
Let av_row := averaging_row P_stochastic.

(** * One state's stack *)

(* The mean of f(the next card of v), when q is its queue. *)
Definition next_card v q (f : card -> R) :=
  e * f None + (1 - e) * if q is j :: _ then f (Some j) else \sum_j P v j * f (Some j).

Lemma averaging_card v q : averaging (next_card v q).
Proof.
apply: averaging_coin e_chance (averaging_certain _ _) _.
by case: q => [|j q]; [apply: (averaging_image Some (av_row v)) | apply: averaging_certain].
Qed.

(* The chance that v's stack begins with w, when it has played h and q is its queue. *)
Fixpoint begins v h q w : R :=
  if w is c :: w then
    if h is d :: h then (d == c)%:R * begins v h q w
    else next_card v q (fun d => (d == c)%:R * begins v [::] (behead q) w)
  else 1.

Lemma begins_ge0 v h q w : 0 <= begins v h q w.
Proof.
elim: w h q => //= c w IH [|d h] q; last exact: mulr_ge0.
by apply: (avg_lb (averaging_card _ _)) => d; apply: mulr_ge0.
Qed.

Lemma begins_play v h q w :
  begins v h q w = next_card v q (fun d => begins v (rcons h d) (behead q) w).
Proof.
have av := averaging_card v q.
by elim: w h => [h|c w IH [|d h]] //=; rewrite ?(avg_const av) // (avg_scale av) -IH.
Qed.

Lemma begins_draw v h q w : begins v h q w = \sum_j P v j * begins v h (rcons q j) w.
Proof.
have av := av_row v; elim: w h q => [|c w IH [|d h] [|j q]] /=; first by move=> *;
  rewrite (avg_const av).
- by rewrite (avg_add av) (avg_const av) [in RHS](avg_scale av).
- by rewrite (avg_add av) !(avg_scale av) -IH.
- by rewrite (avg_scale av) -(IH _ [::]).
- by rewrite (avg_scale av) -(IH _ (j :: q)).
Qed.

Lemma begins_agree v h q w : begins v h q w != 0 -> agree h w.
Proof.
elim: w h => [|c w IH] [|d h] //=.
by rewrite mulf_eq0 pnatr_eq0 eqb0 negb_or negbK => /andP[-> /IH].
Qed.

Lemma begins_known v h q w : (size w <= size h)%N -> begins v h q w = (agree h w)%:R.
Proof. by elim: w h => [|c w IH] [|d h] //= /IH->; rewrite natr_and. Qed.

Lemma begins_fresh v w (T : tree) :
  begins v [::] [::] (rcons w (card_of v (T v))) = begins v [::] [::] w * card_chance P e T v.
Proof.
elim: w => [|c w IH] /=; last by rewrite IH !(avg_scaler (averaging_card _ _)) mulrA.
rewrite mul1r (avg_scaler (averaging_card _ _)) mulr1 /next_card /card_of /card_chance.
case: (T v == v) => /=; first by rewrite (avg_const (av_row v)) mulr0 mulr1 addr0.
by rewrite mulr0 add0r; congr (_ * _); apply: sum_diracr.
Qed.

(** * The prospect of a tree *)

Variable depth : nat.
Local Notation pile := {ffun 'I_N -> depth.-bseq 'I_N}.
Definition cards (H : pile) v : seq 'I_N := H v.

Definition prospect hs Q (T : tree) :=
  \sum_(H : pile | eulerian (cards H)) \prod_v begins v (hs v) (Q v) (word (cards H) T v).

(* A random change at one state that keeps its own chances keeps the prospect. *)
Lemma prospect_mean A E v hs Q (h : A -> seq card) (q : A -> seq 'I_N) T : averaging E ->
  (forall w, begins v (hs v) (Q v) w = E (fun a => begins v (h a) (q a) w)) ->
  prospect hs Q T = E (fun a => prospect (put hs v (h a)) (put Q v (q a)) T).
Proof.
move=> avE kept; rewrite (avg_sum avE); apply: eq_bigr => H _.
rewrite (bigD1 v) //= kept -(avg_scaler avE); apply: (avg_eq avE) => a.
rewrite [RHS](bigD1 v) //= !put_at; congr (_ * _).
by apply: eq_bigr => u /negPf uv; rewrite !putE uv.
Qed.

Lemma prospect_play v hs Q T : prospect hs Q T =
  next_card v (Q v) (fun c => prospect (add_card hs v c) (put Q v (behead (Q v))) T).
Proof. by apply: prospect_mean (averaging_card _ _) _ => w; apply: begins_play. Qed.

Lemma prospect_draw v hs Q T :
  prospect hs Q T = \sum_j P v j * prospect hs (put Q v (rcons (Q v) j)) T.
Proof. by rewrite (prospect_mean T (av_row v) (begins_draw _ _ _)) put_same. Qed.

Lemma prospect_start : exists c, forall r T, arborescence r T ->
  prospect [ffun=> [::]] (no_queues N) T = c * weight P T.
Proof.
exists (\sum_(H : pile | eulerian (cards H))
          \prod_v begins v [::] [::] (map Some (H v)) * (e * (1 - e) ^+ N.-1)) => r T is_tree.
rewrite mulr_suml; apply: eq_bigr => H _; rewrite -mulrA -(cards_chance _ _ is_tree) -big_split.
by apply: eq_bigr => v _; rewrite !ffunE begins_fresh.
Qed.

Lemma must_agree hs Q (w : 'I_N -> seq card) :
  \prod_v begins v (hs v) (Q v) (w v) != 0 -> forall v, agree (hs v) (w v).
Proof. by move=> /prodf_neq0 nonzero v; apply: begins_agree (nonzero v isT). Qed.

Lemma prospect_failed G (A : arrows N) Q r T u v : eulerian G -> arborescence r T ->
  A u = Some u -> A v = Some v -> u != v -> prospect (stacks G A) Q T = 0.
Proof.
move=> G_eulerian is_tree Au Av uv; apply: big1 => H H_eulerian;
  apply: contraNeq uv => /must_agree same.
exact/eqP/(two_roots G_eulerian H_eulerian is_tree same).
Qed.

(* If the cards played begin with a pile and a tree, the prospect is settled. *)
Lemma prospect_settled hs Q (G : pile) r r' T T' :
  eulerian (cards G) -> arborescence r T -> arborescence r' T' ->
  (forall v, size (word (cards G) T' v) <= size (hs v))%N ->
  (forall v, agree (hs v) (word (cards G) T' v)) -> prospect hs Q T = (T == T')%:R.
Proof.
move=> G_eulerian is_tree is_tree' known same.
have only H : eulerian (cards H) ->
    \prod_v begins v (hs v) (Q v) (word (cards H) T v) != 0 -> H = G /\ T = T'.
  move=> H_eulerian /must_agree same'.
  have [|GH <-] := word_unique G_eulerian H_eulerian is_tree' is_tree.
    by move=> v; apply: agree_via (known v) (same v) (same' v).
  by split=> //; apply/ffunP => v; apply/val_inj/esym/GH.
have [TT'|other] := eqVneq T T'; last first.
  by apply: big1 => H /only found; apply: contraNeq other => /found[_ ->].
rewrite /prospect (bigD1 G) //= [X in _ + X]big1 => [|H /andP[/only found]].
  by rewrite addr0 TT' big1 // => v _; rewrite begins_known ?same.
by apply: contraNeq => /found[-> _].
Qed.

Lemma prospect_ge0 hs Q T : 0 <= prospect hs Q T.
Proof. by apply: sumr_ge0 => H _; apply: prodr_ge0 => v _; apply: begins_ge0. Qed.

(* Turn up cards until every stack is known beyond the depth.  The prospect is then 0 or 1. *)
Lemma prospect_le1 hs Q r T : arborescence r T -> prospect hs Q T <= 1.
Proof.
move=> is_tree; have [n] := ubnP (\sum_v (depth.+1 - size (hs v))).
elim: n hs Q => // n IH hs Q unknown.
have [v shallow|deep] := pickP (fun v => size (hs v) <= depth)%N.
  rewrite (prospect_play v); apply: (avg_ub (averaging_card _ _)) => c; apply: IH.
  rewrite -ltnS (leq_trans _ unknown) // ltnS.
  apply: (sum_ltn (i := v)) => [u|]; last by rewrite put_at size_rcons ltn_sub2l.
  by rewrite putE; case: eqP => // ->; rewrite size_rcons leq_sub2l.
have [->//|] := eqVneq (prospect hs Q T) 0; rewrite psumr_eq0 => [|H _]; last first.
  by apply: prodr_ge0 => v _; apply: begins_ge0.
case/allPn=> H _; rewrite negb_imply => /andP[H_eulerian /must_agree same].
rewrite (prospect_settled _ H_eulerian is_tree is_tree) ?eqxx // => v.
by rewrite size_rcons size_map (leq_ltn_trans (size_bseq _)) // ltnNge deep.
Qed.

End Attempt.

(** * The martingale *)

Section Martingale.
Variables (R : realFieldType) (N M cap K : nat) (epsilon : nat -> R) (P : kernel R N).
Variable serves : 'I_M -> 'I_N -> bool.
Hypotheses (P_stochastic : stochastic P) (is_schedule : schedule N epsilon).
Local Notation play := (@play_card R N true K epsilon).
Local Notation S := (popping_machine serves true cap K epsilon).
Let e_chance := epsilon_chance is_schedule.

Variable g : {ffun 'I_N -> 'I_N} -> R.
Hypothesis g_fair : \sum_T g T * weight P T = 0.
Let bound := \sum_T `|g T|.

Section Depth.
Variable depth : nat.

Definition bias a hs Q :=
  \sum_(T | [exists r, arborescence r T]) g T * prospect P (epsilon a) depth hs Q T.

Lemma bias_bounded a hs Q : 0 <= bias a hs Q + bound.
Proof.
rewrite /bias big_mkcond -big_split sumr_ge0 // => T _ /=.
case: existsP => [[r tree]|_]; last by rewrite add0r.
rewrite -ler_subl_addr sub0r ler_oppl (le_trans (ler_norm _)) // normrN normrM ler_pimulr //.
by rewrite ger0_norm ?prospect_ge0 // (prospect_le1 _ _ _ _ _ tree).
Qed.

Lemma bias_start a : bias a (stacks (fun=> [::]) (no_arrows N)) (no_queues N) = 0.
Proof.
have [c law] := prospect_start P_stochastic (e_chance a) depth.
have -> : stacks (fun=> [::]) (no_arrows N) = [ffun=> [::]] by apply/ffunP => v; rewrite !ffunE.
rewrite -[RHS](mulr0 c) -g_fair mulr_sumr [LHS]big_mkcond; apply: eq_bigr => T _.
case: ifPn => [/existsP[r /law->]|/(weight_no_tree P)->]; first exact: mulrCA.
by rewrite !mulr0.
Qed.

Lemma bias_play a i j q hs (Q : queues N) : Q i = j :: q -> bias a hs Q =
  next_card P (epsilon a) i (j :: q) (fun c => bias a (add_card hs i c) (put Q i q)).
Proof.
have av := averaging_card P_stochastic (e_chance a) i (j :: q).
move=> Qi; rewrite (avg_sum av); apply: eq_bigr => T _.
by rewrite (avg_scale av) (prospect_play P_stochastic (e_chance a) _ i) Qi.
Qed.

Lemma bias_arrive a hs Q x :
  \sum_y joint_step (fun=> P) x y * bias a hs (arrivals serves cap Q x y) = bias a hs Q.
Proof.
rewrite (one_at_a_time _ _ _ (fun Q _ => bias a hs Q)); elim: (enum _) Q x => //= c cs IH Q x.
have av := averaging_row P_stochastic (x c); under eq_bigr do rewrite IH /offer /push.
case: (_ && _); last by rewrite put_same (avg_const av).
by rewrite (avg_sum av); apply: eq_bigr => T _; rewrite (avg_scale av) -prospect_draw.
Qed.

Lemma bias_failed a G (A : arrows N) Q i : eulerian G -> A i = None -> has_root A ->
  bias a (stacks G (put A i (Some i))) Q = 0.
Proof.
move=> G_eulerian bare /existsP[v /eqP root]; apply: big1 => T /existsP[r tree].
have vi : v != i by apply/eqP => vi; move: root; rewrite vi bare.
by rewrite (prospect_failed _ _ _ _ G_eulerian tree _ _ vi) ?mulr0 ?put_at // putE (negPf vi).
Qed.

Lemma bias_ended a G (A : arrows N) Q : eulerian G -> (forall v, size (G v) <= depth)%N ->
  complete A -> bias a (stacks G A) Q = g (targets A).
Proof.
move=> G_eulerian shallow is_complete;
  have /andP[_ /[dup] is_tree /existsP[r' tree']] := is_complete.
pose H := [ffun v => Bseq (shallow v)]; have HG v : cards H v = G v by rewrite /cards ffunE.
have H_eulerian : eulerian (cards H).
  by apply/forallP => u; under eq_bigr do rewrite HG; rewrite HG (forallP G_eulerian).
have settled r T : arborescence r T ->
    prospect P (epsilon a) depth (stacks G A) Q T = (T == targets A)%:R.
  by move=> tree; apply: (prospect_settled _ _ _ H_eulerian tree tree') => v;
    rewrite stacks_complete // /word HG ?agree_refl.
rewrite /bias (bigD1 (targets A)) //= (settled _ _ tree') eqxx mulr1 big1 ?addr0 // => T.
by case/andP=> /existsP[r /settled->] /negPf->; rewrite mulr0.
Qed.

(* F is at most the martingale plus its bound, whenever the pile is at most n deep. *)
Definition below n (F : table N K -> R) := forall G (m : table N K),
  eulerian G -> (forall v, size (G v) <= n)%N -> F m <= bias m.1.1 (stacks G m.1.2) m.2 + bound.

Lemma eulerian_empty : eulerian (fun _ : 'I_N => [::]).
Proof. by apply/forallP => u; rewrite big1. Qed.

Lemma below_play n i F : below n.+1 F -> below n (play i F).
Proof.
move=> F_below G [[a A] Q] G_eulerian shallow.
have same_pile m := F_below G m G_eulerian (fun v => leqW (shallow v)).
rewrite playE; case bare: (A i); case Qi: (Q i) => [|j q]; try exact: same_pile.
have av := averaging_card P_stochastic (e_chance a) i (j :: q).
rewrite /= (bias_play _ _ Qi) -[bound](avg_const av) -(avg_add av).
have /andP[e_ge0 e_le1] := e_chance a; rewrite ler_add // ler_wpmul2l ?subr_ge0 //.
  have := stacks_put G i bare; rewrite /card_of eqxx /after_root /failures /with_root => ->.
  case: ifP => [second|_]; last exact: same_pile.
  (* The attempt fails.  Its bias is 0, and so is that of the next, since the queues are emptied. *)
  rewrite bias_failed // -(bias_start (one_more a)).
  exact: (F_below _ (_, _, _) eulerian_empty).
case closes: (leads A j i).
  rewrite stacks_popped //; apply: (F_below _ (_, _, _)) => [|v]; first exact: eulerian_popped.
  by rewrite /popped; case: ifP => _; rewrite ?size_rcons ?ltnS // leqW.
have /negPf no_loop : j != i by apply: contraFneq closes => ->; apply: leads_refl.
by have := stacks_put G j bare; rewrite /card_of no_loop /with_arrow closes => ->; apply: same_pile.
Qed.

Lemma below_plays l n F : below (n + size l) F -> below n (foldr play F l).
Proof. by elim: l n => [|i l IH] n /=; rewrite ?addn0 // -addSnnS => /IH/(below_play i). Qed.

Lemma below_payoff t n x : (n + t * size (turns N cap) <= depth)%N ->
  below n (fun m => @payoff _ _ _ _ S P (fun T => g T + bound) t m x).
Proof.
elim: t n x => [|t IH] n x room G m G_eulerian shallow; first by rewrite payoff0 bias_bounded.
rewrite mulSn addnA in room; have av := averaging_step P_stochastic x.
rewrite payoffS //; last exact: popping_honest.
rewrite -(bias_arrive _ _ _ x) -[X in _ <= _ + X](avg_const av) -(avg_add av).
apply: (avg_le av) => y; rewrite reactE //.
apply: (@below_plays _ n _ _ G (m.1, _)) => // G' m' G'_eulerian shallow'.
rewrite /finish; case: ifP => [is_complete|_]; last exact: (IH _ y room).
rewrite bias_ended // => v; apply: leq_trans (shallow' v) (leq_trans _ room).
exact: leq_addr.
Qed.

End Depth.

Theorem score_vanishes t x : payoff P g t (start S) x <= bound * alive P t (start S) x.
Proof.
have := @below_payoff _ t 0 x (leqnn _) _ (start S) eulerian_empty (fun=> isT).
rewrite bias_start add0r /payoff; under eq_bigr do rewrite mulrDl.
by rewrite big_split /= -mulr_sumr -done_byE mulrBr mulr1 ler_subr_addr.
Qed.

End Martingale.

Theorem shared_popping_holds : shared_popping.
Proof.
move=> R N M P cap K epsilon N_gt0 M_gt0 cap_gt0 is_schedule P_irreducible S.
have [P_stochastic P_connected] := P_irreducible.
have S_stops : stops S P by apply: popping_stops => // v; exists (Ordinal M_gt0).
have S_honest : honest S by apply: popping_honest.
split=> // x T; set share := _ / _.
(* The score is 1 at T, less T's share.  It is fair, and so is its negative. *)
pose g T' := (T' == T)%:R - share; pose bound := \sum_T' `|g T'|.
have score (f : _ -> R) : \sum_T' g T' * f T' = f T - share * \sum_T' f T'.
  by under eq_bigr do rewrite mulrBl; rewrite sumrB sum_dirac mulr_sumr.
have opposite (f : _ -> R) : \sum_T' - g T' * f T' = - \sum_T' g T' * f T'.
  by rewrite -sumrN; apply: eq_bigr => T' _; rewrite mulNr.
have fair : \sum_T' g T' * weight P T' = 0.
  by rewrite score divfK ?subrr // weight_total lt0r_neq0 // (total_weight_gt0 _ _ (Ordinal N_gt0)).
have fair' : \sum_T' - g T' * weight P T' = 0 by rewrite opposite fair oppr0.
have small t : `|payoff P g t (start S) x| <= bound * alive P t (start S) x.
  rewrite ler_norml score_vanishes // andbT ler_oppl -opposite.
  by rewrite /bound; under [X in _ <= X * _]eq_bigr do rewrite -normrN; apply: score_vanishes.
apply: (tends_to_squeeze (C := bound + `|share|)) (S_stops x) => t.
apply: le_trans (ler_dist_add (share * \sum_T' ended P t (start S) x T') _ _) _.
rewrite mulrDl ler_add //; first by rewrite -score distance_alive //; apply: small.
by rewrite -normrM mulrBr mulr1.
Qed.
