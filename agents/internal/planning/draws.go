package planning

import (
	"math"

	"github.com/armsrace/armsrace/agents/internal/setup"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/internal/scratch"
	"github.com/armsrace/armsrace/internal/vec"
)

// draws makes many variates of one run's plan at once. Its addresses run over the variates, have
// the run as their slot, and count the run's calls.
type draws struct {
	key      *draw.Key
	firstRun int
	calls    []int
	luck     *draw.Luck
	indexes  []int

	zeros, first, second []float64
	failed               []int
}

func newDraws(s setup.Setup) draws {
	return draws{key: s.Key, firstRun: s.Runs.First, calls: make([]int, s.Runs.Count)}
}

// next returns n fresh addresses or more, for [draw.Choices].
func (d *draws) next(r *Run, n int) *draw.Luck {
	if n >= len(d.indexes) {
		for len(d.indexes) <= 2*n {
			d.indexes = append(d.indexes, len(d.indexes))
		}
		d.luck = draw.NewLuck(d.key, draw.Choices, draw.Runs{Count: len(d.indexes)})
		d.zeros, d.first, d.second = make([]float64, len(d.indexes)), make([]float64, len(d.indexes)), make([]float64, len(d.indexes))
	}
	d.calls[r.Index]++
	return d.again(r)
}

func (d *draws) again(r *Run) *draw.Luck { return d.luck.At(d.firstRun+r.Index, d.calls[r.Index]) }

// gammas reuses out, as the other draws do.
func (d *draws) gammas(r *Run, out, shapes []float64) []float64 {
	out = scratch.Resized(out, len(shapes))
	d.next(r, len(out)).Only(d.indexes[:len(out)]).Gamma(out, shapes)
	return out
}

// gammasFromOne is gammas for shapes of at least 1. It settles most by a shortcut.
func (d *draws) gammasFromOne(r *Run, out, shapes []float64) []float64 {
	n := len(shapes)
	out = scratch.Resized(out, n)
	luck := d.next(r, n)
	normals, uniforms := d.first[:n], d.second[:n]
	luck.UniformPair(normals, uniforms)
	vec.Normal(normals, d.zeros, 1)
	vec.SqueezeGamma(out, shapes, normals, uniforms)
	failed, count := scratch.Resized(d.failed, n), 0
	for i, gamma := range out {
		failed[count] = i
		count += int(math.Float64bits(gamma) >> 63)
	}
	if d.failed = failed[:count]; count > 0 {
		for i, index := range d.failed {
			d.first[i] = shapes[index]
		}
		d.again(r).Only(d.failed).Gamma(d.second[:count], d.first[:count])
		for i, index := range d.failed {
			out[index] = d.second[i]
		}
	}
	return out
}

// powers draws U^(1 / a), which is Beta(a, 1), and an independent uniform variate for each.
func (d *draws) powers(r *Run, out, uniforms []float64, a float64) {
	if d.next(r, len(out)).UniformPair(out, uniforms); a != 1 {
		vec.Log(out, out)
		vec.Affine(out, out, 1/a, 0)
		vec.Exp(out, out)
	}
}

func (d *draws) normals(r *Run, out []float64, n int) []float64 {
	out = scratch.Resized(out, n)
	d.next(r, n).Normal(out)
	return out
}
