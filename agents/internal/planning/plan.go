package planning

import (
	"math"

	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/internal/vec"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// Rule works out Q(s, a) from a pair's [Belief] and the values a step later.
type Rule = vec.Rule

// The rules, whose formulas are in package vec.
const (
	Bellman   = vec.Bellman
	Bernstein = vec.Bernstein
	Extended  = vec.Extended
)

// plan holds the values of a [Model]'s places. A state that it does not cover has the highest.
type plan struct {
	// values has rows of width places. After the three that are named below, there is one for 0, 1, ...
	// steps left, up to lastLeft, where they settle. Without episodes that is 0.
	values          []float64
	width, lastLeft int
	// mostCells is as many values as the rows could come to hold.
	mostCells int
	// query asks for the present state's Q. Its model is the one to solve.
	query sparse.Query
}

const (
	// gains is what one more step would add to the last row.
	gains = iota
	// corrections is what to add to any row, and corrected is the last row with that added.
	corrections
	corrected
	noneLeft
)

// goal says how far a model is to be solved.
type goal struct {
	// horizon is 0 for the best long-run average.
	horizon int
	// MostGain is the most that one more step could add to a value.
	MostGain, tolerance float64
}

// longestLookahead bounds the sweeps for a long-run average, which need not settle.
const longestLookahead = 2000

// start makes all values 0.
func (p *plan) start(m *Model) {
	p.width, p.lastLeft = sparse.FirstState+m.met, 0
	p.resize(noneLeft + 1)
	clear(p.values)
}

// induce repeats V(s) ← max Q(s, a) for each step left, until all values gain alike. Further sweeps
// would then change no choice, unless values are falling and an episode could be ended to stop that.
func (p *plan) induce(m *Model, s *sweeper, g goal) (sweeps int) {
	p.start(m)
	for settled := false; !settled && p.lastLeft < g.horizon-1; p.lastLeft++ {
		p.resize(noneLeft + p.lastLeft + 2)
		ahead, next := p.row(noneLeft+p.lastLeft), p.row(noneLeft+p.lastLeft+1)
		gained := s.rule.Sweep(p.query.Model, 0, m.met, next, ahead, s.q)
		next[sparse.Ended], next[sparse.Unknown] = 0, ahead[sparse.Unknown]+g.MostGain
		next[sparse.Best] = m.best(max(gained.Top, 0), next)
		settled = gained.Most-gained.Least <= g.tolerance && gained.Least >= -g.tolerance
	}
	batch.Sub(p.row(gains), p.row(noneLeft+p.lastLeft), p.row(noneLeft+max(p.lastLeft-1, 0)))
	copy(p.row(corrected), p.row(noneLeft+p.lastLeft))
	return p.lastLeft
}

// iterate is value iteration for the long-run average, until all values gain alike. They move half
// way each time, or they might cycle.
func (p *plan) iterate(m *Model, s *sweeper, g goal) (sweeps int) {
	const pace = 0.5
	p.start(m)
	values, gain := p.row(noneLeft), p.row(gains)
	s.findSpans(m)
	for settled := false; !settled && sweeps < longestLookahead; sweeps++ {
		gained, best := s.sweepSpans(p.query.Model, values), math.Inf(-1)
		for _, slot := range m.reach {
			place := sparse.FirstState + slot
			gain[place] = s.tops[place] - values[place]
			if values[place] += float64(pace * gain[place]); values[place] > best {
				best = values[place]
			}
		}
		values[sparse.Unknown] += float64(pace * g.MostGain)
		best = m.best(best, values)
		values[sparse.Best], gain[sparse.Best] = best, (best-values[sparse.Best])/pace
		settled = gained.Most-gained.Least <= g.tolerance
	}
	gain[sparse.Unknown] = g.MostGain
	for slot, reached := range m.reached {
		if !reached {
			values[sparse.FirstState+slot], gain[sparse.FirstState+slot] = values[sparse.Unknown], g.MostGain
		}
	}
	copy(p.row(corrected), values)
	return sweeps
}

// best is the value of the place Best in a row, given the highest of those that the survey found.
func (m *Model) best(highest float64, row []float64) float64 {
	if m.complete() {
		return highest
	}
	return row[sparse.Unknown]
}

// resize makes room for so many rows. It grows in few steps, to spare the garbage collector.
func (p *plan) resize(rows int) {
	cells := rows * p.width
	if cells > cap(p.values) {
		const least = 1 << 14
		p.values = append(make([]float64, 0, max(cells, min(max(2*cells, least), p.mostCells))), p.values...)
	}
	p.values = p.values[:cells]
}

func (p *plan) row(number int) []float64 { return p.values[number*p.width:][:p.width] }

// widen makes room for the states met, and some more.
func (p *plan) widen(m *Model) {
	old, rows := p.width, noneLeft+p.lastLeft+1
	p.width = sparse.FirstState + min(m.met+m.met/4, len(m.slots))
	p.resize(rows)
	for number := rows - 1; number >= 0; number-- {
		row := p.row(number)
		copy(row, p.values[number*old:][:old])
		batch.Fill(row[old:], row[sparse.Unknown])
	}
}

// lookAhead has the query take the values with so many steps left, or with lastLeft if that is less.
func (p *plan) lookAhead(slot, left int) {
	q := &p.query
	row := uint32((noneLeft + min(left, p.lastLeft)) * p.width)
	q.State, q.Row, q.Shift, q.Scale = slot, row, row, 0
}

// lookAheadCorrected has the query take the corrected values, also beyond the last row.
func (p *plan) lookAheadCorrected(slot, left int) {
	q := &p.query
	if q.State = slot; left <= p.lastLeft {
		q.Row, q.Shift, q.Scale = uint32((noneLeft+left)*p.width), uint32(corrections*p.width), 1
	} else {
		q.Row, q.Shift, q.Scale = uint32(corrected*p.width), uint32(gains*p.width), float64(left-p.lastLeft)
	}
}

// correct makes the query's state worth its answer, with so many steps left.
func (p *plan) correct(left int) {
	values, kept := p.values[sparse.FirstState+p.query.State:], min(left, p.lastLeft)
	correction := p.query.Top - (values[(noneLeft+kept)*p.width] + float64(float64(left-kept)*values[gains*p.width]))
	values[corrections*p.width], values[corrected*p.width] = correction, values[(noneLeft+p.lastLeft)*p.width]+correction
}
