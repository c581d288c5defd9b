package agents

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/armsrace/armsrace/agents/internal/tabular"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"gonum.org/v1/gonum/stat"
)

func mdpSetup(states, actions, horizon, runs int) Setup {
	info := envs.Info{States: states, Actions: actions, Horizon: horizon, Length: envs.Length{Episodes: 100}, Bounds: &envs.Bounds{Low: -1, High: 1}}
	return Setup{Info: info, Runs: draw.Runs{Count: runs}, Key: draw.NewSeed(1).AgentKey("")}
}

func (t *temporal) table() *tabular.ActionValues { return t.q }

// The textbook's updates, one run at a time, on random outcomes that terminate, are cut short or go on.
func TestTemporalDifferencesFollowTheTextbook(t *testing.T) {
	const states, actions, runs, gamma, epsilon = 3, 5, 7, 0.8, 0.2
	mean := func(q []float64) float64 { return (1-epsilon)*slices.Max(q) + epsilon*stat.Mean(q, nil) }
	for name, c := range map[string]struct {
		algorithm func(TD) Algorithm
		alpha     float64
		ahead     func(q []float64) float64
	}{
		"q_learning": {QLearning, 0.3, slices.Max[[]float64]}, "shrinking steps": {QLearning, 0, slices.Max[[]float64]},
		"expected_sarsa": {ExpectedSarsa, 0.3, mean}, "sarsa": {Sarsa, 0.3, mean},
	} {
		s, random := mdpSetup(states, actions, 9, runs), rand.New(rand.NewPCG(1, 2))
		agent, _ := c.algorithm(TD{Epsilon: epsilon, Alpha: c.alpha, Gamma: new(gamma), Q0: new(0.0)})(s)
		var q, visits [runs][states][actions]float64
		f, now, taken := Feedback{
			Given: make([]bool, runs), States: make([]uint32, runs), Actions: make([]uint32, runs),
			Rewards: s.PerRun(), Next: make([]uint32, runs), Ends: make([]envs.End, runs),
		}, make([]uint32, runs), make([]uint32, runs)
		for range 300 {
			agent.Act(&envs.Observation{States: now}, taken)
			for run := range f.Each {
				next := q[run][f.Next[run]][:]
				ahead := c.ahead(next)
				if f.Ends[run] == envs.Terminated {
					ahead = 0
				} else if name == "sarsa" && f.Ends[run] == envs.Continues {
					ahead = next[taken[run]]
				}
				value, n, alpha := &q[run][f.States[run]][f.Actions[run]], &visits[run][f.States[run]][f.Actions[run]], c.alpha
				if *n++; alpha == 0 {
					alpha = 21 / (20 + *n)
				}
				*value += alpha * (f.Rewards[run] + gamma*ahead - *value)
			}
			for state := range uint32(states) {
				row := agent.(interface{ table() *tabular.ActionValues }).table().At(slices.Repeat([]uint32{state}, runs))
				for i, got := range row.Cells {
					if want := q[i%runs][state][i/runs]; math.Abs(got-want) > 1e-9 {
						t.Fatalf("%s has %v for %v", name, got, want)
					}
				}
			}
			for run := range runs {
				f.Given[run], f.States[run], f.Actions[run], f.Rewards[run] = random.IntN(9) > 0, now[run], taken[run], random.NormFloat64()
				f.Next[run], f.Ends[run] = random.Uint32N(states), envs.End(random.IntN(3))
				if now[run] = f.Next[run]; f.Ends[run] != envs.Continues {
					now[run] = random.Uint32N(states)
				}
			}
			agent.Learn(&f)
		}
	}
}
