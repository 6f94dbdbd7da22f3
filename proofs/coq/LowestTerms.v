(* The paper's "highest-power observation", which Lemmas 5.2 and 5.3 use throughout.

   Say that p has order m and lowest coefficient a if p = X^m (a + X ...) with a not 0. Both are
   determined by p. Under products, orders add and lowest coefficients multiply. A sum of terms
   X^n(z) q_z has for its order the least n(z), provided that the q_z(0) at which n is least do
   not cancel; and they cannot cancel if they are positive. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum poly.
From Polycheck Require Import Statement PaperStatement.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Order.
Variable K : idomainType.
Implicit Types (p q : {poly K}) (a b : K).

Definition lowest p m a := a != 0 /\ exists2 rest, p = 'X ^+ m * rest & rest.[0] = a.

Lemma lowest_coef p m a : lowest p m a -> p`_m = a.
Proof. by case=> _ [rest -> <-]; rewrite coefXnM ltnn subnn horner_coef0. Qed.

Lemma lowest_neq0 p m a : lowest p m a -> p != 0.
Proof. by move=> low; apply: contra_neq low.1 => p_eq0; rewrite -(lowest_coef low) p_eq0 coef0. Qed.

Lemma lowest_exists p : p != 0 -> exists m a, lowest p m a.
Proof.
move=> p_neq0; have [m [rest]] := multiplicity_XsubC p 0; rewrite p_neq0 subr0 mulrC => no_root pE.
by exists m, rest.[0]; split=> //; exists rest.
Qed.

(* No higher power of X divides p. *)
Lemma lowest_highest_power p q m n a : lowest p m a -> p = 'X ^+ n * q -> (n <= m)%N.
Proof.
move=> low pE; have := low.1; rewrite -(lowest_coef low) pE coefXnM.
by case: ltnP; rewrite ?eqxx.
Qed.

Lemma lowest_unique p m n a b : lowest p m a -> lowest p n b -> m = n /\ a = b.
Proof.
move=> low1 low2; suff m_eq_n : m = n by rewrite -(lowest_coef low1) -(lowest_coef low2) m_eq_n.
have [[_ [q1 pE1 _]] [_ [q2 pE2 _]]] := (low1, low2).
by apply/eqP; rewrite eqn_leq (lowest_highest_power low1 pE2) (lowest_highest_power low2 pE1).
Qed.

Lemma lowestM p q m n a b : lowest p m a -> lowest q n b -> lowest (p * q) (m + n) (a * b).
Proof.
case=> a_neq0 [p' -> aE] [b_neq0 [q' -> bE]]; split; first exact: mulf_neq0.
by exists (p' * q'); rewrite ?hornerM ?aE ?bE // exprD mulrACA.
Qed.

Lemma lowest0 p : p.[0] != 0 -> lowest p 0 p.[0].
Proof. by split=> //; exists p; rewrite ?mul1r. Qed.

Lemma lowestC a : a != 0 -> lowest a%:P 0 a.
Proof. by have := @lowest0 a%:P; rewrite hornerC. Qed.

Lemma lowestXn m : lowest ('X ^+ m) m 1.
Proof. by split; [exact: oner_neq0 | exists 1; rewrite ?mulr1 ?hornerC]. Qed.
End Order.

Section Least.
Variables (N M k : nat) (n : trajectory N M k -> nat) (A : {set trajectory N M k}).

Lemma least_exists z : z \in A -> exists x, x \in least n A.
Proof.
case/(arg_minnP n)=> x x_in minimal; exists x.
by rewrite inE; apply/andP; split=> //; apply/forall_inP.
Qed.

Lemma least_sub x : x \in least n A -> x \in A.
Proof. by rewrite inE => /andP[]. Qed.

Lemma least_min x y : x \in least n A -> y \in A -> (n x <= n y)%N.
Proof. by rewrite inE => /andP[_ /forall_inP]; apply. Qed.

Lemma least_eq x y : x \in least n A -> y \in least n A -> n x = n y.
Proof.
move=> x_least y_least; apply/eqP.
by rewrite eqn_leq !least_min ?(least_sub x_least) ?(least_sub y_least).
Qed.

Lemma lowest_sum (K : idomainType) x (q : _ -> {poly K}) :
  x \in least n A -> \sum_(z in least n A) (q z).[0] != 0 ->
  lowest (\sum_(z in A) 'X ^+ n z * q z) (n x) (\sum_(z in least n A) (q z).[0]).
Proof.
move=> x_least no_cancelling; split=> //; exists (\sum_(z in A) 'X ^+ (n z - n x) * q z).
  by rewrite mulr_sumr; apply: eq_bigr => z z_in; rewrite mulrA -exprD subnKC ?least_min.
rewrite horner_sum big_mkcond [RHS]big_mkcond; apply: eq_bigr => z _.
rewrite hornerM hornerXn expr0n subn_eq0; have [z_least|not_least] := boolP (z \in least n A).
  by rewrite (least_sub z_least) (least_eq z_least x_least) leqnn mul1r.
case: ifP => // z_in; case: leqP => [z_le_x|]; last by rewrite mul0r.
case/negP: not_least; rewrite inE z_in; apply/forall_inP => y /(least_min x_least).
exact: leq_trans.
Qed.

Lemma lowest_positive_sum (R : realFieldType) x (q : _ -> {poly R}) :
  x \in least n A -> (forall z, z \in A -> 0 < (q z).[0]) ->
  exists a, lowest (\sum_(z in A) 'X ^+ n z * q z) (n x) a.
Proof.
move=> x_least q_gt0; eexists; apply: (lowest_sum x_least).
rewrite lt0r_neq0 // (bigD1 x) //= ltr_paddr ?q_gt0 ?(least_sub x_least) //.
by apply: sumr_ge0 => z /andP[/least_sub/q_gt0/ltW].
Qed.
End Least.

Lemma X'_gt0 R N M k s (phi : weights R N M k) l z : z \in X' s phi l -> 0 < phi l z.
Proof. by move/least_sub; rewrite inE. Qed.
