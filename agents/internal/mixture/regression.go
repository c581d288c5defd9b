package mixture

import (
	"math"
	"slices"

	"github.com/armsrace/armsrace/batch"
)

// Regression models a bandit with features. Under each hypothesis an arm's mean is linear in them:
//
//	μ = level + intercept(arm) + weights · features
//
// Each arm has its own weights, unless it has its own features. The hypotheses differ in how large the
// weights and the intercepts are, and in how fast they drift. Each learns the level and the noise itself.
type Regression struct {
	Shape
	fits    []*fit
	rewards moments
	// first is the first reward. It is taken off all, so that an offset costs no precision.
	first float64
	// length is the squared length of the first features that were not all zero. It is their unit.
	length float64
	step   float64
	// inputs lists the regressors that are not zero.
	inputs []input
	gains  []float64
}

type input struct {
	place int
	value float64
}

// scales is a hypothesis. Each variance is a share of the noise, for features of length 1.
type scales struct {
	weights, intercepts, drift, prior float64
}

// regressionHypotheses has the most widely useful first.
var regressionHypotheses = []scales{
	{2, 2, 0, 1}, {1, 0, 0, 1}, {5, 0.2, 1e-3, 0.03}, {60, 60, 0, 1}, {0.02, 0.5, 0, 1}, {5, 0, 0, 1},
	{0.2, 0, 0, 1}, {30, 0, 0, 1}, {0.01, 0.02, 0, 1}, {0.3, 0.3, 0, 1}, {2, 0.2, 1e-4, 0.03}, {20, 2, 2e-2, 0.03},
}

const (
	// Features vary, so any choice explores, and what it teaches is spread over their directions.
	featureHorizon = 1.5
	// guessedNoiseWorth is what a hypothesis's first guess at the noise is worth, in errors.
	guessedNoiseWorth = 2.0
	// A fixed hypothesis whose weight falls below leastWeight is given up, and a drifting one stays there.
	leastWeight = 1e-9
)

// fit is the posterior under one hypothesis.
type fit struct {
	scales
	weight    float64
	filters   []filter
	residuals residuals
	// level has a flat prior, and levelCount is how many rewards it rests on.
	level, levelCount float64
	noise             float64
}

// filter is a Kalman filter for the coefficients: the weights, and then the intercepts.
type filter struct {
	// The coefficients are ofRewards − level · ofOnes, the regressions of the rewards and of 1. That
	// lets one level serve all filters.
	ofRewards, ofOnes []float64
	// covariance is a square matrix, in units of the noise, as it was at lastSeen.
	covariance []float64
	lastSeen   float64
}

func (s Shape) filters() (count, coefficients int) {
	if s.PerArm {
		return 1, s.Features + s.Arms
	}
	return s.Arms, s.Features + 1
}

func (s Shape) bytesPerRegression() float64 {
	filters, size := s.filters()
	return 8 * float64(filters) * (float64(size*(size+2)) + 10)
}

// regressionCount is how many of the hypotheses a run keeps: fewer where they are large.
func (s Shape) regressionCount() int {
	const budget = 16 << 20
	return min(max(int(budget/s.bytesPerRegression()), 1), len(regressionHypotheses))
}

func newRegression(s Shape) *Regression {
	filters, size := s.filters()
	r := &Regression{Shape: s, gains: make([]float64, size)}
	for _, h := range regressionHypotheses[:s.regressionCount()] {
		f := &fit{scales: h, weight: h.prior, filters: make([]filter, filters)}
		for i := range f.filters {
			f.filters[i] = filter{ofRewards: make([]float64, size), ofOnes: make([]float64, size), covariance: make([]float64, size*size)}
			for j := range size {
				f.filters[i].covariance[j*size+j] = h.intercepts
				if j < s.Features {
					f.filters[i].covariance[j*size+j] = h.weights
				}
			}
		}
		r.fits = append(r.fits, f)
	}
	r.reweigh()
	return r
}

// read sets the inputs for an arm. It returns the arm's filter, and the inputs' squared length.
func (r *Regression) read(arm int, features []float64) (filter int, squares float64) {
	r.inputs = r.inputs[:0]
	if r.length > 0 {
		unit := 1 / math.Sqrt(r.length)
		for place, value := range features {
			if value != 0 {
				value = float64(value * unit)
				r.inputs = append(r.inputs, input{place, value})
				squares += float64(value * value)
			}
		}
	}
	intercept, filter := r.Features, arm
	if r.PerArm {
		intercept, filter = r.Features+arm, 0
	}
	r.inputs = append(r.inputs, input{intercept, 1})
	return filter, squares
}

// predict returns the two regressions at the inputs: of the rewards, and what that of 1 falls short by.
func (f *filter) predict(inputs []input) (reward, shortfall float64) {
	shortfall = 1
	for _, in := range inputs {
		reward += float64(f.ofRewards[in.place] * in.value)
		shortfall -= float64(f.ofOnes[in.place] * in.value)
	}
	return reward, shortfall
}

// variance is x' P x, from one triangle of the covariance P.
func (f *filter) variance(inputs []input) (variance float64) {
	size := len(f.ofRewards)
	row := func(i int) []float64 { return f.covariance[inputs[min(i, len(inputs)-1)].place*size:][:size] }
	for first := 0; first < len(inputs); first += 4 { // Four rows at a time, so that no sum waits for another.
		a, b, c, d := row(first), row(first+1), row(first+2), row(first+3)
		var sumA, sumB, sumC, sumD float64
		for _, in := range inputs[:first] {
			sumA += float64(a[in.place] * in.value)
			sumB += float64(b[in.place] * in.value)
			sumC += float64(c[in.place] * in.value)
			sumD += float64(d[in.place] * in.value)
		}
		for _, in := range inputs[first:min(first+4, len(inputs))] {
			variance += float64(in.value * (sumA + sumA + float64(a[in.place]*in.value)))
			sumA, sumB, sumC = sumB+float64(b[in.place]*in.value), sumC+float64(c[in.place]*in.value), sumD+float64(d[in.place]*in.value)
			a, b, c = b, c, d
		}
	}
	return max(variance, 1e-15) // Rounding must not make it negative.
}

// Prepare implements [Model].
func (r *Regression) Prepare(step int) bool {
	r.step = float64(step)
	return r.rewards.vary()
}

// Forecast ignores rewards that are waited for: varied features spread the pulls already.
func (r *Regression) Forecast(out *Forecast, arm int, features []float64, _ int) {
	const negligible = 1e-4
	out.reset(false)
	which, squares := r.read(arm, features)
	ending, total := float64(r.Features)/(featureHorizon*max(float64(r.Steps)-r.step, 1)), 0.0
	for _, h := range r.fits {
		if h.weight > negligible {
			total += h.weight
		}
	}
	for _, h := range r.fits {
		if h.weight > negligible {
			f := &h.filters[which]
			reward, shortfall := f.predict(r.inputs)
			variance := f.variance(r.inputs) + float64(h.drift*(r.step-f.lastSeen)*squares)
			mean := r.first + (reward + float64(h.level*shortfall))
			out.add(h.weight/total, mean, h.noise*variance, 1/variance, ending+driftExpiry*h.drift/variance)
		}
	}
}

// Learn weighs each hypothesis by how well it predicted the reward, and then tells it the reward.
func (r *Regression) Learn(step, arm int, features []float64, reward float64) float64 {
	if r.rewards.count == 0 {
		r.first = reward
	}
	if r.length == 0 {
		for _, value := range features {
			r.length += float64(value * value)
		}
	}
	weighing := r.rewards.vary()
	r.rewards.add(reward)
	which, _ := r.read(arm, features)
	for _, h := range r.fits {
		f := &h.filters[which]
		f.driftUntil(float64(step), h.drift, r.Features)
		predicted, shortfall := f.predict(r.inputs)
		unexplained := reward - r.first - predicted
		spread := f.update(r.inputs, unexplained, shortfall, r.gains)

		err := unexplained - float64(h.level*shortfall)
		if h.levelCount > 0 {
			variance := spread + shortfall*shortfall/h.levelCount
			if weighing {
				h.weight *= studentDensity(err, h.noise*variance) * math.Sqrt(r.rewards.variance())
			}
			h.residuals.add(err*err/variance, 1)
		}
		h.levelCount += shortfall * shortfall / spread
		h.level += shortfall * err / (spread * h.levelCount)
		if r.rewards.vary() {
			h.noise = h.residuals.variance(r.rewards.variance()/(1+h.weights), guessedNoiseWorth)
		}
	}
	r.reweigh()
	return math.NaN()
}

// driftUntil lets the first coefficients, the weights, drift up to a step.
func (f *filter) driftUntil(step, drift float64, weights int) {
	if drift > 0 {
		for i := range weights {
			f.covariance[i*len(f.ofRewards)+i] += float64(drift * (step - f.lastSeen))
		}
	}
	f.lastSeen = step
}

// update takes in the errors of the two regressions, and returns their variance 1 + x' P x.
func (f *filter) update(inputs []input, ofReward, ofOne float64, gains []float64) float64 {
	size := len(gains)
	clear(gains)
	for _, in := range inputs {
		batch.AddScaled(gains, gains, f.covariance[in.place*size:][:size], in.value)
	}
	spread := 1.0
	for _, in := range inputs {
		spread += float64(gains[in.place] * in.value)
	}
	// With P x / √spread on both sides, P stays symmetric to the last bit.
	root := 1 / math.Sqrt(spread)
	batch.Affine(gains, gains, root, 0)
	batch.AddScaled(f.ofRewards, f.ofRewards, gains, ofReward*root)
	batch.AddScaled(f.ofOnes, f.ofOnes, gains, ofOne*root)
	for i, gain := range gains {
		if gain != 0 {
			row := f.covariance[i*size:][:size]
			batch.AddScaled(row, row, gains, -gain)
		}
	}
	return spread
}

func (r *Regression) reweigh() {
	total := 0.0
	for _, h := range r.fits {
		total += h.weight
	}
	for _, h := range r.fits {
		h.weight = max(h.weight/total, leastWeight)
	}
	r.fits = slices.DeleteFunc(r.fits, func(h *fit) bool { return h.drift == 0 && h.weight == leastWeight })
}

// Preview implements [Model].
func (r *Regression) Preview() Model {
	preview := *r
	preview.inputs = nil
	return &preview
}
