package mdp

import "github.com/armsrace/armsrace/envs"

// StepOrRestart implements [envs.Restarter].
func (e *env) StepOrRestart(actions []uint32, restart []bool) (*envs.Step, error) {
	everyone := e.playing
	acting, leaving := make([]int, 0, len(everyone)), []int(nil)
	for _, run := range everyone {
		if restart[run] {
			leaving, e.isPlaying[run] = append(leaving, run), false
		} else {
			acting = append(acting, run)
		}
	}
	e.playing = acting
	step, err := e.Step(actions)
	e.playing = everyone
	for _, run := range leaving {
		e.isPlaying[run] = true
	}
	if err != nil {
		return nil, err
	}
	for _, run := range leaving {
		e.episodes[run]++
		step.Rewards[run] = 0
	}
	e.start(leaving)
	for _, run := range leaving {
		step.Next[run] = step.States[run]
	}
	return step, nil
}
