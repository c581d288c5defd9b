package hosting

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"math/bits"
	"slices"

	"github.com/armsrace/armsrace/internal/scratch"
)

// A packed step is one byte that gives a width in bits, and then each run's action in so many bits,
// least significant first, padded with zeros to a whole byte. On ten arms an action takes four bits.

var errDamagedStep = errors.New("the step is damaged")

// packedSize is the size of a packed step of so many runs, with its first byte.
func packedSize(width byte, runs int) int { return 1 + (int(width)*runs+7)/8 }

// packActions appends a packed step to out.
func packActions(out []byte, actions []uint32) []byte {
	var all uint32
	for _, action := range actions {
		all |= action
	}
	width := uint(bits.Len32(all))
	end := len(out) + packedSize(byte(width), len(actions))
	out = append(slices.Grow(out, end-len(out)+4), byte(width))
	pending, filled := uint64(0), uint(0)
	for _, action := range actions {
		pending |= uint64(action) << (filled & 63)
		if filled += width; filled >= 32 {
			out = binary.LittleEndian.AppendUint32(out, uint32(pending))
			pending, filled = pending>>32, filled-32
		}
	}
	return binary.LittleEndian.AppendUint32(out, uint32(pending))[:end]
}

// unpackActions fills actions from a packed step of as many runs.
func unpackActions(actions []uint32, packed []byte) error {
	if len(packed) == 0 || packed[0] > 32 || len(packed) != packedSize(packed[0], len(actions)) {
		return errDamagedStep
	}
	width, rest := uint(packed[0]), packed[1:]
	pending, filled := uint64(0), uint(0)
	for run := range actions {
		for ; filled < width; filled += 8 {
			pending |= uint64(rest[0]) << filled
			rest = rest[1:]
		}
		actions[run] = uint32(pending & (1<<width - 1))
		pending, filled = pending>>width, filled-width
	}
	if pending != 0 {
		return errDamagedStep
	}
	return nil
}

// ReadSteps yields packed steps of so many runs that lie end to end. Each is valid until the next.
func ReadSteps(from io.Reader, runs int) iter.Seq2[[]uint32, error] {
	return func(yield func([]uint32, error) bool) {
		reader, actions := bufio.NewReader(from), make([]uint32, runs)
		for packed := []byte(nil); ; {
			width, err := reader.Peek(1)
			if errors.Is(err, io.EOF) {
				return
			} else if err == nil {
				size := packedSize(width[0], runs)
				packed = scratch.Resized(packed, size)
				_, err = io.ReadFull(reader, packed)
			}
			if err == nil {
				err = unpackActions(actions, packed)
			}
			if !yield(actions, err) || err != nil {
				return
			}
		}
	}
}
