package agents

import (
	"math"

	"github.com/armsrace/armsrace/agents/internal/planning"
	"github.com/armsrace/armsrace/spec"
)

// tunedUCBVI is [ucbvi] with a far smaller bonus, and values that may rise again:
//
//	Qₕ(s, a) = min(the most that could be earned, r̂ + Σ P̂(s′) Vₕ₊₁(s′) + b)
//	b        = √(8 ℓ (Var r + Var Vₕ₊₁(s′)) / N) + 14 ℓ · span / 3N,   ℓ = c² L
//
// So that a small c cannot bury an action for good, ℓ grows to at least an eighth of the
// number of visits below which a pair counts as untried, which is what Bernstein's inequality needs.
type tunedUCBVI struct {
	// level is c² L.
	level, span float64
}

func (u *tunedUCBVI) Believe(r *planning.Run, pairs []int) {
	level := max(u.level, r.FewestVisits/8)
	for _, pair := range pairs {
		seen := r.Recall(pair)
		r.Believe(pair, withBernsteinBonus(seen, level, 14./3*u.span*level/seen.Visits))
	}
}

// TunedUCBVI takes a c of 0 as 1 / 4√S, since with few states exploring is cheap. That stays at 0.05
// or more, and at 0.1 without episodes, where a short run needs more of a push.
func TunedUCBVI(c, delta, budget float64) Algorithm {
	return tunedPlanning(planning.Bernstein, budget, false, func(s Setup) planning.Variant {
		least := 0.1
		if s.Info.Episodic() {
			least = 0.05
		}
		scale := s.Default("c", c, max(least, 0.25/math.Sqrt(float64(s.Info.States))))
		return &tunedUCBVI{level: scale * scale * s.ucbviLevel(delta), span: s.UnitScale().Span}
	})
}

func init() {
	Catalog.Register(spec.Entry[Algorithm]{
		Name:   "ucbvi_tuned",
		Doc:    "ucbvi with a far smaller bonus, which learns within a run of the usual length.",
		Source: tunedVariant + ucbviSource,
		Params: []spec.Param{
			spec.Number("c", "weight of the bonus; without it, 1 / (4 √states), but at least 0.05 where there are episodes and 0.1 elsewhere").
				Optional().Above(0).AtMost(1000),
			failureParam, tunedBudgetParam,
		},
		Build: func(a *spec.Args) (Algorithm, error) {
			return TunedUCBVI(a.Number("c"), a.Number("delta"), a.Number("budget")), nil
		},
	})
}
