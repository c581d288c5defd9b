package mdp

import (
	"slices"

	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/vec"
)

// table is a model and its solution, laid out for stepping. Its last span is the start distribution.
// Its gaps have a row for 1, 2, ... steps left, or a single row if there are no episodes. They stop
// where the rows no longer change, which keeps them in the cache.
type table struct {
	vec.Moves[envs.End]
	// best tells which pairs are optimal. It is nil for episodes, where those have a gap of 0.
	best []bool
	// randomMoves and randomStart are false where no draw is needed.
	randomMoves, randomStart bool
}

type result = vec.Outcome[envs.End]

func resultOf(o Outcome) result {
	if o.Ends {
		return result{Reward: o.Reward, Next: uint32(o.Next), End: envs.Terminated}
	}
	return result{Reward: o.Reward, Next: uint32(o.Next)}
}

// startState returns the one that a uniform draw selects.
func (t *table) startState(uniform float64) uint32 {
	if !t.randomStart {
		return t.Cells[len(t.Cells)-1].Outcomes[0].Next
	}
	return t.Pick(uint32(len(t.Spans)-1), uniform).Next
}

// maxGaps bounds the table of an episodic problem, at 8 bytes each.
const maxGaps = 1 << 26

// longestHorizon keeps an episodic table within maxGaps, and its making within the work for one answer.
func (s size) longestHorizon() int { return min(maxGaps/s.pairs, s.mostSweeps()) }

// newTable solves a model for episodes with the given horizon, or for the long run if that is 0.
func newTable(m *Model, horizon int) (*table, error) {
	m, err := m.played()
	if err != nil {
		return nil, err
	}
	t := &table{}
	t.Spans, t.Cells = make([]vec.Span, 0, len(m.rewards)+2), make([]vec.AliasCell[envs.End], 0, len(m.outcomes)+2)
	for pair := range m.rewards {
		t.addSpan(m.Outcomes(pair/m.Actions, pair%m.Actions))
	}
	t.addSpan([]Outcome{{Probability: 1}}) // An idle run earns nothing.
	var starts []Outcome
	for state, p := range m.Start {
		if p > 0 {
			starts = append(starts, Outcome{Next: state, Probability: p})
		}
	}
	t.addSpan(starts)
	t.randomMoves, t.randomStart = len(m.outcomes) > len(m.rewards), len(starts) > 1

	m, _ = m.withoutOffset()
	if horizon > 0 {
		t.setEpisodeGaps(m, horizon)
		return t, nil
	}
	solution, err := m.Solve(Objective{Average: true})
	if err != nil {
		return nil, err
	}
	t.Gaps, t.best = make([]float64, len(m.rewards)+1), solution.best
	for pair, reward := range m.rewards {
		t.Gaps[pair] = solution.StartValue - reward
	}
	return t, nil
}

// setEpisodeGaps finds V*ₕ(s) − Q*ₕ(s, a) by backward induction.
func (t *table) setEpisodeGaps(m *Model, horizon int) {
	pairs := len(m.rewards)
	t.Gaps = make([]float64, 0, min(horizon, 64)*pairs+1)
	values, ahead := make([]float64, m.States), make([]float64, m.States)
	noise := float64(m.moves.longestRow()+4) * roundoff
	rewardSize := largest(m.rewards)
	for left := 1; left <= horizon; left++ {
		t.LastRow, t.Gaps = uint32(len(t.Gaps)), append(t.Gaps, make([]float64, pairs)...)
		// Actions that tie must get exactly 0, whatever order their sums were taken in.
		tie := float64(left) * noise * (rewardSize + largest(ahead))
		for state := range values {
			gaps := t.Gaps[int(t.LastRow)+m.pair(state, 0):][:m.Actions]
			for action := range gaps {
				gaps[action] = m.actionValue(m.pair(state, action), 1, ahead)
			}
			values[state] = slices.Max(gaps)
			for action, q := range gaps {
				if gaps[action] = values[state] - q; gaps[action] <= tie {
					gaps[action] = 0
				}
			}
		}
		if slices.Equal(values, ahead) {
			break
		}
		values, ahead = ahead, values
	}
	t.Gaps = append(t.Gaps, 0)
}

func (t *table) addSpan(outcomes []Outcome) {
	t.Spans = append(t.Spans, vec.Span{First: int64(len(t.Cells)), Count: float64(len(outcomes))})
	weights := make([]float64, len(outcomes))
	for i, o := range outcomes {
		weights[i] = o.Probability
	}
	shares, aliases := draw.Alias(weights)
	for i, o := range outcomes {
		t.Cells = append(t.Cells, vec.AliasCell[envs.End]{Border: float64(i) + shares[i], Outcomes: [2]result{resultOf(o), resultOf(outcomes[aliases[i]])}})
	}
}
