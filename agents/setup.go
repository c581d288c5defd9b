package agents

import (
	"fmt"

	"github.com/armsrace/armsrace/agents/internal/setup"
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
)

// Setup is all that an agent is told before it starts. Its methods make the parts of a fast agent.
// Parts that are made for the same [draw.Purpose] draw the same numbers.
type Setup struct {
	Info envs.Info
	Runs draw.Runs
	// Key is the source of the agent's own randomness: see [draw.Seed.AgentKey].
	Key *draw.Key
	// Memory holds the agent's tables until the batch ends. It may be nil. A tournament sets it only
	// for the agents that its plan names.
	Memory *batch.Memory

	// declared is nil unless the agent is started only to be asked about itself.
	declared *declarations
}

// internal is the Setup as the packages beneath this one take it.
func (s Setup) internal() setup.Setup {
	return setup.Setup{Methods: s, Info: s.Info, Runs: s.Runs, Key: s.Key}
}

// Shape is that of a table with a row for each action.
func (s Setup) Shape() batch.Shape {
	return batch.Shape{Rows: s.Info.Actions, Runs: s.Runs.Count, Memory: s.Memory}
}

// Table returns an [action][run] table with value in every cell.
func (s Setup) Table(value float64) *batch.Table { return s.Shape().Table(value) }

// PerRun returns a zero for each run.
func (s Setup) PerRun() []float64 { return s.Shape().PerRun() }

// UnitScale maps the problem's rewards, which must have bounds, onto [0, 1].
func (s Setup) UnitScale() batch.UnitScale {
	return batch.NewUnitScale(s.Info.Bounds.Low, s.Info.Bounds.High)
}

// Luck returns the agent's own draws for a purpose.
func (s Setup) Luck(purpose draw.Purpose) *draw.Luck { return draw.NewLuck(s.Key, purpose, s.Runs) }

// Dice returns the agent's own uniform numbers for a purpose.
func (s Setup) Dice(purpose draw.Purpose) *draw.Dice { return draw.NewDice(s.Luck(purpose), s.Memory) }

// Estimates starts each action's estimate at q0. An alpha of 0 takes sample averages.
func (s Setup) Estimates(q0, alpha float64) *batch.Estimates {
	s.DeclareDefault("alpha", "1 / N")
	return batch.NewEstimates(s.Shape(), q0, alpha)
}

// Averages returns sample averages that keep 1/√N too, and count q0 as n0 rewards.
func (s Setup) Averages(q0, n0 float64) *batch.Estimates { return batch.NewAverages(s.Shape(), q0, n0) }

// Argmax breaks ties by draws for [draw.Ties].
func (s Setup) Argmax() *batch.Argmax { return batch.NewArgmax(s.Shape(), s.Dice(draw.Ties)) }

// Opening tries every arm of some sample averages once, by draws for [draw.Opening].
func (s Setup) Opening(averages *batch.Estimates) *batch.Opening {
	return batch.NewOpening(s.Shape(), s.Dice(draw.Opening), averages)
}

// Exploration takes a random action with chance epsilon, by draws for [draw.Choices]. Epsilon is
// multiplied by decay after each step, unless decay is 0.
func (s Setup) Exploration(epsilon, decay float64) *batch.Exploration {
	return batch.NewExploration(s.Shape(), draw.NewPairedDice(s.Luck(draw.Choices), s.Memory), epsilon, decay)
}

// Boltzmann chooses by softmax, by draws for [draw.Choices].
func (s Setup) Boltzmann() *batch.Boltzmann {
	return batch.NewBoltzmann(s.Shape(), s.Dice(draw.Choices))
}

// Default returns a parameter's value or, if that is 0, its default for this problem, which
// [Describe] then reports.
func (s Setup) Default(name string, value, fallback float64) float64 {
	if value != 0 {
		return value
	}
	s.DeclareDefault(name, fallback)
	return fallback
}

// DeclareDefault tells [Describe] what stands in for a parameter if the spec leaves it out: a
// float64, or a rule as a string.
func (s Setup) DeclareDefault(name string, value any) {
	if s.declared != nil {
		s.declared.defaults[name] = value
	}
}

// DeclareMemory adds to what each run may come to need, by which a server admits a race. What the
// agent takes from the Setup's methods or its Memory is counted already.
func (s Setup) DeclareMemory(bytesPerRun float64) {
	if s.declared != nil {
		s.declared.bytesPerRun += bytesPerRun
	}
}

// The limits of [Setup.CheckMemory].
const (
	maxBytesPerRun   = 128 << 20
	maxBytesPerBatch = 4 << 30
)

// CheckMemory is [Setup.DeclareMemory], but refuses tables that would be too large. Call it before
// they are made.
func (s Setup) CheckMemory(bytesPerRun float64) error {
	s.DeclareMemory(bytesPerRun)
	switch {
	case bytesPerRun > maxBytesPerRun:
		return fmt.Errorf("its tables for %d states and %d actions would take %.0f MiB a run, and the limit is %d MiB",
			s.Info.States, s.Info.Actions, bytesPerRun/(1<<20), maxBytesPerRun>>20)
	case bytesPerRun*float64(s.Runs.Count) > maxBytesPerBatch:
		return fmt.Errorf("its tables for %d runs at once would take more than %d GiB: play at most %d",
			s.Runs.Count, maxBytesPerBatch>>30, int(maxBytesPerBatch/bytesPerRun))
	}
	return nil
}

// DeclareTime says how long a run of a slow agent may take, and names a faster agent, so that a
// tournament can warn before it starts.
func (s Setup) DeclareTime(nanosecondsPerRun float64, faster string) {
	if s.declared != nil {
		s.declared.secondsPerRun, s.declared.faster = nanosecondsPerRun/1e9, faster
	}
}
