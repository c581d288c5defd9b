package draw

import (
	"math/rand/v2"

	"github.com/armsrace/armsrace/internal/scratch"
	"github.com/armsrace/armsrace/internal/vec"
)

// Purpose keeps apart the draws that one key makes for different ends.
type Purpose uint8

// The purposes of built-in code. Their numbers are part of every seeded result.
const (
	// Problems is for what a run draws once, such as its arms' means.
	Problems Purpose = iota + 1
	// Rewards is for the outcome of an action: the reward, and in an MDP the next state.
	Rewards
	Drift
	// Starts is for the first state of an episode.
	Starts
	// Labels is for the shuffle of actions and states.
	Labels
	// Choices is for an agent's exploration and its samples from what it believes.
	Choices
	Ties
	// Delays is for how late feedback comes.
	Delays
	// Opening is for the order in which an agent first tries the arms.
	Opening
	// Custom is the first of 128 purposes that are free for other code.
	Custom Purpose = 128
)

// Luck is a batch of addresses, one for each run, and draws a variate at each.
//
// Point it with [Luck.At] or [Luck.AtEach]. Successive draws from there are independent, up to 256
// of them, and pointing it there again repeats them. A draw fills one element per address. A Luck
// is not safe for concurrent use.
type Luck struct {
	addresses vec.Addresses
	purpose   Purpose
	// draws counts the variates taken since it was last pointed.
	draws uint32

	zeroWords []uint32
	zeros     []float64
	borrowed  [][]float64
	subset    *Luck
	stream    *stream
	rejected  []int
}

// NewLuck returns addresses for a range of runs, pointed at slot 0 and count 0.
func NewLuck(key *Key, purpose Purpose, runs Runs) *Luck {
	l := &Luck{purpose: purpose, zeroWords: zeros(fewZeroWords[:], runs.Count), zeros: zeros(fewZeros[:], runs.Count)}
	l.addresses = vec.Addresses{Key: key.aes, Runs: make([]uint32, runs.Count)}
	for i := range l.addresses.Runs {
		l.addresses.Runs[i] = uint32(runs.First + i)
	}
	return l.At(0, 0)
}

// Small batches share their zeros, which saves each of them memory and cache.
var (
	fewZeroWords [256]uint32
	fewZeros     [256]float64
)

func zeros[T any](shared []T, n int) []T {
	if n <= len(shared) {
		return shared[:n:n]
	}
	return make([]T, n)
}

// Len is the number of addresses.
func (l *Luck) Len() int { return len(l.addresses.Runs) }

// At points every run at the same slot and count, both below 2³².
func (l *Luck) At(slot, count int) *Luck {
	l.AtEach(l.zeroWords, l.zeroWords)
	l.addresses.Slot, l.addresses.Count = uint32(slot), uint32(count)
	return l
}

// AtEach points each run at its own slot and count. The slices are read at every draw.
func (l *Luck) AtEach(slots, counts []uint32) *Luck {
	a := &l.addresses
	a.Slots, a.Counts, a.Slot, a.Count, l.draws = slots, counts, 0, 0, 0
	return l
}

// Only returns the addresses with the given indexes, which go on to draw what they would have
// drawn here. The result is valid until the next call of Only or draw from l, and cannot be pointed.
func (l *Luck) Only(indexes []int) *Luck {
	if l.subset == nil {
		l.subset = &Luck{purpose: l.purpose, zeros: l.zeros}
	}
	from, to, n := &l.addresses, &l.subset.addresses, len(indexes)
	to.Key, to.Slot, to.Count, l.subset.draws = from.Key, from.Slot, from.Count, l.draws
	to.Runs, to.Slots, to.Counts = scratch.Resized(to.Runs, n), scratch.Resized(to.Slots, n), scratch.Resized(to.Counts, n)
	for i, index := range indexes {
		to.Runs[i], to.Slots[i], to.Counts[i] = from.Runs[index], from.Slots[index], from.Counts[index]
	}
	return l.subset
}

// Borrow returns a slice with an element for each address. Give it back with [Luck.Return].
func (l *Luck) Borrow() []float64 {
	var spare []float64
	if last := len(l.borrowed) - 1; last >= 0 {
		spare, l.borrowed = l.borrowed[last], l.borrowed[:last]
	}
	return scratch.Resized(spare, l.Len())
}

// Return takes back a slice that came from [Luck.Borrow].
func (l *Luck) Return(spare []float64) { l.borrowed = append(l.borrowed, spare) }

// next returns the addresses of the next variate. The low 16 bits of their tag are left for the
// trials of a sampler that needs an uncertain number.
func (l *Luck) next() *vec.Addresses {
	l.addresses.Tag = uint32(l.purpose)<<24 | l.draws%256<<16
	l.draws++
	return &l.addresses
}

// Each draws with a sampler of single numbers, such as one from a library. The source that it is
// given belongs to address i, and has 65,536 numbers.
func (l *Luck) Each(out []float64, sample func(i int, source *rand.Rand) float64) {
	if l.stream == nil {
		l.stream = &stream{}
		l.stream.Rand = rand.New(l.stream)
	}
	addresses := l.next()
	tag := addresses.Tag
	for i := range out {
		addresses.Tag = tag
		l.stream.addresses, l.stream.index = addresses, i
		out[i] = sample(i, l.stream.Rand)
	}
}

// EachStream gives each address a source of its own, which may be kept and never runs out.
func (l *Luck) EachStream(take func(i int, random *rand.Rand)) {
	unused := l.Borrow()
	defer l.Return(unused)
	l.Each(unused, func(i int, source *rand.Rand) float64 {
		take(i, rand.New(rand.NewPCG(source.Uint64(), source.Uint64())))
		return 0
	})
}

// stream is a [rand.Source] that walks through the trials of one address.
type stream struct {
	*rand.Rand
	addresses *vec.Addresses
	index     int
}

func (s *stream) Uint64() uint64 {
	bits := s.addresses.Bits(s.index)
	s.addresses.Tag++
	return bits
}
