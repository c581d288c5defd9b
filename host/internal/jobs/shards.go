package jobs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/host/internal/store"
	"github.com/armsrace/armsrace/tournament"
)

// pack groups shards, in order, into jobs. A job costs some milliseconds whatever it holds, so it
// has as many steps as leaves enough jobs to share out, within a bound on its scores' size.
func pack(t *tournament.Tournament, shards []tournament.Shard) (groups [][]tournament.Shard) {
	const enoughJobs, leastSteps, mostSteps, mostShards, mostRuns = 256, 1 << 22, 1 << 28, 32, 1 << 17
	var total int64
	for _, shard := range shards {
		total += t.Work(shard)
	}
	enough := min(max(total/enoughJobs, leastSteps), mostSteps)
	first, runs, steps := 0, 0, int64(0)
	for i, shard := range shards {
		runs, steps = runs+shard.Runs.Count, steps+t.Work(shard)
		if steps >= enough || runs >= mostRuns || i+1-first == mostShards || i+1 == len(shards) {
			groups = append(groups, shards[first:i+1])
			first, runs, steps = i+1, 0, 0
		}
	}
	return groups
}

// shardQueue is a queue with threads of its own, so a short race never waits for a long job to end.
// Within a queue, races are ranked by the most steps that they may have, the least first.
type shardQueue struct {
	prefix string
	ranks  [4]int64
}

var (
	shortQueue  = shardQueue{"short", [4]int64{1 << 21, 1 << 23, 1 << 25, 1 << 27}}
	longQueue   = shardQueue{"long", [4]int64{1 << 31, 1 << 35, 1 << 39, 1<<63 - 1}}
	shardQueues = []shardQueue{shortQueue, longQueue}
)

func (s shardQueue) name(engine string) string { return s.prefix + "-" + engine }

// route picks the queue and the priority for the jobs of a race with so many steps.
func route(engine string, steps int64) *river.InsertOpts {
	for _, queue := range shardQueues {
		for rank, most := range queue.ranks {
			if steps <= most {
				return &river.InsertOpts{Queue: queue.name(engine), Priority: rank + 1, UniqueOpts: once}
			}
		}
	}
	panic("the last rank takes any race")
}

// withQueueTimeout bounds a job's time in the short queue, since few steps may still be costly ones.
func (q *Queue) withQueueTimeout(ctx context.Context, queue string) (context.Context, context.CancelFunc) {
	if queue == shortQueue.name(q.config.Engine) {
		return context.WithTimeout(ctx, q.config.ShortTimeout)
	}
	return context.WithCancel(ctx)
}

// moveToLongQueue queues a job's work again as a long job, with that of the jobs that wait in its race.
func (q *Queue) moveToLongQueue(ctx context.Context, job *river.Job[shardsArgs]) error {
	ctx = context.WithoutCancel(ctx)
	return q.store.TransactLazily(ctx, func(tx *store.Tx) error {
		waiting, err := q.river.JobDeleteManyTx(ctx, tx.SQL, jobsOf(job.Args.Race).Queues(job.Queue).States(rivertype.JobStateAvailable))
		if err != nil {
			return err
		}
		moved := make([]river.InsertManyParams, 1+len(waiting.Jobs))
		for i, row := range append([]*rivertype.JobRow{job.JobRow}, waiting.Jobs...) {
			if moved[i], _, err = copyJob(row, longQueue.name(job.Args.Engine), 0); err != nil {
				return err
			}
		}
		_, err = q.river.InsertManyTx(ctx, tx.SQL, moved)
		return err
	})
}

// playShards plays a job's shards, unless they have been, and stores their scores.
func (q *Queue) playShards(ctx context.Context, job *river.Job[shardsArgs]) error {
	race, err := q.awaitRaceOf(ctx, job.Args.jobHeader)
	if err != nil {
		return err
	}
	if played, _ := q.store.PlayedJobs(ctx, job.Args.key(), 1); len(played) > 0 {
		return nil
	}
	t, done, err := q.build(ctx, race)
	defer done()
	if err != nil {
		return err
	}
	withinQuota, charge := q.timeQuotas.limit(ctx, race)
	defer charge()
	limited, cancel := q.withQueueTimeout(withinQuota, job.Queue)
	defer cancel()
	var scores bytes.Buffer
	encoder := gob.NewEncoder(&scores)
	for _, shard := range job.Args.Shards {
		score, err := t.PlayShard(limited, shard)
		// As in a local run, this voids only that environment's scores. A board needs them all.
		if failure, ok := errors.AsType[*envs.Failure](err); ok && !race.House && limited.Err() == nil {
			score, err = &tournament.Score{Runs: shard.Runs, EnvFailure: cmp.Or(failure.Cause.Error(), "no cause was given")}, nil
		}
		if err == nil {
			err = encoder.Encode(score)
		} else if spent, ok := errors.AsType[quotaSpentError](context.Cause(limited)); ok {
			return q.end(ctx, job.Args.failure(spent.Error()))
		} else if errors.Is(limited.Err(), context.DeadlineExceeded) {
			return retry(ctx, func() error { return q.moveToLongQueue(ctx, job) })
		}
		if err != nil {
			return err
		}
	}
	return retry(ctx, func() error { return q.store.AddScores(ctx, job.Args.key(), race.StartedAt, scores.Bytes()) })
}

// unpack delivers the scores that playShards wrote.
func unpack(scores []byte, shards []tournament.Shard, deliver func(tournament.Shard, *tournament.Score)) error {
	decoder := gob.NewDecoder(bytes.NewReader(scores))
	for _, shard := range shards {
		score := new(tournament.Score)
		if err := decoder.Decode(score); err != nil {
			return err
		} else if score.Runs != shard.Runs {
			return errors.New("a job's scores are of other runs than its shards")
		}
		deliver(shard, score)
	}
	return nil
}
