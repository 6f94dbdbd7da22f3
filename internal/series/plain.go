package series

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Plain is a short cut for Next, four times as quick. It appends to a block the
// states of the next rows, for as long as they fit and need no thought: the text is
// at hand, there is no id, each row follows the last, and every cell is a whole
// time or a state in a spelling that Next has met.
func (r *Reader) Plain(block []int) []int {
	if r.id >= 0 || r.across || r.signed || r.unended || r.clock.layout != "" || len(r.queue) > 0 || r.stop != nil || len(r.linked) == 0 ||
		!slices.IsSorted(r.columns) || len(r.columns)+min(r.time+1, 1) != r.width || slices.Contains(r.last, Absent) {
		return block
	}
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	t, text, width, rows := &r.linked[0], r.buf[:r.end], r.width, 0
	separators := uint64(r.separator) * ones
	for whole := len(block); whole+width <= cap(block); whole, rows = len(block), rows+1 {
		at, ends, time, ok := r.at, separators, t.time, true
		for j := 0; j < width && ok; j++ {
			if j == width-1 {
				ends = '\n' * ones
			}
			// Find the cell's end eight bytes at a time. If that takes in another cell, it is no state.
			end := at
			for size := 8; size == 8 && end < len(text); end += size {
				word := binary.LittleEndian.Uint64(text[end:end+8]) ^ ends
				size = bits.TrailingZeros64((word-ones)&^word&highs) / 8
			}
			if end >= len(text) {
				ok = false
			} else if j == r.time {
				time, ok = wholeNumber(text[at:end])
				ok = ok && time == t.time+r.step && r.step > 0
			} else {
				state, known := r.states.find(text[at:end])
				block, ok = append(block, state), known && state != Absent
			}
			at = end + 1
		}
		if !ok {
			block = block[:whole]
			break
		}
		r.at, t.time = at, time
	}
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
