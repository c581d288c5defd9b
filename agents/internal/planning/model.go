package planning

import (
	"cmp"
	"math"
	"slices"

	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/vec"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// Model is what one run has seen of an MDP, and what it believes. It grows with the states that are met.
//
// A state's slot is its number in the order met. A pair is numbered by its lane in the blocks.
type Model struct {
	Episodic bool
	Actions  int
	// lanes is the number of actions, with those that fill up the last block.
	lanes int
	// slots has each state's slot, or unmet or final.
	slots []int32
	// records has one for each pair. counts goes with the tiles of beliefs, as [block][lane][tile].
	records []record
	counts  []tileCounts
	beliefs sparse.Model
	// abandoned counts the tiles that blocks have moved out of.
	abandoned int

	// met counts the slots, and finals the states that were only ever seen to end an episode.
	met, finals int
	// FewestVisits is how many a pair needs, or else it is believed to be untried.
	FewestVisits float64
	// reach lists the slots that the last survey found, reached marks them, and pairs lists theirs.
	reach   []uint32
	reached []bool
	pairs   []int
}

const (
	unmet = -1
	final = -2
)

// Seen sums up the rewards of one action in one state.
type Seen struct {
	// Reward is the mean, and Scatter the sum of squared deviations from it.
	Visits, Reward, Scatter float64
}

type record struct {
	Seen
	// believed is the number of visits that the pair's belief rests on.
	believed float64
	// counts goes with the block's own tile.
	counts [1]tileCounts
}

// Belief is what a [Rule] needs of a pair, besides its chances.
type Belief struct{ Reward, Uncertainty, Variance float64 }

func newModel(info envs.Info) Model {
	return Model{
		Episodic: info.Episodic(), Actions: info.Actions, lanes: lanesOf(info), slots: slices.Repeat([]int32{unmet}, info.States),
		beliefs: sparse.Model{PerState: lanesOf(info) / sparse.Lanes, MostReward: math.Inf(1)},
	}
}

func lanesOf(info envs.Info) int { return wholeLanes(info.Actions) }

func wholeLanes(n int) int { return (n + sparse.Lanes - 1) / sparse.Lanes * sparse.Lanes }

// modelBytes estimates the size that a model grows to over so many states, at three successors a pair
// that its neighbours do not share. A step adds one column at most.
func modelBytes(info envs.Info, states float64) float64 {
	const bytesPerState, bytesPerLane, bytesPerColumn = 4, 160, 112
	lanes := float64(states * float64(lanesOf(info)))
	columns := min(3*states*float64(info.Actions), states*lanes/sparse.Lanes, info.MostSteps())
	return float64(bytesPerState*info.States) + float64(bytesPerLane*lanes) + float64(bytesPerColumn*columns)
}

// Pair is the number of an action in a slot.
func (m *Model) Pair(slot, action int) int { return slot*m.lanes + action }

// SlotOf is the slot of a pair.
func (m *Model) SlotOf(pair int) int { return pair / m.lanes }

func (m *Model) blockOf(pair int) (block *sparse.Block, lane uint) {
	return &m.beliefs.Blocks[uint(pair)/sparse.Lanes], uint(pair) % sparse.Lanes
}

// slotFor gives a state a slot if it has none.
func (m *Model) slotFor(state uint32) int {
	if slot := m.slots[state]; slot >= 0 {
		return int(slot)
	}
	return m.meet(state)
}

func (m *Model) meet(state uint32) (slot int) {
	if m.slots[state] == final {
		m.finals--
	}
	slot, m.slots[state], m.met = m.met, int32(m.met), m.met+1
	m.records = append(m.records, make([]record, m.lanes)...)
	for range m.beliefs.PerState {
		m.beliefs.Blocks = append(m.beliefs.Blocks, sparse.Block{To: [1][sparse.Lanes]uint32{spareTile}})
	}
	for action := m.Actions; action < m.lanes; action++ {
		m.Believe(m.Pair(slot, action), Belief{Reward: math.Inf(-1), Uncertainty: 1})
	}
	return slot
}

// meetAll gives each state its own number as a slot, and makes plans cover them all.
func (m *Model) meetAll() {
	states := len(m.slots)
	m.records, m.beliefs.Blocks = make([]record, 0, states*m.lanes), make([]sparse.Block, 0, states*m.beliefs.PerState)
	m.reach, m.pairs = make([]uint32, 0, states), make([]int, 0, states*m.Actions)
	for state := range states {
		m.meet(uint32(state))
	}
	m.reachAll()
}

// placeAfter is where a step has led.
func (m *Model) placeAfter(next uint32, end envs.End) uint32 {
	if end != envs.Terminated {
		return uint32(sparse.FirstState + m.slotFor(next))
	}
	if m.slots[next] == unmet {
		m.slots[next], m.finals = final, m.finals+1
	}
	return sparse.Ended
}

func (s *Seen) add(reward float64) {
	s.Visits++
	if surprise := reward - s.Reward; surprise != 0 {
		s.Reward += surprise / s.Visits
		s.Scatter += float64(surprise * (reward - s.Reward))
	}
}

// Visits counts those of a pair.
func (m *Model) Visits(pair int) float64 { return m.records[pair].Visits }

// Doubled reports whether a pair has had as many visits since it was last believed as before, and one at least.
func (m *Model) Doubled(pair int) bool {
	r := &m.records[pair]
	return r.Visits > 0 && r.Visits >= 2*r.believed
}

// Review returns what a pair's new belief is to rest on.
func (m *Model) Review(pair int) Seen {
	r := &m.records[pair]
	if r.Visits < m.FewestVisits {
		r.believed = 0
		return Seen{}
	}
	r.believed = r.Visits
	return r.Seen
}

// Recall is [Model.Review], and also believes that each successor's chance is its share of the visits.
func (m *Model) Recall(pair int) Seen {
	before := m.records[pair].believed
	seen := m.Review(pair)
	if seen.Visits != before {
		block, lane := m.blockOf(pair)
		_, chances := m.beliefs.Tiles(block)
		counts, visits := m.countsOf(pair), cmp.Or(seen.Visits, math.Inf(1))
		for tile := range chances {
			for column, count := range &counts[tile] {
				chances[tile][column][lane] = float64(count) / visits
			}
		}
	}
	return seen
}

// appendCounts adds those that are not 0.
func appendCounts(list []float64, counts []tileCounts) []float64 {
	for tile := range counts { // Each is written and only some are kept, which needs no branch.
		n, c := len(list), &counts[tile]
		list = append(list, 0, 0, 0, 0)
		room, kept := (*[sparse.Lanes]float64)(list[n:]), vec.OneIf(c[0] > 0)
		room[0] = float64(c[0])
		room[kept%sparse.Lanes], kept = float64(c[1]), kept+vec.OneIf(c[1] > 0)
		room[kept%sparse.Lanes], kept = float64(c[2]), kept+vec.OneIf(c[2] > 0)
		room[kept%sparse.Lanes], kept = float64(c[3]), kept+vec.OneIf(c[3] > 0)
		list = list[:n+int(kept)]
	}
	return list
}

// Believe sets all but the chances of a pair.
func (m *Model) Believe(pair int, belief Belief) {
	block, lane := m.blockOf(pair)
	block.Reward[lane], block.Uncertainty[lane], block.Variance[lane] = belief.Reward, belief.Uncertainty, belief.Variance
}

// Pairs lists those that the next plan is to cover.
func (m *Model) Pairs() []int { return m.pairs }

// reachAll makes plans cover every state met.
func (m *Model) reachAll() {
	m.reached = append(m.reached, make([]bool, m.met-len(m.reached))...)
	for slot := len(m.reach); slot < m.met; slot++ {
		m.cover(slot)
	}
}

func (m *Model) cover(slot int) {
	m.reach, m.reached[slot] = append(m.reach, uint32(slot)), true
	for action := range m.Actions {
		m.pairs = append(m.pairs, m.Pair(slot, action))
	}
}

func (m *Model) reaches(slot int) bool { return slot < len(m.reached) && m.reached[slot] }

// survey finds the states that can matter to a plan. Later episodes may meet any again. Without
// episodes, only those within reach of this one can.
func (m *Model) survey(from int) {
	if m.Episodic {
		m.reachAll()
		return
	}
	m.reach, m.reached, m.pairs = m.reach[:0], append(m.reached[:0], make([]bool, m.met)...), m.pairs[:0]
	m.cover(from)
	for i := 0; i < len(m.pairs) && len(m.reach) < m.met; i++ {
		if m.Visits(m.pairs[i]) >= m.FewestVisits {
			m.reachSuccessors(m.pairs[i])
		}
	}
}

func (m *Model) reachSuccessors(pair int) {
	to, counts := m.successors(pair)
	for tile := range to {
		for column, place := range to[tile] {
			if slot := int(place) - sparse.FirstState; slot >= 0 && !m.reached[slot] && counts[tile][column] > 0 {
				m.cover(slot)
			}
		}
	}
}

// complete reports whether the last survey covered every state that there is.
func (m *Model) complete() bool { return len(m.reach)+m.finals == len(m.slots) }
