(* Equations (5.12) and (5.13): the tree weights in alpha, beta and gamma.

   Write d for beta + (N - 1) gamma. Without s, the Laplacian is d I - gamma J, where J is all
   ones. In a basis that begins with the constant vector it is triangular, with diagonal
   beta, d, ..., d. The matrix-tree theorem then gives w_1 = beta d^(N-2).

   For any other state l, the balance of flows at l reads w_1 alpha + (w_2 + ... + w_N) gamma =
   w_l d. So those w_l are equal, and then w_1 alpha = w_l beta, which gives w_l = alpha d^(N-2).
   This cancels d and beta, so we argue with polynomials over the integers and then substitute. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ssrint matrix.
From SsrMultinomials Require Import mpoly.
From Polycheck Require Import Statement PaperStatement.
From Polycheck Require Import Trajectories TreeTheorem TreePolynomial MatrixTree.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Determinant.
Variables (K : comRingType) (n : nat) (b c : K).
Let d := b + c *+ n.+1.

Lemma abc_minor (s : 'I_n.+2) a :
  row' s (col' s (laplacian (abc s a b c))) = d%:M + const_mx (- c) :> 'M_(1 + n).
Proof.
apply/matrixP => i j; rewrite !mxE (inj_eq (@lift_inj _ s)) /abc !lift_eqF.
case: eqP => _; last by rewrite add0r.
apply: (addrI c); rewrite [RHS]addrC subrK /d -[n.+1 in RHS]card_ord -sumr_const.
transitivity (\sum_l if l == s then b else c); first by rewrite [RHS](bigD1 (lift s i)) ?lift_eqF.
by rewrite (bigD1_ord s) //= eqxx; congr (_ + _); apply: eq_bigr => l _; rewrite lift_eqF.
Qed.

Lemma det_scalar_less_const : \det (d%:M + const_mx (- c) : 'M_(1 + n)) = b * d ^+ n.
Proof.
pose basis : 'M[K]_(1 + n) := block_mx 1%:M 0 (const_mx 1) 1%:M.
pose triangular : 'M[K]_(1 + n) := block_mx b%:M (const_mx (- c)) 0 d%:M.
have row_sum : d - c - c *+ n = b by rewrite -addrA -opprD -mulrS addrK.
have similar : (d%:M + const_mx (- c)) *m basis = basis *m triangular.
  rewrite (scalar_mx_block 1 n) -(block_mx_const 1 n 1 n) add_block_mx !mulmx_block.
  rewrite !(mulmx1, mul1mx, mulmx0, mul0mx, add0r, addr0) mulmxDl mul_scalar_mx mul_mx_scalar.
  congr block_mx; apply/matrixP => i j; rewrite !mxE; under eq_bigr do rewrite !mxE.
  - by rewrite sumr_const card_ord !ord1 eqxx mulr1 mulNrn.
  - by rewrite sumr_const card_ord !mulr1 mulNrn addrA [- c + d]addrC.
  by rewrite sumr_const card_ord mul1r addrC.
move/(congr1 determinant): similar.
by rewrite !det_mulmx det_lblock det_ublock !det1 !det_scalar !mulr1 mul1r.
Qed.
End Determinant.

Theorem eq_5_12_holds : eq_5_12.
Proof.
move=> K [|[|n]] // s a b c _.
by rewrite matrix_tree_holds abc_minor det_scalar_less_const !subSS !subn0.
Qed.

Lemma eq_5_13_by_cancelling (K : idomainType) N (s j : 'I_N) (a b c : K) :
  j != s -> (forall m, b + c *+ m != 0) ->
  tree_weight (abc s a b c) j = a * (b + c *+ (N - 1)) ^+ (N - 2).
Proof.
move=> j_neq_s cancels; set d := b + _; pose w := tree_weight (abc s a b c).
have others (x : K) : \sum_(i | i != s) x = x *+ (N - 1).
  by rewrite sumr_const cardC1 card_ord subn1.
have balance l : l != s -> w s * a + (\sum_(i | i != s) w i) * c = w l * d.
  move=> /negPf l_neq_s; have := tree_balance (abc s a b c) l.
  rewrite -/w (bigD1 s) // [in RHS](bigD1 s) //= /abc eqxx l_neq_s.
  rewrite (eq_bigr (fun i => w i * c)) => [|i /negPf-> //].
  rewrite [X in b + X](eq_bigr (fun=> c)) => [|i /negPf-> //].
  by rewrite others -mulr_suml.
have alike l : l != s -> w l = w j.
  by move=> l_neq_s; apply: (mulIf (cancels (N - 1)%N)); rewrite -!balance.
have across : w s * a = w j * b.
  have := balance j j_neq_s.
  by rewrite (eq_bigr _ alike) others mulrDr mulrnAl mulrnAr => /addIr.
apply: (mulIf (cancels 0%N)); rewrite addr0 -across /w eq_5_12_holds ?(two_states j_neq_s) //.
by rewrite mulrC -/d [b * _]mulrC mulrA.
Qed.

Theorem eq_5_13_holds : eq_5_13.
Proof.
move=> K N s j a b c j_neq_s; pose X i : {mpoly int[3]} := 'X_(inord i).
pose subst := [rmorphism of mmap intr (fun i : 'I_3 => [:: a; b; c]`_i)].
have subst_var i : (i < 3)%N -> subst (X i) = [:: a; b; c]`_i.
  by move=> i_lt3; rewrite /= mmapX mmap1U inordK.
rewrite -(@tree_weight_map _ _ subst _ (abc s (X 0%N) (X 1%N) (X 2%N))) => [|u v _]; last first.
  by rewrite /abc 2!(fun_if subst) !subst_var.
rewrite eq_5_13_by_cancelling // => [|m].
  by rewrite rmorphM rmorphX rmorphD rmorphMn !subst_var.
apply/eqP => /(congr1 (meval (fun=> 1)))/eqP.
by rewrite mevalD mevalMn !mevalXU meval0 -mulrS pnatr_eq0.
Qed.
