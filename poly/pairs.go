package poly

// Quotients and powers need the products of table.go in order while the rows are
// still being found. So cursors move through the table, and a tournament among
// them gives the largest product, with no branch to mispredict.
//
// Each of the first rows has a cursor of its own. Once there are as many rows as
// columns, the rest are left to one cursor for each column (Monagan and Pearce,
// 2011). So the tournament is never much larger than the shorter list.

import "math/bits"

type pairs struct {
	headings
	height, width int
	cursors       []pair
	waiting       []int     // cursors on columns that have run out of rows
	tree          []entrant // node k holds the winner of 2k and 2k + 1
	batch         []pair
}

// An entrant is the first word of a cursor's product, and the cursor's index
// plus one. The zero value loses to any.
type entrant struct{ key, cursor uint64 }

// start empties the table, and gives it columns.
func (s *pairs) start(words int, cols []uint64) {
	s.words, s.rows, s.cols, s.height, s.width = words, s.rows[:0], cols, 0, len(cols)/words
	s.cursors, s.waiting, s.tree = s.cursors[:0], s.waiting[:0], append(s.tree[:0], make([]entrant, 8)...)
}

// addRow appends a monomial whose products are less than all those taken.
func (s *pairs) addRow(m []uint64) {
	s.rows = append(s.rows, m...)
	switch s.height++; {
	case s.height <= s.width:
		s.addCursor(0)
	case s.height == s.width+1:
		for col := range s.width {
			s.addCursor(col)
		}
	default:
		for _, k := range s.waiting {
			s.enter(k, entrant{s.word(s.cursors[k], 0), uint64(k + 1)})
		}
		s.waiting = s.waiting[:0]
	}
}

func (s *pairs) addCursor(col int) {
	p, k := pair{0, uint32(s.height - 1), uint32(col)}, len(s.cursors)
	if s.cursors = append(s.cursors, p); 2*k == len(s.tree) {
		// The old tree becomes the left half of one twice its size.
		s.tree = append(s.tree, make([]entrant, 2*k)...)
		for level := k; level > 0; level /= 2 {
			copy(s.tree[2*level:], s.tree[level:2*level])
			clear(s.tree[3*level : 4*level])
		}
	}
	s.enter(k, entrant{s.word(p, 0), uint64(k + 1)})
}

// enter replays the matches of cursor k.
func (s *pairs) enter(k int, e entrant) {
	tree := s.tree
	at := uint(len(tree)/2 + k)
	if s.words > 1 {
		for ; at > 1; at /= 2 {
			if tree[at] = e; s.beats(tree[at^1], e) {
				e = tree[at^1]
			}
		}
	}
	key, cursor := e.key, e.cursor
	for ; at > 1; at /= 2 {
		tree[at] = entrant{key, cursor}
		other := tree[at^1]
		_, borrow := bits.Sub64(cursor, other.cursor, 0)
		_, borrow = bits.Sub64(key, other.key, borrow)
		key, cursor = max(key, other.key), cursor^(cursor^other.cursor)&-borrow
	}
	tree[1] = entrant{key, cursor}
}

func (s *pairs) beats(a, b entrant) bool {
	if a.key != b.key {
		return a.key > b.key
	}
	for w := 1; w < s.words && a.cursor > 0 && b.cursor > 0; w++ {
		if x, y := s.word(s.cursors[a.cursor-1], w), s.word(s.cursors[b.cursor-1], w); x != y {
			return x > y
		}
	}
	return a.cursor > b.cursor
}

// peek sets m to the larger of the next product and the first of rest. It
// reports whether there is either, and whether m is the first of rest.
func (s *pairs) peek(m, rest []uint64) (found, first bool) {
	top := s.tree[1]
	if len(m) == 1 && len(rest) > 0 {
		m[0] = max(rest[0], top.key)
		return true, rest[0] >= top.key
	}
	if len(rest) > 0 && (top.cursor == 0 || s.compare(s.cursors[top.cursor-1], rest[:len(m)]) <= 0) {
		copy(m, rest)
		return true, true
	}
	if top.cursor > 0 {
		s.monomial(m, s.cursors[top.cursor-1])
	}
	return top.cursor > 0, false
}

// has reports whether the next product is m.
func (s *pairs) has(m []uint64) bool {
	top := s.tree[1]
	return top.key == m[0] && top.cursor > 0 && (len(m) == 1 || s.hasTail(m))
}

func (s *pairs) hasTail(m []uint64) bool { return s.compare(s.cursors[s.tree[1].cursor-1], m) == 0 }

// next removes the largest product, and returns its place.
func (s *pairs) next() pair {
	k := int(s.tree[1].cursor - 1)
	p := s.cursors[k]
	onRow := uint32(bit(k < s.width))
	moved, e := pair{0, p.row + 1 - onRow, p.col + onRow}, entrant{}
	if s.cursors[k] = moved; int(moved.row) == s.height {
		s.waiting = append(s.waiting, k)
	} else if int(moved.col) < s.width {
		e = entrant{s.word(moved, 0), uint64(k + 1)}
	}
	s.enter(k, e)
	return p
}

// take removes the pairs whose product is m, which no product left exceeds.
// The result lasts until the next call.
func (s *pairs) take(m []uint64) []pair {
	for s.batch = s.batch[:0]; s.has(m); {
		s.batch = append(s.batch, s.next())
	}
	return s.batch
}
