package agents

import (
	"github.com/armsrace/armsrace/agents/internal/tabular"
	"github.com/armsrace/armsrace/envs"
)

// qLearning learns the values of the greedy policy, whatever it does itself:
//
//	Q(S, A) ← Q(S, A) + α (R + γ max Q(S′, a) − Q(S, A))
//
// Watkins (1989); Sutton and Barto, Reinforcement Learning (2018), section 6.5.
type qLearning struct{ *temporal }

func (l qLearning) Act(now *envs.Observation, actions []uint32) {
	l.policy.Choose(actions, l.q.At(l.States(now)))
}

func (l qLearning) Learn(f *Feedback) { l.learn(l.Complete(f.transitions())) }

func (l qLearning) learn(t *tabular.Transitions) {
	l.q.Highest(l.next, t.Next) // max Q(S′, a)
	l.q.Update(t, l.next)
}

// QLearning is off-policy temporal-difference control.
func QLearning(td TD) Algorithm {
	return temporalAgent(td, 1, func(_ Setup, t *temporal) Agent { return qLearning{t} })
}

func init() {
	registerTD("q_learning", "Learns each action's value in each state, as if it went on greedily.",
		"Watkins (1989); "+suttonBarto+", section 6.5", QLearning)
}
