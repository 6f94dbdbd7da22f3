(* Small facts about finite sums, which every part of the development uses. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Sums.
Variable R : realFieldType.

(* A sum of non-negative terms is at least each of them. *)
Lemma term_le (I : finType) (p : pred I) (F : I -> R) i :
  (forall j, 0 <= F j) -> p i -> F i <= \sum_(j | p j) F j.
Proof. by move=> F_ge0 p_i; rewrite (bigD1 i) //= ler_addl sumr_ge0. Qed.

(* So it is positive if one of them is. *)
Lemma sum_gt0 (I : finType) (p : pred I) (F : I -> R) i :
  (forall j, 0 <= F j) -> p i -> 0 < F i -> 0 < \sum_(j | p j) F j.
Proof. by move=> F_ge0 p_i /lt_le_trans; apply; apply: term_le. Qed.

(* At most N terms, each at most b, sum to at most N b. *)
Lemma sum_le N (p : pred 'I_N) (F : 'I_N -> R) b :
  0 <= b -> (forall i, p i -> F i <= b) -> \sum_(i | p i) F i <= N%:R * b.
Proof.
move=> b_ge0 F_le; rewrite mulr_natl -[N in b *+ N]card_ord -sumr_const big_mkcond /=.
by apply: ler_sum => i _; case: ifP => // /F_le.
Qed.

(* The mean of F under the point mass at x. *)
Lemma sum_dirac (I : finType) (x : I) (F : I -> R) : \sum_y (y == x)%:R * F y = F x.
Proof.
rewrite (bigD1 x) //= eqxx mul1r big1 ?addr0 // => y /negPf->.
exact: mul0r.
Qed.
End Sums.
