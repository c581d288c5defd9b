package insight

import (
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/server"
	"github.com/armsrace/armsrace/tournament"
)

const drifting = "testbed(arms=3, drift=random_walk(sd=0.3))"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newService(t *testing.T) *service {
	s := &service{arena: server.New(server.Config{})}
	t.Cleanup(s.arena.Close)
	return s
}

func TestAReviewHasTheRewardsAndRegretOfThePracticeSession(t *testing.T) {
	s, actions := newService(t), []uint32{0, 1, 2, 2, 0, 1, 1}
	review := must(s.ReviewRun(t.Context(), &pb.ReviewRunRequest{Env: drifting, Steps: 20, Seed: new(uint64(7)), Actions: actions}))
	id := must(s.arena.OpenSession(t.Context(), &pb.OpenSessionRequest{Env: drifting, Steps: 20, Seed: new(uint64(7))})).Session.Id
	var gaps float64
	for i, action := range actions {
		step := must(s.arena.Step(t.Context(), &pb.StepRequest{SessionId: id, Index: uint32(i), Actions: []uint32{action}}))
		if got := review.Yours.Rewards[i]; got != step.Rewards[0] {
			t.Errorf("pull %d paid %v, and %v in the review", i, step.Rewards[0], got)
		}
		gaps += slices.Max(review.Means[i].Values) - review.Means[i].Values[action]
	}
	want := must(s.arena.GetScore(t.Context(), &pb.GetScoreRequest{SessionId: id})).Score.Regret.Mean
	if got := review.Yours.Regrets[len(actions)-1]; math.Abs(got-want) > 1e-12 || math.Abs(gaps-want) > 1e-12 {
		t.Errorf("the regret is %v, and %v by the revealed means, want %v", got, gaps, want)
	}
	for _, agent := range review.Agents {
		if len(agent.Actions) != len(actions) {
			t.Errorf("%s made %d pulls, want %d", agent.Agent, len(agent.Actions), len(actions))
		}
	}
}

func TestEachAgentPlaysTheFirstRunOfATournamentWithThatSeed(t *testing.T) {
	const env, steps = "bernoulli(arms=3, drift=switching(rate=0.05))", 60
	review := must(newService(t).ReviewRun(t.Context(), &pb.ReviewRunRequest{Env: env, Steps: steps, Seed: new(uint64(3)), Actions: make([]uint32, steps)}))
	plan := tournament.Plan{Runs: 1, Steps: steps, Seed: 3, Envs: []tournament.EnvEntry{{Spec: env}}}
	for _, agent := range review.Agents {
		plan.Agents = append(plan.Agents, agent.Agent)
	}
	if !slices.Contains(plan.Agents, "thompson") || !slices.Contains(plan.Agents, "exp3") {
		t.Fatalf("the agents are %v", plan.Agents)
	}
	for i, entry := range must(must(tournament.Prepare(plan, nil)).Run(t.Context(), tournament.Options{})).Envs[0].Entries {
		if got, want := review.Agents[i].Regrets[steps-1], entry.Score.Regret[0]; math.Abs(got-want) > 1e-9 {
			t.Errorf("%s has regret %v, and %v in the tournament", entry.Label, got, want)
		}
	}
}

func TestATraceHoldsTheBeliefsThatEachChoiceRestedOn(t *testing.T) {
	trace := must(newService(t).TraceAgent(t.Context(), &pb.TraceAgentRequest{Env: drifting, Steps: 50, Agent: "ucb(c=2)"}))
	if len(trace.Beliefs) != 51 || len(trace.Means) != 50 {
		t.Fatalf("there are %d beliefs and %d rows of means", len(trace.Beliefs), len(trace.Means))
	}
	sums, counts := make([]float64, 3), make([]float64, 3)
	for step, arm := range trace.Playthrough.Actions {
		if index := trace.Beliefs[step].Series["index"].Values; index[arm] != slices.Max(index) {
			t.Errorf("step %d took arm %d with the indexes %v", step, arm, index)
		}
		sums[arm] += trace.Playthrough.Rewards[step]
		counts[arm]++
		if got := trace.Beliefs[step+1].Series["estimate"].Values[arm]; math.Abs(got-sums[arm]/counts[arm]) > 1e-12 {
			t.Errorf("after step %d the estimate is %v, want %v", step, got, sums[arm]/counts[arm])
		}
	}
}

func TestGridsHaveTheValuesInTheBooks(t *testing.T) {
	for _, want := range []struct {
		env, best        string
		cell, start      int
		value, tolerance float64
	}{
		{"grid_4x3", "up", 8, 7, 0.705, 5e-4},    // Russell and Norvig
		{"gridworld", "right", 0, 0, 22.0, 0.05}, // Sutton and Barto, figure 3.5
		{"cliff_walking", "up", 36, 36, -13, 1e-9},
	} {
		grid := must(newService(t).SolveGrid(t.Context(), &pb.SolveGridRequest{Env: want.env}))
		if cell := grid.Cells[want.cell]; math.Abs(cell.Value-want.value) > want.tolerance || grid.Directions[cell.BestAction] != want.best || int(grid.StartState) != want.start {
			t.Errorf("%s starts in state %d, with the cell %v", want.env, grid.StartState, cell)
		}
	}
}

func TestAGridFromAMapTellsWhatAMoveAndTheGoalPay(t *testing.T) {
	grid := must(newService(t).SolveGrid(t.Context(), &pb.SolveGridRequest{Env: "grid('S.G', step_reward=-0.5, goal_reward=3)"}))
	if grid.StepReward != -0.5 || grid.GoalReward != 3 {
		t.Errorf("a move pays %v, and the goal %v", grid.StepReward, grid.GoalReward)
	}
}

func TestAGridThatCanPayForEverIsDiscounted(t *testing.T) {
	grid := must(newService(t).SolveGrid(t.Context(), &pb.SolveGridRequest{Env: "grid_4x3(step_reward=2)"}))
	if grid.Discount != 0.9 || math.Abs(grid.StartValue-2/(1-0.9)) > 1e-6 {
		t.Errorf("the start is worth %v at a discount of %v", grid.StartValue, grid.Discount)
	}
}

func TestTheLargestResponsesFitGRPCsDefaultLimit(t *testing.T) {
	s, env := newService(t), "bernoulli(arms=10)"
	review := must(s.ReviewRun(t.Context(), &pb.ReviewRunRequest{Env: env, Steps: maxSteps, Actions: make([]uint32, maxSteps)}))
	trace := must(s.TraceAgent(t.Context(), &pb.TraceAgentRequest{Env: env, Steps: maxSteps, Agent: "bayes_ucb"}))
	if size := max(proto.Size(review), proto.Size(trace)); size > 4<<20 {
		t.Errorf("a response takes %d bytes", size)
	}
}

func TestWhatCannotBeShownIsRefusedWithItsCause(t *testing.T) {
	s := newService(t)
	review := func(env string, steps uint32, actions ...uint32) error {
		_, err := s.ReviewRun(t.Context(), &pb.ReviewRunRequest{Env: env, Steps: steps, Actions: actions})
		return err
	}
	_, misfit := s.TraceAgent(t.Context(), &pb.TraceAgentRequest{Env: "testbed", Agent: "exp3"})
	_, notGrid := s.SolveGrid(t.Context(), &pb.SolveGridRequest{Env: "taxi"})
	for words, err := range map[string]error{
		"up to 2,500 steps can be":    review("testbed(arms=2)", 4_000_000_000),
		"with 50 arms, up to 500":     review("testbed(arms=50)", 501),
		"there are 51 arms":           review("testbed(arms=51)", 1),
		"but the run has 1 step":      review("testbed", 1, 0, 0),
		"actions are 0 to 9":          review("testbed", 1, 10),
		"frozen_lake is not a bandit": review("frozen_lake", 0),
		"the server opens no paths":   review(`empirical(file="log.csv")`, 0),
		"exp3 does not fit":           misfit,
		"taxi is not a grid":          notGrid,
	} {
		if status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
