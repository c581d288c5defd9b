package mdp

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/armsrace/armsrace/spec"
)

const legend = ". (floor), # (wall), S (start), G (goal), a number (an exit that pays it) or a number in brackets (floor that pays it)"

func init() {
	register(entry{
		name: "grid",
		doc:  "Your own grid, from a map with walls, exits and rewards",
		params: []spec.Param{
			spec.Text("map", `rows such as "S . # +1/. . . -1", whose cells are `+legend).OrList().Optional(),
			spec.Number("step_reward", "the reward of each move").Default("-1"),
			spec.Number("slip", "the probability of going to a side rather than ahead").Default("0").Between(0, 1),
			spec.Number("goal_reward", "what reaching G pays on top of the move").Default("0"),
			spec.File("file", "a text file with the map, one row a line").Optional(),
		},
		build: func(args *spec.Args) (*Model, int, error) {
			if !args.Has("map") && !args.Has("file") {
				return nil, 0, errors.New(`give a map, as in map="S . #/. . G", or file="maze.txt"`)
			}
			text, source, err := mapText(args)
			if err != nil {
				return nil, 0, err
			}
			model, err := gridFromMap(text, args.Number("step_reward"), args.Number("goal_reward"), 1-args.Number("slip"))
			if err != nil {
				return nil, 0, fmt.Errorf("%s: %w", source, err)
			}
			if !model.CanEnd() {
				return model, 0, nil
			}
			return model, model.Grid.horizon(), nil
		},
	})
}

// mapText returns the map that a spec gives or names as a file, and what to call it in an error.
func mapText(args *spec.Args) (text, source string, err error) {
	switch text, source = args.Text("map"), "map"; {
	case args.Has("file") && args.Has("map"):
		return "", "", errors.New("give map or file, not both")
	case args.Has("file"):
		content, err := args.File("file")
		if err != nil {
			return "", "", err
		}
		if text, err = decode(content); err != nil {
			return "", "", err
		}
		source = args.Text("file")
	case args.Value("map").Kind == spec.KindList:
		text = strings.Join(args.Texts("map"), "\n")
	}
	if len(text) > 4*maxStates {
		return "", "", fmt.Errorf("a map can have at most %d cells", maxStates)
	}
	return text, source, reserveModel(args, 4*3*len(text)) // Four actions, each with three ways to slide.
}

// gridFromMap pays a numbered exit's reward for any action taken there, as Russell and Norvig do, so
// that its value is its number. Every other reward is paid on entering a cell.
func gridFromMap(text string, stepReward, goalReward, ahead float64) (*Model, error) {
	grid, pays, err := readMap(text)
	if err != nil {
		return nil, err
	}
	grid.StepReward, grid.GoalReward = stepReward, goalReward
	var cellOf []int
	var start []float64
	for cell := range grid.Cells {
		if c := &grid.Cells[cell]; c.Kind != Wall {
			c.State, cellOf, start = len(cellOf), append(cellOf, cell), append(start, float64(oneIf(c.Label == "S")))
		}
	}
	if floats.Sum(start) == 0 {
		return nil, errors.New("there is no S to start on")
	}
	floats.Scale(1/floats.Sum(start), start)
	model, err := grid.model(start, func(state, action int) []Outcome {
		switch here := grid.Cells[cellOf[state]]; {
		case here.Label == "G":
			return absorbing(state)
		case here.Kind != Floor:
			return []Outcome{{Next: state, Reward: pays[cellOf[state]], Probability: 1, Ends: true}}
		}
		return grid.slide(cellOf[state], action, ahead, func(cell Cell) Outcome {
			switch {
			case cell.Label == "G":
				return Outcome{Next: cell.State, Reward: stepReward + goalReward, Ends: true}
			case cell.Kind == Floor && cell.State != state:
				return Outcome{Next: cell.State, Reward: stepReward + pays[cellOf[cell.State]]}
			}
			return Outcome{Next: cell.State, Reward: stepReward}
		})
	})
	if err == nil && largest(model.rewards) == 0 {
		return nil, errors.New("no move pays or costs anything: set step_reward or goal_reward, or put a number on the map")
	}
	return model, err
}

var (
	rowBreak  = regexp.MustCompile(`[/\n]`)
	cellBreak = regexp.MustCompile(`\s*[,;|\t]\s*|[\s\x{a0}]+`)
	// packedCell finds the cells of a row that has nothing between them.
	packedCell = regexp.MustCompile(`\(.*?\)|[-+]?\d+|.`)
)

// readMap returns a map's cells, and the number that stands in each.
func readMap(text string) (grid *Grid, pays []float64, err error) {
	grid = &Grid{Directions: clockwise}
	for _, row := range rowBreak.Split(strings.ReplaceAll(text, "−", "-"), -1) {
		if row = strings.Trim(row, " \t\r\u00a0,;|"); row == "" {
			continue
		}
		marks := cellBreak.Split(row, -1)
		if len(marks) == 1 {
			marks = packedCell.FindAllString(row, -1)
		}
		if grid.Rows++; grid.Rows == 1 {
			grid.Columns = len(marks)
		}
		for column, mark := range marks {
			cell, number, ok := readCell(strings.Trim(mark, `"`))
			if !ok {
				return nil, nil, fmt.Errorf("row %d, column %d is %s, but must be %s", grid.Rows, column+1, quoted(mark), legend)
			}
			grid.Cells, pays = append(grid.Cells, cell), append(pays, number)
		}
		if len(marks) != grid.Columns {
			return nil, nil, fmt.Errorf("row %d has %d cells, but the first has %d", grid.Rows, len(marks), grid.Columns)
		}
	}
	if len(grid.Cells) > maxStates {
		return nil, nil, fmt.Errorf("a map can have at most %d cells", maxStates)
	}
	return grid, pays, nil
}

func readCell(mark string) (cell Cell, number float64, ok bool) {
	switch mark = strings.ToUpper(mark); mark {
	case ".":
		return Cell{Kind: Floor}, 0, true
	case "#":
		return Cell{State: -1, Kind: Wall}, 0, true
	case "S":
		return Cell{Kind: Floor, Label: mark}, 0, true
	case "G":
		return Cell{Kind: Goal, Label: mark}, 0, true
	}
	inner, isFloor := strings.CutPrefix(mark, "(")
	if isFloor {
		inner = strings.TrimSuffix(inner, ")")
	}
	number, err := strconv.ParseFloat(inner, 64)
	switch cell = (Cell{Kind: Goal, Label: fmt.Sprintf("%+g", number)}); {
	case isFloor:
		cell = Cell{Kind: Floor, Label: "(" + cell.Label + ")"}
	case number < 0:
		cell.Kind = Hazard
	}
	return cell, number, err == nil && checkReward(number) == nil
}
