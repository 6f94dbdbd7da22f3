(* Checks against vacuity: the definitions of Statement.v and PaperStatement.v mean what they
   should, and the hypotheses of the impossibility theorems can be met.

   Others are theorems in their own right. Every chain has a stationary law, and positive chains
   exist and are ergodic (Chains.v). N copies do give an exact rule (theorem_5_1_sharp) and an
   algorithm in the paper's sense (enough_copies). *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement.
From Polycheck Require Import Chains Trajectories Sharpness Lemma52 SupportTheorem.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** * The chances of the trajectories add up to 1 *)

Lemma path_prob_total R N k (P : kernel R N) s :
  stochastic P -> \sum_(xs : k.-tuple 'I_N) path_prob P s xs = 1.
Proof.
move=> P_stochastic; elim: k s => [|k IH] s.
  by rewrite (big_pred1 [tuple]) // => xs; rewrite [xs]tuple0 /= eqxx.
rewrite (reindex (fun a : _ * k.-tuple _ => [tuple of a.1 :: a.2])) /=; last first.
  exists (fun xs : k.+1.-tuple _ => (thead xs, [tuple of behead xs])) => [[x xs]|xs] _.
    by congr (_, _); apply: val_inj.
  by rewrite -tuple_eta.
rewrite -(pair_bigA _ (fun x (xs : k.-tuple _) => P s x * path_prob P x xs)) /=.
by rewrite -[RHS](P_stochastic s).2; apply: eq_bigr => x _; rewrite -mulr_sumr IH mulr1.
Qed.

Lemma prob_total R N M k s (Ps : 'I_M -> kernel R N) :
  (forall c, stochastic (Ps c)) -> \sum_(z : trajectory N M k) prob s Ps z = 1.
Proof.
move=> chains; rewrite -(bigA_distr_bigA (fun c (xs : k.-tuple _) => path_prob (Ps c) s xs)).
by apply: big1 => c _; apply: path_prob_total.
Qed.

(** * The hypothesis 2 <= N is needed: with one state, no copy at all is enough *)

Lemma one_state (R : realFieldType) : exists phi : weights R 1 0 0,
  [/\ nonnegative phi, exact_on (@positive_chain R 1) ord0 phi & ~ never_stops phi].
Proof.
exists (fun _ _ => 1); split=> [j z|P pi _ [[_ total] _] j|]; first exact: ler01.
  by move: total; rewrite !big_ord_recl !big_ord0 !addr0 (ord1 j) => ->; rewrite mul1r.
by move/(_ ord0 [ffun=> [tuple]])/eqP; rewrite oner_eq0.
Qed.

(** * With N copies, the hypotheses of Lemmas 5.2 and 5.3 are met *)

Lemma route_not_vacuous R N (s j : 'I_N) : j != s -> exists k (phi : weights R N N k),
  [/\ nonnegative phi, exact_on (@positive_chain R N) s phi, ~ never_stops phi
    & eqs_5_14_16_18 s j phi].
Proof.
move=> j_neq_s; have [k [phi [[phi_ge0 _] phi_exact can_stop]]] := theorem_5_1_sharp_holds R s.
have stops : ~ never_stops phi.
  have [P [_ [/can_stop + _]]] := some_chain R s.
  by move=> + phi_eq0; rewrite never_stops_output ?ltxx.
by exists k, phi; split=> //; apply: lemma_5_2_holds.
Qed.

(** * "Ergodic" rules something out: the chain that alternates between two states *)

Lemma flip_periodic (R : realFieldType) : ~ ergodic (fun i j : 'I_2 => (i != j)%:R : R).
Proof.
set flip := fun i j => _; case=> _ /(_ ord0 2%N) aperiodic; suff : 2%N = 1%N by [].
have parity xs x : 0 < path_prob flip x xs -> odd (size xs) = odd x (+) odd (last x xs).
  elim: xs x => [|y xs IH] x /=; first by rewrite addbb.
  rewrite {1}/flip; have [_|x_neq_y] := eqVneq x y; first by rewrite mul0r ltxx.
  rewrite mul1r => /IH->; rewrite -addNb; congr (_ (+) _).
  by case: x y x_neq_y => -[|[|]] // ? [[|[|]]].
by apply: aperiodic => xs /parity; rewrite size_rcons last_rcons dvdn2 => ->.
Qed.

(** * On the complete graph, the support theorem is Theorem 5.1 and its converse *)

Lemma sinks_complete N (v : 'I_N) : (2 <= N)%N -> sinks (fun _ _ => true) v = 1%N.
Proof.
case/(other_state v)=> x x_neq_v; rewrite /sinks; set H := [rel a b | _].
have reaches_all a : a != v -> [set y | connect H a y] = [set~ v].
  move=> a_neq_v; apply/setP => y; rewrite !inE; apply/idP/idP => [/connectP[xs + ->]|y_neq_v].
    by elim: xs a a_neq_v => //= b xs IH a _ /andP[/and3P[_ /IH]].
  by apply: connect1; rewrite /= a_neq_v y_neq_v.
apply/eqP/cards1P; exists [set~ v]; apply/setP => S; rewrite inE.
apply/imsetP/eqP => [[a + ->]|->]; first by rewrite inE => /andP[/reaches_all].
exists x; rewrite ?inE reaches_all // x_neq_v; apply/forall_inP => y.
by rewrite in_setC1 => /reaches_all->; rewrite in_setC1.
Qed.

Lemma least_copies R N M s : (2 <= N)%N ->
  sampler_exists (@supported_on R N (fun _ _ => true)) M s <-> (N <= M)%N.
Proof.
move=> N_ge2; have complete (i j : 'I_N) : connect (fun _ _ => true) i j by apply: connect1.
have := support_theorem_holds R M s N_ge2 complete.
by under eq_bigr do rewrite sinks_complete //; rewrite sum1_card card_ord mul2n -addnn leq_add2r.
Qed.
