package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/report/display"
	"github.com/armsrace/armsrace/tournament"
)

// rankRule goes below the first table that has rivals.
func rankRule(environments []tournament.EnvResult) string {
	var nouns []string
	for _, env := range environments {
		if !slices.Contains(nouns, env.Objective.Noun()) {
			nouns = append(nouns, env.Objective.Noun())
		}
	}
	return fmt.Sprintf("Rows go by mean %s. A rank is 1 plus the number of agents that are significantly better, "+
		"and is never better than the one above it. The chance that luck alone has made any such difference here is at most %.0f%%.",
		words.List(nouns, "or"), 100*tournament.Alpha)
}

// explainLead tells how sure it is that the first of a table's agents is the best of them.
func explainLead(inOrder []string, comparisons []tournament.Comparison, objective tournament.Objective) []string {
	if len(inOrder) < 2 {
		return nil
	}
	against, weakest := tournament.Against(inOrder[0], comparisons), 0.0
	var unbeaten []string
	for _, rival := range inOrder[1:] {
		if weakest = max(weakest, against[rival].PValue); !against[rival].Significant {
			unbeaten = append(unbeaten, rival)
		}
	}
	closest, beaten := append(unbeaten, inOrder[1])[0], len(inOrder)-1-len(unbeaten)
	first, rival, c := caption(inOrder[0]), caption(closest), against[closest]
	switch lead, _ := display.Rounded(math.Abs(c.RegretDifference.Mean), 2*c.RegretDifference.Stderr); {
	case c.Significant:
		return []string{fmt.Sprintf("%s leads %s by %s, and is significantly better than every rival (at worst, %s).",
			first, rival, lead, pValueText(weakest))}
	case c.RegretDifference == tournament.Estimate{}:
		return []string{fmt.Sprintf("%s had the same %s as %s in every run, and is significantly better than %d of its %s.",
			first, objective.Noun(), rival, beaten, words.Counted(len(inOrder)-1, "rival"))}
	default:
		return []string{fmt.Sprintf("%s is significantly better than %d of its %s. Its lead of %s over %s could be luck (%s), so these runs cannot tell.",
			first, beaten, words.Counted(len(inOrder)-1, "rival"), lead, rival, pValueText(c.PValue))}
	}
}

func pValueText(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.2g", p)
}

func (v *envView) explainLead() []string {
	inOrder := slices.Clone(v.agents)
	sortBy(inOrder, func(a *agent) float64 { return a.standing.Loss() })
	return explainLead(tabulate(len(inOrder), func(i int) string { return inOrder[i].Label }), v.comparisons, v.Objective)
}

func explainOverallLead(overall *tournament.Overall) []string {
	var inOrder []string
	for _, s := range overall.Table() {
		if s.RelativeRegret != nil {
			inOrder = append(inOrder, s.Agent)
		}
	}
	return explainLead(inOrder, overall.Comparisons, tournament.ByRegret)
}
