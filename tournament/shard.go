package tournament

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"golang.org/x/sync/errgroup"
)

// Baseline is the agent of a [Shard] that `random` plays to measure environments by.
const Baseline = -1

// Shard is a range of runs of one built-in agent on one environment. The plan alone decides the
// shards, so a result is the same to the last bit wherever and in whatever order they are played.
type Shard struct {
	// Env and Agent are indexes into the tournament's lists.
	Env, Agent int
	Runs       draw.Runs
	Detail     Detail
	// Chunk is how many of its runs are scored together. Threads share a shard out by chunks.
	// The tag is the key that stored jobs have.
	Chunk int `json:"Slice"`
}

// Executor has each shard played by [Tournament.PlayShard], here or elsewhere, and delivers its
// score. It may deliver concurrently, in any order and more than once. A score is held until those
// of all earlier runs have come, so shards should be started in the order given.
type Executor func(ctx context.Context, shards []Shard, deliver func(Shard, *Score)) error

// PlayShard plays one shard. Any tournament that was prepared from the same plan can.
func (t *Tournament) PlayShard(ctx context.Context, shard Shard) (*Score, error) {
	if shard.Env < 0 || shard.Env >= len(t.Envs) || shard.Agent < Baseline || shard.Agent >= len(t.Agents) ||
		t.entrant(shard.Agent).Algorithm == nil || shard.Runs.First < 0 || shard.Runs.Count < 1 || shard.Chunk < 1 {
		return nil, fmt.Errorf("shard %+v is not of this tournament", shard)
	}
	whole, assignment := new(Score), t.assignment(shard)
	for assignment.Runs = range shard.Runs.Split(shard.Chunk) {
		chunk, err := t.entrant(shard.Agent).play(ctx, assignment)
		if err != nil {
			return nil, err
		}
		whole.Append(chunk)
		spentScores.Put(chunk)
	}
	return whole, nil
}

func (t *Tournament) entrant(agent int) *Entrant {
	if agent == Baseline {
		return &t.baseline
	}
	return &t.Agents[agent]
}

func (t *Tournament) assignment(shard Shard) Assignment {
	assignment := t.Assign(shard.Env, shard.Runs)
	assignment.Detail = shard.Detail
	return assignment
}

// play has a built-in agent do an assignment, one block at a time so that its tables stay in cache.
func (e *Entrant) play(ctx context.Context, assignment Assignment) (_ *Score, err error) {
	scorer := new(Scorer)
	defer func() {
		// No caller can recover a panic on a thread of ours, and it would end a whole server.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			_ = scorer.Close() // The panic is the cause to report.
		}
		if err != nil {
			err = fmt.Errorf("%s on %s: %w", e.Label, assignment.Env.Label, err)
		}
	}()
	score, _ := spentScores.Get().(*Score)
	score.restart(assignment.Runs.First, assignment.Env.Info, assignment.detail())
	memory, _ := spentMemory.Get().(*batch.Memory)
	key := assignment.Seed.AgentKey(e.Label)
	for block := range assignment.Runs.Split(e.lockstep(assignment.Env.Description)) {
		var agent agents.Agent
		memory.Reuse(func() {
			agent, err = e.Algorithm(agents.Setup{Info: assignment.Env.Info, Runs: block, Key: key, Memory: memory})
			scorer = assignment.openAfter(score, block, memory)
		})
		if err == nil {
			err = Play(ctx, scorer, agent, block.Count)
		}
		if err == nil {
			scorer.appendBatch(score)
		}
		if err := cmp.Or(err, scorer.Close()); err != nil {
			return nil, err
		}
	}
	spentMemory.Put(memory)
	return score, nil
}

// lockstep is fewer runs than usual where that keeps the agent's regressions or plans in the CPU's last cache.
func (e *Entrant) lockstep(description envs.Description) int {
	const cache, oneVector = 8 << 20, 8
	info, runs := description.Info, lockstep(description)
	if info.Features == 0 && info.States <= 1 || description.Batch > 0 {
		return runs
	}
	bytes, fewest := e.Algorithm.BytesPerRun(info), oneVector
	switch {
	case info.Features == 0 && bytes < cache/4: // A step reads little of a plan, and its calls cost more than misses.
		fewest = Block / 4
	case info.Features >= 16*info.Actions: // The matrices dwarf the arms' estimates, which are worked out across runs.
		fewest = 1
	}
	for runs > fewest && float64(runs)*bytes > cache {
		runs /= 2
	}
	return runs
}

// cut sizes the chunks and the shards of so many runs. There are enough chunks to keep many threads
// busy to the end. A shard has enough of them to be worth sending its curve, and is short enough to
// play again if its worker is lost.
func cut(runs int, description envs.Description) (chunk, shard int) {
	const enoughChunks, mostSteps, enoughSteps = 128, 1 << 26, 1 << 23
	info, unit := description.Info, wholeBlocks(lockstep(description))
	chunk = unit * max(1, min(runs/unit/enoughChunks, mostSteps/unit/longestRun(info)))
	return chunk, chunk * max(1, min(enoughSteps/longestRun(info), MaxAssignmentRuns)/chunk)
}

// longestRun is the most steps that a run can take.
func longestRun(info envs.Info) int { return max(1, info.Steps, info.Episodes*info.Horizon) }

// inParallel calls do for 0 to count-1, in about that order, and stops at the first error.
func inParallel(ctx context.Context, threads, count int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(threads, count) {
		group.Go(func() error {
			for i := int(taken.Add(1)); i <= count; i = int(taken.Add(1)) {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(ctx, i-1); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
