package tournament

import (
	"errors"
	"slices"

	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
)

// Scorer is an Env that keeps the score of the runs played through it. Close it after use.
type Scorer struct {
	envs.Env
	truth   envs.Truth
	runs    draw.Runs
	tally   tally
	metrics []Metric
	// opened is the Env as its problem opened it, until it is closed.
	opened envs.Env
	// told is a step without its rewards. It is nil unless they are late.
	told *envs.Step
	// failed, unless it is nil, hears of the environment's failure.
	failed func(*envs.Failure)
	// ranker is nil unless the curve counts arms by rank.
	ranker *ranker
	// answers is nil unless the objective is the best arm.
	answers *answers
	// earlier holds the batches before this one, and the curve of all of them.
	earlier *Score
}

// tally adds up one batch of runs.
type tally interface {
	record(actions []uint32, step *envs.Step, judgement *envs.Judgement)
	// figures returns a run's so far.
	figures(run int) runFigures
}

type runFigures struct {
	regret, meanReward, finalOptimalShare, totalReward float64
}

// NewScorer scores a batch that has not taken a step yet. The truth is nil if there is none.
func NewScorer(env envs.Env, truth envs.Truth, runs draw.Runs, detail Detail) *Scorer {
	return scorerAfter(noRunsYet(runs.First, env.Info(), detail), env, truth, runs, nil)
}

func noRunsYet(first int, info envs.Info, detail Detail) *Score {
	return &Score{Runs: draw.Runs{First: first}, Curve: newCurve(info, detail)}
}

// scorerAfter scores the batch that follows the earlier runs, and adds to their curve as it goes.
func scorerAfter(earlier *Score, env envs.Env, truth envs.Truth, runs draw.Runs, memory *batch.Memory) *Scorer {
	s := &Scorer{Env: env, truth: truth, runs: runs, earlier: earlier, opened: env, metrics: keptMetrics(truth != nil, "")}
	if truth == nil {
		standIn := newUnjudged(env, runs.Count)
		s.Env, s.truth = standIn, standIn
	}
	if env.Info().Late {
		s.told = &envs.Step{}
	}
	for _, curve := range s.earlier.Curve.resolutions() {
		curve.Runs += runs.Count
	}
	bandit, isBandit := truth.(envs.BanditTruth)
	if s.earlier.Curve.ByRank = s.earlier.Curve.ByRank && isBandit; s.earlier.Curve.ByRank {
		s.ranker = &ranker{bandit, env.Info().Actions, make([]float64, runs.Count), make([]uint32, runs.Count)}
	}
	if env.Info().Episodic() {
		s.tally = newEpisodeTally(&s.earlier.Curve, runs.Count)
	} else {
		s.tally = newStepTally(&s.earlier.Curve, runs.Count, memory)
	}
	return s
}

// Info describes the problem, and tells whether the objective is the best arm.
func (s *Scorer) Info() envs.Info {
	info := s.Env.Info()
	info.BestArm = s.answers != nil
	return info
}

// Step steps the environment, and scores the step. An error is an [*envs.ActionError] or an [*envs.Failure].
func (s *Scorer) Step(actions []uint32) (*envs.Step, error) {
	counted := actions
	if s.ranker != nil && envs.CheckActions(actions, s.runs.Count, s.ranker.arms, s.Observe()) == nil {
		counted = s.ranker.rank(actions) // Before the step, which may move the means.
	}
	step, err := s.Env.Step(actions)
	if err != nil {
		return nil, s.fault(err)
	}
	judgement := s.truth.Judge()
	s.tally.record(counted, step, judgement)
	if s.answers != nil {
		s.answers.record(judgement)
	}
	if s.told != nil {
		*s.told = *step
		s.told.Rewards, step = nil, s.told
	}
	return step, nil
}

// Close closes the environment, the first time that it is called. Take the score before it.
func (s *Scorer) Close() error {
	env := s.opened
	s.opened = nil
	if err := envs.Close(env); err != nil {
		return s.fault(err)
	}
	return nil
}

// fault blames the environment for any error but a refusal of the actions.
func (s *Scorer) fault(err error) error {
	if _, refused := errors.AsType[*envs.ActionError](err); refused {
		return err
	}
	failure, ok := errors.AsType[*envs.Failure](err)
	if !ok {
		failure = &envs.Failure{Cause: err}
	}
	if s.failed != nil {
		s.failed(failure)
	}
	return failure
}

// ranker turns arms into their ranks, from 0 for a best one.
type ranker struct {
	truth  envs.BanditTruth
	arms   int
	counts []float64
	ranks  []uint32
}

func (r *ranker) rank(actions []uint32) []uint32 {
	r.truth.Ranks(r.counts, actions)
	for run, better := range r.counts {
		r.ranks[run] = uint32(better)
	}
	return r.ranks
}

// Score returns the score so far. Until the runs are done, its curve is incomplete, and a run that
// is counted in steps has a final optimal share of 0 before it reaches its last steps.
func (s *Scorer) Score() *Score {
	score := &Score{}
	score.Append(s.earlier)
	s.appendBatch(score)
	return score
}

func (s *Scorer) appendBatch(score *Score) {
	score.Runs.Count += s.runs.Count
	score.Pulls = addCounts(score.Pulls, s.truth.Pulls())
	if s.answers != nil {
		score.SimpleRegret, score.FoundBest = append(score.SimpleRegret, s.answers.gaps...), append(score.FoundBest, s.answers.best...)
	}
	judged, totalled := slices.Contains(s.metrics, Regret), slices.Contains(s.metrics, TotalReward)
	for run := range s.runs.Count {
		figures := s.tally.figures(run)
		score.MeanReward = append(score.MeanReward, figures.meanReward)
		if judged {
			score.Regret = append(score.Regret, figures.regret)
			score.FinalOptimalShare = append(score.FinalOptimalShare, figures.finalOptimalShare)
		}
		if totalled {
			score.TotalReward = append(score.TotalReward, figures.totalReward)
		}
	}
}
