package vec

import "math"

// Table holds a number for each row (an arm, say) in each run, laid out as [row][run].
//
// Methods that take one row per run skip a run whose row is out of range, and read 0 for it. A
// table of one run is a plain list, of which Get, Nudge and Average take any number of
// rows, none of them twice.
type Table struct {
	Cells      []float64
	Rows, Runs int
}

// Skip is a row that no table has.
const Skip = 1<<31 - 1

// NewTable returns a table with value in every cell. It has at least one row and one run.
func NewTable(rows, runs int, value float64) *Table {
	t := &Table{make([]float64, rows*runs), rows, runs}
	Fill(t.Cells, value)
	return t
}

// Row returns one row, with an element per run.
func (t *Table) Row(row int) []float64 { return t.Cells[row*t.Runs:][:t.Runs] }

// At returns one cell.
func (t *Table) At(row, run int) *float64 { return &t.Cells[row*t.Runs+run] }

// Get reads each run's cell in its row.
func (t *Table) Get(out []float64, rows []uint32) {
	rows, runs, apart := t.visit(rows)
	out, cells := out[:len(rows)], t.Cells
	switch {
	case !t.kernelsTake(rows):
	case t.Runs == 1:
		getListSIMD(rows, &out[0], &cells[0])
		return
	default:
		getSIMD(rows, &out[0], &cells[0])
		return
	}
	for run, row := range rows {
		if i := cell(row, run&apart, runs); i < uint(len(cells)) {
			out[run] = cells[i]
		} else {
			out[run] = 0
		}
	}
}

// kernelsTake reports whether there are kernels and enough rows for them, and none is to be skipped.
func (t *Table) kernelsTake(rows []uint32) bool {
	const fewest = 16
	return level > Portable && len(rows) >= fewest && len(t.Cells) >= t.Rows*t.Runs && AllBelow(rows, uint32(t.Rows))
}

// visit returns the rows to visit, and a mask that turns a row's position into its run.
func (t *Table) visit(rows []uint32) (_ []uint32, runs, apart int) {
	if t.Runs == 1 {
		return rows, 1, 0
	}
	return rows[:t.Runs], t.Runs, -1
}

// Gather fills each run's cells from a list that is laid out as [block][run][row], given the run's
// block there. That keeps the cells that a run reads together in one line of the cache.
func (t *Table) Gather(from []float64, blocks []uint32) {
	blocks = blocks[:t.Runs]
	size := len(t.Cells[:t.Rows*t.Runs])
	if level > Portable && AllBelow(blocks, uint32(len(from)/size)) {
		gatherSIMD(blocks, &t.Cells[0], &from[0], t.Rows)
		return
	}
	for run, block := range blocks {
		for row, value := range from[int(block)*size+run*t.Rows:][:t.Rows] {
			t.Cells[row*t.Runs+run] = value
		}
	}
}

// BlockTops finds each run's highest cell among those that [Table.Gather] would read.
func BlockTops(tops, from []float64, blocks []uint32, rows int) {
	blocks = blocks[:len(tops)]
	size := rows * len(tops)
	if level > Portable && AllBelow(blocks, uint32(len(from)/size)) {
		blockTopsSIMD(blocks, &tops[0], &from[0], rows)
		return
	}
	for run, block := range blocks {
		tops[run] = math.Inf(-1)
		for _, value := range from[int(block)*size+run*rows:][:rows] {
			tops[run] = greater(value, tops[run])
		}
	}
}

// Set writes each run's cell in its row.
func (t *Table) Set(rows []uint32, values []float64) {
	rows, values = rows[:t.Runs], values[:t.Runs]
	cells := t.Cells
	for run, row := range rows {
		if i := cell(row, run, len(rows)); i < uint(len(cells)) {
			cells[i] = values[run]
		}
	}
}

// Add adds to each run's cell in its row.
func (t *Table) Add(rows []uint32, amounts []float64) {
	rows, amounts = rows[:t.Runs], amounts[:t.Runs]
	cells := t.Cells
	for run, row := range rows {
		if i := cell(row, run, len(rows)); i < uint(len(cells)) {
			cells[i] += amounts[run]
		}
	}
}

// SubScaled takes factors[run] · other[row][run] from every cell.
func (t *Table) SubScaled(other *Table, factors []float64) {
	factors = factors[:t.Runs]
	if level > Portable {
		subScaledSIMD(factors, t.Cells, other.Cells[:len(t.Cells)])
		return
	}
	for row := range t.Rows {
		cells, others := t.Row(row), other.Row(row)
		for run, factor := range factors {
			cells[run] = math.FMA(-factor, others[run], cells[run])
		}
	}
}

func cell(row uint32, run, runs int) uint { return uint(row)*uint(runs) + uint(run) }
