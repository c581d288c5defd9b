package insight

import (
	"context"
	"slices"

	"github.com/armsrace/armsrace/envs/mdp"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/server"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

const (
	maxCells     = 1024
	maxGridSteps = 50_000
	maxEpisodes  = 10_000
	// endlessDiscount keeps the values finite where rewards can go on for ever. It is Sutton and Barto's for their gridworld.
	endlessDiscount = 0.9
)

func (s *service) SolveGrid(ctx context.Context, request *pb.SolveGridRequest) (*pb.SolveGridResponse, error) {
	return inspect(ctx, s, sessionOf(request, request.Seed), func(assignment tournament.Assignment) (*pb.SolveGridResponse, error) {
		model, err := gridOf(assignment)
		if err != nil {
			return nil, err
		}
		env, _ := assignment.Env.Problem.Open(assignment.Seed, assignment.Runs, assignment.Env.Info.Length)
		return solveGrid(model, mdp.Objective{Discount: 1}, env.Observe().States[0])
	})
}

// gridOf returns an assignment's model, if that is a grid and can be shown.
func gridOf(assignment tournament.Assignment) (*mdp.Model, error) {
	problem, ok := assignment.Env.Problem.(*mdp.Problem)
	switch {
	case !ok || problem.DrawnPerRun() || problem.Model().Grid == nil:
		return nil, spec.Errorf("%.80s is not a grid: choose one such as frozen_lake, cliff_walking, grid_4x3 or gridworld", assignment.Env.Label)
	case len(problem.Model().Grid.Cells) > maxCells:
		return nil, spec.Errorf("the grid has %d cells, and up to %d can be shown", len(problem.Model().Grid.Cells), maxCells)
	case assignment.Env.Info.Steps > maxGridSteps:
		return nil, server.InField("steps", spec.Errorf("on a grid, up to %s can be shown", words.Counted(maxGridSteps, "step")))
	case assignment.Env.Info.Episodes > maxEpisodes:
		return nil, server.InField("episodes", spec.Errorf("on a grid, up to %s can be shown", words.Counted(maxEpisodes, "episode")))
	}
	return problem.Model(), nil
}

// solveGrid takes [endlessDiscount] if the objective has no finite values.
func solveGrid(model *mdp.Model, objective mdp.Objective, start uint32) (*pb.SolveGridResponse, error) {
	solution, err := model.Solve(objective)
	if err != nil {
		objective = mdp.Objective{Discount: endlessDiscount}
		solution, err = model.Solve(objective)
	}
	if err != nil {
		return nil, err
	}
	response := &pb.SolveGridResponse{
		Columns: uint32(model.Grid.Columns), Discount: objective.Discount, Horizon: uint32(objective.Horizon),
		Average: objective.Average, StartValue: solution.StartValue, StartState: start, AimChance: aimChance(model),
		StepReward: model.Grid.StepReward, GoalReward: model.Grid.GoalReward,
	}
	for _, direction := range model.Grid.Directions {
		response.Directions = append(response.Directions, direction.String())
	}
	for _, cell := range model.Grid.Cells {
		message := &pb.GridCell{Kind: string(cell.Kind), Label: cell.Label}
		if state := cell.State; cell.Kind != mdp.Wall {
			message.State = new(uint32(state))
			message.Value, message.BestAction = solution.Values[state], uint32(solution.Policy[state])
			for _, action := range solution.BestActions(state) {
				// Without a discount, a move that costs nothing may go round in circles.
				if objective.Discount < 1 || objective.Average || model.Reward(state, action) != 0 || action == solution.Policy[state] {
					message.BestActions = append(message.BestActions, uint32(action))
				}
			}
		}
		response.Cells = append(response.Cells, message)
	}
	return response, nil
}

// aimChance looks at the random moves from floor to floor. It is nil if there are none.
func aimChance(model *mdp.Model) *pb.Bounds {
	var chances []float64
	for i, cell := range model.Grid.Cells {
		for action, direction := range model.Grid.Directions {
			aim := model.Grid.Cells[model.Grid.Neighbour(i, direction)]
			if cell.Kind == mdp.Floor && aim.Kind == mdp.Floor && aim != cell && len(model.Outcomes(cell.State, action)) > 1 {
				chances = append(chances, model.NextProbability(aim.State, cell.State, action))
			}
		}
	}
	if chances == nil || slices.Min(chances) == 1 {
		return nil
	}
	return &pb.Bounds{Low: slices.Min(chances), High: slices.Max(chances)}
}
