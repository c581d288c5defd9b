package planning

import "github.com/armsrace/armsrace/internal/vec/sparse"

// Induction backs up some states by the planner's rule, for an agent that keeps its own values.
type Induction struct {
	// Ahead holds V(s) a step later, for each slot.
	Ahead []float64

	rule   Rule
	values []float64
	// queries has one for each slot, and asked lists those in hand.
	queries []sparse.Query
	asked   []*sparse.Query
	q       []float64
	lanes   int
}

// NewInduction is for a planner from [NewFull].
func (p *Planner) NewInduction() *Induction {
	r := &p.Runs[0]
	values := make([]float64, sparse.FirstState+r.met)
	return &Induction{Ahead: values[sparse.FirstState:], rule: p.rule, values: values, queries: make([]sparse.Query, r.met), lanes: r.lanes}
}

// Start takes the states of a run that are to be backed up, and makes all values 0.
func (in *Induction) Start(r *Run, slots []int) {
	clear(in.Ahead)
	in.asked, in.q = in.asked[:0], resized(in.q, len(slots)*in.lanes)
	for i, slot := range slots {
		in.queries[slot] = sparse.Query{Model: &r.beliefs, Values: &in.values, State: slot, Out: i * in.lanes}
		in.asked = append(in.asked, &in.queries[slot])
	}
}

// BackUp works out Q(s, ·) of each state from the values ahead.
func (in *Induction) BackUp() { in.rule.Answer(in.q, in.asked) }

// Q starts with the values of the actions of the i-th state.
func (in *Induction) Q(i int) []float64 { return in.q[i*in.lanes:] }
