// Package planning holds what the model-based agents share: experience, the model that is built from
// it, and its solution.
package planning

import (
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/armsrace/armsrace/agents/internal/setup"
	"github.com/armsrace/armsrace/agents/internal/tabular"
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/envs/mdp"
	"github.com/armsrace/armsrace/internal/scratch"
	"github.com/armsrace/armsrace/internal/vec"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// startingBudget is how many steps' budget a run has at its start, when plans are needed most.
const startingBudget = 5000

// Planner is what the model-based agents keep: each run's experience, model and plan.
type Planner struct {
	tabular.AsStates
	Runs []Run
	Goal goal
	Span float64
	// budget is 0 for no limit.
	budget float64
	// approximates lets backward induction stop early, as value iteration does.
	approximates bool

	sweeper

	// answers holds Q(s, ·) as [run][lane] once the queries are answered, and byLane holds it the other way.
	answers []float64
	queries []*sparse.Query
	asked   int
	byLane  *batch.Table
	// scores is byLane without the lanes that have no action.
	scores  *batch.Table
	indexes []uint32
	argmax  *batch.Argmax

	doublings []Doubling
}

type Run struct {
	// Index is its place in the batch.
	Index int
	// Steps counts those of the run, this one included, and Clock those that its episode has behind it.
	Steps, Clock int
	// Due is set from the end of an episode until the next plan.
	Due bool
	// spent counts the values worked out so far, and paidAt is the step from which the budget covers them.
	spent  float64
	paidAt int
	// episodes counts those that have ended.
	episodes int
	plan
	Model
}

// newPlanner takes the bytes that a run needs besides its model and its plan, and how many
// states those may come to cover.
func newPlanner(s setup.Setup, rule Rule, budget, states, moreBytes float64) (*Planner, error) {
	if s.Info.Bounds == nil {
		return nil, errors.New("it needs bounded rewards, and these have no bounds")
	}
	// A plan has a value for each state and step left.
	if err := s.CheckMemory(modelBytes(s.Info, states) + float64(8*states*float64(s.Info.Horizon)) + moreBytes); err != nil {
		return nil, err
	}
	p := &Planner{
		AsStates: tabular.NewAsStates(s.Runs.Count), Runs: make([]Run, s.Runs.Count), Goal: goal{horizon: s.Info.Horizon, MostGain: s.Info.Bounds.High},
		Span: s.UnitScale().Span, budget: budget, sweeper: sweeper{rule: rule}, argmax: s.Argmax(), queries: make([]*sparse.Query, s.Runs.Count),
		byLane: batch.NewTable(lanesOf(s.Info), s.Runs.Count, 0), answers: make([]float64, lanesOf(s.Info)*s.Runs.Count),
	}
	p.scores = &batch.Table{Cells: p.byLane.Cells[:s.Info.Actions*s.Runs.Count], Rows: s.Info.Actions, Runs: s.Runs.Count}
	if s.Info.Episodic() {
		p.Goal.MostGain = max(p.Goal.MostGain, 0) // An episode might end.
	}
	for run := range p.Runs {
		r := &p.Runs[run]
		*r = Run{Model: newModel(s.Info), Index: run, Due: true, paidAt: -startingBudget, plan: plan{mostCells: (sparse.FirstState + int(states)) * (noneLeft + max(s.Info.Horizon, 1))}}
		r.query = sparse.Query{Model: &r.beliefs, Values: &r.values, Out: run * r.lanes}
		p.indexes = append(p.indexes, uint32(run))
	}
	return p, nil
}

// NewFull plans over all states from the start, as the papers do, so a state is its own slot.
// Where that takes too much memory, it names the variant that plans only over the states met.
func NewFull(s setup.Setup, rule Rule, budget, moreBytes float64, variant string) (*Planner, error) {
	p, err := newPlanner(s, rule, budget, float64(s.Info.States), moreBytes)
	if err != nil {
		if s.Info.Bounds != nil {
			err = fmt.Errorf("%w; %s needs less", err, variant)
		}
		return nil, err
	}
	for run := range p.Runs {
		p.Runs[run].meetAll()
	}
	return p, nil
}

// Acting yields each run that must act, with its state. The loop's body calls [Planner.FollowPlan], or sets [Planner.Q].
func (p *Planner) Acting(now *envs.Observation) iter.Seq2[*Run, int] {
	return func(yield func(*Run, int) bool) {
		for run, state := range p.States(now) {
			if now.Active != nil && !now.Active[run] {
				continue
			}
			p.Runs[run].Steps++
			if !yield(&p.Runs[run], int(state)) {
				return
			}
		}
	}
}

// FollowPlan asks for the planned values of a state's actions. All runs are answered together.
func (p *Planner) FollowPlan(r *Run, slot int) {
	r.lookAhead(slot, p.StepsAfter(r))
	p.ask(r)
}

func (p *Planner) ask(r *Run) {
	// It is seldom another's, and a write might keep the garbage collector busy.
	if query := &p.queries[p.asked]; *query != &r.query {
		*query = &r.query
	}
	p.asked++
}

func (p *Planner) answer() {
	p.rule.Answer(p.answers, p.queries[:p.asked])
	p.asked = 0
}

// Q returns the run's Q(s, ·), with the values that were asked for.
func (p *Planner) Q(r *Run) []float64 {
	if p.asked > 0 {
		p.answer()
	}
	return p.answers[r.Index*r.lanes:][:r.Actions]
}

// TakeBest chooses argmax Q(s, a) in each run.
func (p *Planner) TakeBest(actions []uint32) {
	p.answer()
	(*vec.Table)(p.byLane).Pick(p.answers, p.indexes)
	p.argmax.Choose(actions, batch.Scores{Values: p.scores})
}

// Doubling is a pair of a run that has [Model.Doubled].
type Doubling struct{ Run, Pair int }

// Observe adds a step's outcomes to the counts, and returns those of their pairs that have doubled.
func (p *Planner) Observe(t *tabular.Transitions) []Doubling {
	runs := p.Runs
	given, states, actions, rewards, next, ends := t.Given, t.States[:len(runs)], t.Actions[:len(runs)], t.Rewards[:len(runs)], t.Next[:len(runs)], t.Ends[:len(runs)]
	p.doublings = p.doublings[:0]
	for run := range runs {
		if run < len(given) && !given[run] {
			continue
		}
		r := &runs[run]
		slot, nextSlot := int(r.slots[states[run]]), r.slots[next[run]]
		place := uint32(sparse.FirstState + nextSlot)
		if r.Clock++; slot|int(nextSlot) < 0 || ends[run] != envs.Continues {
			slot, place = r.slotFor(states[run]), r.placeAfter(next[run], ends[run])
			if ends[run] != envs.Continues {
				r.Due, r.Clock = true, 0
				r.episodes++
			}
		}
		pair := r.Pair(slot, int(actions[run]))
		record := &r.records[pair]
		record.add(rewards[run])
		block, _ := r.blockOf(pair)
		if column := columnIn(&block.To[0], place); block.End == 0 && block.To[0][column] == place {
			record.counts[0][column]++
		} else {
			r.count(pair, place)
		}
		if record.Visits >= 2*record.believed {
			p.doublings = append(p.doublings, Doubling{run, pair})
		}
	}
	return p.doublings
}

// Affords reports whether the budget has paid for all plans so far.
func (r *Run) Affords() bool { return r.Steps >= r.paidAt }

// Spend takes the number of values that a run has worked out.
func (p *Planner) Spend(r *Run, values int) {
	if r.spent += float64(values); p.budget > 0 {
		r.paidAt = int(min(math.Ceil(r.spent/p.budget), math.MaxInt/2)) - startingBudget
	}
}

// MayPlan reports whether the run is at the start of an episode, or has none, and is within its budget.
func (r *Run) MayPlan() bool { return (r.Clock == 0 || !r.Episodic) && r.Affords() }

// Solve makes a run's plan: by backward induction in episodes, and otherwise by value iteration to
// within 1/√t of the span of rewards, as in UCRL2.
func (p *Planner) Solve(r *Run) {
	const setUp = 8 // Building the model takes about as long as this many sweeps.
	g := p.Goal
	if !r.Episodic || p.approximates {
		g.tolerance = p.Span / math.Sqrt(float64(r.Steps)) / float64(max(g.horizon, 1))
	}
	var sweeps int
	if p.q = scratch.Resized(p.q, r.met*r.lanes); r.Episodic {
		sweeps = r.induce(&r.Model, &p.sweeper, g)
	} else {
		sweeps = r.iterate(&r.Model, &p.sweeper, g)
	}
	p.Spend(r, (setUp+sweeps)*len(r.reach)*r.Actions)
	r.Due = false
}

// StepsAfter is how many steps may follow this one in the run's episode, and 0 without episodes.
func (p *Planner) StepsAfter(r *Run) int { return max(p.Goal.horizon-r.Clock-1, 0) }

// PlansAndSweeps estimates how often a run plans, and how many sweeps a plan takes.
func PlansAndSweeps(info envs.Info) (plans, sweeps float64) {
	if info.Episodic() {
		return float64(info.Episodes), float64(info.Horizon)
	}
	const usualSweeps = 30
	return min(info.MostSteps(), info.Pairs()*math.Log2(2+info.MostSteps()/info.Pairs())), usualSweeps
}

// ComparedValues returns the Q(s, ·) of a run's last choice.
func (p *Planner) ComparedValues(run int) []float64 { return p.scores.Column(run) }

// ActionValues is nil, since a planner works them out only as it acts.
func (*Planner) ActionValues(_, _ int) []float64 { return nil }

// Objective is what plans are solved for.
func (p *Planner) Objective() mdp.Objective {
	return mdp.Objective{Discount: 1, Horizon: p.Goal.horizon, Average: p.Goal.horizon == 0}
}
