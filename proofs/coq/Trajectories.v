(* Small facts about states, trajectories and rules.

   The main one is that the chance of what the copies do is the product of p_uv over the list of
   their transitions u -> v, so that only the transition counts matter. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Lemma other_state N (s : 'I_N) : (2 <= N)%N -> exists j, j != s.
Proof.
move=> N_ge2; have /card_gt0P[j] : (0 < #|predC1 s|)%N by rewrite cardC1 card_ord ltn_predRL.
by exists j.
Qed.

Lemma two_states N (s j : 'I_N) : j != s -> (2 <= N)%N.
Proof. by move=> j_neq_s; have := max_card (pred2 j s); rewrite card2 j_neq_s card_ord. Qed.

Section Trajectories.
Variables (R : realFieldType) (N : nat).
Implicit Type P : kernel R N.

Lemma path_prob_cat P x xs ys :
  path_prob P x (xs ++ ys) = path_prob P x xs * path_prob P (last x xs) ys.
Proof. by elim: xs x => [|y xs IH] x /=; rewrite ?mul1r // IH mulrA. Qed.

Lemma path_prob_steps P x xs : path_prob P x xs = \prod_(e <- zip (x :: xs) xs) P e.1 e.2.
Proof. by elim: xs x => [|y ys IH] x /=; rewrite ?big_nil // big_cons IH. Qed.

Variables M k : nat.

Lemma prob_steps s P (z : trajectory N M k) :
  prob s (fun=> P) z = \prod_(e <- steps s z) P e.1 e.2.
Proof.
by rewrite big_flatten big_map big_enum; apply: eq_bigr => c _; apply: path_prob_steps.
Qed.

Implicit Type phi : weights R N M k.

Lemma never_stopsP phi : nonnegative phi -> (forall j z, ~ 0 < phi j z) -> never_stops phi.
Proof. by move=> phi_ge0 none j z; have := phi_ge0 j z; rewrite le0r => /orP[/eqP|/none]. Qed.

Lemma never_stops_output phi s Ps : never_stops phi -> \sum_j output s phi Ps j = 0.
Proof. by move=> phi_eq0; apply: big1 => j _; apply: big1 => z _; rewrite phi_eq0 mul0r. Qed.
End Trajectories.
