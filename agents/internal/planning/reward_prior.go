package planning

import (
	"math"

	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/scratch"
)

// RewardPrior is a normal-gamma prior that is centred on the highest reward.
type RewardPrior struct {
	envs.Bounds
	// Weight is how many visits it counts as, and Deviation is its σ.
	Weight, Deviation float64
}

// rewardDraws draws the mean rewards of many pairs at once.
type rewardDraws struct {
	RewardPrior
	// A pair's posterior is N(centre, scale / γ), where γ is the gamma variate of its precision.
	centres, scales, normals []float64
}

func (d *rewardDraws) resize(pairs int) {
	d.centres, d.scales = scratch.Resized(d.centres, pairs), scratch.Resized(d.scales, pairs)
}

// set works out the posterior of the i-th pair.
func (d *rewardDraws) set(i int, seen Seen) {
	inverse, surprise := 1/(d.Weight+seen.Visits), seen.Reward-d.High
	shift := float64(seen.Visits * inverse * surprise)
	scatter := seen.Scatter + float64(d.Weight*(float64(d.Deviation*d.Deviation)+float64(surprise*shift)))
	d.centres[i], d.scales[i] = d.High+shift, scatter*inverse/2
}

// draw turns the pairs' gamma variates into means within the bounds, in place.
func (d *rewardDraws) draw(r *Run, source *draws, gammas []float64) {
	d.normals = source.normals(r, d.normals, len(gammas))
	batch.Clamp(gammas, gammas, 1e-100, math.Inf(1))
	batch.Div(gammas, d.scales, gammas)
	batch.Sqrt(gammas, gammas)
	batch.MulAdd(gammas, gammas, d.normals, d.centres)
	batch.Clamp(gammas, gammas, d.Low, d.High)
}
