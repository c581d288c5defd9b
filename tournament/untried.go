package tournament

import (
	"slices"

	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/vec"
)

// mostUntriedChoices bounds the choices that are counted in one run, each of which looks at every action.
const mostUntriedChoices = 16

// UntriedChoices sums up the steps in which an outside player, under shuffled labels, took an action
// for the first time in a run, and the actions that it had not tried were not all equally good.
type UntriedChoices struct {
	Count int `json:"count"`
	// Best counts those that took a best untried action, and BestByChance sums the chance of that.
	Best         int     `json:"best"`
	BestByChance float64 `json:"best_by_chance"`
	// Beaten sums the share of the other untried actions that were worse, with a tie as half.
	// Chance gives ½ each time.
	Beaten float64 `json:"beaten"`
}

func (u *UntriedChoices) add(more UntriedChoices) {
	u.Count += more.Count
	u.Best += more.Best
	u.BestByChance += more.BestByChance
	u.Beaten += more.Beaten
}

// record counts the choice of an action with this value out of the untried ones, itself among them.
func (u *UntriedChoices) record(chosen float64, untried []float64) {
	top := chosen
	for _, value := range untried { // In slices.Max each element would wait for the one before.
		if value > top {
			top = value
		}
	}
	var best, worse, equal uint32
	for _, value := range untried {
		best, worse, equal = best+vec.OneIf(value == top), worse+vec.OneIf(value < chosen), equal+vec.OneIf(value == chosen)
	}
	if int(best) < len(untried) {
		u.add(UntriedChoices{
			Count: 1, Best: int(vec.OneIf(chosen == top)), BestByChance: float64(best) / float64(len(untried)),
			Beaten: float64(2*worse+equal-1) / float64(2*(len(untried)-1)),
		})
	}
}

// untriedCounter is an Env that counts untried choices. It lies under the shuffle, which has checked
// the actions and given them their true labels.
type untriedCounter struct {
	envs.Env
	truth   envs.ValueTruth
	choices *UntriedChoices
	// tried is laid out as [run][action]. left holds how many choices each run has yet to make, and
	// open lists the runs that have any.
	tried  []bool
	left   []uint8
	open   []uint32
	values []float64
}

// countingUntried returns the scorer as an Env that also fills in [Score.Untried].
func countingUntried(s *Scorer) envs.Env {
	truth, valued := s.truth.(envs.ValueTruth)
	actions, runs := s.Info().Actions, s.runs.Count
	// An arm's own features tell of it before it is tried.
	if !valued || actions < 2 || s.Info().FeaturesPerArm {
		return s
	}
	c := &untriedCounter{
		Env: s, truth: truth, choices: &s.earlier.Untried, tried: make([]bool, runs*actions),
		left: slices.Repeat([]uint8{uint8(min(actions-1, mostUntriedChoices))}, runs),
		open: make([]uint32, runs), values: make([]float64, actions),
	}
	for run := range c.open {
		c.open[run] = uint32(run)
	}
	return c
}

func (c *untriedCounter) Step(actions []uint32) (*envs.Step, error) {
	tried, size, anyClosed := c.tried, len(c.values), false
	for _, run := range c.open {
		if !tried[int(run)*size+int(actions[run])] {
			c.choose(int(run), actions[run])
			anyClosed = anyClosed || c.left[run] == 0
		}
	}
	if anyClosed {
		c.open = slices.DeleteFunc(c.open, func(run uint32) bool { return c.left[run] == 0 })
	}
	return c.Env.Step(actions)
}

func (c *untriedCounter) choose(run int, action uint32) {
	if active := c.Observe().Active; active != nil && !active[run] {
		c.left[run] = 0
		return
	}
	c.truth.ActionValues(c.values, run)
	tried, chosen, untried := c.tried[run*len(c.values):], c.values[action], c.values[:0]
	for other, value := range c.values {
		if !tried[other] {
			untried = append(untried, value)
		}
	}
	c.choices.record(chosen, untried)
	tried[action] = true
	c.left[run]--
}
