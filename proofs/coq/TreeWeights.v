(* Arborescences as maps, and their weights w(T): small facts that the samplers' proofs share. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement.
From Polycheck Require Import Sums TreeTheorem Averages Walks.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Maps.
Variable N : nat.
Implicit Types (T f : {ffun 'I_N -> 'I_N}) (r v : 'I_N).

Lemma putE V (A : {ffun 'I_N -> V}) i a v : put A i a v = if v == i then a else A v.
Proof. exact: ffunE. Qed.

Lemma put_at V (A : {ffun 'I_N -> V}) i a : put A i a i = a.
Proof. by rewrite putE eqxx. Qed.

Lemma put_twice V (A : {ffun 'I_N -> V}) i a b : put (put A i a) i b = put A i b.
Proof. by apply/ffunP => v; rewrite !putE; case: eqP. Qed.

Lemma put_same V (A : {ffun 'I_N -> V}) i : put A i (A i) = A.
Proof. by apply/ffunP => v; rewrite putE; case: eqP => // ->. Qed.

(* Induction along the arrows from j. *)
Lemma orbit_ind f j (Q : pred 'I_N) :
  Q j -> (forall v, fconnect f j v -> Q v -> Q (f v)) -> forall v, fconnect f j v -> Q v.
Proof.
move=> Qj Q_next v /iter_findex<-; elim: (findex _ _ _) => //= n.
exact/Q_next/fconnect_iter.
Qed.

Lemma root_fixed T r : arborescence r T -> T r = r.
Proof. by case/andP=> /eqP. Qed.

Lemma reaches_root T r v : arborescence r T -> fconnect T v r.
Proof. by case/andP=> _ /forallP. Qed.

Lemma root_unique T r v : arborescence r T -> T v = v -> v = r.
Proof. by move=> /(reaches_root v)/iter_findex<- fixed; rewrite iter_fix. Qed.

Lemma is_root T r v : arborescence r T -> (T v == v) = (v == r).
Proof. by move=> tree; apply/eqP/eqP => [/(root_unique tree)|->] //; apply: root_fixed. Qed.

Lemma arborescence_root T r v : arborescence r T -> arborescence v T = (v == r).
Proof. by move=> tree; apply/idP/eqP => [/root_fixed/(root_unique tree)|->]. Qed.

End Maps.

Section Weights.
Variables (R : realFieldType) (N : nat) (P : kernel R N).
Implicit Type T : {ffun 'I_N -> 'I_N}.

Lemma weightE r T : arborescence r T -> weight P T = \prod_(v | v != r) P v (T v).
Proof. by move=> tree; rewrite /weight (big_pred1 r) // => v; apply: arborescence_root. Qed.

Lemma weight_no_tree T : ~~ [exists r, arborescence r T] -> weight P T = 0.
Proof. by move=> /existsPn none; rewrite /weight big_pred0 // => r; apply/negbTE. Qed.

Lemma weight_rooted r : \sum_(T | arborescence r T) weight P T = tree_weight P r.
Proof. by apply: eq_bigr => T /weightE. Qed.

Lemma weight_total : \sum_T weight P T = \sum_r tree_weight P r.
Proof. exact: (exchange_big_dep predT). Qed.

Hypothesis P_irreducible : irreducible P.

Lemma some_tree (r : 'I_N) : exists T, 0 < weight P T.
Proof.
by case: P_irreducible => *; apply: positive_term; rewrite weight_total (total_weight_gt0 _ _ r).
Qed.

(* A possible step from every state, such that these steps lead all states to r. *)
Lemma guide r : exists D : {ffun 'I_N -> 'I_N}, all_reach D r /\ forall v, 0 < P v (D v).
Proof.
have [T /andP[_ reach] edges] := spanning_tree (P_irreducible.2^~ r).
have [u ru] := successor P_irreducible.1 r; exists (redirect T r u).
by rewrite all_reach_redirect; split=> // v; rewrite ffunE; case: eqVneq => [->|/edges].
Qed.

End Weights.
