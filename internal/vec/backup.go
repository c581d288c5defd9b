package vec

import (
	"math"
	"slices"

	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// Rule works out Q(s, a) in a [sparse.Model] from the values V of the places a step later.
type Rule uint8

// In these rules, u is a pair's Uncertainty.
const (
	// Bellman is r + Σ P(s′) V(s′) + u V(Leap), where Leap is one more successor, with the chance u.
	Bellman Rule = iota
	// Bernstein is r + Σ P(s′) V(s′) + √(u (Variance + Var V(s′))), but at most MostReward + V(Unknown).
	Bernstein
	// Extended is r + Σ P′(s′) V(s′), where P′ moves the chance u, or all if that is 1 or more, from
	// the worst successors to the place Best.
	Extended
)

// Sweep sets next to max Q(s, a) for the states from first up to end, of which there is at least one.
// It leaves Q in q, with a value for every lane of their blocks.
func (r Rule) Sweep(m *sparse.Model, first, end int, next, ahead []float64, q []float64) (gains sparse.Range) {
	tops, before := next[sparse.FirstState+first:sparse.FirstState+end], ahead[sparse.FirstState+first:sparse.FirstState+end]
	blocks := m.Blocks[first*m.PerState : end*m.PerState]
	switch q = q[:sparse.Lanes*len(blocks)]; {
	case level == Portable:
		return r.sweep(m, first, tops, before, q, &placeValues{row: ahead})
	case r == Bellman:
		bellmanSweepSIMD(tops, &before[0], &ahead[0], m, &blocks[0], &q[0], len(blocks), &gains)
	case r == Bernstein:
		bernsteinSweepSIMD(tops, &before[0], &ahead[0], m, &blocks[0], &q[0], len(blocks), &gains)
	default:
		extendedSweepSIMD(tops, &before[0], &ahead[0], m, &blocks[0], &q[0], len(blocks), &gains)
	}
	return gains
}

func (r Rule) sweep(m *sparse.Model, first int, tops, before, q []float64, v *placeValues) sparse.Range {
	gains := sparse.Range{Least: math.Inf(1), Most: math.Inf(-1), Top: math.Inf(-1)}
	for i := range tops {
		tops[i] = r.backUp(q[i*m.PerState*sparse.Lanes:], m, first+i, v)
		gain := tops[i] - before[i]
		gains = sparse.Range{Least: lesser(gain, gains.Least), Most: greater(gain, gains.Most), Top: greater(tops[i], gains.Top)}
	}
	return gains
}

// Answer writes to q what each query asks for, with a value for every lane of the state's blocks.
func (r Rule) Answer(q []float64, queries []*sparse.Query) {
	switch {
	case level == Portable || len(queries) == 0:
		for _, query := range queries {
			v := placeValues{(*query.Values)[query.Row:], (*query.Values)[query.Shift:], query.Scale}
			query.Top = r.backUp(q[query.Out:], query.Model, query.State, &v)
		}
	case r == Bellman:
		bellmanAnswerSIMD(queries, q)
	case r == Bernstein:
		bernsteinAnswerSIMD(queries, q)
	default:
		extendedAnswerSIMD(queries, q)
	}
}

// placeValues is row + scale · shift, or the row alone if there is no shift.
type placeValues struct {
	row, shift []float64
	scale      float64
}

func (v *placeValues) at(place uint32) float64 {
	if v.shift == nil {
		return v.row[place]
	}
	return math.FMA(v.scale, v.shift[place], v.row[place])
}

// backUp returns max Q(s, a), and writes Q(s, ·) to out.
func (r Rule) backUp(out []float64, m *sparse.Model, state int, v *placeValues) float64 {
	var q sparse.Quad
	tops := sparse.Quad{math.Inf(-1), math.Inf(-1), math.Inf(-1), math.Inf(-1)}
	for i := range m.PerState {
		switch b := &m.Blocks[state*m.PerState+i]; r {
		case Bellman:
			bellman(&q, m, b, v)
		case Bernstein:
			bernstein(&q, m, b, v)
		default:
			extended(&q, m, b, v)
		}
		for a := range tops {
			tops[a] = greater(q[a], tops[a])
		}
		copy(out[i*sparse.Lanes:][:sparse.Lanes], q[:])
	}
	return greater(greater(tops[0], tops[2]), greater(tops[1], tops[3]))
}

// expect sets sums to Σ P(s′) V(s′), or to Σ P(s′) (V(s′) − mean)² if it is given means. It adds
// up a tile at a time.
func expect(sums *sparse.Quad, m *sparse.Model, b *sparse.Block, v *placeValues, means *sparse.Quad) {
	*sums = sparse.Quad{}
	places, chances := m.Tiles(b)
	for tile := range places {
		to, p := &places[tile], &chances[tile]
		v0, v1, v2, v3 := v.at(to[0]), v.at(to[1]), v.at(to[2]), v.at(to[3])
		for a := range sums {
			x0, x1, x2, x3 := v0, v1, v2, v3
			if means != nil {
				x0, x1, x2, x3 = x0-means[a], x1-means[a], x2-means[a], x3-means[a]
				x0, x1, x2, x3 = x0*x0, x1*x1, x2*x2, x3*x3
			}
			sums[a] += math.FMA(p[1][a], x1, p[0][a]*x0) + math.FMA(p[3][a], x3, p[2][a]*x2)
		}
	}
}

func bellman(q *sparse.Quad, m *sparse.Model, b *sparse.Block, v *placeValues) {
	expect(q, m, b, v, nil)
	for a := range q {
		q[a] += math.FMA(b.Uncertainty[a], v.at(b.Leap[a]), b.Reward[a])
	}
}

func bernstein(q *sparse.Quad, m *sparse.Model, b *sparse.Block, v *placeValues) {
	var means, variances sparse.Quad
	expect(&means, m, b, v, nil)
	expect(&variances, m, b, v, &means)
	most := m.MostReward + v.at(sparse.Unknown)
	for a := range q {
		q[a] = lesser(b.Reward[a]+means[a]+math.Sqrt(b.Uncertainty[a]*(b.Variance[a]+variances[a])), most)
	}
}

func extended(q *sparse.Quad, m *sparse.Model, b *sparse.Block, v *placeValues) {
	if b.End == 0 {
		keepByThreshold(q, b, v)
	} else if slices.Min(b.Uncertainty[:]) < 1 {
		keepBySorting(q, m, b, v)
	}
	for a, toMove := range b.Uncertainty {
		if toMove >= 1 {
			q[a] = 0
		}
		q[a] += math.FMA(lesser(toMove, 1), v.at(sparse.Best), b.Reward[a])
	}
}

// keepByThreshold sets kept to Σ P(s′) V(s′) without the worst chance u. That is the least, over the
// successors' values θ, of Σ P(s′) max(V(s′), θ) − u θ (Rockafellar and Uryasev, 2000).
func keepByThreshold(kept *sparse.Quad, b *sparse.Block, v *placeValues) {
	to, p := &b.To[0], &b.Chances[0]
	values := sparse.Quad{v.at(to[0]), v.at(to[1]), v.at(to[2]), v.at(to[3])}
	for a, toMove := range b.Uncertainty {
		var sums sparse.Quad
		for i, value := range values {
			sums[i] = (p[i][a] - toMove) * value
			for j := range i {
				higher := greater(value, values[j])
				sums[i], sums[j] = math.FMA(p[j][a], higher, sums[i]), math.FMA(p[i][a], higher, sums[j])
			}
		}
		kept[a] = lesser(lesser(sums[0], sums[1]), lesser(sums[2], sums[3]))
	}
}

// keepBySorting is keepByThreshold for a block that has the model's tiles.
func keepBySorting(kept *sparse.Quad, m *sparse.Model, b *sparse.Block, v *placeValues) {
	// It sorts by insertion, since the order seldom changes from one sweep to the next.
	order := m.Order[b.First:b.End]
	ranked := func(rank int) *uint32 { return &order[rank/sparse.Lanes][rank%sparse.Lanes] }
	column := func(rank int) (value float64, chances *sparse.Quad) {
		i := *ranked(rank) / sparse.Offset(0, 1)
		return v.at(m.To[i/sparse.Lanes][i%sparse.Lanes]), &m.Chances[i/sparse.Lanes][i%sparse.Lanes]
	}
	for sorted := 1; sorted < sparse.Lanes*len(order); sorted++ {
		value, _ := column(sorted)
		for rank := sorted; rank > 0; rank-- {
			if before, _ := column(rank - 1); !(value < before) {
				break
			}
			*ranked(rank), *ranked(rank - 1) = *ranked(rank - 1), *ranked(rank)
		}
	}
	toMove := b.Uncertainty
	*kept = sparse.Quad{}
	for rank := range sparse.Lanes * len(order) {
		value, chances := column(rank)
		for a, chance := range chances {
			short := toMove[a] - chance
			toMove[a] = greater(short, 0)
			kept[a] = math.FMA(toMove[a]-short, value, kept[a])
		}
	}
}
