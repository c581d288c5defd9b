package hosting

import (
	"time"

	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/server"
	"github.com/armsrace/armsrace/spec"
)

// Even on a local network, a step needs about so long on average, and now and then so long.
const (
	leastMeanStep   = 500 * time.Microsecond
	leastStepBudget = 10 * time.Millisecond
)

// roundTrips bounds the steps that an attempt sends. An episode takes from one step to its horizon.
func (b *builtTournament) roundTrips() (fewest, most int) {
	for _, env := range b.Envs {
		size := server.SessionRuns(env.Description)
		sessions := (b.Plan.Runs + size - 1) / size
		fewest += sessions * (env.Info.Steps + env.Info.Episodes)
		most += sessions * (env.Info.Steps + env.Info.Episodes*env.Info.Horizon)
	}
	return fewest, most
}

// timePerStep is the mean time that a step may take, if an attempt is sure to keep within its budgets.
func (b *builtTournament) timePerStep() time.Duration {
	_, most := b.roundTrips()
	mean := b.budget.Total / time.Duration(most)
	if b.budget.Step > 0 {
		return min(mean, b.budget.Step)
	}
	return mean
}

// checkBudgets refuses budgets that no entrant could keep.
func (b *builtTournament) checkBudgets() error {
	steps, _ := b.roundTrips()
	switch mean := b.budget.Total / time.Duration(steps); {
	case b.budget.Step > 0 && b.budget.Step < leastStepBudget:
		return server.InField("step_budget", spec.Errorf("step_budget is %v, which no network could meet at every step: give %v or more, or leave it out", b.budget.Step, leastStepBudget))
	case mean < leastMeanStep:
		return server.InField("total_budget", spec.Errorf("total_budget is %v for %s, so %v for each, which no network could meet: give %v or more, or shorten the runs",
			b.budget.Total, words.Counted(steps, "step"), mean, time.Duration(steps)*leastMeanStep))
	}
	return nil
}
