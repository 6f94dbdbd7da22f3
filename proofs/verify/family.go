package verify

// A family is a matrix of polynomials in parameters, whose rows sum to 1. Its chains
// are its values wherever each entry that is not the polynomial 0 is positive. That
// region is open, and the file's point shows that it is not empty, so an equation
// holds on the whole family exactly when it is an identity. The support must be
// irreducible, or balance would not single out π.
//
// Each distinct entry, on the diagonal too, gets a variable after the parameters.
// A rule is then checked as for any class, with entries to expand in place of holds.
//
// In a certificate holds do not drop out. A rule that stops early can as well wait
// for the horizon, whatever the copies do meanwhile. So f_j is a sum, with
// coefficients that are not negative, of the products of entries along one walk for
// each copy of just horizon steps. The file gives polynomials w_j that balance, and so
// are a multiple of π on each chain, as f is. Then w_j·f_i − w_i·f_j = 0, and steps
// kill unknowns as in certificate.go. If none of f_1's is left, there is no rule.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
)

type family struct {
	parameters []string   // the first variables
	point      []*big.Rat // their values
	matrix     []formula  // row after row, times scale
	scale      *big.Int
	degree     int             // the highest of an entry
	entries    map[int]formula // what each entry's variable stands for
}

func (c *checker) entry(i, j int) formula { return c.matrix[i*c.States+j] }

// readFamily reads the point and the matrix, and gives the claim their support.
func (c *checker) readFamily() (err error) {
	c.parameters = slices.Sorted(maps.Keys(c.Point))
	denominator := big.NewInt(1)
	for _, name := range c.parameters {
		if !nameSyntax().MatchString(name) {
			return fmt.Errorf(`%.40q in "point" is not a name: a letter, and then letters, digits or _`, name)
		}
		x, err := number(c.Point[name])
		if err != nil {
			return fmt.Errorf(`%.40q in "point" %w`, name, err)
		}
		if !widen(denominator, x, maxFamilyDigits) || x.Num().BitLen() > 4*maxFamilyDigits {
			return fmt.Errorf(`%w: "point" has over %d digits in a numerator, or in its common denominator`, ErrTooLarge, maxFamilyDigits)
		}
		c.point = append(c.point, x)
	}
	place := func(n int) string { return fmt.Sprintf(`row %d, column %d of "family"`, n/c.States+1, n%c.States+1) }
	if c.matrix, c.scale, err = c.readFormulas(slices.Concat(c.Family...), maxFamilyDigits, place); err != nil {
		return err
	}
	c.names, c.Support = slices.Clone(c.parameters), [][]int{}
	for i := range c.States {
		rest := polynomial{c.one(): new(big.Int).Neg(c.scale)}
		for j := range c.States {
			rest.addProduct(polynomial{c.one(): big.NewInt(1)}, c.entry(i, j))
			if c.entry(i, j) != nil {
				c.Support = append(c.Support, []int{i + 1, j + 1})
			}
			if c.degree = max(c.degree, c.entry(i, j).degree()); c.degree*(c.Copies*c.latest()+1) > 255 {
				return fmt.Errorf("%w: the degree of %s, times copies × time, is over %d", ErrTooLarge, place(i*c.States+j), maxTransitions)
			}
		}
		if len(rest) > 0 {
			return fmt.Errorf(`row %d of "family" does not sum to 1`, i+1)
		}
	}
	_, outside, err := c.chainAt(c.point)
	if err == nil && outside >= 0 {
		return fmt.Errorf(`%s is not positive at "point", so the family may hold no chain`, place(outside))
	}
	return err
}

// chainAt gives the matrix at a point, as whole numbers whose rows all have one sum, and
// the place of an entry that keeps the point out of the region, or -1.
func (c *checker) chainAt(point []*big.Rat) (chain [][]big.Int, outside int, err error) {
	over := big.NewInt(1)
	c.work += 100 * len(point)
	for _, x := range point {
		widen(over, x, 0)
	}
	values, longest := make([]*big.Int, len(point)), over.BitLen()
	for v, x := range point {
		values[v] = whole(x, over)
		longest = max(longest, values[v].BitLen())
	}
	cells := make([]big.Int, len(c.matrix))
	for n, entry := range c.matrix {
		if err := c.spend(len(entry) * (5 + c.degree*(1+productWork(c.degree*longest, longest)))); err != nil {
			return nil, 0, err
		}
		if cells[n].Set(entry.at(values, over, c.degree)).Sign() <= 0 && entry != nil {
			return nil, n, nil
		}
	}
	return slices.Collect(slices.Chunk(cells, c.States)), -1, nil
}

// weigh sets the bulk of a term whose coefficient has at most so many bits.
func (c *checker) weigh(bits int) { c.bulk = max(c.bulk, (len(c.names)+bits/8)/termBytes) }

// nameEntries gives each entry that is not 0 its variable. In a certificate a positive
// factor changes no sign, so a and 2·a share one.
func (c *checker) nameEntries() {
	c.entries = map[int]formula{}
	transitions := c.Copies * c.latest()
	for _, e := range c.Support {
		i, j := e[0]-1, e[1]-1
		entry := c.entry(i, j)
		if c.Format == certificateFormat {
			entry = entry.primitive()
		}
		name := entry.key()
		v := len(c.parameters) + slices.Index(c.names[len(c.parameters):], name)
		if v < len(c.parameters) {
			v, c.names = len(c.names), append(c.names, name)
		}
		c.entries[v] = entry
		c.weigh(entry.bits() * transitions)
		for n := range c.Copies {
			c.chance[n][i][j] = factor{v}
		}
	}
}

// An occurrence is a monomial's coefficient in a product of entries.
type occurrence struct {
	product     monomial
	coefficient *big.Int
}

type familySystem struct {
	*system
	law         []formula
	occurrences map[monomial][]occurrence
	terms       int
}

func (c *checker) checkFamilyCertificate() error {
	if !slices.Equal(c.parameters, c.Order) {
		return rejection(fmt.Sprintf("the order does not list the parameters in order: %v", c.parameters))
	}
	s := &familySystem{system: &system{checker: c, dead: map[unknown]bool{}}, occurrences: map[monomial][]occurrence{}}
	if err := s.readLaw(); err != nil {
		return err
	}
	if err := s.listProducts(); err != nil {
		return err
	}
	if err := s.expand(slices.Sorted(maps.Keys(s.monomials)), len(c.parameters), polynomial{c.one(): big.NewInt(1)}); err != nil {
		return err
	}
	if err := s.takeSteps(s.row); err != nil {
		return err
	}
	for m := range s.monomials {
		if s.live(unknown{0, m}) {
			return rejection("the steps leave paths on which a rule could give output 1")
		}
	}
	return nil
}

func (s *familySystem) readLaw() (err error) {
	if len(s.Law) != s.States {
		return errors.New(`"law" must have a polynomial for each state`)
	}
	if s.law, _, err = s.readFormulas(s.Law, maxDigits, func(j int) string { return fmt.Sprintf(`state %d of "law"`, j+1) }); err != nil {
		return err
	}
	for j := range s.States {
		net := polynomial{} // the flow into j less its weight
		net.addProduct(polynomial{s.one(): new(big.Int).Neg(s.scale)}, s.law[j])
		for i := range s.States {
			s.weigh(s.law[i].bits())
			if err := s.grow(len(net), len(s.law[i])*len(s.entry(i, j))); err != nil {
				return err
			}
			w := polynomial{}
			w.addProduct(polynomial{s.one(): big.NewInt(1)}, s.law[i])
			net.addProduct(w, s.entry(i, j))
		}
		if len(net) > 0 {
			return rejection("the law is not stationary for every chain of the family")
		}
	}
	return nil
}

// listProducts takes each copy in turn through all its walks. The walkers in any one
// state can all go on alike, so they are no more than the products.
func (s *familySystem) listProducts() error {
	s.monomials = map[monomial]uint16{s.one(): 0}
	for _, start := range s.Start {
		for m := range s.monomials {
			s.monomials[m] = 1 << (start - 1)
		}
		for range s.Horizon {
			next := map[monomial]uint16{}
			for m, states := range s.monomials {
				for _, e := range s.Support {
					if i, j := e[0]-1, e[1]-1; states&(1<<i) != 0 {
						next[m.times(s.chance[0][i][j])] |= 1 << j
					}
				}
				if len(next) > s.States*s.Monomials {
					return s.miscount()
				}
				if err := s.grow(len(next), s.States); err != nil {
					return err
				}
			}
			s.monomials = next
		}
	}
	if len(s.monomials) != s.Monomials {
		return s.miscount()
	}
	return nil
}

// expand multiplies out sorted products that agree in the entries before variable v,
// which come to p.
func (s *familySystem) expand(products []monomial, v int, p polynomial) error {
	if v == len(s.names) {
		for m, coefficient := range p {
			s.occurrences[m] = append(s.occurrences[m], occurrence{products[0], coefficient})
		}
		s.terms += len(p)
		return nil
	}
	for power := byte(0); ; power++ {
		n, _ := slices.BinarySearchFunc(products, power, func(m monomial, power byte) int { return cmp.Compare(int(m[v]), int(power)+1) })
		if n > 0 {
			if err := s.expand(products[:n], v+1, p); err != nil {
				return err
			}
		}
		if products = products[n:]; len(products) == 0 {
			return nil
		}
		if err := s.grow(s.terms, len(p)*len(s.entries[v])); err != nil {
			return err
		}
		next := make(polynomial, len(p))
		next.addProduct(p, s.entries[v])
		p = next
	}
}

// row is the rowFunc of products of entries.
func (s *familySystem) row(j int, mu monomial, times *big.Int, visit func(monomial, *big.Int)) error {
	x, y := new(big.Int), new(big.Int)
	for _, t := range s.law[j] {
		m, _ := mu.over(t.factor) // if it fails, "" occurs nowhere
		x.Mul(times, t.coefficient)
		work := 2 + productWork(times.BitLen(), t.coefficient.BitLen())
		for _, o := range s.occurrences[m] {
			visit(o.product, y.Mul(x, o.coefficient))
			work += 10 + productWork(x.BitLen(), o.coefficient.BitLen())
		}
		if err := s.spend(work); err != nil {
			return err
		}
	}
	return nil
}
