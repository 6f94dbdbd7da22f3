(* Lemma 5.3: the equations (5.14), (5.16) and (5.18) need at least N copies.

   The terms of (5.14) are positive near beta = 0, so the lowest cannot cancel: some x in X''_1
   has n_{+1}(x) >= m_1(beta) + N - 2. Let x2 attain m_2(beta). Then, as in the paper,

     n_{1+}(x) >= n_{+1}(x)                   by (5.5)
               >= n_{+1}(x2) + N - 1          by (5.18)
               >= n_{1+}(x2) - M + N - 1      by (5.5)
                = n_{1+}(x) + N - M           by (5.16),

   so that M >= N. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum poly zify.
From Polycheck Require Import Statement PaperStatement Eq55 LowestTerms.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Lemma many_entries R N M k s (phi : weights R N M k) x1 (r : {poly R}) :
  x1 \in least (n_in s) (X' s phi s) ->
  \sum_(z in X'' s phi) phi s z *: ('X ^+ (n_in s z - n_in s x1) * (1 - 'X) ^+ n_hold s z)
    = 'X ^+ (N - 2) * r ->
  exists2 x, x \in X' s phi s & (n_in s x1 + (N - 2) <= n_in s x)%N.
Proof.
move=> x1_attains eq_5_14.
have [y /(least_exists (n_in s))[x x_least]] := least_exists (n_far s) (least_sub x1_attains).
exists x; first exact: least_sub (least_sub x_least).
pose q z := phi s z *: (1 - 'X) ^+ n_hold s z.
have [z /least_sub/X'_gt0|a low] := lowest_positive_sum (q := q) x_least.
  by rewrite hornerZ horner_exp !hornerE subr0 expr1n mulr1.
apply: (lowest_highest_power (q := r) low).
rewrite exprD -mulrA -eq_5_14 mulr_sumr; apply: eq_bigr => z /least_sub z_in.
by rewrite -!scalerAr mulrA -exprD subnKC // (least_min x1_attains).
Qed.

Theorem lemma_5_3_holds : lemma_5_3.
Proof.
move=> R N M k s j phi [x1 [x2 [x1_attains _ eq_5_16 eq_5_18 [r eq_5_14]]]].
have [x x_in enters_often] := many_entries x1_attains eq_5_14.
have same_exits : n_out s x = n_out s x1 := least_eq x_in (least_sub x1_attains).
move: (eq_5_5_holds s x) (eq_5_5_holds s x2) enters_often same_exits eq_5_16 eq_5_18.
by clear; lia.
Qed.
