(* On a strongly connected digraph G, a sampler needs at least the sum over v of (2 - sinks G v)
   copies. This is not in the paper.

   Give each edge of G a weight e, and take the chain whose entries are of order t^e. As t tends
   to 0, a sum of positive terms has the order of its lightest, so (5.4) becomes an equation
   between lightest monomials. By Faces.v, the quotient f = f_j / w_j then has a monomial x / y
   that, times a tree, is never lighter than all the trajectories on which the rule stops.

   Let b(v) be that monomial's exits from v less its entries. These sum to 0. Trajectories from s
   have b(v) <= 0 for v other than s, and b(s) <= M. For each v, Sinks.v gives a tree with
   b(v) >= 2 - sinks G v. So the quotient has b(v) <= sinks G v - 2, with M more at s.
   Summing over v gives the bound. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum zify.
From Polycheck Require Import Statement PaperStatement Sums Trajectories TreePolynomial.
From Polycheck Require Import Eq55 Eq59 SlowChains Sinks Faces.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Lemma supported_irreducible R N G (P : kernel R N) :
  supported_on G P -> (forall i j, connect G i j) -> irreducible P.
Proof.
case=> P_stochastic support G_connected; split=> // i j.
by apply: connect_sub (G_connected i j) => a b edge; rewrite connect1 //= support edge orbT.
Qed.

Section Lower.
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
Hypotheses (N_ge2 : (2 <= N)%N) (G_connected : forall i j, connect G i j).
Hypotheses (phi_ge0 : nonnegative phi) (phi_exact : exact_on (supported_on G) s phi).
Hypothesis stops : forall P, supported_on G P -> 0 < \sum_j output s phi (fun _ => P) j.

Definition tree_edges r (T : {ffun 'I_N -> 'I_N}) : seq edge :=
  [seq (v, T v) | v <- index_enum _ & v != r].
Let is_tree (r : 'I_N) T : R := (arborescence r T)%:R.
Let is_tree_ge0 r T : 0 <= is_tree r T. Proof. exact: ler0n. Qed.
Let A j := terms (phi j) (steps s).
Let B j := terms (is_tree j) (tree_edges j).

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

Lemma tree_in_B r T : tree_in G r T -> tree_edges r T \in B r.
Proof.
case/andP=> T_tree /forall_inP in_G; apply/termsP; exists T.
rewrite /is_tree T_tree ltr01 tree_no_holds //; split=> //; apply/allP => _ /mapP[v + ->].
by rewrite mem_filter /allowed /= => /andP[/in_G->]; rewrite orbT.
Qed.

Lemma B_has_trees r y : y \in B r -> exists T, y = tree_edges r T.
Proof. by case/termsP=> T []; rewrite ltr0n lt0b => /tree_no_holds-> _ ->; exists T. Qed.

Lemma B_nonempty j : B j != [::].
Proof. by have [T /tree_in_B] := tree_exists (G_connected^~ j); case: (B j). Qed.

Lemma some_output : exists i, A i != [::].
Proof.
apply/existsP; apply: contraLR (stops (chain_supported (fun=> 0%N) ltr01 (lexx 1))).
move/existsPn=> none; rewrite -leNgt -oppr_ge0 -sumrN sumr_ge0 // => j _; rewrite oppr_ge0.
have /andP[_] := value_upper (steps s) (phi_ge0 j) (fun=> 0%N) ltr01 (lexx 1).
by rewrite output_value /value_bound (negPf (none j)) mulr0 mul0r.
Qed.

(* (5.4), as t tends to 0. *)
Lemma lightest_cross e i j : A i != [::] ->
  A j != [::] /\ (lightest (A j) e + lightest (B i) e <= lightest (A i) e + lightest (B j) e)%N.
Proof.
case/(lightest_attained e)=> x /(value_lower (phi_ge0 i) e)[a a_gt0 f_lower] ->.
have [y /(value_lower (is_tree_ge0 j) e)[b b_gt0 w_lower] ->] := lightest_attained e (B_nonempty j).
pose bound := value_bound (phi j) (steps s) * value_bound (is_tree i) (tree_edges i).
suff /(compare_powers (mulr_gt0 a_gt0 b_gt0))[+ ->] : forall t, 0 < t -> t <= 1 ->
    a * b * t ^+ (weigh e x + weigh e y) <= bound * t ^+ (lightest (A j) e + lightest (B i) e).
  by rewrite /bound /value_bound -/(A j); case: (A j != [::]); rewrite // mulr0 mul0r eqxx.
move=> t t_gt0 t_le1; rewrite !exprD mulrACA [X in _ <= X]mulrACA.
have /andP[f_ge0 f_upper] := value_upper (steps s) (phi_ge0 j) e t_gt0 t_le1.
have /andP[w_ge0 w_upper] := value_upper (tree_edges i) (is_tree_ge0 i) e t_gt0 t_le1.
have floor (c : R) n : 0 < c -> 0 <= c * t ^+ n by move=> ?; rewrite ltW // mulr_gt0 ?exprn_gt0.
apply: le_trans (ler_pmul f_ge0 w_ge0 f_upper w_upper).
apply: le_trans (ler_pmul _ _ (f_lower t t_gt0 t_le1) (w_lower t t_gt0 t_le1)) _; rewrite ?floor //.
have supported := chain_supported e t_gt0 t_le1.
rewrite -!output_value -!tree_weight_value mulrC [X in _ <= X]mulrC.
by rewrite (exact_cross phi_exact supported (supported_irreducible supported G_connected)).
Qed.

Lemma A_over_B : one_quotient A B.
Proof.
have A_nonempty j : A j != [::] by have [i /(lightest_cross (fun=> 0%N) j)[]] := some_output.
split=> // [|e i j|a]; first exact: B_nonempty.
  apply/eqP; rewrite eqn_leq.
  by rewrite (lightest_cross e i (A_nonempty j)).2 (lightest_cross e j (A_nonempty i)).2.
exists a.1 => y /B_has_trees[T ->]; apply/mapP => -[v + aE].
by rewrite aE mem_filter eqxx.
Qed.

(** * Exits less entries *)

Local Open Scope nat_scope.
Let outs v := weigh (fun a : edge => a.1 == v).
Let ins v := weigh (fun a : edge => a.2 == v).
Let one (a : edge) := 1.

Lemma trajectory_flow v j x : x \in A j -> outs v x <= ins v x + M * (s == v).
Proof.
case/termsP=> z [_ _ ->].
have counts es : outs v (no_holds es) = exits v es /\ ins v (no_holds es) = entries v es.
  rewrite /outs /ins /weigh !big_filter /exits /entries -!sum1_count.
  split; rewrite big_mkcond [RHS]big_mkcond; apply: eq_bigr => -[a b] _ /=.
    by have [->|] := eqVneq a v; [rewrite eq_sym | case: ifP].
  by have [->|] := eqVneq b v; [rewrite andbT | rewrite andbF; case: ifP].
by have [-> ->] := counts (steps s z); rewrite -steps_balance leq_addr.
Qed.

Lemma total_flow (end_ : edge -> 'I_N) x : \sum_v weigh (fun a => end_ a == v) x = weigh one x.
Proof.
rewrite exchange_big; apply: eq_bigr => a _; rewrite (bigD1 (end_ a)) //= eqxx big1 // => v.
by rewrite eq_sym => /negPf->.
Qed.

(* Weights cannot be negative, so we keep to the monomials with fewest edges, and weigh an edge by
   1, plus 1 if it enters v, less 1 if it leaves v. *)
Lemma quotient_flow x y v : x \in face one (A s) -> y \in face one (B s) ->
  (forall e, lightest (face one (A s)) e + weigh e y <= weigh e x + lightest (face one (B s)) e) ->
  ins v y + outs v x + 2 <= outs v y + ins v x + (M * (s == v) + sinks G v).
Proof.
move=> x_in y_in heavy; have [_ _ cross _] := A_over_B.
have [faces_nonempty _ face_cross _] := one_quotient_face one A_over_B.
have [r [T [T_in_G v_neq_r few_entries]]] := sinks_attained v G_connected N_ge2.
pose e (a : edge) := (a.1 != v) + (a.2 == v).
have eE u : weigh e u + outs v u = weigh one u + ins v u.
  by rewrite -!big_split; apply: eq_bigr => a _; rewrite /e /= addnAC addn_negb.
have T_in : tree_edges r T \in face one (B r).
  rewrite (@face_all _ _ _ (\sum_(u | u != r) 1)) ?tree_in_B // => _ /B_has_trees[U ->].
  by rewrite /weigh big_map big_filter.
have T_enters : ins v (tree_edges r T) = indegree r T v by rewrite /ins /weigh big_map big_filter.
have T_leaves : 0 < outs v (tree_edges r T).
  by rewrite /outs /weigh big_map big_filter (bigD1 v) //= eqxx.
have [z z_in z_lightest] := lightest_attained e (faces_nonempty r).
move: (trajectory_flow v (face_sub z_in)) (heavy e) (face_cross e s r) (cross one s r).
move: (lightest_le e T_in) (eE x) (eE y) (eE z) (eE (tree_edges r T)).
rewrite z_lightest (face_weigh x_in) (face_weigh y_in) (face_weigh z_in) (face_weigh T_in) T_enters.
by move: (M * (s == v)) few_entries T_leaves; clear; lia.
Qed.

Theorem lower_bound : 2 * N <= M + \sum_v sinks G v.
Proof.
have [x [y [x_in y_in heavy]]] := quotient_monomial s (one_quotient_face one A_over_B).
have := @leq_sum _ (index_enum _) predT _ _ (fun v _ => quotient_flow v x_in y_in heavy).
rewrite !big_split /= !total_flow sum_nat_const card_ord [\sum_v M * _](bigD1 s) //= eqxx.
rewrite big1 => [|v]; last by rewrite eq_sym => /negPf->; rewrite muln0.
by clear; lia.
Qed.
End Lower.
