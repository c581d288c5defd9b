package mdp

// Grid lays out a model's states for drawing.
type Grid struct {
	Rows, Columns int
	// Cells runs row by row from the top left.
	Cells []Cell
	// Directions tells which way each action heads.
	Directions []Direction
	// StepReward is what each move pays, and GoalReward what reaching G adds, on a grid that was made from a map.
	StepReward, GoalReward float64
}

// Cell is one square of a grid.
type Cell struct {
	// State is −1 for a wall.
	State int
	Kind  CellKind
	// Label is a short mark for the cell, such as "G" or "+1", or is empty.
	Label string
}

// CellKind says how to draw a cell.
type CellKind string

// The kinds of cells. An agent never chooses a direction in a wall, a goal or a hazard.
const (
	Floor  CellKind = "floor"
	Wall   CellKind = "wall"
	Goal   CellKind = "goal"
	Hazard CellKind = "hazard"
)

// Direction is one of the four ways to move, in clockwise order.
type Direction int

// The directions.
const (
	Up Direction = iota
	Right
	Down
	Left
)

func (d Direction) String() string { return [...]string{"up", "right", "down", "left"}[d] }

// Arrow is the direction as one character.
func (d Direction) Arrow() string { return [...]string{"↑", "→", "↓", "←"}[d] }

var clockwise = []Direction{Up, Right, Down, Left}

// newGrid returns a grid of floor, in which each cell is the state with its own number.
func newGrid(rows, columns int, directions []Direction) *Grid {
	g := &Grid{Rows: rows, Columns: columns, Cells: make([]Cell, rows*columns), Directions: directions}
	for i := range g.Cells {
		g.Cells[i] = Cell{State: i, Kind: Floor}
	}
	return g
}

func (g *Grid) mark(cell int, kind CellKind, label string) {
	g.Cells[cell].Kind, g.Cells[cell].Label = kind, label
}

// Neighbour is the cell that a move leads to. The edge and walls leave it where it was.
func (g *Grid) Neighbour(cell int, d Direction) int {
	row, column := cell/g.Columns+[...]int{-1, 0, 1, 0}[d], cell%g.Columns+[...]int{0, 1, 0, -1}[d]
	if row < 0 || row >= g.Rows || column < 0 || column >= g.Columns || g.Cells[row*g.Columns+column].Kind == Wall {
		return cell
	}
	return row*g.Columns + column
}

// slide lists the outcomes of an action that goes ahead with the given probability, and else slips
// to either side. arrive says what follows from entering a cell.
func (g *Grid) slide(cell, action int, ahead float64, arrive func(cell Cell) Outcome) []Outcome {
	outcomes := make([]Outcome, 3)
	for i, p := range []float64{(1 - ahead) / 2, ahead, (1 - ahead) / 2} {
		outcomes[i] = arrive(g.Cells[g.Neighbour(cell, (g.Directions[action]+Direction(i+3))%4)])
		outcomes[i].Probability = p
	}
	return outcomes
}

// model makes the model whose actions are the grid's directions.
func (g *Grid) model(start []float64, outcomes func(state, action int) []Outcome) (*Model, error) {
	names := make([]string, len(g.Directions))
	for action, d := range g.Directions {
		names[action] = d.String()
	}
	return New(Definition{States: len(start), Actions: len(names), Start: start, ActionNames: names, Grid: g, Outcomes: outcomes})
}

// grip is the probability of moving ahead on ground that is slippery or not.
func grip(slippery bool) float64 {
	if slippery {
		return 1. / 3
	}
	return 1
}

// horizon is the usual limit on an episode. Gymnasium allows 100 steps on its 4x4 lake, and 200 on its 8x8.
func (g *Grid) horizon() int { return max(100, 25*max(g.Rows, g.Columns)) }
