package mixture

import (
	"math"

	"github.com/armsrace/armsrace/batch"
)

// Forecast is a belief about one arm's mean μ: a mixture with a normal component for each hypothesis.
// Its zero value is ready for a [Model] to fill.
type Forecast struct {
	// Mean is E μ, and Count is how many rewards it rests on, the prior's included.
	Mean, Count float64

	components [beamWidth]component
	size       int
	variance   float64
	// binary marks the chance of a win, whose variances are given as multiples of μ(1 − μ).
	binary bool
}

type component struct {
	weight, mean, sd float64
	// leverage is the weight, times the pulls that knowing μ would improve for each pull that it takes.
	leverage float64
}

const (
	// exploration is the factor c on the leverage.
	exploration = 0.55
	// widening scales every deviation in the index, for the doubt about the prior and the noise.
	widening = 1.14
	// skew is how far from a chance's mean towards λ its variance is taken. That gives the normal
	// about the tail of a beta distribution: short towards a near bound, and long away from it.
	skew = 0.86
	// A component with less leverage is left out, and leastBonus deviations stand in for all such.
	leastBonus         = 1e-4
	negligibleLeverage = 3e-3
)

func (f *Forecast) reset(binary bool) {
	f.Mean, f.Count, f.size, f.variance, f.binary = 0, 0, 0, 0, binary
}

// add takes a hypothesis under which μ rests on count rewards, and what is learnt of it goes out of
// use at the rate expiry for each step.
func (f *Forecast) add(weight, mean, variance, count, expiry float64) {
	f.Mean += float64(weight * mean)
	f.Count += float64(weight * count)
	f.variance += float64(weight * variance)
	c := &f.components[f.size]
	f.size++
	c.weight, c.mean, c.sd = weight, mean, widening*math.Sqrt(variance)
	c.leverage = exploration * weight / (expiry * (count + 1))
}

// SD is the usual deviation of μ within one hypothesis.
func (f *Forecast) SD() float64 {
	if f.binary {
		return math.Sqrt(f.variance * f.Mean * (1 - f.Mean))
	}
	return math.Sqrt(f.variance)
}

// Index is the sure reward λ for which one would just give the arm up. There, what a pull loses
// equals what it may discover:
//
//	λ − E μ = Σ leverage · E (μ − λ)⁺
//
// It is found by Newton's method on the logarithms of the two sides, kept within a bracket. Since
// the right side falls as λ rises, the root always lies between the two sides.
func (f *Forecast) Index() float64 {
	const tolerance, mostTries = 0.002, 40
	bonus, low, high := 1.5*f.SD(), 0.0, math.Inf(1)
	for range mostTries {
		gain, fall := f.gain(f.Mean + bonus)
		if gain > bonus {
			low, high = bonus, min(high, gain)
		} else {
			low, high = max(low, gain), bonus
		}
		change := batch.LogOf(gain/bonus) / (fall/gain + 1/bonus)
		if math.Abs(change) < tolerance*bonus {
			return f.Mean + (bonus + change)
		}
		if bonus += change; !(low < bonus && bonus < high) {
			bonus = math.Sqrt(low * high)
		}
	}
	return f.Mean + bonus
}

// MayReach reports whether the index is about the given one or higher, for less work than finding it.
func (f *Forecast) MayReach(index float64) bool {
	const slack = 0.99 // Wider than the tolerance of Index, so that no tie is missed.
	bonus := float64(slack * (index - f.Mean))
	if bonus <= 0 {
		return true
	}
	gain, _ := f.gain(f.Mean + bonus)
	return gain >= bonus
}

// gain is Σ leverage · E (μ − λ)⁺, and fall is how fast that falls as λ rises.
func (f *Forecast) gain(lambda float64) (gain, fall float64) {
	gain = float64(leastBonus * f.SD())
	for i := range f.components[:f.size] {
		c := &f.components[i]
		if c.leverage < negligibleLeverage {
			continue
		}
		sd, growth := c.sd, 0.0
		if f.binary {
			sd, growth = c.skewed(lambda)
		}
		z := (lambda - c.mean) / sd
		excess, tail := normalExcess(z)
		density := excess + float64(z*tail)
		gain += float64(c.leverage * sd * excess)
		fall += float64(c.leverage * (tail - float64(density*growth)))
	}
	return gain, fall
}

// skewed is the deviation of a chance as seen from λ, and its derivative by λ.
func (c *component) skewed(lambda float64) (sd, growth float64) {
	const edge = 1e-12
	at := c.mean + float64(skew*(lambda-c.mean))
	if at < edge || at > 1-edge {
		return c.sd * edge, 0
	}
	root := math.Sqrt(at * (1 - at))
	return c.sd * root, c.sd * skew * (0.5 - at) / root
}

// Quantile is the value that μ is below with the given chance.
func (f *Forecast) Quantile(chance float64) float64 {
	low, high := 0.0, 1.0
	if !f.binary {
		low, high = f.Mean, f.Mean
		for _, c := range f.components[:f.size] {
			reach := float64(tableEnd * c.sd)
			low, high = min(low, c.mean-reach), max(high, c.mean+reach)
		}
	}
	for range 36 { // That leaves about ten digits.
		middle, above := (low+high)/2, 0.0
		for _, c := range f.components[:f.size] {
			sd := c.sd
			if f.binary {
				sd, _ = c.skewed(middle)
			}
			above += float64(c.weight * math.Erfc((middle-c.mean)/sd*widening/math.Sqrt2) / 2)
		}
		if above > 1-chance {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
