package planning

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/armsrace/armsrace/agents/internal/setup"
	"github.com/armsrace/armsrace/agents/internal/tabular"
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// unitRewards is as much of a setup as a planner needs until it chooses.
type unitRewards struct{ setup.Methods }

func (unitRewards) UnitScale() batch.UnitScale { return batch.UnitScale{Span: 1} }
func (unitRewards) Argmax() *batch.Argmax      { return nil }
func (unitRewards) CheckMemory(float64) error  { return nil }

func oneRun(t *testing.T, states, actions, horizon int) (setup.Setup, *Planner, *Run) {
	t.Helper()
	info := envs.Info{States: states, Actions: actions, Horizon: horizon, Length: envs.Length{Episodes: 100}, Bounds: &envs.Bounds{High: 1}}
	s := setup.Setup{Methods: unitRewards{}, Info: info, Runs: draw.Runs{Count: 1}, Key: draw.NewSeed(1).AgentKey("")}
	p, err := NewFull(s, Bellman, 0, 0, "")
	if err != nil {
		t.Fatal(err)
	}
	return s, p, &p.Runs[0]
}

func (p *Planner) observeOne(state, action int, reward float64, next int, end envs.End) {
	p.Observe(&tabular.Transitions{
		States: []uint32{uint32(state)}, Actions: []uint32{uint32(action)}, Rewards: []float64{reward}, Next: []uint32{uint32(next)}, Ends: []envs.End{end},
	})
}

// denseChances has one for each state, in the model that the run is to solve.
func denseChances(r *Run, pair int) []float64 {
	chances, block, lane := make([]float64, sparse.FirstState+r.met), &r.query.Model.Blocks[pair/sparse.Lanes], pair%sparse.Lanes
	to, tiles := r.query.Model.Tiles(block)
	for tile := range to {
		for column, place := range to[tile] {
			chances[place] += tiles[tile][column][lane]
		}
	}
	chances[block.Leap[lane]] += block.Uncertainty[lane]
	return chances[sparse.FirstState:]
}

// With many successors, blocks outgrow their tiles and move again and again.
func TestAPlanIsTheBackwardInductionOfTheCounts(t *testing.T) {
	const states, actions, horizon = 23, 6, 5
	_, p, r := oneRun(t, states, actions, horizon)
	random := rand.New(rand.NewPCG(1, 2))
	var visits, earned [states][actions]float64
	var counts [states][actions][states]float64
	for range 12 {
		for range 300 {
			state, action, reward, end := random.IntN(states), random.IntN(actions), random.Float64(), envs.End(random.IntN(3))
			next := random.IntN(1 + state)
			p.observeOne(state, action, reward, next, end)
			visits[state][action]++
			if earned[state][action] += reward; end != envs.Terminated {
				counts[state][action][next]++
			}
		}
		for _, pair := range r.Pairs() {
			r.Believe(pair, Belief{Reward: r.Recall(pair).Reward})
		}
		p.Solve(r)
		var ahead, values [states]float64
		for r.Clock = horizon - 1; r.Clock >= 0; r.Clock-- {
			for state := range states {
				want := make([]float64, actions)
				for action := range want {
					want[action] = (earned[state][action] + floats.Dot(counts[state][action][:], ahead[:])) / math.Max(visits[state][action], 1)
				}
				if p.FollowPlan(r, state); !floats.EqualApprox(p.Q(r), want, 1e-12) {
					t.Fatalf("state %d at step %d has %v, want %v", state, r.Clock, p.Q(r), want)
				}
				values[state] = slices.Max(want)
			}
			ahead = values
		}
	}
}
