package tournament

import (
	"math"
	"strconv"

	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/words"
)

// DescribeLength puts the length of a run in words, such as "1,000 steps".
func DescribeLength(length envs.Length) string {
	if length.Episodes > 0 {
		return words.Counted(length.Episodes, "episode")
	}
	return words.Counted(length.Steps, "step")
}

// firstFew lists names, and counts those that are too many to list.
func firstFew(names []string) string {
	const most = 5
	if len(names) > most {
		names = append(names[:most-1:most-1], words.Counted(len(names)-most+1, "other"))
	}
	return words.List(names, "and")
}

// figure writes about four digits of x, and every digit of its whole part.
func figure(x float64) string {
	if size := math.Abs(x); size >= 1000 && size < 1e12 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}
