(* Lemma 5.2: an exact rule that can stop satisfies (5.16), (5.18) and (5.14).

   The proof is the paper's, for any number of copies. Write d for beta + (N - 1) gamma. By (5.9),
   (5.12) and (5.13), f_1 = beta d^(N-2) f and f_2 = alpha d^(N-2) f, so alpha f_1 = beta f_2.

   Alpha. The order of f_l in alpha is the least n_{1+}, and its lowest coefficient g_l sums over
   X'_l. Comparing the two sides gives (5.16), and g_1 = beta g_2.

   Beta. The order of g_l in beta is the least n_{+1} on X'_l, as one sees at gamma = 1/N, where
   the terms are positive. That gives (5.18).

   Gamma. d^(N-2) divides g_1, and so divides h_1, which is g_1 without its power of beta. (The
   paper takes this for granted; beta and d are coprime.) The lowest coefficient of d in gamma is
   beta, so that of h_1 is a multiple of beta^(N-2). This is (5.14). *)
From mathcomp Require Import all_ssreflect ssralg ssrnum poly polydiv.
From Polycheck Require Import Statement PaperStatement StepStatement.
From Polycheck Require Import Trajectories Eq510 Eq512 LowestTerms.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Local Definition evaluate := (hornerM, horner_exp, hornerD, hornerN, hornerMn, hornerX, hornerC).

Section Lemma52.
Variables (R : realFieldType) (N M k : nat) (s j : 'I_N) (phi : weights R N M k).
Hypothesis j_neq_s : j != s.
Let N_ge2 : (2 <= N)%N := two_states j_neq_s.

(* f_l is a polynomial in alpha, whose coefficients are polynomials in gamma, whose coefficients
   are polynomials in beta. The innermost 'X is beta, and p%:P is p as a constant. *)
Let beta : {poly {poly R}} := 'X%:P.
Let gamma : {poly {poly R}} := 'X.
Let d := beta + gamma *+ (N - 1).
Let hold := 1 - beta - gamma *+ (N - 2).
Let f := f_abc s phi [rmorphism of polyC \o polyC \o polyC] 'X beta%:P gamma%:P.

(* (5.15). *)
Let term l z := (phi l z)%:P%:P * beta ^+ n_in s z * gamma ^+ n_far s z * hold ^+ n_hold s z.
Let g l := \sum_(z in X' s phi l) term l z.

(* The trajectories that attain m_l(alpha), and then m_l(beta). *)
Local Notation attains l := (least (n_in s) (X' s phi l)).

(** * Orders are least counts *)

Let share : R := N%:R^-1.

Lemma order_in_beta l x : x \in attains l -> exists a, lowest (g l).[share%:P] (n_in s x) a.
Proof.
have share_gt0 : 0 < share by rewrite invr_gt0 ltr0n ltnW.
have hold_gt0 : 0 < 1 - share *+ (N - 2).
  rewrite subr_gt0 -mulr_natr ltr_pdivr_mull ?mulr1 ?ltr_nat ?ltr0n ?(ltnW N_ge2) //.
  by rewrite ltn_subrL (ltnW N_ge2).
pose q z := (phi l z * share ^+ n_far s z)%:P * (1 - 'X - (share *+ (N - 2))%:P) ^+ n_hold s z.
have -> : (g l).[share%:P] = \sum_(z in X' s phi l) 'X ^+ n_in s z * q z.
  rewrite horner_sum; apply: eq_bigr => z _; rewrite !evaluate /q rmorphM rmorphX rmorphMn /=.
  by rewrite !mulrA [_ * 'X ^+ _]mulrC.
move/lowest_positive_sum; apply=> z /X'_gt0 phi_gt0.
by rewrite !evaluate subr0 !mulr_gt0 ?exprn_gt0.
Qed.

Lemma order_in_alpha l x : x \in X' s phi l -> lowest (f l) (n_out s x) (g l).
Proof.
move=> x_in; pose q z := (term l z)%:P * (1 - 'X *+ (N - 1)) ^+ n_stay s z.
have regroup (K : comRingType) (p a b c u v : K) :
    p * (a * b * c * u * v) = a * (p * b * c * v * u).
  by rewrite !mulrA [p * a]mulrC [LHS]mulrAC.
have -> : f l = \sum_(z in [set z | 0 < phi l z]) 'X ^+ n_out s z * q z.
  apply: eq_bigr => z _; rewrite eq_5_10_holds regroup /q /term /hold.
  by rewrite !(rmorphM, rmorphX, rmorphB, rmorphMn, rmorph1).
have gE : g l = \sum_(z in X' s phi l) (q z).[0].
  apply: eq_bigr => z _; rewrite /q; move: (term l z) => t.
  by rewrite !evaluate mul0rn subr0 expr1n mulr1.
rewrite gE; apply: (lowest_sum x_in); rewrite -gE.
have [y /order_in_beta[a /lowest_neq0]] := least_exists (n_in s) x_in.
by apply: contra_neq => ->; rewrite horner0.
Qed.

Lemma attained l : f l != 0 -> exists x, x \in attains l.
Proof.
rewrite /f /f_abc; have [->|[z]] := set_0Vmem [set z | 0 < phi l z].
  by rewrite big_set0 eqxx.
by case/(least_exists (n_out s))=> y /(least_exists (n_in s)).
Qed.

(** * The polynomial d *)

Lemma lowest_d : lowest (d ^+ (N - 2)) 0 ('X ^+ (N - 2)).
Proof.
have dE : (d ^+ (N - 2)).[0] = 'X ^+ (N - 2) by rewrite !evaluate mul0rn addr0.
by rewrite -dE; apply: lowest0; rewrite dE expf_neq0 ?polyX_eq0.
Qed.

(* As a polynomial in gamma it has the leading coefficient N - 1, so one can divide by it. *)
Lemma lead_d_unit : lead_coef (d ^+ (N - 2)) \is a GRing.unit.
Proof.
have lead_neq0 : (N - 1)%:R != 0 :> R by rewrite pnatr_eq0 -lt0n subn_gt0.
have leadC_neq0 : (N - 1)%:R != 0 :> {poly R} by rewrite -polyC1 -polyCMn polyC_eq0.
rewrite lead_coef_exp unitrX // /d -scaler_nat lead_coefDr ?lead_coefZ ?lead_coefX ?mulr1.
  by rewrite -polyC1 -polyCMn rmorph_unit // unitfE.
by rewrite size_scale // size_polyX size_polyC ltnS leq_b1.
Qed.

Let beta_neq0 : beta != 0. Proof. by rewrite polyC_eq0 polyX_eq0. Qed.

(** * The three equations *)

Section Factored.
Variable common : {poly {poly {poly R}}}.
Hypothesis f1E : f s = (beta * d ^+ (N - 2))%:P * common.
Hypothesis f2E : f j = 'X * (d ^+ (N - 2))%:P * common.
Variables x1 x2 : trajectory N M k.
Hypotheses (x1_attains : x1 \in attains s) (x2_attains : x2 \in attains j).

Lemma eq_5_16_17 : n_out s x2 = (n_out s x1).+1 /\ beta * g j = g s.
Proof.
have cross : beta%:P * f j = 'X * f s.
  by rewrite f1E f2E rmorphM /= !mulrA [_ * 'X]mulrC.
have left_side := lowestM (lowestC beta_neq0) (order_in_alpha (least_sub x2_attains)).
have right_side := lowestM (lowestXn _ 1) (order_in_alpha (least_sub x1_attains)).
by rewrite cross in left_side; have := lowest_unique left_side right_side; rewrite mul1r.
Qed.

Lemma eq_5_18 : (n_in s x2).+1 = n_in s x1.
Proof.
have [a1 low1] := order_in_beta x1_attains; have [a2 low2] := order_in_beta x2_attains.
rewrite -eq_5_16_17.2 hornerCM in low1.
exact: (lowest_unique (lowestM (lowestXn _ 1) low2) low1).1.
Qed.

Let h_term z := (phi s z *: 'X ^+ (n_in s z - n_in s x1))%:P * hold ^+ n_hold s z.
Let h1 := \sum_(z in X' s phi s) 'X ^+ n_far s z * h_term z.

Lemma eq_5_19 : exists h, h1 = h * d ^+ (N - 2).
Proof.
have regroup (K : comRingType) (p u v c h : K) : p * (u * v) * c * h = u * (c * (p * v * h)).
  by rewrite [RHS]mulrA [RHS]mulrA [p * (_ * _)]mulrCA [_ * c]mulrAC.
have g1E : g s = 'X ^+ n_in s x1 *: h1.
  rewrite scaler_sumr; apply: eq_bigr => z /(least_min x1_attains) at_least.
  rewrite /term /h_term -{1}(subnKC at_least) exprD regroup -!mul_polyC.
  by rewrite rmorphM !rmorphX.
apply/(Pdiv.IdomainUnit.dvdpP lead_d_unit).
rewrite -(@dvdpZr _ ('X ^+ n_in s x1)) ?expf_neq0 ?polyX_eq0 // -g1E.
rewrite -(lowest_coef (order_in_alpha (least_sub x1_attains))) f1E coefCM.
by rewrite dvdp_mulr // dvdp_mull.
Qed.

Lemma eq_5_14 : exists r : {poly R},
  \sum_(z in X'' s phi) phi s z *: ('X ^+ (n_in s z - n_in s x1) * (1 - 'X) ^+ n_hold s z)
  = 'X ^+ (N - 2) * r.
Proof.
rewrite (eq_bigr (fun z => (h_term z).[0])) => [|z _]; last first.
  by rewrite scalerAl !evaluate mul0rn subr0.
set left_side := \sum_(z in _) _.
have [->|side_neq0] := eqVneq left_side 0; first by exists 0; rewrite mulr0.
have [y y_least] := least_exists (n_far s) (least_sub x1_attains).
have low_h1 : lowest h1 (n_far s y) left_side by apply: lowest_sum.
have [h h1E] := eq_5_19; have [|m [r low_h]] := @lowest_exists _ h.
  by apply: contra_neq (lowest_neq0 low_h1) => h_eq0; rewrite h1E h_eq0 mul0r.
rewrite h1E mulrC in low_h1; exists r.
exact: (lowest_unique low_h1 (lowestM lowest_d low_h)).2.
Qed.
End Factored.

Lemma three_equations : nonnegative phi -> exact_on (@positive_chain R N) s phi ->
  ~ never_stops phi -> eqs_5_14_16_18 s j phi.
Proof.
move=> phi_ge0 phi_exact stops.
have [common factored] : exists common,
    forall l, f l = tree_weight (abc s 'X beta%:P gamma%:P) l * common.
  exact: eq_5_9_abc.
have dE : beta%:P + gamma%:P *+ (N - 1) = d%:P by rewrite rmorphD rmorphMn.
have f1E : f s = (beta * d ^+ (N - 2))%:P * common.
  by rewrite factored eq_5_12_holds // dE rmorphM rmorphX.
have f2E : f j = 'X * (d ^+ (N - 2))%:P * common.
  by rewrite factored eq_5_13_holds // dE rmorphX.
(* The rule can give some output, so it can give both s and j. *)
have common_neq0 : common != 0.
  apply/eqP => common_eq0; apply/stops/never_stopsP => // l z phi_gt0.
  have [|x] := @least_exists _ _ _ (n_out s) [set z | 0 < phi l z] z; first by rewrite inE.
  by move/order_in_alpha/lowest_neq0; rewrite factored common_eq0 mulr0 eqxx.
have d_neq0 := lowest_neq0 lowest_d.
have [|x1 x1_attains] := @attained s; first by rewrite f1E mulf_neq0 // polyC_eq0 mulf_neq0.
have [|x2 x2_attains] := @attained j; first by rewrite f2E !mulf_neq0 ?polyX_eq0 ?polyC_eq0.
exists x1, x2; split=> //.
- exact: (eq_5_16_17 f1E f2E x1_attains x2_attains).1.
- exact: (eq_5_18 f1E f2E x1_attains x2_attains).
exact: (eq_5_14 f1E x1_attains).
Qed.
End Lemma52.

Theorem lemma_5_2_holds : lemma_5_2.
Proof. by move=> R N M k s j phi; apply: three_equations. Qed.
