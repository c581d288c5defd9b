// Package sparse lays out an MDP for the kernels of [vec.Rule]. Their generator reads the offsets
// of these fields.
//
// The actions of a state mostly lead to the same few states. So four actions share a list of
// successors, and one successor's value is multiplied by four chances at once.
package sparse

// Lanes is the number of actions in a [Block], and of successors in a tile.
const Lanes = 4

// Quad has a number for each action of a block.
type Quad = [Lanes]float64

// Places are what values belong to. Those of the states follow these.
const (
	// Ended comes after an episode has terminated, and is worth nothing.
	Ended = iota
	// Unknown is worth the most that any state could be.
	Unknown
	// Best is worth as much as the best place that a step might lead to.
	Best
	FirstState
)

// Block holds four actions of a state. A lane that has no action has a reward of −∞.
//
// Its successors are kept in tiles of four columns. A column has a place, and the chance that each
// action leads there. Most blocks need only the one tile that they have room for.
type Block struct {
	To [1][Lanes]uint32
	// If End is not 0, the block has the model's tiles from First up to End instead.
	First, End uint32
	_          [2]uint32
	Chances    [1][Lanes]Quad
	Reward     Quad
	// Each rule has its own use for these.
	Uncertainty Quad
	Leap        [Lanes]uint32
	_           [Lanes]uint32
	Variance    Quad
}

// Model is an MDP. The kernels trust its indexes.
type Model struct {
	// Blocks has PerState for each state.
	Blocks   []Block
	PerState int
	// To and Chances hold the tiles of the blocks that need more than one.
	To      [][Lanes]uint32
	Chances [][Lanes]Quad
	// Order lists the columns of each such block as they were last sorted, each by its offset in the bytes of To.
	Order [][Lanes]uint32
	// MostReward is the most that a step could earn.
	MostReward float64
}

// Tiles returns those of a block.
func (m *Model) Tiles(b *Block) (to [][Lanes]uint32, chances [][Lanes]Quad) {
	if b.End == 0 {
		return b.To[:], b.Chances[:]
	}
	return m.To[b.First:b.End], m.Chances[b.First:b.End]
}

// Offset is that of a column in the bytes of [Model.To].
func Offset(tile, column uint32) uint32 { return 4 * (Lanes*tile + column) }

// Query asks for the values of a state's actions.
type Query struct {
	Model *Model
	// What lies ahead is worth the row of Values that starts at Row, plus Scale times the one at Shift.
	Values     *[]float64
	Scale      float64
	Row, Shift uint32
	State      int
	// Out is where the values go, and Top is set to the highest.
	Out int
	Top float64
}

// Range sums up a sweep: the least and the most that a state gained, and the highest value.
type Range struct{ Least, Most, Top float64 }
