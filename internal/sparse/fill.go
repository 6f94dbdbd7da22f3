package sparse

import (
	"iter"
	"slices"
)

// A Fill says where the entries of the factors are, when every pivot is on the
// diagonal. Rows and columns alike are numbered by their steps.
type Fill struct {
	Order
	// Step is the step of each column. A column past the last row stays last.
	Step []int32
	// Upper lists the later steps in which the row of each step is left with entries.
	Upper [][]int32
	lower [][]int32 // the sparse steps that each row undergoes, in order
}

// Fill follows the order through the pattern that it was made for.
func (o Order) Fill(p Pattern) *Fill {
	n := len(p)
	f := &Fill{o, make([]int32, n+1), make([][]int32, n), make([][]int32, n)}
	for s, i := range o.Rows {
		f.Step[i] = int32(s)
	}
	f.Step[n] = int32(n)
	var core, reached, store []int32
	for s := o.Sparse; s <= n; s++ {
		core = append(core, int32(s))
	}
	keep := func(steps []int32) []int32 {
		if len(steps) > cap(store)-len(store) {
			store = make([]int32, 0, max(len(steps), n))
		}
		store = append(store, steps...)
		return slices.Clip(store[len(store)-len(steps):])
	}
	seen := make([]int, n+1) // by the row of which step, counting from 1
	for s, i := range o.Rows {
		reached, seen[s] = reached[:0], s+1
		for _, j := range p[i] {
			if t := f.Step[j]; seen[t] <= s && (s < o.Sparse || int(t) < o.Sparse) {
				reached, seen[t] = append(reached, t), s+1
			}
		}
		earlier := int32(min(s, o.Sparse))
		for k := 0; k < len(reached); k++ {
			if reached[k] < earlier {
				for _, t := range f.Upper[reached[k]] {
					if s >= o.Sparse && t >= earlier {
						break // a row of the core is full from there on
					}
					if seen[t] <= s {
						reached, seen[t] = append(reached, t), s+1
					}
				}
			}
		}
		slices.Sort(reached)
		k, _ := slices.BinarySearch(reached, earlier)
		if f.lower[s] = keep(reached[:k]); s < o.Sparse {
			f.Upper[s] = keep(reached[k:])
		} else {
			f.Upper[s] = core[s+1-o.Sparse:]
		}
	}
	return f
}

// Earlier yields the steps that the row of step s undergoes, in order.
func (f *Fill) Earlier(s int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, t := range f.lower[s] {
			if !yield(int(t)) {
				return
			}
		}
		for t := f.Sparse; t < s; t++ {
			if !yield(t) {
				return
			}
		}
	}
}

// Depth is the most steps that any row undergoes.
func (f *Fill) Depth() (most int) {
	for s, lower := range f.lower {
		most = max(most, len(lower)+max(s-f.Sparse, 0))
	}
	return most
}

// Postorder returns, for a symmetric pattern, an order with the same fill in which each
// step comes right after those that it depends on, while they are still in the cache.
func (f *Fill) Postorder() Order {
	// A step's parent is the first that depends on it, or the core as a whole.
	parent := func(s int) int {
		if len(f.Upper[s]) == 0 {
			return f.Sparse
		}
		return min(int(f.Upper[s][0]), f.Sparse)
	}
	size := make([]int, f.Sparse+1) // of each subtree
	for s := range f.Sparse {
		size[s]++
		size[parent(s)] += size[s]
	}
	o, free := f.Order, make([]int, f.Sparse+1) // where the room for a step's children ends
	o.Rows, free[f.Sparse] = slices.Clone(f.Rows), f.Sparse
	for s := f.Sparse - 1; s >= 0; s-- {
		free[s] = free[parent(s)] - 1
		free[parent(s)] -= size[s]
		o.Rows[free[s]] = f.Rows[s]
	}
	return o
}
