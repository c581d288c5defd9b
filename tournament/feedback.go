package tournament

import (
	"slices"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/pending"
	"github.com/armsrace/armsrace/internal/scratch"
)

// reporter turns the steps of a batch into an agent's feedback.
type reporter interface {
	// remember keeps what the actions were chosen from, since their step overwrites it.
	remember(now *envs.Observation, actions []uint32)
	// report has the agent learn all that a step tells.
	report(step *envs.Step)
}

func newReporter(info envs.Info, agent agents.Agent, runs int) reporter {
	switch {
	case info.OnlySuccesses:
		return &conversionReporter{info: info, agent: agent, recent: make([]agents.Feedback, info.Window+1)}
	case info.Late:
		return &lateReporter{agent: agent, rounds: pending.NewRounds(runs, info.Features), chances: map[uint32]*keptChances{}}
	}
	return &promptReporter{info: info, agent: agent, feedback: agents.Feedback{Features: newFeatures(info, runs)}}
}

func newFeatures(info envs.Info, runs int) []float64 {
	if info.Features == 0 {
		return nil
	}
	return make([]float64, runs*info.Features)
}

func chancesOf(agent agents.Agent, actions []uint32) []float64 {
	if randomised, ok := agent.(agents.Randomised); ok {
		return randomised.Chances(actions)
	}
	return nil
}

// promptReporter is for rewards that come with their step.
type promptReporter struct {
	info     envs.Info
	agent    agents.Agent
	feedback agents.Feedback
}

func (r *promptReporter) remember(now *envs.Observation, actions []uint32) {
	f := &r.feedback
	f.Actions, f.States, f.Given = actions, f.States[:0], f.Given[:0]
	if now.States != nil || now.Active != nil { // A bandit has neither, and its steps are short.
		f.States, f.Given = append(f.States, now.States...), append(f.Given, now.Active...)
	}
	if f.Features != nil {
		r.info.ChosenFeatures(f.Features, now, actions)
	}
}

func (r *promptReporter) report(step *envs.Step) {
	f := &r.feedback
	f.Rewards, f.Next, f.Ends = step.Rewards, step.Next, step.Ends
	r.agent.Learn(f)
}

// lateReporter hands each reward over as it arrives, with its own action and features.
type lateReporter struct {
	agent    agents.Agent
	arrived  []pending.Outcome
	rounds   pending.Rounds
	feedback agents.Feedback
	taken    uint32
	// chances holds those of each step that has rewards still to come.
	chances map[uint32]*keptChances
}

type keptChances struct {
	ofRun   []float64
	awaited int
}

func (r *lateReporter) remember(_ *envs.Observation, actions []uint32) {
	if chances := chancesOf(r.agent, actions); chances != nil {
		r.chances[r.taken] = &keptChances{slices.Clone(chances), len(actions)}
	}
	r.taken++
}

func (r *lateReporter) report(step *envs.Step) {
	late := &step.Late
	r.arrived = scratch.Resized(r.arrived, len(late.Runs))
	for i, run := range late.Runs {
		o := &r.arrived[i]
		o.Run, o.Action, o.Reward, o.Chance = run, late.Actions[i], late.Rewards[i], 0
		if len(r.chances) == 0 {
			continue
		}
		if kept := r.chances[late.Steps[i]]; kept != nil {
			o.Chance = kept.ofRun[run]
			if kept.awaited--; kept.awaited == 0 {
				delete(r.chances, late.Steps[i])
			}
		}
	}
	r.rounds.Deliver(r.arrived, late.Features, func(round *pending.Round) {
		r.feedback = agents.Feedback{Given: round.Given, Actions: round.Actions, Rewards: round.Rewards, Features: round.Features, Chances: round.Chances}
		r.agent.Learn(&r.feedback)
	})
}

// conversionReporter reports a step once its window has closed, when silence means failure. To hand
// successes over sooner would flatter the arms that were pulled last.
type conversionReporter struct {
	info  envs.Info
	agent agents.Agent
	taken int
	// recent holds the feedback of step t at t modulo its length.
	recent []agents.Feedback
}

func (r *conversionReporter) of(step int) *agents.Feedback { return &r.recent[step%len(r.recent)] }

func (r *conversionReporter) remember(now *envs.Observation, actions []uint32) {
	f := r.of(r.taken)
	if f.Rewards == nil {
		f.Rewards, f.Features = make([]float64, len(actions)), newFeatures(r.info, len(actions))
	}
	clear(f.Rewards)
	f.Actions, f.Chances = append(f.Actions[:0], actions...), append(f.Chances[:0], chancesOf(r.agent, actions)...)
	r.info.ChosenFeatures(f.Features, now, actions)
	r.taken++
}

func (r *conversionReporter) report(step *envs.Step) {
	for i, run := range step.Late.Runs {
		r.of(int(step.Late.Steps[i])).Rewards[run] = step.Late.Rewards[i]
	}
	if r.taken > r.info.Window {
		r.agent.Learn(r.of(r.taken))
	}
}
