package arbor

// The pair certificate proves a tree polynomial irreducible without expanding it.
//
// While each edge has a variable of its own, w is multilinear, so its factors
// share no variable. If x and y lie in different factors then
//
//	Δ(x, y) = w·w_xy − w_x·w_y
//
// is the zero polynomial. So a Δ that is not zero at one point, even modulo a
// prime, puts x and y in the same factor over the complex numbers, and if such
// pairs connect all the variables there is only one factor.
//
// Here w = det L for the reduced Laplacian L, and the variable x of the edge i→j
// adds x·u·vᵀ to L, with u = eᵢ and v = eᵢ − eⱼ. An undirected edge has u = v, and
// the root's e is 0. With G the inverse of L, differentiating log det L twice gives
//
//	Δ(x, y) = −w²·(v_yᵀ G u_x)·(v_xᵀ G u_y).
//
// In an irreducible w no Δ is the zero polynomial, so at almost every point the
// first variable pairs with all the others. That takes only G·u and Gᵀ·v for the
// first variable: two linear systems, which are as sparse as the graph.

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"

	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/internal/sparse"
)

var (
	// ErrSharedWeights reports a graph whose edges do not each have a variable of
	// their own. The two directions of an edge may share one.
	ErrSharedWeights = errors.New("the edges do not each have a variable of their own")
	// ErrNoCertificate reports that no pair certificate was found. That proves nothing.
	ErrNoCertificate = errors.New("found no pair certificate")
	// ErrNoTree reports that some state has no path to the root, so that w is zero.
	ErrNoTree = errors.New("some state has no path to the root")
)

// A Certificate shows that a tree polynomial w is irreducible over the complex
// numbers: at the point, and modulo the prime, w·w_xy − w_x·w_y is not zero for
// each pair x, y, and the pairs connect all the variables of w.
type Certificate struct {
	Prime uint64
	Point []Coordinate
	Pairs [][2]int // places in Point
}

// A Coordinate gives a value to the variable of the edge from From to To.
type Coordinate struct {
	Variable string
	From, To int
	Value    uint64
}

// Certify returns a pair certificate for the tree polynomial of root. The same
// graph always gets the same one.
func (g *Graph) Certify(ctx context.Context, root int) (*Certificate, error) {
	if len(g.CutOff(root)) > 0 {
		return nil, ErrNoTree
	}
	if blocks := g.blocks(root); len(blocks) == 1 {
		return blocks[0].certify(ctx)
	}
	return nil, ErrNoCertificate
}

// tries is how many points certify takes. In an irreducible w each fails with a
// chance below 4·states·edges/2^58.
const tries = 3

func (b block) certify(ctx context.Context) (*Certificate, error) {
	vars, ok := b.variables(0)
	if !ok {
		return nil, ErrSharedWeights
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range tries {
		c := &Certificate{Prime: modular.Prime, Point: make([]Coordinate, len(vars.list))}
		for x, v := range vars.list {
			from, to := b.edge(v.state, v.edge)
			c.Point[x] = Coordinate{v.name, from, to, 1 + random.Uint64N(c.Prime-1)}
		}
		err := b.pair(ctx, vars, c)
		if err != nil && !errors.Is(err, modular.ErrSingular) {
			return nil, err
		}
		if err == nil && len(c.Pairs) == len(c.Point)-1 {
			return c, nil
		}
	}
	return nil, ErrNoCertificate
}

// pair adds to c the first variable's pairs that are not zero at its point.
func (b block) pair(ctx context.Context, vars variables, c *Certificate) error {
	l := b.laplacian(0, func(i, k int) *big.Int { return new(big.Int).SetUint64(c.Point[vars.of[i][k]].Value) })
	u, v := b.vectors(vars.list[0])
	gu, err := u.solve(ctx, l, c.Prime)
	if err != nil {
		return err
	}
	vg, err := v.solve(ctx, l.Transposed(), c.Prime)
	if err != nil {
		return err
	}
	for y := 1; y < len(vars.list); y++ {
		if u, v := b.vectors(vars.list[y]); !v.orthogonal(gu) && !u.orthogonal(vg) {
			c.Pairs = append(c.Pairs, [2]int{0, y})
		}
	}
	return nil
}

// A difference is the vector e_plus − e_minus in a block, whose root 0 has e = 0.
type difference struct{ plus, minus int }

// vectors returns the u and v for which x adds x·u·vᵀ to the Laplacian.
func (b block) vectors(x variable) (u, v difference) {
	v = difference{x.state, b.out[x.state][x.edge]}
	if x.undirected {
		return v, v
	}
	return difference{plus: x.state}, v
}

// solve returns the x with a·x = d modulo p, by state, with 0 for the root.
func (d difference) solve(ctx context.Context, a sparse.Matrix, p uint64) ([]uint64, error) {
	lu, err := modular.Factor(ctx, a, modp.Field(p))
	if err != nil {
		return nil, err
	}
	b := make([]uint64, len(a)+1)
	b[d.plus], b[d.minus] = 1, p-1
	return append([]uint64{0}, lu.Solve(b[1:])...), nil
}

func (d difference) orthogonal(x []uint64) bool { return x[d.plus] == x[d.minus] }
