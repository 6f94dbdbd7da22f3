package chainfile

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

const totalNames = "total totals sum sums grandtotal rowsum rowsums colsum colsums rowtotal columntotal " +
	"summe gesamt gesamtergebnis totaal totale totalgénéral totalgeneral somme suma итого всего 合计 总计 合計 総計"

func isTotal(cell string) bool { return len(tabular.Find([]string{cell}, totalNames)) > 0 }

// dropMargins removes a state whose entries are the totals of the others. The sums
// show that; the name only says whether they could agree by chance.
func (r *reader) dropMargins() error {
	f := r.file
	for i, name := range f.States {
		key := tabular.Key(name)
		named := isTotal(name) || key == "all"
		if !named && (i < 2 || i < len(f.States)-1 || tabular.IsDigits(name)) {
			continue
		}
		switch row, column, size := f.margins(int32(i)); {
		case named && len(f.States) > 2 && row != differs && column != differs && row+column > 0:
			f.entries = slices.DeleteFunc(f.entries, func(e entry) bool { return int(e.from) == i || int(e.to) == i })
			f.renumber(slices.Delete(slices.Clone(f.States), i, i+1), slices.Insert(upTo(0, len(f.States)-1), i, 0))
			r.note("skipped the totals, %s", name)
			return nil
		case isTotal(name) && !f.dense && len(f.States) > 2 && (row == agrees || column == agrees):
			return fmt.Errorf("only some of the entries of %s are totals of the others: delete them, or rename the state", name)
		case row == agrees && column == agrees && size >= 20: // small counts add up by chance
			return fmt.Errorf("the entries of %s are the totals of %s: name it Total; if it is a state, list it earlier", name, words.List(f.States[:i]))
		}
	}
	return nil
}

// What a state's row, or its column, is to the sums of the others.
const (
	empty = iota
	agrees
	differs
)

// margins compares the row and the column of a state with the totals of the rest.
func (f *File) margins(state int32) (row, column int, size float64) {
	n := int32(len(f.States))
	// Most states are told from totals by the first state's row alone.
	if first := int32(0); f.dense && state != first {
		end := slices.IndexFunc(f.entries, func(e entry) bool { return e.from != first })
		if end > 0 && f.compare(f.entries[:end], state, n, entry.reversed) == differs {
			return differs, differs, 0
		}
	}
	for _, e := range f.entries {
		if e.from == state && e.form > asFormula {
			x, _ := f.numbers.rat(e.weight).Float64()
			size += x / 2
		}
	}
	return f.compare(f.entries, state, n, func(e entry) entry { return e }), f.compare(f.entries, state, n, entry.reversed), size
}

// compare checks that the edge from a state to each other is the sum of the rest that end there.
func (f *File) compare(entries []entry, state, n int32, turn func(entry) entry) int {
	if !slices.ContainsFunc(entries, func(e entry) bool { return turn(e).from == state }) {
		return empty
	}
	excess := make([]big.Rat, n)
	for _, e := range entries {
		if e = turn(e); e.form <= asFormula {
			return differs
		} else if sum := &excess[e.to]; e.from == state {
			sum.Sub(sum, f.numbers.rat(e.weight))
		} else {
			sum.Add(sum, f.numbers.rat(e.weight))
		}
	}
	for j := range excess {
		if excess[j].Sign() != 0 && int32(j) != state {
			return differs
		}
	}
	return agrees
}
