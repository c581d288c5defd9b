package regression

import (
	"math"

	"github.com/armsrace/armsrace/internal/vec"
)

// sparse multiplies by vectors that are mostly zero, as the indicators of a table's words are.
type sparse struct {
	// places lists the elements that are not zero.
	places []int
}

// read reports whether x has so few elements that to pick them out beats reading whole rows.
func (s *sparse) read(x []float64) bool {
	const shortest, spacing = 96, 12
	if len(x) < shortest {
		return false
	}
	s.places = s.places[:0]
	for place, value := range x {
		if value != 0 {
			if s.places = append(s.places, place); len(s.places)*spacing > len(x) {
				return false
			}
		}
	}
	return true
}

// times is [vec.Triangle.Times] for the x that was read. It adds in the same order, and so gives the same bits.
func (s *sparse) times(u vec.Triangle, out, scales, x []float64) (sum float64) {
	reached := 0
	for j := range out {
		if reached < len(s.places) && s.places[reached] == j {
			reached++
		}
		var p [8]float64
		for _, i := range s.places[:reached] {
			p[i&7] = math.FMA(u[i], x[i], p[i&7])
		}
		dot := ((p[0] + p[4]) + (p[2] + p[6])) + ((p[1] + p[5]) + (p[3] + p[7]))
		out[j], sum = dot, math.FMA(scales[j]*dot, dot, sum)
		u = u[vec.Padded(j+1):]
	}
	return sum
}
