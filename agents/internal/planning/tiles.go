package planning

import (
	"slices"

	"github.com/armsrace/armsrace/internal/vec"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// spare is the place of a column that no successor has taken yet.
const spare = sparse.Unknown

var spareTile = [sparse.Lanes]uint32{spare, spare, spare, spare}

// tileCounts says how often an action has led to each successor of a tile.
type tileCounts = [sparse.Lanes]uint32

// countsOf has one for each tile of a pair's block.
func (m *Model) countsOf(pair int) []tileCounts {
	block, lane := m.blockOf(pair)
	if block.End == 0 {
		return m.records[pair].counts[:]
	}
	tiles := uint(block.End - block.First)
	return m.counts[sparse.Lanes*uint(block.First)+lane*tiles:][:tiles]
}

// successors returns the tiles' places of a pair's block, and the pair's counts.
func (m *Model) successors(pair int) (to [][sparse.Lanes]uint32, counts []tileCounts) {
	block, _ := m.blockOf(pair)
	to, _ = m.beliefs.Tiles(block)
	return to, m.countsOf(pair)
}

// columnIn returns the column of a tile that has a place, if any has. It takes no branch, since one
// on a draw cannot be predicted.
func columnIn(to *[sparse.Lanes]uint32, place uint32) uint32 {
	return (vec.OneIf(to[1] == place) + 2*vec.OneIf(to[2] == place) + 3*vec.OneIf(to[3] == place)) % sparse.Lanes
}

// count adds a step from a pair to a place, which gets a column if it has none.
func (m *Model) count(pair int, place uint32) {
	to, counts := m.successors(pair)
	for tile := range to {
		if column := columnIn(&to[tile], place); to[tile][column] == place {
			counts[tile][column]++
			return
		}
		if to[tile][sparse.Lanes-1] == spare {
			column := slices.Index(to[tile][:], spare)
			to[tile][column], counts[tile][column] = place, 1
			return
		}
	}
	m.enlarge(pair/sparse.Lanes, len(to))
	m.count(pair, place)
}

// enlarge moves a block to where it has more tiles. Once many are abandoned, all blocks close up.
func (m *Model) enlarge(block, tiles int) {
	b := &m.beliefs
	m.abandoned += int(b.Blocks[block].End - b.Blocks[block].First)
	if m.move(block, tiles+tiles/8+1, m); m.abandoned > len(b.To)/3 {
		old, room := *m, len(b.To)
		b.To, b.Order, b.Chances = make([][sparse.Lanes]uint32, 0, room), b.Order[:0], make([][sparse.Lanes]sparse.Quad, 0, room)
		m.counts, m.abandoned = make([]tileCounts, 0, sparse.Lanes*room), 0
		for i := range b.Blocks {
			if tiles := int(b.Blocks[i].End - b.Blocks[i].First); tiles > 0 {
				m.move(i, tiles, &old)
			}
		}
	}
}

// move gives a block so many new tiles, which start as those that it has in a model with the same blocks.
func (m *Model) move(block, tiles int, from *Model) {
	b, first := &m.beliefs, len(m.beliefs.To)
	for tile := uint32(first); tile < uint32(first+tiles); tile++ {
		b.To, b.Chances = append(b.To, spareTile), append(b.Chances, [sparse.Lanes]sparse.Quad{})
		b.Order = append(b.Order, [sparse.Lanes]uint32{sparse.Offset(tile, 0), sparse.Offset(tile, 1), sparse.Offset(tile, 2), sparse.Offset(tile, 3)})
	}
	to, chances := from.beliefs.Tiles(&b.Blocks[block])
	copy(b.To[first:], to)
	copy(b.Chances[first:], chances)
	for lane := range sparse.Lanes {
		counts := from.countsOf(block*sparse.Lanes + lane)
		m.counts = append(append(m.counts, counts...), make([]tileCounts, tiles-len(counts))...)
	}
	b.Blocks[block].First, b.Blocks[block].End = uint32(first), uint32(first+tiles)
}
