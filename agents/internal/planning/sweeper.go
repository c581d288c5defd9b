package planning

import (
	"math"

	"github.com/armsrace/armsrace/internal/scratch"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// sweeper has room to back up all the states of a run.
type sweeper struct {
	rule Rule
	q    []float64
	// spans lists the survey's runs of neighbouring slots, and tops has max Q(s, a) at their places.
	spans []span
	tops  []float64
}

type span struct{ first, end int }

func (s *sweeper) findSpans(m *Model) {
	s.spans, s.tops = s.spans[:0], scratch.Resized(s.tops, sparse.FirstState+m.met)
	for slot, reached := range m.reached {
		if last := len(s.spans) - 1; reached && last >= 0 && s.spans[last].end == slot {
			s.spans[last].end++
		} else if reached {
			s.spans = append(s.spans, span{slot, slot + 1})
		}
	}
}

func (s *sweeper) sweepSpans(m *sparse.Model, ahead []float64) sparse.Range {
	all := sparse.Range{Least: math.Inf(1), Most: math.Inf(-1)}
	for _, span := range s.spans {
		gains := s.rule.Sweep(m, span.first, span.end, s.tops, ahead, s.q)
		all.Least, all.Most = min(all.Least, gains.Least), max(all.Most, gains.Most)
	}
	return all
}
