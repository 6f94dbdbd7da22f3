(* Means along one Markov chain, which may be one copy or the joint chain of several.

   walk K k x g is the mean of g([X_1, ..., X_k]) when X_0 = x and the transition matrix is K.  We
   prove the Markov property, the chance of visiting given states at given times, and that
   independent copies factorise. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement Sums Means Averages.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section AnyChain.
Variables (R : realFieldType) (I : finType) (K : I -> I -> R).

Fixpoint walk k x (g : seq I -> R) :=
  if k is k.+1 then \sum_y K x y * walk k y (fun ys => g (y :: ys)) else g [::].

Lemma walkS k x g : walk k.+1 x g = \sum_y K x y * walk k y (fun ys => g (y :: ys)).
Proof. by []. Qed.

(* Only paths of k steps count. *)
Lemma eq_walk k x g h : (forall ys, size ys = k -> g ys = h ys) -> walk k x g = walk k x h.
Proof.
elim: k x g h => [|k IH] x g h gh /=; first exact: gh.
by apply: eq_bigr => y _; congr (_ * _); apply: IH => ys size_ys; rewrite gh //= size_ys.
Qed.

(* The Markov property at time a. *)
Lemma walk_cat a b x g :
  walk (a + b) x g = walk a x (fun p => walk b (last x p) (fun q => g (p ++ q))).
Proof. by elim: a x g => //= a IH x g; apply: eq_bigr => y _; rewrite IH. Qed.

(* The matrix power K^d. *)
Fixpoint power d x v : R := if d is d.+1 then \sum_y K x y * power d y v else (x == v)%:R.

Lemma power1 x v : power 1 x v = K x v.
Proof. exact: sum_diracr. Qed.

(* X_t on the path that goes from x through ys. *)
Definition at_time (x : I) ys t := nth (last x ys) (belast x ys) t.

(* An itinerary lists pairs (d, v), each meaning "d ticks later, be in v".  X keeps to it from
   time t; and the product of matrix powers that we expect its chance to be. *)
Fixpoint keeps (X : nat -> I) t itinerary :=
  if itinerary is (d, v) :: rest then (X (t + d)%N == v) && keeps X (t + d)%N rest else true.
Fixpoint hops x itinerary :=
  if itinerary is (d, v) :: rest then power d x v * hops v rest else 1.

Hypothesis K_averaging : forall x, averaging (fun f => \sum_y K x y * f y).

Lemma averaging_walk k x : averaging (walk k x).
Proof.
elim: k x => [|k IH] x; first exact: averaging_certain.
by apply: (averaging_then (K_averaging x)) => y; apply: averaging_image.
Qed.

Lemma itinerary_chance k x itinerary : (sumn (unzip1 itinerary) <= k)%N ->
  walk k x (fun ys => (keeps (at_time x ys) 0 itinerary)%:R) = hops x itinerary.
Proof.
elim: itinerary k x => [|[d v] rest IH] k x; first by rewrite /= (avg_const (averaging_walk _ _)).
elim: d k x => [|d IHd] k x fits.
  (* No wait: the first stop is here, or is missed. *)
  transitivity (walk k x (fun ys => (x == v)%:R * (keeps (at_time x ys) 0 rest)%:R)).
    by apply: eq_walk => -[|y ys] _; rewrite -natr_and.
  by rewrite (avg_scale (averaging_walk _ _)) IH //=; case: eqP => [->|]; rewrite ?mul0r.
(* Otherwise take one step, which shortens the wait. *)
case: k fits => // k fits /=; rewrite mulr_suml; apply: eq_bigr => y _.
rewrite -mulrA -[_ * hops _ _](IHd k) //; congr (_ * _); apply: eq_walk => ys _ /=.
rewrite !add0n; congr ((_ && _)%:R).
by elim: (rest) (d) => //= -[e u] later IHlater t; rewrite addSn IHlater.
Qed.

End AnyChain.

Section Copies.
Variables (R : realFieldType) (N : nat) (P : kernel R N).
Local Notation step := (joint_step (fun=> P)).

(* Independence for one tick, and for k. *)
Lemma step_product M (x : joint N M) (g : 'I_M -> 'I_N -> R) :
  \sum_y step x y * \prod_c g c (y c) = \prod_c \sum_v P (x c) v * g c v.
Proof. by rewrite bigA_distr_bigA; apply: eq_bigr => y _; rewrite -big_split. Qed.

Lemma walk_product M k (x : joint N M) (g : 'I_M -> seq 'I_N -> R) :
  walk step k x (fun ys => \prod_c g c [seq (y : joint N M) c | y <- ys]) =
  \prod_c walk P k (x c) (g c).
Proof.
elim: k x g => //= k IH x g; rewrite -step_product; apply: eq_bigr => y _.
by rewrite (IH y (fun c ys => g c (y c :: ys))).
Qed.

(* The mean, written out as a sum over paths. *)
Lemma walk_paths k x g : walk P k x g = \sum_(z : k.-tuple 'I_N) path_prob P x z * g z.
Proof.
elim: k x g => [|k IH] x g /=.
  by rewrite (big_pred1 [tuple]) ?mul1r // => z; apply/esym/eqP/tuple0.
under eq_bigr do rewrite IH mulr_sumr.
rewrite pair_bigA (reindex (fun p : 'I_N * k.-tuple 'I_N => [tuple of p.1 :: p.2])) /=.
  by apply: eq_bigr => p _; rewrite mulrA.
exists (fun z => (thead z, [tuple of behead z])) => [[y z]|z] _; last by rewrite -tuple_eta.
by congr (_, _); apply: val_inj.
Qed.

Hypothesis P_stochastic : stochastic P.

Lemma entry_ge0 x y : 0 <= P x y.
Proof. exact: (P_stochastic x).1. Qed.

Lemma averaging_row x : averaging (fun f => \sum_y P x y * f y).
Proof. by case: (P_stochastic x); apply: averaging_law. Qed.

Lemma averaging_step M (x : joint N M) : averaging (fun f => \sum_y step x y * f y).
Proof. by apply: averaging_law => [y|]; rewrite ?step_ge0 ?step_sum. Qed.

Lemma possible_row x y : 0 < P x y -> possible (fun f => \sum_y P x y * f y) y.
Proof. exact/possible_law/entry_ge0. Qed.

Lemma path_chance_ge0 x ys : 0 <= path_prob P x ys.
Proof. by elim: ys x => //= y ys IH x; rewrite mulr_ge0 ?entry_ge0. Qed.

Lemma power_ge0 d x v : 0 <= power P d x v.
Proof. by elim: d x => [|d IH] x //=; apply: (avg_lb (averaging_row x)). Qed.

Lemma power_gt0 d x y v : 0 < P x y -> 0 < power P d y v -> 0 < power P d.+1 x v.
Proof. by move=> /possible_row xy yv; apply: xy => // u; apply: power_ge0. Qed.

Lemma successor x : exists y, 0 < P x y.
Proof. by apply: positive_term; rewrite (P_stochastic x).2. Qed.

(* A shortest path repeats no state, so it has fewer than N steps. *)
Lemma reached_soon x v : connect [rel x y | 0 < P x y] x v -> exists d : 'I_N, 0 < power P d x v.
Proof.
case/connectP=> _ /shortenP[ys is_path distinct _] ->.
have short : (size ys < N)%N.
  by rewrite -[N in (_ < N)%N]card_ord -[(size ys).+1](card_uniqP distinct) max_card.
exists (Ordinal short) => /= {distinct short}.
elim: ys x is_path => [x _|y ys IH x /andP[xy /IH]]; last exact: power_gt0.
by rewrite /= eqxx ltr0n.
Qed.

End Copies.
