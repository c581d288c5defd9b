package pending

import "github.com/armsrace/armsrace/internal/scratch"

// Round has at most one outcome for each run. Its fields are those of agents.Feedback.
type Round struct {
	Given                      []bool
	Actions                    []uint32
	Rewards, Features, Chances []float64
}

// Rounds sorts outcomes into as few rounds as can hold them.
type Rounds struct {
	round    Round
	features int
	given    []bool
	chances  []float64
	// The rest is scratch for sorting.
	perRun, ends, order []int
}

// NewRounds is for a batch of so many runs, whose outcomes each have so many features.
func NewRounds(runs, features int) Rounds {
	r := Rounds{
		round: Round{Actions: make([]uint32, runs), Rewards: make([]float64, runs)}, features: features,
		given: make([]bool, runs), chances: make([]float64, runs), perRun: make([]int, runs),
	}
	if features > 0 {
		r.round.Features = make([]float64, runs*features)
	}
	return r
}

// Deliver gives each run its outcomes in the order of the list, one in each round.
func (r *Rounds) Deliver(outcomes []Outcome, features []float64, to func(*Round)) {
	r.sort(outcomes)
	start, size := 0, r.features
	for _, end := range r.ends {
		clear(r.given)
		for _, i := range r.order[start:end] {
			o := &outcomes[i]
			r.given[o.Run], r.round.Actions[o.Run], r.round.Rewards[o.Run], r.chances[o.Run] = true, o.Action, o.Reward, o.Chance
			if size > 0 {
				copy(r.round.Features[int(o.Run)*size:], features[i*size:][:size])
			}
		}
		r.round.Given, r.round.Chances = nil, nil
		if end-start < len(r.given) {
			r.round.Given = r.given
		}
		if outcomes[0].Chance > 0 {
			r.round.Chances = r.chances
		}
		to(&r.round)
		start = end
	}
}

// sort lists in order every run's first outcome, then the second ones, and so on. It leaves the end
// of each round in ends.
func (r *Rounds) sort(outcomes []Outcome) {
	clear(r.perRun)
	r.ends = r.ends[:0]
	for _, o := range outcomes {
		if r.perRun[o.Run] == len(r.ends) {
			r.ends = append(r.ends, 0)
		}
		r.ends[r.perRun[o.Run]]++
		r.perRun[o.Run]++
	}
	start := 0
	for round, size := range r.ends {
		r.ends[round], start = start, start+size
	}
	clear(r.perRun)
	r.order = scratch.Resized(r.order, len(outcomes))
	for i, o := range outcomes {
		next := &r.ends[r.perRun[o.Run]]
		r.order[*next] = i
		*next++
		r.perRun[o.Run]++
	}
}
