package agents

import (
	"math"

	"github.com/armsrace/armsrace/agents/internal/mixture"
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/spec"
)

// auto keeps a few hypotheses h about the means: that they are fixed, that they drift at some rate,
// that they changed at some step or, with features, that they are linear with weights of some size.
// Under each, a Kalman filter gives every arm's mean μ a posterior that rests on n rewards, with a
// noise and a prior that are estimated from the run itself. Bayes' rule weighs the hypotheses:
//
//	w(h) ∝ w(h) · p(R | h)
//
// It takes the arm with the highest index λ. That is the sure reward for which one would just give
// the arm up, since what a pull loses against it equals what the pull may discover:
//
//	λ − E μ = c Σ w(h) · H(h) / (n(h) + 1) · E[(μ − λ)⁺ | h]
//
// H is for how many steps a discovery would serve: until the run ends or the means move on.
// The method is armsrace's own, and its regret has no proven bound.
type auto struct {
	runs     []autoRun
	info     envs.Info
	scale    batch.UnitScale
	argmax   *batch.Argmax
	indices  *batch.Table
	forecast mixture.Forecast
	t        int
}

type autoRun struct {
	model  mixture.Model
	streak mixture.Streak
	// pulls counts each arm's pulls, and waiting those whose rewards have not come.
	pulls, waiting []int
	// tried marks the arms that have been pulled or learnt of. A log teaches arms that the agent never pulled.
	tried []bool
}

func (a *auto) Act(now *envs.Observation, actions []uint32) {
	batch.Fill(a.indices.Cells, math.Inf(-1))
	for run := range a.runs {
		switch r := &a.runs[run]; {
		case r.streak.Holds() && !a.answers():
			*a.indices.At(r.streak.Arm, run) = 0
		case r.model.Prepare(a.t):
			a.findHighestIndices(now, run)
		default: // Until two rewards differ, the arms take turns.
			for arm, pulls := range r.pulls {
				*a.indices.At(arm, run) = -float64(pulls)
			}
		}
	}
	a.argmax.Choose(actions, batch.Scores{Values: a.indices})
	for run, arm := range actions {
		r := &a.runs[run]
		r.streak.Pull(int(arm))
		r.pulls[arm]++
		r.waiting[arm]++
		r.tried[arm] = true
	}
	a.t++
}

// answers reports whether the next action names the best arm, which is then the one with the highest E μ.
func (a *auto) answers() bool { return a.info.BestArm && a.t == a.info.Steps-1 }

// findHighestIndices starts with the last arm taken, which rules most others out cheaply.
func (a *auto) findHighestIndices(now *envs.Observation, run int) {
	r, f, highest := &a.runs[run], &a.forecast, math.Inf(-1)
	untried := -1 // Without features all untried arms are alike, so the first stands for the rest.
	for i := range a.info.Actions {
		arm := r.streak.Arm + i
		if arm >= a.info.Actions {
			arm -= a.info.Actions
		}
		if !r.tried[arm] && a.info.Features == 0 {
			if untried >= 0 {
				*a.indices.At(arm, run) = *a.indices.At(untried, run)
				continue
			}
			untried = arm
		}
		r.model.Forecast(f, arm, a.info.FeaturesOf(now, run, arm), r.waiting[arm])
		if i == 0 && a.info.Features == 0 {
			r.streak.Offer(f)
		}
		if a.answers() {
			*a.indices.At(arm, run) = f.Mean
		} else if f.MayReach(highest) {
			index := f.Index()
			*a.indices.At(arm, run), highest = index, max(highest, index)
		}
	}
}

func (a *auto) Learn(f *Feedback) {
	for run, arm := range f.Each {
		r, features := &a.runs[run], f.Features[run*a.info.Features:][:a.info.Features]
		r.waiting[arm], r.tried[arm] = max(r.waiting[arm]-1, 0), true
		expected := r.model.Learn(max(a.t-1, 0), arm, features, a.scale.To(f.Rewards[run]))
		r.streak.Review(arm, expected)
	}
}

// Auto needs no tuning: it learns the noise, the spread of the means, and whether and how fast they move.
func Auto() Algorithm {
	return func(s Setup) (Agent, error) {
		shape := mixture.Shape{
			Arms: s.Info.Actions, Steps: int(s.Info.MostSteps()), Bounded: s.Info.Bounds != nil,
			Features: s.Info.Features, PerArm: s.Info.FeaturesPerArm,
		}
		if err := s.CheckMemory(shape.Bytes()); err != nil {
			return nil, err
		}
		return ForBandits(func(s Setup) Agent { return newAuto(s, shape) })(s)
	}
}

func newAuto(s Setup, shape mixture.Shape) *auto {
	a := &auto{runs: make([]autoRun, s.Runs.Count), info: s.Info, scale: batch.NewUnitScale(0, 1), argmax: s.Argmax(), indices: s.Table(0)}
	if shape.Bounded {
		a.scale = s.UnitScale()
	}
	for run := range a.runs {
		a.runs[run] = autoRun{
			model: mixture.New(shape), pulls: make([]int, shape.Arms), waiting: make([]int, shape.Arms), tried: make([]bool, shape.Arms),
		}
	}
	return a
}

func init() {
	Catalog.Register(spec.Entry[Algorithm]{
		Name:   "auto",
		Doc:    "Needs no tuning: learns the noise and whether the arms change, and uses features if there are any.",
		Source: "armsrace's own method, with no proven bound on its regret",
		Build:  func(*spec.Args) (Algorithm, error) { return Auto(), nil },
	})
}

// Beliefs is nil where there are features, since the next ones are not known yet.
func (a *auto) Beliefs(run int) Beliefs {
	if a.info.Features > 0 {
		return nil
	}
	r, arms := &a.runs[run], a.info.Actions
	model := r.model.Preview()
	if !model.Prepare(a.t) {
		return Beliefs{
			Estimate:    perArm(arms, func(int) float64 { return math.NaN() }),
			Probability: chancesOfTop(perArm(arms, func(arm int) float64 { return -float64(r.pulls[arm]) }), 0),
		}
	}
	forecasts := make([]mixture.Forecast, arms)
	for arm := range forecasts {
		model.Forecast(&forecasts[arm], arm, nil, r.waiting[arm])
	}
	inRewards := func(value func(*mixture.Forecast) float64) []float64 {
		return perArm(arms, func(arm int) float64 { return a.scale.From(value(&forecasts[arm])) })
	}
	b := Beliefs{
		Estimate: inRewards(func(f *mixture.Forecast) float64 { return f.Mean }),
		Low:      inRewards(func(f *mixture.Forecast) float64 { return f.Quantile(0.025) }),
		High:     inRewards(func(f *mixture.Forecast) float64 { return f.Quantile(0.975) }),
		Count:    perArm(arms, func(arm int) float64 { return forecasts[arm].Count }),
	}.WithBound(inRewards((*mixture.Forecast).Index), 0)
	if a.answers() {
		b.WithBound(b[Estimate], 0)
	} else if r.streak.Holds() {
		b[Probability] = certainly(r.streak.Arm, arms)
	}
	return b
}
