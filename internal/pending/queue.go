// Package pending holds late feedback until it is due.
package pending

// Queue keeps outcomes, each with its features, until the step at which they are due.
type Queue struct {
	byStep map[int]*list
	// open is the list of step openDue, which was used last. taken is the list that Take returned
	// last, and spare holds emptied ones.
	open, taken *list
	openDue     int
	spare       []*list
	rounds      Rounds
}

type list struct {
	outcomes []Outcome
	features []float64
}

// Outcome is what followed one action. Its Chance is 0 unless the agent is agents.Randomised.
type Outcome struct {
	Run, Step, Action uint32
	Reward, Chance    float64
}

// BytesPerOutcome is the memory of one that waits, without its features.
const BytesPerOutcome = 32

// NewQueue is for a batch of so many runs, whose outcomes each have so many features.
func NewQueue(runs, features int) *Queue {
	return &Queue{byStep: map[int]*list{}, rounds: NewRounds(runs, features)}
}

// Add holds an outcome until a step.
func (q *Queue) Add(due int, o Outcome, features []float64) {
	if q.open == nil || q.openDue != due {
		if q.open, q.openDue = q.byStep[due], due; q.open == nil {
			if last := len(q.spare) - 1; last >= 0 {
				q.open, q.spare = q.spare[last], q.spare[:last]
			} else {
				q.open = new(list)
			}
			q.byStep[due] = q.open
		}
	}
	l := q.open
	if l.outcomes = append(l.outcomes, o); len(features) > 0 {
		l.features = append(l.features, features...)
	}
}

// Take removes what is due at a step, in the order in which it was added. That is valid until the next Take.
func (q *Queue) Take(step int) (outcomes []Outcome, features []float64) {
	if l := q.taken; l != nil {
		l.outcomes, l.features, q.spare = l.outcomes[:0], l.features[:0], append(q.spare, l)
	}
	if q.taken = q.byStep[step]; q.taken == nil {
		return nil, nil
	}
	delete(q.byStep, step)
	q.open = nil
	return q.taken.outcomes, q.taken.features
}

// Deliver hands over what is due at a step, as [Rounds.Deliver] does.
func (q *Queue) Deliver(step int, to func(*Round)) {
	if outcomes, features := q.Take(step); len(outcomes) > 0 {
		q.rounds.Deliver(outcomes, features, to)
	}
}
