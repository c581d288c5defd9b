package mdp

// ActionValues implements [envs.ValueTruth].
func (t truth) ActionValues(values []float64, run int) {
	e := t.of
	if e.failure != nil {
		clear(values)
		return
	}
	table, first := e.tables[run], e.step.States[run]*uint32(e.info.Actions)
	if !e.info.Episodic() {
		// These gaps hold only the reward of one step, so they do not put actions in order.
		for action := range values {
			values[action] = float64(oneIf(table.best[int(first)+action]))
		}
		return
	}
	row := min(e.movers.Deadlines[run]-e.movers.Clock-e.rowLength(), table.LastRow)
	for action := range values {
		values[action] = -table.Gaps[int(row+first)+action]
	}
}
