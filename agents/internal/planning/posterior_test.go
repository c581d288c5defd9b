package planning

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

const samples = 20_000

// checkMoments allows 4.5 standard errors, of the mean and of the mean squared deviation.
func checkMoments(t *testing.T, name string, drawn []float64, mean, variance float64) {
	t.Helper()
	squares := make([]float64, len(drawn))
	for i, x := range drawn {
		squares[i] = (x - mean) * (x - mean)
	}
	gotMean, n := stat.Mean(drawn, nil), float64(len(drawn))
	gotVariance, spread := stat.MeanStdDev(squares, nil)
	if !(math.Abs(gotMean-mean) < 4.5*math.Sqrt(variance/n) && math.Abs(gotVariance-variance) < 4.5*spread/math.Sqrt(n)) {
		t.Errorf("%s has mean %v and variance %v, want %v and %v", name, gotMean, gotVariance, mean, variance)
	}
}

// checkMargin uses that a Dirichlet's margins are Beta.
func checkMargin(t *testing.T, name string, drawn []float64, weight, total float64) {
	t.Helper()
	mean := weight / total
	checkMoments(t, name, drawn, mean, mean*(1-mean)/(total+1))
}

// visit takes action 1 of state 0 so often for each next state, and once more to end the episode.
// Its rewards are 0.2 and 0.8 in turn.
func visit(p *Planner, counts []int) {
	reward := 0.2
	for next, count := range counts {
		for range count {
			p.observeOne(0, 1, reward, next, envs.Continues)
			reward = 1 - reward
		}
	}
	p.observeOne(0, 1, reward, 0, envs.Terminated)
}

// collect returns the rewards of a pair's samples, and the chances of each state.
func collect(r *Run, pair int, sample func()) (rewards []float64, chances [][]float64) {
	chances = make([][]float64, r.met)
	for range samples {
		sample()
		rewards = append(rewards, r.query.Model.Blocks[pair/sparse.Lanes].Reward[pair%sparse.Lanes])
		for state, chance := range denseChances(r, pair) {
			chances[state] = append(chances[state], chance)
		}
	}
	return rewards, chances
}

// The light priors are drawn by breaking a stick, and the heavy one outcome by outcome.
func TestADrawnModelHasTheDirichletsMoments(t *testing.T) {
	counts := []int{2, 0, 1, 1, 0, 1, 4}
	outcomes := float64(len(counts) + 1)
	priors := []float64{0.2, 1, 5}
	if testing.Short() {
		priors = priors[:1]
	}
	for _, prior := range priors {
		s, p, r := oneRun(t, len(counts), 2, 9)
		visit(p, counts)
		posterior := NewPosterior(s, prior)
		_, tried := collect(r, r.Pair(0, 1), func() { posterior.Sample(r) })
		_, untried := collect(r, r.Pair(3, 0), func() { posterior.Sample(r) })
		for state, count := range counts {
			name := fmt.Sprintf("with the prior %v, state %d", prior, state)
			checkMargin(t, name, tried[state], float64(count)+prior/outcomes, 10+prior)
			checkMargin(t, name+" after an untried pair", untried[state], prior/outcomes, prior)
		}
	}
}

// The normal-gamma's mean is Student's t, whose variance is scatter / (weight (2 shape − 2)).
func TestADrawnRewardHasTheNormalGammasMoments(t *testing.T) {
	s, p, r := oneRun(t, 2, 2, 9)
	visit(p, []int{30, 69})
	const mean = (50. + 1) / 101
	posterior := NewPosterior(s, 1)
	rewards, _ := collect(r, r.Pair(0, 1), func() { posterior.Sample(r) })
	checkMoments(t, "the reward", rewards, mean, (9+1+0.25*100/101)/101/99)

	s, p, r = oneRun(t, 2, 2, 9)
	visit(p, []int{30, 69})
	tuned := NewSparsePosterior(s, RewardPrior{Bounds: *s.Info.Bounds, Weight: 1, Deviation: 0.5})
	rewards, _ = collect(r, r.Pair(0, 1), func() { tuned.Sample(r, r.Pairs()) })
	checkMoments(t, "the sparse posterior's reward", rewards, mean, (9+0.25+0.25*100/101)/101/100)
}

func TestASparseDrawGivesThePriorToOneOutcome(t *testing.T) {
	const prior = 0.5
	for _, counts := range [][]int{{2, 0, 7}, {2, 0, 1, 1, 0, 1, 4}} {
		s, p, r := oneRun(t, len(counts), 2, 9)
		visit(p, counts)
		posterior := NewSparsePosterior(s, RewardPrior{Bounds: *s.Info.Bounds, Weight: prior, Deviation: 0.5})
		_, chances := collect(r, r.Pair(0, 1), func() { posterior.Sample(r, r.Pairs()) })
		picked, total := 1/float64(len(counts)+1), 10+prior
		for state, count := range counts {
			// It is a mixture of two Beta distributions: with the prior's weight, and without.
			with, without := float64(count)+prior, float64(count)
			mean := (picked*with + (1-picked)*without) / total
			square := (picked*with*(with+1) + (1-picked)*without*(without+1)) / total / (total + 1)
			checkMoments(t, fmt.Sprintf("state %d of %v", state, counts), chances[state], mean, square-mean*mean)
		}
	}
}
