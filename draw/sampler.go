package draw

import (
	"github.com/armsrace/armsrace/internal/scratch"
	"github.com/armsrace/armsrace/internal/vec"
)

// Sampler draws from a [Set]. It is not safe for concurrent use.
type Sampler struct {
	*Set
	// indexes lists the addresses that picked each family, and inUse the families that have any.
	indexes [][]int
	inUse   []int
	picks   []uint32
	means   []float64
}

// NewSampler returns a sampler with scratch space of its own.
func (s *Set) NewSampler() *Sampler { return &Sampler{Set: s, indexes: make([][]int, len(s.families))} }

// Fill draws what member picks[i] would draw at address i. Point luck again before using it further.
func (s *Sampler) Fill(out []float64, picks []uint32, luck *Luck) {
	s.FillAround(out, picks, nil, luck)
}

// FillAround is [Sampler.Fill] with each member altered to have the mean means[i], which lies in
// its [Set.MeanRange]. A variate stays one that the member could have drawn:
//
//   - Bernoulli, binomial and Poisson distributions get another P or Mu.
//   - A [Choice] gives part of its probability to its least or its greatest value.
//   - Any other is stretched from an end of its support, or shifted if that has no ends.
func (s *Sampler) FillAround(out []float64, picks []uint32, means []float64, luck *Luck) {
	if len(s.families) == 1 {
		s.fillFamily(out, picks, means, luck)
		return
	}
	s.inUse = s.inUse[:0]
	for i, pick := range picks {
		family := s.members[pick].family
		if len(s.indexes[family]) == 0 {
			s.inUse = append(s.inUse, family)
		}
		s.indexes[family] = append(s.indexes[family], i)
	}
	variates := luck.Borrow()
	defer luck.Return(variates)
	for _, family := range s.inUse {
		indexes := s.indexes[family]
		s.indexes[family] = indexes[:0]
		s.picks, s.means = gather(s.picks, picks, indexes), gather(s.means, means, indexes)
		s.fillFamily(variates[:len(indexes)], s.picks, s.means, luck.Only(indexes))
		for i, index := range indexes {
			out[index] = variates[i]
		}
	}
}

// gather returns the elements with the given indexes in spare's memory, or nil if there are none.
func gather[T any](spare, from []T, indexes []int) []T {
	if from == nil {
		return nil
	}
	spare = scratch.Resized(spare, len(indexes))
	for i, index := range indexes {
		spare[i] = from[index]
	}
	return spare
}

// fillFamily draws for picks that are all of one family. Means is nil if none is altered.
func (s *Set) fillFamily(out []float64, picks []uint32, means []float64, luck *Luck) {
	first := &s.members[picks[0]]
	family := s.families[first.family]
	switch {
	case first.choice != nil:
		s.fillChoices(out, picks, means, luck)
		means = nil
	case first.table != nil && means == nil:
		luck.Uniform(out)
		for i, pick := range picks {
			out[i] = s.members[pick].table.at(out[i])
		}
	case first.isShaped:
		firsts, seconds := luck.Borrow(), luck.Borrow()
		for i, pick := range picks {
			firsts[i], seconds[i] = s.members[pick].first, s.members[pick].second
		}
		if counts, ok := family.(counting); ok && means != nil {
			for i, pick := range picks {
				firsts[i], seconds[i] = counts.shapesAround(s.members[pick].standardized(means[i]), firsts[i])
			}
			means = nil
		}
		family.(shaped).fillEach(out, firsts, seconds, luck)
		luck.Return(firsts)
		luck.Return(seconds)
	default:
		family.Fill(out, luck)
	}
	if s.isScaled {
		s.scale(out, picks, luck)
	}
	for i, mean := range means {
		out[i] = s.extents[picks[i]].moved(out[i], mean)
	}
}

func (s *Set) fillChoices(out []float64, picks []uint32, means []float64, luck *Luck) {
	luck.Uniform(out)
	for i, pick := range picks {
		if m := &s.members[pick]; means == nil {
			out[i] = m.choice.at(out[i])
		} else {
			out[i] = m.choice.around(out[i], m.standardized(means[i]))
		}
	}
}

func (s *Set) scale(out []float64, picks []uint32, luck *Luck) {
	locs, scales := luck.Borrow(), luck.Borrow()
	for i, pick := range picks {
		locs[i], scales[i] = s.members[pick].loc, s.members[pick].scale
	}
	vec.MulAdd(out, out, scales, locs)
	luck.Return(locs)
	luck.Return(scales)
}
