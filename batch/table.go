package batch

import (
	"slices"

	"github.com/armsrace/armsrace/internal/vec"
)

// Table holds a number for each row (an arm, say) in each run, laid out as [row][run].
//
// Methods that take one row per run skip a run whose row is out of range, and read 0 for it. A
// table of one run is a plain list, of which Get, Nudge and Average take any number of
// rows, none of them twice.
type Table struct {
	Cells      []float64
	Rows, Runs int
}

// NewTable returns a table with value in every cell. It needs at least one row and one run.
func NewTable(rows, runs int, value float64) *Table { return (*Table)(vec.NewTable(rows, runs, value)) }

func (t *Table) kernels() *vec.Table { return (*vec.Table)(t) }

// Row returns one row, with an element per run.
func (t *Table) Row(row int) []float64 { return t.kernels().Row(row) }

// At returns one cell.
func (t *Table) At(row, run int) *float64 { return t.kernels().At(row, run) }

// Column copies one run's cells.
func (t *Table) Column(run int) []float64 {
	column := make([]float64, t.Rows)
	for row := range column {
		column[row] = *t.At(row, run)
	}
	return column
}

// OneRun copies one run's cells as a table.
func (t *Table) OneRun(run int) *Table { return &Table{t.Column(run), t.Rows, 1} }

// Clone copies the table.
func (t *Table) Clone() *Table { return &Table{slices.Clone(t.Cells), t.Rows, t.Runs} }

// Get reads each run's cell in its row.
func (t *Table) Get(out []float64, rows []uint32) { t.kernels().Get(out, rows) }

// Set writes each run's cell in its row.
func (t *Table) Set(rows []uint32, values []float64) { t.kernels().Set(rows, values) }

// Add adds to each run's cell in its row.
func (t *Table) Add(rows []uint32, amounts []float64) { t.kernels().Add(rows, amounts) }

// Nudge moves each run's cell in its row by rate · (target − cell).
func (t *Table) Nudge(rows []uint32, targets []float64, rate float64) {
	t.kernels().Nudge(rows, targets, rate)
}

// Average takes a sample into each run's cell in its row, so that the cell is the mean of its n
// samples. It keeps n in counts, which are laid out as the cells are, and 1/√n in widths unless
// that is nil. What a cell first held counts as prior samples; if none, it may be infinite.
func (t *Table) Average(rows []uint32, samples []float64, counts []uint32, prior float64, widths *Table) {
	t.kernels().Average(rows, samples, counts, prior, widths.kernels())
}

// Gather fills each run's cells from a list that is laid out as [block][run][row], given the run's
// block there. With a block for each state, it reads Q(s, ·) from one line of the cache.
func (t *Table) Gather(from []float64, blocks []uint32) { t.kernels().Gather(from, blocks) }

// Tops finds each run's highest cell.
func (t *Table) Tops(tops []float64) { t.kernels().Tops(tops) }

// SubScaled takes factors[run] · other[row][run] from every cell.
func (t *Table) SubScaled(other *Table, factors []float64) {
	t.kernels().SubScaled(other.kernels(), factors)
}

// DivRuns divides each run's cells by its divisor.
func (t *Table) DivRuns(divisors []float64) {
	for row := range t.Rows {
		Div(t.Row(row), t.Row(row), divisors)
	}
}

// InverseSquares sets each cell to r², for r = 1 / (pole − from) with a pole per run, and sums
// each run's r² and r³.
func (t *Table) InverseSquares(from *Table, poles, squares, cubes []float64) {
	t.kernels().InverseSquares(from.kernels(), poles, squares, cubes)
}

// Softmax sets each run's cells to probabilities in proportion to exp(scale · preference).
// The scale is positive, and the preferences are finite.
func (t *Table) Softmax(preferences *Table, scale float64) {
	t.kernels().Softmax(preferences.kernels(), scale)
}

// Sample picks a row for each run, taking its cells as the probabilities of the rows.
func (t *Table) Sample(rows []uint32, uniforms []float64) { t.kernels().Sample(rows, uniforms) }
