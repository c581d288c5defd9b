package server

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"

	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/proto/wire"
	"github.com/armsrace/armsrace/tournament"
)

// session is a batch of runs that takes numbered steps, and can repeat its last response.
type session struct {
	id     string
	caller Caller
	label  string
	batch  tournament.Assignment
	// problem is nil for an assigned session, whose host keeps the environment.
	problem *builtProblem
	// assignment is nil for a practice session.
	assignment *Assignment
	endless    bool
	log        *zerolog.Logger

	lease
	// over is set once no step can follow, and streamed once a stream has carried one.
	over, streamed atomic.Bool
	// replay is set between the pages of a history.
	replay atomic.Pointer[replay]

	mu   sync.Mutex
	info envs.Info
	// env is scorer as the agent sees it. Both are dropped once the session is over.
	env    envs.Env
	scorer *tournament.Scorer
	// next is the index of the next step. actions, restart and last belong to the one before.
	next    uint32
	actions []uint32
	restart []bool
	last    envs.Step
	score   *tournament.Score
	// failure, once set, is the answer to every call.
	failure error
	timekeeper
}

// start opens the environment. The caller holds the lock.
func (s *session) start() error {
	s.failure = errInternal // It stands if anything below panics or fails.
	if s.endless {
		s.env = openEndless(s.batch)
	} else {
		s.env, s.scorer = s.batch.OpenOutside()
	}
	s.info, s.last.Observation = s.env.Info(), *s.env.Observe()
	if s.endless {
		s.info.Length = s.batch.Env.Info.Length
	}
	s.failure = nil
	if s.assignment == nil || s.assignment.Journal == nil {
		s.startClock(0)
		return nil
	}
	s.pauseClock()
	err := s.catchUp()
	if err != nil {
		s.failure = err
	}
	return err
}

// step takes a step or repeats the last, and copies the outcome into the response's own arrays:
// it is sent after the lock is released, so that a dead connection holds nobody up.
func (s *session) step(request *pb.StepRequest, response *pb.StepResponse) error {
	defer s.caller.LockCPU()()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.caller.revoked() {
		return ErrBadToken
	}
	err := s.upToDate(request.GetIndex() != s.next, func() error { return s.takeOrRepeat(request) })
	if err == nil {
		err = s.report()
	}
	if err != nil {
		return err
	}
	wire.EncodeStep(response, request.GetIndex(), &s.last)
	return nil
}

func (s *session) takeOrRepeat(request *pb.StepRequest) error {
	index, actions, restart := request.GetIndex(), request.GetActions(), request.GetRestart()
	switch repeated := s.next > 0 && index == s.next-1; {
	case s.failure != nil:
		return s.failure
	case repeated && (!slices.Equal(actions, s.actions) || !slices.Equal(restart, s.restart)):
		return wrongStep(s.next, "step %d was already taken, with other actions", index)
	case repeated:
		return nil
	case s.last.Done:
		return errSessionDone
	case index != s.next:
		return wrongStep(s.next, "index is %d", index)
	case s.endless || len(restart) > 0:
		return s.advanceEndless(actions, restart)
	case s.assignment != nil:
		return s.advanceAssigned(actions)
	}
	return s.advance(actions)
}

func (s *session) check(actions []uint32) error {
	return envs.CheckActions(actions, s.batch.Runs.Count, s.info.Actions, &s.last.Observation)
}

func (s *session) advance(actions []uint32) error { return s.advanceBy(s.env.Step, actions) }

func (s *session) advanceBy(take func([]uint32) (*envs.Step, error), actions []uint32) error {
	if err := s.check(actions); err != nil {
		return err
	}
	s.failure = errInternal // A step that breaks off may have been half taken.
	step, err := take(actions)
	if failure, ok := errors.AsType[*envs.Failure](err); ok {
		return s.breakDown(failure)
	} else if err != nil {
		return err
	}
	s.next++
	s.actions, s.last = append(s.actions[:0], actions...), *step
	if step.Done {
		s.score = s.scorer.Score()
		s.free()
	}
	s.failure = nil
	return nil
}

// breakDown ends a session whose environment has failed. The cause could give an assigned one away,
// so it goes to the log alone.
func (s *session) breakDown(failure *envs.Failure) error {
	s.log.Error().Err(failure.Cause).Func(s.identify).Msg("environment failed")
	message := failure.Error()
	if s.assignment != nil {
		message = "the environment failed, through no fault of the agent's"
	}
	s.failure = envFailed(message)
	s.free()
	return s.failure
}

// close closes an environment, or its scorer, that the session opened.
func (s *session) close(env envs.Env) {
	if err := envs.Close(env); err != nil {
		s.log.Error().Err(err).Func(s.identify).Msg("an environment was not closed")
	}
}

// free lets go of the environment, since no step can follow.
func (s *session) free() {
	if s.scorer != nil {
		s.close(s.scorer)
	} else {
		s.close(s.env)
	}
	s.env, s.scorer = nil, nil
	s.dropReplay(s.replay.Swap(nil))
	s.over.Store(true)
	s.stopClock()
}

func (s *session) stop(reason error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure = reason
	s.free()
}

func (s *session) currentScore() (*tournament.Score, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch err := s.catchUp(); {
	case err != nil:
		return nil, err
	case s.failure != nil:
		return nil, s.failure
	case s.score != nil:
		return s.score, s.report()
	case s.assignment != nil:
		return nil, errNotDone
	case s.endless:
		return nil, errNeverScored
	}
	return s.scorer.Score(), nil
}

// describe tells the agent what it may know, and where the runs stand.
func (s *session) describe() (*pb.Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.catchUp(); err != nil {
		return nil, err
	} else if s.failure != nil {
		return nil, s.failure
	}
	now := wire.EncodeObservation(&s.last.Observation)
	return &pb.Session{
		Id:                 s.id,
		Env:                s.label,
		Info:               wire.EncodeInfo(s.info),
		Runs:               uint32(s.batch.Runs.Count),
		FirstRun:           uint32(s.batch.Runs.First),
		Shuffled:           s.batch.Shuffle,
		NextIndex:          s.next,
		States:             now.States,
		Active:             now.Active,
		Features:           now.Features,
		StepBudgetSeconds:  s.budget.Step.Seconds(),
		TotalBudgetSeconds: s.budget.Total.Seconds(),
		HasHistory:         s.hasHistory(),
	}, nil
}

// identify names the session in a log. Its ID stays out, since for a caller with no token that is
// all it takes to step it.
func (s *session) identify(event *zerolog.Event) {
	if s.caller.ID != "" {
		event.Str("caller", s.caller.ID)
	}
	event.Str("env", words.Abridge(s.label))
}
