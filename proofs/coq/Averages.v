(* Random outcomes, known by their means.

   The statements describe a random outcome in A by the operator E that takes a function f on A to
   the mean of f(outcome).  Such an operator is "averaging": monotone, linear, and 1 on the
   constant 1.  This file has the rules for calculating with them, and for putting them together;
   what it means for an outcome to be possible, or a property sure; and limits. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement Sums.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

#[export] Hint Extern 0 (is_true (0 <= _%:R)) => exact: ler0n : core.
#[export] Hint Extern 0 (is_true (0 <= 1)) => exact: ler01 : core.
#[export] Hint Extern 0 (is_true (0 < 1)) => exact: ltr01 : core.

(** * Sums, products and indicators *)

Lemma sum_ltn (I : finType) (f g : I -> nat) i :
  (forall j, f j <= g j)%N -> (f i < g i)%N -> (\sum_j f j < \sum_j g j)%N.
Proof.
move=> f_le f_lt; rewrite (bigD1 i) // [X in (_ < X)%N](bigD1 i) //=.
by rewrite -addSn leq_add // leq_sum.
Qed.

Section Indicators.
Variable R : realFieldType.

Lemma natr_and (a b : bool) : (a && b)%:R = a%:R * b%:R :> R.
Proof. by rewrite -natrM mulnb. Qed.

Lemma natr_forall (I : finType) (p : pred I) : [forall i, p i]%:R = \prod_i (p i)%:R :> R.
Proof.
have [/forallP all_p|/forallPn[i /negPf not_p]] := boolP [forall i, p i].
  by rewrite big1 // => i _; rewrite all_p.
by rewrite (bigD1 i) //= not_p mul0r.
Qed.

Lemma natr_ffun_eq (I : finType) (V : eqType) (f g : {ffun I -> V}) :
  (f == g)%:R = \prod_i (f i == g i)%:R :> R.
Proof. by rewrite -natr_forall; congr ((_ : bool)%:R); apply/eqP/eqfunP => /ffunP. Qed.

Lemma sum_diracr (I : finType) (x : I) (F : I -> R) : \sum_y F y * (y == x)%:R = F x.
Proof. by under eq_bigr do rewrite mulrC; rewrite sum_dirac. Qed.

Lemma positive_term (I : finType) (F : I -> R) : 0 < \sum_i F i -> exists i, 0 < F i.
Proof.
move=> sum_pos; apply/existsP; apply: contraLR sum_pos => /existsPn none.
by rewrite -leNgt -oppr_ge0 -sumrN sumr_ge0 // => i _; rewrite oppr_ge0 leNgt none.
Qed.

Lemma positive_factors (a b : R) : 0 <= a -> 0 < a * b -> 0 < a /\ 0 < b.
Proof. by rewrite le0r => /orP[/eqP->|a_gt0]; rewrite ?mul0r ?ltxx ?pmulr_rgt0. Qed.

End Indicators.

(** * Averaging operators *)

Section Averages.
Variable R : realFieldType.

Record averaging (A : Type) (E : (A -> R) -> R) : Prop := Averaging {
  avg_le : forall f g, (forall a, f a <= g a) -> E f <= E g;
  avg_add : forall f g, E (fun a => f a + g a) = E f + E g;
  avg_scale : forall c f, E (fun a => c * f a) = c * E f;
  avg_one : E (fun=> 1) = 1
}.

(* The outcome a has positive chance. *)
Definition possible A (E : (A -> R) -> R) (a : A) :=
  forall f, (forall b, 0 <= f b) -> 0 < f a -> 0 < E f.

(* The outcome is sure to satisfy Q: values elsewhere do not count. *)
Definition surely A (E : (A -> R) -> R) (Q : A -> Prop) :=
  forall f g, (forall a, Q a -> f a <= g a) -> E f <= E g.

Section Rules.
Variables (A : Type) (E : (A -> R) -> R).
Hypothesis avE : averaging E.

Lemma avg_eq f g : f =1 g -> E f = E g.
Proof. by move=> fg; apply/eqP; rewrite eq_le !(avg_le avE) // => a; rewrite fg. Qed.

Lemma avg_const c : E (fun=> c) = c.
Proof.
rewrite -[RHS]mulr1 -(avg_one avE) -(avg_scale avE).
by apply: avg_eq => a; rewrite mulr1.
Qed.

Lemma avg_fixed f c : (forall a, f a = c) -> E f = c.
Proof. by move/avg_eq->; apply: avg_const. Qed.

Lemma avg_scaler c f : E (fun a => f a * c) = E f * c.
Proof. by rewrite mulrC -(avg_scale avE); apply: avg_eq => a; rewrite mulrC. Qed.

Lemma avg_sub f g : E (fun a => f a - g a) = E f - E g.
Proof.
apply: canRL (addrK _) _; rewrite -(avg_add avE).
by apply: avg_eq => a; rewrite subrK.
Qed.

Lemma avg_sum I (r : seq I) (p : pred I) F :
  E (fun a => \sum_(i <- r | p i) F i a) = \sum_(i <- r | p i) E (F i).
Proof.
elim: r => [|i r IH]; first by rewrite big_nil; apply: avg_fixed => a; rewrite big_nil.
rewrite big_cons -IH -(avg_add avE).
by case: ifP => p_i; apply: avg_eq => a; rewrite big_cons p_i.
Qed.

Lemma avg_ub f c : (forall a, f a <= c) -> E f <= c.
Proof. by rewrite -{2}(avg_const c); apply: avg_le. Qed.

Lemma avg_lb f c : (forall a, c <= f a) -> c <= E f.
Proof. by rewrite -{2}(avg_const c); apply: avg_le. Qed.

(* Draw a by E, and then an outcome by E' a. *)
Lemma averaging_then B (E' : A -> (B -> R) -> R) :
  (forall a, averaging (E' a)) -> averaging (fun f => E (fun a => E' a f)).
Proof.
move=> avE'; split=> [f g fg|f g|c f|].
- by apply: (avg_le avE) => a; apply: avg_le.
- by rewrite -(avg_add avE); apply: avg_eq => a; apply: avg_add.
- by rewrite -(avg_scale avE); apply: avg_eq => a; apply: avg_scale.
- by apply: avg_fixed => a; apply: avg_one.
Qed.

End Rules.

Lemma averaging_certain A (a : A) : averaging (fun f => f a).
Proof. by split=> // f g; apply. Qed.

Lemma averaging_image A B (h : A -> B) E :
  averaging E -> averaging (fun f => E (fun a => f (h a))).
Proof.
move=> avE; apply: (@averaging_then _ _ avE _ (fun a f => f (h a))) => a.
exact: averaging_certain.
Qed.

Lemma averaging_eq A (E E' : (A -> R) -> R) : E =1 E' -> averaging E' -> averaging E.
Proof. by move=> EE' [le add scale one]; split=> *; rewrite !EE'; auto. Qed.

(* A law on a finite set. *)
Lemma averaging_law (I : finType) (p : I -> R) :
  (forall i, 0 <= p i) -> \sum_i p i = 1 -> averaging (fun f => \sum_i p i * f i).
Proof.
move=> p_ge0 total; split=> [f g fg|f g|c f|].
- by apply: ler_sum => i _; rewrite ler_wpmul2l.
- by rewrite -big_split; apply: eq_bigr => i _; rewrite mulrDr.
- by rewrite mulr_sumr; apply: eq_bigr => i _; rewrite mulrCA.
- by rewrite -mulr_suml total mulr1.
Qed.

Lemma possible_law (I : finType) (p : I -> R) i :
  (forall i, 0 <= p i) -> 0 < p i -> possible (fun f => \sum_i p i * f i) i.
Proof.
move=> p_ge0 p_gt0 f f_ge0 f_gt0.
by apply: (sum_gt0 (i := i)) => // [j|]; [apply: mulr_ge0 | apply: mulr_gt0].
Qed.

(* A coin: with chance e draw by E, and otherwise by E'. *)
Lemma averaging_coin A e (E E' : (A -> R) -> R) :
  0 <= e <= 1 -> averaging E -> averaging E' -> averaging (fun f => e * E f + (1 - e) * E' f).
Proof.
case/andP=> e_ge0 e_le1 avE avE'.
have coin : averaging (fun f : bool -> R => \sum_b (if b then e else 1 - e) * f b).
  by apply: averaging_law => [[]|]; rewrite ?subr_ge0 // big_bool /= addrC subrK.
apply: averaging_eq (averaging_then coin (E' := fun b => if b then E else E') _) => [f|[]] //.
by rewrite big_bool.
Qed.

(* The uniform law on a set that has a member u. *)
Section Uniform.
Variables (U : finType) (u : U).

Lemma share_gt0 : 0 < #|U|%:R^-1 :> R.
Proof. by rewrite invr_gt0 ltr0n; apply/card_gt0P; exists u. Qed.

Lemma averaging_uniform : averaging (@average R U).
Proof.
apply: averaging_eq (@averaging_law U (fun=> #|U|%:R^-1) _ _) => [f|_|].
- by rewrite -mulr_sumr.
- exact/ltW/share_gt0.
- by rewrite sumr_const -[LHS]mulr_natr mulVf // -invr_eq0 lt0r_neq0 ?share_gt0.
Qed.

Lemma possible_uniform : possible (@average R U) u.
Proof. by move=> f f_ge0 f_gt0; rewrite mulr_gt0 ?share_gt0 ?(sum_gt0 (i := u)). Qed.

End Uniform.

Lemma eq_average (U : finType) (f g : U -> R) : f =1 g -> average f = average g.
Proof. by move=> fg; congr (_ * _); apply: eq_bigr. Qed.

End Averages.

(** * Limits *)

Definition eventually (Q : nat -> Prop) := exists n, forall t, (n <= t)%N -> Q t.

Lemma eventually_all (I : finType) (Q : I -> nat -> Prop) :
  (forall i, eventually (Q i)) -> eventually (fun t => forall i, Q i t).
Proof.
case/fin_all_exists=> n from_n; exists (\max_i n i) => t late i.
exact/from_n/(leq_trans (leq_bigmax i)).
Qed.

(* If u is never more than C times as far from l as v is from k, then it converges when v does. *)
Lemma tends_to_squeeze (R : realFieldType) (u v : nat -> R) l k C :
  (forall t, `|u t - l| <= C * `|v t - k|) -> tends_to v k -> tends_to u l.
Proof.
move=> close v_lim e e_gt0; have C1_gt0 : 0 < `|C| + 1 by rewrite ltr_paddl.
have [n near] := v_lim _ (divr_gt0 e_gt0 C1_gt0); exists n => t /near.
rewrite mulrC ltr_pdivl_mull //.
apply/le_lt_trans/(le_trans (close t)).
by rewrite ler_wpmul2r // ler_paddr // ler_norm.
Qed.
