(* Theorem 5.1: fewer than N copies are not enough.

   This is the paper's route. An exact rule that can stop satisfies three equations (Lemma 5.2),
   and those need at least N copies (Lemma 5.3).

     Eq59.v     exactness, the tree theorem and Proposition A.1 give f_l = w_l f
     Eq510.v    the collapse to alpha, beta and gamma
     Eq512.v    w_1 and w_2 in those variables
     Lemma52.v  lowest terms in alpha, in beta, and in gamma
     Eq55.v     exits from the start and entries to it nearly balance
     Lemma53.v  the chain of inequalities

   AsStated.v carries the result over to the algorithms of section 3.2. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement Trajectories Lemma52 Lemma53.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Theorem theorem_5_1_holds : theorem_5_1.
Proof.
move=> R N M k s phi N_ge2 M_lt_N phi_ge0 phi_exact.
have [j j_neq_s] := other_state s N_ge2.
apply: never_stopsP => // l z phi_gt0.
have stops : ~ never_stops phi by move=> phi_eq0; rewrite phi_eq0 ltxx in phi_gt0.
have equations : eqs_5_14_16_18 s j phi := lemma_5_2_holds j_neq_s phi_ge0 phi_exact stops.
have N_le_M : (N <= M)%N := lemma_5_3_holds equations.
by rewrite leqNgt M_lt_N in N_le_M.
Qed.
