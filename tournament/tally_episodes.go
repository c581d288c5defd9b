package tournament

import (
	"math/bits"
	"slices"

	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/vec"
)

// episodeTally adds up runs that are counted in episodes, and so each have their own pace. A step
// does the least that it can for each run, and the rest waits for the end of an episode.
type episodeTally struct {
	curve *Curve
	steps int
	// These have one element per run. latest is a whole number with a bit for each step since the last
	// multiple of wordSteps, the newest lowest, set if it was optimal. Floats let the kernels keep it.
	regrets, episodeRewards, latest []float64
	misses                          []float64
	runs                            []episodicRun
	// stretches has, for each of curves, an element per run.
	curves    []*Curve
	stretches [][]episodeStretch
}

// episodeStretch adds up a run's part in the point of a curve that is under way.
type episodeStretch struct {
	point, end int
	reward     float64
	// stepsBefore and optimalBefore are the run's totals at the start of the point.
	stepsBefore, optimalBefore int
}

// wordSteps is few enough for a float64 to hold their bits.
const wordSteps = FinalSteps / 2

type episodicRun struct {
	earnings float64
	// earlier holds the bits of the [FinalSteps] steps before latest's, and optimal counts all those before.
	earlier [2]uint64
	optimal int
	// countedSteps is the total at the end of its last episode.
	countedSteps, episodes int
	// finalOptimal is set when the run finishes.
	finalOptimal int
}

func newEpisodeTally(curve *Curve, runs int) *episodeTally {
	perRun := func() []float64 { return make([]float64, runs) }
	t := &episodeTally{
		curve: curve, regrets: perRun(), episodeRewards: perRun(), latest: perRun(), misses: perRun(),
		runs: make([]episodicRun, runs), curves: curve.resolutions(),
	}
	for _, c := range t.curves {
		t.stretches = append(t.stretches, slices.Repeat([]episodeStretch{{end: c.At(0)}}, runs))
	}
	return t
}

func (t *episodeTally) record(actions []uint32, step *envs.Step, judgement *envs.Judgement) {
	t.steps++
	misses := judgement.Gaps
	if judgement.Optimal != nil {
		misses = t.misses
		for run, is := range judgement.Optimal {
			misses[run] = float64(vec.OneIf(!is))
		}
	}
	vec.AccrueEpisodes(t.regrets, t.episodeRewards, t.latest, judgement.Gaps, step.Rewards, misses)
	if t.curve.Pulls != nil {
		for run := range t.runs {
			if t.runs[run].episodes < t.curve.Length {
				t.curve.pullsAt(t.stretches[0][run].point)[actions[run]]++
			}
		}
	}
	if t.steps%wordSteps == 0 {
		for run := range t.runs {
			r, word := &t.runs[run], t.word(run)
			r.earlier, r.optimal = [2]uint64{word, r.earlier[0]}, r.optimal+bits.OnesCount64(word)
		}
		clear(t.latest)
	}
	for run := range envs.Ended(step.Ends) {
		t.endEpisode(run)
	}
}

func (t *episodeTally) word(run int) uint64 { return uint64(int64(t.latest[run])) }

func (t *episodeTally) endEpisode(run int) {
	r, reward := &t.runs[run], t.episodeRewards[run]
	r.earnings += reward
	r.episodes++
	t.episodeRewards[run], r.countedSteps = 0, t.steps
	for i, curve := range t.curves {
		s := &t.stretches[i][run]
		if s.reward += reward; r.episodes == s.end {
			p, optimal := curve.point(s.point), r.optimal+bits.OnesCount64(t.word(run))
			p.Rewards.add(s.reward)
			p.Regrets.add(t.regrets[run])
			p.Share.add(float64(optimal-s.optimalBefore), float64(t.steps-s.stepsBefore))
			*s = episodeStretch{point: s.point + 1, end: curve.At(s.point + 1), stepsBefore: t.steps, optimalBefore: optimal}
		}
	}
	if r.episodes == t.curve.Length {
		r.finalOptimal = t.recentOptimal(run)
	}
}

// recentOptimal counts the optimal steps among a run's last [FinalSteps].
func (t *episodeTally) recentOptimal(run int) int {
	earlier, oldest := t.runs[run].earlier, wordSteps-t.steps%wordSteps
	return bits.OnesCount64(t.word(run)) + bits.OnesCount64(earlier[0]) + bits.OnesCount64(earlier[1]<<(64-oldest))
}

func (t *episodeTally) figures(run int) runFigures {
	r := &t.runs[run]
	steps, best := r.countedSteps, r.finalOptimal
	if r.episodes < t.curve.Length {
		steps, best = max(t.steps, 1), t.recentOptimal(run)
	}
	earned := r.earnings + t.episodeRewards[run]
	return runFigures{
		regret: t.regrets[run], finalOptimalShare: float64(best) / float64(min(steps, FinalSteps)),
		totalReward: earned, meanReward: earned / float64(steps),
	}
}
