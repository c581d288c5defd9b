package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/report/display"
	"github.com/armsrace/armsrace/tournament"
)

// summary is the table that a paper prints: a row for each environment, and a column for each agent.
type summary struct {
	caption string
	agents  []string
	rows    []summaryRow
	notes   []string
}

type summaryRow struct {
	name  string
	cells []summaryCell
	// overall is set for the last row, which sums the others up.
	overall bool
}

type summaryCell struct {
	text string
	best bool
}

// summarise shows a sweep by its winner on fresh runs, since the best of its first scores would flatter it.
func (r *Report) summarise() summary {
	tuned, ranking := r.Result.Tuned(), r.Ranking()
	s := summary{notes: []string{"Bold marks the best in each row, and any that it does not beat significantly."}}
	if slices.ContainsFunc(tuned.Envs[0].Entries, func(e tournament.Entry) bool { return e.Score != r.Result.Envs[0].Entry(e.Label).Score }) {
		ranking = tuned.Rank()
		s.notes = append(s.notes, "Each sweep is shown by its one best setting, scored on fresh runs.")
	}
	s.notes = append(s.notes, r.Ranking().Caveats...)
	for _, entry := range tuned.Envs[0].Entries {
		s.agents = append(s.agents, entry.Label)
	}
	var measures []string
	runs := 0
	for _, standings := range ranking.Tables() {
		cells := map[string]summaryCell{}
		for _, standing := range standings {
			if !standing.Failed {
				figure, _ := standing.Ranked()
				cells[standing.Agent] = summaryCell{display.Estimate(figure, standing.Runs), standing.Rank == 1}
				runs = max(runs, standing.Runs)
			}
		}
		s.addRow(caption(standings[0].Env), cells, false)
		measures = append(measures, standings[0].Objective.Noun())
	}
	if ranking.Overall != nil {
		cells := map[string]summaryCell{}
		for _, standing := range ranking.Overall.Results {
			if standing.RelativeRegret != nil {
				cells[standing.Agent] = summaryCell{display.Interval(*standing.RelativeRegret), standing.Rank == 1}
			}
		}
		s.addRow("Relative regret", cells, true)
		s.notes = slices.Insert(s.notes, 1, "Relative regret is averaged over the environments: 0 is perfect, and 1 is chance.")
	}
	kinds := slices.Compact(slices.Sorted(slices.Values(measures)))
	if len(kinds) > 1 {
		for i, measure := range measures {
			s.rows[i].name += " (" + measure + ")"
		}
	}
	s.caption = fmt.Sprintf("Mean %s over %s, with 95%% intervals.", words.List(kinds, "or"), words.Counted(runs, "run"))
	if r.style.Caption != "" {
		s.caption, s.notes = r.style.Caption, slices.Insert(s.notes, 0, s.caption)
	}
	return s
}

func (s *summary) addRow(name string, cells map[string]summaryCell, overall bool) {
	s.rows = append(s.rows, summaryRow{name, tabulate(len(s.agents), func(i int) summaryCell {
		return cmp.Or(cells[s.agents[i]], summaryCell{text: "no score"})
	}), overall})
}

// SummaryLaTeX returns the table of environments by agents, with the best in bold, as a file to \input.
func (r *Report) SummaryLaTeX() string {
	const agentsAcross, linesOnPage, headerLines = 4, 36, 4
	s, escape := r.summarise(), r.style.keepingMaths(latexText)
	var floats []string
	lines := linesOnPage
	for first := 0; first < len(s.agents); first += agentsAcross {
		for rows := range slices.Chunk(s.rows, linesOnPage-headerLines) {
			if lines += headerLines + len(rows); lines > linesOnPage {
				floats, lines = append(floats, ""), headerLines+len(rows)
			} else {
				floats[len(floats)-1] += "\\par\\medskip\n"
			}
			floats[len(floats)-1] += s.latexColumns(rows, first, min(first+agentsAcross, len(s.agents)), escape)
		}
	}
	text := latexFloat(escape(s.caption), cmp.Or(r.style.Label, "tab:summary"), floats[0], escape(strings.Join(s.notes, " ")))
	for _, float := range floats[1:] {
		text += latexFloat(escape(s.caption)+" Continued.", "", float, "")
	}
	return latexFile(text)
}

// latexColumns sets some rows for the agents from one index up to another.
func (s summary) latexColumns(rows []summaryRow, from, to int, escape func(string) string) string {
	breakable := func(name string) string { return strings.ReplaceAll(escape(name), `\_`, `\_\allowbreak{}`) }
	header := []string{"Environment"}
	for _, agent := range s.agents[from:to] {
		header = append(header, `\parbox[b]{0.17\linewidth}{\raggedleft `+breakable(caption(agent))+`}`)
	}
	var body []string
	for _, row := range rows {
		cells := []string{`\raggedright ` + breakable(row.name)}
		if row.overall {
			cells[0] = "\\midrule\n" + cells[0]
		}
		for _, cell := range row.cells[from:to] {
			if text := latexNumber(cell.text); cell.best {
				cells = append(cells, `\textbf{\boldmath `+text+`}`)
			} else {
				cells = append(cells, text)
			}
		}
		body = append(body, latexRow(cells))
	}
	return latexTabular(`p{0.24\linewidth}`+strings.Repeat("r", to-from), header, body)
}
