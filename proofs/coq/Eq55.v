(* Inequality (5.5): 0 <= n_{1+} - n_{+1} <= M.

   Along one trajectory, exits from a state and entries to it alternate. A copy that starts in s
   has therefore left it as often as it has entered, or once more if it is now away. *)
From mathcomp Require Import all_ssreflect zify.
From Polycheck Require Import Statement PaperStatement.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.

Section Balance.
Variables (N : nat) (v : 'I_N).
Implicit Type es : seq ('I_N * 'I_N).

Definition exits es := count (fun e => (e.1 == v) && (e.2 != v)) es.
Definition entries es := count (fun e => (e.1 != v) && (e.2 == v)) es.

Lemma path_balance x xs :
  exits (zip (x :: xs) xs) + (last x xs == v) = entries (zip (x :: xs) xs) + (x == v).
Proof.
elim: xs x => //= y ys IH x; rewrite -addnA IH.
by case: (x == v); case: (y == v) => /=; lia.
Qed.

(* For every state v, and not only the start s: the balance is the number of copies that start
   in v less the number that end there. *)
Lemma steps_balance M k s (z : trajectory N M k) :
  exits (steps s z) + \sum_c (last s (z c) == v) = entries (steps s z) + M * (s == v).
Proof.
rewrite -[M in M * _]card_ord -sum_nat_const /exits /entries !count_flatten !sumnE !big_map.
by rewrite -!enumT !big_enum -!big_split; apply: eq_bigr => c _; apply: path_balance.
Qed.
End Balance.

Theorem eq_5_5_holds : eq_5_5.
Proof.
move=> N M k s z; have := steps_balance s s z.
rewrite eqxx -[exits _ _]/(n_out s z) -[entries _ _]/(n_in s z); set at_home := \sum_c _.
have : at_home <= M by rewrite -[M]card_ord -sum1_card leq_sum // => c _; apply: leq_b1.
by clearbody at_home; lia.
Qed.
