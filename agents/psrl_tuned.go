package agents

import (
	"github.com/armsrace/armsrace/agents/internal/planning"
	"github.com/armsrace/armsrace/spec"
)

// tunedPSRL is [psrl] with a lighter prior, of 1/S visits, and a sparse one:
//
//	P(· | s, a) ~ Dirichlet(N(s, a, s′) for each s′ seen, n for one s′ drawn at random)
//
// A draw from the paper's prior puts nearly all its weight on a few states. Putting it on one has
// the same mean, and keeps the model as sparse as the experience. The prior on rewards has half the
// deviation. Without episodes it draws anew as in Ouyang, Gagrani, Nayyar and Jain (2017).
type tunedPSRL struct{ posterior *planning.SparsePosterior }

func (p tunedPSRL) Believe(r *planning.Run, pairs []int) { p.posterior.Sample(r, pairs) }

// TunedPSRL has a prior that weighs as much as this many visits to each pair, or 1/S if that is 0.
func TunedPSRL(prior, budget float64) Algorithm {
	return tunedPlanning(planning.Bellman, budget, true, func(s Setup) planning.Variant {
		bounds, weight := *s.Info.Bounds, s.Default("prior", prior, 1/float64(s.Info.States))
		rewards := planning.RewardPrior{Bounds: bounds, Weight: weight, Deviation: (bounds.High - bounds.Low) / 2}
		return tunedPSRL{planning.NewSparsePosterior(s.internal(), rewards)}
	})
}

func init() {
	Catalog.Register(spec.Entry[Algorithm]{
		Name:   "psrl_tuned",
		Doc:    "psrl with a lighter prior, which learns sooner and plans far faster.",
		Source: tunedVariant + psrlSource,
		Params: []spec.Param{
			spec.Number("prior", "how many visits to a state and action the prior counts as; without it, 1 / states").Optional().Between(1e-6, 1e6),
			tunedBudgetParam,
		},
		Build: func(a *spec.Args) (Algorithm, error) { return TunedPSRL(a.Number("prior"), a.Number("budget")), nil },
	})
}
