package series

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// Plain is a short cut for Next. It appends to a block the
// states of the next rows, for as long as they fit and need no thought: the text is
// at hand, there is no id, each row follows the last, and every cell is a whole
// time or a state in a spelling that Next has met.
func (r *Reader) Plain(block []int) []int {
	if r.id >= 0 || r.across || r.signed || r.unended || r.clock.layout != "" || len(r.queue) > 0 || r.stop != nil || len(r.linked) == 0 ||
		!slices.IsSorted(r.columns) || len(r.columns)+min(r.time+1, 1) != r.width || slices.Contains(r.last, Absent) {
		return block
	}
	t, whole, rows := &r.linked[0], len(block), 0
	for block = block[:cap(block)]; whole+r.width <= len(block) && r.plainRow(block[whole:], t); rows++ {
		whole += len(r.last)
	}
	block = block[:whole]
	if rows > 0 {
		r.nextLine += rows
		t.line = r.nextLine - 1
		copy(r.last, block[len(block)-len(r.last):])
		if r.time >= 0 {
			r.begun[0].time = t.time
		}
	}
	return block
}

// plainRow reads one such row, or leaves it unread.
func (r *Reader) plainRow(states []int, t *track) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	text, at, ends, c := r.buf[:r.end], r.at, uint64(r.separator)*ones, 0
	for j := range r.width {
		if j == r.width-1 {
			ends = '\n' * ones
		}
		// Find the cell's end in eight bytes at once. If that takes in another cell, it is no state.
		word := binary.LittleEndian.Uint64(text[at : at+8])
		found := ((word ^ ends) - ones) &^ (word ^ ends) & highs
		size, head := bits.TrailingZeros64(found)/8, word&((found-1)&^found>>7)
		if size == 8 && at+8 < len(text) {
			size += bytes.IndexByte(text[at+8:], byte(ends))
		}
		if at+size >= len(text) || text[at+size] != byte(ends) {
			return false
		}
		switch slot := r.states.slot(head, 0); {
		case j == r.time:
			if time, ok := wholeNumber(text[at : at+size]); !ok || time != t.time+r.step || r.step == 0 {
				return false
			}
		case slot.head == head && int(slot.size) == size+1 && size < 8 && slot.number != Absent:
			states[c], c = int(slot.number), c+1
		default:
			state, known := r.states.find(text[at : at+size])
			if states[c], c = state, c+1; !known || state == Absent {
				return false
			}
		}
		at += size + 1
	}
	r.at, t.time = at, t.time+r.step
	return true
}
