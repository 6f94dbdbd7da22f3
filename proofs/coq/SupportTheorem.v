(* On a strongly connected digraph G, the sum over v of (2 - sinks G v) copies is enough.
   With SupportLower.v, that is the least number. This is not in the paper.

   Fix for each state v a path "to v" from s, and a path "fro v" back to s. We list, for each tree
   T, trajectories whose chance is w(T) times a factor that is the same for all trees.

   For each edge u -> T(u), make the round trip: to u, the edge, fro T(u). This uses "fro v" as
   often as T enters v; round trips "to v, fro v" make that up to N. The counts of "to v" are then
   made equal for all trees by ending some copies with that path. By Sinks.v none of those numbers
   is negative, and they add up to the number of copies that is claimed. Holds at s pad the
   trajectories to one length. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum zify.
From Polycheck Require Import Statement Trajectories TreeTheorem TreePolynomial Sharpness.
From Polycheck Require Import Sinks SupportLower.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Upper.
Variables (R : realFieldType) (N : nat) (s : 'I_N).
Implicit Types (q P : kernel R N) (F : kernel R N -> R).

(** * Products of walks *)

(* F(q) is the chance of one round trip from s and m other walks from s. Round trips cost no
   copies, since they can be put end to end in front of any walk. *)
Definition walks (m : nat) F := exists trip ws,
  [/\ last s trip = s, size ws = m
    & forall q, F q = path_prob q s trip * \prod_(w <- ws) path_prob q s w].

Lemma walks_eq m n F F' : walks m F -> m = n -> F =1 F' -> walks n F'.
Proof. by case=> trip [ws [? ? FE]] <- same; exists trip, ws; split=> // q; rewrite -same. Qed.

Lemma walks_trip trip : last s trip = s -> walks 0 (fun q => path_prob q s trip).
Proof. by exists trip, [::]; split=> // q; rewrite big_nil mulr1. Qed.

Lemma walks_one w : walks 1 (fun q => path_prob q s w).
Proof. by exists [::], [:: w]; split=> // q; rewrite big_seq1 mul1r. Qed.

Lemma walksM m n F F' : walks m F -> walks n F' -> walks (m + n) (fun q => F q * F' q).
Proof.
case=> trip [ws [returns <- FE]] [trip' [ws' [returns' <- FE']]].
exists (trip ++ trip'), (ws ++ ws'); rewrite last_cat returns size_cat; split=> // q.
by rewrite FE FE' path_prob_cat returns big_cat mulrACA.
Qed.

Lemma walks_prod I (r : seq I) (p : pred I) m (F : I -> kernel R N -> R) :
  (forall i, walks (m i) (F i)) ->
  walks (\sum_(i <- r | p i) m i) (fun q => \prod_(i <- r | p i) F i q).
Proof.
move=> each; elim: r => [|i r IH].
  by apply: walks_eq (@walks_trip [::] _) _ _ => // [|q]; rewrite big_nil.
case p_i: (p i); last by apply: walks_eq IH _ _ => [|q]; rewrite big_cons p_i.
by apply: walks_eq (walksM (each i) IH) _ _ => [|q]; rewrite big_cons p_i.
Qed.

Lemma walksX m n F : walks m F -> walks (n * m) (fun q => F q ^+ n).
Proof.
move=> F_walks; apply: walks_eq (@walks_prod 'I_n (index_enum _) predT _ _ (fun=> F_walks)) _ _.
  by rewrite sum_nat_const card_ord.
by move=> q; rewrite prodr_const card_ord.
Qed.

Lemma walks_to_copies m M F : walks m F -> (0 < m <= M)%N ->
  exists w : 'I_M -> seq 'I_N, forall q, \prod_c path_prob q s (w c) = F q.
Proof.
case=> trip [[|w ws] [returns <- FE]] // enough; exists (nth [::] ((trip ++ w) :: ws)) => q.
have -> : F q = \prod_(x <- (trip ++ w) :: ws) path_prob q s x.
  by rewrite FE !big_cons path_prob_cat returns mulrA.
rewrite [RHS](big_nth [::]) big_mkord.
rewrite [RHS](big_ord_widen M (fun i => path_prob q s (nth [::] _ i))) //= [RHS]big_mkcond.
by apply: eq_bigr => c _; case: ltnP => // spare; rewrite nth_default.
Qed.

(** * The walks of one tree *)

Variables (G : rel 'I_N) (M : nat).
Hypothesis G_connected : forall i j, connect G i j.
Hypothesis enough : (2 * N <= M + \sum_v sinks G v)%N.

Section OneTree.
Variables to fro : 'I_N -> seq 'I_N.
Hypotheses (to_ends : forall v, last s (to v) = v) (fro_ends : forall v, last v (fro v) = s).
Let there v q := path_prob q s (to v).
Let back v q := path_prob q v (fro v).

(* The factor that all trees share. *)
Definition common q := \prod_v (there v q ^+ (N + 2 - sinks G v) * back v q ^+ N).

Variables (r : 'I_N) (T : {ffun 'I_N -> 'I_N}).
Hypothesis T_in_G : tree_in G r T.

(* How many copies end in v. *)
Let ending v := (2 + indegree r T v - sinks G v - (v != r))%N.

Lemma endings_fit : (0 < \sum_v ending v <= M)%N.
Proof.
have some : (0 < \sum_v ending v)%N.
  by rewrite (bigD1 r) //= {1}/ending; have := sinks_le r T_in_G; rewrite eqxx /=; clear; lia.
have edges : (\sum_v indegree r T v = \sum_v (v != r))%N.
  rewrite exchange_big big_mkcond; apply: eq_bigr => u _; case: ifP => // _.
  by rewrite (bigD1 (T u)) //= eqxx big1 // => v; rewrite eq_sym => /negPf->.
have : (\sum_v (ending v + sinks G v + (v != r)) = \sum_v (2 + indegree r T v))%N.
  apply: eq_bigr => v _; have := sinks_le v T_in_G.
  by rewrite /ending; clear; case: (v != r); lia.
rewrite !big_split /= sum_nat_const card_ord edges; move: enough some.
by move: (\sum_v ending v)%N (\sum_v sinks G v)%N (\sum_v (v != r))%N; clear; lia.
Qed.

Lemma tree_product q :
  \prod_(u | u != r) (there u q * (q u (T u) * back (T u) q))
  * \prod_v ((there v q * back v q) ^+ (N - indegree r T v) * there v q ^+ ending v)
  = \prod_(u | u != r) q u (T u) * common q.
Proof.
have at_most_N v : (indegree r T v <= N)%N.
  by rewrite indegreeE -[N in (_ <= N)%N]card_ord max_card.
have backs : \prod_(u | u != r) back (T u) q = \prod_v back v q ^+ indegree r T v.
  under [RHS]eq_bigr do rewrite -prodrXr; rewrite exchange_big; apply: eq_bigr => u _.
  by rewrite (bigD1 (T u)) //= eqxx big1 ?mulr1 // => v; rewrite eq_sym => /negPf->.
rewrite big_split [X in _ * X * _]big_split /= [X in X * _]mulrCA -mulrA backs; congr (_ * _).
rewrite big_mkcond -!big_split; apply: eq_bigr => v _ /=.
rewrite (_ : (if _ then _ else _) = there v q ^+ (v != r)); last by case: ifP.
rewrite exprMn [_ * _ * _ ^+ ending v]mulrAC mulrACA -!exprD subnKC //; congr (_ ^+ _ * _).
by move: (sinks_le v T_in_G) (at_most_N v); rewrite /ending; clear; case: (v != r); lia.
Qed.

Lemma tree_walks : exists w : 'I_M -> seq 'I_N,
  forall q, \prod_c path_prob q s (w c) = \prod_(u | u != r) q u (T u) * common q.
Proof.
have via_edge u : walks 0 (fun q => there u q * (q u (T u) * back (T u) q)).
  apply: walks_eq (@walks_trip (to u ++ T u :: fro (T u)) _) _ _ => // [|q].
    by rewrite last_cat /= fro_ends.
  by rewrite path_prob_cat to_ends.
have round_trip v : walks 0 (fun q => there v q * back v q).
  apply: walks_eq (@walks_trip (to v ++ fro v) _) _ _ => // [|q].
    by rewrite last_cat to_ends fro_ends.
  by rewrite path_prob_cat to_ends.
have make_up v :=
  walksM (walksX (N - indegree r T v) (round_trip v)) (walksX (ending v) (walks_one (to v))).
have whole := walksM (walks_prod (index_enum _) (fun u => u != r) via_edge)
                     (walks_prod (index_enum _) predT make_up).
apply: walks_to_copies endings_fit; apply: walks_eq whole _ tree_product.
by rewrite big1 //; apply: eq_bigr => v _; rewrite muln0 muln1.
Qed.
End OneTree.

(** * The rule *)

(* P in units of p_ss, in which the padding costs nothing. *)
Definition per_hold P : kernel R N := fun x y => P x y / P s s.

Lemma padded_prob P k xs : 0 < P s s -> (size xs <= k)%N ->
  path_prob P s (nseq (k - size xs) s ++ xs) = P s s ^+ k * path_prob (per_hold P) s xs.
Proof.
move=> /lt0r_neq0 hold_neq0 fits.
have rescale x ys : path_prob P x ys = P s s ^+ size ys * path_prob (per_hold P) x ys.
  elim: ys x => [|y ys IH] x /=; first by rewrite mulr1.
  by rewrite IH exprS mulrACA [P s s * _]mulrC divfK.
rewrite rescale size_cat size_nseq subnK //; congr (_ * _).
by elim: (k - _)%N => //= m ->; rewrite /per_hold divff ?mul1r.
Qed.

Lemma per_hold_gt0 P x xs : supported_on G P -> path G x xs -> 0 < path_prob (per_hold P) x xs.
Proof.
case=> _ support; elim: xs x => [|y ys IH] x /=; first by rewrite ltr01.
by case/andP=> edge /IH; apply: mulr_gt0; rewrite divr_gt0 // support ?eqxx // edge orbT.
Qed.

Lemma tree_weight_on_G P j : supported_on G P ->
  tree_weight P j = \sum_(T | tree_in G j T) \prod_(u | u != j) P u (T u).
Proof.
case=> P_stochastic support; rewrite [RHS]big_mkcondr; apply: eq_bigr => T is_tree.
case: ifPn => [//|/forall_inPn[v v_neq_j no_edge]]; have := support v (T v).
rewrite (negPf no_edge) (negPf (no_loop is_tree v_neq_j)) lt0r (P_stochastic v).1 andbT.
by rewrite (bigD1 v) //= => /negbFE/eqP->; rewrite mul0r.
Qed.

Theorem upper_bound : sampler_exists (@supported_on R N G) M s.
Proof.
have some_path x y : exists xs, path G x xs /\ last x xs = y.
  by have /connectP[xs ? ->] := G_connected x y; exists xs.
have [to /all_and2[to_in_G to_ends]] := fin_all_exists (some_path s).
have [fro /all_and2[fro_in_G fro_ends]] := fin_all_exists (some_path^~ s).
have /fin_all_exists[w chance] (i : 'I_N * {ffun 'I_N -> 'I_N}) :
    exists w : 'I_M -> seq 'I_N, tree_in G i.1 i.2 -> forall q,
    \prod_c path_prob q s (w c) = \prod_(u | u != i.1) q u (i.2 u) * common to fro q.
  have [/(tree_walks to_ends fro_ends)[w]|] := boolP (tree_in _ _ _); first by exists w.
  by exists (fun=> [::]).
pose k := (\max_i \max_c size (w i c))%N.
have fits i c : (size (w i c) <= k)%N by apply: (bigmax_sup i) => //; apply: (bigmax_sup c).
pose route j T c := nseq (k - size (w (j, T) c)) s ++ w (j, T) c.
apply: (@family_sampler R N M k s _ _ (tree_in G) route) => [j T c|P [] //|P pi supported].
  by rewrite size_cat size_nseq subnK.
have [P_stochastic P_connected] := supported_irreducible supported G_connected.
have hold_gt0 : 0 < P s s by rewrite supported.2 eqxx.
have w_gt0 := total_weight_gt0 P_stochastic P_connected s.
pose shared := (P s s)^-1 ^+ N.-1 * common to fro (per_hold P) * P s s ^+ k ^+ M.
move=> /(stationary_trees P_stochastic P_connected) piE.
exists ((\sum_j tree_weight P j) * shared) => [|j].
  rewrite !mulr_gt0 ?exprn_gt0 ?invr_gt0 //; apply: prodr_gt0 => v _.
  by rewrite mulr_gt0 ?exprn_gt0 ?per_hold_gt0.
rewrite piE mulrA divfK ?lt0r_neq0 // tree_weight_on_G // mulr_suml; apply: eq_bigr => T T_in_G.
under eq_bigr do rewrite padded_prob //.
rewrite big_split /= (chance (j, T)) //= big_split /= !prodr_const card_ord.
by rewrite (cardC1 j) card_ord mulrC /shared !mulrA.
Qed.
End Upper.

Theorem support_theorem_holds : support_theorem.
Proof.
move=> R N G M s N_ge2 G_connected; split; last exact: upper_bound.
case=> k [phi [[phi_ge0 _] phi_exact stops]].
exact: lower_bound N_ge2 G_connected phi_ge0 phi_exact stops.
Qed.
