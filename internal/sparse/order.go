package sparse

// Eliminating index k of a matrix joins every row that has an entry in column k
// to every column that has an entry in row k. Markowitz's rule takes next the k
// for which those pairs are fewest. It fills nothing in on a path, a tree or an
// acyclic graph, and little on a cycle or a grid. Once what is left is nearly
// full, lists of entries only cost time, and that core is factored as a dense
// matrix.

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
)

// A Pattern lists the columns of the entries in each row, each once. There may be
// one more column than there are rows, and that one is never eliminated.
type Pattern [][]int32

// An Order of elimination depends only on where the entries are.
type Order struct {
	Rows   []int32
	Sparse int // Rows[Sparse:] are the dense core
	// The sparse steps take about so many Products, and leave so many Entries.
	Products, Entries float64
}

// Core is the number of rows in the dense core.
func (o Order) Core() int { return len(o.Rows) - o.Sparse }

// CoreProducts is the number of products that factor the core.
func (o Order) CoreProducts() float64 { return math.Pow(float64(o.Core()), 3) / 3 }

// NewOrder refuses a matrix whose core would have more rows than the limit.
func NewOrder(ctx context.Context, a Pattern, limit int) (Order, error) {
	n := len(a)
	g := graph{out: make([][]int32, n), in: make([][]int32, n), inDegree: make([]int, n), gone: make([]bool, n), seen: make([]bool, n)}
	// A very long row would be searched at nearly every step. Such rows wait for
	// the core, by the threshold of Amestoy, Davis and Duff's AMD.
	var core []int32
	// If every row is a third full, a few steps would fill the rest.
	full := n > 64 && !slices.ContainsFunc(a, func(row []int32) bool { return 3*len(row) < n })
	for i, row := range a {
		if full || float64(len(row)) > 10*math.Sqrt(float64(n)) {
			g.gone[i], core = true, append(core, int32(i))
		}
	}
	for i, row := range a {
		if g.gone[i] {
			continue
		}
		g.out[i] = make([]int32, 0, len(row))
		for _, j := range row {
			if int(j) < n && !g.gone[j] && int(j) != i {
				g.join(int32(i), j)
			}
		}
	}
	queue := &candidates{place: make([]int, n)}
	for i := range int32(n) {
		if !g.gone[i] {
			heap.Push(queue, candidate{g.cost(i), i})
		}
	}
	var o Order
	var rows []int32
	var spent []int // the work before each step
	for queue.Len() > 0 {
		next := heap.Pop(queue).(candidate)
		left := n - len(rows) - len(core)
		spent = append(spent, g.work)
		if next.cost > left*min(left/denseRatio, denseRows) || isHopeless(spent, left, limit) {
			break
		}
		if err := ctx.Err(); err != nil {
			return Order{}, err
		}
		rows = append(rows, next.index)
		sources, targets := float64(g.inDegree[next.index]+len(core)), float64(len(g.out[next.index])+len(core))
		o.Products, o.Entries = o.Products+sources*(targets+1), o.Entries+sources+targets
		for _, i := range g.eliminate(next.index) {
			queue.update(i, g.cost(i))
		}
	}
	for i, gone := range g.gone {
		if !gone {
			core = append(core, int32(i))
		}
	}
	if len(core) > limit {
		return Order{}, job.Limit("elimination fills the matrix in with %d rows left, and the limit is %d", len(core), limit)
	}
	o.Rows, o.Sparse = append(rows, core...), len(rows)
	return o, nil
}

// The core begins when a step would touch more than 1/denseRatio of what is
// left. BenchmarkSparse in chain is level from 4 to 8, and a third slower at 2 or 16.
const denseRatio = 4

// It begins sooner in a large matrix, when a step would touch as much as this many
// rows. Going on takes seconds, and shrinks the core of a random one by a few per cent.
const denseRows = 300

// isHopeless reports whether a matrix would still have more rows left than the limit
// after seconds of work, given the entries visited before each step. At the pace
// of the last steps that shows long beforehand. Steps mostly get dearer; within a
// full block they get cheaper, and average a third of the first.
func isHopeless(spent []int, left, limit int) bool {
	const window, most = 256, 500_000_000
	work := spent[len(spent)-1]
	pace := (work - spent[max(len(spent)-1-window, 0)]) / window
	return left > limit && work+pace*(left-limit)/3 > most
}

// A graph holds the entries off the diagonal that are left.
type graph struct {
	out, in  [][]int32 // in keeps indices that have gone; out does not
	inDegree []int
	gone     []bool
	seen     []bool // scratch, all false between steps
	work     int    // entries visited
}

func (g *graph) cost(i int32) int { return len(g.out[i]) * g.inDegree[i] }

func (g *graph) join(i, j int32) {
	g.out[i], g.in[j] = append(g.out[i], j), append(g.in[j], i)
	g.inDegree[j]++
}

// eliminate removes k, and returns the indices whose costs may have changed.
func (g *graph) eliminate(k int32) []int32 {
	g.gone[k] = true
	sources := slices.DeleteFunc(g.in[k], func(i int32) bool { return g.gone[i] })
	targets := g.out[k]
	g.in[k], g.out[k] = nil, nil
	for _, i := range sources {
		row := g.out[i]
		g.work += len(row) + len(targets)
		row[slices.Index(row, k)] = row[len(row)-1]
		row = row[:len(row)-1]
		g.out[i] = row
		g.mark(row, true)
		for _, j := range targets {
			if !g.seen[j] && j != i {
				g.join(i, j)
			}
		}
		g.mark(row, false)
	}
	g.mark(sources, true)
	for _, j := range targets {
		if g.inDegree[j]--; !g.seen[j] {
			sources = append(sources, j)
		}
	}
	g.mark(sources, false)
	return sources
}

func (g *graph) mark(indices []int32, seen bool) {
	for _, i := range indices {
		g.seen[i] = seen
	}
}

type candidate struct {
	cost  int
	index int32
}

// candidates is a heap that knows where each index is.
type candidates struct {
	heap  []candidate
	place []int
}

func (c *candidates) update(i int32, cost int) {
	c.heap[c.place[i]].cost = cost
	heap.Fix(c, c.place[i])
}

func (c *candidates) Len() int { return len(c.heap) }

func (c *candidates) Less(i, j int) bool {
	a, b := c.heap[i], c.heap[j]
	return a.cost < b.cost || a.cost == b.cost && a.index < b.index
}

func (c *candidates) Swap(i, j int) {
	c.heap[i], c.heap[j] = c.heap[j], c.heap[i]
	c.place[c.heap[i].index], c.place[c.heap[j].index] = i, j
}

func (c *candidates) Push(x any) {
	next := x.(candidate)
	c.place[next.index], c.heap = len(c.heap), append(c.heap, next)
}

func (c *candidates) Pop() any {
	last := c.heap[len(c.heap)-1]
	c.heap = c.heap[:len(c.heap)-1]
	return last
}
