package hosting

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/host/internal/store"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/tournament"
)

const mostNamedInACaveat = 5

// completion is the end of a forfeited attempt, as the agent `random` plays it: the rest of the
// forfeited session, and all the runs after it.
//
// Giving up gains nothing by it. The entrant could have played at random too, cannot foresee or
// choose the draws, and cannot skip one session to spend its time on the next.
type completion struct {
	parts []scoredPart
	// randomSteps counts the steps that random play took, over all runs.
	randomSteps uint64
}

// scoredPart is the score of some runs of one environment.
type scoredPart struct {
	env   int
	score *tournament.Score
}

// stepsOf yields the steps that an entrant took in a session. Each is valid until the next.
type stepsOf func(store.Session) iter.Seq2[[]uint32, error]

// completeForfeits gives a completion to each last attempt that is forfeited and has none yet.
func (cs *contestants) completeForfeits(ctx context.Context, detail tournament.Detail, steps stepsOf) error {
	if !cs.completesAtRandom() {
		return nil
	}
	if cs.completions == nil {
		cs.completions = map[int64]*completion{}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(runtime.GOMAXPROCS(0)/2, 1)) // The other cores are left to the entrants.
	for _, p := range cs.players {
		a := p.attempt()
		if progress, _ := cs.progress(a, cs.state.Closed()); progress == pb.Progress_PROGRESS_FORFEITED && cs.completionOf(a) == nil {
			end := &completion{}
			cs.completions[a.last().ID] = end
			group.Go(func() error { return end.play(ctx, cs.builtTournament, a, detail, steps) })
		}
	}
	return group.Wait()
}

// completionOf returns nil for an attempt that random play has not completed.
func (cs *contestants) completionOf(a attempt) *completion { return cs.completions[a.last().ID] }

func (end *completion) play(ctx context.Context, b *builtTournament, a attempt, detail tournament.Detail, steps stepsOf) (err error) {
	defer func() {
		// No caller can recover a panic on this goroutine, and it would end a whole server.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("completing an attempt: panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if last := a.last(); last.Forfeit != "" {
		if err := end.playSession(ctx, b, last, detail, steps(last)); err != nil {
			return err
		}
	}
	noSteps := func(func([]uint32, error) bool) {}
	for a.sessions = slices.Clone(a.sessions); ; {
		if _, left := b.remainder(a); left.Count == 0 {
			return nil
		}
		a.sessions = append(a.sessions, b.nextSession(a))
		if err := end.playSession(ctx, b, a.last(), detail, noSteps); err != nil {
			return err
		}
	}
}

// playSession replays the entrant's steps, and plays on at random. It draws as the baseline does,
// so runs that a first attempt never began score exactly 0.
func (end *completion) playSession(ctx context.Context, b *builtTournament, session store.Session, detail tournament.Detail, taken iter.Seq2[[]uint32, error]) error {
	scorer, err := b.replay(ctx, session, detail, taken)
	if err != nil {
		return err
	}
	defer scorer.Close()
	own := stepCount(scorer.Score())
	key := b.Assign(session.Env, session.Runs).Seed.AgentKey("random")
	random, err := agents.Random()(agents.Setup{Info: scorer.Info(), Runs: session.Runs, Key: key})
	if err != nil {
		return err
	}
	if err := tournament.Play(ctx, scorer, random, session.Runs.Count); err != nil {
		return err
	}
	score := scorer.Score()
	end.parts = append(end.parts, scoredPart{session.Env, score})
	end.randomSteps += stepCount(score) - own
	return nil
}

func stepCount(score *tournament.Score) (steps uint64) {
	for _, pulls := range score.Pulls {
		steps += pulls
	}
	return steps
}

// completionCaveats names those for whom random play took steps on an environment, so that a report
// says so as well as the board.
func (cs *contestants) completionCaveats(env int) []string {
	var names []string
	for _, p := range cs.players {
		if end := cs.completionOf(p.attempt()); end != nil && end.randomSteps > 0 && end.parts[0].env <= env {
			names = append(names, labelOf(p.Entrant))
		}
	}
	if len(names) == 0 {
		return nil
	}
	who := words.Counted(len(names), "entrant")
	if len(names) <= mostNamedInACaveat {
		who = words.List(names, "and")
	}
	return []string{"Random play took over from " + who + " after a forfeit."}
}

// randomShare is the share of an attempt's steps that random play took.
func (cs *contestants) randomShare(a attempt) float64 {
	end := cs.completionOf(a)
	if end == nil {
		return 0
	}
	var steps uint64
	for _, part := range cs.scoredParts(a) {
		steps += stepCount(part.score)
	}
	return float64(end.randomSteps) / float64(steps)
}
