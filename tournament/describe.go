package tournament

import (
	"fmt"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/internal/words"
)

// Describe says what an agent plays on an environment, each given by its index. For an agent
// that no spec names, that is what the caller said.
func (t *Tournament) Describe(env, agent int) *agents.Description {
	if !t.Agents[agent].hasSpec() {
		return t.Agents[agent].Description
	}
	files := func(name string) ([]byte, error) { return t.Files[name], nil }
	// Prepare has built the spec, and checked that it fits.
	description, _ := agents.Describe(t.Agents[agent].Spec, files, t.Envs[env].Info)
	return description
}

func (e Entrant) hasSpec() bool { return e.Spec != "" && e.Algorithm != nil }

// Warnings names each agent that would take very long, and a faster one. Show them before play.
func (t *Tournament) Warnings() (warnings []string) {
	const hour, longHours = 3600, 0.5
	for _, env := range t.Envs {
		for _, agent := range t.Agents {
			if !agent.hasSpec() || agent.Absent {
				continue
			}
			seconds, faster := agent.Algorithm.SecondsPerRun(env.Info)
			if hours := seconds * float64(t.Plan.Runs) / hour; hours >= longHours {
				warnings = append(warnings, fmt.Sprintf(
					"%.80s on %.80s may take up to %.1f hours of one core for %s. The agent %s is far faster.",
					agent.Label, env.Label, hours, words.Counted(t.Plan.Runs, "run"), faster))
			}
		}
	}
	return warnings
}
