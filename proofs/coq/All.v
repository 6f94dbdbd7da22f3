(* For each statement X in the files named *Statement.v, this file exports a proof X_holds.

   To check one yourself, build this folder (coq_makefile -f _CoqProject -o Makefile && make),
   start coqtop -R . Polycheck, and type:

     From Polycheck Require Import All.
     Check theorem_5_1_holds : theorem_5_1.
     Print Assumptions theorem_5_1_holds.

   The answer must be "Closed under the global context". "polycheck check all" does the same for
   every statement. *)
From Polycheck Require Export Statement PaperStatement StepStatement.

(* Section 3.1, and the Appendix. *)
From Polycheck Require Export TreeTheorem MatrixTree PropA1 LemmaA2.

(* Section 5. *)
From Polycheck Require Export Eq55 Eq59 Eq510 Eq512 Lemma52 Lemma53 Theorem51.
From Polycheck Require Export ShortProof Sharpness.

(* Section 6; both theorems in the terms of section 3.2; and the theorem cited in section 2. *)
From Polycheck Require Export Theorem61 AsStated SizeKnown.

(* Beyond the paper: reversible chains, and chains on a known graph. *)
From Polycheck Require Export TwoCopies SupportTheorem.

(* Section 4, and this project's samplers. *)
From Polycheck Require Export SamplerStatement OwnStatement Theorem42 Theorem44 EnoughCopies.
From Polycheck Require Export RandomMap PassivePopping SharedPopping TwoCopy.
