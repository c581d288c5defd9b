package tournament

import (
	"sync"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/batch"
	"github.com/armsrace/armsrace/envs"
)

// Without these pools a small tournament would spend much of its time in page faults.
var (
	// spentScores holds the scores of shards that have been merged.
	spentScores = sync.Pool{New: func() any { return new(Score) }}
	// spentMemory holds the tables of blocks that have been played.
	spentMemory = sync.Pool{New: func() any { return new(batch.Memory) }}
)

// onOwnMemory keeps the tables of a caller's agent from being reused, since its caller may keep the agents.
func onOwnMemory(algorithm agents.Algorithm) agents.Algorithm {
	if algorithm == nil {
		return nil
	}
	return func(s agents.Setup) (agents.Agent, error) {
		s.Memory = nil
		return algorithm(s)
	}
}

// restart makes this the score of no runs yet, and keeps what memory has the right shape.
func (s *Score) restart(first int, info envs.Info, detail Detail) {
	curve := s.Curve
	if curve.Length != max(info.Steps, info.Episodes) || curve.Pulls != nil || curve.Smooth != nil || detail.SharesOverTime || detail.Bands {
		curve = newCurve(info, detail)
		curve.grow(curve.size() - 1)
	}
	curve.Runs, curve.Pooled = 0, pooled(info, detail)
	clear(curve.Points) // Also on fresh memory, where a read before the first write faults twice.
	spent := *s
	*s = Score{Curve: curve}
	for metric, list := range s.Figures() {
		*list = spent.Of(metric)[:0]
	}
	s.Runs.First = first
}
