(* TRUSTED FILE: our samplers with other numbers of copies.  None of this is in the paper.
   Definitions only.  Read SamplerStatement.v first: it has the notation, and the same ideas with
   N copies.  docs/samplers.md describes each sampler in words, and sampling/audit/coq_test.go ties
   each of these models to the Go code.

   Notation that is new here:
     p ++ q                       the list p followed by q
     take n q                     the first n items of q, or all of them if there are fewer
     index j q                    the first place of j in q, from 0; the length of q if j is absent
     [seq e | c <- enum A & p]    the values of e, in order of c, for the c in A at which p holds
     a %/ b, a %% b               quotient and remainder *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Local Open Scope ring_scope.

(** * Samplers that watch M copies *)

Section Machines.
Variables (R : realFieldType) (N M : nat) (O : finType).

(* A machine is a sampler that watches M copies and whose output lies in O.  It never sees P.
   react m x y f is the mean of f(outcome) when, with memory m, it sees the copies step from x to
   y.  The outcome is a new memory (inl) or an output (inr). *)
Record machine := Machine {
  store : Type;
  start : store;
  react : store -> joint N M -> joint N M -> (store + O -> R) -> R
}.

(* P(tau <= t, output o), from memory m with the copies at x. *)
Fixpoint ended (S : machine) (P : kernel R N) t (m : store S) (x : joint N M) (o : O) : R :=
  if t is t.+1 then
    \sum_y joint_step (fun _ => P) x y *
      react m x y (fun next => match next with
                               | inl m' => ended P t m' y o
                               | inr o' => (o' == o)%:R
                               end)
  else 0.

(* Interruptible and exact for the weights w: P(tau = t + 1, output o) = c w(o), where c does not
   depend on o. *)
Definition interruptible S P (w : O -> R) := forall x t, exists c, forall o,
  ended P t.+1 (start S) x o - ended P t (start S) x o = c * w o.

(* Exact, though perhaps not interruptible: P(tau <= t, output o) tends to o's share of w. *)
Definition exact_in_the_limit S P (w : O -> R) := forall x o,
  tends_to (fun t => ended P t (start S) x o) (w o / \sum_o' w o').

(* Terminating: P(tau <= t) tends to 1. *)
Definition stops S P := forall x, tends_to (fun t => \sum_o ended P t (start S) x o) 1.

End Machines.

(* Samplers count their failures up to some K, and then stay at K.  This is the count after a. *)
Definition one_more K (a : 'I_K.+1) : 'I_K.+1 := inord (minn a.+1 K).

(** * Cycle popping on queues: passive-popping and shared-popping *)

Section Popping.
Variables (R : realFieldType) (N M : nat).
Variable serves : 'I_M -> 'I_N -> bool.  (* whether copy c's steps from state l are draws for l *)
Variable flush : bool.                   (* whether a failed attempt empties the queues *)
Variable cap : nat.                      (* the length of a full queue *)
Variable K : nat.                        (* the failures that are counted *)
Variable epsilon : nat -> R.             (* the chance of a root, after so many failures *)

(* The memory is (failures; arrows; queues).  A v = Some v marks a root. *)
Definition table := ('I_K.+1 * {ffun 'I_N -> option 'I_N} * {ffun 'I_N -> seq 'I_N})%type.
Definition no_queues : {ffun 'I_N -> seq 'I_N} := [ffun=> [::]].

(* The draws for l in one tick join its queue in order of the copies, while there is room. *)
Definition arrivals (Q : {ffun 'I_N -> seq 'I_N}) (x y : joint N M) :=
  [ffun l =>
     let draws := [seq y c | c <- enum 'I_M & (x c == l) && serves c l] in
     Q l ++ take (cap - size (Q l)) draws].

(* State i, if it has no arrow, plays its oldest draw j.  This is SamplerStatement.play, with any
   epsilon and with the choice to flush. *)
Definition play_card (i : 'I_N) (f : table -> R) (m : table) :=
  let: (a, A, Q) := m in
  if (A i, Q i) is (None, j :: q) then
    let Q := put Q i q in
    let reached := connect (fun u v => A u == Some v) j in
    (* i becomes a root; a second root ends the attempt *)
    epsilon a * f (if [exists v, A v == Some v]
                   then (one_more a, no_arrows N, if flush then no_queues else Q)
                   else (a, put A i (Some i), Q)) +
    (* or i points to j; if that closes a cycle, the cycle is popped *)
    (1 - epsilon a) * f (a, if reached i then [ffun v => if reached v then None else A v]
                            else put A i (Some j), Q)
  else f m.

(* In a tick the draws arrive, and the states play in turn until none can, which takes at most
   N * cap passes (SamplerSanity.passes_suffice).  Stop if all have arrows and these form a tree. *)
Definition popping_machine : machine R N M [finType of {ffun 'I_N -> 'I_N}] :=
  @Machine _ _ _ _ table (ord0, no_arrows N, no_queues) (fun m x y f =>
    let: (a, A, Q) := m in
    let finish (m : table) :=
      let: (_, A, _) := m in
      f (if [forall l, A l != None] && [exists r, arborescence r (targets A)]
         then inr (targets A) else inl m) in
    foldr play_card finish (flatten (nseq (N * cap) (enum 'I_N))) (a, A, arrivals Q x y)).

End Popping.

(* Any chances strictly between 0 and 1 will do.  With one state 1 will too, so that
   SamplerStatement.eps is a schedule. *)
Definition schedule (R : realFieldType) N (epsilon : nat -> R) :=
  forall a, 0 < epsilon a <= 1 /\ ((1 < N)%N -> epsilon a < 1).

(* passive-popping with M copies: copy c serves state c mod N, and queues outlast a failure. *)
Definition passive_machine (R : realFieldType) N M :=
  @popping_machine R N M (fun c l => c %% N == l)%N false.

(* shared-popping: every copy serves every state, and a failure empties the queues.  To save time,
   the program lets the states that were just left play first.  The order of play within a tick does
   not change the law; that is tested, and not proved here. *)
Definition shared_machine (R : realFieldType) N M :=
  @popping_machine R N M (fun c l => true) true.

(** * random-map with M copies *)

(* Copy c serves state c mod N, and each state keeps its first draw, in a queue of length 1.  With
   all in, pick a root r; if there is no tree, begin a new round.  "head v q" is q's first item. *)
Definition map_machine (R : realFieldType) N M : machine R N M [finType of {ffun 'I_N -> 'I_N}] :=
  Machine (no_queues N) (fun Q x y f =>
    let Q := arrivals (fun (c : 'I_M) (l : 'I_N) => c %% N == l)%N 1 Q x y in
    if [exists l, Q l == [::]] then f (inl Q) else
    average (fun r =>
      let T := put [ffun v => head v (Q v)] r r in
      if arborescence r T then f (inr T) else f (inl (no_queues N)))).

(** * two-copy *)

Section TwoCopy.
Variables (R : realFieldType) (N : nat).
Variable s : 'I_N.          (* the first state *)
Variable doublings : nat.   (* how often L may double; 36 in the program *)

(* L after a failed trials.  It begins at 2(N - 1), and doubles every 3N trials. *)
Definition trial_length (a : nat) := (maxn (2 * (N - 1)) 1 * 2 ^ (a %/ (3 * N)))%N.

(* A copy's record p lists its states at times 1, 2, ..., L, counted from its first visit to s in
   this trial.  This is the record after the copy steps from x to y. *)
Definition note L (p : seq 'I_N) (x y : 'I_N) :=
  if (size p < L)%N && ((p != [::]) || (x == s)) then rcons p y else p.

(* A and B are the two paths, at times 0, ..., L.  With a the first time that A is in j: a <= L,
   B is in j at time L - a, and A[0..a] and B[0..L-a] together cover all states. *)
Definition wins L (j : 'I_N) (A B : seq 'I_N) :=
  let a := index j A in
  [&& (a <= L)%N, nth s B (L - a) == j & [forall v, v \in take a.+1 A ++ take (L - a).+1 B]].

(* The memory is (failed trials; the two records); ord0 and ord_max are the copies 0 and 1.  When
   both records are whole, draw j uniformly and output it if it wins.  The program draws j as the
   trial begins, so that it need not keep the paths; the law is the same. *)
Definition two_copy_machine : machine R N 2 [finType of 'I_N] :=
  @Machine _ _ _ _ ('I_(3 * N * doublings).+1 * {ffun 'I_2 -> seq 'I_N}) (ord0, [ffun=> [::]])
    (fun m x y f =>
      let: (a, Z) := m in
      let L := trial_length a in
      let Z := [ffun c => note L (Z c) (x c) (y c)] in
      if [forall c, size (Z c) == L] then
        average (fun j => if wins L j (s :: Z ord0) (s :: Z ord_max) then f (inr j)
                          else f (inl (one_more a, [ffun=> [::]])))
      else f (inl (a, Z))).

End TwoCopy.

(** * The theorems *)

(* With N copies or more, passive-popping is interruptible and exact, and it stops. *)
Definition more_copies := forall (R : archiFieldType) N M (P : kernel R N) cap K epsilon,
  (0 < N <= M)%N -> (0 < cap)%N -> schedule N epsilon -> irreducible P ->
  let S := passive_machine N M cap K epsilon in
  interruptible S P (weight P) /\ stops S P.

(* With N copies or more, random-map is interruptible and exact, and it stops. *)
Definition random_map_more_copies := forall (R : archiFieldType) N M (P : kernel R N),
  (0 < N <= M)%N -> irreducible P ->
  let S := map_machine R N M in
  interruptible S P (weight P) /\ stops S P.

(* With one copy or more, shared-popping is exact, and it stops.  By Theorem 5.1 it cannot be
   interruptible with fewer than N. *)
Definition shared_popping := forall (R : archiFieldType) N M (P : kernel R N) cap K epsilon,
  (0 < N)%N -> (0 < M)%N -> (0 < cap)%N -> schedule N epsilon -> irreducible P ->
  let S := shared_machine N M cap K epsilon in
  exact_in_the_limit S P (weight P) /\ stops S P.

(* On every irreducible reversible chain, with zeros and periods allowed, two-copy is interruptible
   and exact, and it stops.  A law in detailed balance with P is its stationary law. *)
Definition two_copy_sampler := forall (R : archiFieldType) N (P : kernel R N) pi s doublings,
  irreducible P -> law pi -> balanced P pi ->
  let S := two_copy_machine R s doublings in
  interruptible S P pi /\ stops S P.
