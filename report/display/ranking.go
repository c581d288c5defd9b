package display

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/tournament"
)

// Ranking writes a ranking's tables, then its verdict.
func Ranking(w io.Writer, ranking *tournament.Ranking) error {
	return Print(w, Tables(ranking)+Verdict(ranking))
}

// Section is one table of a ranking, in words that suit any medium.
type Section struct {
	Title string
	Table *Table
	// Notes are sentences that go below the table.
	Notes []string
}

// Sections returns a section for each environment, then the overall one if there is one.
func Sections(ranking *tournament.Ranking) (sections []Section) {
	for _, standings := range ranking.Tables() {
		section := Section{Title: title(standings[0]), Table: envTable(standings)}
		for _, winner := range ranking.SweepWinners {
			if winner.Env == standings[0].Env {
				section.Notes = append(section.Notes, fmt.Sprintf("Best of its sweep: %s, with %s %s on %s.", label(winner.Agent), winner.Objective.Noun(),
					Estimate(winner.FreshFigure, winner.FreshRuns), words.Counted(winner.FreshRuns, "fresh run")))
			}
		}
		sections = append(sections, section)
	}
	if ranking.Overall != nil {
		section := Section{Title: "Overall: regret relative to random, where 0 is perfect and 1 is chance", Table: overallTable(ranking.Overall)}
		for _, winner := range ranking.Overall.SweepWinners {
			section.Notes = append(section.Notes, fmt.Sprintf("Best of its sweep across environments: %s, with relative regret %s on %s.",
				label(winner.Agent), Interval(winner.FreshRelativeRegret), words.Counted(winner.FreshRuns, "fresh run")))
		}
		sections = append(sections, section)
	}
	return sections
}

// Tables lays out a table for each environment, the overall one, and why any agent failed.
// It ends with an empty line.
func Tables(ranking *tournament.Ranking) string {
	text := layOut(Sections(ranking))
	for _, failure := range Failures(ranking.Results) {
		text += failure + "\n\n"
	}
	return text
}

func layOut(sections []Section) string {
	var text strings.Builder
	for _, section := range sections {
		text.WriteString(bold.Render(section.Title) + "\n" + section.Table.String())
		for _, note := range section.Notes {
			text.WriteString(note + "\n")
		}
		text.WriteString("\n")
	}
	return text.String()
}

// Verdict lays out the verdict, with its caveats and how files were read below it.
func Verdict(ranking *tournament.Ranking) string {
	return verdictText(ranking.Verdict, ranking.Caveats, ranking.Readings)
}

func verdictText(verdict string, caveats, readings []string) string {
	text := bold.Render(Plain(verdict)) + "\n"
	for _, caveat := range caveats {
		text += "Note: " + Plain(caveat) + "\n"
	}
	for _, reading := range readings {
		text += Plain(reading) + "\n"
	}
	return text
}

func label(text string) string { return Plain(words.Abridge(text)) }

func title(first tournament.Standing) string {
	if first.EnvFailed { // It may have failed before it told its length.
		return label(first.Env) + ": failed"
	}
	length := tournament.DescribeLength(envs.Length{Steps: first.Steps, Episodes: first.Episodes})
	name := label(strings.TrimSuffix(first.Env, ", "+length))
	if first.Runs < 2 {
		return name + ": " + length
	}
	return fmt.Sprintf("%s: %s of %s, with 95%% intervals", name, words.Counted(first.Runs, "run"), length)
}

func envTable(standings []tournament.Standing) *Table {
	objective := standings[0].Objective
	table := &Table{Header: []string{"rank", "agent", objective.Noun(), "sd", "worst 5%", "reward per step"}, Left: []int{1}}
	judged := objective.Metric() == tournament.Regret || standings[0].Regret != nil
	share, shareHead := tournament.FinalOptimalShare, "final optimal %"
	if objective == tournament.ByBestArm {
		share, shareHead = tournament.FoundBest, "found best %"
	}
	if judged {
		table.Header = append(table.Header, shareHead)
	}
	for _, s := range standings {
		if s.EnvFailed {
			table.Add("", label(s.Agent), "no score")
			continue
		} else if s.Failed {
			table.Add(strconv.Itoa(s.Rank), label(s.Agent), "failed")
			continue
		}
		ranked, spread := s.Ranked()
		if spread.SD <= tournament.Rounding*math.Abs(ranked.Mean) {
			ranked.Stderr, spread.SD = 0, 0
		}
		margin := tournament.Margin(ranked, s.Runs)
		sd, _ := Rounded(spread.SD, margin)
		worst, _ := Rounded(spread.Worst, margin)
		row := []string{strconv.Itoa(s.Rank), label(s.Agent), Estimate(ranked, s.Runs), sd, worst, Estimate(*s.MeanReward, s.Runs)}
		if judged {
			row = append(row, Estimate(tournament.Estimate{Mean: 100 * s.Of(share).Mean, Stderr: 100 * s.Of(share).Stderr}, s.Runs))
		}
		table.Add(row...)
	}
	return table
}

func overallTable(overall *tournament.Overall) *Table {
	wins := map[[2]string]float64{}
	for _, c := range overall.Comparisons {
		wins[[2]string{c.A, c.B}], wins[[2]string{c.B, c.A}] = c.WinProbability, 1-c.WinProbability
	}
	table := &Table{Header: []string{"rank", "agent", "relative regret", "95% interval", "runs won against the first"}, Left: []int{1}}
	standings := overall.Table()
	for i, s := range standings {
		if s.RelativeRegret == nil {
			table.Add(strconv.Itoa(s.Rank), label(s.Agent), "failed")
			continue
		}
		margin, won := (s.RelativeRegret.High-s.RelativeRegret.Low)/2, ""
		mean, _ := Rounded(s.RelativeRegret.Mean, margin)
		low, _ := Rounded(s.RelativeRegret.Low, margin)
		high, _ := Rounded(s.RelativeRegret.High, margin)
		if i > 0 {
			won = fmt.Sprintf("%.1f%%", 100*wins[[2]string{s.Agent, standings[0].Agent}])
		}
		table.Add(strconv.Itoa(s.Rank), label(s.Agent), mean, low+" to "+high, won)
	}
	return table
}

// Failures tells each failure once, though it stands in every environment's table.
func Failures(standings []tournament.Standing) (told []string) {
	for _, s := range standings {
		if !s.Failed {
			continue
		}
		lines := strings.Split(strings.TrimSpace(s.Failure), "\n")
		for i, line := range lines {
			lines[i] = Plain(line)
		}
		who := label(s.Agent) + " failed: "
		if s.EnvFailed {
			who = label(s.Env) + ": "
		}
		if text := who + strings.Join(lines, "\n  "); !slices.Contains(told, text) {
			told = append(told, text)
		}
	}
	return told
}
