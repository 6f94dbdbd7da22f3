(* two-copy is interruptible, exact and terminating on every irreducible reversible chain.

   It is a sampler of Rounds.v, with both copies at home in s; so it is enough to look at one trial.
   Call a walk of L steps from s to s that covers all states a "tour".  Cut a tour at its first
   visit to j, at time a.  The first part is A[0..a], and the second, read backwards, is B[0..L-a].
   By detailed balance, reading it backwards multiplies its chance by pi_j / pi_s.  So

     pi_s P(j wins) = pi_j P(a walk of L steps from s is a tour).

   Tours exist for every even L >= 2(N - 1): begin with the empty walk, and insert a step out and
   back, to a new state while there is one. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums Trajectories Chains Averages Walks Machines Rounds.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Trial.
Variables (R : realFieldType) (N : nat) (P : kernel R N) (pi : 'I_N -> R) (s : 'I_N).
Hypotheses (P_irreducible : irreducible P) (pi_law : law pi) (P_balanced : balanced P pi).
Let P_stochastic := P_irreducible.1.
Let av_walk := averaging_walk (averaging_row P_stochastic).

Lemma pi_gt0 v : 0 < pi v.
Proof. exact: (stationary_gt0 P_stochastic P_irreducible.2 (balanced_stationary _ _ _)). Qed.

(* Detailed balance, for whole paths. *)
Lemma reversal k x y (g : seq 'I_N -> R) :
  pi x * walk P k x (fun p => (last x p == y)%:R * g (x :: p)) =
  pi y * walk P k y (fun p => (last y p == x)%:R * g (rev (y :: p))).
Proof.
elim: k x g => [|k IH] x g; first by rewrite /=; case: eqVneq => [->|]; rewrite // !mul0r !mulr0.
transitivity (\sum_z P z x *
    (pi y * walk P k y (fun p => (last y p == z)%:R * g (x :: rev (y :: p))))).
  rewrite /= mulr_sumr; apply: eq_bigr => z _.
  by rewrite -(IH z (fun p => g (x :: p))) mulrA P_balanced mulrCA mulrA.
under eq_bigr do rewrite mulrCA -(avg_scale (av_walk k y)).
rewrite -mulr_sumr -(avg_sum (av_walk k y)) -[k.+1]addn1 walk_cat; congr (_ * _).
apply: eq_walk => p _ /=; under eq_bigr do rewrite mulrCA eq_sym.
under [RHS]eq_bigr do rewrite cats1 last_rcons mulrCA -rcons_cons rev_rcons.
by rewrite 2!sum_dirac.
Qed.

Definition covers (p : seq 'I_N) := [forall v, v \in p].
Definition tour_chance L := walk P L s (fun p => ((last s p == s) && covers (s :: p))%:R).

(* Split a mean by the time a of the first visit to j. *)
Lemma by_first_visit L j (F : seq 'I_N -> R) :
  (forall p, size p = L -> j \notin s :: p -> F p = 0) ->
  walk P L s F = \sum_(a < L.+1) walk P a s (fun p =>
    (index j (s :: p) == a)%:R * walk P (L - a) (last s p) (fun q => F (p ++ q))).
Proof.
move=> unvisited.
transitivity (\sum_(a < L.+1) walk P L s (fun p => (index j (s :: p) == a)%:R * F p)).
  rewrite -(avg_sum (av_walk _ _)); apply: eq_walk => p size_p.
  have [|/unvisited-> //] := boolP (j \in s :: p); last by rewrite big1 // => a _; rewrite mulr0.
  rewrite -index_mem [size _]/= size_p => in_time.
  by rewrite -[LHS](sum_dirac (Ordinal in_time) (fun=> F p)); apply: eq_bigr => a _; rewrite eq_sym.
apply: eq_bigr => -[a in_time] _; rewrite [nat_of_ord _]/= -{1}(@subnKC a L) // walk_cat.
apply: eq_walk => p size_p; rewrite -(avg_scale (av_walk _ _)); apply: eq_walk => q _.
rewrite -cat_cons index_cat; case: ifPn => // /memNindex->.
by rewrite [size _]/= size_p !gtn_eqF // addSn ltnS leq_addr.
Qed.

(* Given A as far as its first visit to j, only the first L - a steps of B count. *)
Lemma wins_given L j a p q : (a <= L)%N -> size p = a -> index j (s :: p) = a ->
  walk P L s (fun B => (wins s L j (s :: p ++ q) (s :: B))%:R) =
  walk P (L - a) s (fun b => (last s b == j)%:R * (covers ((s :: p) ++ s :: b))%:R).
Proof.
move=> in_time size_p first; rewrite -{1}(subnK in_time) walk_cat.
apply: eq_walk => b size_b; apply: (avg_fixed (av_walk _ _)) => later.
rewrite /wins -2!cat_cons index_cat -index_mem first ifT; last by rewrite /= size_p.
by rewrite in_time nth_cat !take_size_cat /= ?size_p -?size_b // ltnSn -last_nth natr_and.
Qed.

Theorem trial_identity L j :
  pi s * walk P L s (fun A => walk P L s (fun B => (wins s L j (s :: A) (s :: B))%:R)) =
  pi j * tour_chance L.
Proof.
rewrite /tour_chance 2?(@by_first_visit L j) => [|p _ absent|A size_A /memNindex absent];
  first last.
- by apply: (avg_fixed (av_walk _ _)) => B; rewrite /wins absent /= size_A ltnn.
- by rewrite /covers; case: forallP => [/(_ j)|]; rewrite ?(negPf absent) ?andbF.
rewrite 2!mulr_sumr; apply: eq_bigr => -[a in_time] _; rewrite [nat_of_ord _]/=.
rewrite -2!(avg_scale (av_walk a s)); apply: eq_walk => p size_p.
have [first|_] := eqVneq (index j (s :: p)) a; last by rewrite !mul0r !mulr0.
have visited : j \in s :: p by rewrite -index_mem first /= size_p.
have at_j : last s p = j by rewrite (last_nth s) size_p -first nth_index.
rewrite 2!mul1r at_j.
rewrite (avg_fixed (av_walk _ _) (fun q => @wins_given L j a p q in_time size_p first)).
rewrite (reversal _ _ _ (fun b => (covers ((s :: p) ++ b))%:R)); congr (_ * _).
apply: eq_walk => q _; rewrite last_cat at_j natr_and; congr (_ * (_ : bool)%:R).
apply: eq_forallb => v; rewrite -cat_cons 2!mem_cat mem_rev [v \in j :: q]inE.
by case: eqP => // ->; rewrite visited.
Qed.

(** * Tours exist *)

Lemma way_out (p : seq 'I_N) u : u \in p -> ~~ covers p ->
  exists u v, [/\ u \in p, v \notin p & 0 < P u v].
Proof.
move=> + /forallPn[out absent]; have /connectP[route] := P_irreducible.2 u out.
elim: route u => [u _ /= <-|v route IH u /andP[uv is_path] arrives up];
  first by rewrite (negPf absent).
by have [|vp] := boolP (v \in p); [apply: IH | exists u, v].
Qed.

Lemma out_and_back p u v : u \in s :: p -> 0 < P u v -> 0 < path_prob P s p ->
  exists p', [/\ size p' = (size p).+2, last s p' = last s p, 0 < path_prob P s p'
               & s :: p' =i v :: s :: p].
Proof.
move=> up uv; have vu : 0 < P v u by rewrite -(pmulr_rgt0 _ (pi_gt0 v)) P_balanced mulr_gt0 ?pi_gt0.
case/splitPl: up => p1 p2 at_u; rewrite path_prob_cat at_u.
case/positive_factors=> [|before after]; first exact: path_chance_ge0.
exists (p1 ++ [:: v, u & p2]); split=> [|||w].
- by rewrite !size_cat /= !addnS.
- by rewrite !last_cat at_u.
- by rewrite path_prob_cat at_u /= !mulr_gt0.
rewrite [RHS]in_cons -2!cat_cons 2!mem_cat [w \in v :: _]in_cons [w \in u :: _]in_cons orbCA.
by case: (w =P u) => // ->; rewrite -at_u mem_last.
Qed.

Lemma growing_tour k : exists p,
  [/\ size p = k.*2, last s p = s, 0 < path_prob P s p & covers (s :: p) || (k < #|s :: p|)%N].
Proof.
elim: k => [|k [p [size_p closed p_possible reach]]].
  by exists [::]; split=> //=; apply/orP; right; apply/card_gt0P; exists s; apply: mem_head.
have [all_seen|not_all] := boolP (covers (s :: p)).
  have [v sv] := successor P_stochastic s.
  have [p' [size_p' closed' possible' states]] := out_and_back (mem_head s p) sv p_possible.
  exists p'; split; rewrite ?size_p' ?size_p ?closed' //; apply/orP; left.
  by apply/forallP => w; rewrite states in_cons (forallP all_seen) orbT.
have [u [v [up new uv]]] := way_out (mem_head s p) not_all.
have [p' [size_p' closed' possible' states]] := out_and_back up uv p_possible.
exists p'; split; rewrite ?size_p' ?size_p ?closed' //; apply/orP; right.
by rewrite (eq_card states) (cardU1 v (mem (s :: p))) new; rewrite (negPf not_all) in reach.
Qed.

Lemma tour_chance_even k : (N <= k.+1)%N -> 0 < tour_chance k.*2.
Proof.
move=> long; have [p [/eqP size_p closed p_possible reach]] := growing_tour k.
have all_seen : covers (s :: p).
  case/orP: reach => // /(leq_trans long) many; apply/forallP => v.
  have /subset_cardP/(_ (subset_predT _))-> // : #|s :: p| = #|'I_N|.
  by apply/eqP; rewrite eqn_leq max_card card_ord.
rewrite /tour_chance walk_paths (sum_gt0 (i := Tuple size_p)) // => [z|].
  by rewrite mulr_ge0 ?path_chance_ge0.
by rewrite /= closed eqxx all_seen mulr1.
Qed.

Lemma tour_chance_gt0 a : 0 < tour_chance (trial_length N a).
Proof.
have [one_state|several] := leqP N 1.
  have is_s (v : 'I_N) : v = s by move: one_state; rewrite -{1}[N]card_ord => /fintype_le1P; apply.
  rewrite /tour_chance (avg_fixed (av_walk _ _) (c := 1)) // => p; rewrite (is_s (last s p)) eqxx.
  by rewrite (_ : covers _) //; apply/forallP => v; rewrite (is_s v) mem_head.
rewrite /trial_length (maxn_idPl _) ?muln_gt0 ?subn_gt0 // -mulnA mul2n tour_chance_even //.
by rewrite -add1n -leq_subLR leq_pmulr // expn_gt0.
Qed.

(** * A trial as a round *)

Definition two_wins L j (Z : {ffun 'I_2 -> seq 'I_N}) := wins s L j (s :: Z ord0) (s :: Z ord_max).

Lemma trial_law L j : round_law (fun=> s) two_wins (fun j _ => j) P L j =
  #|'I_N|%:R^-1 * (tour_chance L / pi s) * pi j.
Proof.
rewrite -mulrA [_ * pi j]mulrC [pi j * _]mulrA -trial_identity [pi s * _]mulrC.
rewrite mulfK ?lt0r_neq0 ?pi_gt0 // walk_paths.
under [in RHS]eq_bigr do rewrite walk_paths mulr_sumr.
pose both (AB : L.-tuple 'I_N * L.-tuple 'I_N) : trajectory N 2 L :=
  [ffun c => if c == ord0 then AB.1 else AB.2].
rewrite pair_bigA mulr_sumr /round_law (reindex both) /=; last first.
  exists (fun z : trajectory N 2 L => (z ord0, z ord_max)) => [[A B]|z] _; first by rewrite !ffunE.
  by apply/ffunP => -[[|[|//]] c_lt]; rewrite ffunE /=; congr (z _); apply: val_inj.
apply: eq_bigr => -[A B] _; rewrite /verdict /average; under eq_bigr do rewrite natr_and.
rewrite sum_diracr !big_ord_recl big_ord0 /two_wins !ffunE /= mulr1 -mulrA.
by congr (_ * _); rewrite mulrC mulrA.
Qed.

End Trial.

Theorem two_copy_sampler_holds : two_copy_sampler.
Proof.
move=> R N P pi s doublings P_irreducible pi_law P_balanced.
have length_gt0 a : (0 < trial_length N a)%N by rewrite muln_gt0 expn_gt0 leq_maxr.
have -> : two_copy_machine R s doublings = round_machine R (fun=> s)
  (fun a : 'I_(3 * N * doublings).+1 => trial_length N a) (two_wins s) (fun j _ => j) by [].
have law := trial_law s P_irreducible pi_law P_balanced; split.
  by apply: (rounds_interruptible s ord0) => // [|a]; [case: P_irreducible | eexists; apply: law].
apply: (rounds_stop s ord0) => // a; exists s;
  have pi_s := pi_gt0 P_irreducible pi_law P_balanced s.
by rewrite law !mulr_gt0 ?(share_gt0 _ s) ?invr_gt0 // (tour_chance_gt0 s _ pi_law).
Qed.
