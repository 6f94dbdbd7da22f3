(* The Markov chain tree theorem (section 3.1), which the paper cites.

   Call a map f of the states "drained by r" if iterating it leads every state to r: it has just
   one cycle, and r is on it. A tree rooted at r, with one more edge r -> x, is such a map. So
   w_j (p_j1 + ... + p_jN) is the total weight of the maps drained by j. So is
   w_1 p_1j + ... + w_N p_Nj, because j has just one predecessor on the cycle. Hence w P = w.

   If the chain is irreducible, every w_r is positive: send each state one step nearer to r. Take
   the largest c with c w <= pi. Then pi - c w is non-negative and invariant and has a zero, so it
   is zero, and pi_i = w_i / w. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement Sums Chains.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Maps.
Variable N : nat.
Implicit Types (f g : {ffun 'I_N -> 'I_N}) (r v : 'I_N).

(* f is drained by r; and f with its edge out of r replaced by r -> x. *)
Definition all_reach f r := [forall v, fconnect f v r].
Definition redirect f r x : {ffun 'I_N -> 'I_N} := [ffun v => if v == r then x else f v].

(* Induction from r outwards, against the arrows. *)
Lemma reach_ind f r (Q : 'I_N -> Prop) :
  Q r -> (forall v, v != r -> Q (f v) -> Q v) -> forall v, fconnect f v r -> Q v.
Proof.
move=> Q_root Q_step v /iter_findex; move: (findex _ _ _) => m.
elim: m v => [v /= -> //|m IH v]; rewrite iterSr => /IH.
by have [->|/Q_step] := eqVneq v r.
Qed.

(* The edge out of r plays no part in reaching r. *)
Lemma all_reach_redirect f r x : all_reach (redirect f r x) r = all_reach f r.
Proof.
have agree g g' : (forall v, v != r -> g v = g' v) -> all_reach g r -> all_reach g' r.
  move=> same /forallP drained; apply/forallP => v; move: v (drained v).
  by apply: reach_ind => // v /same->; apply/connect_trans/fconnect1.
by apply/idP/idP; apply: agree => v /negPf v_neq_r; rewrite ffunE v_neq_r.
Qed.

(* f permutes its cycle, so a state on it has one predecessor there, and other states none. *)
Lemma one_predecessor f j : (\sum_(i | all_reach f i && (f i == j)) 1 = all_reach f j)%N.
Proof.
pose C := [set v | all_reach f v].
have onward u v : all_reach f u -> fconnect f u v -> all_reach f v.
  by move=> /forallP drained u_to_v; apply/forallP => x; apply: connect_trans u_to_v.
have next_on_cycle u : all_reach f u -> all_reach f (f u).
  by move/onward; apply; apply: fconnect1.
have onto : f @: C = C.
  apply/setP => v; rewrite inE; apply/imsetP/idP => [[u + ->]|drained].
    by rewrite inE; apply: next_on_cycle.
  exists (iter (findex f (f v) v) f v); first by rewrite inE (onward v) ?fconnect_iter.
  by rewrite -iterS iterSr iter_findex // (forallP drained).
have /imset_injP one_to_one : #|f @: C| == #|C| by rewrite onto.
have [|off_cycle] := boolP (all_reach f j); last first.
  rewrite big_pred0 // => i; apply: contraNF off_cycle => /andP[+ /eqP<-].
  exact: next_on_cycle.
rewrite -[all_reach f j]in_set -/C -onto => /imsetP[u u_in ->].
rewrite (big_pred1 u) // => i /=; apply/andP/eqP => [[i_in /eqP/one_to_one]|->].
  by apply; rewrite // inE.
by rewrite inE in u_in.
Qed.

Variables (K : comRingType) (p : 'I_N -> 'I_N -> K).

(* Trees at r, with the edge r -> x added, are the maps drained by r that send r to x. *)
Lemma tree_plus_edge r x :
  tree_weight p r * p r x = \sum_(g | all_reach g r && (g r == x)) \prod_v p v (g v).
Proof.
have undo f y z : (redirect (redirect f r y) r z == f) = (f r == z).
  apply/eqP/eqP => [<-|<-]; first by rewrite ffunE eqxx.
  by apply/ffunP => v; rewrite !ffunE; case: eqP => // ->.
rewrite (reindex_onto (fun f => redirect f r x) (fun f => redirect f r r)) /=; last first.
  by move=> g /andP[_ sends]; apply/eqP; rewrite undo.
rewrite mulr_suml; apply: eq_big => [f|f _].
  by rewrite all_reach_redirect undo ffunE !eqxx andbT andbC.
rewrite [RHS](bigD1 r) //= ffunE eqxx mulrC; congr (_ * _).
by apply: eq_bigr => v /negPf v_neq_r; rewrite ffunE v_neq_r.
Qed.

(* The flow into j equals the flow out: each is the weight of all maps drained by j. *)
Lemma tree_balance j : \sum_i tree_weight p i * p i j = tree_weight p j * \sum_x p j x.
Proof.
transitivity (\sum_(g | all_reach g j) \prod_v p v (g v)).
  under eq_bigr do rewrite tree_plus_edge.
  rewrite (exchange_big_dep predT) //= [RHS]big_mkcond; apply: eq_bigr => g _.
  by rewrite sumr_const -sum1_card one_predecessor mulrb.
rewrite mulr_sumr (partition_big (fun g => g j) predT) //=.
by apply: eq_bigr => x _; rewrite tree_plus_edge.
Qed.
End Maps.

Theorem tree_theorem_holds : tree_theorem.
Proof. by move=> K N p row_sum j; rewrite tree_balance row_sum mulr1. Qed.

(* A digraph in which every state reaches r has a tree rooted at r: one of shortest paths. *)
Lemma spanning_tree N (G : rel 'I_N) r : (forall v, connect G v r) ->
  exists2 T, arborescence r T & forall v, v != r -> G v (T v).
Proof.
move=> reaches.
pose within := fix within m v :=
  if m is m.+1 then [exists u, G v u && within m u] else v == r.
have some_length v : exists m, within m v.
  have /connectP[xs is_path ends] := reaches v; exists (size xs).
  elim: xs v is_path ends => [v _ /= ->|y ys IH v /= /andP[edge is_path] ends] //.
  by apply/existsP; exists y; rewrite edge IH.
pose distance v := ex_minn (some_length v).
have /fin_all_exists[T nearer] v :
    exists u, if v == r then u = r else G v u /\ (distance u < distance v)%N.
  case: eqP => [|v_neq_r]; first by exists r.
  rewrite {2}/distance; case: ex_minnP => -[/eqP //|m /existsP[u /andP[edge u_within]] _].
  by exists u; split=> //; rewrite /distance; case: ex_minnP => l _; apply.
exists (finfun T) => [|v /negPf v_neq_r]; last by have := nearer v; rewrite ffunE v_neq_r => -[].
apply/andP; split; first by have := nearer r; rewrite ffunE eqxx => ->.
apply/forallP => v; have [m] := ubnP (distance v); elim: m v => // m IH v v_lt.
have := nearer v; case: eqP => [->|_ [_ closer]] //.
by apply: connect_trans (fconnect1 _ _) (IH _ _); rewrite ffunE (leq_trans closer).
Qed.

Section Formula.
Variables (R : realFieldType) (N : nat) (P : kernel R N).
Hypothesis P_stochastic : stochastic P.
Hypothesis P_connected : forall i j, connect [rel x y | 0 < P x y] i j.
Local Notation w := (tree_weight P).

Lemma tree_weight_gt0 r : 0 < w r.
Proof.
have [T is_tree edges_gt0] := spanning_tree (P_connected^~ r).
apply: (sum_gt0 _ is_tree); last exact: prodr_gt0.
by move=> f; apply: prodr_ge0 => v _; apply: (P_stochastic v).1.
Qed.

Lemma total_weight_gt0 (s : 'I_N) : 0 < \sum_j w j.
Proof. by apply: (sum_gt0 (i := s)) => // [j|]; rewrite ?ltW ?tree_weight_gt0. Qed.

Lemma stationary_trees pi : stationary P pi -> forall i, pi i = w i / \sum_j w j.
Proof.
case=> -[_ total] pi_fixed i.
case: (@arg_minP _ _ _ i predT (fun v => pi v / w v) isT) => r _ least_ratio.
set c := pi r / w r in least_ratio.
have proportional v : pi v = w v * c.
  apply/subr0_eq/(@invariant_zero _ _ _ P_stochastic P_connected (fun v => pi v - w v * c) r).
  - by move=> x; rewrite subr_ge0 -ler_pdivl_mull ?tree_weight_gt0 // mulrC least_ratio.
  - move=> x; under eq_bigr do rewrite mulrBl mulrAC.
    by rewrite sumrB pi_fixed -mulr_suml tree_balance (P_stochastic x).2 mulr1.
  by rewrite mulrC divfK ?subrr // lt0r_neq0 ?tree_weight_gt0.
rewrite proportional; congr (_ * _); apply/esym/mulr1_eq.
by rewrite mulr_suml -total; apply: eq_bigr => v _; rewrite proportional.
Qed.
End Formula.

Theorem tree_formula_holds : tree_formula.
Proof. by move=> R N P pi P_stochastic P_connected; apply: stationary_trees. Qed.
