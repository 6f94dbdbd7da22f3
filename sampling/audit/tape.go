package audit

import "math/big"

// A tape gives a sampler its coins, and like an odometer runs through every
// sequence of them that the sampler can ask for.
type tape struct {
	choices []choice
	used    int
	odds    *odds // of the coins used so far
	certain *odds
	known   map[string]*odds
}

type choice struct{ taken, of int }

// An odds is the probability of some coins. Equal ones are shared, and each
// remembers its products with one more coin, so a replay does no arithmetic.
type odds struct {
	id       int
	value    *big.Rat
	products []product
}

type product struct {
	num, den int
	result   *odds
}

func newTape() tape {
	one := &odds{value: big.NewRat(1, 1)}
	return tape{odds: one, certain: one, known: map[string]*odds{"1": one}}
}

func (t *tape) Intn(n int) int {
	taken := t.choose(n)
	t.times(1, n)
	return taken
}

func (t *tape) OneIn(n int) bool {
	if t.choose(min(n, 2)) == 0 {
		t.times(1, n)
		return true
	}
	t.times(n-1, n)
	return false
}

func (t *tape) choose(of int) int {
	switch {
	case of < 1:
		panic(abort{breach("it tossed a coin with %d sides", of)})
	case t.used == MaxCoins:
		panic(abort{ErrCoins})
	case t.used == len(t.choices):
		t.choices = append(t.choices, choice{0, of})
	case t.choices[t.used].of != of:
		panic(abort{errUnrepeatable})
	}
	t.used++
	return t.choices[t.used-1].taken
}

func (t *tape) times(num, den int) {
	for _, p := range t.odds.products {
		if p.num == num && p.den == den {
			t.odds = p.result
			return
		}
	}
	value := big.NewRat(int64(num), int64(den))
	name := value.Mul(value, t.odds.value).RatString()
	if t.known[name] == nil {
		t.known[name] = &odds{id: len(t.known), value: value}
	}
	t.odds.products = append(t.odds.products, product{num, den, t.known[name]})
	t.odds = t.known[name]
}

func (t *tape) rewind() { t.used, t.odds = 0, t.certain }

// next rewinds the tape to the next sequence of coins, if there is one.
func (t *tape) next() bool {
	t.rewind()
	for last := len(t.choices) - 1; last >= 0; last-- {
		if t.choices[last].taken++; t.choices[last].taken < t.choices[last].of {
			return true
		}
		t.choices = t.choices[:last]
	}
	return false
}
