package agents

import "github.com/armsrace/armsrace/agents/internal/planning"

// tunedAgent plays any of the tuned variants.
type tunedAgent struct{ *planning.Tuned }

func (a tunedAgent) Learn(f *Feedback) { a.Update(a.Complete(f.transitions())) }

// tunedPlanning is the Algorithm of a variant: see [planning.NewTuned].
func tunedPlanning(rule planning.Rule, budget float64, replansByAge bool, start func(Setup) planning.Variant) Algorithm {
	return func(s Setup) (Agent, error) {
		p, err := planning.NewTuned(s.internal(), rule, budget, replansByAge, func() planning.Variant { return start(s) })
		if err != nil {
			return nil, err
		}
		return tunedAgent{p}, nil
	}
}
