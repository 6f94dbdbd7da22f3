package knapsack

// The reduction of Lenstra, Lenstra and Lovász. Floats choose the row operations,
// and the integers undergo them exactly, so an error can only cost time.

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// lovasz is how much shorter a swap must make a direction's square.
const lovasz = 0.9

// orthogonalise sets every frame from the entries (modified Gram–Schmidt).
func (l *Lattice) orthogonalise() error {
	d, m := len(l.rows), len(l.rows[0].entries)
	units, frames := make([]float64, d*m), make([]float64, d*d)
	for i := range l.rows {
		v, x := &l.rows[i], units[i*m:(i+1)*m]
		v.measure()
		v.frame = frames[i*d : (i+1)*d]
		for k, e := range v.entries {
			x[k] = float64(e)
		}
		floats.Scale(float64(l.weight), x[:l.items])
		for j := range i {
			unit := units[j*m : (j+1)*m]
			v.frame[j] = floats.Dot(x, unit)
			floats.AddScaled(x, -v.frame[j], unit)
		}
		if v.frame[i] = math.Sqrt(floats.Dot(x, x)); v.frame[i] == 0 {
			return errPrecision
		}
		floats.Scale(1/v.frame[i], x)
	}
	return l.spend(d * d * m / 4)
}

func (l *Lattice) reduce() error {
	if err := l.orthogonalise(); err != nil {
		return err
	}
	for k := 1; k < len(l.rows); {
		v, u := &l.rows[k], &l.rows[k-1]
		if err := l.shorten(v, k-1); err != nil {
			return err
		}
		along, across := v.frame[k-1], v.frame[k]
		square := along*along + across*across
		if square >= lovasz*u.frame[k-1]*u.frame[k-1] {
			for j := k - 2; j >= 0; j-- {
				if err := l.shorten(v, j); err != nil {
					return err
				}
			}
			k++
			continue
		}
		// A reflection of two coordinates makes the frames triangular again.
		*u, *v = *v, *u
		length := math.Sqrt(square)
		cos, sin := along/length, across/length
		for i := k - 1; i < len(l.rows); i++ {
			f := l.rows[i].frame[k-1 : k+1]
			f[0], f[1] = cos*f[0]+sin*f[1], sin*f[0]-cos*f[1]
		}
		u.frame[k] = 0
		k = max(k-1, 1)
		if err := l.spend(4 * len(v.entries)); err != nil {
			return err
		}
	}
	return nil
}

// maxEntry leaves room in a word for the error of the floats that bound entries.
const maxEntry = 1 << 61

// shorten takes from v the nearest multiple of row j.
func (l *Lattice) shorten(v *vector, j int) error {
	if u := &l.rows[j]; math.Abs(v.frame[j]) > 0.6*u.frame[j] {
		return v.subtract(u, j)
	}
	return nil
}

func (v *vector) subtract(u *vector, j int) error {
	q := math.RoundToEven(v.frame[j] / u.frame[j])
	if v.top+math.Abs(q)*u.top >= maxEntry {
		v.measure()
		u.measure()
	}
	if v.top += math.Abs(q) * u.top; !(v.top < maxEntry) {
		return errPrecision
	}
	floats.AddScaled(v.frame[:j+1], -q, u.frame[:j+1])
	entries, times := v.entries[:len(u.entries)], int64(q)
	for i, e := range u.entries {
		entries[i] -= times * e
	}
	return nil
}
