package tournament

import (
	"slices"

	"github.com/armsrace/armsrace/draw"
)

// FinalSteps is how many of a run's last steps its final optimal share covers.
const FinalSteps = 100

// Score is how one agent did on a range of runs of one environment. Its figures for each run are
// the same to the last bit however the runs were batched.
type Score struct {
	Runs draw.Runs
	// Each [Metric] has an element per run, or none if the score lacks it.
	Regret            []float64
	MeanReward        []float64
	FinalOptimalShare []float64
	TotalReward       []float64
	SimpleRegret      []float64
	FoundBest         []float64
	// Pulls counts how often each action was taken, over all runs.
	Pulls []uint64
	Curve Curve
	// Untried is zero unless an outside player played under shuffled labels.
	Untried UntriedChoices
	// EnvFailure is how an [Executor] delivers the cause of an [envs.Failure]. The score then has only its Runs.
	EnvFailure string
}

// Append adds the score of the runs that come next. The zero Score takes any.
func (s *Score) Append(next *Score) {
	if s.Runs.Count == 0 {
		s.Runs.First = next.Runs.First
	}
	s.Runs.Count += next.Runs.Count
	for metric, list := range s.Figures() {
		*list = append(*list, next.Of(metric)...)
	}
	s.Pulls = addCounts(s.Pulls, next.Pulls)
	s.Curve.add(&next.Curve)
	s.Untried.add(next.Untried)
}

func addCounts(totals, counts []uint64) []uint64 {
	if totals == nil {
		return slices.Clone(counts)
	}
	for i, count := range counts {
		totals[i] += count
	}
	return totals
}

// ActionShares is the share of all steps that each action took.
func (s *Score) ActionShares() []float64 { return sharesOf(s.Pulls) }

func sharesOf(counts []uint64) []float64 {
	var total uint64
	for _, count := range counts {
		total += count
	}
	shares := make([]float64, len(counts))
	for i, count := range counts {
		shares[i] = float64(count) / float64(max(total, 1))
	}
	return shares
}

// Estimate is a mean over runs, with its standard error.
type Estimate struct {
	Mean   float64 `json:"mean"`
	Stderr float64 `json:"stderr"`
}

// Estimated sums up one figure per run. A single run has a standard error of 0, for want of any.
func Estimated(perRun []float64) Estimate {
	m := momentsOf(perRun)
	return Estimate{m.Mean(), m.stderr(m.Count)}
}
