package vec

// Softmax sets each run's cells to probabilities in proportion to exp(scale · preference).
// The scale is positive, and the preferences are finite.
func (t *Table) Softmax(preferences *Table, scale float64) {
	cells, from := t.Cells, preferences.Cells[:len(t.Cells)]
	if level > Portable {
		softmaxSIMD(t.Row(0), cells, from, scale)
		return
	}
	for run := range t.Runs {
		top, total := from[run], 0.0
		for i := run; i < len(from); i += t.Runs {
			top = greater(from[i], top)
		}
		for i := run; i < len(from); i += t.Runs {
			cells[i] = ExpOf(float64((from[i] - top) * scale))
			total += cells[i]
		}
		share := 1 / total
		for i := run; i < len(cells); i += t.Runs {
			cells[i] *= share
		}
	}
}

// Sample picks a row for each run, taking its cells as the probabilities of the rows.
func (t *Table) Sample(rows []uint32, uniforms []float64) {
	rows, uniforms = rows[:t.Runs], uniforms[:t.Runs]
	cells := t.Cells[:len(t.Cells)-t.Runs] // The last row takes whatever is left.
	if level > Portable && t.Rows > 1 {
		sampleSIMD(rows, uniforms, cells)
		return
	}
	for run, u := range uniforms {
		row := uint32(0)
		for i := run; i < len(cells); i += t.Runs {
			u -= cells[i]
			row += OneIf(u >= 0)
		}
		rows[run] = row
	}
}
