package tournament

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"

	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/spec"
)

// Options say how a tournament is run. None of them changes a figure.
type Options struct {
	// Threads is how many shards or players work at once. Zero means one for each core.
	Threads int
	Detail  Detail
	// Progress, if set, is kept up to date for another goroutine to read.
	Progress *Progress
	// Trace, if set, receives every step as CSV. One thread then plays, so that rows keep their order.
	Trace io.Writer
	// Executor, if set, plays the built-in agents' shards in place of this process's threads.
	Executor Executor
	// Checkpoint, if set, keeps finished work. What it already has is not played again.
	Checkpoint Checkpoint
	// Earlier, if set, is a result of some of the same agents on some of the same environments, under the
	// same plan otherwise and in the same Detail. Its scores are taken over by their labels, and left unchanged.
	Earlier *Result
}

// ErrNoAgent refuses a tournament in which nobody would play.
var ErrNoAgent = spec.Errorf("there is no agent to play: name one, such as thompson")

// Run plays the tournament. The failure of an outside player, or of an environment, is part of the result, not an error.
func (t *Tournament) Run(ctx context.Context, options Options) (*Result, error) {
	if len(t.Agents) == 0 && t.Plan.Hosting == nil {
		return nil, ErrNoAgent
	}
	if options.Trace != nil && options.Executor != nil {
		return nil, spec.Errorf("a trace can be written only where the tournament is played")
	}
	if options.Trace != nil && options.Checkpoint != nil {
		return nil, spec.Errorf("a trace needs every step to be played, so it cannot go with a checkpoint")
	}
	r := &runner{Tournament: t, Options: options}
	if r.Threads <= 0 {
		r.Threads = runtime.GOMAXPROCS(0)
	}
	if r.Trace == nil {
		return r.run(ctx)
	}
	r.Threads, r.trace = 1, newTrace(r.Trace, t.Envs)
	result, err := r.run(ctx)
	if failure := r.trace.flush(); failure != nil {
		return nil, failure
	}
	return result, err
}

// runner is one call of Run.
type runner struct {
	*Tournament
	Options
	trace    *trace
	result   *Result
	failures envFailures
}

func (r *runner) run(ctx context.Context) (*Result, error) {
	looks := r.Plan.looks(len(r.Agents) * len(r.Envs))
	r.result = r.emptyResult(len(looks))
	r.failUnstartedEnvs()
	kept, extensible := r.keepEarlier()
	if kept > 0 && !slices.Contains(looks, kept) {
		return nil, spec.Errorf("the earlier result has %s, and this tournament cannot stop at that number", words.Counted(kept, "run"))
	}
	played := 0
	for look, runs := range looks {
		if look > 0 && played >= kept { // Until then, the new entries are catching up.
			if !extensible || r.result.Rank().Decided {
				break
			}
			r.dropFailed()
		}
		if err := r.play(ctx, r.entrySums(draw.Runs{First: played, Count: runs - played})); err != nil {
			return nil, err
		}
		played = runs
	}
	if err := r.rescoreWinners(ctx, draw.Runs{First: wholeBlocks(played), Count: played}); err != nil {
		return nil, err
	}
	return r.result, nil
}

func (t *Tournament) emptyResult(looks int) *Result {
	result := &Result{Plan: t.Plan, Files: t.Files, Looks: looks}
	for e := range t.Envs {
		env := &t.Envs[e]
		entries := make([]Entry, len(t.Agents))
		for i, agent := range t.Agents {
			entries[i] = Entry{Label: agent.Label, Spec: agent.Spec, Sweep: agent.Sweep, Version: agent.Version, Description: t.Describe(e, i)}
		}
		result.Envs = append(result.Envs, EnvResult{
			Label: env.Label, Spec: env.Spec, Sweep: env.Sweep, Info: env.Info, Version: env.Version, Objective: env.RanksBy(),
			Caveats: t.caveatsOn(env), Readings: env.Readings, Entries: entries,
		})
	}
	return result
}

// entrySums has every agent that has not failed play the runs on every environment, unless it has.
func (r *runner) entrySums(runs draw.Runs) []*entrySum {
	lacks := func(score *Score) bool { return score == nil || score.Runs.Count <= runs.First }
	var entries []*entrySum
	for e := range r.result.Envs {
		env := &r.result.Envs[e]
		for a := range env.Entries {
			if entry := &env.Entries[a]; entry.Failure == "" && lacks(entry.Score) {
				entries = append(entries, newEntrySum(Shard{Env: e, Agent: a, Runs: runs, Detail: r.Detail}, &entry.Score))
			}
		}
		if r.hasBaseline() && env.Failure == "" && lacks(env.Baseline) {
			entries = append(entries, newEntrySum(Shard{Env: e, Agent: Baseline, Runs: runs}, &env.Baseline))
		}
	}
	return entries
}

func (t *Tournament) hasBaseline() bool { return len(t.Envs) > 1 || t.Plan.Hosting != nil }

// play does the entries. Outside players go first, since a person may be waiting to see them start.
func (r *runner) play(ctx context.Context, entries []*entrySum) error {
	defer r.voidFailedEnvs()
	var builtIn []*entrySum
	var players []int
	byPlayer := map[int][]*entrySum{}
	for _, entry := range entries {
		outside := r.entrant(entry.Agent).Player != nil
		if entry.Chunk, entry.shardRuns = MaxAssignmentRuns, MaxAssignmentRuns; !outside {
			entry.Chunk, entry.shardRuns = cut(entry.Runs.Count, r.Envs[entry.Env].Description)
		}
		if r.attachCheckpoint(entry); !entry.unfinished() {
			continue
		}
		r.Progress.expect(r.Work(Shard{Env: entry.Env, Runs: draw.Runs{Count: entry.end() - entry.next}}))
		if !outside {
			builtIn = append(builtIn, entry)
		} else if byPlayer[entry.Agent] = append(byPlayer[entry.Agent], entry); len(byPlayer[entry.Agent]) == 1 {
			players = append(players, entry.Agent)
		}
	}
	err := inParallel(ctx, r.Threads, len(players), func(ctx context.Context, i int) error {
		r.playOutside(ctx, byPlayer[players[i]])
		return ctx.Err()
	})
	if err != nil || len(builtIn) == 0 {
		return err
	}
	return r.playBuiltIn(ctx, builtIn)
}

func (r *runner) playBuiltIn(ctx context.Context, entries []*entrySum) error {
	var shards []Shard
	entryOf := map[[2]int]*entrySum{}
	for _, entry := range entries {
		entry.recycle = r.Executor == nil
		shards = append(shards, entry.missing(r.Executor != nil)...)
		entryOf[[2]int{entry.Env, entry.Agent}] = entry
	}
	merge := func(shard Shard, score *Score) bool { return entryOf[[2]int{shard.Env, shard.Agent}].merge(score) }
	if r.Executor == nil {
		return inParallel(ctx, r.Threads, len(shards), func(ctx context.Context, i int) error {
			assignment, finish := r.watchedAssignment(shards[i])
			defer finish()
			if r.failures.of(shards[i].Env) != nil {
				return nil
			}
			score, err := r.entrant(shards[i].Agent).play(ctx, assignment)
			if err == nil {
				merge(shards[i], score)
			} else if _, envFailed := errors.AsType[*envs.Failure](err); envFailed {
				return ctx.Err()
			}
			return err
		})
	}
	err := r.Executor(ctx, shards, func(shard Shard, score *Score) {
		failed := score.EnvFailure != ""
		if failed {
			r.failures.add(shard.Env, &envs.Failure{Cause: errors.New(score.EnvFailure)})
		}
		if failed || merge(shard, score) {
			r.Progress.advance(r.Work(shard))
		}
	})
	if err == nil && len(r.stillToPlay(entries)) > 0 {
		return errors.New("the executor finished without delivering every shard")
	}
	return err
}
