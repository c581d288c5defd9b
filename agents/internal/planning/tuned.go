package planning

import (
	"math"
	"slices"

	"github.com/armsrace/armsrace/agents/internal/setup"
	"github.com/armsrace/armsrace/agents/internal/tabular"
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// Variant is what sets one tuned planner apart from another.
type Variant interface {
	// Believe sets the beliefs about some pairs from what was seen of them.
	Believe(r *Run, pairs []int)
}

// Tuned runs the tuned variants. It plans only over the states met, when an episode starts
// and when some pair's visits have doubled, as far as its budget allows.
//
// While a plan waits, the last one stays in force. The pairs that doubled are believed anew, and each
// step corrects the present state's value by its Bellman error: real-time dynamic programming, as in
// Efroni, Merlis, Ghavamzadeh and Mannor (2019). That error is 0 where nothing has changed, so what
// was solved stays solved.
type Tuned struct {
	*Planner
	variant      Variant
	replansByAge bool

	news []news
}

// news is what a run has learnt since its last plan.
type news struct {
	// doubled lists the pairs to believe anew. stale is set once the plan is not of the model.
	doubled []int
	stale   bool
	// quietUntil is the first step at which a plan could be made, unless there is news or an episode starts.
	quietUntil int
	// met counts the slots whose pairs have been listed as doubled once.
	met int
	// plannedAt is the step of the last plan, and lasted is how long the one before it did.
	plannedAt, lasted int
}

// Act implements agents.Agent.
func (p *Tuned) Act(now *envs.Observation, actions []uint32) {
	planner, runs := p.Planner, p.Runs
	states, active, allNews := p.States(now)[:len(runs)], now.Active, p.news[:len(runs)]
	for run := range runs {
		r, n := &runs[run], &allNews[run]
		if run < len(active) && !active[run] {
			n.stale = false
			continue
		}
		slot := int(r.slots[states[run]])
		if r.Steps++; r.Steps >= n.quietUntil || r.Clock == 0 || uint(slot) >= uint(n.met) || !r.Episodic && !n.stale && !r.reaches(slot) {
			slot = p.review(r, n, states[run])
		}
		if planner.ask(r); n.stale {
			r.lookAheadCorrected(slot, planner.StepsAfter(r))
		} else {
			r.lookAhead(slot, planner.StepsAfter(r))
		}
	}
	p.TakeBest(actions)
	for run := range runs {
		if r := &runs[run]; allNews[run].stale && (r.Clock > 0 || !r.Episodic) { // A plan has no row for an episode's first step.
			r.correct(planner.StepsAfter(r) + 1)
		}
	}
}

// review makes a plan if it should, or else takes in the news. It returns the present state's slot.
func (p *Tuned) review(r *Run, n *news, state uint32) (slot int) {
	slot = r.slotFor(state)
	n.meet(r)
	n.stale = n.stale || len(n.doubled) > 0 || !r.reaches(slot)
	if r.Steps >= p.nextPlan(r, n, r.Due && r.Clock == 0) {
		p.replan(r, n, slot)
	} else if len(n.doubled) > 0 {
		p.variant.Believe(r, n.doubled)
	}
	n.doubled, n.quietUntil = n.doubled[:0], p.nextPlan(r, n, false)
	return slot
}

// Update takes in the outcomes of a step.
func (p *Tuned) Update(outcomes *tabular.Transitions) {
	for _, d := range p.Observe(outcomes) {
		if n := &p.news[d.Run]; !slices.Contains(n.doubled, d.Pair) {
			n.doubled, n.quietUntil = append(n.doubled, d.Pair), 0
		}
	}
}

// meet makes room for the states that are new.
func (n *news) meet(r *Run) {
	for ; n.met < r.met; n.met++ {
		for action := range r.Actions {
			if pair := r.Pair(n.met, action); !r.Doubled(pair) { // Or else it is listed already.
				n.doubled = append(n.doubled, pair)
			}
		}
	}
	if r.width > 0 && r.width < sparse.FirstState+r.met {
		r.widen(&r.Model)
	}
}

// nextPlan is the step from which a plan is to be made. It keeps half of the startingBudget for
// plans that have news to take in.
func (p *Tuned) nextPlan(r *Run, n *news, episodeStarts bool) int {
	switch {
	case n.stale:
		return r.paidAt
	case episodeStarts:
		return r.paidAt + startingBudget/2
	case p.replansByAge:
		return max(r.paidAt+startingBudget/2, n.plannedAt+n.lasted+1)
	}
	return math.MaxInt
}

func (p *Tuned) replan(r *Run, n *news, slot int) {
	r.FewestVisits = r.visitFloor()
	r.survey(slot)
	p.variant.Believe(r, r.pairs)
	p.Solve(r)
	n.stale, n.lasted, n.plannedAt = false, r.Steps-n.plannedAt, r.Steps
}

// visitFloor is the N below which a pair counts as untried. It grows without end, so that a few
// unlucky outcomes cannot bury an action for good. It is 2 ln(k / SAL) after k episodes of L steps,
// since a retry may cost a whole episode. Without episodes, S steps stand for one.
func (r *Run) visitFloor() float64 {
	states, t := float64(len(r.slots)), float64(r.Steps)
	episodes := t / states
	if r.Episodic {
		episodes = float64(r.episodes + 1)
	}
	return 2 * batch.LogOf(episodes/states/float64(r.Actions)/(t/episodes))
}

// NewTuned calls start once the problem is known to fit. With replansByAge, a problem without
// episodes also gets a new plan once the present one has lasted longer than the one before.
func NewTuned(s setup.Setup, rule Rule, budget float64, replansByAge bool, start func() Variant) (*Tuned, error) {
	p, err := newPlanner(s, rule, budget, StatesMet(s.Info), 0)
	if err != nil {
		return nil, err
	}
	p.approximates = true
	for run := range p.Runs {
		p.Runs[run].beliefs.MostReward = s.Info.Bounds.High
	}
	return &Tuned{
		Planner: p, variant: start(), replansByAge: replansByAge && !s.Info.Episodic(), news: make([]news, s.Runs.Count),
	}, nil
}
