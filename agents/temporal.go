package agents

import (
	"github.com/armsrace/armsrace/agents/internal/tabular"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/envs/mdp"
	"github.com/armsrace/armsrace/spec"
)

// TD holds the settings of an agent that learns by temporal differences.
type TD struct {
	// Epsilon is the chance of a uniform action. Decay multiplies it after each step, unless it is 0.
	Epsilon, Decay float64
	// Temperature puts a softmax in the place of the greedy choice, unless it is 0.
	Temperature float64
	// Alpha is the step size. If it is 0, a pair's N-th step has the size 21 / (20 + N).
	Alpha float64
	// Gamma is the discount, and Q0 the first estimate. Where nil, they suit the problem.
	Gamma, Q0 *float64
}

// temporal is what every temporal-difference agent keeps.
type temporal struct {
	tabular.AsStates
	q      *tabular.ActionValues
	policy *tabular.Policy
	// next has room for a value of each run's next state.
	next []float64
}

func (t *temporal) ComparedValues(run int) []float64      { return t.q.LastRead(run) }
func (t *temporal) ActionValues(run, state int) []float64 { return t.q.Of(run, state) }
func (t *temporal) Objective() mdp.Objective              { return mdp.Objective{Discount: t.q.Gamma} }

// temporalAgent is the Algorithm of an agent that keeps this many tables Q.
func temporalAgent(td TD, tables int, start func(Setup, *temporal) Agent) Algorithm {
	return func(s Setup) (Agent, error) {
		if err := s.CheckMemory(tabular.ActionValuesBytes(s.Info, tables)); err != nil {
			return nil, err
		}
		gamma, q0 := td.defaults(s.Info)
		return start(s, &temporal{
			AsStates: tabular.NewAsStates(s.Runs.Count), q: tabular.NewActionValues(s.internal(), tables, td.Alpha, gamma, q0),
			policy: tabular.NewPolicy(s.internal(), td.Epsilon, td.Decay, td.Temperature), next: s.PerRun(),
		}), nil
	}
}

// defaults returns the discount and the first estimate. By default that is optimistic, which makes an
// agent seek what it has not tried: the highest reward or, without episodes, what a reward a
// quarter of the way up its bounds adds up to, if that is more.
func (td TD) defaults(info envs.Info) (gamma, q0 float64) {
	gamma = 0.9
	switch {
	case info.Episodic():
		gamma = 0.99
	case info.States == 1:
		gamma = 0 // What lies ahead is the same after every action.
	}
	if td.Gamma != nil {
		gamma = *td.Gamma
	}
	switch {
	case td.Q0 != nil:
		q0 = *td.Q0
	case info.Bounds != nil && info.Episodic():
		q0 = max(info.Bounds.High, 0)
	case info.Bounds != nil:
		modest := info.Bounds.Low + float64((info.Bounds.High-info.Bounds.Low)/4)
		q0 = max(info.Bounds.High, modest/max(1-gamma, 0.01))
	}
	return gamma, q0
}

var tdParams = []spec.Param{
	epsilonParam,
	spec.Number("alpha", "constant step size; without it, the N-th step of a state and action has the size 21 / (20 + N)").Optional().Above(0).AtMost(1),
	spec.Number("gamma", "discount; without it, 0.99 where there are episodes and 0.9 elsewhere").Optional().Between(0, 1),
	spec.Number("q0", "first estimate; without it, a hopeful one that suits the bounds on rewards").Optional(),
	decayParam,
	spec.Number("temperature", "draws actions by softmax in place of taking the best").Optional().Above(0),
}

func tdOf(a *spec.Args) TD {
	given := func(name string) *float64 {
		if !a.Has(name) {
			return nil
		}
		return new(a.Number(name))
	}
	return TD{
		Epsilon: a.Number("epsilon"), Decay: a.Number("decay"), Temperature: a.Number("temperature"),
		Alpha: a.Number("alpha"), Gamma: given("gamma"), Q0: given("q0"),
	}
}

func registerTD(name, doc, source string, algorithm func(TD) Algorithm) {
	Catalog.Register(spec.Entry[Algorithm]{
		Name: name, Doc: doc, Source: source, Params: tdParams,
		Build: func(a *spec.Args) (Algorithm, error) { return algorithm(tdOf(a)), nil },
	})
}
