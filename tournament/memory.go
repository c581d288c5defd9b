package tournament

import (
	"cmp"
	"runtime"
	"unsafe"

	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/spec"
)

const (
	// agentBytesPerCell is the least that an agent keeps for each state and action.
	agentBytesPerCell = 16
	// spareBytes is for the runtime, and for garbage that is yet to be collected.
	spareBytes = 128 << 20
)

// Memory estimates the bytes that it takes to play and rank the tournament in this process, with
// all the runs that until_decided may add. It leaves out what outside agents take.
func (t *Tournament) Memory(options Options) int64 {
	runs, threads := int64(t.MostRuns()), int64(cmp.Or(options.Threads, runtime.GOMAXPROCS(0)))
	scores, sweeps := int64(len(t.Agents)), map[string]bool{}
	if t.hasBaseline() {
		scores++
	}
	for _, agent := range t.Agents {
		if agent.Player != nil {
			scores++ // A player holds its own scores until it has played them all.
		}
		if agent.Sweep != nil {
			sweeps[agent.Sweep.Of] = true
		}
	}
	scores += int64(len(sweeps))
	var kept, scoreBytesPerRun int64
	for _, env := range t.Envs {
		points, actions := int64(min(max(env.Info.Steps, env.Info.Episodes), MaxPoints)), int64(env.Info.Actions)
		sums := points*int64(unsafe.Sizeof(Point{})) + 8*actions
		if options.Detail.SharesOverTime && actions <= MaxCurveActions {
			sums += 8 * points * actions
		}
		figures := 8 * int64(len(env.Metrics()))
		kept, scoreBytesPerRun = kept+scores*(runs*figures+sums), max(scoreBytesPerRun, figures)
	}
	// One more score stands for the copies that growing, ranking and drawing make, one at a time.
	blocks := min(threads, scores*int64(len(t.Envs))*int64(wholeBlocks(int(runs))/Block))
	return kept + runs*scoreBytesPerRun + blocks*t.BlockBytes() + spareBytes
}

// BlockBytes estimates what one thread holds while it plays: the runs that it plays at once, of the
// heaviest pair of an agent and an environment.
func (t *Tournament) BlockBytes() (most int64) {
	for _, env := range t.Envs {
		for _, agent := range t.Agents {
			bytes, runs := agentBytesPerCell*int64(env.Info.Actions)*int64(env.Info.States), lockstep(env.Description)
			if agent.Player == nil {
				bytes, runs = max(bytes, int64(agent.Algorithm.BytesPerRun(env.Info))), agent.lockstep(env.Description)
			}
			most = max(most, (int64(env.BytesPerRun)+bytes)*int64(min(runs, t.MostRuns())))
		}
	}
	return most
}

// CheckMemory returns a [*spec.Error] if the tournament needs more than the bytes available.
func (t *Tournament) CheckMemory(options Options, available int64) error {
	needed := t.Memory(options)
	if needed <= available {
		return nil
	}
	advice := "lower the runs, or play fewer agents or environments at a time"
	if options.Threads = 1; t.Memory(options) <= available {
		advice = "play on fewer threads"
	} else if t.Plan.UntilDecided {
		advice = "lower max_runs, or play fewer agents or environments at a time"
	}
	return spec.Errorf("%s of %s on %s need about %d MB of memory, and %d MB are available: %s",
		words.Counted(t.MostRuns(), "run"), words.Counted(len(t.Agents), "agent"), words.Counted(len(t.Envs), "environment"), needed/1e6, max(available, 0)/1e6, advice)
}
