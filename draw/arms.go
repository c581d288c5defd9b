package draw

import (
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/internal/vec"
)

// Arms is the state of a bandit in a batch of runs, which [Luck.AtPull] advances. The cells of its
// slices may be changed, but not the slices themselves.
type Arms struct {
	Means *batch.Table
	// Best holds each run's highest mean, and is for the caller to keep up. Pulls is laid out as Means is.
	Best  []float64
	Pulls []uint32
	// Chosen and Gaps describe each run's last pull: the arm's mean, and how far that is below the best.
	Chosen, Gaps []float64

	kernel vec.Arms
}

// NewArms returns arms with means of 0, one for each row, that have not been pulled.
func NewArms(shape batch.Shape) *Arms {
	a := &Arms{
		Means: shape.Table(0), Best: shape.PerRun(), Pulls: shape.Memory.Counts(shape.Rows * shape.Runs),
		Chosen: shape.PerRun(), Gaps: shape.PerRun(),
	}
	a.kernel = vec.Arms{
		Means: (*vec.Table)(a.Means), Best: a.Best, Pulls: a.Pulls, Chosen: a.Chosen, Gaps: a.Gaps, Numbers: shape.Memory.Counts(shape.Runs),
	}
	return a
}

// UniformAtVisit points each run at its slot and at its earlier visits there, which it puts in counts.
// It draws, and counts this visit. The visits are laid out as [slot][run], and must have every slot.
func (l *Luck) UniformAtVisit(uniforms []float64, slots, counts, visits []uint32) {
	l.AtEach(slots, counts).next().CountAndDraw(uniforms[:l.Len()], visits)
}

// AtPull pulls an arm in each run, and points the run at that arm and the number of the pull. It
// puts in uniforms what a first call of [Luck.Uniform] will draw. The actions must be in range.
func (l *Luck) AtPull(uniforms []float64, actions []uint32, arms *Arms) *Luck {
	l.AtEach(actions, arms.kernel.Numbers).next().Pull(uniforms, &arms.kernel)
	l.draws = 0
	return l
}
