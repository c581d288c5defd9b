package vec

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/armsrace/armsrace/internal/vec/sparse"
)

var rules = map[string]Rule{"Bellman": Bellman, "Bernstein": Bernstein, "Extended": Extended}

// model has up to so many tiles in a block.
func (in inputs) model(perState, mostTiles int) *sparse.Model {
	m := &sparse.Model{Blocks: make([]sparse.Block, in.n*perState), PerState: perState, MostReward: 2}
	place := func() uint32 { return in.Uint32N(uint32(sparse.FirstState + in.n)) }
	for i := range m.Blocks {
		b := &m.Blocks[i]
		if tiles := 1 + in.IntN(mostTiles); tiles > 1 {
			b.First, b.End = uint32(len(m.To)), uint32(len(m.To)+tiles)
		}
		for tile := b.First; tile < b.End; tile++ {
			m.To, m.Chances = append(m.To, [4]uint32{}), append(m.Chances, [4]sparse.Quad{})
			m.Order = append(m.Order, [4]uint32{sparse.Offset(tile, 0), sparse.Offset(tile, 1), sparse.Offset(tile, 2), sparse.Offset(tile, 3)})
		}
		to, chances := m.Tiles(b)
		for tile := range to {
			to[tile] = [4]uint32{place(), place(), place(), place()}
		}
		for a := range sparse.Lanes {
			b.Reward[a], b.Uncertainty[a], b.Variance[a], b.Leap[a] = in.NormFloat64(), 1.3*in.Float64(), in.Float64(), place()
			for range 7 {
				chances[in.IntN(len(chances))][in.IntN(4)][a] += 1. / 7
			}
		}
	}
	return m
}

// rows has two, of few distinct values, so that ties are common.
func (in inputs) rows() []float64 { return inputs{in.Rand, sparse.FirstState + in.n}.table(2).Cells }

// plainQ follows a rule's formula for one action.
func plainQ(rule Rule, m *sparse.Model, b *sparse.Block, a int, v []float64) float64 {
	type successor struct{ chance, value float64 }
	var successors []successor
	to, tiles := m.Tiles(b)
	for tile := range to {
		for column, place := range to[tile] {
			successors = append(successors, successor{tiles[tile][column][a], v[place]})
		}
	}
	slices.SortFunc(successors, func(x, y successor) int { return cmp.Compare(x.value, y.value) })
	var chances, values []float64
	for _, s := range successors {
		chances, values = append(chances, s.chance), append(values, s.value)
	}
	u := b.Uncertainty[a]
	switch mean, variance := stat.PopMeanVariance(values, chances); rule {
	case Bellman:
		return b.Reward[a] + mean + u*v[b.Leap[a]]
	case Bernstein:
		return min(b.Reward[a]+mean+math.Sqrt(u*(b.Variance[a]+variance)), m.MostReward+v[sparse.Unknown])
	}
	for i := range chances {
		moved := min(chances[i], u)
		chances[i], u = chances[i]-moved, u-moved
	}
	return b.Reward[a] + stat.Mean(append(values, v[sparse.Best]), append(chances, b.Uncertainty[a]-u))
}

func plainQs(rule Rule, m *sparse.Model, state int, v []float64) (q []float64) {
	for lane := range sparse.Lanes * m.PerState {
		q = append(q, plainQ(rule, m, &m.Blocks[state*m.PerState+lane/sparse.Lanes], lane%sparse.Lanes, v))
	}
	return q
}

// atEachShape has work return what a rule gave and what its formula does, on many models and at each level.
func atEachShape(t *testing.T, work func(in inputs, rule Rule, m *sparse.Model) (got, want []float64)) {
	for name, rule := range rules {
		for _, shape := range [][3]int{{1, 1, 1}, {2, 3, 2}, {5, 1, 1}, {8, 2, 1}, {9, 1, 2}, {23, 2, 6}, {64, 1, 3}} {
			var portable []float64
			AtEachLevel(func(level Level) {
				in := inputs{rand.New(rand.NewPCG(1, uint64(shape[0]))), shape[0]}
				got, want := work(in, rule, in.model(shape[1], shape[2]))
				if level == Portable {
					portable = got
				}
				if !slices.Equal(got, portable) {
					t.Errorf("%s on shape %v differs at level %v", name, shape, level)
				}
				if !slices.EqualFunc(got, want, func(x, y float64) bool { return math.Abs(x-y) < 1e-12 }) {
					t.Errorf("%s on shape %v at level %v gives %v, want %v", name, shape, level, got, want)
				}
			})
		}
	}
}

func TestASweepFollowsItsRuleAndKeepsToItsStates(t *testing.T) {
	atEachShape(t, func(in inputs, rule Rule, m *sparse.Model) (got, want []float64) {
		for _, span := range [][2]int{{0, in.n}, {in.n / 3, in.n - in.n/4}} {
			ahead := in.rows()[:sparse.FirstState+in.n]
			next, plain := slices.Repeat([]float64{42}, len(ahead)), slices.Repeat([]float64{42}, len(ahead))
			q := make([]float64, sparse.Lanes*m.PerState*(span[1]-span[0]))
			gains := rule.Sweep(m, span[0], span[1], next, ahead, q)
			got = append(got, q...)
			least, most, top := math.Inf(1), math.Inf(-1), math.Inf(-1)
			for place := sparse.FirstState + span[0]; place < sparse.FirstState+span[1]; place++ {
				row := plainQs(rule, m, place-sparse.FirstState, ahead)
				want, plain[place] = append(want, row...), slices.Max(row)
				least, most, top = min(least, plain[place]-ahead[place]), max(most, plain[place]-ahead[place]), max(top, plain[place])
			}
			got, want = append(append(got, next...), gains.Least, gains.Most, gains.Top), append(append(want, plain...), least, most, top)
		}
		return got, want
	})
}

func TestAnswersFollowTheirRuleOnShiftedValues(t *testing.T) {
	atEachShape(t, func(in inputs, rule Rule, m *sparse.Model) (got, want []float64) {
		queries, lanes := make([]*sparse.Query, 9), sparse.Lanes*m.PerState
		var tops []float64
		for i := range queries {
			values, state, places := in.rows(), in.IntN(in.n), sparse.FirstState+in.n
			row, scale, v := in.IntN(2)*places, float64(in.IntN(3))/3, []float64{}
			queries[i] = &sparse.Query{Model: m, Values: &values, Scale: scale, Row: uint32(row), Shift: uint32(places - row), State: state, Out: i * (lanes + 1)}
			for place := range places {
				v = append(v, values[row+place]+scale*values[places-row+place])
			}
			q := plainQs(rule, m, state, v)
			want, tops = append(append(want, q...), 42), append(tops, slices.Max(q))
		}
		got = slices.Repeat([]float64{42}, len(want))
		rule.Answer(got, queries)
		for _, query := range queries {
			got = append(got, query.Top)
		}
		return got, append(want, tops...)
	})
}

func TestTheSqueezeSettlesNearlyEveryTrialThatPassesAndNoOther(t *testing.T) {
	in := inputs{rand.New(rand.NewPCG(3, 3)), 50_001}
	addresses, shapes := in.addresses(), in.floats(func() float64 { return 1 + math.Floor(math.Exp(5*in.Float64()-1))/2 })
	tried, squeezed, normals, uniforms := make([]float64, in.n), make([]float64, in.n), make([]float64, in.n), make([]float64, in.n)
	AtEachLevel(func(level Level) {
		addresses.TryGamma(tried, shapes)
		addresses.UniformPair(normals, uniforms)
		Normal(normals, make([]float64, in.n), 1)
		SqueezeGamma(squeezed, shapes, normals, uniforms)
		missed := 0
		for i, variate := range squeezed {
			if variate != tried[i] {
				if missed++; variate != -1 {
					t.Fatalf("level %v gives %v for %v", level, variate, tried[i])
				}
			}
		}
		if missed > in.n/50 {
			t.Errorf("level %v misses %d trials", level, missed)
		}
	})
}

func BenchmarkSweep(b *testing.B) {
	for name, rule := range rules {
		b.Run(name, func(b *testing.B) {
			in := inputs{rand.New(rand.NewPCG(1, 1)), 53}
			m, rows, q := in.model(1, 1), in.rows(), make([]float64, sparse.Lanes*in.n)
			for ahead, next := rows[:len(rows)/2], rows[len(rows)/2:]; b.Loop(); ahead, next = next, ahead {
				rule.Sweep(m, 0, in.n, next, ahead, q)
			}
		})
	}
}
