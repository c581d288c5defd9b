package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/report/figure"
	"github.com/armsrace/armsrace/tournament"
)

// measure is something that a curve follows over time.
type measure struct {
	at    func(*tournament.Curve, int) tournament.Estimate
	scale float64
	// total is set if a point covers all time up to it, and not just its own stretch.
	total bool
}

var (
	regretMeasure  = measure{(*tournament.Curve).Regret, 1, true}
	rewardMeasure  = measure{(*tournament.Curve).Reward, 1, false}
	optimalMeasure = measure{(*tournament.Curve).OptimalShare, 100, false}
)

// stretch is the points of a curve, from one up to another, that make one point of a figure.
type stretch struct{ from, to int }

// stretches joins a curve's points into about so many. It keeps the first ones apart, where agents
// change fastest.
func stretches(curve *tournament.Curve, about int) (all []stretch) {
	points, growth := len(curve.Points), max(1, about*about/3000)
	for from := 0; from < points; from = all[len(all)-1].to {
		size := min(1+from/growth, (points+about-1)/about)
		if points-from < size+size/2 {
			size = points - from
		}
		all = append(all, stretch{from, from + size})
	}
	return all
}

func (s stretch) middle(curve *tournament.Curve) float64 {
	return float64((curve.At(s.from-1) + curve.At(s.to-1) + 2) / 2)
}

// over returns the measure in a stretch. The mean of errors bounds the error of a mean.
func (m measure) over(curve *tournament.Curve, s stretch) (e tournament.Estimate) {
	if m.total {
		s.from = s.to - 1
	}
	for i := s.from; i < s.to; i++ {
		point, weight := m.at(curve, i), m.scale*float64(curve.At(i)-curve.At(i-1))/float64(curve.At(s.to-1)-curve.At(s.from-1))
		e.Mean, e.Stderr = e.Mean+weight*point.Mean, e.Stderr+weight*point.Stderr
	}
	return e
}

func (v *envView) unit() string {
	if v.Info.Episodic() {
		return "episode"
	}
	return "step"
}

// clock is any agent's curve, for its times, which all share.
func (v *envView) clock() *tournament.Curve { return &v.agents[0].Score.Curve }

func (v *envView) timeAxis() figure.Axis {
	if v.Info.Episodic() {
		return figure.Counting("Episode", v.Info.Episodes)
	}
	return figure.Counting("Step", v.Info.Steps)
}

func (v *envView) curves() []figure.Figure {
	over, bands := "mean of "+words.Counted(v.clock().Runs, "run"), ", with 95% bands."+v.selection()
	if v.clock().Runs == 1 {
		over, bands = "in one run", "."+v.selection()
	}
	rewards, rewardNote := v.smoothLines(rewardMeasure, "Average reward per "+v.unit())
	if v.Info.Episodic() && skipPlunge(rewards) {
		rewardNote += " The first episodes lie below the axis."
	}
	reward := figure.Figure{Name: "reward", Title: "Reward", Lines: rewards, Caption: "Reward in each " + v.unit() + ", " + over + bands + rewardNote}
	if !v.judged() {
		return []figure.Figure{reward}
	}
	regret := figure.Figure{
		Name: "regret", Title: "Regret", Lines: v.lines(regretMeasure, "Cumulative regret", v.curvesDrawn(), min(v.points, 200)),
		Caption: "Expected reward lost so far against the best choices, " + over + bands + " Lower is better.",
	}
	if v.arms != nil && v.arms.LaiRobbins > 0 {
		addLaiRobbins(regret.Lines, v.arms.LaiRobbins)
		regret.Caption += fmt.Sprintf(" The Lai–Robbins line is %.3g ln t. It is a lower bound only as t grows without end, "+
			"so a good agent can stay below it for a long time.", v.arms.LaiRobbins)
	}
	optimal, optimalNote := v.smoothLines(optimalMeasure, "Optimal actions (%)")
	optimal.Y = figure.Linear(optimal.Y.Label, 0, 100, 0.01)
	return []figure.Figure{
		regret,
		reward,
		{Name: "optimal", Title: "Optimal actions", Lines: optimal, Caption: "How often a best action was taken, " + over + bands + optimalNote},
	}
}

// smoothLines draws every point if there is room, and the curves' noise does not hide one behind
// another. Otherwise it draws longer stretches, and returns a sentence that says so.
func (v *envView) smoothLines(m measure, label string) (lines *figure.Lines, note string) {
	const mostRoughness, fewPoints = 0.025, 100
	curves := v.curvesDrawn()
	if points := len(v.clock().Points); points <= v.points {
		if lines = v.lines(m, label, curves, points); roughness(lines) >= mostRoughness && points > fewPoints {
			lines = nil
		}
	}
	bounded := slices.ContainsFunc(curves, func(c *tournament.Curve) bool { return c.Pooled })
	switch smooth := smoothed(curves); {
	case lines != nil:
	case smooth != nil:
		lines = v.lines(m, label, smooth, len(smooth[0].Points))
	default:
		lines, bounded = v.lines(m, label, curves, min(v.points, 2*fewPoints)), true
	}
	if last := len(lines.At) - 1; last > 1 && lines.At[last-1]-lines.At[last-2] > 1 {
		note = fmt.Sprintf(" A point is the mean of up to about %s.", words.Counted(int(lines.At[last-1]-lines.At[last-2]), v.unit()))
	}
	if bounded && v.clock().Runs > 1 {
		note += " The bands may be too wide, since this result does not hold how neighbouring steps vary together."
	}
	return lines, note
}

// curvesDrawn has the curve of each agent that figures have room for.
func (v *envView) curvesDrawn() []*tournament.Curve {
	return tabulate(min(len(v.agents), MaxCurves), func(i int) *tournament.Curve { return &v.agents[i].Score.Curve })
}

// smoothed is nil unless every curve has a smooth one, over the same stretches.
func smoothed(curves []*tournament.Curve) (smooth []*tournament.Curve) {
	for _, c := range curves {
		if c.Smooth == nil || !slices.Equal(c.Smooth.Ends, curves[0].Smooth.Ends) {
			return nil
		}
		smooth = append(smooth, c.Smooth)
	}
	return smooth
}

// skipPlunge raises the foot of the axis if the first episodes, which can wander for long, would
// squash all the others against its top.
func skipPlunge(lines *figure.Lines) bool {
	const early, squashed = 0.05, 0.25
	from, _ := slices.BinarySearch(lines.At, early*lines.X.Max)
	later := slices.Clone(lines.Series)
	for i := range later {
		later[i].Values, later[i].Margins = later[i].Values[from:], later[i].Margins[from:]
	}
	low := valueAxis("", later).Min
	if lines.Y.Place(low) < 1-squashed {
		return false
	}
	lines.Y = figure.Linear(lines.Y.Label, low, lines.Y.Max, 0)
	return true
}

// roughness is the usual jag of a curve as a part of the figure's height, summed over the curves.
func roughness(lines *figure.Lines) (total float64) {
	for _, series := range lines.Series {
		if y := series.Values; !series.Hidden && len(y) > 2 {
			jags := tabulate(len(y)-2, func(i int) float64 { return math.Abs(y[i+1] - (y[i]+y[i+2])/2) })
			slices.Sort(jags)
			total += quantile(jags, 0.5) / (lines.Y.Max - lines.Y.Min)
		}
	}
	return total
}

func (v *envView) lines(m measure, label string, curves []*tournament.Curve, points int) *figure.Lines {
	lines, parts := &figure.Lines{X: v.timeAxis()}, stretches(curves[0], points)
	var origin figure.Numbers
	if m.total {
		origin = figure.Numbers{0}
	}
	lines.At = slices.Clone(origin)
	for _, part := range parts {
		if m.total {
			lines.At = append(lines.At, float64(curves[0].At(part.to-1)))
		} else {
			lines.At = append(lines.At, part.middle(curves[0]))
		}
	}
	for i, curve := range curves {
		a := v.agents[i]
		series := figure.Series{Label: caption(a.Label), Style: a.style, Hidden: a.hidden, Values: slices.Clone(origin), Margins: slices.Clone(origin)}
		errorsInMargin := tournament.Margin(tournament.Estimate{Stderr: 1}, curve.Runs)
		for _, part := range parts {
			e := m.over(curve, part)
			series.Values, series.Margins = append(series.Values, e.Mean), append(series.Margins, errorsInMargin*e.Stderr)
		}
		lines.Series = append(lines.Series, series)
	}
	lines.Y, lines.Dotted = valueAxis(label, lines.Series), len(parts) <= 20
	return lines
}

// valueAxis spans the curves that are shown and their bands, but no band takes it below 0.
func valueAxis(label string, all []figure.Series) figure.Axis {
	var values, edges figure.Numbers
	for _, series := range all {
		if series.Hidden {
			continue
		}
		values = append(values, series.Values...)
		for i, margin := range series.Margins {
			edges = append(edges, series.Values[i]-margin, series.Values[i]+margin)
		}
	}
	least, _ := values.Range()
	low, high := append(edges, values...).Range()
	if least >= 0 {
		low = max(low, 0)
	}
	return figure.Linear(label, low, high, 0.04)
}

// addLaiRobbins makes room for the line, unless that would squash the agents' curves.
func addLaiRobbins(lines *figure.Lines, factor float64) {
	bound := figure.Series{Label: "Lai–Robbins (asymptotic)", Style: figure.Guide}
	for _, t := range lines.At {
		bound.Values = append(bound.Values, factor*math.Log(max(t, 1)))
	}
	lines.Series = append(lines.Series, bound)
	if end := factor * math.Log(lines.X.Max); end > lines.Y.Max {
		lines.Y = figure.Linear(lines.Y.Label, lines.Y.Min, min(end, 3*lines.Y.Max), 0.04)
	}
}
