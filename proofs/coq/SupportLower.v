(* On a strongly connected digraph G, a sampler needs at least the sum over v of (2 - sinks G v)
   copies. This is not in the paper.

   By Lightest.v, (5.4) is an equation between lightest monomials. By Faces.v, the quotient
   f = f_j / w_j then has a monomial x / y that, times a tree, is never lighter than all the
   trajectories on which the rule stops.

   Let b(v) be that monomial's exits from v less its entries. These sum to 0. Trajectories from s
   have b(v) <= 0 for v other than s, and b(s) <= M. For each v, Sinks.v gives a tree with
   b(v) >= 2 - sinks G v. So the quotient has b(v) <= sinks G v - 2, with M more at s.
   Summing over v gives the bound. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum zify.
From Polycheck Require Import Statement PaperStatement Eq55 Eq59 Sinks Faces Lightest.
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
Variables (R : realFieldType) (N M k : nat) (G : rel 'I_N) (s : 'I_N) (phi : weights R N M k).
Hypotheses (N_ge2 : (2 <= N)%N) (G_connected : forall i j, connect G i j).
Hypotheses (phi_ge0 : nonnegative phi) (phi_exact : exact_on (supported_on G) s phi).
Hypothesis stops : forall P, supported_on G P -> 0 < \sum_j output s phi (fun _ => P) j.

Local Notation edge := [finType of 'I_N * 'I_N].
Local Notation A := (f_terms G s phi).
Local Notation B := (w_terms R G).
Local Open Scope nat_scope.

Lemma f_over_w : one_quotient A B.
Proof.
have cross e i j := lightest_cross (i := i) (j := j) G_connected phi_ge0 e
  (fun P on_G => exact_cross phi_exact on_G (supported_irreducible on_G G_connected) i j).
have A_nonempty j : A j != [::].
  by have [i /(cross (fun=> 0) _ j)[]] := some_output phi_ge0 stops.
split=> // [|e i j|a]; first exact: w_terms_nonempty.
  by apply/eqP; rewrite eqn_leq (cross e j i (A_nonempty j)).2 (cross e i j (A_nonempty i)).2.
exists a.1 => y /term_is_tree[T [_ ->]]; apply/mapP => -[v + aE].
by rewrite aE mem_filter eqxx.
Qed.

Lemma trajectory_flow v j x : x \in A j -> outs v x <= ins v x + M * (s == v).
Proof. by case/term_is_trajectory=> z /(_ v)[-> ->]; rewrite -(steps_balance v s z) leq_addr. Qed.

Let one (a : edge) := 1.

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
move=> x_in y_in heavy; have [_ _ cross _] := f_over_w.
have [faces_nonempty _ face_cross _] := one_quotient_face one f_over_w.
have [r [T [T_in_G v_neq_r few_entries]]] := sinks_attained v G_connected N_ge2.
pose e (a : edge) := (a.1 != v) + (a.2 == v).
have eE u : weigh e u + outs v u = weigh one u + ins v u.
  by rewrite -!big_split; apply: eq_bigr => a _; rewrite /e /= addnAC addn_negb.
have T_in : tree_edges r T \in face one (B r).
  rewrite (@face_all _ _ _ (\sum_(u | u != r) 1)) ?tree_is_term // => _ /term_is_tree[U [_ ->]].
  exact: weigh_tree.
have T_enters : ins v (tree_edges r T) = indegree r T v by apply: weigh_tree.
have T_leaves : 0 < outs v (tree_edges r T) by rewrite /outs weigh_tree (bigD1 v) //= eqxx.
have [z z_in z_lightest] := lightest_attained e (faces_nonempty r).
move: (trajectory_flow v (face_sub z_in)) (heavy e) (face_cross e s r) (cross one s r).
move: (lightest_le e T_in) (eE x) (eE y) (eE z) (eE (tree_edges r T)).
rewrite z_lightest (face_weigh x_in) (face_weigh y_in) (face_weigh z_in) (face_weigh T_in) T_enters.
by move: (M * (s == v)) few_entries T_leaves; clear; lia.
Qed.

Theorem lower_bound : 2 * N <= M + \sum_v sinks G v.
Proof.
have [x [y [x_in y_in heavy]]] := quotient_monomial s (one_quotient_face one f_over_w).
have := @leq_sum _ (index_enum _) predT _ _ (fun v _ => quotient_flow v x_in y_in heavy).
rewrite !big_split /= !total_flow sum_nat_const card_ord [\sum_v M * _](bigD1 s) //= eqxx.
rewrite big1 => [|v]; last by rewrite eq_sym => /negPf->; rewrite muln0.
by clear; lia.
Qed.
End Lower.
