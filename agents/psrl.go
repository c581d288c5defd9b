package agents

import (
	"github.com/armsrace/armsrace/agents/internal/planning"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/spec"
)

// psrl draws an MDP from its posterior when an episode starts, and follows that MDP's best policy.
// For each pair, with rewards rescaled to [0, 1] and a prior that weighs as much as n visits:
//
//	P(· | s, a) ~ Dirichlet(n / S + N(s, a, s′) for each of the S states s′)
//	r(s, a)     ~ normal-gamma posterior, from the prior μ = σ² = 1, and kept within [0, 1]
//
// Osband, Russo and Van Roy, (More) efficient reinforcement learning via posterior sampling (2013),
// with the prior of section 6, where n = 1. The end of an episode counts as one more state. Without
// episodes it draws anew when some pair's visits have doubled, as in section 6.1.
type psrl struct {
	*planning.Planner
	posterior *planning.Posterior
}

func (p *psrl) Act(now *envs.Observation, actions []uint32) {
	for r, state := range p.Acting(now) {
		if r.Due && r.MayPlan() {
			p.posterior.Sample(r) // M ~ posterior
			p.Solve(r)            // μ = the best policy of M
		}
		p.FollowPlan(r, state) // A = μ(S)
	}
	p.TakeBest(actions)
}

func (p *psrl) Learn(f *Feedback) {
	for _, doubled := range p.Observe(p.Complete(f.transitions())) {
		if r := &p.Runs[doubled.Run]; !r.Episodic {
			r.Due = true
		}
	}
}

// PSRL has a prior that weighs as much as this many visits to each pair. A budget of 0 is no limit.
func PSRL(prior, budget float64) Algorithm {
	return func(s Setup) (Agent, error) {
		const bytesPerColumn, nanosecondsPerColumn, nanosecondsPerDraw = 48, 0.4, 3
		columns := planning.DrawnColumns(s.Info, prior)
		p, err := planning.NewFull(s.internal(), planning.Bellman, budget, bytesPerColumn*columns, "psrl_tuned")
		if err != nil {
			return nil, err
		}
		if plans, sweeps := planning.PlansAndSweeps(s.Info); budget == 0 {
			s.DeclareTime(plans*columns*(nanosecondsPerDraw+float64(nanosecondsPerColumn*sweeps)), "psrl_tuned")
		}
		return &psrl{p, planning.NewPosterior(s.internal(), prior)}, nil
	}
}

const psrlSource = "Osband, Russo and Van Roy, (More) efficient reinforcement learning via posterior sampling (2013)"

func init() {
	Catalog.Register(spec.Entry[Algorithm]{
		Name:   "psrl",
		Doc:    "Draws a model from what it believes, and plans with that: Thompson sampling for MDPs.",
		Source: psrlSource,
		Params: []spec.Param{
			spec.Number("prior", "how many visits to a state and action the prior counts as").Default("1").Between(1e-6, 1e6),
			budgetParam,
		},
		Build: func(a *spec.Args) (Algorithm, error) { return PSRL(a.Number("prior"), a.Number("budget")), nil },
	})
}
