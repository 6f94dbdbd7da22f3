(* The tree weight w_r as a polynomial, with one variable for each ordered pair of states.

   At the point where p_(v, f(v)) = 1 for a map f, and every other variable is 0, w_r is 1 if f
   is a tree rooted at r, and 0 if not. So it is not the zero polynomial. It has no variable from
   the diagonal, and none from the root's row. *)
From mathcomp Require Import all_ssreflect ssralg matrix.
From SsrMultinomials Require Import mpoly.
From Polycheck Require Import Statement.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import GRing.Theory.
Local Open Scope ring_scope.

Lemma no_loop N r (T : {ffun 'I_N -> 'I_N}) v : arborescence r T -> v != r -> v != T v.
Proof.
case/andP=> _ /forallP/(_ v)/iter_findex reaches; apply: contra_neq => loop.
by rewrite -reaches iter_fix.
Qed.

(* Substitution commutes with w_r, whatever it does on the diagonal. *)
Lemma tree_weight_map (K L : comRingType) (g : {rmorphism K -> L}) N (p : 'I_N -> _) q r :
  (forall u v, u != v -> g (p u v) = q u v) -> g (tree_weight p r) = tree_weight q r.
Proof.
move=> off_diagonal; rewrite rmorph_sum; apply: eq_bigr => T is_tree; rewrite rmorph_prod.
by apply: eq_bigr => v /(no_loop is_tree)/off_diagonal.
Qed.

Section Pairs.
Variable N : nat.

(* The variable numbered x is p_ij, with i = src x and j = dst x. *)
Definition src x : 'I_N := mxvec (\matrix_(i < N, j < N) i) ord0 x.
Definition dst x : 'I_N := mxvec (\matrix_(i < N, j < N) j) ord0 x.
Lemma srcE i j : src (mxvec_index i j) = i. Proof. by rewrite /src mxvecE mxE. Qed.
Lemma dstE i j : dst (mxvec_index i j) = j. Proof. by rewrite /dst mxvecE mxE. Qed.
End Pairs.

Section TreePolynomial.
Variables (F : fieldType) (N : nat) (r : 'I_N).
Implicit Type f : {ffun 'I_N -> 'I_N}.

Definition tree_poly : {mpoly F[N * N]} := tree_weight (fun i j => 'X_(mxvec_index i j)) r.
Definition point (f : 'I_N -> 'I_N) x : F := (f (src x) == dst x)%:R.

Lemma tree_poly_point f : f r = r -> tree_poly.@[point f] = (arborescence r f)%:R.
Proof.
move=> f_root; rewrite rmorph_sum big_mkcond (bigD1 f) //= [X in _ + X]big1 ?addr0 => [|T].
  case: ifP => // _; rewrite rmorph_prod big1 // => v _.
  by rewrite /= mevalXU /point srcE dstE eqxx.
case: ifP => // /andP[/eqP T_root _]; apply: contraNeq.
rewrite rmorph_prod => /prodf_neq0 edges_present.
apply/eqP/ffunP => v; have [->|/edges_present] := eqVneq v r; first by rewrite T_root.
by rewrite /= mevalXU /point srcE dstE; case: (f v =P T v) => // _; rewrite eqxx.
Qed.

(* A map that reaches r in two steps from everywhere is a tree. *)
Lemma tree_poly_shallow f : f r = r -> (forall v, f (f v) = r) -> tree_poly.@[point f] != 0.
Proof.
move=> f_root two_steps; suff is_tree : arborescence r f.
  by rewrite tree_poly_point // is_tree oner_neq0.
rewrite /arborescence f_root eqxx; apply/forallP => v.
by rewrite -(two_steps v) (fconnect_iter f 2).
Qed.

Lemma tree_poly_neq0 : tree_poly != 0.
Proof.
have star : tree_poly.@[point [ffun=> r]] != 0.
  by apply: tree_poly_shallow => [|v]; rewrite ffunE.
by apply: contraNneq star => ->; rewrite meval0.
Qed.

Lemma root_row_absent m v : m \in msupp tree_poly -> m (mxvec_index r v) = 0%N.
Proof.
case/msupp_sum_le/flattenP=> _ /mapP[T _ ->]; rewrite mprodXE msuppX inE => /eqP->.
rewrite mnm_sumE big1 // => u u_neq_r; rewrite mnm1E; case: eqP => // /(congr1 (@src N)).
by rewrite !srcE => /eqP; rewrite (negPf u_neq_r).
Qed.
End TreePolynomial.
