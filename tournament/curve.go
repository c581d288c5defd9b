package tournament

import (
	"cmp"
	"slices"

	"github.com/armsrace/armsrace/envs"
)

// Limits on the size of a [Curve].
const (
	MaxPoints = 1000
	// MaxCurveActions is the most actions whose shares are followed over time.
	MaxCurveActions = 50
	smoothPoints    = 100
)

// Detail asks for parts of a score that slow play down.
type Detail struct {
	// SharesOverTime fills [Curve.Pulls], unless there are more than [MaxCurveActions] actions.
	SharesOverTime bool
	// Bands fills [Curve.Smooth], and keeps a curve from being [Curve.Pooled].
	Bands bool

	// byRank is set by an assignment whose runs each draw their own arms, so that labels mean nothing.
	byRank bool
}

// Curve follows a score over time: steps, or episodes where runs are counted in those. It holds
// sums over runs, so it depends, in its last bits only, on how they were batched.
type Curve struct {
	Runs int
	// Length is the number of steps or episodes in a run.
	Length int
	Points []Point
	// Pooled is set if it is not known how the steps within a point vary together. The errors of its
	// reward and optimal share are then those of a single step, which are upper bounds.
	Pooled bool
	// Smooth follows the same runs in longer stretches, if [Detail] asked for it and there are enough
	// points. Its errors cannot be had from theirs. It alone has Ends: the time at the end of each point.
	Smooth *Curve
	Ends   []int
	// Pulls counts the actions within each point, as [point][action], if [Detail] asked for it.
	Pulls []uint64
	// ByRank is set if Pulls counts arms by their rank in each run and step, the best first.
	ByRank bool

	// unreached counts the points that are yet to be made, in a scorer's own curve. A server holds
	// many sessions that never get far, and a whole curve would outweigh all else in them.
	unreached int
}

// Point sums up a stretch of steps or episodes, over all runs.
type Point struct {
	// Rewards has each run's total in the stretch, or each single reward if the curve is pooled.
	Rewards Moments
	// Regrets has each run's regret from its start to the end of the stretch.
	Regrets Moments
	Share   Share
}

func newCurve(info envs.Info, detail Detail) Curve {
	length := max(info.Steps, info.Episodes)
	c := Curve{Length: length, Pooled: pooled(info, detail), unreached: min(length, MaxPoints)}
	if detail.SharesOverTime && info.Actions <= MaxCurveActions {
		c.Pulls = make([]uint64, c.size()*info.Actions)
		c.ByRank = detail.byRank
	}
	if detail.Bands && length > smoothPoints {
		ends := smoothEnds(length)
		c.Smooth = &Curve{Length: length, Points: make([]Point, len(ends)), Ends: ends}
	}
	return c
}

// size is the number of points, made or not.
func (c *Curve) size() int { return len(c.Points) + c.unreached }

// point returns point i, and makes it if play has not reached it before.
func (c *Curve) point(i int) *Point {
	if i >= len(c.Points) {
		c.grow(i)
	}
	return &c.Points[i]
}

// grow makes the points up to i, and some more.
func (c *Curve) grow(i int) {
	const growth = 4
	points := make([]Point, min(growth*(i+1), c.size()))
	copy(points, c.Points)
	c.Points, c.unreached = points, c.size()-len(points)
}

func pooled(info envs.Info, detail Detail) bool { return info.Steps > MaxPoints && !detail.Bands }

// smoothEnds cuts a run into about [smoothPoints] stretches. The first are short, as agents change
// fastest there.
func smoothEnds(length int) (ends []int) {
	const growth = 12
	shortest, longest := max(1, length/MaxPoints), (length+smoothPoints-1)/smoothPoints
	for end := 0; end < length; ends = append(ends, end) {
		size := min(shortest+end/growth, longest)
		if end += size; length-end <= size/2 {
			end = length
		}
	}
	return ends
}

// At is the number of steps or episodes at the end of point i, which is 0 for point −1.
func (c *Curve) At(i int) int {
	switch {
	case 0 <= i && i < len(c.Ends):
		return c.Ends[i]
	case c.Length == c.size(): // This is asked at every step, and spares it a division.
		return i + 1
	}
	return (i + 1) * c.Length / c.size()
}

// Reward is the mean reward of a step or an episode in point i.
func (c *Curve) Reward(i int) Estimate {
	rewards, summed := &c.Points[i].Rewards, float64(c.At(i)-c.At(i-1))
	if c.Pooled {
		summed = 1
	}
	return Estimate{rewards.Mean() / summed, rewards.stderr(float64(c.Runs)) / summed}
}

// Regret is the mean regret from the start to the end of point i.
func (c *Curve) Regret(i int) Estimate {
	regrets := &c.Points[i].Regrets
	return Estimate{regrets.Mean(), regrets.stderr(float64(c.Runs))}
}

// OptimalShare is the share of best actions among all the steps of point i.
func (c *Curve) OptimalShare(i int) Estimate { return c.Points[i].Share.estimate(float64(c.Runs)) }

// ActionShares is each action's share of point i, and is empty without [Detail.SharesOverTime].
func (c *Curve) ActionShares(i int) []float64 { return sharesOf(c.pullsAt(i)) }

func (c *Curve) pullsAt(i int) []uint64 {
	actions := len(c.Pulls) / c.size()
	return c.Pulls[i*actions:][:actions]
}

// resolutions lists the curve, and its smooth one if it has one.
func (c *Curve) resolutions() []*Curve {
	if c.Smooth == nil {
		return []*Curve{c}
	}
	return []*Curve{c, c.Smooth}
}

func (c *Curve) add(other *Curve) {
	if other.Smooth != nil {
		c.Smooth = cmp.Or(c.Smooth, &Curve{})
		c.Smooth.add(other.Smooth)
	}
	c.Runs += other.Runs
	c.Pulls = addCounts(c.Pulls, other.Pulls)
	if c.Points == nil {
		c.Length, c.Pooled, c.Ends, c.ByRank = other.Length, other.Pooled, other.Ends, other.ByRank
		c.Points = slices.Concat(other.Points, make([]Point, other.unreached))
		return
	}
	for i := range other.Points {
		p, more := &c.Points[i], &other.Points[i]
		if !p.Rewards.mergeAlike(&more.Rewards) {
			p.Rewards.mergeRebased(more.Rewards)
		}
		if !p.Regrets.mergeAlike(&more.Regrets) {
			p.Regrets.mergeRebased(more.Regrets)
		}
		p.Share.merge(&more.Share)
	}
}
