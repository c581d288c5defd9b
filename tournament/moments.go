package tournament

import (
	"math"

	"github.com/armsrace/armsrace/internal/vec"
)

// Moments sums up a sample, for its mean and standard deviation. It measures from an origin and
// squares in a unit that suit the sample, so neither a large mean nor a tiny scale costs precision.
// Products are rounded apart from sums, so every processor agrees.
type Moments struct {
	Count, Origin float64
	// Sum is of x − Origin, and Squares of ((x − Origin) / Unit)².
	Sum, Squares float64
	// Unit is a power of two, or 0 while all values equal Origin.
	Unit float64
}

// Mean is 0 for an empty sample.
func (m *Moments) Mean() float64 { return m.Origin + m.Sum/max(m.Count, 1) }

// stderr is the standard error of a mean of so many such values, or 0 if there is only one to go by.
func (m *Moments) stderr(values float64) float64 {
	if m.Count < 2 || m.Unit == 0 {
		return 0
	}
	sum := m.Sum / m.Unit
	variance := (m.Squares - float64(sum*(sum/m.Count))) / (m.Count - 1)
	return m.Unit * math.Sqrt(max(variance, 0)/values)
}

func (m *Moments) add(x float64) {
	if m.Count++; m.Count == 1 {
		m.Origin = x
	}
	if x == m.Origin {
		return
	}
	d := x - m.Origin
	if math.Abs(d) > m.Unit {
		m.setUnit(unitFor(d))
	}
	m.Sum += d
	d /= m.Unit
	m.Squares += float64(d * d)
}

// unitFor is a power of two above the size of x, unless x is 0.
func unitFor(x float64) float64 {
	fraction, _ := math.Frexp(x)
	if fraction == 0 {
		return 0
	}
	return x / fraction
}

func (m *Moments) setUnit(unit float64) {
	ratio := m.Unit / unit
	m.Squares, m.Unit = float64(m.Squares*ratio*ratio), unit
}

// needsNoUnit reports whether a plain sum of squares is well within the range of a float64.
func needsNoUnit(squares float64) bool { return squares > 1e-200 && squares < 1e200 }

func momentsOf(values []float64) (m Moments) {
	if len(values) == 0 {
		return m
	}
	count, origin := float64(len(values)), values[0]
	if vec.AllSame(values) {
		return Moments{Count: count, Origin: origin}
	}
	var sum, squares float64
	for _, x := range values {
		sum += x - origin
		squares += float64((x - origin) * (x - origin))
	}
	if needsNoUnit(squares) {
		return Moments{Count: count, Origin: origin, Sum: sum, Squares: squares, Unit: 1}
	}
	for _, x := range values {
		m.add(x)
	}
	return m
}

// addSummed adds values whose plain sum and sum of squares a kernel has found. It reads the values
// only if those have lost the variance, to cancellation or to the range of a float64.
func (m *Moments) addSummed(values []float64, sum, squares float64) {
	const keptPart = 1e-6
	count := float64(len(values))
	switch {
	case len(values) == 1:
		m.add(values[0])
	case !(needsNoUnit(squares) && sum*sum < (1-keptPart)*count*squares):
		m.merge(new(momentsOf(values)))
	case m.Count == 0:
		m.Count, m.Sum, m.Squares, m.Unit = count, sum, squares, 1
	default:
		if summed := (Moments{Count: count, Sum: sum, Squares: squares, Unit: 1}); !m.mergeAlike(&summed) {
			m.mergeRebased(summed)
		}
	}
}

func (m *Moments) merge(other *Moments) {
	if !m.mergeAlike(other) {
		m.mergeRebased(*other)
	}
}

// mergeAlike merges only if the two have one origin and one unit, as is usual. Unlike merge, it is
// small enough to be inlined.
func (m *Moments) mergeAlike(other *Moments) (merged bool) {
	if m.Origin != other.Origin || m.Unit != other.Unit && other.Unit != 0 {
		return false
	}
	m.Count += other.Count
	m.Sum += other.Sum
	m.Squares += other.Squares
	return true
}

func (m *Moments) mergeRebased(other Moments) {
	if m.Count == 0 {
		*m = other
		return
	}
	if other.Count == 0 {
		return
	}
	shift := other.Origin - m.Origin
	unit := max(m.Unit, other.Unit, unitFor(shift))
	m.setUnit(unit)
	other.setUnit(unit)
	moved := float64(other.Count * shift)
	m.Squares += other.Squares + float64(shift/unit*((other.Sum+other.Sum+moved)/unit))
	m.Count, m.Sum = m.Count+other.Count, m.Sum+other.Sum+moved
}

// Share sums, over runs, how many of its Steps each run took a best action in. Runs differ in their
// steps where they are counted in episodes, so the error of the share needs all three products.
type Share struct {
	Best, Steps                          float64
	BestSquared, BestSteps, StepsSquared float64
}

// AddPooled adds runs of so many steps each, of which only the totals are known. The error is then
// the largest that they can have: each run is taken to be right at every step or at none.
func (s *Share) AddPooled(best, steps, stepsEach float64) {
	s.addSums(best, steps, best*stepsEach, best*stepsEach, steps*stepsEach)
}

func (s *Share) add(best, steps float64) { s.addSums(best, steps, best*best, best*steps, steps*steps) }

func (s *Share) merge(other *Share) {
	s.addSums(other.Best, other.Steps, other.BestSquared, other.BestSteps, other.StepsSquared)
}

func (s *Share) addSums(best, steps, bestSquared, bestSteps, stepsSquared float64) {
	s.Best += best
	s.Steps += steps
	s.BestSquared += float64(bestSquared)
	s.BestSteps += float64(bestSteps)
	s.StepsSquared += float64(stepsSquared)
}

// estimate has the error of a ratio of two means, by the delta method.
func (s *Share) estimate(runs float64) Estimate {
	share := s.Best / s.Steps
	if runs < 2 {
		return Estimate{Mean: share}
	}
	residuals := s.BestSquared - float64(2*share*s.BestSteps) + float64(share*share*s.StepsSquared)
	return Estimate{share, math.Sqrt(max(residuals, 0)*runs/(runs-1)) / s.Steps}
}
