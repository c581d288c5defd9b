package vec

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/armsrace/armsrace/internal/vec/series"
)

// Key is an AES-128 key.
type Key struct {
	rounds [11][2]uint64
	block  cipher.Block
}

// NewKey prepares a key for every level.
func NewKey(secret [16]byte) *Key {
	block, err := aes.NewCipher(secret[:])
	if err != nil {
		panic(err) // Only a wrong length fails.
	}
	key := &Key{block: block}
	if bestLevel() > Portable {
		key.expand(secret)
	}
	return key
}

// expand is the key schedule of AES-128 (FIPS 197, section 5.2).
func (k *Key) expand(secret [16]byte) {
	k.rounds[0] = [2]uint64{binary.LittleEndian.Uint64(secret[:]), binary.LittleEndian.Uint64(secret[8:])}
	for round, constant := range []uint32{1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36} {
		word := bits.RotateLeft32(uint32(k.rounds[round][1]>>32), -8)
		substituteSIMD(&word)
		word ^= constant
		for half, before := range k.rounds[round] {
			low := word ^ uint32(before)
			word = low ^ uint32(before>>32)
			k.rounds[round+1][half] = uint64(low) | uint64(word)<<32
		}
	}
}

// Addresses is a batch of AES blocks. Block i is four little-endian 32-bit words:
//
//	Runs[i], Slots[i] xor Slot, Counts[i] xor Count, Tag
type Addresses struct {
	Key                 *Key
	Runs, Slots, Counts []uint32
	// Count and Tag are kept apart, or the compiler reads both with one load, which stalls.
	Count, Slot, Tag uint32

	blocks [][aes.BlockSize]byte
}

// encrypt returns the first n blocks, encrypted.
func (a *Addresses) encrypt(n int) [][aes.BlockSize]byte {
	if cap(a.blocks) < n {
		a.blocks = make([][aes.BlockSize]byte, n)
	}
	blocks := a.blocks[:n]
	for i := range blocks {
		binary.LittleEndian.PutUint64(blocks[i][:], uint64(a.Runs[i])|uint64(a.Slots[i]^a.Slot)<<32)
		binary.LittleEndian.PutUint64(blocks[i][8:], uint64(a.Counts[i]^a.Count)|uint64(a.Tag)<<32)
	}
	for i := range blocks {
		a.Key.block.Encrypt(blocks[i][:], blocks[i][:])
	}
	return blocks
}

// vectors returns what a kernel needs to draw at the first n addresses.
func (a *Addresses) vectors(n int) (rounds *[11][2]uint64, runs, slots, counts *uint32, low, high uint64) {
	_, _, _ = a.Runs[n-1], a.Slots[n-1], a.Counts[n-1]
	return &a.Key.rounds, &a.Runs[0], &a.Slots[0], &a.Counts[0], uint64(a.Slot) << 32, uint64(a.Count) | uint64(a.Tag)<<32
}

// Bits returns the first 64 bits of block i, encrypted.
func (a *Addresses) Bits(i int) uint64 {
	one := Addresses{a.Key, a.Runs[i:], a.Slots[i:], a.Counts[i:], a.Count, a.Slot, a.Tag, a.blocks}
	a.blocks = one.encrypt(1)
	return binary.LittleEndian.Uint64(a.blocks[0][:])
}

// Uniform draws from the open interval (0, 1), with the top 52 of a block's first 64 bits.
func (a *Addresses) Uniform(out []float64) {
	if level > Portable && len(out) > 0 {
		rounds, runs, slots, counts, low, high := a.vectors(len(out))
		uniformSIMD(out, rounds, runs, slots, counts, low, high)
		return
	}
	blocks := a.encrypt(len(out))
	for i := range out {
		out[i] = uniformOf(blocks[i][:8])
	}
}

// UniformPair is Uniform, with a second draw from the other half of each block.
func (a *Addresses) UniformPair(first, second []float64) {
	second = second[:len(first)]
	if level > Portable && len(first) > 0 {
		rounds, runs, slots, counts, low, high := a.vectors(len(first))
		uniformPairSIMD(first, second, rounds, runs, slots, counts, low, high)
		return
	}
	blocks := a.encrypt(len(first))
	for i := range first {
		first[i], second[i] = uniformOf(blocks[i][:8]), uniformOf(blocks[i][8:])
	}
}

// Arms is the state of a bandit in a batch of runs.
type Arms struct {
	Means *Table
	// Best holds each run's highest mean, and Pulls is laid out as Means is.
	Best  []float64
	Pulls []uint32
	// Chosen, Gaps and Numbers describe each run's last pull: the arm's mean, how far that is
	// below the best, and how often the arm has now been pulled.
	Chosen, Gaps []float64
	Numbers      []uint32
}

// Pull pulls arm Slots[run], which is in range, in each run. Counts must be the arms' Numbers. It
// then draws what Uniform would. Visiting the arms and encrypting overlap in the CPU.
func (a *Addresses) Pull(uniforms []float64, arms *Arms) {
	n, means := arms.Means.Runs, arms.Means.Cells
	uniforms, pulls, best, chosen, gaps := uniforms[:n], arms.Pulls[:len(means)], arms.Best[:n], arms.Chosen[:n], arms.Gaps[:n]
	if level > Portable {
		rounds, runs, slots, counts, low, high := a.vectors(n)
		pullSIMD(uniforms, &means[0], &best[0], &chosen[0], &gaps[0], &pulls[0], rounds, runs, slots, counts, low, high)
		return
	}
	for run, row := range a.Slots[:n] {
		i := cell(row, run, n)
		pulls[i]++
		chosen[run], gaps[run], a.Counts[run] = means[i], best[run]-means[i], pulls[i]
	}
	a.Uniform(uniforms)
}

// CountAndDraw puts in Counts each run's visits of slot Slots[run], which is in range, and adds 1 to
// those. It then draws what Uniform would. The visits are laid out as [slot][run].
func (a *Addresses) CountAndDraw(uniforms []float64, visits []uint32) {
	n := len(uniforms)
	if level > Portable {
		rounds, runs, slots, counts, low, high := a.vectors(n)
		countSIMD(uniforms, &visits[0], rounds, runs, slots, counts, low, high)
		return
	}
	for run, slot := range a.Slots[:n] {
		i := cell(slot, run, n)
		a.Counts[run] = visits[i]
		visits[i]++
	}
	a.Uniform(uniforms)
}

// Normal turns uniform draws into means + sd · z, where z is their normal quantile. The two slices
// do not overlap.
func Normal(draws, means []float64, sd float64) {
	means = means[:len(draws)]
	if level > Portable {
		normalSIMD(draws, means, sd)
		return
	}
	for i, u := range draws {
		draws[i] = math.FMA(normalQuantile(u), sd, means[i])
	}
}

// TryGamma makes one trial of Marsaglia and Tsang's method (2000) for each shape, which is at
// least 1. A rejected trial gives −1.
func (a *Addresses) TryGamma(out, shapes []float64) {
	shapes = shapes[:len(out)]
	if level > Portable && len(out) > 0 {
		rounds, runs, slots, counts, low, high := a.vectors(len(out))
		tryGammaSIMD(out, shapes, rounds, runs, slots, counts, low, high)
		return
	}
	blocks := a.encrypt(len(out))
	for i := range out {
		z, u := normalQuantile(uniformOf(blocks[i][:8])), uniformOf(blocks[i][8:])
		d := shapes[i] - 1./3
		root := 1 + z/math.Sqrt(float64(9*d))
		v := float64(float64(root*root) * root)
		square := float64(z * z)
		out[i] = -1
		if u < math.FMA(float64(square*square), -series.GammaSqueeze, 1) ||
			u < ExpOf(math.FMA(d, LogOf(v)+(1-v), float64(square*0.5))) {
			out[i] = d * v
		}
	}
}

func uniformOf(word []byte) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(word)>>12|series.OneBits) - series.BelowOne
}

// normalQuantile inverts the normal distribution function to within 1e-8, with one polynomial for
// each power of two of the smaller tail's probability.
func normalQuantile(u float64) float64 {
	centred := u - 0.5
	tail := math.Float64bits(0.5 - math.Abs(centred))
	within := math.Float64frombits(tail&series.MantissaBits|series.OneBits) - 1.5
	size := polynomial(&normalPieces[1021-tail>>52], within)
	return math.Float64frombits(math.Float64bits(size) ^ math.Float64bits(centred)&series.SignBit)
}
