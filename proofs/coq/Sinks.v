(* What sinks G v means for trees: it is the least value, over the spanning trees of G, of the
   number of edges into v, plus one if v is not the root.

   No tree has fewer. Each closed class of G - v must either hold the root or send an edge to v.

   Some tree, not rooted at v, has no more. Choose in each closed class one state with an edge to
   v, and delete all other edges into v. Every state still reaches v, and v still reaches every
   state. Take a tree of this graph, rooted at one of the chosen states. *)
From mathcomp Require Import all_ssreflect.
From Polycheck Require Import Statement Trajectories TreeTheorem.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.

Section Sinks.
Variable N : nat.
Implicit Types (E : rel 'I_N) (T : {ffun 'I_N -> 'I_N}) (r u v x y : 'I_N).

(* What each edge passes on holds at the end of a path. *)
Lemma along_path E (Q : 'I_N -> Prop) x y :
  connect E x y -> Q x -> (forall a b, Q a -> E a b -> Q b) -> Q y.
Proof.
case/connectP=> xs + -> + passes; elim: xs x => //= b xs IH a /andP[edge is_path] Qa.
exact: IH is_path (passes a b Qa edge).
Qed.

Definition tree_in E r T := arborescence r T && [forall (v | v != r), E v (T v)].
Definition indegree r T v := \sum_(u | u != r) (T u == v).

Lemma tree_exists E r : (forall v, connect E v r) -> exists T, tree_in E r T.
Proof.
by case/spanning_tree=> T is_tree /forall_inP in_E; exists T; apply/andP.
Qed.

Lemma indegreeE r T v : indegree r T v = #|[set u | (u != r) && (T u == v)]|.
Proof. by rewrite -sum1dep_card big_mkcondr; apply: eq_bigr => u _; case: (_ == _). Qed.

Variables (G : rel 'I_N) (v : 'I_N).

(* G - v; what a state reaches in it; and the states that lie in closed classes. *)
Let H := [rel a b | [&& a != v, b != v & G a b]].
Let reach x := [set y | connect H x y].
Let recurrent := [set x | (x != v) && [forall y in reach x, x \in reach y]].
Let sinksE : sinks G v = #|reach @: recurrent|. Proof. by []. Qed.

Let avoids x y : x != v -> connect H x y -> y != v.
Proof. by move=> x_neq_v /(along_path (Q := fun y => y != v)); apply=> // a b _ /and3P[]. Qed.

Lemma sinks_le r T : tree_in G r T -> sinks G v <= indegree r T v + (v != r).
Proof.
case/andP=> /andP[_ /forallP to_root] /forall_inP in_G; rewrite sinksE indegreeE.
set children := [set u | _ && (_ == v)]; pose ends := if v != r then r |: children else children.
have few_ends : #|ends| <= #|children| + (v != r).
  by rewrite /ends; case: ifP => _; rewrite ?addn0 // cardsU1 addnC leq_add2l leq_b1.
have reaches_end x : x != v -> exists2 u, u \in ends & connect H x u.
  move: x (to_root x); apply: reach_ind => [r_neq_v|x x_neq_r IH x_neq_v].
    by exists r; rewrite // /ends eq_sym r_neq_v setU11.
  have [to_v|parent_neq_v] := eqVneq (T x) v.
    by exists x => //; rewrite /ends; case: ifP; rewrite !inE x_neq_r to_v eqxx ?orbT.
  have [u u_end parent_to_u] := IH parent_neq_v; exists u => //.
  by apply: connect_trans parent_to_u; apply: connect1; rewrite /= x_neq_v parent_neq_v in_G.
apply: leq_trans few_ends; apply: leq_trans (leq_imset_card reach _).
apply/subset_leq_card/subsetP => _ /imsetP[x + ->]; rewrite inE.
case/andP=> /reaches_end[u u_end x_to_u] /forall_inP returns.
apply/imsetP; exists u => //; apply/setP => y; rewrite !inE.
by apply/idP/idP; apply: connect_trans => //; have := returns u; rewrite !inE; apply.
Qed.

(* Among the states that x reaches, one that reaches fewest lies in a closed class. *)
Lemma reaches_recurrent x : x != v -> exists2 y, y \in recurrent & connect H x y.
Proof.
move=> x_neq_v.
case: (@arg_minnP _ x (connect H x) (fun y => #|reach y|) (connect0 _ _)) => y x_to_y fewest.
exists y; rewrite // inE (avoids x_neq_v x_to_y); apply/forall_inP => z; rewrite inE => y_to_z.
suff /eqP-> : reach z == reach y by rewrite inE.
rewrite eqEcard fewest ?(connect_trans x_to_y) // andbT.
by apply/subsetP => a; rewrite !inE; apply: connect_trans.
Qed.

Hypothesis G_connected : forall i j, connect G i j.

Let gate (S : {set 'I_N}) := odflt v [pick u in S | G u v].
Let gates := gate @: (reach @: recurrent).

Lemma reaches_gate x : x != v -> exists u, [/\ u \in gates, G u v & connect H x u].
Proof.
move=> x_neq_v; have [y y_recurrent x_to_y] := reaches_recurrent x_neq_v.
have y_neq_v := avoids x_neq_v x_to_y.
exists (gate (reach y)); rewrite !imset_f // /gate; case: pickP => [u /andP[]|no_gate] /=.
  by rewrite inE => /(connect_trans x_to_y).
suff /(avoids y_neq_v) : connect H y v by rewrite eqxx.
apply: (along_path (Q := connect H y) (G_connected y v)) => // a b y_to_a edge.
apply: connect_trans (y_to_a) (connect1 _); rewrite /= (avoids y_neq_v y_to_a) edge andbT.
by apply: contraFneq (no_gate a) => <-; rewrite inE y_to_a.
Qed.

Lemma sinks_attained : 1 < N ->
  exists r T, [/\ tree_in G r T, v != r & indegree r T v < sinks G v].
Proof.
case/(other_state v)=> x x_neq_v.
have [r [r_gate _ /(avoids x_neq_v) r_neq_v]] := reaches_gate x_neq_v.
pose E := [rel a b | G a b && ((b == v) ==> (a \in gates))].
have from_v : connect E v r.
  apply: (along_path (Q := connect E v) (G_connected v r)) => // a b v_to_a edge.
  have [->|b_neq_v] // := eqVneq b v.
  by apply: connect_trans v_to_a (connect1 _); rewrite /= edge (negPf b_neq_v).
have to_v y : connect E y v.
  have [->|/reaches_gate[u [u_gate u_to_v y_to_u]]] // := eqVneq y v.
  apply: (@connect_trans _ _ u); last by apply: connect1; rewrite /= u_to_v u_gate implybT.
  apply: connect_sub y_to_u => a b /and3P[_ /negPf b_neq_v edge].
  by apply: connect1; rewrite /= edge b_neq_v.
have [T is_tree in_E] := spanning_tree (fun y => connect_trans (to_v y) from_v).
exists r, T; split; [|by rewrite eq_sym|].
  by rewrite /tree_in is_tree; apply/forall_inP => u /in_E/andP[].
rewrite sinksE indegreeE; apply: leq_trans (leq_imset_card gate _).
rewrite -/gates (cardsD1 r gates) r_gate ltnS; apply/subset_leq_card/subsetP => u.
by rewrite !inE => /andP[/[dup]/in_E/andP[_ /implyP is_gate] -> /is_gate].
Qed.
End Sinks.
