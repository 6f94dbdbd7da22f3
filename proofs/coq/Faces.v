(* Division of Newton polytopes, which stands in for unique factorisation on a general graph.

   A monomial is a list of edges, and a polynomial with positive coefficients is a list of
   monomials. Give each edge a weight. The lightest weight of a product is the sum of those of the
   factors, so w_j f_i = w_i f_j says that lightest(f_i) - lightest(w_i) does not depend on i.

   If also each edge is missing from some w_j, then f_s / w_s behaves like a polynomial: it has a
   "monomial" x / y, with x in f_s and y in w_s, that is no lighter than the quotient's lightest
   under any weights at all. To find it, pass to the monomials with fewest of the first edge, then
   of the second, and so on, until one of each is left. Each passage keeps the hypotheses, and
   leaves alone the w_j that misses the edge, so it can only make the quotient heavier. *)
From mathcomp Require Import all_ssreflect zify.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.

Section Faces.
Variables (E : finType) (J : Type).
Implicit Types (e c : E -> nat) (x y : seq E) (S : seq (seq E)) (A B : J -> seq (seq E)).

(* The weight of a monomial; the least weight in S; and the members of S that attain it. *)
Definition weigh e x := \sum_(a <- x) e a.
Definition lightest S e := \big[minn/weigh e (head [::] S)]_(x <- S) weigh e x.
Definition face c S := [seq x <- S | weigh c x == lightest S c].

Lemma lightest_le S e x : x \in S -> lightest S e <= weigh e x.
Proof.
rewrite /lightest; move: (weigh e (head _ _)) => default; elim: S => // y S IH.
by rewrite big_cons inE geq_min => /predU1P[->|/IH->]; rewrite ?leqnn ?orbT.
Qed.

Lemma lightest_attained S e : S != [::] -> exists2 x, x \in S & lightest S e = weigh e x.
Proof.
move=> nonempty; rewrite /lightest big_seq; elim/big_ind: _ => [|a b|x]; last by exists x.
  by exists (head [::] S) => //; case: S nonempty => // x S _; apply: mem_head.
by rewrite /minn; case: ifP.
Qed.

Lemma face_sub c S x : x \in face c S -> x \in S.
Proof. by rewrite mem_filter => /andP[]. Qed.

Lemma face_weigh c S x : x \in face c S -> weigh c x = lightest S c.
Proof. by rewrite mem_filter => /andP[/eqP]. Qed.

Lemma face_nonempty c S : S != [::] -> face c S != [::].
Proof.
case/(lightest_attained c)=> x x_in attains; rewrite -has_filter.
by apply/hasP; exists x; rewrite ?attains.
Qed.

Lemma face_all c S m : (forall x, x \in S -> weigh c x = m) -> face c S = S.
Proof.
have [->|/(lightest_attained c)[y y_in attains]] // := eqVneq S [::].
by move=> equal; apply/all_filterP/allP => x x_in; rewrite attains !equal.
Qed.

(* Weighing by c first, and by e only to break ties, is weighing by L c + e for a large L. *)
Lemma lightest_face c e S L : S != [::] -> lightest (face c S) e <= L ->
  lightest S (fun a => L * c a + e a) = L * lightest S c + lightest (face c S) e.
Proof.
move=> nonempty L_large; set both := fun a => _.
have bothE x : weigh both x = L * weigh c x + weigh e x by rewrite /weigh big_split big_distrr.
apply/eqP; rewrite eqn_leq; apply/andP; split.
  have [x x_in ->] := lightest_attained e (face_nonempty c nonempty).
  by rewrite -(face_weigh x_in) -bothE lightest_le ?(face_sub x_in).
have [x x_in ->] := lightest_attained both nonempty; rewrite bothE.
have := lightest_le c x_in; rewrite leq_eqVlt => /orP[/eqP on_face|heavier].
  by rewrite on_face leq_add2l lightest_le // mem_filter on_face eqxx.
by have := leq_mul (leqnn L) heavier; lia.
Qed.

(* A j and B j are the monomials of f_j and w_j. *)
Definition one_quotient A B :=
  [/\ forall j, A j != [::], forall j, B j != [::],
      forall e i j, lightest (A i) e + lightest (B j) e = lightest (A j) e + lightest (B i) e
    & forall a, exists j, forall y, y \in B j -> a \notin y].

Lemma one_quotient_face c A B :
  one_quotient A B -> one_quotient (fun j => face c (A j)) (fun j => face c (B j)).
Proof.
case=> A_nonempty B_nonempty cross missing.
split=> [j|j|e i j|a]; rewrite ?face_nonempty //; last first.
  by have [j lacks] := missing a; exists j => y /face_sub/lacks.
pose L := lightest (face c (A i)) e + lightest (face c (B j)) e
        + lightest (face c (A j)) e + lightest (face c (B i)) e.
have := cross (fun a => L * c a + e a) i j; rewrite !lightest_face //; try by rewrite /L; lia.
by have := congr1 (muln L) (cross c i j); clearbody L; lia.
Qed.

Lemma weigh_edge a x : weigh (fun b => b == a) x = count_mem a x.
Proof. by rewrite -sum1_count big_mkcond; apply: eq_bigr => b _ /=; case: (_ == _). Qed.

(* The monomials of S differ only in the edges of the list l. *)
Let differ_in (l : seq E) S :=
  forall a x y, a \notin l -> x \in S -> y \in S -> count_mem a x = count_mem a y.

Lemma differ_face a l S : differ_in (a :: l) S -> differ_in l (face (fun b => b == a) S).
Proof.
move=> differ b x y b_notin x_in y_in; have [->|b_neq_a] := eqVneq b a.
  by rewrite -!weigh_edge (face_weigh x_in) (face_weigh y_in).
by apply: differ (face_sub x_in) (face_sub y_in); rewrite inE negb_or b_neq_a.
Qed.

Lemma quotient_monomial A B s : one_quotient A B ->
  exists x y, [/\ x \in A s, y \in B s
    & forall e, lightest (A s) e + weigh e y <= weigh e x + lightest (B s) e].
Proof.
have : differ_in (enum E) (B s) by move=> a x y; rewrite mem_enum.
elim: (enum E) A B => [|a l IH] A B differ quotient.
  have [A_nonempty B_nonempty _ _] := quotient.
  have [x x_in _] := lightest_attained (fun=> 0) (A_nonempty s).
  have [y y_in _] := lightest_attained (fun=> 0) (B_nonempty s).
  exists x, y; split=> // e; rewrite leq_add ?lightest_le //.
  have [z z_in ->] := lightest_attained e (B_nonempty s).
  by apply/eq_leq/perm_big/allP => b _; apply/eqP/differ.
have faces := one_quotient_face (fun b => b == a) quotient.
have [x [y [/face_sub x_in /face_sub y_in heavy]]] := IH _ _ (differ_face differ) faces.
have [[_ _ cross missing] [face_nonempty _ face_cross _]] := (quotient, faces).
exists x, y; split=> // e; have [j lacks] := missing a; have := face_cross e s j.
rewrite (@face_all _ (B j) 0) => [|z /lacks/count_memPn]; last by rewrite weigh_edge.
have [z /face_sub/(lightest_le e) + ->] := lightest_attained e (face_nonempty j).
by move: (cross e s j) (heavy e); clear; lia.
Qed.
End Faces.
