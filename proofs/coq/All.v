(* For each statement X in the files named *Statement.v, this file exports a proof X_holds. *)
From Polycheck Require Export Statement PaperStatement.
From Polycheck Require Export TreeTheorem Sharpness.
