package dyadic

import (
	"math"
	"math/big"

	"github.com/polycheck/polycheck/internal/exact"
)

// Decimals rounds positive numbers to so many significant digits, as
// [exact.Decimal] does, when each is only known to lie within 2^−accuracy of x[i],
// relatively. It returns nil if that leaves any digit in doubt.
func Decimals(x []Number, accuracy, digits int) []string {
	if float64(accuracy) < float64(digits)*math.Log2(10)+8 {
		return nil
	}
	// The error in 10^k is that of 2k roundings, so a word to spare keeps it below x's.
	tens := powers{Calculator{Bits: accuracy + word}, map[int]*Number{}}
	limit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)
	texts, one := make([]string, len(x)), big.NewInt(1)
	var scaled Number
	var mid, low, high, margin big.Int
	var text []byte
	for i := range x {
		// The estimate is never too high.
		log := x[i].Log()
		for exp := int(math.Floor((float64(log)+math.Log2(x[i].Float(log)))*math.Log10(2) - 1e-4)); texts[i] == ""; exp++ {
			// In units of 2^−accuracy, and a half more, so that the floor rounds.
			scaled.Mul(&x[i], tens.power(digits-1-exp)).Floor(&mid, accuracy)
			margin.Add(margin.Rsh(&mid, uint(accuracy-2)), one).Add(&margin, one)
			mid.Add(&mid, low.Lsh(one, uint(accuracy-1)))
			low.Rsh(low.Sub(&mid, &margin), uint(accuracy))
			high.Rsh(high.Add(&mid, &margin), uint(accuracy))
			switch {
			case high.Cmp(limit) > 0 && low.Cmp(limit) >= 0: // the next power of ten
			case low.Cmp(&high) != 0:
				return nil
			default:
				text = low.Append(text[:0], 10)
				texts[i] = exact.Written(string(text[:digits]), exp+len(text)-digits)
			}
		}
	}
	return texts
}

// powers remembers rounded powers of ten.
type powers struct {
	Calculator
	known map[int]*Number
}

func (p *powers) power(k int) *Number {
	if p.known[k] == nil {
		z, ten := new(Number), new(Number).SetInt(big.NewInt(10))
		switch {
		case k == 0:
			z.Mant.SetInt64(1)
		case k%2 == 0:
			half := p.power(k / 2)
			p.Mul(z, half, half)
		case k > 0:
			p.Mul(z, p.power(k-1), ten)
		default:
			p.Quo(z, p.power(k+1), ten)
		}
		p.known[k] = z
	}
	return p.known[k]
}
