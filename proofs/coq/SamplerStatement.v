(* TRUSTED FILE: the samplers are interruptible, exact and terminating, for every N, every time and
   every start.  Definitions only.  Read Statement.v and PaperStatement.v first.

   N copies of the chain are watched, and are numbered like the states, from 0 to N - 1.  What is
   proved is a model of each sampler and not the Go code; sampling/audit/coq_test.go follows these
   definitions line by line, and gets the same exact laws as the Go samplers give.

   Notation that is new here:
     [ffun v => e]         the function that takes v to e; [ffun=> e] is constant
     option A              None, or Some a for an a in A
     A + B                 inl a for an a in A, or inr b for a b in B
     if e is p then x else y
                           x if e has the form p, whose letters name its parts; otherwise y
     [::], rcons q j       the empty list; the list q with j put at the end
     nth y w t             item t of the list w, counting from 0, or y if w is too short
     b%:R                  1 if b is true and 0 if not; for a whole number n, n%:R is n in R
     [set e | l in A]      the set of values of e; setT is all states, and [set~ s] all but s
     [pick T | p]          Some T for a T at which p holds, or None if there is none

   Chance is written with means.  A random outcome is given by what it does to a test function f:
   "f a" is the outcome a for certain, and "e * f a + (1 - e) * f b" is a with chance e, else b. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Local Open Scope ring_scope.

Section Samplers.
Variables (R : realFieldType) (N : nat).

(* x : joint lists the states of the N copies at one time: copy l is in state x l. *)
Local Notation joint := (joint N N).
(* A candidate for a tree: the map from each state to its parent. *)
Local Notation tree := {ffun 'I_N -> 'I_N}.

(** * What a sampler is, and when it is right *)

(* w(T) of section 3.1.  It is 0 unless T is an arborescence, whose root r is then the one state
   with T r = r; so the sum has at most one term. *)
Definition weight (P : kernel R N) (T : tree) :=
  \sum_(r | arborescence r T) \prod_(v | v != r) P v (T v).

(* The mean of f(u), for u uniform on the finite set U. *)
Definition average (U : finType) (f : U -> R) := #|U|%:R^-1 * \sum_u f u.

(* A sampler never sees P.  With memory m it sees the copies step from x to y, tosses fresh coins,
   and goes on with a new memory (inl) or stops with a tree (inr).  tick m x y f is the mean of
   f(that outcome). *)
Record sampler := Sampler {
  memory : Type;
  initial : memory;
  tick : memory -> joint -> joint -> (memory + tree -> R) -> R
}.

(* P(tau <= t, output T), from memory m with the copies at x, by conditioning on the first tick. *)
Fixpoint stopped (S : sampler) (P : kernel R N) t (m : memory S) (x : joint) (T : tree) : R :=
  if t is t.+1 then
    \sum_y joint_step (fun _ => P) x y *
      tick m x y (fun o => match o with
                             inl m' => stopped P t m' y T
                           | inr T' => (T' == T)%:R
                           end)
  else 0.

(* Interruptible and exact: P(tau = t + 1, output T) = c w(T), where c does not depend on T.
   This is asked from every start x, so mixing over x gives it for any initial law. *)
Definition tree_exact S P := forall x t, exists c, forall T,
  stopped P t.+1 (initial S) x T - stopped P t (initial S) x T = c * weight P T.

(* Terminating: P(tau <= t) tends to 1. *)
Definition terminates S P :=
  forall x, tends_to (fun t => \sum_T stopped P t (initial S) x T) 1.

(** * The algorithms of section 4 *)

(* Watch a window X 0, ..., X L, draw a uniform u, and output the T for which E u X T holds, if
   there is one; otherwise begin the next window from X L.  The memory is the window so far. *)
Definition windows L (U : finType) (E : U -> (nat -> joint) -> tree -> bool) :=
  Sampler [::] (fun m x y f =>
    let w := rcons m x in
    if (size w < L)%N then f (inl w) else
    average (fun u => if [pick T | E u (nth y w) T] is Some T then f (inr T) else f (inl [::]))).

(* The event E(T) of section 4.  X t l is the paper's X_l(t), and s is its state 1 and also its
   copy 1.  Copy l is read at time a l for A, and at time b l for C and D; copy s is read at time h
   for B. *)
Definition events (s : 'I_N) (a b : 'I_N -> nat) h (X : nat -> joint) (T : tree) :=
  [&& (* A: each copy is in state s *)
      [forall l, X (a l) l == s],
      (* B: copy s is there again *)
      X h s == s,
      (* C: the copies cover all states *)
      [set X (b l) l | l : 'I_N] == setT
    & (* D(T): the next steps of the other copies are the edges of the arborescence T *)
      [exists r, arborescence r T &&
        ([set (X (b l) l, X (b l).+1 l) | l in [set~ s]] == [set (v, T v) | v in [set~ r]])]].

(* Algorithm 4.1, which draws nothing: unit is a set with one member.  Times 0, 1, 2 of the window
   are the paper's t - 2, t - 1, t. *)
Definition algorithm_4_1 s :=
  windows 2 (fun _ : unit => events s (fun _ => 0%N) (fun l => if l == s then 2 else 1)%N 1).

(* Algorithm 4.3.  Time 0 is the paper's t - 3N.  U0 l, V and U1 l are one less than the paper's
   U_l0, V and U_l1.  U0 and U1 are uniform maps from the copies to {0, ..., N - 1}, which happens
   to be the set called tree. *)
Definition algorithm_4_3 s :=
  windows (3 * N) (fun u : tree * 'I_N * tree =>
    let: (U0, V, U1) := u in
    let h := (U0 s + V.+1)%N in
    events s (fun l => U0 l) (fun l => (if l == s then h else U0 l) + (U1 l).+1)%N h).

(** * Our samplers, with N copies (docs/samplers.md) *)

(* When copy l is in state l, its next step is a draw for l.  A l is l's arrow, if it has one. *)
Local Notation arrows := {ffun 'I_N -> option 'I_N}.
Definition no_arrows : arrows := [ffun=> None].

(* The function A, changed to take the value a at i. *)
Definition put (V : Type) (A : {ffun 'I_N -> V}) i a := [ffun v => if v == i then a else A v].

(* The arrows as a map, which fixes each state that has none. *)
Definition targets (A : arrows) : tree := [ffun v => odflt v (A v)].

(* random-map.  Keep each state's first draw.  With all in, pick a root r; if there is no tree,
   begin a new round. *)
Definition random_map_sampler :=
  Sampler no_arrows (fun A x y f =>
    let A : arrows := [ffun l => if (A l == None) && (x l == l) then Some (y l) else A l] in
    if [exists l, A l == None] then f (inl A) else
    average (fun r =>
      let T := put (targets A) r r in
      if arborescence r T then f (inr T) else f (inl no_arrows))).

(* passive-popping.  After a halvings, a draw makes its state a root with chance 1 / (N 2^a). *)
Definition eps (a : nat) : R := (N * 2 ^ a)%:R^-1.

(* The memory is (halvings so far, at most 30; arrows; queues).  A v = Some v marks a root. *)
Definition popping_memory := ('I_31 * arrows * {ffun 'I_N -> seq 'I_N})%type.

(* State i, if it has no arrow, plays its oldest draw j.  "reached v" says that the arrows lead
   from j to v.  inord only turns a number up to 30 into a member of 'I_31. *)
Definition play (i : 'I_N) (f : popping_memory -> R) (m : popping_memory) :=
  let: (a, A, Q) := m in
  if (A i, Q i) is (None, j :: q) then
    let Q := put Q i q in
    let reached := connect (fun u v => A u == Some v) j in
    (* i becomes a root; a second root ends the attempt *)
    eps a * f (if [exists v, A v == Some v] then (inord (minn a.+1 30), no_arrows, Q)
               else (a, put A i (Some i), Q)) +
    (* or i points to j; if that closes a cycle, the cycle is popped *)
    (1 - eps a) * f (a, if reached i then [ffun v => if reached v then None else A v]
                        else put A i (Some j), Q)
  else f m.

(* Draws join queues that hold cap, or are dropped.  The states then play in turn until none can,
   which takes at most N * cap passes (SamplerSanity.passes_suffice).  Stop if all have arrows and
   these form a tree.  The last line says: let 0, ..., N - 1 play in that order, N * cap times
   over, and then finish. *)
Definition popping_sampler cap :=
  @Sampler popping_memory (ord0, no_arrows, [ffun=> [::]]) (fun m x y f =>
    let: (a, A, Q) := m in
    let Q := [ffun l => if (x l == l) && (size (Q l) < cap)%N then rcons (Q l) (y l) else Q l] in
    let finish (m : popping_memory) :=
      let: (_, A, _) := m in
      f (if [forall l, A l != None] && [exists r, arborescence r (targets A)]
         then inr (targets A) else inl m) in
    foldr play finish (flatten (nseq (N * cap) (enum 'I_N))) (a, A, Q)).

End Samplers.

(** * The theorems *)

(* Termination needs an archimedean field, such as the reals or the rationals. *)
Definition correct (R : archiFieldType) N (S : sampler R N) P := tree_exact S P /\ terminates S P.

(* Theorem 4.2: under Assumption A, Algorithm 4.1 is interruptible and exact, and it stops. *)
Definition theorem_4_2 := forall (R : archiFieldType) N s (P : kernel R N),
  irreducible P ->
  (* Assumption A *) (forall j, 0 < P s j) ->
  correct (algorithm_4_1 R s) P.

(* One window of Algorithm 4.1 from (s, ..., s) gives T with chance (N - 1)! p_ss (prod p_sl) w(T).
   The success probability that closes the paper's proof omits the factorial. *)
Definition window_4_1 := forall R N s (P : kernel R N) T,
  stochastic P ->
  stopped P 2 (initial (algorithm_4_1 R s)) [ffun=> s] T =
    (N - 1)`!%:R * P s s * \prod_l P s l * weight P T.

(* Theorem 4.4: Algorithm 4.3 is interruptible and exact, and it stops, even on a periodic chain. *)
Definition theorem_4_4 := forall (R : archiFieldType) N s (P : kernel R N),
  irreducible P -> correct (algorithm_4_3 R s) P.

(* With N copies, random-map is interruptible and exact, and it stops.  Not in the paper. *)
Definition random_map := forall (R : archiFieldType) N (P : kernel R N),
  (0 < N)%N -> irreducible P -> correct (random_map_sampler R N) P.

(* With N copies, passive-popping is interruptible and exact, and it stops.  Not in the paper. *)
Definition passive_popping := forall (R : archiFieldType) N (P : kernel R N) cap,
  (0 < N)%N -> (0 < cap)%N -> irreducible P -> correct (popping_sampler R N cap) P.
