package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"

	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/envs/mdp"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/proto/wire"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

const defaultSeed = 1

// DescribeEnvironment implements ArenaService.
func (s *Service) DescribeEnvironment(ctx context.Context, request *pb.DescribeEnvironmentRequest) (_ *pb.DescribeEnvironmentResponse, err error) {
	defer Guard(s.log, &err)
	caller, err := s.admitToPractice(ctx)
	if err != nil {
		return nil, err
	}
	defer caller.LockCPU()()
	env, _, err := s.buildEnvironment(caller, request)
	if err != nil {
		return nil, err
	}
	response := &pb.DescribeEnvironmentResponse{
		Info:        wire.EncodeInfo(env.Info),
		Label:       env.Label,
		DrawnPerRun: env.DrawnPerRun,
		Caveats:     env.Caveats,
		Readings:    env.Readings,
		SessionRuns: uint32(SessionRuns(env.Description)),
	}
	if problem, ok := env.Problem.(*mdp.Problem); ok && !problem.DrawnPerRun() {
		describeGrid(response, problem.Model().Grid)
	}
	return response, nil
}

// describeGrid leaves out a grid that is too large to draw, which keeps the response small.
func describeGrid(response *pb.DescribeEnvironmentResponse, grid *mdp.Grid) {
	const mostSquares = 1 << 16
	if grid == nil || len(grid.Cells) > mostSquares {
		return
	}
	response.GridColumns = uint32(grid.Columns)
	for _, cell := range grid.Cells {
		response.GridSquares = append(response.GridSquares, &pb.Square{Kind: string(cell.Kind), Label: cell.Label})
	}
}

// OpenSession implements ArenaService.
func (s *Service) OpenSession(ctx context.Context, request *pb.OpenSessionRequest) (_ *pb.OpenSessionResponse, err error) {
	defer Guard(s.log, &err)
	caller, err := s.admitToPractice(ctx)
	if err != nil {
		return nil, err
	}
	defer caller.LockCPU()()
	batch, err := practiceBatch(request)
	if err != nil {
		return nil, err
	}
	var problem *builtProblem
	if batch.Env, problem, err = s.buildEnvironment(caller, request); err != nil {
		return nil, err
	}
	if err := cmp.Or(batch.Env.SetObjective(tournament.Objective(request.GetObjective())), checkStepSize(batch)); err != nil {
		return nil, err
	}
	session, err := s.sessions.add(&session{
		id: rand.Text(), caller: caller, label: batch.Env.Label, batch: batch, problem: problem, log: s.log,
		endless: request.GetEndless() && batch.Env.Info.Episodic(),
	})
	if err != nil {
		return nil, err
	}
	defer s.sessions.release(session)
	description, err := session.describe()
	if err != nil {
		return nil, err
	}
	return &pb.OpenSessionResponse{Session: description}, nil
}

// practiceBatch returns all of an assignment but its environment.
func practiceBatch(request *pb.OpenSessionRequest) (batch tournament.Assignment, err error) {
	runs := draw.Runs{First: int(request.GetFirstRun()), Count: max(int(request.GetRuns()), 1)}
	if runs.Count > MaxRuns {
		return batch, spec.Errorf("runs is %d: a session holds up to %d, so open several, each with its own first_run", runs.Count, MaxRuns)
	}
	if last := runs.First + runs.Count - 1; last > math.MaxUint32 {
		return batch, spec.Errorf("first_run is %d: the last run would be %d, but runs are numbered up to %d", runs.First, last, math.MaxUint32)
	}
	if request.GetEndless() && request.GetShuffle() {
		return batch, spec.Errorf("an endless session cannot be shuffled: ask for one or the other")
	}
	seed := uint64(defaultSeed)
	if request.Seed != nil {
		seed = request.GetSeed()
	}
	return tournament.Assignment{Runs: runs, Seed: draw.NewSeed(seed), Shuffle: request.GetShuffle()}, nil
}

// environmentRequest is a request that names an environment.
type environmentRequest interface {
	GetEnv() string
	GetFiles() map[string][]byte
	GetSteps() uint32
	GetEpisodes() uint32
}

// buildEnvironment also returns the problem behind it. While that is being built, its memory counts
// against the quotas, so a short spec cannot make the server take more than they allow.
func (s *Service) buildEnvironment(caller Caller, request environmentRequest) (*tournament.Environment, *builtProblem, error) {
	length := envs.Length{Steps: int(request.GetSteps()), Episodes: int(request.GetEpisodes())}
	if err := length.CheckSingle(); err != nil {
		return nil, nil, err
	}
	var claimed int64
	defer func() { s.sessions.unclaim(caller, claimed) }()
	claim := func(bytes int64) error {
		err := s.sessions.claim(caller, bytes)
		if err == nil {
			claimed += bytes
		}
		return err
	}
	problem, err := s.problems.get(request, func() (*builtProblem, error) {
		built, err := envs.Catalog.BuildWithin(request.GetEnv(), SentFiles(request.GetFiles()), claim)
		return &builtProblem{built.Value, built.Label, built.Text, claimed + int64(len(built.Text))}, err
	})
	if full, ok := errors.AsType[*Error](err); ok {
		return nil, nil, full
	} else if err != nil {
		return nil, nil, err
	}
	description, err := envs.Describe(problem.Problem, length)
	if err != nil {
		return nil, nil, spec.Errorf("%s: %w", words.Abridge(problem.label), err)
	}
	return &tournament.Environment{Label: problem.label, Spec: problem.spec, Problem: problem.Problem, Description: description}, problem, nil
}

// SentFiles reads a spec's files from the contents that a client sent, and never from a disk.
func SentFiles(contents map[string][]byte) spec.Files {
	return func(name string) ([]byte, error) {
		content, sent := contents[name]
		if !sent {
			return nil, MissingFile(name)
		}
		return content, nil
	}
}

// MissingFile names a file that a spec reads and the client did not send.
type MissingFile string

func (name MissingFile) Error() string {
	return fmt.Sprintf("the server opens no paths: send the content of %q in the request's files", string(name))
}
