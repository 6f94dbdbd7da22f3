package dense

// Hensel's lifting from factors in x at y = 1 to factors in x and y.
//
// Expand everything in powers of y − 1. If the product of the factors is right
// below the k-th power, and e is its error there, then adding e·sᵢ mod fᵢ to the
// k-th coefficient of each factor fᵢ mends it, where sᵢ inverts the product of the
// others modulo fᵢ at y = 1.

import "slices"

// A series is a list of polynomials in x.
type series [][]float64

// LiftSeries returns the factors of f. Each argument lists rows, one for each
// power of y, as does the result, which has so many. In a row of leads is each
// factor's leading coefficient. In start, which is for y = 1, and in a row of
// the result, factor i takes the places from offsets[i] to offsets[i+1]. It
// overwrites f and leads.
//
// A ring of width 1 is unlucky if there are no such factors. A wider one takes it
// on trust that there are, and stops as soon as their degrees add up.
func (r *Ring) LiftSeries(f, leads, start []float64, offsets []int, rows int) ([]float64, error) {
	w, count := r.Width, len(offsets)-1
	across := len(start) - (count-1)*w
	degree := len(f)/across - 1
	out := make([]float64, rows*len(start))
	copy(out, start)
	place := func(i, k int) []float64 { return out[k*len(start):][offsets[i]*w : offsets[i+1]*w] }
	// products[i] is that of the factors up to i. Rows are trimmed once they are final.
	factors, products, monic, inverses := make([]series, count), make([]series, count), make(series, count), make(series, count)
	r.shiftRow(f, across, 0)
	r.shiftRow(leads, count*w, 0)
	for i := range count {
		factors[i], monic[i] = series{place(i, 0)}, slices.Clone(place(i, 0))
		if err := r.MakeMonic(monic[i]); err != nil {
			return nil, err
		}
		if products[i] = factors[i]; i > 0 {
			products[i] = series{r.Product(products[i-1][0], factors[i][0])}
		}
		others, _ := r.Reduce(slices.Clone(f[:across]), monic[i])
		inverse, err := r.InverseModulo(others, monic[i])
		if err != nil {
			return nil, err
		}
		r.Scale(inverse, inverse, r.lead(factors[i][0]))
		inverses[i] = inverse
	}
	degrees, total := make([]int, count), 0
	room, change, next := make([]float64, 3*across), make([]float64, across), make([]float64, across)
	for k := 1; k <= degree && (w == 1 || total < degree); k++ {
		r.shiftRow(f, across, k)
		r.shiftRow(leads, count*w, k)
		steps := len(f) / 6
		for i := range count {
			row := make([]float64, len(monic[i]))
			copy(r.lead(row), leads[(k*count+i)*w:])
			if factors[i] = append(factors[i], r.Trim(row)); i == 0 {
				products[0] = factors[0]
				continue
			}
			sum := make([]float64, len(products[i][0]))
			for j := 0; j <= k; j++ {
				r.AddProduct(sum, products[i-1][j], factors[i][k-j])
				steps += r.cost(len(products[i-1][j]), len(factors[i][k-j]))
			}
			products[i] = append(products[i], r.Trim(sum))
		}
		e := r.minus(f[k*across:][:across], products[count-1][k])
		for i := range count {
			_, rest := r.Reduce(room[:copy(room, e)], monic[i])
			product := next[:0]
			if len(rest) > 0 {
				product = room[across:][:len(rest)+len(inverses[i])-w]
				clear(product)
				r.AddProduct(product, rest, inverses[i])
			}
			_, delta := r.Reduce(product, monic[i])
			row := factors[i][k][:len(monic[i])]
			copy(row, delta)
			if factors[i][k] = r.Trim(row); len(factors[i][k]) > 0 {
				if total, degrees[i] = total+k-degrees[i], k; k >= rows || total > degree {
					return nil, ErrUnlucky
				}
				copy(place(i, k), row)
			}
			// change is what the corrections so far add to products[i].
			if i == 0 {
				change = append(change[:0], delta...)
			} else if i < count-1 {
				sum := next[:len(products[i][0])]
				clear(sum)
				r.AddProduct(sum, change, factors[i][0])
				r.AddProduct(sum, products[i-1][0], delta)
				row := products[i][k][:len(sum)]
				r.AddScaled(row, sum, Unit)
				products[i][k], change, next = r.Trim(row), sum, change[:cap(change)]
			}
			steps += 3 * r.cost(len(e), len(monic[i]))
		}
		if err := r.Spend(steps); err != nil {
			return nil, err
		}
	}
	// Back from powers of y − 1 to powers of y.
	for low, top := 0, slices.Max(degrees); low < top; low++ {
		for k := top - 1; k >= low; k-- {
			r.SubScaled(out[k*len(start):], out[(k+1)*len(start):][:len(start)], Unit)
		}
	}
	return out, nil
}

// shiftRow makes row k the coefficient of (y − 1)ᵏ, once the earlier rows are (Horner).
func (r *Ring) shiftRow(f []float64, across, k int) {
	for j := len(f) - across; j > k*across; j -= across {
		r.AddScaled(f[j-across:], r.Trim(f[j:j+across]), Unit)
	}
}
