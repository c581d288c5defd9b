package server

import (
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

// MaxRuns is the most runs in one session.
const MaxRuns = tournament.MaxAssignmentRuns

// Estimates of memory, in bytes.
const (
	// sessionOverhead covers a session's own structures, its curve and its stream.
	sessionOverhead = 80 << 10
	// keptPerRun covers the last step, its messages and the score, which outlive the environment.
	keptPerRun = 128
	// stepCopies counts those of the last step's features and late rewards: its own, its message and its bytes.
	stepCopies = 3
	// modelPerCell covers a problem's share for each state and action.
	modelPerCell = 64
	// agentPerCell covers a typical agent's tables for each run, state and action.
	agentPerCell = 16
	// comfortableSize is what a session and its agent should take together, given the choice.
	comfortableSize = 32 << 20
)

// Limits on the features and late rewards of one step, in bytes. The first keeps every response, and
// every page of a history, under the 4 MiB that gRPC clients accept by default.
const (
	comfortableStep = 1 << 20
	largestStep     = 32 << 20
)

// stepBytesPerRun is the size of a run's features and late rewards in a step.
func stepBytesPerRun(description envs.Description) int {
	const late = 20 // A run, a step, an action and a reward.
	info := description.Info
	return 8*info.FeaturesPerRun() + description.MostLate*(late+8*info.Features)
}

// SessionRuns is a good number of runs for each session of a larger experiment. It is a whole number
// of blocks, unless a step of one block would be too large.
func SessionRuns(description envs.Description) int {
	info, step := description.Info, stepBytesPerRun(description)
	perRun := description.BytesPerRun + envs.ShuffleBytesPerRun(info) + keptPerRun + agentPerCell*info.Actions*info.States
	runs := min(max(comfortableSize/perRun, tournament.Block), comfortableStep/max(step, 1), MaxRuns)
	if runs < tournament.Block {
		return max(runs, 1)
	}
	return runs - runs%tournament.Block
}

// checkStepSize refuses a batch whose steps no message could carry.
func checkStepSize(batch tournament.Assignment) error {
	if most := max(largestStep/max(stepBytesPerRun(batch.Env.Description), 1), 1); batch.Runs.Count > most {
		return spec.Errorf("runs is %d: a step of this environment is so large that a session holds up to %d, so open several, each with its own first_run",
			batch.Runs.Count, most)
	}
	return nil
}

// memoryNeeded estimates what the session takes, which is less once it is over.
func (s *session) memoryNeeded() int64 {
	env, runs := s.batch.Env, int64(s.batch.Runs.Count)
	kept := sessionOverhead + runs*(keptPerRun+stepCopies*int64(stepBytesPerRun(env.Description))) + modelPerCell*int64(env.Info.Actions*env.Info.States)
	if s.problem != nil {
		kept += s.problem.bytes
	}
	perRun := int64(env.BytesPerRun)
	if s.batch.Shuffle {
		perRun += int64(envs.ShuffleBytesPerRun(env.Info))
	}
	if s.replay.Load() != nil {
		kept += runs * perRun
	}
	if s.over.Load() {
		return kept
	}
	return kept + runs*perRun
}
