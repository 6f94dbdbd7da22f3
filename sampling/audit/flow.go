package audit

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
)

// Probability flows forward through the nodes, one tick at a time. Reducing
// fractions would cost more than all the rest, so the weights at one time share
// a denominator, and only their numerators are kept.

// A ring does arithmetic on numerators. A method may reuse the space of dst,
// whose zero value means 0.
type ring[W any] interface {
	whole(x *big.Int) W
	mul(dst, a, b W) W
	addMul(dst, a, b W) W
}

// A flow carries weights of type W through a replayer's nodes.
type flow[W any] struct {
	*replayer
	ring    ring[W]
	weights [][]W    // of the steps to targets
	stepDen *big.Int // their denominator
	// wanted, if not nil, holds for each time the only nodes worth following.
	wanted []map[string]bool

	idle      map[string]string // remembers idleKey
	idleBytes int

	next, stops layer[W]
	digits      int       // the bytes in a numerator
	coinDen     *big.Int  // common to the coins met in this tick
	coinNums    map[int]W // their numerators, by the id of their odds
	prefix      []W       // prefix[c] is the weight of the first c copies' steps
}

// A layer is a set of nodes with their weights.
type layer[W any] struct {
	index   map[string]int
	keys    []string
	weights []W
	bytes   int // of the keys
}

func (l *layer[W]) at(key []byte) *W {
	i, ok := l.index[string(key)]
	if !ok {
		var zero W
		i = len(l.keys)
		l.keys, l.weights = append(l.keys, string(key)), append(l.weights, zero)
		l.index[l.keys[i]] = i
		l.bytes += len(key)
	}
	return &l.weights[i]
}

// A tick is what a flow reports once a time is complete.
type tick[W any] struct {
	time  int
	stops []numerator[W]
	den   *big.Int
	nodes []string // those still running, unless this is the horizon
}

type numerator[W any] struct {
	output []int // the state, then any tree
	weight W
}

// run reports each time from 0 to the horizon.
func (f *flow[W]) run(ctx context.Context, cfg Config, report func(tick[W])) error {
	horizon := cfg.Horizon
	one, den := f.ring.whole(big.NewInt(1)), big.NewInt(1)
	f.prefix = make([]W, len(f.from)+1)
	f.prefix[0], f.idle = one, map[string]string{}
	tickDen := new(big.Int).Exp(f.stepDen, big.NewInt(int64(len(f.from))), nil)
	for time := 0; time <= horizon; time++ {
		now := f.next
		f.digits = (den.BitLen() + tickDen.BitLen()) / 8
		f.surcharge = int64(f.digits * (1 + tickDen.BitLen()/256) / 256)
		f.next, f.stops = layer[W]{index: make(map[string]int, len(now.keys))}, layer[W]{index: map[string]int{}}
		f.coinDen, f.coinNums = big.NewInt(1), map[int]W{}
		if err := f.step(ctx, time, time == horizon, now); err != nil {
			return err
		}
		if den = new(big.Int).Mul(den, f.coinDen); time > 0 {
			den.Mul(den, tickDen)
		}
		done := tick[W]{time: time, den: den, nodes: f.next.keys}
		for i, key := range f.stops.keys {
			done.stops = append(done.stops, numerator[W]{decode(nil, key), f.stops.weights[i]})
		}
		slices.SortFunc(done.stops, func(a, b numerator[W]) int { return slices.Compare(a.output, b.output) })
		report(done)
		cfg.progress(time, len(done.nodes))
	}
	return nil
}

// step fills the layers of one time from the nodes of the time before.
func (f *flow[W]) step(ctx context.Context, time int, final bool, before layer[W]) error {
	source := f.prefix[0]
	var scratch W
	visit := func(key []byte, finished bool, coins *odds) error {
		into := &f.stops
		if !finished {
			if into = &f.next; f.wanted != nil && !f.wanted[time][string(key)] {
				return nil
			}
		}
		weight := f.prefix[0]
		if time > 0 {
			weight = f.stepsWeight()
		}
		scratch = f.ring.mul(scratch, weight, f.coinNum(coins))
		sum := into.at(key)
		*sum = f.ring.addMul(*sum, source, scratch)
		return checkRoom(len(into.keys), into.bytes+len(into.keys)*f.digits)
	}
	if time == 0 {
		return f.begin(ctx, visit)
	}
	idle := layer[W]{index: map[string]int{}}
	for i, node := range before.keys {
		source = before.weights[i]
		key, err := f.idleKey(ctx, node, final)
		if err == nil && key == "" {
			err = f.expand(ctx, node, final, visit)
		} else if err == nil && !final {
			sum := idle.at([]byte(key))
			*sum = f.ring.addMul(*sum, source, f.prefix[0])
		}
		if err != nil {
			return err
		}
	}
	return f.drift(ctx, idle)
}

// idleKey gives a node with its next memory, if the steps have no say in that, or else "".
func (f *flow[W]) idleKey(ctx context.Context, node string, final bool) (string, error) {
	key, known := f.idle[node]
	if known || final || len(f.from) < 2 || f.wanted != nil {
		return key, nil
	}
	ignores, err := f.ignoresSteps(ctx, node)
	if ignores {
		key = string(appendInts([]byte(node[:len(f.from)]), f.before.memory))
	}
	if f.idleBytes += nodeBytes + len(node) + len(key); f.idleBytes < maxLayerBytes/8 {
		f.idle[node] = key
	}
	return key, err
}

// drift moves the copies of idle nodes one at a time, and merges after each. That
// takes about M·N products for a node, where replaying it takes N^M.
func (f *flow[W]) drift(ctx context.Context, idle layer[W]) error {
	var key []byte
	for c := range f.from {
		moved, unit := &layer[W]{index: map[string]int{}}, f.prefix[0]
		if c == len(f.from)-1 {
			moved, unit = &f.next, f.ring.whole(f.coinDen)
		}
		for i, node := range idle.keys {
			source := f.ring.mul(idle.weights[i], idle.weights[i], unit)
			key = append(key[:0], node...)
			for k, to := range f.targets[node[c]] {
				key[c] = byte(to)
				sum := moved.at(key)
				*sum = f.ring.addMul(*sum, source, f.weights[node[c]][k])
				if err := cmp.Or(f.spend(ctx, 1+f.surcharge), checkRoom(len(moved.keys), moved.bytes+len(moved.keys)*f.digits)); err != nil {
					return err
				}
			}
		}
		idle = *moved
	}
	return nil
}

// checkRoom bounds the nodes of one time, whose keys and weights take so many bytes.
func checkRoom(nodes, bytes int) error {
	if nodes*nodeBytes+bytes > maxLayerBytes {
		return fmt.Errorf("%w of space, at %d memories", ErrBudget, nodes)
	}
	return nil
}

// stepsWeight is the product of the weights of the steps now being replayed.
func (f *flow[W]) stepsWeight() W {
	for c := f.sameSteps; c < len(f.from); c++ {
		f.prefix[c+1] = f.ring.mul(f.prefix[c+1], f.prefix[c], f.weights[f.from[c]][f.pick[c]])
	}
	f.sameSteps = len(f.from)
	return f.prefix[len(f.from)]
}

// coinNum is the numerator of some coins over coinDen. If it must widen that
// denominator, it scales up what this tick has gathered so far.
func (f *flow[W]) coinNum(coins *odds) W {
	num, ok := f.coinNums[coins.id]
	if ok {
		return num
	}
	scaled := new(big.Rat).SetInt(f.coinDen)
	if scaled.Mul(scaled, coins.value); !scaled.IsInt() {
		f.coinDen.Mul(f.coinDen, scaled.Denom())
		clear(f.coinNums)
		factor := f.ring.whole(scaled.Denom())
		for _, weights := range [][]W{f.next.weights, f.stops.weights} {
			for i, w := range weights {
				weights[i] = f.ring.mul(w, w, factor)
			}
		}
	}
	f.coinNums[coins.id] = f.ring.whole(scaled.Num())
	return f.coinNums[coins.id]
}

// appendStops adds the stops of one time to a law, with probabilities made by ratio.
func appendStops[W, P any](law []Stop[P], t tick[W], ratio func(num W, den *big.Int) P) []Stop[P] {
	for _, s := range t.stops {
		law = append(law, stopOf(t.time, s.output, ratio(s.weight, t.den)))
	}
	return law
}

func stopOf[P any](time int, output []int, probability P) Stop[P] {
	stop := Stop[P]{Time: time, State: output[0], Probability: probability}
	if len(output) > 1 {
		stop.Tree = output[1:]
	}
	return stop
}
