package report

import (
	"fmt"
	"slices"

	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/report/figure"
	"github.com/armsrace/armsrace/tournament"
)

func pairsCaption(objective tournament.Objective) string {
	better := "less"
	if objective.HigherIsBetter() {
		better = "more"
	}
	return fmt.Sprintf("The percentage of runs in which the row's agent had %s %s than the column's; a tie counts half. "+
		"A number is in brackets where their mean %[2]ss do not differ significantly.", better, objective.Noun())
}

func (v *envView) pairs() []figure.Figure {
	var labels []string
	for _, a := range v.shown {
		labels = append(labels, a.Label)
	}
	return pairsFigure(labels, v.comparisons, pairsCaption(v.Objective)+v.selection())
}

func pairsFigure(labels []string, comparisons []tournament.Comparison, text string) []figure.Figure {
	if len(labels) < 2 {
		return nil
	}
	matrix := &figure.Matrix{}
	for _, label := range labels {
		matrix.Labels, matrix.Cells = append(matrix.Labels, caption(label)), append(matrix.Cells, make([]*figure.Cell, len(labels)))
	}
	for _, c := range comparisons {
		if a, b := slices.Index(labels, c.A), slices.Index(labels, c.B); a >= 0 && b >= 0 {
			matrix.Cells[a][b], matrix.Cells[b][a] = winCell(c.WinProbability, c.Significant), winCell(1-c.WinProbability, c.Significant)
		}
	}
	return []figure.Figure{{Name: "pairs", Title: "Head to head", Caption: text, Matrix: matrix}}
}

func winCell(chance float64, significant bool) *figure.Cell {
	if !significant {
		return &figure.Cell{Text: fmt.Sprintf("(%.0f)", 100*chance), Color: figure.Diverging(0)}
	}
	return &figure.Cell{Text: fmt.Sprintf("%.0f", 100*chance), Color: figure.Diverging(2*chance - 1)}
}

// overallFigures shows the ranking across environments.
func (r *Report) overallFigures(overall *tournament.Overall) []figure.Figure {
	standings := slices.DeleteFunc(overall.Table(), func(s tournament.OverallStanding) bool { return s.RelativeRegret == nil })
	if len(standings) == 0 {
		return nil
	}
	selection := ""
	if len(standings) > figure.Distinct {
		selection = fmt.Sprintf(" Shown are the best %d of %d agents.", figure.Distinct, len(standings))
		standings = standings[:figure.Distinct]
	}
	violins, styles, ends := &figure.Violins{}, r.styles(), figure.Numbers{0}
	var labels []string
	for _, s := range standings {
		interval := s.RelativeRegret
		labels, ends = append(labels, s.Agent), append(ends, interval.Low, interval.High)
		violins.Rows = append(violins.Rows, figure.Violin{
			Label: caption(s.Agent), Style: styles[s.Agent], Mean: interval.Mean, Low: interval.Low, High: interval.High,
		})
	}
	low, high := ends.Range()
	violins.X = figure.Linear("Regret relative to random", low, high, 0.04)
	return append([]figure.Figure{{
		Name: "relative-regret", Title: "Relative regret", Violins: violins,
		Caption: "Each agent's regret divided by that of random play, averaged over " + words.Counted(len(overall.Envs), "environment") +
			", with its 95% interval. Lower is better." + selection,
	}}, pairsFigure(labels, overall.Comparisons, pairsCaption(r.Result.Plan.Objective)+selection)...)
}
