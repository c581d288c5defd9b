package envs

import (
	"iter"
	"math/bits"
)

// Ended yields, in order, the runs whose episodes ended. Few do at any step, so it reads eight at
// once, and gathers a bit for each of 64 runs before it branches on any.
func Ended(ends []End) iter.Seq[int] {
	return func(yield func(run int) bool) {
		for first := 0; first < len(ends); first += 64 {
			for marks := endMarks(ends[first:min(first+64, len(ends))]); marks != 0; marks &= marks - 1 {
				if !yield(first + bits.TrailingZeros64(marks)) {
					return
				}
			}
		}
	}
}

// endMarks has a bit for each of up to 64 runs, which is set if its episode ended.
func endMarks(ends []End) (marks uint64) {
	const lowBits, lowBitsToTopByte = 0x0101010101010101, 0x0102040810204080
	left := len(ends)
	for ; left%8 != 0; left-- {
		marks = marks<<1 | uint64(min(ends[left-1], 1))
	}
	for ends = ends[:left]; len(ends) >= 8; ends = ends[:len(ends)-8] {
		e := (*[8]End)(ends[len(ends)-8:])
		word := uint64(e[0]) | uint64(e[1])<<8 | uint64(e[2])<<16 | uint64(e[3])<<24 |
			uint64(e[4])<<32 | uint64(e[5])<<40 | uint64(e[6])<<48 | uint64(e[7])<<56
		marks = marks<<8 | (word|word>>1)&lowBits*lowBitsToTopByte>>56
	}
	return marks
}
