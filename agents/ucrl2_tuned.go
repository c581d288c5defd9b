package agents

import (
	"cmp"
	"math"

	"github.com/armsrace/armsrace/agents/internal/planning"
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/spec"
)

// tunedUCRL2 is [ucrl2] with far smaller radii. So that a few unlucky rewards cannot bury an action,
// the radius of a noisy reward is at least √(Var r · ln t / N).
type tunedUCRL2 struct{ sets confidenceSets }

func (u *tunedUCRL2) Believe(r *planning.Run, pairs []int) {
	t := float64(r.Steps)
	rewardRadius, moveRadius := u.sets.radii(t)
	level := batch.LogOf(t)
	for _, pair := range pairs {
		seen, radius := r.Recall(pair), rewardRadius
		if seen.Scatter > 0 {
			radius = max(radius, math.Sqrt(level*seen.Scatter/seen.Visits))
		}
		r.Believe(pair, u.sets.widen(seen, radius, moveRadius))
	}
}

// TunedUCRL2 scales the paper's radii by c. The regret that they cause grows with the number of states
// and with how far ahead one must look, so a c of 0 stands for one that shrinks with both.
func TunedUCRL2(c, delta, budget float64) Algorithm {
	return tunedPlanning(planning.Extended, budget, false, func(s Setup) planning.Variant {
		states, lookahead := float64(s.Info.States), float64(cmp.Or(s.Info.Horizon, s.Info.States))
		return &tunedUCRL2{newConfidenceSets(s, s.Default("c", c, min(0.1, 12/states/lookahead)), delta)}
	})
}

func init() {
	Catalog.Register(spec.Entry[Algorithm]{
		Name:   "ucrl2_tuned",
		Doc:    "ucrl2 with far smaller radii, which learns within a run of the usual length.",
		Source: tunedVariant + ucrl2Source,
		Params: []spec.Param{
			spec.Number("c", "factor on the confidence radii, 1 in the paper; without it, 12 / (states · horizon) "+
				"up to 0.1, with states for the horizon if there is none").Optional().Above(0).AtMost(1000),
			failureParam, tunedBudgetParam,
		},
		Build: func(a *spec.Args) (Algorithm, error) {
			return TunedUCRL2(a.Number("c"), a.Number("delta"), a.Number("budget")), nil
		},
	})
}
