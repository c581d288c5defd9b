package planning

import (
	"math"

	"github.com/armsrace/armsrace/agents/internal/setup"
	"github.com/armsrace/armsrace/internal/scratch"
	"github.com/armsrace/armsrace/internal/vec"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// SparsePosterior is a [Posterior] that gives all the weight of a pair's prior to one outcome,
// which it draws from those that the last plan covers. That is the leap of the rule [Bellman].
type SparsePosterior struct {
	rewards rewardDraws
	draws   draws

	shapes, gammas, powers, uniforms []float64
}

// NewSparsePosterior has a prior on transitions that weighs as much as that on rewards.
func NewSparsePosterior(s setup.Setup, rewards RewardPrior) *SparsePosterior {
	return &SparsePosterior{rewards: rewardDraws{RewardPrior: rewards}, draws: newDraws(s)}
}

// Sample draws the beliefs about some pairs.
func (p *SparsePosterior) Sample(r *Run, pairs []int) {
	p.drawVariates(r, pairs)
	rewards, powers, uniforms, gammas := p.gammas[:len(pairs)], p.powers[:len(pairs)], p.uniforms[:len(pairs)], p.gammas[len(pairs):]
	for i, pair := range pairs {
		block, lane := r.blockOf(pair)
		block.Reward[lane], block.Leap[lane] = rewards[i], r.anywhere(uniforms[i])
		_, chances := r.beliefs.Tiles(block)
		// Gamma variates, divided by their sum, are a Dirichlet variate.
		scale := 0.0
		if block.Uncertainty[lane] = 1; r.records[pair].believed > 0 {
			prior := float64(gammas[0] * powers[i])
			total, taken := setChances(chances, lane, r.countsOf(pair), gammas[1:])
			scale, gammas = 1/(total+prior), gammas[1+taken:]
			block.Uncertainty[lane] = prior * scale
		}
		for tile := range chances {
			c := &chances[tile]
			c[0][lane], c[1][lane], c[2][lane], c[3][lane] = c[0][lane]*scale, c[1][lane]*scale, c[2][lane]*scale, c[3][lane]*scale
		}
	}
}

// drawVariates leaves the pairs' rewards in gammas, and then each tried pair's variates for its prior
// and its counts. The prior's Gamma(n) is drawn as Gamma(n + 1) · Beta(n, 1).
func (p *SparsePosterior) drawVariates(r *Run, pairs []int) {
	shapes := scratch.Resized(p.shapes, len(pairs))
	p.rewards.resize(len(pairs))
	for i, pair := range pairs {
		seen := r.Review(pair)
		p.rewards.set(i, seen)
		if shapes[i] = 1 + float64(seen.Visits/2); seen.Visits > 0 {
			shapes = appendCounts(append(shapes, p.rewards.Weight+1), r.countsOf(pair))
		}
	}
	p.shapes, p.powers, p.uniforms = shapes, scratch.Resized(p.powers, len(pairs)), scratch.Resized(p.uniforms, len(pairs))
	p.gammas = append(p.draws.gammasFromOne(r, p.gammas, shapes), 0)
	p.rewards.draw(r, &p.draws, p.gammas[:len(pairs)])
	p.draws.powers(r, p.powers, p.uniforms, p.rewards.Weight)
}

// setChances hands a weight to each column that has a count, as [appendCounts] lists them. It may
// read one weight beyond those that it takes.
func setChances(chances [][sparse.Lanes]sparse.Quad, lane uint, counts []tileCounts, weights []float64) (total float64, taken uint32) {
	for tile := range chances {
		c, p := &counts[tile], &chances[tile]
		take := func(column int) float64 {
			has := vec.OneIf(c[column] > 0)
			weight := math.Float64frombits(math.Float64bits(weights[taken]) & -uint64(has))
			p[column][lane%sparse.Lanes], taken = weight, taken+has
			return weight
		}
		total += take(0) + take(1) + take(2) + take(3)
	}
	return total, taken
}

// anywhere picks a state of the last survey, or the end of an episode.
func (m *Model) anywhere(uniform float64) (place uint32) {
	if i := int(uniform * float64(len(m.reach)+int(vec.OneIf(m.Episodic)))); i < len(m.reach) {
		return sparse.FirstState + m.reach[i]
	}
	return sparse.Ended
}
