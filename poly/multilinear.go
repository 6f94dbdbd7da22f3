package poly

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

var errUnordered = errors.New("the monomials are not in strictly decreasing order")

// FromMultilinear builds a sum of distinct multilinear monomials in place, on
// all cores, for a caller that can list them in order.
//
// vars must increase under [CompareVars]. A monomial is max(1, ⌈len(vars)/64⌉)
// words, in which vars[i] is the bit 1<<(63-i%64) of word i/64. The terms come
// in chunks, the k-th of sizes[k] terms. fill is called once for each chunk,
// concurrently, with zeroed room for exactly its monomials, which it must not
// keep. Over all the chunks, monomials must strictly decrease, compared word by
// word; that is checked.
func FromMultilinear(ctx context.Context, vars []string, sizes []int, fill func(chunk int, monomials []uint64) error) (Poly, error) {
	vars = slices.Clone(vars)
	for i, name := range vars {
		vars[i] = plainName(name)
	}
	for i := 1; i < len(vars); i++ {
		if CompareVars(vars[i-1], vars[i]) >= 0 {
			return Poly{}, fmt.Errorf("the variable %s does not come before %s", vars[i-1], vars[i])
		}
	}
	starts := make([]int, len(sizes)+1)
	for k, size := range sizes {
		starts[k+1] = starts[k] + size
	}
	n, l := starts[len(sizes)], newLayout(vars, 1)
	p := &packed{layout: l, exps: make([]uint64, n*l.words)}
	p.coefs.entries = make([]int64, n)

	var lock sync.Mutex
	seen := make([]uint64, l.words)
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for k := range sizes {
		group.Go(func() error {
			if err := stopped.Err(); err != nil {
				return err
			}
			chunk := slices.Clip(p.exps[starts[k]*l.words : starts[k+1]*l.words])
			if err := fill(k, chunk); err != nil {
				return err
			}
			union, err := unionOfDecreasing(chunk, l.words)
			if err != nil {
				return err
			}
			ones := p.coefs.entries[starts[k]:starts[k+1]]
			for i := range ones {
				ones[i] = 1
			}
			lock.Lock()
			defer lock.Unlock()
			for w, x := range union {
				seen[w] |= x
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return Poly{}, err
	}
	for _, i := range starts {
		if 0 < i && i < n && slices.Compare(p.monomial(i-1), p.monomial(i)) <= 0 {
			return Poly{}, errUnordered
		}
	}
	for v := range l.powers(seen) {
		if v >= len(vars) {
			return Poly{}, fmt.Errorf("a monomial has variable %d of only %d", v+1, len(vars))
		}
	}
	return wrap(p.narrow(seen)), nil
}

// unionOfDecreasing checks the order of monomials and returns their bitwise or.
func unionOfDecreasing(exps []uint64, words int) ([]uint64, error) {
	if words == 1 && len(exps) > 0 {
		union, last := exps[0], exps[0]
		for _, x := range exps[1:] {
			if x >= last {
				return nil, errUnordered
			}
			union, last = union|x, x
		}
		return []uint64{union}, nil
	}
	union := make([]uint64, words)
	for i := 0; i < len(exps); i += words {
		m := exps[i : i+words]
		if i > 0 && slices.Compare(exps[i-words:i], m) <= 0 {
			return nil, errUnordered
		}
		for w, x := range m {
			union[w] |= x
		}
	}
	return union, nil
}
