package vec

import "math"

// wholeVectors is how many of n runs the kernels that read a byte for each can take.
func wholeVectors(n int) int {
	if level == Portable {
		return 0
	}
	return n &^ 7
}

// Combine sets out to offsets + high · base + low. Where a run is not given, otherwise stands for the
// last two terms.
func Combine(out, offsets, high, low []uint32, base uint32, given []bool, otherwise uint32) {
	n := len(out)
	offsets, high, low, given = offsets[:n], high[:n], low[:n], given[:n]
	done := wholeVectors(n)
	if done > 0 {
		combineSIMD(out[:done], &offsets[0], &high[0], &low[0], &given[0], base, otherwise)
	}
	for i := done; i < n; i++ {
		if given[i] {
			out[i] = offsets[i] + high[i]*base + low[i]
		} else {
			out[i] = offsets[i] + otherwise
		}
	}
}

// AddScaledUnless sets out to x + scale · y, or to x where a run's mark is the given one.
func AddScaledUnless[Mark ~uint8](out, x, y []float64, scale float64, marks []Mark, mark Mark) {
	n := len(out)
	x, y, marks = x[:n], y[:n], marks[:n]
	done := wholeVectors(n)
	if done > 0 {
		addScaledUnlessSIMD(out[:done], &x[0], &y[0], bytesAt(&marks[0]), scale, uint64(mark))
	}
	for i := done; i < n; i++ {
		if marks[i] == mark {
			out[i] = x[i]
		} else {
			out[i] = math.FMA(y[i], scale, x[i])
		}
	}
}

// AccrueEpisodes adds a step's gaps and rewards to each run's totals. It also doubles each run's
// history, and adds 1 to that unless its miss is above 0.
func AccrueEpisodes(regrets, earnings, histories, gaps, rewards, misses []float64) {
	n := len(regrets)
	earnings, histories, gaps, rewards, misses = earnings[:n], histories[:n], gaps[:n], rewards[:n], misses[:n]
	if level > Portable {
		accrueEpisodesSIMD(regrets, &earnings[0], &histories[0], &gaps[0], &rewards[0], &misses[0])
		return
	}
	for run := range regrets {
		regrets[run] += gaps[run]
		earnings[run] += rewards[run]
		histories[run] += histories[run] + float64(1-OneIf(misses[run] > 0))
	}
}
