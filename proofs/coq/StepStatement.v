(* The steps that "polycheck N" reports and the other statement files leave out.
   Definitions only; Statement.v and PaperStatement.v explain the notation. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Local Open Scope ring_scope.

(* (5.4), for any number of copies and any two outputs: an exact rule has w_j f_i = w_i f_j on
   every positive chain. *)
Definition eq_5_4 :=
  forall R N M k s (phi : weights R N M k) P,
  exact_on (@positive_chain R N) s phi -> positive_chain P ->
  forall i j,
  tree_weight P j * output s phi (fun _ => P) i = tree_weight P i * output s phi (fun _ => P) j.

(* With fewer than N copies, (5.4) cannot hold even for one pair of outputs, unless f_1 is zero.
   With eq_5_4, this is a second proof of Theorem 5.1. *)
Definition short_proof :=
  forall R N M k s j (phi : weights R N M k), j != s -> (M < N)%N -> nonnegative phi ->
  (forall P, positive_chain P -> tree_weight P j * output s phi (fun _ => P) s
                                 = tree_weight P s * output s phi (fun _ => P) j) ->
  forall z, phi s z = 0.

(* The matrix with alpha, beta and gamma off the diagonal, and rows that sum to 1. *)
Definition abc_chain (K : comRingType) N (s : 'I_N) (a b c : K) (u v : 'I_N) :=
  if v == u then 1 - \sum_(l | l != u) abc s a b c u l else abc s a b c u v.

(* n_11, the number of holds in state s. *)
Definition n_stay N M k s := @moves N M k s (fun u v => (u == s) && (v == s)).

(* (5.10). With three variables, a trajectory's chance is a product of five powers. *)
Definition eq_5_10 :=
  forall (K : comRingType) N M k s (a b c : K) (z : trajectory N M k),
  \prod_(e <- steps s z) abc_chain s a b c e.1 e.2
  = a ^+ n_out s z * b ^+ n_in s z * c ^+ n_far s z
    * (1 - a *+ (N - 1)) ^+ n_stay s z * (1 - b - c *+ (N - 2)) ^+ n_hold s z.

(* What an algorithm for M copies does if they are all one and the same trajectory. *)
Definition in_lockstep R N M (phi : algorithm R N M) : algorithm R N 1 :=
  let all_at (x : joint N 1) : joint N M := [ffun _ => x ord0] in
  fun j x xs => phi j (all_at x) (map all_at xs).

(* Remark 4.6. If the copies need not be independent, no number of them is enough: every
   algorithm already fails when they are identical. *)
Definition remark_4_6 :=
  forall R N M, (2 <= N)%N ->
  ~ exists phi : algorithm R N M,
    well_formed phi /\ for_all (@ergodic R N) (interruptible_exact (in_lockstep phi)).
