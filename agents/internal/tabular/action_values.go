package tabular

import (
	"fmt"
	"slices"

	"github.com/armsrace/armsrace/agents/internal/setup"
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/vec"
)

// ActionValues is each run's table Q(s, a), with the update that all temporal-difference agents make.
type ActionValues struct {
	// values is one column for all runs, laid out as [state][run][action], and visits is laid out alike.
	// A spare state at the end takes the updates of runs that have no feedback.
	values *batch.Table
	visits []uint32
	// alpha is 0 for the step size (k + 1) / (offset + N), where k is [stepDelay].
	alpha, offset, Gamma float64

	row             *batch.Table
	targets, errors []float64
	// cells has room for a cell of each run, and offsets says where each run begins within a state.
	cells, offsets []uint32
	everyone       []bool
}

// cellsPerRun counts those of so many tables, and of the spare state.
func cellsPerRun(info envs.Info, tables int) float64 {
	return float64(float64(tables)*info.Pairs()) + float64(info.Actions)
}

// ActionValuesBytes is the size of a run's tables.
func ActionValuesBytes(info envs.Info, tables int) float64 {
	const valueAndCount = 8 + 4
	return float64(valueAndCount * cellsPerRun(info, tables))
}

// stepDelay makes the default step size fall later than 1 / N does. That suits targets that improve
// as they come: see Jin, Allen-Zhu, Bubeck and Jordan (2018).
const stepDelay = 20.

// NewActionValues has this many tables, one after another, which start at q0.
func NewActionValues(s setup.Setup, tables int, alpha, gamma, q0 float64) *ActionValues {
	q := &ActionValues{
		values: batch.NewTable(int(cellsPerRun(s.Info, tables))*s.Runs.Count, 1, q0), alpha: alpha, Gamma: gamma,
		row: s.Table(0), targets: s.PerRun(), errors: s.PerRun(),
		cells: make([]uint32, s.Runs.Count), offsets: make([]uint32, s.Runs.Count), everyone: slices.Repeat([]bool{true}, s.Runs.Count),
	}
	for run := range q.offsets {
		q.offsets[run] = uint32(run * s.Info.Actions)
	}
	if alpha == 0 {
		q.visits = make([]uint32, len(q.values.Cells))
	}
	q.StartStepsAt(s, 1)
	s.DeclareDefault("gamma", gamma)
	s.DeclareDefault("q0", q0)
	return q
}

// StartStepsAt sets the default step size of a pair's first update.
func (q *ActionValues) StartStepsAt(s setup.Setup, size float64) {
	q.offset = (stepDelay+1)/size - 1
	s.DeclareDefault("alpha", fmt.Sprintf("%g / (%g + N)", stepDelay+1, q.offset))
}

// At returns Q(s, ·) for each run's state, which is valid until the next call.
func (q *ActionValues) At(states []uint32) *batch.Table {
	q.row.Gather(q.values.Cells, states)
	return q.row
}

// Highest sets out to max Q(s, a) for each run's state.
func (q *ActionValues) Highest(out []float64, states []uint32) {
	vec.BlockTops(out, q.values.Cells, states, q.row.Rows)
}

// Update takes a value of each run's next state S′, and makes the step
//
//	Q(S, A) ← Q(S, A) + α (R + γ next − Q(S, A))
//
// That value counts as 0 if the episode terminated, but not if it was only cut short.
func (q *ActionValues) Update(t *Transitions, next []float64) {
	vec.AddScaledUnless(q.targets, t.Rewards, next, q.Gamma, t.Ends, envs.Terminated)
	cells := q.cellsOf(t)
	if q.alpha > 0 {
		q.values.Nudge(cells, q.targets, q.alpha)
		return
	}
	// A step of 1 / (offset + N) goes k + 1 times as far towards target + k (target − Q).
	q.values.Get(q.errors, cells)
	batch.Sub(q.errors, q.targets, q.errors)
	batch.AddScaled(q.targets, q.targets, q.errors, stepDelay)
	q.values.Average(cells, q.targets, q.visits, q.offset, nil)
}

// cellsOf finds each run's (S, A), or its spare cell if the run has no feedback.
func (q *ActionValues) cellsOf(t *Transitions) []uint32 {
	given, perState := t.Given, len(q.row.Cells)
	if given == nil {
		given = q.everyone
	}
	vec.Combine(q.cells, q.offsets, t.States, t.Actions, uint32(perState), given, uint32(len(q.values.Cells)-perState))
	return q.cells
}

// LastRead copies one run's part of what At last returned.
func (q *ActionValues) LastRead(run int) []float64 { return q.row.Column(run) }

// Of copies one run's Q(state, ·).
func (q *ActionValues) Of(run, state int) []float64 {
	return slices.Clone(q.values.Cells[(state*q.row.Runs+run)*q.row.Rows:][:q.row.Rows])
}
