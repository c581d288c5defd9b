package tournament

import (
	"context"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/envs"
)

// Block is the most runs that are played in lockstep in process. Shards are made of whole blocks.
const Block = 128

// lockstep is how many runs to play at once: enough to fill the vectors and to share the cost of
// each call, and few enough for their tables to stay in the CPU's cache. An environment may know better.
func lockstep(description envs.Description) int {
	info := description.Info
	switch cells := info.Actions * info.States; {
	case description.Batch > 0:
		return min(description.Batch, MaxAssignmentRuns)
	case info.Features > 0:
		return lockstepWithFeatures(info)
	case cells <= 20:
		return Block
	case cells <= 400 && info.States > 1 && !description.DrawnPerRun: // A step reads only one state's cells.
		return Block
	case cells <= 400:
		return Block / 2
	case cells <= 50_000:
		return Block / 4
	}
	return Block / 16
}

// lockstepWithFeatures allows for agents that keep weights and half a square matrix for each arm.
// A step reads only a few of the matrices, so a batch may well outgrow the cache.
func lockstepWithFeatures(info envs.Info) int {
	const cache, memory = 512 << 10, 256 << 20
	bytes := 4 * float64(info.Features) * float64(info.Features+5)
	if !info.FeaturesPerArm {
		bytes *= float64(info.Actions)
	}
	switch bytes += 32 * float64(info.FeaturesPerRun()); {
	case bytes*Block <= cache:
		return Block
	case bytes*Block/2 <= cache:
		return Block / 2
	case bytes <= cache/4:
		return Block / 4
	case bytes*Block/16 <= memory:
		return Block / 16
	}
	return 1
}

// Play lets an agent play a batch of runs to its end. It is the one loop for every pairing, local
// or remote.
func Play(ctx context.Context, env envs.Env, agent agents.Agent, runs int) error {
	actions, reporter := make([]uint32, runs), newReporter(env.Info(), agent, runs)
	fallible, _ := agent.(agents.Fallible)
	recaller, _ := env.(envs.Recaller)
	for now := env.Observe(); !now.Done; {
		if err := ctx.Err(); err != nil {
			return err
		}
		agent.Act(now, actions)
		if fallible != nil && fallible.Err() != nil {
			return fallible.Err()
		}
		if recaller != nil {
			if err := recaller.Recall(actions); err != nil {
				return err
			}
		}
		reporter.remember(now, actions)
		step, err := env.Step(actions)
		if err != nil {
			return err
		}
		reporter.report(step)
		now = &step.Observation
	}
	return nil
}
