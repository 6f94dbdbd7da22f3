(* A short proof that (5.4) cannot hold with M < N copies. It is not in the paper, and it uses no
   polynomials: only Lightest.v, for two choices of weights.

   Rank the states from 0 for s to n = N - 1 for j. Let an edge weigh as much as it climbs, but at
   least 1. Every tree at s then weighs at least n, and the path through the ranks to j weighs n.
   So lightest(f_j) <= lightest(f_s).

   Now add 1 to the edges out of s, and take 1 from those into it. The star at s weighs 0, while a
   tree at j must climb n and leave s, and weighs at least N. So now
   lightest(f_j) >= lightest(f_s) + N. But by (5.5) the change adds between 0 and M to the weight
   of any trajectories. Hence M >= N. *)
From mathcomp Require Import all_ssreflect perm ssralg ssrnum zify.
From Polycheck Require Import Statement PaperStatement StepStatement.
From Polycheck Require Import TreeTheorem Eq55 Sinks Faces Lightest.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.

Lemma ranking n (s j : 'I_n.+1) : j != s ->
  exists rank : {perm 'I_n.+1}, rank s = ord0 /\ rank j = ord_max.
Proof.
move=> j_neq_s; pose swap := tperm s ord0.
have j_later : swap j != ord0 by rewrite -(tpermL s ord0) (inj_eq perm_inj).
have top_later : ord_max != ord0 :> 'I_n.+1.
  by rewrite -val_eqE -lt0n (leq_trans _ (leq_ord (swap j))) // lt0n.
by exists (fingroup.mulg swap (tperm (swap j) ord_max)); rewrite !permM !tpermL tpermD.
Qed.

Section ShortProof.
Variables (R : realFieldType) (n : nat) (s j : 'I_n.+1) (rank : {perm 'I_n.+1}).
Hypotheses (j_neq_s : j != s) (rank_s : rank s = ord0) (rank_j : rank j = ord_max).
Local Notation N := n.+1.
Local Notation edge := [finType of 'I_N * 'I_N].

Definition complete : rel 'I_N := fun _ _ => true.
Let connected u v : connect complete u v. Proof. exact: connect1. Qed.
Local Notation trees := (w_terms R complete).

Let climb (a : edge) := maxn 1 (rank a.2 - rank a.1).
Let tilted (a : edge) := climb a + (a.1 == s) - (a.2 == s).

(** * The lightest trees *)

Let edge_count (r : 'I_N) : \sum_(v | v != r) 1 = n.
Proof. by rewrite sum1_card cardC1 card_ord. Qed.

(* A tree of the digraph G, if each edge of G weighs w. *)
Lemma uniform_tree (G : rel 'I_N) r (e : edge -> nat) w :
  (forall v, connect G v r) -> (forall u v, u != r -> G u v -> e (u, v) = w) ->
  lightest (trees r) e <= n * w.
Proof.
case/spanning_tree=> T is_tree in_G weighs.
have /(tree_is_term R)/(lightest_le e) : tree_in complete r T.
  by rewrite /tree_in is_tree; apply/forall_inP.
rewrite weigh_tree (eq_bigr (fun=> w)) => [|v v_neq_r]; last exact/weighs/in_G.
by rewrite sum_nat_const cardC1 card_ord.
Qed.

Lemma star_is_free : lightest (trees s) tilted <= n * 0.
Proof.
apply: (@uniform_tree (fun _ v => v == s)) => [v|u _ /negPf u_neq_s /eqP->].
  exact/connect1/eqxx.
by rewrite /tilted /climb /= rank_s u_neq_s eqxx.
Qed.

Lemma path_is_light : lightest (trees j) climb <= n * 1.
Proof.
pose next u v := rank v == (rank u).+1 :> nat.
apply: (@uniform_tree next) => [v|u v _ /eqP one_up]; last by rewrite /climb /= one_up subSnn.
have [m] := ubnP (n - rank v); elim: m v => // m IH v to_go.
have [below|top] := ltnP (rank v) n; last first.
  apply/eq_connect0/(@perm_inj _ rank)/val_inj/eqP.
  by rewrite rank_j eqn_leq top leq_ord.
pose u := fingroup.invg rank (inord (rank v).+1).
have one_up : rank u = (rank v).+1 :> nat by rewrite permKV inordK.
apply: (@connect_trans _ _ u); first exact/connect1/eqP.
by apply: IH; rewrite one_up; move: (rank v : nat) below to_go; clear; lia.
Qed.

Lemma trees_at_s_heavy : n <= lightest (trees s) climb.
Proof.
have [_ /term_is_tree[T [_ ->]] ->] := lightest_attained climb (w_terms_nonempty R connected s).
by rewrite weigh_tree -{1}(edge_count s) leq_sum // => v _; apply: leq_maxl.
Qed.

(* On its way from s to j, the tree passes every level m. *)
Lemma tree_climbs T m : arborescence j T -> m <= n ->
  m <= \sum_(v | v != j) (minn m (rank (T v)) - rank v).
Proof.
case/andP=> _ /forallP/(_ s) reaches; elim: m => // m IH m_lt_n.
pose passes u := rank u <= m -> exists v, [/\ v != j, rank v <= m & m < rank (T v)].
have : passes s.
  apply: (reach_ind (Q := passes)) reaches => [|v v_neq_j onward below].
    by rewrite /passes rank_j leqNgt m_lt_n.
  by have [/onward|above] := leqP (rank (T v)) m; last exists v.
case=> [|v [v_neq_j below above]]; first by rewrite rank_s.
apply: leq_ltn_trans (IH (ltnW m_lt_n)) _; rewrite !(bigD1 v v_neq_j) /= -addSn leq_add //.
  by move: below above; clear; lia.
by apply: leq_sum => u _; clear; lia.
Qed.

Lemma trees_at_j_heavy : N <= lightest (trees j) tilted.
Proof.
have [_ /term_is_tree[T [is_tree ->]] ->] :=
  lightest_attained tilted (w_terms_nonempty R connected j).
have leaves_s : \sum_(v | v != j) (v == s) = 1.
  by rewrite (bigD1 s) 1?eq_sym //= eqxx big1 // => v /andP[_ /negPf->].
apply: leq_ltn_trans (tree_climbs is_tree (leqnn n)) _.
rewrite weigh_tree -addn1 -[X in _ + X <= _]leaves_s -big_split leq_sum //= => v _.
rewrite /tilted /climb /=; have [->|_] := eqVneq (T v) s; rewrite ?rank_s /=; clear; lia.
Qed.

(** * The lightest trajectories *)

Variables (M k : nat) (phi : weights R N M k).
Local Notation stops := (f_terms complete s phi).

Lemma tilt_adds l x : x \in stops l -> weigh climb x <= weigh tilted x <= weigh climb x + M.
Proof.
have : weigh tilted x + ins s x = weigh climb x + outs s x.
  rewrite -!big_split; apply: eq_bigr => a _ /=.
  by rewrite subnK // (leq_trans (leq_b1 _)) // ltn_addr // leq_maxl.
move=> + /term_is_trajectory[z /(_ s)[outsE insE]]; rewrite outsE insE.
rewrite -[exits _ _]/(n_out s z) -[entries _ _]/(n_in s z).
by move: (eq_5_5_holds s z); clear; lia.
Qed.

Lemma copies_needed : nonnegative phi -> stops s != [::] ->
  (forall P, supported_on complete P -> tree_weight P j * output s phi (fun _ => P) s
                                        = tree_weight P s * output s phi (fun _ => P) j)%R ->
  N <= M.
Proof.
move=> phi_ge0 gives_s eq_5_4.
have [gives_j before] := lightest_cross connected phi_ge0 climb eq_5_4 gives_s.
have [_ after] :=
  lightest_cross connected phi_ge0 tilted (fun P on_G => esym (eq_5_4 P on_G)) gives_j.
have s_rises : lightest (stops s) climb <= lightest (stops s) tilted.
  have [x x_in ->] := lightest_attained tilted gives_s.
  by case/andP: (tilt_adds x_in) => + _; apply/leq_trans/lightest_le.
have j_rises_little : lightest (stops j) tilted <= lightest (stops j) climb + M.
  have [x x_in ->] := lightest_attained climb gives_j.
  by case/andP: (tilt_adds x_in) => _; apply/leq_trans/lightest_le.
move: before after s_rises j_rises_little.
by move: star_is_free path_is_light trees_at_s_heavy trees_at_j_heavy; clear; lia.
Qed.
End ShortProof.

Theorem short_proof_holds : short_proof.
Proof.
move=> R [//|n] M k s j phi j_neq_s M_lt_N phi_ge0 eq_5_4 z.
have := phi_ge0 s z; rewrite Num.Theory.le0r => /orP[/eqP //|phi_gt0].
have [rank [rank_s rank_j]] := ranking j_neq_s.
have gives_s : f_terms (@complete n) s phi s != [::].
  suff : no_holds (steps s z) \in f_terms (@complete n) s phi s by case: f_terms.
  by apply/termsP; exists z; split=> //; apply/allP => a _; apply: orbT.
suff : n < M by rewrite ltnNge -ltnS M_lt_N.
apply: (copies_needed j_neq_s rank_s rank_j phi_ge0 gives_s) => P [P_stochastic support].
by apply: eq_5_4; split=> // u v; rewrite support orbT.
Qed.
