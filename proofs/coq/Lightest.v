(* Equation (5.4), as an equation between lightest monomials.

   Give each edge of a digraph G a weight e, and take the chain whose entries are of order t^e. A
   trajectory or a tree then has a chance of order t to the weight of its edges; holds weigh
   nothing. As t tends to 0, a sum of positive terms has the order of its lightest. So
   w_j f_i = w_i f_j gives lightest(w_j) + lightest(f_i) = lightest(w_i) + lightest(f_j), for every
   choice of weights. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement Sums Trajectories TreePolynomial.
From Polycheck Require Import Eq55 SlowChains Sinks Faces.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Lightest.
Variables (R : realFieldType) (N : nat) (G : rel 'I_N).
Local Notation edge := [finType of 'I_N * 'I_N].
Implicit Types (e : edge -> nat) (x y : seq edge) (t : R).

(** * A chain for each choice of weights *)

Definition allowed (a : edge) := (a.1 == a.2) || G a.1 a.2.
Definition no_holds x := [seq a : edge <- x | a.1 != a.2].

Let rate e t : kernel R N := fun i j => (allowed (i, j))%:R * t ^+ ((i != j) * e (i, j)).
Let chain e t := slow (rate e t).

Let rate_ok e t : 0 < t -> t <= 1 -> rates (rate e t).
Proof.
move=> /ltW t_ge0 t_le1; split=> [i|i j]; first by rewrite /rate /allowed /= eqxx mul1r.
by rewrite /rate; case: allowed; rewrite ?mul0r ?lexx ?ler01 // mul1r exprn_ge0 ?exprn_ile1.
Qed.

Lemma chain_supported e t : 0 < t -> t <= 1 -> supported_on G (chain e t).
Proof.
move=> t_gt0 t_le1; have ok := rate_ok e t_gt0 t_le1; split=> [|i j]; first exact: slow_stochastic.
by rewrite slow_gt0 // pmulr_lgt0 ?exprn_gt0 // ltr0n lt0b.
Qed.

Lemma monomial_rate e t x :
  monomial (rate e t) x = (all allowed x)%:R * t ^+ weigh e (no_holds x).
Proof.
rewrite /weigh /monomial big_filter; elim: x => [|[i j] x IH]; first by rewrite !big_nil mul1r.
rewrite !big_cons IH /rate mulrACA -natrM mulnb -exprD /=.
by case: (i != j); rewrite ?mul1n.
Qed.

(** * A positive sum has the order of its lightest term *)

Section PositiveSum.
Variables (I : finType) (coef : I -> R) (edges : I -> seq edge).
Hypothesis coef_ge0 : forall i, 0 <= coef i.

Definition value P := \sum_i coef i * monomial P (edges i).
Definition terms :=
  [seq no_holds (edges i) | i <- enum [pred i | (0 < coef i) && all allowed (edges i)]].

Lemma termsP x :
  reflect (exists i, [/\ 0 < coef i, all allowed (edges i) & x = no_holds (edges i)])
          (x \in terms).
Proof.
apply: (iffP mapP) => [[i]|[i [coef_gt0 possible ->]]].
  by rewrite mem_enum => /andP[]; exists i.
by exists i; rewrite // mem_enum inE coef_gt0.
Qed.

Lemma value_lower e x : x \in terms ->
  exists2 a, 0 < a & forall t, 0 < t -> t <= 1 -> a * t ^+ weigh e x <= value (chain e t).
Proof.
case/termsP=> i [coef_gt0 possible ->].
exists (coef i * kappa R N ^+ size (edges i)) => [|t t_gt0 t_le1].
  by rewrite mulr_gt0 ?exprn_gt0 ?kappa_gt0.
have ok := rate_ok e t_gt0 t_le1.
apply: le_trans (term_le (i := i) _ _) => // [|j]; last by rewrite mulr_ge0 ?monomial_ge0.
by have := monomial_ge ok (edges i); rewrite monomial_rate possible mul1r -mulrA ler_pmul2l.
Qed.

Definition value_bound := (\sum_i coef i) * (terms != [::])%:R.

Lemma value_upper e t : 0 < t -> t <= 1 ->
  0 <= value (chain e t) <= value_bound * t ^+ lightest terms e.
Proof.
move=> t_gt0 t_le1; have ok := rate_ok e t_gt0 t_le1.
rewrite sumr_ge0 => [|j _]; last by rewrite mulr_ge0 ?monomial_ge0.
rewrite -mulrA mulr_suml; apply: ler_sum => i _.
have := coef_ge0 i; rewrite le0r => /orP[/eqP->|coef_gt0]; first by rewrite !mul0r.
rewrite ler_pmul2l // (le_trans (monomial_le ok _)) // monomial_rate.
case possible: all; last by rewrite mul0r mulr_ge0 ?ler0n ?exprn_ge0 ?ltW.
have is_term : no_holds (edges i) \in terms by apply/termsP; exists i.
by rewrite (_ : terms != [::]) ?mul1r ?power_le ?lightest_le //; case: terms is_term.
Qed.
End PositiveSum.

(** * The monomials of f_j and of w_j *)

Variables (M k : nat) (s : 'I_N) (phi : weights R N M k).
Hypotheses (G_connected : forall i j, connect G i j) (phi_ge0 : nonnegative phi).

Definition tree_edges r (T : {ffun 'I_N -> 'I_N}) : seq edge :=
  [seq (v, T v) | v <- index_enum _ & v != r].
Let is_tree (r : 'I_N) T : R := (arborescence r T)%:R.
Let is_tree_ge0 r T : 0 <= is_tree r T. Proof. exact: ler0n. Qed.
Definition f_terms j := terms (phi j) (steps s).
Definition w_terms j := terms (is_tree j) (tree_edges j).

Lemma output_value P j : output s phi (fun _ => P) j = value (phi j) (steps s) P.
Proof. by apply: eq_bigr => z _; rewrite prob_steps. Qed.

Lemma tree_weight_value P j : tree_weight P j = value (is_tree j) (tree_edges j) P.
Proof.
rewrite /tree_weight big_mkcond; apply: eq_bigr => T _.
by rewrite /monomial big_map big_filter /is_tree; case: ifP; rewrite ?mul1r ?mul0r.
Qed.

Lemma tree_no_holds r T : arborescence r T -> no_holds (tree_edges r T) = tree_edges r T.
Proof.
move=> T_tree; apply/all_filterP/allP => _ /mapP[v + ->].
by rewrite mem_filter => /andP[/(no_loop T_tree)].
Qed.

Lemma tree_is_term r T : tree_in G r T -> tree_edges r T \in w_terms r.
Proof.
case/andP=> T_tree /forall_inP in_G; apply/termsP; exists T.
rewrite /is_tree T_tree ltr01 tree_no_holds //; split=> //; apply/allP => _ /mapP[v + ->].
by rewrite mem_filter /allowed /= => /andP[/in_G->]; rewrite orbT.
Qed.

Lemma term_is_tree r y : y \in w_terms r -> exists T, arborescence r T /\ y = tree_edges r T.
Proof.
case/termsP=> T []; rewrite ltr0n lt0b => T_tree _ ->.
by exists T; rewrite tree_no_holds.
Qed.

Lemma w_terms_nonempty j : w_terms j != [::].
Proof. by have [T /tree_is_term] := tree_exists (G_connected^~ j); case: (w_terms j). Qed.

Lemma some_output : (forall P, supported_on G P -> 0 < \sum_j output s phi (fun _ => P) j) ->
  exists i, f_terms i != [::].
Proof.
move=> stops; apply/existsP.
apply: contraLR (stops _ (chain_supported (fun=> 0%N) ltr01 (lexx 1))).
move/existsPn=> none; rewrite -leNgt -oppr_ge0 -sumrN sumr_ge0 // => j _; rewrite oppr_ge0.
have /andP[_] := value_upper (steps s) (phi_ge0 j) (fun=> 0%N) ltr01 (lexx 1).
by rewrite output_value /value_bound (negPf (none j)) mulr0 mul0r.
Qed.

(* (5.4), as t tends to 0. *)
Lemma lightest_cross e i j :
  (forall P, supported_on G P -> tree_weight P j * output s phi (fun _ => P) i
                                 = tree_weight P i * output s phi (fun _ => P) j) ->
  f_terms i != [::] ->
  f_terms j != [::] /\
  (lightest (f_terms j) e + lightest (w_terms i) e
   <= lightest (f_terms i) e + lightest (w_terms j) e)%N.
Proof.
move=> eq_5_4 /(lightest_attained e)[x /(value_lower (phi_ge0 i) e)[a a_gt0 f_lower] ->].
have [y /(value_lower (is_tree_ge0 j) e)[b b_gt0 w_lower] ->] :=
  lightest_attained e (w_terms_nonempty j).
pose bound := value_bound (phi j) (steps s) * value_bound (is_tree i) (tree_edges i).
suff /(compare_powers (mulr_gt0 a_gt0 b_gt0))[+ ->] : forall t, 0 < t -> t <= 1 ->
    a * b * t ^+ (weigh e x + weigh e y)
    <= bound * t ^+ (lightest (f_terms j) e + lightest (w_terms i) e).
  by rewrite /bound /value_bound -/(f_terms j); case: (f_terms j != [::]);
    rewrite // mulr0 mul0r eqxx.
move=> t t_gt0 t_le1; rewrite !exprD mulrACA [X in _ <= X]mulrACA.
have /andP[f_ge0 f_upper] := value_upper (steps s) (phi_ge0 j) e t_gt0 t_le1.
have /andP[w_ge0 w_upper] := value_upper (tree_edges i) (is_tree_ge0 i) e t_gt0 t_le1.
have floor (c : R) n : 0 < c -> 0 <= c * t ^+ n by move=> ?; rewrite ltW // mulr_gt0 ?exprn_gt0.
apply: le_trans (ler_pmul f_ge0 w_ge0 f_upper w_upper).
apply: le_trans (ler_pmul _ _ (f_lower t t_gt0 t_le1) (w_lower t t_gt0 t_le1)) _; rewrite ?floor //.
rewrite -!output_value -!tree_weight_value mulrC [X in _ <= X]mulrC.
by rewrite (eq_5_4 _ (chain_supported e t_gt0 t_le1)).
Qed.

(** * Exits and entries *)

Local Open Scope nat_scope.
Definition outs v := weigh (fun a : edge => a.1 == v).
Definition ins v := weigh (fun a : edge => a.2 == v).

Lemma term_is_trajectory j x : x \in f_terms j -> exists z : trajectory N M k,
  forall v, outs v x = exits v (steps s z) /\ ins v x = entries v (steps s z).
Proof.
case/termsP=> z [_ _ ->]; exists z => v.
rewrite /outs /ins /weigh !big_filter /exits /entries -!sum1_count.
split; rewrite big_mkcond [RHS]big_mkcond; apply: eq_bigr => -[a b] _ /=.
  by have [->|] := eqVneq a v; [rewrite eq_sym | case: ifP].
by have [->|] := eqVneq b v; [rewrite andbT | rewrite andbF; case: ifP].
Qed.

Lemma weigh_tree e r T : weigh e (tree_edges r T) = \sum_(v | v != r) e (v, T v).
Proof. by rewrite /weigh big_map big_filter. Qed.
End Lightest.
