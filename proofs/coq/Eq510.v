(* Equation (5.10): the collapse to the three variables alpha, beta and gamma.

   A transition is of one of five kinds: out of s, into s, between two other states, a hold in s,
   or a hold elsewhere. Its chance depends only on its kind, so the chance of the trajectories is
   a product of five powers. Substitution respects sums and products, so (5.9) survives it. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum matrix ring.
From SsrMultinomials Require Import mpoly.
From Polycheck Require Import Statement PaperStatement StepStatement TreePolynomial Eq59.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Lemma abc_hold (K : comRingType) N (s u : 'I_N) (a b c : K) :
  abc_chain s a b c u u = if u == s then 1 - a *+ (N - 1) else 1 - b - c *+ (N - 2).
Proof.
rewrite /abc_chain eqxx /abc; have [_|u_neq_s] := eqVneq u s.
  by rewrite sumr_const cardC1 card_ord subn1.
rewrite (bigD1 s) 1?eq_sym //= eqxx opprD addrA.
under eq_bigr => l /andP[_ /negPf->] do [].
rewrite sumr_const -[N in (N - 2)%N]card_ord -(cardC (pred2 u s)) card2 u_neq_s addKn.
by congr (_ - _ *+ _); apply: eq_card => l; rewrite !inE negb_or.
Qed.

Theorem eq_5_10_holds : eq_5_10.
Proof.
move=> K N M k s a b c z; rewrite /n_out /n_in /n_far /n_stay /n_hold /moves.
have := @abc_hold K N s^~ a; move: (1 - a *+ _) => stay /(_ _ b c).
move: (1 - b - _) => hold holdE.
elim: (steps s z) => [|[u v] es IH]; first by rewrite big_nil !mulr1.
rewrite big_cons IH /= !exprD; do 5!move: (_ ^+ count _ _) => ?.
have [<-|u_neq_v] := eqVneq u v; first by rewrite holdE; case: (u == s) => /=; ring.
rewrite /abc_chain (eq_sym v u) (negPf u_neq_v) /abc.
have [<-|_] := eqVneq u s; last by case: (v == s) => /=; ring.
by rewrite (eq_sym v) (negPf u_neq_v) /=; ring.
Qed.

(* a, b and c may lie in any commutative ring K into which R is mapped. *)
Section Collapse.
Variables (R : realFieldType) (N M k : nat) (s : 'I_N) (phi : weights R N M k).
Variables (K : comRingType) (into : {rmorphism R -> K}) (a b c : K).

Definition f_abc l :=
  \sum_(z in [set z | 0 < phi l z])
    into (phi l z) * \prod_(e <- steps s z) abc_chain s a b c e.1 e.2.

Lemma eq_5_9_abc : nonnegative phi -> exact_on (@positive_chain R N) s phi ->
  exists f, forall l, f_abc l = tree_weight (abc s a b c) l * f.
Proof.
move=> phi_ge0 /eq_5_9_holds[f factored].
pose subst := [rmorphism of mmap into (fun x => abc s a b c (src x) (dst x))].
have subst_var u v : subst 'X_(mxvec_index u v) = abc s a b c u v.
  by rewrite /= mmapX mmap1U srcE dstE.
have subst_entry u v : subst (entry R u v) = abc_chain s a b c u v.
  rewrite /entry /abc_chain; case: ifP => // _.
  by rewrite rmorphB rmorph1 rmorph_sum (eq_bigr _ (fun l _ => subst_var u l)).
have subst_w l : subst (tree_weight (@entry R N) l) = tree_weight (abc s a b c) l.
  by apply: tree_weight_map => u v; rewrite subst_entry /abc_chain eq_sym => /negPf->.
exists (subst f) => l; rewrite -subst_w -rmorphM -factored rmorph_sum /f_abc big_mkcond.
apply: eq_bigr => z _; rewrite -mul_mpolyC rmorphM [subst _%:MP]mmapC inE lt0r phi_ge0 andbT.
case: ifPn => [_|/negPn/eqP->]; last by rewrite raddf0 [RHS]mul0r.
by rewrite rmorph_prod (eq_bigr _ (fun e _ => subst_entry e.1 e.2)).
Qed.
End Collapse.
