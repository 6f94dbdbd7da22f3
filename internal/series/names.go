package series

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
)

// Absent stands for a state that was not observed.
const Absent = -1

// names numbers the states, or the ids, and remembers how each has been spelt.
type names struct {
	list   []string
	index  map[string]int // by name, and by spelling
	recent [1 << cacheBits]spelling
}

const cacheBits = 10

// A spelling is a cell of up to 16 bytes, as its first and last eight.
type spelling struct {
	head, tail   uint64
	size, number int32 // the size counts from 1, so that a zero spelling is none
}

// find knows a cell that has been spelt so before. Eight bytes must be readable at it.
func (n *names) find(cell []byte) (number int, ok bool) {
	head, tail := binary.LittleEndian.Uint64(cell[:8]), uint64(0)
	if len(cell) < 8 {
		head &= 1<<(8*uint(len(cell))&63) - 1
	} else {
		tail = binary.LittleEndian.Uint64(cell[len(cell)-8:])
	}
	slot := n.slot(head, tail)
	if slot.head == head && slot.tail == tail && int(slot.size) == len(cell)+1 {
		return int(slot.number), true
	}
	if number, ok = n.index[string(cell)]; ok && len(cell) <= 16 {
		*slot = spelling{head, tail, int32(len(cell) + 1), int32(number)}
	}
	return number, ok
}

func (n *names) slot(head, tail uint64) *spelling {
	return &n.recent[(head+3*tail)*0x9e3779b97f4a7c15>>(64-cacheBits)]
}

// add returns the number of a name, which may be new.
func (n *names) add(name string) int {
	number, ok := n.index[name]
	if !ok {
		number, n.list = len(n.list), append(n.list, name)
		n.index[name] = number
	}
	return number
}

// spell remembers a spelling, unless a text has too many.
func (n *names) spell(cell []byte, number int) {
	if len(n.index) < 1000+4*len(n.list) {
		n.index[string(cell)] = number
	}
}

// isMissing reports whether a cell holds no value, whatever the marks that were given.
func (r *Reader) isMissing(cell string) bool {
	if isWordForMissing(cell) {
		return !slices.Contains(r.opt.Missing, "none") || slices.Contains(r.opt.Missing, cell)
	}
	return cell == "" || tabular.IsMissing(cell) || len(cell) > 1 && strings.Trim(cell, "#") == ""
}

// isWordForMissing tells NA, which could be a state, from #N/A.
func isWordForMissing(cell string) bool { return tabular.IsMissing(cell) && cell[0] != '#' }

// noOtherMarks is the option that makes a name a state, and keeps the other marks so far.
func (r *Reader) noOtherMarks(name string) job.Option {
	marks := slices.DeleteFunc(slices.Concat(r.opt.Missing, r.marks, []string{"none"}), func(mark string) bool { return mark == name })
	return job.Option{Name: "Missing", Value: strings.Join(marks, ",")}
}

// isNested reports whether some name begins with another.
func isNested(names []string) bool {
	sorted := slices.Sorted(slices.Values(names))
	for k := 1; k < len(sorted); k++ {
		if strings.HasPrefix(sorted[k], sorted[k-1]) {
			return true
		}
	}
	return false
}
