(* A number has only one expansion in base K. This packs several counts into one, for
   Proposition A.1 and Theorem 6.1. *)
From mathcomp Require Import all_ssreflect.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.

Lemma digits_inj K M (a b : 'I_M -> nat) :
  (forall c, a c < K) -> (forall c, b c < K) ->
  \sum_(c < M) a c * K ^ c = \sum_(c < M) b c * K ^ c -> a =1 b.
Proof.
elim: M a b => [|M IH] a b a_lt b_lt; first by move=> _ [].
have last_digit (f : 'I_M.+1 -> nat) :
    \sum_(c < M.+1) f c * K ^ c = (\sum_(c < M) f (lift ord0 c) * K ^ c) * K + f ord0.
  rewrite big_ord_recl muln1 addnC big_distrl; congr (_ + _).
  by apply: eq_bigr => c _; rewrite lift0 expnSr mulnA.
rewrite !last_digit => /(congr1 (edivn^~ K)); rewrite !edivn_eq // => -[same_rest same_last] c.
by case: (unliftP ord0 c) => [d|] -> //; apply: IH same_rest d.
Qed.
