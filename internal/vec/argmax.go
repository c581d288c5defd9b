package vec

import (
	"math"

	"github.com/armsrace/armsrace/internal/vec/series"
)

// Scores is Values + Scale · Bonus, cell by cell, without being stored. Bonus may be nil.
type Scores struct {
	Values *Table
	Scale  float64
	Bonus  *Table
}

func (s *Scores) at(i int) float64 {
	if s.Bonus == nil {
		return s.Values.Cells[i]
	}
	return math.FMA(s.Bonus.Cells[i], s.Scale, s.Values.Cells[i])
}

// Argmax finds each run's highest score and the last row that has it. It reports whether any run
// may have a tie, which [Scores.BreakTies] then settles exactly. A NaN never wins.
func (s *Scores) Argmax(rows []uint32, tops []float64) (tied bool) {
	cells, runs := s.Values.Cells, s.Values.Runs
	rows, tops = rows[:runs], tops[:runs]
	switch {
	case s.Values.Rows > 1<<series.RowBits: // The kernels have no room for the row.
	case level > Portable && s.Bonus == nil:
		return argmaxSIMD(rows, tops, cells)
	case level > Portable:
		return argmaxBonusSIMD(rows, tops, cells, s.Bonus.Cells[:len(cells)], s.Scale)
	}
	for run := range rows {
		top, beaten, best := math.Inf(-1), math.Inf(-1), uint32(0)
		for i, row := run, uint32(0); i < len(cells); i, row = i+runs, row+1 {
			if score := s.at(i); score >= top {
				top, beaten, best = greater(score, top), top, row
			}
		}
		// Adding 0 turns −0 into 0, so that it does not matter which of the two a level kept.
		rows[run], tops[run], tied = best, top+0, tied || beaten == top
	}
	return tied
}

// ClearLeaders is a quicker Argmax that may give up. If it reports true, it has found each run's row
// with the highest score, and no run has a tie. It gives up unless every top score is positive and
// finite, and differs from the next within its first 20 bits. Only AVX2 gains by it, so the other
// levels always give up.
func (s *Scores) ClearLeaders(rows []uint32) (found bool) {
	const fewestRuns = 32
	cells, runs := s.Values.Cells, s.Values.Runs
	switch {
	case level != AVX2 || runs < fewestRuns:
		return false
	case s.Bonus == nil:
		return !unclearLeadersSIMD(rows[:runs], cells)
	}
	return !unclearLeadersBonusSIMD(rows[:runs], cells, s.Bonus.Cells[:len(cells)], s.Scale)
}

// BreakTies picks, of the n rows that reach a run's top score, number ⌊n · uniform⌋.
func (s *Scores) BreakTies(rows []uint32, tops, uniforms []float64) {
	cells, runs := s.Values.Cells, s.Values.Runs
	rows, tops, uniforms = rows[:runs], tops[:runs], uniforms[:runs]
	switch {
	case level > Portable && s.Bonus == nil:
		breakTiesSIMD(rows, s.Values.Rows, tops, uniforms, cells)
	case level > Portable:
		breakTiesBonusSIMD(rows, s.Values.Rows, tops, uniforms, cells, s.Bonus.Cells[:len(cells)], s.Scale)
	default:
		for run := range rows {
			rows[run] = s.breakTie(run, tops[run], uniforms[run])
		}
	}
}

func (s *Scores) breakTie(run int, top, uniform float64) (picked uint32) {
	cells, runs := len(s.Values.Cells), s.Values.Runs
	tied := 0
	for i := run; i < cells; i += runs {
		tied += int(OneIf(s.at(i) == top))
	}
	skip := int(float64(tied) * uniform)
	for i, row := run, uint32(0); i < cells && skip >= 0; i, row = i+runs, row+1 {
		if s.at(i) == top {
			picked, skip = row, skip-1
		}
	}
	return picked
}

// Tops finds each run's highest cell.
func (t *Table) Tops(tops []float64) {
	tops = tops[:t.Runs]
	if level > Portable {
		topsSIMD(tops, t.Cells)
		return
	}
	Fill(tops, math.Inf(-1))
	for row := range t.Rows {
		Max(tops, t.Row(row), tops)
	}
}

// Explore gives a run a uniformly random one of its choices where its uniform is below chance,
// and leaves its row alone elsewhere.
func Explore(rows []uint32, uniforms []float64, chance float64, choices int) {
	uniforms = uniforms[:len(rows)]
	stretch, last := float64(choices)/chance, float64(choices-1)
	if level > Portable {
		exploreSIMD(rows, uniforms, chance, stretch, last)
		return
	}
	for run, u := range uniforms {
		if u < chance {
			rows[run] = uint32(lesser(u*stretch, last))
		}
	}
}
