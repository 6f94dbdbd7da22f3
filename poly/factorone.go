package poly

// Factors of a squarefree f in one variable.
//
// Factor f modulo a prime, and lift those local factors to a power P of it. A
// true factor g is the product of some subset of them. Over that subset the
// polynomials f·gᵢ′/gᵢ sum to f·g′/g, whose coefficients are far shorter than P,
// and a lattice that holds every such subset shrinks with each coefficient (van
// Hoeij). Local factors that the lattice cannot tell apart belong to the same true
// factor. So if the product of such a class divides f, it is irreducible.

import (
	"errors"
	"math/big"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/poly/internal/dense"
	"github.com/polycheck/polycheck/poly/internal/knapsack"
)

// coefficientList returns those of p in its one variable, the constant term first.
func (p *packed) coefficientList() []*big.Int {
	list, views := slices.Repeat([]*big.Int{new(big.Int)}, p.field(0).get(p.exps)+1), make([]view, p.len())
	for i, c := range p.coefs.entries {
		list[p.field(0).get(p.monomial(i))] = views[i].of(&p.coefs, c)
	}
	return list
}

// fromList undoes coefficientList, for a list that is not constant.
func fromList(name []string, list []*big.Int) *packed {
	out := newPacked(newLayout(name, len(list)-1), len(list))
	for e, c := range slices.Backward(list) {
		if c.Sign() != 0 {
			out.exps = append(out.exps, uint64(e)<<out.field(0).shift)
			out.coefs.push(c)
		}
	}
	return out.canonical()
}

// factorInOne factors a primitive squarefree f with a constant term.
func (s *algebra) factorInOne(f *packed) ([]*packed, error) {
	var linear []*packed
	for parts := f.byRoots(); parts != nil; parts = f.byRoots() {
		if linear = append(linear, parts[0]); len(parts) == 1 {
			return linear, nil
		}
		f = parts[1]
	}
	factors, f, err := s.takeCyclotomic(f)
	if factors = append(factors, linear...); err != nil || f.isConstant() {
		return factors, err
	}
	r := recombination{algebra: s, factors: factors}
	r.setRest(f)
	if len(r.list) > 2 {
		err = r.run()
	}
	return append(r.factors, r.rest), err
}

// A recombination finds all factors but the last, which it leaves as its rest.
type recombination struct {
	*algebra
	factors []*packed
	rest    *packed
	list    []*big.Int // rest's coefficients

	lifting *dense.Lifting
	lattice *knapsack.Lattice
	locals  []*local // the lattice's items
}

type local struct {
	index int // in the lifting
	list  []*big.Int
	taken bool
	ends  [2][]*big.Int // the lowest and the highest coefficients of rest·g′/g so far
}

func (r *recombination) setRest(f *packed) {
	r.rest, r.list = f, f.coefficientList()
	for _, g := range r.locals {
		g.ends = [2][]*big.Int{}
	}
}

const (
	// manyLocalFactors is where another prime, which may give fewer, is worth its time.
	manyLocalFactors = 24
	// maxLocalFactors bounds the lattice, whose memory grows as their square.
	maxLocalFactors = 4096
)

// localFactors returns rest's factors modulo a prime that divides neither of its
// ends and leaves it squarefree; or none, if their degrees show it to be irreducible.
func (r *recombination) localFactors() (best *dense.Ring, factors [][]float64, err error) {
	var fewest *dense.Splitting
	limit := dense.MaxSmallPrime(len(r.list))
	p := min(1<<16, limit/2)
	// Where lifting would be long, a few more primes may spare it.
	possible, least := big.NewInt(-1), min(r.list[len(r.list)-1].BitLen()/64, 6)
	for tries := 0; tries < max(3, least); {
		if p = nextPrime(p); p > limit {
			break
		}
		ring := dense.NewSmallRing(p, r.spend)
		var splitting *dense.Splitting
		err := dense.ErrUnlucky
		if f := r.rest.listModulo(ring.Floats); f[0] != 0 {
			splitting, err = ring.Split(f)
		}
		if errors.Is(err, dense.ErrUnlucky) { // many roots need a larger field
			p += (limit - p) / 256
			continue
		}
		if err != nil || splitting.RuleOut(possible) {
			return nil, nil, err
		}
		count := len(splitting.Degrees())
		same := fewest != nil && count == len(fewest.Degrees())
		if tries++; fewest == nil || count < len(fewest.Degrees()) {
			best, fewest = &ring, splitting
		}
		if tries >= least && (count < manyLocalFactors || same) {
			break
		}
	}
	if fewest == nil {
		return nil, nil, job.Limit("no prime below %d keeps the roots apart", limit)
	}
	factors, err = fewest.Factors(r.random)
	return best, factors, err
}

// listModulo is coefficientList modulo a prime.
func (p *packed) listModulo(f *modp.Floats) []float64 {
	return p.sumRows(p.sketchAt(dense.Unit, f), p.field(0), p.field(0).get(p.exps), f)
}

// nextPrime returns the first odd prime after a small n.
func nextPrime(n uint64) uint64 {
	n = (n + 1) | 1
	for d := uint64(3); d*d <= n; d += 2 {
		if n%d == 0 {
			n, d = n+2, 1
		}
	}
	return n
}

func (r *recombination) run() error {
	ring, factors, err := r.localFactors()
	if err != nil || len(factors) == 0 {
		return err
	}
	if len(factors) > maxLocalFactors {
		return job.Limit("there are %d factors modulo a prime, and the limit is %d", len(factors), maxLocalFactors)
	}
	if r.lifting, err = ring.NewLifting(r.list, factors); err != nil {
		return err
	}
	for i := range factors {
		r.locals = append(r.locals, &local{index: i})
	}
	r.lattice = knapsack.New(len(factors), r.spend)
	// Factors are mostly far shorter than their bound, so the precision starts low.
	precision := r.list[len(r.list)-1].BitLen() + 40 + min(len(factors), manyLocalFactors)
	for patience := 3; ; patience, precision = 2*patience, max(precision*3/2, min(2*precision, r.rest.coefs.bitLen()+16)) {
		if err := r.lifting.Extend(precision); err != nil {
			return err
		}
		for _, g := range r.locals {
			g.list, g.ends = r.lifting.Factor(g.index), [2][]*big.Int{}
		}
		if done, err := r.refine(patience); done || err != nil {
			return err
		}
	}
}

// refine uses the coefficients that this precision can bound, from both ends,
// until so many in a row have brought no news.
func (r *recombination) refine(patience int) (done bool, err error) {
	if done, err = r.takeFactors(); done || err != nil {
		return done, err
	}
	var next [2]int
	for idle := 0; idle < patience && next[0]+next[1] < len(r.list)-1; {
		bounds := [2]int{r.logDerivativeBits(next[0]), r.logDerivativeBits(len(r.list) - 2 - next[1])}
		end := 0
		if bounds[1] < bounds[0] {
			end = 1
		}
		if r.lifting.Modulus.BitLen() < bounds[end]+16+len(r.locals) {
			break
		}
		numbers := make([]*big.Int, len(r.locals))
		for i, g := range r.locals {
			numbers[i] = r.logDerivative(g, end, next[end])
		}
		next[end]++
		news, err := r.lattice.Add(numbers, r.lifting.Modulus, bounds[end])
		if err == nil {
			err = r.spend(len(r.list) * (100 + r.productSteps()))
		}
		if err != nil {
			return false, err
		}
		if idle++; news {
			idle = 0
			if done, err = r.takeFactors(); done || err != nil {
				return done, err
			}
		}
	}
	return false, nil
}

// productSteps is about the time of a product modulo P.
func (r *recombination) productSteps() int {
	words := len(r.lifting.Modulus.Bits())
	return 40 + words*min(words, 200)
}

// logDerivative returns the j-th coefficient of h = rest·g′/g modulo P, from the
// low end (0) or the high (1), by solving h·g = rest·g′ in that order.
func (r *recombination) logDerivative(g *local, end, j int) *big.Int {
	if g.taken {
		return new(big.Int)
	}
	modulus, degree := r.lifting.Modulus, len(g.list)-1
	at := func(list []*big.Int, k int) *big.Int { return list[k+end*(len(list)-1-2*k)] }
	var t big.Int
	for k := len(g.ends[end]); k <= j; k++ {
		sum := new(big.Int)
		for i := range min(k+1, degree) {
			e := i + 1 + end*(degree-1-2*i)
			sum.Add(sum, t.Mul(t.Mul(t.SetInt64(int64(e)), g.list[e]), at(r.list, k-i)))
		}
		for i := 1; i <= min(k, degree); i++ {
			sum.Sub(sum, t.Mul(at(g.list, i), g.ends[end][k-i]))
		}
		if end == 0 {
			sum.Mul(sum, t.ModInverse(t.Mod(g.list[0], modulus), modulus))
		}
		g.ends[end] = append(g.ends[end], sum.Mod(sum, modulus))
	}
	return g.ends[end][j]
}

// logDerivativeBits bounds the length of the coefficient of xʲ in f·g′/g, for any
// divisor g of f = rest. That is the sum, over g's roots α, of Σ fₖ·α^(k−j−1) for
// k > j, which is also minus the sum for k ≤ j. Taking the first where |α| ≤ ρ and
// the second elsewhere, no term exceeds the largest |fₖ|·ρ^(k−j−1), whatever ρ is.
func (r *recombination) logDerivativeBits(j int) int {
	const parts = 64 // of a bit, in log ρ
	largest := func(logRho int) (most, slope int) {
		most = -1 << 62
		for k, c := range r.list {
			if size := parts*c.BitLen() + logRho*(k-j-1); c.Sign() != 0 && size > most {
				most, slope = size, k-j-1
			}
		}
		return most, slope
	}
	high := parts * (r.rest.coefs.bitLen() + 1)
	for low := -high; low < high; {
		if _, slope := largest((low + high) >> 1); slope >= 0 {
			high = (low + high) >> 1
		} else {
			low = (low+high)>>1 + 1
		}
	}
	most, _ := largest(high)
	return max(0, most/parts+1+2*bits.Len(uint(len(r.list))))
}

// takeFactors moves from rest to factors each class whose product divides it,
// and reports whether what is left is one class.
func (r *recombination) takeFactors() (done bool, err error) {
	var classes [][]*local
	all := r.lattice.Classes()
	for _, class := range all {
		var members []*local
		for _, i := range class {
			if !r.locals[i].taken {
				members = append(members, r.locals[i])
			}
		}
		if members != nil {
			classes = append(classes, members)
		}
	}
	degree := func(class []*local) (sum int) {
		for _, g := range class {
			sum += len(g.list) - 1
		}
		return sum
	}
	slices.SortStableFunc(classes, func(a, b []*local) int { return degree(a) - degree(b) })
	left := len(classes)
	for _, class := range classes {
		if left == 1 {
			return true, nil
		}
		if err := r.takeFactor(class); err == nil {
			left--
		} else if !errors.Is(err, ErrNotDivisible) {
			return false, err
		}
	}
	// A smaller lattice is worth starting again for, and an unused one costs nothing.
	open := slices.DeleteFunc(slices.Clone(r.locals), func(g *local) bool { return g.taken })
	if 2*len(open) <= len(r.locals) || len(open) < len(r.locals) && r.lattice.Rank() == len(r.locals) {
		r.locals, r.lattice = open, knapsack.New(len(open), r.spend)
	}
	return left == 1, nil
}

// takeFactor returns ErrNotDivisible if a class gives no factor at this precision.
func (r *recombination) takeFactor(class []*local) error {
	modulus, lead := r.lifting.Modulus, r.list[len(r.list)-1]
	half := new(big.Int).Rsh(modulus, 1)
	balance := func(c *big.Int) *big.Int { return c.Sub(c.Mod(c.Add(c, half), modulus), half) }
	// The product, scaled to rest's leading coefficient, divides that times rest.
	constant, t := new(big.Int).Set(lead), new(big.Int)
	for _, g := range class {
		balance(constant.Mul(constant, g.list[0]))
	}
	if err := r.spend(len(class) * r.productSteps()); err != nil {
		return err
	}
	if constant.Sign() == 0 || t.Rem(t.Mul(lead, r.list[0]), constant).Sign() != 0 {
		return ErrNotDivisible
	}
	reduced := func(list []*big.Int, scale *big.Int) *packed {
		out := make([]*big.Int, len(list))
		for i, c := range list {
			out[i] = balance(new(big.Int).Mul(c, scale))
		}
		return fromList(r.rest.vars, out)
	}
	products := []*packed{reduced(class[0].list, lead)}
	for _, g := range class[1:] {
		products = append(products, fromList(r.rest.vars, g.list))
	}
	for len(products) > 1 {
		product, err := mul(r.work, products[0], products[1])
		if err != nil {
			return err
		}
		products = append(products[2:], reduced(product.coefficientList(), bigOne))
	}
	// A coefficient near P is a sign of too little precision, and would make for a long division.
	if products[0].coefs.bitLen() > modulus.BitLen()-4 {
		return ErrNotDivisible
	}
	factor := products[0].primitive()
	rest, err := div(r.work, r.rest, factor)
	if err != nil {
		return err
	}
	r.factors = append(r.factors, factor)
	r.setRest(rest)
	for _, g := range class {
		g.taken = true
	}
	return nil
}
