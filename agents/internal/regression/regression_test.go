package regression

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/vec"
)

type oneRun struct{}

func (oneRun) Shape() batch.Shape    { return batch.Shape{Rows: 1, Runs: 1} }
func (oneRun) DeclareMemory(float64) {}

func (oneRun) Luck(purpose draw.Purpose) *draw.Luck {
	return draw.NewLuck(draw.NewSeed(1).AgentKey(""), purpose, draw.Runs{Count: 1})
}

// exactly returns xᵀ A⁻¹ x and xᵀ A⁻¹ b, by Gaussian elimination on fractions.
func exactly(a [][]int64, b []int64, x []float64) (variance, estimate float64) {
	n := len(x)
	rows := make([][]*big.Rat, n+1)
	for i := range rows {
		rows[i] = make([]*big.Rat, n+2)
		for j := range rows[i] {
			rows[i][j] = new(big.Rat)
		}
	}
	for i := range n {
		for j := range n {
			rows[i][j].SetInt64(a[i][j])
		}
		rows[i][n].SetFloat64(x[i])
		rows[i][n+1].SetInt64(b[i])
		rows[n][i].SetFloat64(-x[i])
	}
	for pivot := range n {
		for _, row := range rows[pivot+1:] {
			share := new(big.Rat).Quo(row[pivot], rows[pivot][pivot])
			for j := range row {
				row[j].Sub(row[j], new(big.Rat).Mul(share, rows[pivot][j]))
			}
		}
	}
	variance, _ = rows[n][n].Float64()
	estimate, _ = rows[n][n+1].Float64()
	return variance, estimate
}

func TestMillionsOfUpdatesOnCollinearFeaturesAgreeWithExactArithmetic(t *testing.T) {
	const features, updates = 10, 2_000_000
	random := rand.New(rand.NewPCG(1, 1))
	row := func() []float64 { // A constant, two sets of indicators that each sum to it, and one price twice.
		price := float64(1000 + random.IntN(9000))
		x := []float64{0: 1, 8: price, 9: price}
		x[1+random.IntN(3)], x[4+random.IntN(4)] = 1, 1
		return x
	}
	r, _ := NewRidge(oneRun{}, envs.Info{Actions: 1, Features: features}, 1)
	a, b := make([][]int64, features), make([]int64, features)
	for i := range a {
		a[i] = make([]int64, features)
		a[i][i] = 1
	}
	f := Feedback{Actions: []uint32{0}, Rewards: []float64{0}}
	for range updates {
		f.Features = row()
		f.Rewards[0] = 3*f.Features[2] + float64(random.IntN(2))
		r.Update(f)
		for i, x := range f.Features {
			b[i] += int64(x * f.Rewards[0])
			for j, y := range f.Features {
				a[i][j] += int64(x * y)
			}
		}
	}
	// A's condition number is 10¹⁴, so solving it afresh in floating point would keep about two digits.
	unseen := []float64{1, 0, 0, 0, 0, 0, 0, 0, 1, 0}
	for _, x := range [][]float64{row(), row(), row(), unseen} {
		variance, want := exactly(a, b, x)
		estimate := r.Estimates(x).Cells[0]
		width := r.Highest(x, batch.NewTable(1, 1, 1)).Values.Cells[0] - estimate
		if !(math.Abs(width/math.Sqrt(variance)-1) < 1e-8 && math.Abs(estimate-want) < 1e-5*width) {
			t.Errorf("%v has the estimate %v ± %v, want %v ± %v", x, estimate, width, want, math.Sqrt(variance))
		}
	}
}

func TestTheLogisticModeIsFoundAtAnyScale(t *testing.T) {
	for _, mean := range []float64{-1e4, -30, -1, 0, 2, 800} {
		for _, variance := range []float64{0, 1e-9, 1, 50, 1e4} {
			for _, y := range []float64{0, 0.3, 1} {
				p := chanceAtMode(mean, variance, y)
				if again := 1 / (1 + math.Exp(-mean-(y-p)*variance)); !(math.Abs(again-p) < 1e-9) {
					t.Errorf("mean %v, variance %v and reward %v give %v, which leads to %v", mean, variance, y, p, again)
				}
			}
		}
	}
}

func TestASparseProductHasTheBitsOfTheWholeOne(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, size := range []int{96, 101, 307, 1000} {
		u, scales, x := make(vec.Triangle, vec.TriangleCells(size)), make([]float64, size), make([]float64, vec.Padded(size))
		for j := range size {
			scales[j] = random.Float64()
			for i := range j + 1 {
				u[vec.TriangleCells(j)+i] = random.NormFloat64()
			}
		}
		var s sparse
		products := 0
		for x[size-1] = 1; s.read(x); x[random.IntN(size)] = random.NormFloat64() {
			got, want := make([]float64, size), make([]float64, size)
			if s.times(u, got, scales, x) != u.Times(want, scales, x) || !slices.Equal(got, want) {
				t.Fatalf("the products differ for the elements %v of %d", s.places, size)
			}
			products++
		}
		if products < 8 {
			t.Errorf("only %d vectors of %d elements counted as sparse", products, size)
		}
	}
}
