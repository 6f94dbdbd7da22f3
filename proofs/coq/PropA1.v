(* Proposition A.1: a polynomial F that vanishes on a product of simplices is zero.

   The paper's induction needs continuity, so we substitute instead, after Kronecker. Let D exceed
   every exponent in F, and put t^(D^v) for the variable x_v. Distinct monomials become distinct
   powers of t, because their exponents are the digits of that power in base D. So the result is
   a polynomial q(t) with the coefficients of F. For t = 1/(K+1), 1/(K+2), ... the point lies in
   the region. Hence q has infinitely many roots, and is zero. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum poly.
From SsrMultinomials Require Import mpoly.
From Polycheck Require Import Statement Digits.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Kronecker.
Variables (C : numFieldType) (K : nat) (F : {mpoly C[K]}).

Let D := (msize F).+1.
Let power (m : 'X_{1..K}) := (\sum_(v < K) m v * D ^ v)%N.
Definition kronecker_point (t : C) (v : 'I_K) := t ^+ (D ^ v).
Definition kronecker : {poly C} := \sum_(m <- msupp F) F@_m *: 'X^(power m).

Lemma kronecker_value t : kronecker.[t] = F.@[kronecker_point t].
Proof.
rewrite horner_sum mevalE; apply: eq_bigr => m _; rewrite hornerZ hornerXn -prodrXr.
by congr (_ * _); apply: eq_bigr => v _; rewrite mulnC exprM.
Qed.

Lemma kronecker_coef m : m \in msupp F -> kronecker`_(power m) = F@_m.
Proof.
have digit l v : l \in msupp F -> (l v < D)%N.
  by move/msize_mdeg_lt/ltnW; apply: leq_trans; rewrite mdegE (bigD1 v) // leq_addr.
move=> m_in; rewrite coef_sum (bigD1_seq m) ?msupp_uniq //= coefZ coefXn eqxx mulr1.
rewrite big_seq_cond big1 ?addr0 // => l /andP[l_in l_neq_m]; rewrite coefZ coefXn.
case: eqP => [/digits_inj same_digits|]; last by rewrite mulr0.
by case/eqP: l_neq_m; apply/esym/mnmP/same_digits => v; apply: digit.
Qed.

Lemma kronecker_eq0 : kronecker = 0 -> F = 0.
Proof.
move=> q_eq0; apply/mpolyP => m; rewrite mcoeff0.
by have [/kronecker_coef<-|/memN_msupp_eq0 //] := boolP (m \in msupp F); rewrite q_eq0 coef0.
Qed.

(* Each coordinate is at most t, so no set of them sums to more than K t. *)
Lemma kronecker_in_region (row : pred 'I_K) i :
  \sum_(v | row v) kronecker_point (K + i).+1%:R^-1 v <= 1.
Proof.
set t := _^-1; have t_ge0 : 0 <= t by rewrite invr_ge0 ler0n.
have t_le1 : t <= 1 by rewrite invf_le1 ?ltr0n // ler1n.
apply: (@le_trans _ _ (\sum_(v < K) t)).
  rewrite big_mkcond /=; apply: ler_sum => v _; case: ifP => // _.
  by rewrite ler_iexpr ?expn_gt0.
rewrite sumr_const card_ord -mulr_natl ler_pdivr_mulr ?ltr0n //.
by rewrite mul1r ler_nat -addnS leq_addr.
Qed.
End Kronecker.

Theorem proposition_A_1_holds : proposition_A_1.
Proof.
move=> C K n row_of F vanishes; apply: kronecker_eq0.
pose t i : C := (K + i).+1%:R^-1.
have t_inj : injective t by move=> i j /invr_inj/eqP; rewrite eqr_nat eqSS eqn_add2l => /eqP.
have t_root i : root (kronecker F) (t i).
  rewrite rootE kronecker_value vanishes // => [v|row]; last exact: kronecker_in_region.
  by rewrite exprn_ge0 // invr_ge0 ler0n.
apply: (@roots_geq_poly_eq0 _ _ (mkseq t (size (kronecker F)))).
- by apply/allP => _ /mapP[i _ ->].
- exact: mkseq_uniq.
by rewrite size_mkseq.
Qed.
