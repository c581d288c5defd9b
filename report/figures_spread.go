package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/report/figure"
	"github.com/armsrace/armsrace/tournament"
)

const (
	outlinePoints = 201
	blockPoints   = 7
	// outlineRuns is enough of the independent runs to give an outline its shape.
	outlineRuns = 50_000
)

// spread shows the figure that ranks, in single runs.
func (v *envView) spread() []figure.Figure {
	var samples [][]float64
	var medians, ends figure.Numbers
	for _, a := range v.shown {
		sorted := slices.Clone(a.Score.Of(v.Objective.Metric())[:min(a.standing.Runs, outlineRuns)])
		slices.Sort(sorted)
		ranked, spread := a.standing.Ranked()
		samples, medians = append(samples, sorted), append(medians, spread.Median)
		ends = append(ends, quantile(sorted, 0.001), quantile(sorted, 0.999), ranked.Mean, spread.Worst)
	}
	low, high := ends.Range()
	noun := v.Objective.Noun()
	if v.Objective.Metric() == tournament.Regret {
		noun = "final regret"
	}
	label := strings.ToUpper(noun[:1]) + noun[1:] + " of a run"
	violins := &figure.Violins{X: figure.Linear(label, low, high, 0.03)}
	if least, _ := medians.Range(); low > 0 && high > 15*least {
		violins.X = figure.Logarithmic(label+" (log scale)", low, high)
	}
	for i, a := range v.shown {
		ranked, spread := a.standing.Ranked()
		row := violin(caption(a.Label), a.style, samples[i], ranked.Mean, violins.X)
		row.Worst = &spread.Worst
		violins.Rows = append(violins.Rows, row)
	}
	return []figure.Figure{{
		Name: "spread", Title: "Spread of " + noun, Violins: violins,
		Caption: "The outline is as wide as such runs are common. The bar holds the middle half of the runs, the dot is their mean, " +
			"and the cross is the mean of the worst 5%, where a rare lock-in shows." + v.selection(),
	}}
}

// armFigures shows the true arms: their rewards, or else their means as they drift.
func (v *envView) armFigures() []figure.Figure {
	if v.arms == nil {
		return nil
	}
	which := ""
	if len(v.arms.Shown) < v.Info.Actions {
		which = fmt.Sprintf(" Shown are the %d of %s that start highest.", len(v.arms.Shown), words.Counted(v.Info.Actions, "arm"))
	}
	if v.arms.DrawnPerRun {
		which += " Each run draws its own arms."
	}
	if len(v.arms.Steps) > 0 {
		return []figure.Figure{{Name: "means", Title: "The arms' means", Lines: v.drift(), Caption: "The true means in the first run." + which}}
	}
	var ends figure.Numbers
	for _, arm := range v.arms.Shown {
		ends = append(ends, quantile(arm.Rewards, 0.002), quantile(arm.Rewards, 0.998), arm.Means[0])
	}
	low, high := ends.Range()
	violins := &figure.Violins{X: figure.Linear("Reward", low-(high-low)/25, high+(high-low)/25, 0)}
	for i, arm := range v.arms.Shown {
		style := figure.Style{Color: figure.Fill(i), Dark: figure.Fill(i), Dashes: []float64{}}
		row := violin(v.armLabel(arm.Index), style, arm.Rewards, arm.Means[0], violins.X)
		if distinct(arm.Rewards) <= 2 { // A win or a loss: two blocks, as high as their chances, say it all.
			row.Low, row.High = row.Mean, row.Mean
			floats.Scale(blockPoints/max(floats.Sum(row.Widths), blockPoints), row.Widths)
		}
		violins.Rows = append(violins.Rows, row)
	}
	return []figure.Figure{{
		Name: "arms", Title: "The arms' rewards", Violins: violins,
		Caption: "Each arm's rewards in the first run. The outline is as wide as a reward is common, the dot is the true mean, " +
			"and a bar holds the middle half." + which,
	}}
}

func (v *envView) drift() *figure.Lines {
	lines := &figure.Lines{X: v.timeAxis(), At: v.arms.Steps}
	for i, arm := range v.arms.Shown {
		lines.Series = append(lines.Series, figure.Series{Label: v.armLabel(arm.Index), Style: figure.Nth(i), Values: arm.Means})
	}
	if len(v.arms.Shown) < v.Info.Actions {
		lines.Series = append(lines.Series, figure.Series{Label: "best of all arms", Style: figure.Guide, Values: v.arms.Best})
	}
	lines.Y = valueAxis("Mean reward", lines.Series)
	return lines
}

func quantile(sorted []float64, p float64) float64 { return sorted[int(p*float64(len(sorted)))] }

func distinct(sorted []float64) int { return len(slices.Compact(slices.Clone(sorted))) }

func violin(label string, style figure.Style, sorted []float64, mean float64, axis figure.Axis) figure.Violin {
	return figure.Violin{
		Label: label, Style: style, Widths: outline(sorted, axis), Mean: mean, Low: quantile(sorted, 0.25), High: quantile(sorted, 0.75),
	}
}

// outline is a histogram along the axis. Unless the sample has few values, which stay as blocks,
// it is smoothed within the sample's range, by a normal kernel of Silverman's width.
func outline(sorted []float64, axis figure.Axis) figure.Numbers {
	const fewValues = 25
	counts, places := make(figure.Numbers, outlinePoints), make([]float64, len(sorted))
	for i, x := range sorted {
		places[i] = math.Round(axis.Place(x) * (outlinePoints - 1))
		if places[i] >= 0 && places[i] < outlinePoints {
			counts[int(places[i])]++
		}
		places[i] = min(max(places[i], 0), outlinePoints-1)
	}
	widths := make(figure.Numbers, outlinePoints)
	if values := distinct(sorted); values <= fewValues {
		reach := min(blockPoints/2, fewValues/values-1)
		for at := range widths {
			widths[at] = floats.Sum(counts[max(at-reach, 0):min(at+reach+1, outlinePoints)])
		}
	} else {
		scatter := min(stat.StdDev(places, nil), (quantile(places, 0.75)-quantile(places, 0.25))/1.34)
		bandwidth := max(0.9*scatter*math.Pow(float64(len(places)), -0.2), 0.8)
		for at := int(places[0]); at <= int(places[len(places)-1]); at++ {
			for from, count := range counts {
				if distance := float64(at-from) / bandwidth; math.Abs(distance) < 4 {
					widths[at] += count * math.Exp(-distance*distance/2)
				}
			}
		}
	}
	for i, widest := 0, max(floats.Max(widths), 1e-9); i < len(widths); i++ {
		widths[i] = math.Ceil(widths[i]/widest*200) / 200
	}
	return widths
}
