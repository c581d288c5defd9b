package agents

import (
	"cmp"
	"math"
	"slices"

	"github.com/armsrace/armsrace/agents/internal/planning"
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/spec"
)

// ucbvi solves the empirical model with a bonus on each pair when an episode starts. For episodes of
// H steps, and rewards rescaled to [0, 1], Q starts at H and then falls by backward induction:
//
//	Qₕ(s, a) ← min(Qₕ(s, a), r̂ + Σ P̂(s′) Vₕ₊₁(s′) + b)
//	b        = √(8 L Var Vₕ₊₁(s′) / N) + 14 H L / 3N + √(8 H² / N),   L = ln(5 S A T / δ)
//
// Azar, Osband and Munos, Minimax regret bounds for reinforcement learning (2017), with the
// Bernstein-Freedman bonus. Their last term shrinks further only once a state has had 10⁴ H S² A L²
// visits, which is left out. They take rewards as known; here their variance is added to V's. Without
// episodes it plans after every H steps, and always looks H steps ahead.
type ucbvi struct {
	*planning.Planner
	horizon int
	// c is a factor on the bonus, and level is L.
	c, level float64
	// low and width are the range of rewards, with the 0 that follows the end of an episode.
	low, width float64
	tables     []optimisticQ
	induction  *planning.Induction
	values     []float64
}

// optimisticQ is one run's Q. A state has no table until some bonus of its own is below H.
type optimisticQ struct {
	// of is laid out as [state][steps after this one][action], and states lists those with a table.
	of     [][]float64
	states []int
	// From settled steps after this one on, Q is the same, and only that row is kept up to date.
	settled int
}

func (u *ucbvi) Act(now *envs.Observation, actions []uint32) {
	for r, state := range u.Acting(now) {
		q, after := &u.tables[r.Index], u.horizon-1
		if r.Episodic {
			after = u.StepsAfter(r)
		}
		if r.Clock%u.horizon == 0 && r.Affords() {
			u.lowerQ(r, q)
		}
		if q.of[state] == nil {
			clear(u.Q(r)) // All are H.
		} else {
			copy(u.Q(r), q.of[state][min(after, q.settled)*r.Actions:])
		}
	}
	u.TakeBest(actions)
}

// Learn hears of every visit to a state that has no table, since its pairs were never believed.
func (u *ucbvi) Learn(f *Feedback) {
	for _, doubled := range u.Observe(u.Complete(f.transitions())) {
		r, q := &u.Runs[doubled.Run], &u.tables[doubled.Run]
		if r.Visits(doubled.Pair) <= u.fewestVisits() {
			continue
		}
		if state := r.SlotOf(doubled.Pair); q.of[state] == nil {
			for after := range u.horizon {
				q.of[state] = append(q.of[state], slices.Repeat([]float64{u.ceiling(after)}, r.Actions)...)
			}
			q.states = append(q.states, state)
		}
	}
}

// lowerQ is the backward induction.
func (u *ucbvi) lowerQ(r *planning.Run, q *optimisticQ) {
	if len(q.states) == 0 {
		return
	}
	for _, state := range q.states {
		for action := range r.Actions {
			pair := r.Pair(state, action)
			r.Believe(pair, u.withBonus(r.Recall(pair)))
		}
	}
	u.induction.Start(r, q.states)
	for after := range u.horizon {
		u.induction.BackUp()
		batch.Fill(u.values, u.ceiling(after))
		for i, state := range q.states {
			row := q.of[state][after*r.Actions:][:r.Actions]
			if after >= q.settled {
				copy(q.of[state][(after+1)*r.Actions:], row)
			}
			for action, value := range u.induction.Q(i)[:len(row)] {
				row[action] = min(row[action], value)
			}
			u.values[state] = slices.Max(row)
		}
		if after == u.horizon-1 || after >= q.settled && slices.Equal(u.values, u.induction.Ahead) {
			q.settled = after // Further steps would repeat this one.
			break
		}
		copy(u.induction.Ahead, u.values)
	}
	u.Spend(r, u.horizon*len(q.states)*r.Actions)
}

func (u *ucbvi) withBonus(seen planning.Seen) planning.Belief {
	most := u.c * u.width * float64(u.horizon)
	return withBernsteinBonus(seen, u.c*u.c*u.level, most*(14*u.level/(3*seen.Visits)+math.Sqrt(8/seen.Visits)))
}

// fewestVisits is the N up to which the bonus's second term alone is H or more.
func (u *ucbvi) fewestVisits() float64 { return 14 * u.c * u.level / 3 }

// ceiling is the paper's H in the rewards' own units, at a step with so many after it.
func (u *ucbvi) ceiling(after int) float64 {
	return float64(u.low*float64(after+1)) + float64(u.width*float64(u.horizon))
}

// withBernsteinBonus has [planning.Bernstein] add √(8 level (Var r + Var V(s′)) / N). The rest of the
// bonus goes into the reward.
func withBernsteinBonus(seen planning.Seen, level, rest float64) planning.Belief {
	if seen.Visits == 0 {
		return planning.Belief{Reward: batch.Untried}
	}
	return planning.Belief{Reward: seen.Reward + float64(rest), Uncertainty: 8 * level / seen.Visits, Variance: seen.Scatter / seen.Visits}
}

// ucbviLevel is the paper's L.
func (s Setup) ucbviLevel(delta float64) float64 {
	return batch.LogOf(5 * s.Info.Pairs() * s.Info.MostSteps() / delta)
}

// UCBVI scales the paper's bonus by c, and delta is its chance of failure. A budget of 0 is no limit.
// Without episodes H is the lookahead. If that is 0 it is ∛T, and 1 on a bandit.
func UCBVI(c, delta, budget float64, lookahead int) Algorithm {
	return func(s Setup) (Agent, error) {
		u := &ucbvi{horizon: s.Info.Horizon, c: c, level: s.ucbviLevel(delta)}
		if !s.Info.Episodic() {
			fallback := math.Round(batch.ExpOf(batch.LogOf(s.Info.MostSteps()) / 3))
			if s.Info.States == 1 {
				fallback = 1
			}
			u.horizon = int(s.Default("lookahead", float64(lookahead), fallback))
		}
		values := min(float64(s.Info.States), s.Info.MostSteps()/u.fewestVisits()) * float64(u.horizon*s.Info.Actions)
		var err error
		if u.Planner, err = planning.NewFull(s.internal(), planning.Bernstein, budget, 8*values, "ucbvi_tuned"); err != nil {
			return nil, err
		}
		if budget == 0 {
			const nanosecondsPerValue = 4
			s.DeclareTime(nanosecondsPerValue*values*s.Info.MostSteps()/float64(u.horizon), "ucbvi_tuned")
		}
		if u.low, u.width = s.Info.Bounds.Low, u.Span; s.Info.Episodic() {
			u.low = min(u.low, 0)
			u.width = cmp.Or(u.Goal.MostGain-u.low, 1)
		}
		u.induction, u.values = u.NewInduction(), make([]float64, s.Info.States)
		settled := 0
		if u.low != 0 { // The ceiling then differs from step to step.
			settled = u.horizon - 1
		}
		for range s.Runs.Count {
			u.tables = append(u.tables, optimisticQ{of: make([][]float64, s.Info.States), settled: settled})
		}
		return u, nil
	}
}

const ucbviSource = "Azar, Osband and Munos, Minimax regret bounds for reinforcement learning (2017)"

func init() {
	Catalog.Register(spec.Entry[Algorithm]{
		Name:   "ucbvi",
		Doc:    "Plans with the model that it has seen, plus a bonus where that is uncertain.",
		Source: ucbviSource + ", with the Bernstein-Freedman bonus",
		Params: []spec.Param{
			spec.Number("c", "factor on the paper's bonus").Default("1").Above(0).AtMost(1000),
			failureParam, budgetParam,
			spec.Integer("lookahead", "steps to look ahead where there are no episodes; without it, the cube root of the steps").Optional().Between(1, 1e6),
		},
		Build: func(a *spec.Args) (Algorithm, error) {
			return UCBVI(a.Number("c"), a.Number("delta"), a.Number("budget"), a.Int("lookahead")), nil
		},
	})
}
