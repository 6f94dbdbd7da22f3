package lesson

// From a sampler to an identity of polynomials: (5.4), Proposition A.1 and (5.9).

import (
	"fmt"
	"maps"
	"slices"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs/kernel"
)

func equation54(w *writer) account {
	w.let("combination", equation(claimOf[kernel.Identity](w, "eq-5.4")))
	return account{
		terms: "p w M x f",
		statement: blocks{
			w.p(`Suppose that a sampler is exact and interruptible, and that all its copies happen to start in state 1. Let $f_l$ be the chance that it stops at the
				earliest possible time and outputs $l$. Then for every chain in which all the $p_{ij}$ are positive,`),
			w.tagged("5.4", "w_2 f_1 = w_1 f_2.")},
		need: `A sampler could be any program at all, and we cannot inspect them one by one. So we trade the program for one equation.
			After that, the proof is algebra. We ask little of the sampler: it may sometimes run for ever, but it must have some chance of stopping,
			and be right when it does, for every irreducible chain and wherever the copies start.`,
		idea: `Look only at the first moment at which the sampler can stop. What it has seen by then, one trajectory for each copy, is a *record*.
			There are finitely many records, so the chance of each output
			is a polynomial in the $p_{ij}$. Being interruptible, the sampler must already be right at that moment: $f_1$ is to $f_2$ as $\pi_1$ is to $\pi_2$.`,
		proof: report.Proof{
			w.step("There is an earliest time $k$ at which the sampler can stop, the same for all these chains.",
				w.p(`The sampler does not know the chain, so what it does depends only on
					the record $x$ and on its own coins. When all the $p_{ij}$ are positive, every record can occur.`)),
			w.step(`$f_l = \sum_x \phi_l(x) P(x)$, where $x$ runs over a finite set $X_l$ of records and each $\phi_l(x)$ is a positive constant.`,
				w.p(`Here $\phi_l(x)$ is the chance that the coins say “stop and output $l$” on seeing $x$, and $X_l$ holds the records up to time $k$ for
					which that can happen. The copies are independent, so the probability $P(x)$ of the record is the product of $p_{ij}$ over all the steps in $x$.`)),
			w.step(`$f_l = \pi_l t$, where $t > 0$ is the chance of stopping at time $k$.`,
				w.p(`That is what interruptible means. Since $\pi_l > 0$, it also shows that $X_l$ is not empty.`)),
			w.step("So $w_2 f_1 = w_1 f_2$.",
				w.p("By [the tree theorem](#tree-theorem), $w f_l = w_l t$. Both brackets on the right of this identity are therefore 0, and $w$ is not:"),
				w.display("@combination")),
		},
		where: "What is checked here is the same for every $N$.",
		breaks: `A sampler that is exact but not interruptible may be wrong at each time, and right only in total over all times. That total is an infinite series,
			not a polynomial, and nothing that follows applies to it. Such samplers exist: Lovász and Winkler's needs only one copy.`,
	}
}

// A peeling is one round of Proposition A.1's induction: whole = z·with + without.
type peeling struct {
	whole, with, without poly.Poly
	z                    string
}

// peel follows the induction down a non-zero polynomial, to a constant.
func (w *writer) peel(f poly.Poly) (rounds []peeling, last poly.Poly) {
	for f.Degree() > 0 && w.err == nil {
		vars := slices.DeleteFunc(f.Vars(), func(v string) bool { return f.DegreeIn(v) == 0 })
		r := peeling{whole: f, z: vars[len(vars)-1]}
		r.without = f.Coefficient(r.z, 0)
		with, err := f.Sub(r.without).Div(poly.Var(r.z))
		w.ok(err)
		r.with = with
		w.confirm("G", r.z+"*Q + R", kernel.Values{"G": f, "Q": r.with, "R": r.without})
		if rounds, f = append(rounds, r), r.without; f.IsZero() {
			f = r.with
		}
	}
	return rounds, f
}

// workedPolynomial takes the kernel's example apart, a variable at a time.
func workedPolynomial(w *writer) blocks {
	sign := claimOf[kernel.Sign](w, "prop-A.1/point")
	f := w.expand(sign.Of, nil)
	rounds, last := w.peel(f)
	w.let("last", polynomial(last))
	frames := report.Frames{ID: "peeling", Control: report.Stepper, Name: "Round of the induction"}
	for i, r := range rounds {
		w.let("G", polynomial(r.whole))
		w.let("Q", polynomial(r.with))
		w.let("R", polynomial(r.without))
		w.let("z", polynomial(poly.Var(r.z)))
		next := "Set $z = 0$. If $G$ vanishes on the region, so does $R$, which has fewer variables. Go on with $R$."
		if r.without.IsZero() {
			next = "Every term contains $z$, so divide by it. If $G$ vanishes on the region, so does $Q$, which has lower degree. Go on with $Q$."
		}
		if i == len(rounds)-1 {
			next += " But it is the constant $@last$, which vanishes nowhere. So $F$ cannot vanish on the whole region."
		}
		frames.Frames = append(frames.Frames, report.Frame{
			Label: fmt.Sprintf("Round %d of %d", i+1, len(rounds)), Still: true,
			Body: blocks{w.display(map[bool]string{true: "G = F = @G", false: "G = @G"}[i == 0]), w.p("Take $z = @z$. Then $G = z Q + R$, with $Q = @Q$ and $R = @R$."), w.p(next)},
		})
	}
	var names, point []report.Math
	for _, name := range slices.Sorted(maps.Keys(sign.At)) {
		names, point = append(names, polynomial(poly.Var(name))), append(point, report.Rat(sign.At[name]))
	}
	value, err := f.Eval(sign.At)
	if !w.ok(err) {
		return nil
	}
	w.let("states", report.Int(len(sign.Rows)))
	w.let("names", report.Join(names, ","))
	w.let("point", report.Join(point, ","))
	w.let("value", report.Rat(value))
	return blocks{
		w.p(`Try it on a would-be sampler for @states states: “watch one step from state 1, and output the state that you see”.
			It outputs 1 with chance $f_1 = p_{11}$, and 2 with chance $f_2 = p_{12}$. If it were exact, then by (5.4) the polynomial $F = w_2 f_1 - w_1 f_2$ would vanish at every chain.`),
		w.p("Can it? Write $p_{11}$ as 1 less the rest of its row, and peel $F$ down, a variable at a time, until the answer is plain."),
		frames,
		w.p("Indeed, here is a chain at which $F$ is $@value$, and on which the rule is therefore wrong:"),
		w.display("(@names) = (@point)."),
	}
}

func propositionA1(w *writer) account {
	return account{
		terms: "p w M x f",
		statement: blocks{w.p(`Arrange some variables in rows. Let the *region* be the set of points at which every variable is at least 0 and every row sums to at most 1.
			A polynomial $F$ that vanishes on the region is the zero polynomial: all its coefficients are 0.`)},
		need: `Equation (5.4) says that two polynomials have the same *values* at transition matrices. We want to factor them and to put in numbers that are not
			probabilities, and for that they must have the same *coefficients*. Replace each $p_{ii}$ by 1 less the rest of its row.
			The variables that remain are free, so long as none is negative and no row adds up to more than 1.`,
		idea: `In one variable this is familiar: a polynomial with infinitely many roots is zero. With many variables, remove them one at a time.
			Either set a variable to 0 or, if that would kill everything, divide by it.`,
		example: workedPolynomial(w),
		proof: report.Proof{
			w.step("Use induction on the number of variables plus the degree. A constant that vanishes is 0."),
			w.step("Pick a variable $z$, and write $F = z Q + R$, where $R$ is free of $z$.",
				w.p("Put the terms without $z$ in $R$, and take one factor $z$ out of all the others.")),
			w.step("The remainder $R$ is the zero polynomial.",
				w.p("Setting $z = 0$ keeps us in the region and leaves $R$. So $R$ vanishes on a region with one variable fewer, and induction applies.")),
			w.step("The quotient $Q$ is the zero polynomial, and hence so is $F$.", report.Proof{
				w.step("$Q$ vanishes at the points of the region where $z > 0$.", w.p("There $z Q = F = 0$, and we may divide by $z$.")),
				w.step("It vanishes where $z = 0$ too.", w.p(`Approach such a point along a straight line from a point of the region with $z > 0$.
					The line stays in the region, $Q$ is 0 along it until the end, and polynomials are continuous.`)),
				w.step("Unless it is zero already, its degree is less than that of $F$, so induction applies."),
			}),
		},
		where: "Checked for the variables of @N states, but only up to a degree; the example has @states states.",
		breaks: `The region must have some thickness. Had we kept $p_{11}$ as a variable, the rows would sum to exactly 1, and $p_{11} + \cdots + p_{1N} - 1$ would
			vanish at every chain without being zero. That is why the $p_{ii}$ are eliminated first.`,
	}
}

func uniqueFactorisation(w *writer) account {
	w.let("square", w.confirm("u^2 - v^2", "(u - v)*(u + v)", nil))
	return account{
		statement: blocks{w.p(`A polynomial that is not constant is *irreducible* if it is not a product of two such polynomials. Over the complex numbers, every
			polynomial that is not constant is a product of irreducible ones, in only one way apart from their order and constant multiples.`)},
		need: `We want to factor polynomials as we factor whole numbers, where a prime that divides a product must divide one of the factors.
			A polynomial that cannot be split is called irreducible. (For a chain, the same word means something unrelated.)`,
		idea: `Polynomials in one variable can be divided with a remainder, as whole numbers can, and the same proof works for both.
			A lemma of Gauss then adds one variable at a time.`,
		example: blocks{w.p(`For example $@square$, and there is no other way to split it. We take the theorem from a course in algebra, and prove only
			the consequence that we need: if $q$ is irreducible and divides $a b$, then it divides $a$ or $b$.`)},
		proof: report.Proof{
			w.step("Write $a b = q c$, and split each of $a$, $b$ and $c$ into irreducible factors."),
			w.step("The two sides must show the same factors, so $q$ is among those of $a$ or those of $b$."),
		},
		where:  "The program never checks this; the short proof and the proofs in Coq do without it.",
		breaks: `It is not true of every kind of number. In a world with only the even numbers, 2, 6 and 18 cannot be split, and yet $36 = 2 \times 18 = 6 \times 6$.`,
	}
}

func equation59(w *writer) account {
	both := slices.Collect(claimsOf[kernel.NotDivides](w.run.Verdict("eq-5.9")))
	witness := both[slices.IndexFunc(both, func(c kernel.NotDivides) bool { return c.Divisor.Root == 0 })]
	w.let("survivor", product(parents(w.n, witness.Of.Root, witness.Tree)))
	w.let("cut", report.Int(witness.Cut.Hi))
	return account{
		terms:     "p w M x f",
		statement: blocks{w.p("For any interruptible exact sampler, there is a single polynomial $f$ such that"), w.tagged("5.9", `f_1 = w_1 f, \quad f_2 = w_2 f.`)},
		need: `We know next to nothing about $f_1$ and $f_2$, but we know $w_1$ and $w_2$ completely. It turns out that the sampler's polynomials contain ours,
			and differ in nothing else.`,
		idea: `If $5 a = 7 b$ in whole numbers, then $a = 7 c$ and $b = 5 c$ for some $c$, because 5 and 7 are different primes.
			The polynomials $w_1$ and $w_2$ are different primes.`,
		proof: report.Proof{
			w.step("$w_2 f_1$ and $w_1 f_2$ are the same polynomial.",
				w.p(`By [(5.4)](#eq-5.4) their difference vanishes where all the $p_{ij}$ are positive, and so by continuity on the whole region.
					Now apply [Proposition A.1](#prop-A.1).`)),
			w.step("$w_1$ does not divide $w_2$.",
				w.p(`Set to 0 every variable that leaves state @cut. Each tree towards 1 uses one of them, so $w_1$ becomes 0, and so would any multiple of it.
					But $w_2$ keeps the term $@survivor$.`)),
			w.step("$f_1 = w_1 f$ for some $f$.",
				w.p("By [Lemma A.2](#lemma-A.2), $w_1$ is irreducible. It divides $w_2 f_1$ and not $w_2$, so it divides $f_1$.")),
			w.step("$f_2 = w_2 f$.", w.p("Put $f_1 = w_1 f$ into the first step, and cancel $w_1$.")),
		},
		breaks: `If $w_1$ and $w_2$ shared a factor it would cancel, and $f_1$ would need to contain only what was left. With three states or more, that happens if the chain is known to be
			*reversible*, with equal flows both ways between any two states. Then $\pi_1 / \pi_2$ is simply $p_{21} / p_{12}$, and [two copies are enough](#two-copies).`,
	}
}
