package vec

import "math"

// Nudge moves each run's cell in its row by rate · (target − cell).
func (t *Table) Nudge(rows []uint32, targets []float64, rate float64) {
	rows, runs, apart := t.visit(rows)
	targets, cells := targets[:len(rows)], t.Cells
	switch {
	case !t.kernelsTake(rows):
	case t.Runs == 1:
		nudgeListSIMD(rows, &targets[0], &cells[0], rate)
		return
	default:
		nudgeSIMD(rows, &targets[0], &cells[0], rate)
		return
	}
	for run, row := range rows {
		if i := cell(row, run&apart, runs); i < uint(len(cells)) {
			cells[i] += float64((targets[run] - cells[i]) * rate)
		}
	}
}

// Average takes a sample into each run's cell in its row, so that the cell is the mean of its n
// samples. It keeps n in counts, which are laid out as the cells are, and 1/√n in widths unless
// that is nil. What a cell first held counts as prior samples; if none, it may be infinite.
func (t *Table) Average(rows []uint32, samples []float64, counts []uint32, prior float64, widths *Table) {
	rows, runs, apart := t.visit(rows)
	samples = samples[:len(rows)]
	cells, counts := t.Cells, counts[:len(t.Cells)]
	switch {
	case level == Portable || t.Runs == 1 && widths != nil:
	case t.Runs == 1:
		averageListSIMD(rows, t.Rows, samples, cells, &counts[0], prior)
		return
	case widths == nil:
		averageSIMD(rows, t.Rows, samples, cells, &counts[0], prior)
		return
	default:
		averageWidthsSIMD(rows, t.Rows, samples, cells, &counts[0], prior, widths.Cells[:len(cells)])
		return
	}
	for run, row := range rows {
		i := cell(row, run&apart, runs)
		if i >= uint(len(cells)) {
			continue
		}
		counts[i]++
		n, old := float64(counts[i])+prior, cells[i]
		rate := 1 / n
		if n == 1 {
			old = 0
		}
		cells[i] = math.FMA(samples[run]-old, rate, old)
		if widths != nil {
			widths.Cells[i] = math.Sqrt(rate)
		}
	}
}
