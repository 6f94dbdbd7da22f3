(* The matrix-tree theorem: w_r is the minor of the Laplacian without row and column r.

   Row i of the Laplacian is the sum over x of p_ix (e_i - e_x), where e_i is a unit row. Replace
   row r by e_r, so that the minor becomes the whole determinant. A determinant is linear in each
   row, so it expands into a sum over the maps f that choose an x for each i: the weight of f,
   times the determinant of the matrix with rows e_i - e_f(i).

   That determinant is 1 if f is a tree: a permutation that contributes must move states along
   the edges of f, and there is no cycle to move them round. Otherwise it is 0: the matrix kills
   the indicator of the states that never reach r. *)
From mathcomp Require Import all_ssreflect fingroup perm ssralg matrix.
From Polycheck Require Import Statement TreeTheorem.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import GRing.Theory.
Local Open Scope ring_scope.

Section MatrixTree.
Variables (K : comRingType) (N : nat) (r : 'I_N).
Implicit Type f : {ffun 'I_N -> 'I_N}.

(* Entry j of the row e_i - e_x, or of e_r if i is the root. *)
Let edge_row (i x j : 'I_N) : K := (i == j)%:R - ((i != r) && (x == j))%:R.
Let map_matrix f := \matrix_(i, j) edge_row i (f i) j.

Let pick_entry (F : 'I_N -> K) i : \sum_j (i == j)%:R * F j = F i.
Proof.
rewrite (bigD1 i) //= eqxx mul1r big1 ?addr0 // => j.
by rewrite eq_sym => /negPf->; rewrite mul0r.
Qed.

Lemma det_tree f : all_reach f r -> \det (map_matrix f) = 1.
Proof.
move=> /forallP reaches.
have diagonal i : map_matrix f i i = 1.
  rewrite mxE /edge_row eqxx; case: andP => [[i_neq_r /eqP loop]|]; last by rewrite subr0.
  by case/eqP: i_neq_r; rewrite -(iter_findex (reaches i)) iter_fix.
have only_identity (q : 'S_N) : \prod_i map_matrix f i (q i) != 0 -> q = 1%g.
  move=> contributes; have follows u : q u != u -> (u != r) && (f u == q u).
    move=> moved; apply: contraNT contributes => /negPf no_edge.
    by rewrite (bigD1 u) //= mxE /edge_row no_edge (eq_sym u) (negPf moved) subrr mul0r.
  apply/permP => i; rewrite perm1; move: i (reaches i).
  apply: reach_ind => [|u _ parent_fixed]; apply/eqP/contraT => /[dup] moved /follows.
    by rewrite eqxx.
  case/andP=> _ /eqP to_parent; move: parent_fixed moved.
  by rewrite to_parent => /perm_inj->; rewrite eqxx.
rewrite /determinant (bigD1 1%g) //= odd_perm1 mul1r big1 => [|i _]; last by rewrite perm1.
rewrite big1 ?addr0 // => q; apply: contraNeq => term_neq0; apply/eqP/only_identity.
by apply: contraNneq term_neq0 => ->; rewrite mulr0.
Qed.

Lemma det_not_tree f : ~~ all_reach f r -> \det (map_matrix f) = 0.
Proof.
case/forallPn=> v v_lost; pose lost : 'cV[K]_N := \col_u (~~ fconnect f u r)%:R.
have killed : map_matrix f *m lost = 0.
  apply/colP => i; rewrite !mxE; under eq_bigr do rewrite !mxE mulrBl.
  rewrite sumrB pick_entry; have [->|i_neq_r] /= := eqVneq i r.
    by rewrite connect0 big1 ?subrr // => j _; rewrite mul0r.
  by rewrite pick_entry [fconnect f i r]fconnect_eqVf (negPf i_neq_r) subrr.
have /colP/(_ v) := congr1 (mulmx (\adj (map_matrix f))) killed.
by rewrite mulmxA mul_adj_mx mul_scalar_mx mulmx0 !mxE v_lost mulr1.
Qed.

Variable p : 'I_N -> 'I_N -> K.

(* The weights with the root made absorbing; and the Laplacian with e_r for its row r. *)
Let absorbed i x := if i == r then (r == x)%:R else p i x.
Let L := \matrix_(i, j) \sum_x absorbed i x * edge_row i x j.

Lemma minor_is_det : \det (row' r (col' r (laplacian p))) = \det L.
Proof.
have -> : row' r (col' r (laplacian p)) = row' r (col' r L).
  apply/matrixP => i j; rewrite !mxE /absorbed /edge_row lift_eqF /=.
  move: (lift r i) (lift r j) => u v.
  under [RHS]eq_bigr => x _ do rewrite mulrBr [_ * (x == v)%:R]mulrC (eq_sym x).
  rewrite sumrB pick_entry -mulr_suml; have [->|_] := eqVneq u v; last by rewrite mulr0 sub0r.
  by rewrite mulr1 [in RHS](bigD1 v) //= addrC addKr.
rewrite (expand_det_row L r).
under eq_bigr do rewrite mxE /absorbed eqxx pick_entry /edge_row eqxx subr0.
by rewrite pick_entry /cofactor -signr_odd addnn odd_double mul1r.
Qed.

Lemma det_multilinear :
  \det L = \sum_(f : {ffun _}) (\prod_i absorbed i (f i)) * \det (map_matrix f).
Proof.
symmetry; under eq_bigr do rewrite mulr_sumr; rewrite exchange_big; apply: eq_bigr => q _.
under [in RHS]eq_bigr do rewrite mxE.
rewrite bigA_distr_bigA mulr_sumr; apply: eq_bigr => f _.
by rewrite mulrCA -big_split; congr (_ * _); apply: eq_bigr => i _; rewrite mxE.
Qed.

Lemma only_trees_count :
  \sum_(f : {ffun _}) (\prod_i absorbed i (f i)) * \det (map_matrix f) = tree_weight p r.
Proof.
rewrite [RHS]big_mkcond; apply: eq_bigr => f _; rewrite /arborescence -/(all_reach f r).
have [/det_tree->|/det_not_tree->] := boolP (all_reach f r); last by rewrite andbF mulr0.
rewrite mulr1 (bigD1 r) //= {1}/absorbed eqxx (eq_sym r) andbT.
case: (f r == r); rewrite ?mul0r // mul1r.
by apply: eq_bigr => i /negPf i_neq_r; rewrite /absorbed i_neq_r.
Qed.
End MatrixTree.

Theorem matrix_tree_holds : matrix_tree.
Proof. by move=> K N p r; rewrite minor_is_det det_multilinear only_trees_count. Qed.
