package vec

import (
	"crypto/aes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mathext"

	"github.com/armsrace/armsrace/internal/vec/series"
)

// inputs is random data for any kernel, the same for each seed.
type inputs struct {
	*rand.Rand
	n int
}

func (in inputs) floats(draw func() float64) []float64 {
	x := make([]float64, in.n)
	for i := range x {
		x[i] = draw()
	}
	return x
}

// wild spans every magnitude, with the special values mixed in.
func (in inputs) wild() []float64 {
	special := []float64{0, 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), 1e-310, 709.7, 709.9, -706.9, -707.1, math.MaxFloat64}
	return in.floats(func() float64 {
		if in.IntN(8) == 0 {
			return special[in.IntN(len(special))]
		}
		return math.Ldexp(in.NormFloat64(), in.IntN(24)-12)
	})
}

func (in inputs) words(below uint32) []uint32 {
	x := make([]uint32, in.n)
	for i := range x {
		x[i] = in.Uint32N(below)
	}
	return x
}

// table has few distinct values, so that ties are common.
func (in inputs) table(rows int) *Table {
	t := NewTable(rows, in.n, 0)
	for i := range t.Cells {
		t.Cells[i] = float64(in.IntN(3*rows)) / 3
	}
	return t
}

func (in inputs) addresses() *Addresses {
	return &Addresses{
		Key: NewKey([16]byte{1, 2, 15: byte(in.n)}), Runs: in.words(math.MaxUint32), Slots: in.words(math.MaxUint32),
		Counts: in.words(math.MaxUint32), Slot: in.Uint32(), Count: in.Uint32(), Tag: in.Uint32(),
	}
}

func widen(out []float64, words []uint32) {
	for i, word := range words {
		out[i] = float64(word)
	}
}

func chooses(in inputs, out []float64, scores Scores) {
	rows := make([]uint32, in.n)
	tied := scores.Argmax(rows, out)
	first := slices.Clone(rows)
	scores.BreakTies(rows, out, in.floats(in.Float64))
	for i := range out {
		out[i] += float64(1e3*rows[i] + 1e6*first[i] + 1e9*OneIf(tied))
	}
}

var kernels = map[string]func(in inputs, out []float64){
	"Add":       func(in inputs, out []float64) { Add(out, in.wild(), in.wild()) },
	"Sub":       func(in inputs, out []float64) { Sub(out, in.wild(), in.wild()) },
	"Mul":       func(in inputs, out []float64) { Mul(out, in.wild(), in.wild()) },
	"Div":       func(in inputs, out []float64) { Div(out, in.wild(), in.wild()) },
	"Min":       func(in inputs, out []float64) { Min(out, in.wild(), in.wild()) },
	"Max":       func(in inputs, out []float64) { Max(out, in.wild(), in.wild()) },
	"MulAdd":    func(in inputs, out []float64) { MulAdd(out, in.wild(), in.wild(), in.wild()) },
	"Sqrt":      func(in inputs, out []float64) { Sqrt(out, in.wild()) },
	"Abs":       func(in inputs, out []float64) { Abs(out, in.wild()) },
	"Floor":     func(in inputs, out []float64) { Floor(out, in.wild()) },
	"Exp":       func(in inputs, out []float64) { Exp(out, in.wild()) },
	"Log":       func(in inputs, out []float64) { Log(out, in.wild()) },
	"Fill":      func(_ inputs, out []float64) { Fill(out, 3) },
	"Affine":    func(in inputs, out []float64) { Affine(out, in.wild(), 0.3, 0.7) },
	"AddScaled": func(in inputs, out []float64) { AddScaled(out, in.wild(), in.wild(), 0.3) },
	"Clamp":     func(in inputs, out []float64) { Clamp(out, in.wild(), -1, 2) },
	"IfBelow":   func(in inputs, out []float64) { IfBelow(out, in.wild(), in.wild(), 3, 4) },
	"AllBelow":  func(in inputs, out []float64) { out[0] = float64(OneIf(AllBelow(in.words(50), 49))) },
	"Uniform":   func(in inputs, out []float64) { in.addresses().Uniform(out) },
	"Normal":    func(in inputs, out []float64) { in.addresses().Uniform(out); Normal(out, in.wild(), 0.3) },
	"UniformPair": func(in inputs, out []float64) {
		second := make([]float64, in.n)
		in.addresses().UniformPair(out, second)
		AddScaled(out, out, second, 3)
	},
	"TryGamma": func(in inputs, out []float64) {
		in.addresses().TryGamma(out, in.floats(func() float64 { return 1 + 3*in.ExpFloat64() }))
	},
	"Argmax":      func(in inputs, out []float64) { chooses(in, out, Scores{Values: in.table(1 + in.IntN(9))}) },
	"ArgmaxBonus": func(in inputs, out []float64) { chooses(in, out, Scores{in.table(5), 0.5, in.table(5)}) },
	"Tops":        func(in inputs, out []float64) { in.table(7).Tops(out) },
	"Gather": func(in inputs, out []float64) {
		t := in.table(7)
		t.Gather(in.table(35).Cells, in.words(5))
		for row := range t.Rows {
			AddScaled(out, t.Row(row), out, 100)
		}
	},
	"BlockTops": func(in inputs, out []float64) {
		tops := make([]float64, in.n)
		for rows := 1; rows <= 9; rows++ {
			BlockTops(tops, slices.Concat(in.table(4*rows).Cells, in.table(rows).Cells), in.words(5), rows)
			AddScaled(out, tops, out, 3)
		}
	},
	"Nudge": func(in inputs, out []float64) {
		t := in.table(3)
		t.Nudge(in.words(3), in.wild(), 0.3)
		t.Nudge(in.words(4), in.wild(), 0.3) // Row 3 is skipped.
		t.Get(out, in.words(3))
	},
	"List": func(in inputs, out []float64) {
		list, counts := &Table{in.table(3).Cells, 3 * in.n, 1}, slices.Concat(in.words(2), in.words(9), in.words(9))
		distinct := func() []uint32 {
			cells := make([]uint32, in.n)
			for i, cell := range in.Perm(list.Rows)[:in.n] {
				cells[i] = uint32(cell)
			}
			return cells
		}
		list.Nudge(distinct(), in.floats(in.NormFloat64), 0.3)
		list.Average(distinct(), in.floats(in.NormFloat64), counts, 0, nil)
		list.Average(distinct(), in.floats(in.NormFloat64), counts, 0, nil)
		list.Get(out, in.words(uint32(list.Rows)))
	},
	"Combine": func(in inputs, out []float64) {
		given, words := make([]bool, in.n), make([]uint32, in.n)
		for i := range given {
			given[i] = in.IntN(3) > 0
		}
		Combine(words, in.words(1000), in.words(1<<20), in.words(math.MaxUint32), 4000, given, 77)
		widen(out, words)
	},
	"AddScaledUnless": func(in inputs, out []float64) {
		marks := make([]uint8, in.n)
		for i := range marks {
			marks[i] = uint8(in.IntN(3))
		}
		AddScaledUnless(out, in.wild(), in.wild(), 0.3, marks, 1)
	},
	"AccrueEpisodes": func(in inputs, out []float64) {
		earnings, histories := in.wild(), in.table(1).Cells
		AccrueEpisodes(out, earnings, histories, in.wild(), in.wild(), in.wild())
		MulAdd(out, out, histories, earnings)
	},
	"CountAndDraw": func(in inputs, out []float64) {
		a, visits := in.addresses(), slices.Concat(in.words(9), in.words(9))
		for range 3 {
			a.Slots = in.words(2)
			a.CountAndDraw(out, visits)
		}
	},
	"Moves": func(in inputs, out []float64) {
		const pairs = 6
		m := &Moves[uint8]{Gaps: inputs{in.Rand, 3*pairs + 1}.floats(in.Float64), LastRow: 2 * pairs}
		outcome := func() Outcome[uint8] { return Outcome[uint8]{in.NormFloat64(), in.Uint32N(50), uint8(in.IntN(2))} }
		for pair := range pairs + 1 {
			m.Spans = append(m.Spans, Span{int64(len(m.Cells)), float64(1 + pair)})
			for slot := range 1 + pair { // With the draws in quarters too, some fall right on a border.
				m.Cells = append(m.Cells, AliasCell[uint8]{float64(slot) + float64(in.IntN(5))/4, [2]Outcome[uint8]{outcome(), outcome()}})
			}
		}
		b := &Movers[uint8]{
			Pairs: in.words(pairs + 1), Deadlines: in.words(5), Uniforms: in.floats(func() float64 { return float64(in.IntN(16)) / 16 }),
			Clock: math.MaxUint32 - pairs + 1, Idle: pairs, Rewards: out, Gaps: in.wild(), Next: in.words(50), Ends: make([]uint8, in.n),
		}
		for run := range b.Deadlines {
			b.Deadlines[run] = b.Clock + pairs*b.Deadlines[run]
		}
		m.MoveAll(b)
		for run := range out {
			out[run] += b.Gaps[run] + float64(10*b.Next[run]+1000*uint32(b.Ends[run]))
		}
	},
	"Explore": func(in inputs, out []float64) {
		rows := in.words(7)
		Explore(rows, in.floats(in.Float64), 0.4, 7)
		widen(out, rows)
	},
	"Softmax": func(in inputs, out []float64) {
		policy, rows := NewTable(6, in.n, 0), make([]uint32, in.n)
		policy.Softmax(in.table(6), 0.7)
		policy.Sample(rows, in.floats(in.Float64))
		policy.Get(out, rows)
	},
	"SubScaled": func(in inputs, out []float64) {
		t := in.table(3)
		t.SubScaled(in.table(3), in.wild())
		t.Get(out, in.words(3))
	},
	"Pull": func(in inputs, out []float64) {
		a := in.addresses()
		arms := &Arms{in.table(3), in.floats(in.Float64), slices.Concat(in.words(9), in.words(9), in.words(9)), in.wild(), in.wild(), a.Counts}
		for range 2 {
			a.Slots = in.words(3)
			a.Pull(out, arms)
			MulAdd(out, out, arms.Gaps, arms.Chosen)
		}
	},
	"Average": func(in inputs, out []float64) {
		for _, prior := range []float64{0, 0.5} {
			t, widths, counts := in.table(3), in.table(3), slices.Concat(in.words(2), in.words(20_000), in.words(9))
			for _, rowsBelow := range []uint32{3, 4} { // Row 3 is skipped.
				t.Average(in.words(rowsBelow), in.floats(in.NormFloat64), counts, prior, nil)
				t.Average(in.words(rowsBelow), in.floats(in.NormFloat64), counts, prior, widths)
			}
			for row := range 3 {
				AddScaled(out, out, t.Row(row), 1)
				AddScaled(out, out, widths.Row(row), 1)
			}
		}
	},
	"StirlingErrors": func(in inputs, out []float64) { StirlingErrors(out, in.wild()) },
	"BoundProposals": func(in inputs, out []float64) {
		BoundProposals(out, in.floats(in.Float64), in.wild(), in.wild(), in.floats(func() float64 { return 1 + in.Float64() }))
	},
	"BoundNormals": func(in inputs, out []float64) { BoundNormals(out, in.floats(in.Float64), in.wild(), in.wild()) },
	"KLGains": func(in inputs, out []float64) {
		t := in.table(3)
		t.KLGains(in.table(3), in.table(3), in.table(3), in.wild(), KLPoints{in.floats(in.Float64), in.wild(), in.wild()})
		t.Get(out, in.words(3))
	},
	"InverseSquares": func(in inputs, out []float64) {
		t, cubes := in.table(3), in.wild()
		t.InverseSquares(in.table(3), in.wild(), out, cubes)
		MulAdd(out, out, cubes, t.Row(1))
	},
	"Dots": func(in inputs, out []float64) { Dots(out, in.table(7).Cells, in.table(7).Cells) },
	"Factors": func(in inputs, out []float64) {
		t, products, shares := (*Factors)(in.table(PackedCells(5))), in.table(5), in.wild()
		t.AddToInverse(shares, products, in.table(5))
		t.Quadratic(out, products)
		Add(out, out, shares)
	},
	"Records": func(in inputs, out []float64) {
		for rows := 1; rows <= 9; rows++ {
			t, list, records := in.table(rows), in.table(2*rows), make([]uint32, in.n)
			for run := range records {
				records[run] = uint32(2*(in.n-1-run) + in.IntN(2))
			}
			t.Put(list.Cells, records)
			t.Pick(list.Cells, in.words(uint32(2*in.n)))
			for row := range rows {
				AddScaled(out, t.Row(row), out, 3)
			}
		}
	},
	"Triangle": func(in inputs, out []float64) {
		t, x, sum := make(Triangle, TriangleCells(in.n)), make([]float64, Padded(in.n)), make([]float64, Padded(in.n))
		small := func() float64 { return in.NormFloat64() / 100 }
		for j := range in.n {
			copy(t[TriangleCells(j):], inputs{in.Rand, j + 1}.floats(small))
		}
		copy(x, in.floats(small))
		t.Sweep(in.floats(small), in.floats(small), sum)
		AddScaled(out, out, sum, t.Times(out, in.floats(in.Float64), x))
	},
	"Accrue": func(in inputs, out []float64) {
		var s Sums
		regrets := in.floats(in.Float64)
		s.Accrue(regrets, out, in.table(1).Cells, in.floats(in.NormFloat64))
		Add(out, out, regrets)
		copy(out, []float64{s.Reward, s.RewardSquared, s.Regret, s.RegretSquared, s.Gapless})
	},
}

func sameBits(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func TestEveryLevelGivesThePortableBitsAndStaysInBounds(t *testing.T) {
	const guard = 8
	for name, kernel := range kernels {
		for _, n := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 20, 31, 32, 33, 47, 64, 75, 128, 1001} {
			var want []float64
			AtEachLevel(func(level Level) {
				got := slices.Repeat([]float64{42}, n+guard)
				kernel(inputs{rand.New(rand.NewPCG(1, uint64(n))), n}, got[:n])
				if level == Portable {
					want = got
				}
				if !slices.EqualFunc(got, want, sameBits) {
					t.Errorf("%s on %d runs differs at level %v", name, n, level)
				}
			})
		}
	}
}

func TestClearLeadersAreThoseOfArgmax(t *testing.T) {
	spoilers := []float64{0, -1, math.Inf(1), math.Inf(-1), math.NaN(), -math.NaN(), math.MaxFloat64, 1e-310}
	AtEachLevel(func(level Level) {
		random, found := rand.New(rand.NewPCG(3, 3)), 0
		for trial := range 3000 {
			in, rows := inputs{random, 32 + random.IntN(70)}, 1+random.IntN(6)
			table := func() *Table { return &Table{inputs{random, rows * in.n}.floats(random.Float64), rows, in.n} }
			scores := Scores{Values: table()}
			if trial%2 == 0 {
				scores.Scale, scores.Bonus = 0.5, table()
			}
			// One run gets a tie, a near tie, a value that is out of the ordinary, or none above 0.
			run := random.IntN(in.n)
			for row := range rows {
				switch cell := scores.Values.At(row, run); trial / 2 % 4 {
				case 0:
					*cell = 5 + float64(random.IntN(3))*0x1p-30
				case 1:
					*cell = spoilers[random.IntN(len(spoilers))]
				case 2:
					*cell -= 2
				}
			}
			got, want := make([]uint32, in.n), make([]uint32, in.n)
			if scores.ClearLeaders(got) {
				found++
				if tied := scores.Argmax(want, make([]float64, in.n)); tied || !slices.Equal(got, want) {
					t.Fatalf("level %v found %v for %v, with tied = %t", level, got, want, tied)
				}
			}
		}
		if level == AVX2 && found < 750 {
			t.Errorf("level %v gave up on all but %d, where a quarter are plain", level, found)
		}
	})
}

func TestRareNormalPiecesAgreeAtEveryLevel(t *testing.T) {
	in := inputs{rand.New(rand.NewPCG(2, 2)), 500_000}
	addresses, zeros := in.addresses(), make([]float64, in.n)
	var want []float64
	AtEachLevel(func(level Level) {
		got := make([]float64, in.n)
		addresses.Uniform(got)
		for i := 0; i < in.n; i += 200 { // A kernel may change its ways after a rare draw.
			Normal(got[i:][:200], zeros, 1)
		}
		if level == Portable {
			want = got
		}
		if slices.Max(got) < 4.33 || !slices.Equal(got, want) {
			t.Errorf("level %v differs, or no draw was rare", level)
		}
	})
}

func TestUniformIsAESOfTheAddress(t *testing.T) {
	secret := [16]byte{9, 8, 7}
	cipher, _ := aes.NewCipher(secret[:])
	block := []byte{1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0}
	cipher.Encrypt(block, block)
	want := (float64(binary.LittleEndian.Uint64(block)>>12) + 0.5) / (1 << 52)
	wantSecond := (float64(binary.LittleEndian.Uint64(block[8:])>>12) + 0.5) / (1 << 52)
	AtEachLevel(func(level Level) {
		got, second := []float64{0}, []float64{0}
		a := Addresses{Key: NewKey(secret), Runs: []uint32{1}, Slots: []uint32{2}, Counts: []uint32{0}, Count: 3, Tag: 4}
		if a.Uniform(got); got[0] != want {
			t.Errorf("level %v drew %v, want %v", level, got[0], want)
		}
		if a.UniformPair(got, second); got[0] != want || second[0] != wantSecond {
			t.Errorf("level %v drew the pair %v, %v", level, got[0], second[0])
		}
	})
}

func TestNormalQuantileMatchesGonumInEveryPiece(t *testing.T) {
	for piece := range 40 {
		for step := range 64 {
			tail := math.Ldexp(1+float64(step)/64, -2-piece)
			want := mathext.NormalQuantile(tail)
			if low, high := normalQuantile(tail), normalQuantile(1-tail); math.Abs(low-want) > 1e-8 || high != -low {
				t.Fatalf("quantiles of %g are %v and %v, want ∓%v", tail, low, high, -want)
			}
		}
	}
	if got, want := normalQuantile(0x1p-53), mathext.NormalQuantile(0x1p-53); math.Abs(got-want) > 1e-8 {
		t.Errorf("the least uniform gives %v, want %v", got, want)
	}
}

func TestExpAndLogMatchTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 100_000 {
		x := math.Ldexp(1400*random.Float64()-700, -random.IntN(20))
		y := math.Exp(x)
		if got := ExpOf(x); math.Abs(got-y) > 1e-15*y {
			t.Fatalf("ExpOf(%v) = %v, want %v", x, got, y)
		}
		if got, want := LogOf(y), math.Log(y); math.Abs(got-want) > 1e-15*math.Abs(want) {
			t.Fatalf("LogOf(%v) = %v, want %v", y, got, want)
		}
	}
	if ExpOf(0) != 1 || ExpOf(math.Inf(-1)) != 0 || !math.IsInf(ExpOf(1e9), 1) || LogOf(1) != 0 || !math.IsInf(LogOf(0), -1) {
		t.Error("an end of the range is wrong")
	}
}

func TestBreakTiesGivesEachTiedRowAnEqualStretch(t *testing.T) {
	AtEachLevel(func(level Level) {
		scores := Scores{Values: NewTable(5, 6, 1)}
		Fill(scores.Values.Row(0), math.NaN())
		Fill(scores.Values.Row(2), 0)
		rows, tops := make([]uint32, 6), make([]float64, 6)
		tied := scores.Argmax(rows, tops)
		scores.BreakTies(rows, tops, []float64{0.001, 0.333, 0.334, 0.666, 0.667, 0.999})
		if !tied || !slices.Equal(rows, []uint32{1, 1, 3, 3, 4, 4}) {
			t.Errorf("level %v picked %v", level, rows)
		}
	})
}

func TestBreakTiesGivesTheFirstRowWhereAllScoresAreNaN(t *testing.T) {
	const runs = 47
	AtEachLevel(func(level Level) {
		scores, rows, tops := Scores{Values: NewTable(3, runs, math.NaN())}, make([]uint32, runs), make([]float64, runs)
		scores.Argmax(rows, tops)
		if scores.BreakTies(rows, tops, slices.Repeat([]float64{0.9}, runs)); slices.Max(rows) != 0 {
			t.Errorf("level %v picked %v", level, rows)
		}
	})
}

func TestArgmaxTellsTiesFromTheNearestMisses(t *testing.T) {
	above, negativeZero := math.Nextafter(1, 2), math.Copysign(0, -1)
	for _, c := range []struct {
		scores      []float64
		first, last uint32
	}{
		{[]float64{1, above, 1}, 1, 1},
		{[]float64{above, 1, above}, 0, 2},
		{[]float64{negativeZero, -1, 0}, 0, 2},
		{[]float64{0, negativeZero, math.NaN()}, 0, 1},
		{[]float64{math.NaN(), math.Inf(1), math.Inf(1)}, 1, 2},
		{append(make([]float64, 1<<series.RowBits-1), 1), 1<<series.RowBits - 1, 1<<series.RowBits - 1},
		{append(make([]float64, 1<<series.RowBits), 1), 1 << series.RowBits, 1 << series.RowBits},
	} {
		AtEachLevel(func(level Level) {
			for uniform, want := range map[float64]uint32{0.01: c.first, 0.99: c.last} {
				scores, row, top := Scores{Values: &Table{c.scores, len(c.scores), 1}}, []uint32{0}, []float64{0}
				if scores.Argmax(row, top) {
					scores.BreakTies(row, top, []float64{uniform})
				}
				if row[0] != want {
					t.Errorf("level %v picked row %d of %d, want %d", level, row[0], len(c.scores), want)
				}
			}
		})
	}
}

func TestAllBelowFindsOneWordAtTheLimitAnywhere(t *testing.T) {
	AtEachLevel(func(level Level) {
		words := slices.Repeat([]uint32{9}, 79)
		for i := range words {
			for _, word := range []uint32{10, math.MaxUint32, 9} {
				if words[i] = word; AllBelow(words, 10) != (word < 10) {
					t.Errorf("level %v misjudges %d at %d", level, word, i)
				}
			}
		}
	})
}

func BenchmarkKernels(b *testing.B) {
	in := inputs{rand.New(rand.NewPCG(1, 1)), 64}
	addresses, out, x := in.addresses(), make([]float64, in.n), in.floats(func() float64 { return 1 + in.ExpFloat64() })
	scores, policy, rows := Scores{in.table(10), 0.5, in.table(10)}, in.table(10), in.words(10)
	for name, kernel := range map[string]func(){
		"Uniform": func() { addresses.Uniform(out) }, "Normal": func() { addresses.Uniform(out); Normal(out, x, 1) },
		"TryGamma": func() { addresses.TryGamma(out, x) }, "Exp": func() { Exp(out, x) }, "Log": func() { Log(out, x) },
		"Argmax": func() { scores.Argmax(rows, out) }, "Softmax": func() { policy.Softmax(scores.Values, 1) },
	} {
		AtEachLevel(func(level Level) {
			b.Run(name+"/"+level.String(), func(b *testing.B) {
				for b.Loop() {
					kernel()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*in.n), "ns/run")
			})
		})
	}
}
