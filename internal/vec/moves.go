package vec

import "unsafe"

// Moves is an MDP and its solution, laid out for stepping: a step costs a few loads and no search.
type Moves[End ~uint8] struct {
	// Spans has the cells of each pair of a state and an action, and then those of the idle pair.
	Spans []Span
	Cells []AliasCell[End]
	// Gaps has a row of pairs for each number of steps left, and a spare element at the end. LastRow
	// is where the row for all greater numbers begins.
	Gaps    []float64
	LastRow uint32
}

// Span is a range of cells.
type Span struct {
	First int64
	Count float64
}

// AliasCell is a slot of an alias table: its own outcome and its alias. Where a span's cells lie side
// by side, each 1 wide, the alias takes over at Border.
type AliasCell[End ~uint8] struct {
	Border   float64
	Outcomes [2]Outcome[End]
}

// Outcome is what can follow an action.
type Outcome[End ~uint8] struct {
	Reward float64
	Next   uint32
	End    End
}

// Movers is a batch of runs that take a step. Its slices have an element for each.
type Movers[End ~uint8] struct {
	// Pairs and Uniforms decide the step. A run's deadline less Clock is where its row of gaps begins.
	Pairs, Deadlines []uint32
	Uniforms         []float64
	Clock            uint32
	// Idle is the pair of a run that takes no step. It gets a gap of 0, and keeps its Next.
	Idle uint32

	Rewards, Gaps []float64
	Next          []uint32
	Ends          []End

	scaled      []float64
	cells, gaps []uint32
}

// Pick returns the outcome of a span that a uniform draw from [0, 1) selects.
func (m *Moves[End]) Pick(span uint32, uniform float64) *Outcome[End] {
	s := m.Spans[span]
	scaled := uniform * s.Count
	c := &m.Cells[s.First+int64(scaled)]
	return &c.Outcomes[OneIf(scaled >= c.Border)]
}

// MoveOne takes the step of one run.
func (m *Moves[End]) MoveOne(b *Movers[End], run int) {
	pair := b.Pairs[run]
	outcome := m.Pick(pair, b.Uniforms[run])
	b.Rewards[run], b.Ends[run], b.Gaps[run] = outcome.Reward, outcome.End, 0
	if pair != b.Idle {
		b.Next[run], b.Gaps[run] = outcome.Next, m.Gaps[min(b.Deadlines[run]-b.Clock, m.LastRow)+pair]
	}
}

// MoveAll takes the step of every run. The pairs and the draws must be in range.
func (m *Moves[End]) MoveAll(b *Movers[End]) {
	n := len(b.Pairs)
	done := wholeVectors(n)
	if done > 0 {
		if b.scaled == nil {
			b.scaled, b.cells, b.gaps = make([]float64, n), make([]uint32, n), make([]uint32, n)
		}
		findCellsSIMD(b.Pairs[:done], &b.Uniforms[:n][0], &b.Deadlines[:n][0], bytesAt(&m.Spans[0]), &b.scaled[0], &b.cells[0], &b.gaps[0],
			b.Clock, m.LastRow)
		readCellsSIMD(b.Pairs[:done], &b.scaled[0], &b.cells[0], &b.gaps[0], bytesAt(&m.Cells[0]), &m.Gaps[0],
			&b.Rewards[:n][0], &b.Gaps[:n][0], &b.Next[:n][0], bytesAt(&b.Ends[:n][0]), uint64(b.Idle))
	}
	for run := done; run < n; run++ {
		m.MoveOne(b, run)
	}
}

func bytesAt[T any](p *T) *uint8 { return (*uint8)(unsafe.Pointer(p)) }
