(* Theorem 6.1 and Remark 6.2: copies that share only their stationary law are never enough.

   Divide the states into two sides, s and the rest, and suppose that the rule can output j on
   the trajectories z. Give copy c a reversible chain that crosses between the sides at a rate
   t^(w_c), and t times less often into the side of j. Whatever the w_c, the stationary law is the
   same, with pi_j = t pi_o for a state o on the other side. By exactness f_j = t f_o, so some y
   that can give o has a smaller power of t, its "cost", than z has.

   Now take the w_c so far apart that the cost determines how often each copy crosses; this does
   at one stroke what the paper does with one rho after another. Crossings alternate, so equal
   counts would mean equal cost. Hence y has smaller counts, read as the digits of one number.
   Repeating with y in place of z gives an infinite descent. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum zify.
From Polycheck Require Import Statement Sums Chains Trajectories Digits SlowChains.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** * A rarer output needs costlier trajectories *)

Section Cost.
Variables (R : realFieldType) (N : nat).
Implicit Types (e : 'I_N -> 'I_N -> nat) (t : R).

Fixpoint cost e x xs : nat := if xs is y :: ys then (e x y + cost e y ys)%N else 0%N.
Definition total_cost M k s (es : 'I_M -> _) (z : trajectory N M k) :=
  (\sum_c cost (es c) s (z c))%N.

(* The chain whose entries are of order t^e(i, j). *)
Definition power_chain e t := slow (fun i j => t ^+ e i j).

Section OneChain.
Variables (e : 'I_N -> 'I_N -> nat) (t : R).
Hypotheses (free_holds : forall i, e i i = 0%N) (t_gt0 : 0 < t) (t_le1 : t <= 1).

Let rates_ok : rates (fun i j => t ^+ e i j).
Proof. by split=> [i|i j]; rewrite ?free_holds // exprn_ge0 ?exprn_ile1 ?(ltW t_gt0). Qed.

Lemma power_chain_positive : positive_chain (power_chain e t).
Proof. by split=> [|i j]; [apply: slow_stochastic | rewrite slow_gt0 // exprn_gt0]. Qed.

Lemma path_order x xs :
  kappa R N ^+ size xs * t ^+ cost e x xs <= path_prob (power_chain e t) x xs <= t ^+ cost e x xs.
Proof.
have -> : t ^+ cost e x xs = monomial (fun i j => t ^+ e i j) (zip (x :: xs) xs).
  by rewrite /monomial; elim: xs x => [|y ys IH] x /=; rewrite ?big_nil // big_cons exprD IH.
have -> : size xs = size (zip (x :: xs) xs) by rewrite size2_zip //=.
by rewrite path_prob_steps monomial_ge // monomial_le.
Qed.
End OneChain.

Variables (M k : nat) (s : 'I_N) (es : 'I_M -> 'I_N -> 'I_N -> nat).
Hypothesis free_holds : forall c i, es c i i = 0%N.
Local Notation chains t := (fun c => power_chain (es c) t).

Lemma prob_order t (z : trajectory N M k) : 0 < t -> t <= 1 ->
  [/\ 0 <= prob s (chains t) z,
      kappa R N ^+ (k * M) * t ^+ total_cost s es z <= prob s (chains t) z
    & prob s (chains t) z <= t ^+ total_cost s es z].
Proof.
move=> t_gt0 t_le1; have floor m n : 0 <= kappa R N ^+ m * t ^+ n.
  by rewrite ltW // mulr_gt0 ?exprn_gt0 ?kappa_gt0.
have /all_and2[low high] c := andP (path_order (free_holds c) t_gt0 t_le1 s (z c)).
have chance_ge0 c := le_trans (floor _ _) (low c).
split; first exact: prodr_ge0.
  rewrite exprM -[M in _ ^+ k ^+ M]card_ord -prodr_const -prodrXr -big_split /=.
  by apply: ler_prod => c _; rewrite floor -{1}(size_tuple (z c)) low.
by rewrite -prodrXr; apply: ler_prod => c _; rewrite chance_ge0 high.
Qed.

Lemma cheaper (phi : weights R N M k) j o z : nonnegative phi ->
  (forall t, 0 < t -> t <= 1 -> output s phi (chains t) j = t * output s phi (chains t) o) ->
  0 < phi j z -> exists2 y, 0 < phi o y & (total_cost s es y < total_cost s es z)%N.
Proof.
move=> phi_ge0 rarer z_gt0; set n := total_cost s es z.
have [/existsP[y /andP[]]|/existsPn none] :=
  boolP [exists y, (0 < phi o y) && (total_cost s es y < n)%N]; first by exists y.
have a_gt0 : 0 < phi j z * kappa R N ^+ (k * M) by rewrite mulr_gt0 ?exprn_gt0 ?kappa_gt0.
suff /(compare_powers a_gt0)[_] : forall t, 0 < t -> t <= 1 ->
    phi j z * kappa R N ^+ (k * M) * t ^+ n <= (\sum_y phi o y) * t ^+ n.+1 by rewrite ltnn.
move=> t t_gt0 t_le1; have /all_and3[prob_ge0 low high] y := prob_order y t_gt0 t_le1.
apply: (@le_trans _ _ (output s phi (chains t) j)).
  apply: le_trans (term_le (i := z) _ _) => // [|y]; last exact: mulr_ge0.
  by rewrite -mulrA ler_pmul2l //; apply: low.
rewrite rarer // exprS mulrCA ler_pmul2l // mulr_suml; apply: ler_sum => y _.
have := phi_ge0 o y; rewrite le0r => /orP[/eqP->|y_gt0]; first by rewrite !mul0r.
rewrite ler_pmul2l // (le_trans (high y)) // power_le // leqNgt.
by have := none y; rewrite y_gt0.
Qed.
End Cost.

(** * Two sides *)

Section Sides.
Variables (N : nat) (s : 'I_N).

(* The side of v is the truth value of v == s. A crossing costs w, and one more into side b. *)
Definition crosses (i j : 'I_N) : nat := (i == s) != (j == s).
Definition tilt w b i j := (crosses i j * (w + ((j == s) == b)))%N.

Lemma tilt_hold w b i : tilt w b i i = 0%N.
Proof. by rewrite /tilt /crosses eqxx. Qed.

Lemma crossings_le x xs : (cost crosses x xs <= size xs)%N.
Proof. by elim: xs x => //= y ys IH x; rewrite -add1n leq_add ?leq_b1. Qed.

(* Half of the crossings go into side b, so the cost depends only on their number. *)
Lemma cost_tilt w b x xs :
  cost (tilt w b) x xs = (w * cost crosses x xs + (cost crosses x xs + ((x == s) != b))./2)%N.
Proof.
elim: xs x => [|y ys IH] x /=; first by rewrite muln0; case: (_ != _).
rewrite IH /tilt {1 4 6}/crosses; move: (cost _ _ _) => m {IH}.
by case: (x == s); case: (y == s); case: b; rewrite !eqE /= ?add0n ?add1n ?addn0 ?addn1 /=; lia.
Qed.

Lemma other_side b : (2 <= N)%N -> exists o, ((o == s) == b) = false.
Proof.
case: b => [/(other_state s)[o /negPf o_neq_s]|_]; first by exists o; rewrite o_neq_s.
by exists s; rewrite eqxx.
Qed.

Variables (R : realFieldType) (t : R) (b : bool).
Hypotheses (t_gt0 : 0 < t) (t_le1 : t <= 1).

Let mass (v : 'I_N) := t ^+ ((v == s) == b).
Definition tilted_law v := mass v / \sum_u mass u.

Lemma tilted_is_law : law tilted_law.
Proof.
have mass_gt0 v : 0 < mass v by apply: exprn_gt0.
apply: normalised_law => [v|]; first exact: ltW.
by apply/lt0r_neq0/(sum_gt0 (i := s)) => // v; apply: ltW.
Qed.

Lemma tilted_reversible w (P := power_chain (tilt w b) t) :
  reversible_chain P /\ stationary P tilted_law.
Proof.
have P_positive : positive_chain P := power_chain_positive (tilt_hold w b) t_gt0 t_le1.
suff balance : balanced P tilted_law.
  split; last exact: (balanced_stationary P_positive.1 tilted_is_law balance).
  by split=> //; exists tilted_law => //; apply: tilted_is_law.
move=> u v; rewrite /P /power_chain /slow; have [->|_] // := eqVneq v u.
rewrite mulrAC [RHS]mulrAC; congr (_ / _); rewrite mulrCA [RHS]mulrCA -!exprD /tilt /crosses.
by congr (_ * t ^+ _); case: (u == s); case: (v == s); case: (b); rewrite !eqE /=; clear; lia.
Qed.
End Sides.

(** * The descent *)

Section Descent.
Variables (N M k : nat) (s : 'I_N).
Implicit Types y z : trajectory N M k.
Local Open Scope nat_scope.

(* The copies' numbers of crossings, as digits in base k + 1; and the exponents w_c. *)
Let crossings z c := cost (crosses s) s (z c).
Definition digits z := \sum_(c < M) crossings z c * k.+1 ^ c.
Definition far_apart b (c : 'I_M) := tilt s (M * k.+1 * k.+1 ^ c) b.

Lemma cheaper_digits b y z :
  total_cost s (far_apart b) y < total_cost s (far_apart b) z -> digits y < digits z.
Proof.
have digit x c : crossings x c <= k by rewrite -(size_tuple (x c)) crossings_le.
pose extra x := \sum_(c < M) (crossings x c + (true != b))./2.
have costE x : total_cost s (far_apart b) x = M * k.+1 * digits x + extra x.
  rewrite big_distrr -big_split; apply: eq_bigr => c _.
  by rewrite cost_tilt eqxx /= (mulnC (crossings x c)) mulnA.
have extra_small : extra z <= M * k.+1.
  rewrite -[M in M * _]card_ord -sum_nat_const leq_sum // => c _.
  by move: (crossings z c) (true != b) (digit z c); clear; lia.
rewrite !costE; case: (ltngtP (digits y) (digits z)) => [//|more|same].
  move: (M * k.+1) extra_small (leq_mul (leqnn (M * k.+1)) more).
  by move: (digits y) (digits z) (extra y) (extra z); clear; lia.
have same_counts := @digits_inj k.+1 M _ _ (digit y) (digit z) same.
by rewrite same ltn_add2l /extra; under eq_bigr do rewrite same_counts; rewrite ltnn.
Qed.
End Descent.

Theorem remark_6_2_a_holds : remark_6_2_a.
Proof.
move=> R N M k s phi N_ge2 phi_ge0 phi_exact; apply: never_stopsP => // j z.
have [n] := ubnP (digits s z); elim: n j z => // n IH j z below z_gt0.
pose b := j == s; have [o o_side] := other_side s b N_ge2.
pose es := @far_apart N M k s b.
have rarer t : 0 < t -> t <= 1 -> output s phi (fun c => power_chain (es c) t) j =
                                  t * output s phi (fun c => power_chain (es c) t) o.
  move=> t_gt0 t_le1.
  have fE : exact_for s phi (fun c => power_chain (es c) t) (tilted_law s t b).
    by apply: phi_exact => [|c]; [apply: tilted_is_law | apply: tilted_reversible].
  by rewrite (fE j) (fE o) /tilted_law o_side eqxx mul1r -mulrA.
have [y y_gt0 /cheaper_digits less] := cheaper (fun c => tilt_hold s _ b) phi_ge0 rarer z_gt0.
exact: (IH o y (leq_trans less below) y_gt0).
Qed.

(* Reversible chains are among the positive ones. *)
Theorem theorem_6_1_holds : theorem_6_1.
Proof.
move=> R N M k s phi N_ge2 phi_ge0 phi_exact.
apply: (@remark_6_2_a_holds _ _ _ _ s) => // Ps pi pi_law chains.
by apply: phi_exact => // c; have [[]] := chains c.
Qed.

(* With one copy there is only one chain. *)
Theorem remark_6_2_b_holds : remark_6_2_b.
Proof.
move=> R N k s phi N_ge2 phi_ge0 phi_exact.
apply: (@remark_6_2_a_holds _ _ _ _ s) => // Ps pi _ /(_ ord0)[reversible pi_stationary] j.
have one_chain i : output s phi Ps i = output s phi (fun _ => Ps ord0) i.
  by apply: eq_bigr => z _; rewrite /prob !big_ord_recl !big_ord0.
by rewrite one_chain (eq_bigr _ (fun i _ => one_chain i)); apply: phi_exact.
Qed.
