package planning

import (
	"math"
	"slices"

	"github.com/armsrace/armsrace/agents/internal/setup"
	"github.com/armsrace/armsrace/agents/internal/tabular"
	"github.com/armsrace/armsrace/envs"
)

// Experience is all that one run has seen of an MDP, to imagine steps from. It grows with the states that are met.
type Experience struct {
	actions int
	// slots numbers the states in the order met. The others are unmet.
	slots []int32
	// records has one for each action of each slot, and tried lists those with a visit.
	records []outcomes
	tried   []triedPair
}

type triedPair struct{ outcomes, state, action uint32 }

// outcomes sums up what followed one action in one state.
type outcomes struct {
	// reward is the mean.
	visits, reward float64
	successors     []successor
}

type successor struct{ state, count uint32 }

// terminated stands for the next state of a step that has none.
const terminated = math.MaxUint32

// NewExperience has met no state.
func NewExperience(s setup.Setup) Experience {
	return Experience{actions: s.Info.Actions, slots: slices.Repeat([]int32{unmet}, s.Info.States)}
}

// StatesMet is the most states that a run can meet.
func StatesMet(info envs.Info) float64 {
	return min(float64(info.States), info.MostSteps()+float64(info.Episodes+1))
}

// ExperienceBytes estimates the size that an experience grows to over so many states, at a few successors a pair.
func ExperienceBytes(info envs.Info, states float64) float64 {
	const bytesPerState, bytesPerPair = 4, 96
	return float64(bytesPerState*info.States) + float64(bytesPerPair*states*float64(info.Actions))
}

// Empty reports whether nothing has been tried.
func (e *Experience) Empty() bool { return len(e.tried) == 0 }

// Add records a run's outcome.
func (e *Experience) Add(t *tabular.Transitions, run int) {
	state, next := t.States[run], t.Next[run]
	if e.slots[state] == unmet {
		e.slots[state] = int32(len(e.records) / e.actions)
		e.records = append(e.records, make([]outcomes, e.actions)...)
	}
	if t.Ends[run] == envs.Terminated {
		next = terminated
	}
	index := int(e.slots[state])*e.actions + int(t.Actions[run])
	if e.records[index].visits == 0 {
		e.tried = append(e.tried, triedPair{uint32(index), state, t.Actions[run]})
	}
	e.records[index].add(t.Rewards[run], next)
}

func (r *outcomes) add(reward float64, next uint32) {
	r.visits++
	r.reward += (reward - r.reward) / r.visits
	for i := range r.successors {
		if r.successors[i].state == next {
			r.successors[i].count++
			return
		}
	}
	r.successors = append(r.successors, successor{next, 1})
}

// Imagine writes into t the outcome of a tried pair. The uniform draw picks the pair, and what is
// left of it picks the successor.
func (e *Experience) Imagine(t *tabular.Transitions, run int, uniform float64) {
	scaled := float64(uniform * float64(len(e.tried)))
	pair := e.tried[int(scaled)]
	r := &e.records[pair.outcomes]
	visit, next := int((scaled-float64(int(scaled)))*r.visits), uint32(0)
	for _, s := range r.successors {
		next = s.state
		if visit -= int(s.count); visit < 0 {
			break
		}
	}
	end := envs.Continues
	if next == terminated {
		next, end = pair.state, envs.Terminated
	}
	t.States[run], t.Actions[run], t.Rewards[run], t.Next[run], t.Ends[run] = pair.state, pair.action, r.reward, next, end
}
