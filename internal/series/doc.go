// Package series streams observed states. It is the one reader behind chainfile's
// sequences, which [Count] tallies, and trajlog's logs, so both have one rule for:
//
//   - Headers. The top of the text decides once what each column is. A column is
//     left out only if it cannot change the answer; a doubt is an error that names
//     the option which settles it.
//   - Times. Rows are put in order of time, and must be evenly spaced.
//   - Breaks. A row does not follow the last across a gap in the times or, where
//     there are none, across a blank line, a comment or a repeated header.
//   - Missing values. They may pad a sequence, and interrupt one only by request.
//
// Memory grows with the states and the ids, and with the rows only if they must be
// sorted. Lines, and columns in messages, count from 1.
//
// # Files
//
//   - dialect.go: how the text is written
//   - scan.go: lines and cells; names.go: cells as states; time.go: cells as times
//   - header.go: titles and the header; layout.go: what each column is;
//     way.go: which way time runs
//   - reader.go: rows as written; order.go: rows in order, and what each follows
//   - plain.go: the short cut for rows that need no thought
//   - count.go: transitions, and the doubts that only the whole text can raise
package series
