package planning

import (
	"github.com/armsrace/armsrace/internal/scratch"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// Induction backs up some states by the planner's rule, for an agent that keeps its own values.
type Induction struct {
	// Ahead holds V(s) a step later, for each slot.
	Ahead []float64

	rule Rule
	// model has only the blocks of the states in hand, so that one sweep covers them.
	model           sparse.Model
	states, lanes   int
	values, tops, q []float64
}

// NewInduction is for a planner from [NewFull].
func (p *Planner) NewInduction() *Induction {
	r := &p.Runs[0]
	values := make([]float64, sparse.FirstState+r.met)
	return &Induction{Ahead: values[sparse.FirstState:], rule: p.rule, values: values, tops: make([]float64, len(values)), lanes: r.lanes}
}

// Start takes the states of a run that are to be backed up, one at least, and makes all values 0.
func (in *Induction) Start(r *Run, slots []int) {
	clear(in.Ahead)
	blocks, perState := in.model.Blocks[:0], r.beliefs.PerState
	for _, slot := range slots {
		blocks = append(blocks, r.beliefs.Blocks[slot*perState:][:perState]...)
	}
	in.model, in.states, in.q = r.beliefs, len(slots), scratch.Resized(in.q, len(slots)*in.lanes)
	in.model.Blocks = blocks
}

// BackUp works out Q(s, ·) of each state from the values ahead.
func (in *Induction) BackUp() { in.rule.Sweep(&in.model, 0, in.states, in.tops, in.values, in.q) }

// Q starts with the values of the actions of the i-th state.
func (in *Induction) Q(i int) []float64 { return in.q[i*in.lanes:] }
