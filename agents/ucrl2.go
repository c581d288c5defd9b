package agents

import (
	"math"
	"slices"

	"github.com/armsrace/armsrace/agents/internal/planning"
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/spec"
)

// ucrl2 acts as if it were in the best of all MDPs that are plausible after t steps. With rewards
// rescaled to [0, 1], those have
//
//	|r − r̂|  ≤ √(7 ln(2 S A t / δ) / 2N)
//	‖P − P̂‖₁ ≤ √(14 S ln(2 A t / δ) / N)
//
// Jaksch, Ortner and Auer, Near-optimal regret bounds for reinforcement learning (2010). Extended
// value iteration, their figure 2, finds that MDP and its policy together. It follows the policy until
// that would take a pair whose visits have doubled. In episodes it plans at each start, by backward
// induction, as in Osband, Russo and Van Roy (2013).
type ucrl2 struct {
	*planning.Planner
	sets confidenceSets
}

func (u *ucrl2) Act(now *envs.Observation, actions []uint32) {
	for r, state := range u.Acting(now) {
		if !r.Due {
			u.FollowPlan(r, state)
			if r.Due = !r.Episodic && u.takesDoubledPair(r, state); !r.Due {
				continue
			}
		}
		if r.MayPlan() {
			rewardRadius, moveRadius := u.sets.radii(float64(r.Steps))
			for _, pair := range r.Pairs() {
				r.Believe(pair, u.sets.widen(r.Recall(pair), rewardRadius, moveRadius)) // The plausible MDPs
			}
			u.Solve(r) // Extended value iteration
		}
		u.FollowPlan(r, state)
	}
	u.TakeBest(actions)
}

func (u *ucrl2) Learn(f *Feedback) { u.Observe(u.Complete(f.transitions())) }

func (u *ucrl2) takesDoubledPair(r *planning.Run, state int) bool {
	for action := range r.Actions {
		if r.Doubled(r.Pair(state, action)) && u.Q(r)[action] == slices.Max(u.Q(r)) {
			return true
		}
	}
	return false
}

// confidenceSets are the paper's, with their radii multiplied by c.
type confidenceSets struct {
	c, delta, states, actions float64
	span, bestReward          float64
}

func newConfidenceSets(s Setup, c, delta float64) confidenceSets {
	return confidenceSets{c, delta, float64(s.Info.States), float64(s.Info.Actions), s.UnitScale().Span, s.Info.Bounds.High}
}

// radii are those of a pair with one visit.
func (c *confidenceSets) radii(t float64) (reward, move float64) {
	return c.c * math.Sqrt(3.5*batch.LogOf(2*c.states*c.actions*t/c.delta)) * c.span, c.c * math.Sqrt(14*c.states*batch.LogOf(2*c.actions*t/c.delta))
}

// widen gives a pair its highest plausible reward, and the probability that [planning.Extended] may
// move from its worst successors to the best place.
func (c *confidenceSets) widen(seen planning.Seen, rewardRadius, moveRadius float64) planning.Belief {
	if seen.Visits == 0 {
		return planning.Belief{Reward: c.bestReward, Uncertainty: 1}
	}
	shrink := 1 / math.Sqrt(seen.Visits)
	return planning.Belief{Reward: min(seen.Reward+float64(rewardRadius*shrink), c.bestReward), Uncertainty: moveRadius * shrink / 2}
}

// UCRL2 scales the paper's radii by c, and delta is its chance of failure. A budget of 0 is no limit.
func UCRL2(c, delta, budget float64) Algorithm {
	return func(s Setup) (Agent, error) {
		p, err := planning.NewFull(s.internal(), planning.Extended, budget, 0, "ucrl2_tuned")
		if err != nil {
			return nil, err
		}
		if plans, sweeps := planning.PlansAndSweeps(s.Info); budget == 0 {
			const nanosecondsPerValue = 1
			s.DeclareTime(nanosecondsPerValue*plans*sweeps*s.Info.Pairs(), "ucrl2_tuned")
		}
		return &ucrl2{p, newConfidenceSets(s, c, delta)}, nil
	}
}

const ucrl2Source = "Jaksch, Ortner and Auer, Near-optimal regret bounds for reinforcement learning (2010)"

func init() {
	Catalog.Register(spec.Entry[Algorithm]{
		Name:   "ucrl2",
		Doc:    "Plans with the best model that is still plausible.",
		Source: ucrl2Source,
		Params: []spec.Param{spec.Number("c", "factor on the paper's confidence radii").Default("1").Above(0).AtMost(1000), failureParam, budgetParam},
		Build: func(a *spec.Args) (Algorithm, error) {
			return UCRL2(a.Number("c"), a.Number("delta"), a.Number("budget")), nil
		},
	})
}
