package agents

import (
	"slices"

	"github.com/armsrace/armsrace/agents/internal/planning"
	"github.com/armsrace/armsrace/agents/internal/tabular"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/spec"
)

// dynaQ is Q-learning that also learns from n imagined steps for each real one:
//
//	S, A  ← a state that it has acted in, and an action that it has taken there, each at random
//	R, S′ ← Model(S, A), which is what followed them last
//	Q(S, A) ← Q(S, A) + α (R + γ max Q(S′, a) − Q(S, A))
//
// Sutton (1990); Sutton and Barto (2018), section 8.2. A variant for random moves draws from all that
// followed: see [planning.Experience.Imagine].
type dynaQ struct {
	qLearning
	n, t     int
	models   []dynaModel
	imagined tabular.Transitions
	dice     *draw.Dice
}

func (d *dynaQ) Learn(f *Feedback) {
	t := d.Complete(f.transitions())
	d.learn(t)
	for run := range t.Each {
		d.models[run].Add(t, run)
	}
}

func (d *dynaQ) Act(now *envs.Observation, actions []uint32) {
	d.t++
	for run, model := range d.models {
		d.imagined.Given[run] = !model.Empty() && (now.Active == nil || now.Active[run])
	}
	for i := range d.n {
		uniforms := d.dice.RollAt(i, d.t)
		for run := range d.imagined.Each {
			d.models[run].Imagine(&d.imagined, run, uniforms[run])
		}
		d.learn(&d.imagined)
	}
	d.qLearning.Act(now, actions)
}

// dynaModel is what one run imagines steps from.
type dynaModel interface {
	Add(t *tabular.Transitions, run int)
	Empty() bool
	// Imagine writes into t an outcome for the run, picked by a uniform draw.
	Imagine(t *tabular.Transitions, run int, uniform float64)
}

// lastOutcomes is the book's model.
type lastOutcomes struct {
	// tried lists the outcomes of each state that was acted in, and places finds a state there, from 1.
	tried  [][]Outcome
	places []int32
}

func (m *lastOutcomes) Add(t *tabular.Transitions, run int) {
	last := Outcome{int(t.States[run]), int(t.Actions[run]), t.Rewards[run], int(t.Next[run]), t.Ends[run]}
	if m.places[last.State] == 0 {
		m.tried = append(m.tried, nil)
		m.places[last.State] = int32(len(m.tried))
	}
	tried := &m.tried[m.places[last.State]-1]
	if i := slices.IndexFunc(*tried, func(o Outcome) bool { return o.Action == last.Action }); i >= 0 {
		(*tried)[i] = last
	} else {
		*tried = append(*tried, last)
	}
}

func (m *lastOutcomes) Empty() bool { return len(m.tried) == 0 }

// Imagine picks the state by the draw, and the action by what is left of it.
func (m *lastOutcomes) Imagine(t *tabular.Transitions, run int, uniform float64) {
	scaled := float64(uniform * float64(len(m.tried)))
	tried := m.tried[int(scaled)]
	o := &tried[int((scaled-float64(int(scaled)))*float64(len(tried)))]
	t.States[run], t.Actions[run], t.Rewards[run], t.Next[run], t.Ends[run] = uint32(o.State), uint32(o.Action), o.Reward, uint32(o.Next), o.End
}

// DynaQ imagines this many steps for each real one, from each pair's last outcome or from all of them.
func DynaQ(planningSteps int, allOutcomes bool, td TD) Algorithm {
	start := temporalAgent(td, 1, func(s Setup, t *temporal) Agent {
		models := make([]dynaModel, s.Runs.Count)
		for run := range models {
			if allOutcomes {
				models[run] = new(planning.NewExperience(s.internal()))
			} else {
				models[run] = &lastOutcomes{places: make([]int32, s.Info.States)}
			}
		}
		return &dynaQ{qLearning: qLearning{t}, n: planningSteps, models: models, imagined: tabular.NewTransitions(s.Runs.Count), dice: s.Dice(draw.Rewards)}
	})
	return func(s Setup) (Agent, error) {
		if err := s.CheckMemory(planning.ExperienceBytes(s.Info, planning.StatesMet(s.Info)) + tabular.ActionValuesBytes(s.Info, 1)); err != nil {
			return nil, err
		}
		return start(s)
	}
}

func init() {
	Catalog.Register(spec.Entry[Algorithm]{
		Name:   "dyna_q",
		Doc:    "Q-learning that also rehearses what it has seen, between real steps.",
		Source: "Sutton (1990); " + suttonBarto + ", section 8.2",
		Params: append(slices.Clip(tdParams),
			spec.Integer("planning", "imagined steps for each real one").Default("5").Between(0, 10_000),
			spec.Text("model", "which outcomes of a state and action it imagines: the last, as published, or all, which suits random moves").
				OneOf("last", "all").Default(`"last"`)),
		Build: func(a *spec.Args) (Algorithm, error) {
			return DynaQ(a.Int("planning"), a.Text("model") == "all", tdOf(a)), nil
		},
	})
}
