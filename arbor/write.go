package arbor

import (
	"context"
	"io"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/poly"
)

// WriteOptions adjust [Graph.Write].
type WriteOptions struct {
	LaTeX    bool
	Progress job.Progress // hears now and then how many terms are out
}

// pageSize is about how many bytes one worker formats at a time: enough to hide
// the hand-overs, and within a core's cache. See BenchmarkWrite9.
const pageSize = 256 << 10

// Write prints the tree polynomial of root as it is enumerated, on all cores and
// in memory that does not grow with the number of trees. The terms come in the
// order of [Graph.Trees]; for a [Complete] graph the text is that of Expand's
// result. Each edge must have a variable of its own, or it returns ErrSharedWeights.
func (g *Graph) Write(ctx context.Context, w io.Writer, root int, options WriteOptions) error {
	vars, ok := g.variables(root)
	if !ok {
		return ErrSharedWeights
	}
	if cut := len(g.CutOff(root)) > 0; cut || g.N() == 1 {
		text := "1"
		if cut {
			text = "0"
		}
		_, err := io.WriteString(w, text)
		return err
	}
	p := newPrinter(g.enumeration(root), vars, options.LaTeX)

	// Pages go round: from free to be filled with batches, then both to a worker
	// and into the queue of the writer, which waits for each in turn.
	workers := runtime.GOMAXPROCS(0)
	pages := 2*min(workers, 32) + 2
	free, work, queue := make(chan *page, pages), make(chan *page, pages), make(chan *page, pages)
	for range pages {
		free <- &page{formatted: make(chan struct{}, 1)}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(work)
		defer close(queue)
		return p.paginate(ctx, free, func(pg *page) { work <- pg; queue <- pg })
	})
	for range workers {
		group.Go(func() error {
			for pg := range work {
				p.format(pg)
				pg.formatted <- struct{}{}
			}
			return nil
		})
	}
	group.Go(func() error {
		skip, terms := len(plus), int64(0)
		for pg := range queue {
			<-pg.formatted
			if _, err := w.Write(pg.text[skip:]); err != nil {
				return err
			}
			skip, terms = 0, terms+int64(pg.terms)
			options.Progress.Report(terms, 0, "printing terms")
			free <- pg
		}
		return nil
	})
	return group.Wait()
}

// plus opens every term; the first is cut off.
const plus = " + "

// A printer holds the pieces of text that terms are made of.
type printer struct {
	*enumeration
	names    [][]string // of each edge, with a sign of multiplication if a state precedes
	tails    []string   // of each way
	termSize int        // the longest that a term can be
}

// A page is a run of batches and their text.
type page struct {
	heads     []byte
	headEnds  []int
	ways      [][]uint16
	terms     int
	text      []byte
	formatted chan struct{}
}

func newPrinter(e *enumeration, vars variables, latex bool) *printer {
	p := &printer{enumeration: e, names: make([][]string, e.g.N()), termSize: len(plus)}
	show, times := poly.Poly.String, "*"
	if latex {
		show, times = poly.Poly.LaTeX, " "
	}
	sign := ""
	for _, i := range slices.Concat(e.head, e.tail) {
		longest := 0
		for _, x := range vars.of[i] {
			name := sign + show(poly.Var(vars.list[x].name))
			p.names[i], longest = append(p.names[i], name), max(longest, len(name))
		}
		sign, p.termSize = times, p.termSize+longest
	}
	for _, way := range e.ways {
		var tail strings.Builder
		for level, k := range way {
			tail.WriteString(p.names[e.tail[level]][k])
		}
		p.tails = append(p.tails, tail.String())
	}
	return p
}

// paginate deals the batches on to free pages, and sends each as it fills.
func (p *printer) paginate(ctx context.Context, free <-chan *page, send func(*page)) error {
	var pg *page
	for b := range p.batches {
		if pg == nil {
			if err := ctx.Err(); err != nil {
				return err
			}
			select {
			case pg = <-free:
				pg.heads, pg.headEnds, pg.ways, pg.terms = pg.heads[:0], pg.headEnds[:0], pg.ways[:0], 0
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		pg.heads = append(pg.heads, plus...)
		for level, k := range b.head {
			pg.heads = append(pg.heads, p.names[p.head[level]][k]...)
		}
		pg.headEnds, pg.ways = append(pg.headEnds, len(pg.heads)), append(pg.ways, b.ways)
		if pg.terms += len(b.ways); pg.terms*p.termSize >= pageSize {
			send(pg)
			pg = nil
		}
	}
	if pg != nil {
		send(pg)
	}
	return nil
}

func (p *printer) format(pg *page) {
	text, start := pg.text[:0], 0
	for b, end := range pg.headEnds {
		head := pg.heads[start:end]
		for _, way := range pg.ways[b] {
			text = append(append(text, head...), p.tails[way]...)
		}
		start = end
	}
	pg.text = text
}
