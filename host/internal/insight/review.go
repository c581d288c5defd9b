package insight

import (
	"context"
	"slices"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/report/figure"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

func (s *service) ReviewRun(ctx context.Context, request *pb.ReviewRunRequest) (*pb.ReviewRunResponse, error) {
	return inspect(ctx, s, sessionOf(request, request.Seed), func(assignment tournament.Assignment) (*pb.ReviewRunResponse, error) {
		return review(ctx, assignment, request.GetActions())
	})
}

func review(ctx context.Context, assignment tournament.Assignment, actions []uint32) (*pb.ReviewRunResponse, error) {
	steps := assignment.Env.Info.Steps
	if steps > 0 && len(actions) > steps {
		return nil, spec.Errorf("there are %d actions, but the run has %s", len(actions), words.Counted(steps, "step"))
	}
	yours, err := replay(assignment, actions)
	if err != nil {
		return nil, err
	}
	whole, err := replay(assignment, make([]uint32, steps))
	if err != nil {
		return nil, err
	}
	response := &pb.ReviewRunResponse{Means: yours.means, Yours: yours.played, BestArmChanges: bestArmChanges(whole.means)}
	regrets := []float64{0, yours.regret}
	for _, entry := range agents.Catalog.Entries() {
		agent, label, err := start(assignment, entry.Name, nil)
		if err != nil {
			continue // It needs an argument, or does not fit.
		}
		theirs, err := openRun(assignment, len(actions))
		if err != nil {
			return nil, err
		}
		if err := theirs.playedBy(ctx, label, agent); err != nil {
			return nil, err
		}
		response.Agents, regrets = append(response.Agents, theirs.played), append(regrets, theirs.regret)
	}
	if len(actions) > 0 {
		response.MeansAxis, response.RegretAxis = axisOver("", flatten(yours.means)), axisOver("Regret", regrets)
		response.PullsAxis = EncodeAxis(figure.Counting("Pull", len(actions)))
	}
	return response, nil
}

func replay(assignment tournament.Assignment, actions []uint32) (*run, error) {
	run, err := openRun(assignment, len(actions))
	for i := 0; i < len(actions) && err == nil; i++ {
		_, err = run.Step(actions[i : i+1])
	}
	return run, err
}

// bestArmChanges reports whether no arm is among the best throughout.
func bestArmChanges(means []*pb.PerArm) bool {
	for arm := range means[0].Values {
		if !slices.ContainsFunc(means, func(row *pb.PerArm) bool { return row.Values[arm] < slices.Max(row.Values) }) {
			return false
		}
	}
	return true
}
