(* How draws reach their queues (OwnStatement.arrivals), for random-map and for popping.

   For exactness: a tick is the same as letting the copies move one at a time, each offering its
   step to a queue.  For termination: we can make every draw that finds room follow a map D of our
   choice, and still bring a draw to any state.  For while no draw finds room, the queues do not
   change, and a copy that serves that state is free to walk to it. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Polycheck Require Import Statement PaperStatement SamplerStatement OwnStatement.
From Polycheck Require Import Sums Averages TreeWeights.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Notation queues N := {ffun 'I_N -> seq 'I_N}.

Section Arrivals.
Variables (R : realFieldType) (N M : nat) (serves : 'I_M -> 'I_N -> bool) (cap : nat).
Variable P : kernel R N.

(** * One copy at a time *)

Definition push (wanted : bool) (q : seq 'I_N) v :=
  if wanted && (size q < cap)%N then rcons q v else q.

(* Copy c steps from u to v. *)
Definition offer (Q : queues N) c u v := put Q u (push (serves c u) (Q u) v).

(* The mean of F(queues, copies) after the copies in the list cs have moved, one at a time. *)
Fixpoint move_copies cs (F : queues N -> joint N M -> R) Q (x : joint N M) :=
  if cs is c :: cs then \sum_v P (x c) v * move_copies cs F (offer Q c (x c) v) (put x c v)
  else F Q x.

Let arrivals_of cs (Q : queues N) (x y : joint N M) : queues N :=
  [ffun l => Q l ++ take (cap - size (Q l)) [seq y c | c <- cs & (x c == l) && serves c l]].

Lemma first_arrival c cs Q x y : c \notin cs ->
  arrivals_of (c :: cs) Q x y = arrivals_of cs (offer Q c (x c) (y c)) (put x c (y c)) y.
Proof.
move=> first; apply/ffunP => l; rewrite [LHS]ffunE [RHS]ffunE.
rewrite (@eq_in_filter _ _ (fun d => (x d == l) && serves d l) cs); last first.
  by move=> d; rewrite putE; case: (eqVneq d c) first => // -> /negPf->.
rewrite /= putE /push; case: (eqVneq l (x c)) => //= ->; case: serves => //=.
case: ltnP => [room|/eqP->]; last by rewrite !take0.
by rewrite -(subnSK room) size_rcons cat_rcons.
Qed.

Lemma one_at_a_time F Q x :
  \sum_y joint_step (fun=> P) x y * F (arrivals serves cap Q x y) y = move_copies (enum 'I_M) F Q x.
Proof.
pose chance (cs : seq 'I_M) (x y : joint N M) :=
  \prod_c if c \in cs then P (x c) (y c) else (y c == x c)%:R.
suff /(_ _ (enum_uniq 'I_M))<- : forall cs, uniq cs -> forall Q x,
    \sum_y chance cs x y * F (arrivals_of cs Q x y) y = move_copies cs F Q x.
  by apply: eq_bigr => y _; congr (_ * _); apply: eq_bigr => c _; rewrite mem_enum.
elim=> {Q x} [_|c cs IH /= /andP[first /IH {}IH]] Q x.
  rewrite /= -(sum_dirac x (F Q)); apply: eq_bigr => y _; rewrite natr_ffun_eq.
  by congr (_ * F _ _); apply/ffunP => l; rewrite ffunE cats0.
under [RHS]eq_bigr do rewrite -IH mulr_sumr.
rewrite exchange_big; apply: eq_bigr => y _ /=.
rewrite [RHS](bigD1 (y c)) //= [X in _ + X]big1 => [|v other]; last first.
  by rewrite /chance (bigD1 c) //= (negPf first) put_at eq_sym (negPf other) !mul0r mulr0.
rewrite addr0 mulrA first_arrival //; congr (_ * _).
rewrite /chance (bigD1 c) // [in RHS](bigD1 c) //= mem_head (negPf first) put_at eqxx mul1r.
by congr (_ * _); apply: eq_bigr => d /negPf dc; rewrite inE putE dc.
Qed.

(** * Steering the draws *)

Implicit Types (Q : queues N) (x y : joint N M).

Definition short Q := [forall v, size (Q v) <= cap]%N.
Definition room Q := (\sum_v (cap - size (Q v)))%N.

Lemma short_empty : short (no_queues N).
Proof. by apply/forallP => v; rewrite ffunE. Qed.

Lemma short_arrivals Q x y : short Q -> short (arrivals serves cap Q x y).
Proof.
move=> /forallP fits; apply/forallP => v.
by rewrite ffunE size_cat -leq_subRL // size_take; case: ltnP.
Qed.

(* There are finitely many short queues. *)
Definition list_queues (Q : {ffun 'I_N -> cap.-bseq 'I_N}) : queues N := [ffun v => val (Q v)].

Lemma short_listed Q : short Q -> exists code, Q = list_queues code.
Proof.
by move=> /forallP fits; exists [ffun v => Bseq (fits v)]; apply/ffunP => v; rewrite !ffunE.
Qed.

(* The next step of copy c would join a queue, unless another copy's fills it first. *)
Definition heard Q x c := serves c (x c) && (size (Q (x c)) < cap)%N.
Definition guided (D : 'I_N -> 'I_N) Q x y := forall c, heard Q x c -> y c = D (x c).

(* Guided steps add nothing that strays from D. *)
Lemma guided_arrivals D Q x y v : guided D Q x y ->
  count (predC1 (D v)) (arrivals serves cap Q x y v) = count (predC1 (D v)) (Q v).
Proof.
move=> follows; rewrite ffunE count_cat -[RHS]addn0; congr (_ + _)%N.
have [has_room|/eqP->] := ltnP (size (Q v)) cap; last by rewrite take0.
apply/eqP; rewrite eqn0Ngt -has_count; apply/hasPn => _ /mem_take/mapP[c + ->].
by rewrite mem_filter => /andP[/andP[/eqP xc served] _]; rewrite /= follows /heard xc ?served ?eqxx.
Qed.

Lemma arrivals_room Q x y : (room (arrivals serves cap Q x y) < room Q)%N \/
  arrivals serves cap Q x y = Q /\ forall c, ~~ heard Q x c.
Proof.
pose new v := take (cap - size (Q v)) [seq y c | c <- enum 'I_M & (x c == v) && serves c v].
have [v some|none] := pickP (fun v => 0 < size (new v))%N; [left | right].
  apply: (sum_ltn (i := v)) => [u|]; rewrite /= ffunE size_cat subnDA ?leq_subr // ltn_subrL some.
  by move: some; rewrite /new; case: (cap - _)%N; rewrite ?take0.
have nothing v : new v = [::] by case: (new v) (none v).
split=> [|c]; first by apply/ffunP => v; rewrite ffunE /= -/(new v) nothing cats0.
apply/andP => -[served /subnSK has_room]; move: (nothing (x c)); rewrite /new -has_room.
have : c \in [seq d <- enum 'I_M | (x d == x c) && serves d (x c)].
  by rewrite mem_filter eqxx served mem_enum.
by case: (filter _ _).
Qed.

(* To show that a goal can be reached from everywhere, it is enough that each possible guided tick
   reaches it, or else is a tick in which v has room and yet no copy is heard. *)
Lemma wait_for_draw (goal : joint N M -> Prop) D Q c v :
  irreducible P -> (forall u, 0 < P u (D u)) -> serves c v ->
  (forall x y, (forall d, 0 < P (x d) (y d)) -> guided D Q x y ->
     goal x \/ [/\ (size (Q v) < cap)%N, forall d, ~~ heard Q x d & goal y -> goal x]) ->
  forall x, goal x.
Proof.
move=> [_ P_connected] D_possible served each_tick x.
(* Copy c is the walker, and route is its way to v. *)
have /connectP[route] := P_connected (x c) v.
have [k] := ubnP (size route); elim: k route x => // k IH route x near is_path arrives.
pose y : joint N M :=
  [ffun d => if (d == c) && ~~ heard Q x c then head (D (x c)) route else D (x d)].
have [d|d|//|[has_room /(_ c) unheard]] := each_tick x y.
- rewrite ffunE; case: andP => [[/eqP-> _]|_] //.
  by case: (route) is_path => [_|u rest /andP[]] /=.
- by rewrite ffunE; case: eqP => // -> ->.
have walked : y c = head (D (x c)) route by rewrite ffunE eqxx unheard.
apply; clearbody y; case: route near is_path arrives walked => [_ _ /= at_v|u rest near].
  by rewrite /heard -at_v served has_room in unheard.
by case/andP=> _ is_path arrives walked; apply: (IH rest); rewrite ?walked.
Qed.

End Arrivals.

(* With N copies, and copy c serving c mod N, each state has just its own copy. *)
Lemma own_arrivals N cap (Q : queues N) (x y : joint N N) :
  arrivals (fun c l : 'I_N => c %% N == l)%N cap Q x y =
  [ffun l => if (x l == l) && (size (Q l) < cap)%N then rcons (Q l) (y l) else Q l].
Proof.
apply/ffunP => l; rewrite !ffunE (@eq_filter _ _ (fun c => (x l == l) && (c == l))) => [|c].
  case: (x l == l); rewrite /= ?filter_pred0 ?cats0 // filter_pred1_uniq ?enum_uniq ?mem_enum //=.
  by rewrite -subn_gt0; case: (cap - _)%N => [|k]; rewrite ?cats0 ?cats1.
by rewrite modn_small // val_eqE; case: (eqVneq c l) => [->|]; rewrite ?andbF.
Qed.

Lemma all_served N M : (N <= M)%N -> forall v : 'I_N, exists c : 'I_M, (c %% N == v)%N.
Proof. by move=> enough v; exists (widen_ord enough v); rewrite modn_small /=. Qed.
