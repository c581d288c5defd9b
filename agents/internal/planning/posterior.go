package planning

import (
	"math"
	"slices"

	"github.com/armsrace/armsrace/agents/internal/setup"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/scratch"
	"github.com/armsrace/armsrace/internal/vec"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// Posterior draws whole MDPs: each pair's transitions from a Dirichlet distribution over all
// outcomes, and its reward from a normal-gamma distribution.
//
// Gamma variates, divided by their sum, are a Dirichlet variate. An outcome's gamma variate is the
// sum of one for its count and one for its part of the prior. Where outcomes are many, nearly all of
// the latter are negligible. So it draws their sum, and shares that out by breaking a stick
// (Sethuraman, 1994), which gives the same distribution.
type Posterior struct {
	rewards rewardDraws
	// The outcomes are the states, and then the end of an episode if there are any.
	states, outcomes int
	// parts is how many gamma variates a pair takes for its prior: one for a stick, or one an outcome.
	parts int
	draws draws
	drawn []sparse.Model

	// chances has those of the block in hand, for each outcome.
	chances        []sparse.Quad
	shapes, gammas []float64
	// ends says where each pair's shapes end.
	ends []int
	// A break keeps a share of the stick, and gives the rest to the outcome that a uniform variate picks.
	shares, picks []float64
	breaks        int
}

// negligible is the chance below which an outcome may be left out.
const negligible = 1e-9

// breaksPerUnit is about how often a stick breaks for each unit of the prior: ln (1 / negligible).
const breaksPerUnit = 21

// Successors estimates how many outcomes of a pair a draw keeps.
func Successors(info envs.Info, prior float64) float64 {
	return min(float64(outcomesOf(info)), 2+float64(breaksPerUnit*prior))
}

func outcomesOf(info envs.Info) int { return info.States + int(vec.OneIf(info.Episodic())) }

// DrawnColumns estimates the columns of a drawn model.
func DrawnColumns(info envs.Info, prior float64) float64 {
	return min(float64(wholeLanes(outcomesOf(info))*info.States*lanesOf(info)/sparse.Lanes), Successors(info, prior)*info.Pairs())
}

// NewPosterior has a prior that counts as so many visits to each pair. Rewards must have bounds.
func NewPosterior(s setup.Setup, prior float64) *Posterior {
	p := &Posterior{
		rewards: rewardDraws{RewardPrior: RewardPrior{*s.Info.Bounds, prior, s.UnitScale().Span}}, states: s.Info.States, outcomes: outcomesOf(s.Info), parts: 1,
		draws: newDraws(s), drawn: make([]sparse.Model, s.Runs.Count), chances: make([]sparse.Quad, outcomesOf(s.Info)),
	}
	const breaksPerGamma = 4 // They take about as long.
	if breaksPerUnit*prior > float64(breaksPerGamma*p.outcomes) {
		p.parts = p.outcomes
	}
	return p
}

// Sample draws the model that the run is to solve, some thousands of variates at a time.
func (p *Posterior) Sample(r *Run) {
	m := &p.drawn[r.Index]
	m.Blocks, m.PerState, m.To, m.Chances = scratch.Resized(m.Blocks, len(r.beliefs.Blocks)), r.beliefs.PerState, m.To[:0], m.Chances[:0]
	r.query.Model, p.breaks, p.shares = m, 0, p.shares[:0]
	for pairs := range slices.Chunk(r.pairs, max(1, 4096/(p.parts+3))) {
		p.drawVariates(r, pairs)
		first := len(pairs)
		for i, pair := range pairs {
			block, lane, gammas := &m.Blocks[pair/sparse.Lanes], uint(pair)%sparse.Lanes, p.gammas[first:p.ends[i]]
			if first = p.ends[i]; lane == 0 {
				block.Reward = r.beliefs.Blocks[pair/sparse.Lanes].Reward // It marks the lanes that have no action.
			}
			block.Reward[lane] = p.gammas[i]
			p.drawChances(r, pair, gammas)
			if lane == sparse.Lanes-1 || pair%r.lanes == r.Actions-1 {
				p.keepChances(m, block)
			}
		}
	}
}

// drawVariates leaves the pairs' rewards in gammas, and then each pair's variates for its prior and its counts.
func (p *Posterior) drawVariates(r *Run, pairs []int) {
	p.shapes, p.ends = scratch.Resized(p.shapes, len(pairs)), p.ends[:0]
	p.rewards.resize(len(pairs))
	for i, pair := range pairs {
		seen := r.Review(pair)
		p.rewards.set(i, seen)
		p.shapes[i] = (p.rewards.Weight + seen.Visits) / 2
		for range p.parts {
			p.shapes = append(p.shapes, p.rewards.Weight/float64(p.parts))
		}
		p.shapes = appendCounts(p.shapes, r.countsOf(pair))
		p.ends = append(p.ends, len(p.shapes))
	}
	p.gammas = p.draws.gammas(r, p.gammas, p.shapes)
	p.rewards.draw(r, &p.draws, p.gammas[:len(pairs)])
}

// drawChances fills a pair's lane of the chances, from the variates of its prior and its counts.
func (p *Posterior) drawChances(r *Run, pair int, gammas []float64) {
	total := 0.0
	for _, gamma := range gammas {
		total += gamma
	}
	if total < 1e-300 { // Under a tiny prior the stick may round to 0, but it is all that an untried pair has.
		gammas[0], total = 1, 1
	}
	lane := uint(pair) % sparse.Lanes
	if p.parts == p.outcomes {
		for outcome, gamma := range gammas[:p.parts] {
			p.chances[outcome][lane] = gamma / total
		}
	} else {
		p.breakStick(r, lane, gammas[0]/total)
	}
	gammas = gammas[p.parts:]
	to, counts := r.successors(pair)
	for tile := range to {
		for column, place := range to[tile] {
			if counts[tile][column] > 0 {
				if place != sparse.Ended { // The end is worth nothing, and needs no chance.
					p.chances[place-sparse.FirstState][lane] += gammas[0] / total
				}
				gammas = gammas[1:]
			}
		}
	}
}

// breakStick shares a chance out among the outcomes, as a draw from the prior does.
func (p *Posterior) breakStick(r *Run, lane uint, stick float64) {
	for chances, outcomes := p.chances, float64(p.outcomes); stick > negligible; {
		if p.breaks == len(p.shares) {
			p.drawBreaks(r)
		}
		shares, picks, i := p.shares, p.picks[:len(p.shares)], p.breaks
		for ; i < len(shares) && stick > negligible; i++ {
			kept := float64(stick * shares[i])
			chances[int(picks[i]*outcomes)][lane%sparse.Lanes] += stick - kept
			stick = kept
		}
		p.breaks = i
	}
}

// drawBreaks draws shares from Beta(prior, 1).
func (p *Posterior) drawBreaks(r *Run) {
	n := min(512, 16*len(r.pairs))
	p.shares, p.picks, p.breaks = scratch.Resized(p.shares, n), scratch.Resized(p.picks, n), 0
	p.draws.powers(r, p.shares, p.picks, p.rewards.Weight)
}

// keepChances moves the chances into a block, with a column for each state that some action may lead to.
func (p *Posterior) keepChances(m *sparse.Model, block *sparse.Block) {
	first, room := len(m.To), p.states/sparse.Lanes+1
	m.To, m.Chances = slices.Grow(m.To, room), slices.Grow(m.Chances, room)
	to, chances := m.To[first:first+room], m.Chances[first:first+room]
	kept, least := uint32(0), math.Float64bits(negligible)
	for state := range p.chances[:p.states] { // Each is written and only some are kept, which needs no branch.
		c := &p.chances[state]
		to[kept/sparse.Lanes][kept%sparse.Lanes], chances[kept/sparse.Lanes][kept%sparse.Lanes] = uint32(sparse.FirstState+state), *c
		kept += vec.OneIf(max(math.Float64bits(c[0]), math.Float64bits(c[1]), math.Float64bits(c[2]), math.Float64bits(c[3])) > least)
	}
	for ; kept == 0 || kept%sparse.Lanes > 0; kept++ {
		to[kept/sparse.Lanes][kept%sparse.Lanes], chances[kept/sparse.Lanes][kept%sparse.Lanes] = sparse.Ended, sparse.Quad{}
	}
	clear(p.chances)
	block.First, block.End = uint32(first), uint32(first)+kept/sparse.Lanes
	m.To, m.Chances = m.To[:block.End], m.Chances[:block.End]
}
