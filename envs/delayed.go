package envs

import (
	"errors"
	"math"
	"slices"

	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/internal/pending"
	"github.com/armsrace/armsrace/internal/scratch"
	"github.com/armsrace/armsrace/spec"
)

func init() {
	Catalog.Register(spec.Entry[Problem]{
		Name: "delayed",
		Doc:  "A bandit whose rewards reach every agent late, or in batches.",
		Params: slices.Concat([]spec.Param{spec.Nested("env", Catalog.Kind(), "the bandit")}, DelayParams(), []spec.Param{
			spec.Bool("conversions", "report only successes, and never a reward of 0").Default("false"),
			spec.Integer("window", "the most steps that a conversion may take to be reported; by default the longest delay, or five times its mean").
				Between(0, longestWait).Optional(),
		}),
		Build: buildDelayed,
	})
}

// delayed holds a bandit's rewards back. With conversions, a failure is never reported, nor is a
// success that takes longer than the window: the censored model of Vernade, Cappé and Perchet,
// Stochastic bandit models for delayed conversions (2017). Regret counts every success.
type delayed struct {
	inner       Problem
	delay       Delay
	conversions bool
	window      int
}

func buildDelayed(args *spec.Args) (_ Problem, err error) {
	d := &delayed{conversions: args.Bool("conversions"), window: args.Int("window")}
	if d.inner, err = Catalog.Nested(args, "env"); err != nil {
		return nil, err
	}
	if d.delay, err = ReadDelay(args); err != nil {
		return nil, err
	}
	switch {
	case args.Has("window") && !d.conversions:
		return nil, errors.New("window is for conversions: add conversions=true, or leave it out")
	case d.conversions && !args.Has("window"):
		_, longest := d.delay.Steps.Support()
		if math.IsInf(longest, 0) {
			longest = 5 * d.delay.Steps.Mean()
		}
		if !(longest <= longestWait) {
			return nil, errors.New("the delay is too long for a default window: give one, as in window=100")
		}
		d.window = int(longest+0.5) + d.delay.Batch - 1
	}
	return d, nil
}

func (d *delayed) Describe(length Length) (Description, error) {
	description, err := d.inner.Describe(length)
	if err != nil { // Advice on the length of an MDP would only lead to the next refusal.
		description, _ = d.inner.Describe(Length{})
	}
	info := &description.Info
	switch {
	case info.Kind() == MDP:
		return description, spec.Errorf("delayed is for bandits, and this problem has states or episodes")
	case err != nil:
		return description, err
	case info.Late:
		return description, spec.Errorf("the rewards are late already: give one delay")
	case d.conversions && info.Bounds != nil && info.Bounds.clamp(0) != 0:
		return description, spec.Errorf("conversions need failures that pay 0, but rewards are from %g to %g", info.Bounds.Low, info.Bounds.High)
	}
	*info = d.late(*info)
	waiting := int(d.delay.UsualWait(info.MostSteps())) + info.Window
	description.BytesPerRun += 32 + 4*info.Actions + 2*waiting*(pending.BytesPerOutcome+8*info.Features)
	description.MostLate = min(2*d.delay.Batch+2, info.Steps)
	return description, nil
}

func (d *delayed) late(info Info) Info {
	info.Late, info.OnlySuccesses, info.Window = true, d.conversions, min(d.window, info.Steps)
	return info
}

func (d *delayed) Open(seed draw.Seed, runs draw.Runs, length Length) (Env, Truth) {
	env, truth := d.inner.Open(seed, runs, length)
	info, n := d.late(env.Info()), runs.Count
	return &delayedRuns{
		Env: env, info: info, delay: d.delay, luck: draw.NewLuck(seed.EnvKey(), draw.Delays, runs), waiting: pending.NewQueue(n, info.Features),
		pulls: make([]uint32, n*info.Actions), counts: make([]uint32, n), delays: make([]float64, n), features: make([]float64, n*info.Features),
	}, truth
}

type delayedRuns struct {
	Env
	info    Info
	delay   Delay
	waiting *pending.Queue
	taken   int
	step    Step
	// A delay is addressed by the arm and the number of its pull, as its reward is.
	luck          *draw.Luck
	pulls, counts []uint32
	delays        []float64
	features      []float64
}

func (r *delayedRuns) Info() Info   { return r.info }
func (r *delayedRuns) Close() error { return Close(r.Env) }

func (r *delayedRuns) Step(actions []uint32) (*Step, error) {
	if err := CheckActions(actions, len(r.counts), r.info.Actions, r.Observe()); err != nil {
		return nil, err
	}
	r.info.ChosenFeatures(r.features, r.Observe(), actions)
	step, err := r.Env.Step(actions)
	if err != nil {
		return nil, err
	}
	r.hold(actions, step.Rewards)
	r.step.Rewards, r.step.Observation = step.Rewards, step.Observation
	r.release()
	return &r.step, nil
}

func (r *delayedRuns) hold(actions []uint32, rewards []float64) {
	for run, arm := range actions {
		pulls := &r.pulls[run*r.info.Actions+int(arm)]
		*pulls++
		r.counts[run] = *pulls
	}
	r.delay.Steps.Fill(r.delays, r.luck.AtEach(actions, r.counts))
	step, last, size := uint32(r.taken), r.info.Steps, r.info.Features
	if r.taken++; r.info.OnlySuccesses {
		last = min(last, r.taken+r.info.Window)
	}
	due, delay := 0, math.NaN()
	for run, arm := range actions {
		if r.delays[run] != delay {
			delay = r.delays[run]
			due = r.delay.Due(r.taken, delay)
		}
		if due <= last && (rewards[run] != 0 || !r.info.OnlySuccesses) {
			r.waiting.Add(due, pending.Outcome{Run: uint32(run), Step: step, Action: arm, Reward: rewards[run]}, r.features[run*size:][:size])
		}
	}
}

func (r *delayedRuns) release() {
	outcomes, features := r.waiting.Take(r.taken)
	l, n := &r.step.Late, len(outcomes)
	runs, steps, actions, rewards := scratch.Resized(l.Runs, n), scratch.Resized(l.Steps, n), scratch.Resized(l.Actions, n), scratch.Resized(l.Rewards, n)
	for i := range outcomes {
		o := &outcomes[i]
		runs[i], steps[i], actions[i], rewards[i] = o.Run, o.Step, o.Action, o.Reward
	}
	l.Runs, l.Steps, l.Actions, l.Rewards, l.Features = runs, steps, actions, rewards, features
}
