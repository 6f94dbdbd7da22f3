package doeblin

// The simulated parts of a survey. Each run is a whole new graph, so the runs are
// independent. Dropping a slow run would bias the rest, so a part that meets one
// is dropped whole.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/sampling"
)

const (
	// quickSteps is the work, about 0.1 s by BenchmarkWindow, that a part aims at.
	quickSteps = 1 << 20
	pilotRuns  = 4
	// The most states whose bridge graphs are compared, and whose chances on the path are shown.
	comparedBridges, shownStates = 16, 8
)

var errSlow = errors.New("that would be slow, unless a number of runs is given")

func (s *surveyor) simulate() error {
	for _, part := range []struct {
		name string
		run  func() error
	}{
		{"the slices", s.simulateSlices}, {"the return time", s.simulateReturn}, {"mass transport", s.simulateTransports},
		{"the law of the path", s.simulatePath}, {"the turns of the path", s.simulateTurns},
		{"the far past", s.simulatePast}, {"the other bridge graphs", s.compareBridges},
		{"the intersections", s.simulateIntersections}, {"the finite windows", s.simulateWindows},
	} {
		s.announce(part.name)
		if err := part.run(); errors.Is(err, ErrNoCoalescence) || errors.Is(err, errSlow) {
			s.Notes = append(s.Notes, fmt.Sprintf("%s: not simulated, since %v", part.name, err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// repeat has measure fill so many numbers on each of many graphs, and returns a
// column for each. The number of runs comes from pilots that are not used again.
func (s *surveyor) repeat(numbers int, measure func(w *walker, row []float64)) ([][]float64, error) {
	seeds := sampling.NewRand(s.Seed, 1<<63) // no time uses this stream
	row := make([]float64, numbers)
	run := func() (steps int, err error) {
		w := Graph{s.Chain, seeds.Uint64(), s.MaxSteps}.walker(s.ctx)
		clear(row)
		measure(w, row)
		return w.steps, cmp.Or(w.err, s.ctx.Err())
	}
	runs := s.Runs
	if runs == 0 {
		work := 1
		for range pilotRuns {
			steps, err := run()
			if work += steps; err == nil && work*MinRuns/pilotRuns > DefaultSteps {
				err = errSlow
			}
			if err != nil {
				return nil, err
			}
		}
		runs = min(max(quickSteps*pilotRuns/work, MinRuns), DefaultRuns)
	}
	columns := make([][]float64, numbers)
	for range runs {
		if _, err := run(); err != nil {
			return nil, err
		}
		for k, x := range row {
			columns[k] = append(columns[k], x)
		}
	}
	return columns, nil
}

// inDegrees gives the in-degree, at most the last class, of each vertex of the slice at t.
func (w *walker) inDegrees(window *Window, t int) []int {
	slice := window.Slice(t)
	degrees := make([]int, len(slice))
	if t > window.From {
		xi := w.noise(t - 1)
		for _, x := range window.Slice(t - 1) {
			if k, found := slices.BinarySearch(slice, w.Chain.Step(x, xi)); found {
				degrees[k] = min(degrees[k]+1, degreeClasses-1)
			}
		}
		w.steps += len(window.Slice(t - 1))
	}
	return degrees
}

func (s *surveyor) simulateSlices() error {
	if s.roots != nil {
		return nil
	}
	const size, all, plain = 0, 1, 1 + degreeClasses
	columns, err := s.repeat(plain+degreeClasses, func(w *walker, row []float64) {
		window := w.window(s.Star, -1, 0)
		for k, degree := range w.inDegrees(window, 0) {
			row[size]++
			row[all+degree]++
			if window.Slice(0)[k] == s.Star {
				row[plain+degree]++
			}
		}
	})
	if err != nil {
		return err
	}
	if !s.MeanSlice.Known() {
		s.MeanSlice = Estimate(columns[size])
	}
	s.roots = []Neighbourhood{{Root: "size-biased"}, {Root: "plain"}}
	for k := range degreeClasses {
		s.roots[0].InDegree[k], s.roots[1].InDegree[k] = ratio(columns[all+k], columns[size]), Estimate(columns[plain+k])
	}
	return nil
}

func (s *surveyor) simulateReturn() error {
	if s.MeanReturn.Known() {
		return nil
	}
	columns, err := s.repeat(1, func(w *walker, row []float64) {
		at := w.advance([]int{s.Star}, 0)
		for at[0] != s.Star && w.searching(0, "a path has still not returned") {
			at = w.advance(at, w.steps)
		}
		row[0] = float64(w.steps)
	})
	if err == nil {
		s.MeanReturn = Estimate(columns[0])
	}
	return err
}

func (s *surveyor) simulateTransports() error {
	transports := s.Transports
	if s.Balances == nil {
		transports = append(Transports(), transports...)
	}
	if len(transports) == 0 {
		return nil
	}
	reach := slices.MaxFunc(transports, func(a, b Transport) int { return a.Reach - b.Reach }).Reach
	// A row has, for each transport, these three over the slice and then at x*; and last the size of the slice.
	const sent, received, excess, plain, each = 0, 1, 2, 3, 6
	columns, err := s.repeat(each*len(transports)+1, func(w *walker, row []float64) {
		window := w.window(s.Star, -2*reach, 2*reach)
		if w.err != nil {
			return
		}
		row[len(row)-1] = float64(len(window.Slice(0)))
		for k, transport := range transports {
			count := func(v Vertex, side int, sign float64) {
				for _, root := range []int{0, plain} {
					if v.T == 0 && (root == 0 || v.X == s.Star) && window.InBridge(0, v.X) {
						row[each*k+root+side]++
						row[each*k+root+excess] += sign
					}
				}
			}
			for t := -transport.Reach; t <= transport.Reach; t++ {
				for _, x := range window.Slice(t) {
					transport.Send(window, Vertex{t, x}, func(to Vertex) {
						count(Vertex{t, x}, sent, -1)
						count(to, received, 1)
					})
				}
			}
		}
	})
	if err != nil {
		return err
	}
	size := columns[len(columns)-1]
	for k, transport := range transports {
		c := columns[each*k:]
		s.Balances = append(s.Balances, Balance{transport.Name,
			Flow{ratio(c[sent], size), ratio(c[received], size), ratio(c[excess], size)},
			Flow{Estimate(c[plain+sent]), Estimate(c[plain+received]), Estimate(c[plain+excess])}})
	}
	return nil
}

// first is the number of states, but at most limit.
func (c Chain) first(limit int) int { return min(cmp.Or(c.States, limit), limit) }

func (s *surveyor) simulatePath() error {
	columns, err := s.repeat(s.Chain.first(shownStates), func(w *walker, row []float64) {
		paths := w.path(s.Star, 0)
		for _, x := range paths {
			if x < len(row) {
				row[x] = 1 / float64(len(paths))
			}
		}
	})
	for x, column := range columns {
		s.Path = append(s.Path, PathChance{s.Chain.Name(x), Estimate(column), s.pi(x)})
	}
	return err
}

func (s *surveyor) simulatePast() error {
	columns, err := s.repeat(len(s.Past), func(w *walker, row []float64) {
		for k, past := range s.Past {
			set := states(cmp.Or(s.Chain.States, LowRows+past.Steps))
			for t := -past.Steps; t < 0; t++ {
				set = w.advance(set, t)
			}
			low, _ := slices.BinarySearch(set, cmp.Or(s.Chain.States, LowRows))
			row[k] = float64(low)
		}
	})
	for k, column := range columns {
		s.Past[k].Reached = Estimate(column)
	}
	return err
}

// compareBridges has each bridge graph find the path at the window's first time,
// which fixes it at all later ones.
func (s *surveyor) compareBridges() error {
	want := s.Report.Window.PathAt(-s.Width)
	w, same, count := s.walker(s.ctx), true, s.Chain.first(comparedBridges)
	for star := range count {
		same = slices.Equal(w.path(star, -s.Width), want) && same
		if s.Runs == 0 && w.steps > DefaultSteps && star+1 < count {
			return cmp.Or(w.err, errSlow)
		}
	}
	if w.err == nil {
		s.Bridges, s.SamePath = count, same
	}
	return w.err
}

func (s *surveyor) simulateIntersections() error {
	count := s.Chain.first(comparedBridges)
	columns, err := s.repeat(count, func(w *walker, row []float64) {
		common := w.slice(0, 0)
		for star := range count {
			if star > 0 {
				slice := w.slice(star, 0)
				common = slices.DeleteFunc(common, func(x int) bool { return !slices.Contains(slice, x) })
			}
			row[star] = float64(len(common))
		}
	})
	for k, column := range columns {
		if bridges := k + 1; bridges&k == 0 || bridges == count {
			s.Intersections = append(s.Intersections, Intersection{bridges, Estimate(column)})
		}
	}
	return err
}

func (s *surveyor) simulateWindows() error {
	lengths := []int{4, 16, 64, 256}
	columns, err := s.repeat(degreeClasses*len(lengths), func(w *walker, row []float64) {
		window := w.grow([]int{s.Star}, s.Star, 1, slices.Max(lengths))
		var counts [degreeClasses]float64
		vertices := 0.0
		for t := 1; t <= window.To && w.err == nil; t++ {
			for _, degree := range w.inDegrees(window, t) {
				counts[degree]++
				vertices++
			}
			if k := slices.Index(lengths, t); k >= 0 {
				for degree, count := range counts {
					row[k*degreeClasses+degree] = count / vertices
				}
			}
		}
	})
	if err != nil {
		return err
	}
	for k, times := range lengths {
		n := Neighbourhood{Root: "window", Times: times}
		for degree := range degreeClasses {
			n.InDegree[degree] = Estimate(columns[k*degreeClasses+degree])
		}
		s.Neighbourhoods = append(s.Neighbourhoods, n)
	}
	return nil
}
