package insight

import (
	"context"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/server"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

// Limits on a bandit, which keep every response within gRPC's default of 4 MiB.
const (
	maxArms     = 50
	maxSteps    = 2500
	maxArmSteps = 25_000
)

// armsTruth is the truth of any bandit, a lifted one included.
type armsTruth interface {
	envs.Truth
	Means(run int) []float64
}

// run is one run of a bandit that records its steps, and may end before the bandit does.
type run struct {
	envs.Env
	truth armsTruth
	steps int

	means  []*pb.PerArm
	played *pb.Playthrough
	regret float64
}

func openRun(assignment tournament.Assignment, steps int) (*run, error) {
	info := assignment.Env.Info
	notBandit := spec.Errorf("%.80s is not a bandit: choose one such as testbed or bernoulli", assignment.Env.Label)
	switch most := min(maxSteps, maxArmSteps/info.Actions); {
	case info.States > 1 || info.Episodic():
		return nil, notBandit
	case info.Features > 0 || info.Late:
		return nil, spec.Errorf("%.80s has features or late rewards, which cannot be shown: rank agents on it in a race", assignment.Env.Label)
	case info.Late:
		return nil, spec.Errorf("this page shows each reward at once: in Watch, make the agent wait, as in delayed(ucb, delay=10)")
	case info.Actions > maxArms:
		return nil, spec.Errorf("there are %d arms, and up to %d can be shown", info.Actions, maxArms)
	case info.Steps > most:
		return nil, server.InField("steps", spec.Errorf("with %s, up to %s can be shown", words.Counted(info.Actions, "arm"), words.Counted(most, "step")))
	}
	env, truth := assignment.Env.Problem.Open(assignment.Seed, assignment.Runs, info.Length)
	arms, ok := truth.(armsTruth)
	if !ok {
		return nil, notBandit
	}
	return &run{Env: env, truth: arms, steps: steps, played: &pb.Playthrough{}}, nil
}

func (r *run) Observe() *envs.Observation { return &envs.Observation{Done: len(r.means) == r.steps} }

func (r *run) Step(actions []uint32) (*envs.Step, error) {
	means := r.truth.Means(0)
	step, err := r.Env.Step(actions)
	if err != nil {
		return nil, err
	}
	r.regret += r.truth.Judge().Gaps[0]
	r.means = append(r.means, &pb.PerArm{Values: means})
	r.played.Actions = append(r.played.Actions, actions[0])
	r.played.Rewards = append(r.played.Rewards, step.Rewards[0])
	r.played.Regrets = append(r.played.Regrets, r.regret)
	return &envs.Step{Rewards: step.Rewards, Observation: *r.Observe()}, nil
}

func (r *run) playedBy(ctx context.Context, label string, agent agents.Agent) error {
	r.played.Agent = label
	return tournament.Play(ctx, r, agent, 1)
}
