package regression

import (
	"math"
	"slices"

	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/internal/vec"
)

// large keeps each matrix apart, and works on one at a time, along its rows.
type large struct {
	// A matrix is D, padded, and then U. It is nil while it equals the prior, so that an arm takes no
	// memory until it has paid.
	matrices [][]float64
	prior    []float64
	// f is U x. The vectors x and sum are padded.
	f, gives, takes, x, sum []float64
	sparse                  sparse
}

func largeCells(features int) int { return vec.Padded(features) + vec.TriangleCells(features) }

func newLarge(features, matrices int, ridge float64) *large {
	padded := func() []float64 { return make([]float64, vec.Padded(features)) }
	l := &large{
		matrices: make([][]float64, matrices), prior: make([]float64, largeCells(features)),
		f: padded()[:features], gives: padded()[:features], takes: padded()[:features], x: padded(), sum: padded(),
	}
	d, u := l.factors(0)
	for j := range d {
		d[j], u[vec.TriangleCells(j)+j] = 1/ridge, 1
	}
	return l
}

func (l *large) factors(matrix uint32) (d []float64, u vec.Triangle) {
	cells := l.matrices[matrix]
	if cells == nil {
		cells = l.prior
	}
	return cells[:len(l.f)], cells[len(l.x):]
}

func (l *large) atOnce() int { return 1 }

func (l *large) variances(out []float64, matrices, vectors []uint32, features []float64) {
	for i := range out {
		copy(l.x, features[int(vectors[i])*len(l.f):][:len(l.f)])
		out[i] = l.variance(l.factors(matrices[i]))
	}
}

// variance returns xᵀ A⁻¹ x for l.x, and sets l.f.
func (l *large) variance(d []float64, u vec.Triangle) float64 {
	if l.sparse.read(l.x) {
		return l.sparse.times(u, l.f, d, l.x)
	}
	return u.Times(l.f, d, l.x)
}

func (l *large) add(matrices []uint32, x, products *batch.Table, shares []float64) {
	for run, matrix := range matrices {
		for i := range l.f {
			l.x[i] = *x.At(i, run)
		}
		clear(l.sum)
		if shares[run] = 1; slices.ContainsFunc(l.x, func(feature float64) bool { return feature != 0 }) {
			shares[run] = l.addOne(matrix)
		}
		l.writeSum(products, run)
	}
}

// addOne is [vec.Factors.AddToInverse] for one matrix and l.x. It leaves A⁻¹ x in l.sum.
func (l *large) addOne(matrix uint32) (share float64) {
	if l.matrices[matrix] == nil {
		l.matrices[matrix] = slices.Clone(l.prior)
	}
	d, u := l.factors(matrix)
	l.variance(d, u)
	total, share := 1.0, 1.0
	for j, f := range l.f {
		before := total
		l.gives[j], l.takes[j] = d[j]*f, -f*share
		total += float64(l.gives[j] * f)
		share = 1 / total
		d[j] *= before * share
	}
	u.Sweep(l.gives, l.takes, l.sum)
	return share
}

func (l *large) correlate(draws *batch.Table) {
	clear(l.takes)
	for run := range draws.Runs {
		d, u := l.factors(uint32(run))
		for j, scale := range d {
			l.gives[j] = math.Sqrt(scale) * *draws.At(j, run)
		}
		clear(l.sum)
		u.Sweep(l.gives, l.takes, l.sum)
		l.writeSum(draws, run)
	}
}

func (l *large) writeSum(to *batch.Table, run int) {
	for i := range to.Rows {
		*to.At(i, run) = l.sum[i]
	}
}
