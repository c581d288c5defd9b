package tournament

import (
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/vec"
)

// stepTally adds up runs that are counted in steps, and so move in unison.
type stepTally struct {
	curve                       *Curve
	steps                       int
	point, pointStart, pointEnd int
	regrets, earnings           []float64
	finalOptimal, zeros, best   []float64
	sums                        vec.Sums
	// stepwise is set if the curve takes each step's sums as they come. The other curves have a stretch.
	stepwise  bool
	stretches []*stepStretch
}

// stepStretch adds up each run's part in the point of a curve that is under way.
type stepStretch struct {
	curve         *Curve
	point, end    int
	rewards, best []float64
	scratch       [2][]float64
}

func newStepTally(curve *Curve, runs int, memory *batch.Memory) *stepTally {
	perRun := func() []float64 { return memory.Floats(runs, 0) }
	t := &stepTally{
		curve: curve, pointEnd: curve.At(0), stepwise: curve.Pooled || curve.size() == curve.Length,
		regrets: perRun(), earnings: perRun(), finalOptimal: perRun(), zeros: perRun(), best: perRun(),
	}
	for _, c := range curve.resolutions() {
		if c != curve || !t.stepwise {
			t.stretches = append(t.stretches, &stepStretch{
				curve: c, end: c.At(0), rewards: perRun(), best: perRun(), scratch: [2][]float64{perRun(), perRun()},
			})
		}
	}
	return t
}

func (t *stepTally) record(actions []uint32, step *envs.Step, judgement *envs.Judgement) {
	t.steps++
	t.sums.Accrue(t.regrets, t.earnings, judgement.Gaps, step.Rewards)
	final := t.curve.Length-t.steps < FinalSteps
	if final || t.stretches != nil {
		markBest(t.best, t.zeros, judgement)
	}
	if final {
		vec.Add(t.finalOptimal, t.finalOptimal, t.best)
	}
	if t.stepwise {
		t.recordStepwise(step, judgement)
	}
	for _, s := range t.stretches {
		vec.Add(s.rewards, s.rewards, step.Rewards)
		vec.Add(s.best, s.best, t.best)
		if t.steps == s.end {
			s.finish(t.regrets, &t.sums)
		}
	}
	if t.curve.Pulls != nil {
		pulls := t.curve.pullsAt(t.point)
		for _, action := range actions {
			pulls[action]++
		}
	}
	if t.steps == t.pointEnd {
		t.point++
		t.pointStart, t.pointEnd = t.pointEnd, t.curve.At(t.point)
	}
}

func (t *stepTally) recordStepwise(step *envs.Step, judgement *envs.Judgement) {
	p, best := t.curve.point(t.point), t.sums.Gapless
	if judgement.Optimal != nil {
		var counted uint32
		for _, is := range judgement.Optimal {
			counted += vec.OneIf(is)
		}
		best = float64(counted)
	}
	p.Share.AddPooled(best, float64(len(t.regrets)), float64(t.pointEnd-t.pointStart))
	p.Rewards.addSummed(step.Rewards, t.sums.Reward, t.sums.RewardSquared)
	if t.steps == t.pointEnd {
		p.Regrets.addSummed(t.regrets, t.sums.Regret, t.sums.RegretSquared)
	}
}

// finish adds the stretch to its point, and begins the next.
func (s *stepStretch) finish(regrets []float64, ofRegrets *vec.Sums) {
	// Accrued onto zeros, the counts of best actions are summed and squared in the place of regrets.
	var sums vec.Sums
	clear(s.scratch[0])
	sums.Accrue(s.scratch[0], s.scratch[1], s.best, s.rewards)
	p, steps := s.curve.point(s.point), float64(s.end-s.curve.At(s.point-1))
	allSteps := float64(steps * float64(len(regrets)))
	p.Share.addSums(sums.Regret, allSteps, sums.RegretSquared, sums.Regret*steps, allSteps*steps)
	p.Rewards.addSummed(s.rewards, sums.Reward, sums.RewardSquared)
	p.Regrets.addSummed(regrets, ofRegrets.Regret, ofRegrets.RegretSquared)
	clear(s.rewards)
	clear(s.best)
	s.point++
	s.end = s.curve.At(s.point)
}

// markBest sets best to 1 for each run that took a best action, and to 0 for the others.
func markBest(best, zeros []float64, judgement *envs.Judgement) {
	vec.IfBelow(best, zeros, judgement.Gaps, 0, 1)
	for run, is := range judgement.Optimal {
		best[run] = float64(vec.OneIf(is))
	}
}

func (t *stepTally) figures(run int) runFigures {
	finalSteps := t.steps - max(t.curve.Length-FinalSteps, 0)
	return runFigures{
		regret: t.regrets[run], finalOptimalShare: t.finalOptimal[run] / float64(max(finalSteps, 1)),
		totalReward: t.earnings[run], meanReward: t.earnings[run] / float64(max(t.steps, 1)),
	}
}
