package batch

import "github.com/armsrace/armsrace/internal/vec"

// Scores is Values + Scale · Bonus, cell by cell, without being stored. Bonus may be nil.
type Scores struct {
	Values *Table
	Scale  float64
	Bonus  *Table
}

func (s Scores) kernels() *vec.Scores {
	return &vec.Scores{Values: s.Values.kernels(), Scale: s.Scale, Bonus: s.Bonus.kernels()}
}

// Column works out one run's scores.
func (s Scores) Column(run int) []float64 {
	scores := s.Values.Column(run)
	if s.Bonus != nil {
		AddScaled(scores, scores, s.Bonus.Column(run), s.Scale)
	}
	return scores
}

// Highest finds each run's top score and the last row that has it. It reports whether any run may
// have a tie, which [Scores.BreakTies] then settles. A NaN never wins. [Argmax] does both.
func (s Scores) Highest(rows []uint32, tops []float64) (tied bool) {
	return s.kernels().Argmax(rows, tops)
}

// BreakTies picks, of the n rows that reach a run's top score, number ⌊n · uniform⌋.
func (s Scores) BreakTies(rows []uint32, tops, uniforms []float64) {
	s.kernels().BreakTies(rows, tops, uniforms)
}

// Argmax takes an action with the highest score, and breaks ties uniformly at random. It counts its
// choices to address its dice, so each call is for all runs.
type Argmax struct {
	ties  Dice
	tops  []float64
	calls int
	// nextQuick is the call from which to try the quick search again, and pause how long the last wait was.
	nextQuick, pause int
}

// NewArgmax rolls the dice only at a step that has a tie.
func NewArgmax(shape Shape, ties Dice) *Argmax { return &Argmax{ties: ties, tops: shape.PerRun()} }

// Choose writes each run's action.
func (m *Argmax) Choose(actions []uint32, scores Scores) {
	s := scores.kernels()
	if m.calls++; m.calls >= m.nextQuick && m.foundQuickly(actions, s) {
		return
	}
	if tied := s.Argmax(actions, m.tops); tied {
		s.BreakTies(actions, m.tops, m.ties.Roll(m.calls))
	}
}

// foundQuickly waits ever longer after each failure in a row, since ties tend to last.
func (m *Argmax) foundQuickly(actions []uint32, scores *vec.Scores) bool {
	const longestPause = 64
	if scores.ClearLeaders(actions) {
		m.pause = 0
		return true
	}
	m.pause = min(2*m.pause+1, longestPause)
	m.nextQuick = m.calls + m.pause
	return false
}

// Greedy is Choose with the estimates as the scores. Where arms are many, it makes the same choices
// without looking at them all.
func (m *Argmax) Greedy(actions []uint32, e *Estimates) {
	if e.Values.Rows <= fewArms {
		m.Choose(actions, Scores{Values: e.Values})
		return
	}
	if e.leaders == nil {
		e.leaders = newLeaders(e.Values)
	}
	m.calls++
	e.leaders.choose(actions, m.ties, m.calls)
}
