package report

import (
	"encoding/csv"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/armsrace/armsrace/internal/sheet"
	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/tournament"
)

// MaxCSVRows is the most rows that a table has as CSV, at about 100 bytes each. A longer one is
// written as Parquet alone.
const MaxCSVRows = 5_000_000

// dataTable is rows that each have some names, some whole numbers and some real ones.
type dataTable struct {
	name                  string
	names, counts, values []string
	blocks                iter.Seq[block]
	rows                  int
}

// block is consecutive rows that share their names. Its numbers are by column.
type block struct {
	names  []string
	counts [][]int64
	values [][]float64
}

func (r *Report) dataFiles() (files []File) {
	for _, table := range []dataTable{r.runsTable(), r.stepsTable(), r.sharesTable(), r.agentsTable()} {
		if table.rows > 0 || table.name == "runs" {
			files = append(files, File{"data/" + table.name + ".parquet", table.writeParquet})
			if table.rows <= MaxCSVRows {
				files = append(files, File{"data/" + table.name + ".csv", table.writeCSV})
			} else {
				files = append(files, textFile("data/"+table.name+".txt",
					words.Counted(table.rows, "row")+" are too many for CSV. They are all in "+table.name+".parquet.\n"))
			}
		}
	}
	return files
}

// scored is one agent's score on one environment.
type scored struct {
	*tournament.Score
	env   *tournament.EnvResult
	entry tournament.Entry
	names []string
}

func (r *Report) scores() (all []scored) {
	envNames, agentNames := newShortNames(), newShortNames()
	for e := range r.Result.Envs {
		env := &r.Result.Envs[e]
		for _, entry := range env.Entries {
			if entry.Score != nil {
				all = append(all, scored{entry.Score, env, entry, []string{envNames.name(env.Label), agentNames.name(entry.Label)}})
			}
		}
	}
	return all
}

// fill gives the table the blocks of each score.
func (t dataTable) fill(scores []scored, rows func(scored) int, blocks func(scored) []block) dataTable {
	for _, score := range scores {
		t.rows += rows(score)
	}
	t.blocks = func(yield func(block) bool) {
		for _, score := range scores {
			if rows(score) == 0 {
				continue
			}
			for _, b := range blocks(score) {
				if !yield(b) {
					return
				}
			}
		}
	}
	return t
}

// runsTable always has the first metrics, and any other that a score has.
func (r *Report) runsTable() dataTable {
	scores, table := r.scores(), dataTable{name: "runs", names: []string{"env", "agent"}, counts: []string{"run"}}
	for _, metric := range tournament.Metrics() {
		if slices.Contains(firstMetrics, metric) || slices.ContainsFunc(scores, func(s scored) bool { return len(s.Of(metric)) > 0 }) {
			table.values = append(table.values, string(metric))
		}
	}
	return table.fill(scores, func(s scored) int { return s.Runs.Count }, func(s scored) []block {
		b := block{names: s.names, counts: [][]int64{tabulate(s.Runs.Count, func(i int) int64 { return int64(s.Runs.First + i) })}}
		for _, metric := range table.values {
			column := s.Of(tournament.Metric(metric))
			if len(column) == 0 {
				column = missing(s.Runs.Count)
			}
			b.values = append(b.values, column)
		}
		return []block{b}
	})
}

// missing is a column of figures that a score lacks. They are NaN in Parquet, and empty cells in CSV.
func missing(rows int) []float64 { return slices.Repeat([]float64{math.NaN()}, rows) }

var timeColumns = []string{"first_step", "step"}

func times(curve *tournament.Curve) [][]int64 {
	return [][]int64{
		tabulate(len(curve.Points), func(i int) int64 { return int64(curve.At(i-1) + 1) }),
		tabulate(len(curve.Points), func(i int) int64 { return int64(curve.At(i)) }),
	}
}

func (r *Report) stepsTable() dataTable {
	return dataTable{
		name: "steps", names: []string{"env", "agent"}, counts: timeColumns,
		values: []string{"reward", "reward_stderr", "optimal_share", "optimal_share_stderr", "regret", "regret_stderr"},
	}.fill(r.scores(), func(s scored) int { return len(s.Curve.Points) }, func(s scored) []block {
		b, points := block{names: s.names, counts: times(&s.Curve)}, len(s.Curve.Points)
		for i, at := range []func(int) tournament.Estimate{s.Curve.Reward, s.Curve.OptimalShare, s.Curve.Regret} {
			if i > 0 && len(s.Regret) == 0 {
				b.values = append(b.values, missing(points), missing(points))
				continue
			}
			b.values = append(b.values,
				tabulate(points, func(i int) float64 { return at(i).Mean }), tabulate(points, func(i int) float64 { return at(i).Stderr }))
		}
		return []block{b}
	})
}

func (r *Report) sharesTable() dataTable {
	return dataTable{
		name: "shares", names: []string{"env", "agent", "action"}, counts: timeColumns, values: []string{"share"},
	}.fill(r.scores(), func(s scored) int { return len(s.Curve.Pulls) }, func(s scored) []block {
		counts, shares, actionNames := times(&s.Curve), tabulate(len(s.Curve.Points), s.Curve.ActionShares), newShortNames()
		return tabulate(s.env.Info.Actions, func(action int) block {
			names := []string{s.names[0], s.names[1], actionNames.name(s.env.Info.ActionName(action))}
			if s.Curve.ByRank {
				names[2] = rankName(action)
			}
			return block{names, counts, [][]float64{tabulate(len(shares), func(i int) float64 { return shares[i][action] })}}
		})
	})
}

func tabulate[T any](count int, at func(int) T) []T {
	list := make([]T, count)
	for i := range list {
		list[i] = at(i)
	}
	return list
}

// writeCSV quotes a block's names once, and not in each of its rows.
func (t dataTable) writeCSV(w io.Writer) error {
	if _, err := io.WriteString(w, csvCells(t.names, t.counts, t.values)+"\n"); err != nil {
		return err
	}
	var line []byte
	for b := range t.blocks {
		names := csvCells(b.names)
		for row := range b.counts[0] {
			line = append(line[:0], names...)
			for _, column := range b.counts {
				line = strconv.AppendInt(append(line, ','), column[row], 10)
			}
			for _, column := range b.values {
				if line = append(line, ','); !math.IsNaN(column[row]) {
					line = strconv.AppendFloat(line, column[row], 'g', -1, 64)
				}
			}
			line = append(line, '\n')
			if _, err := w.Write(line); err != nil {
				return err
			}
		}
	}
	return nil
}

// csvCells writes texts as part of a row, such that a spreadsheet takes none for a formula.
func csvCells(lists ...[]string) string {
	var cells []string
	for _, list := range lists {
		for _, text := range list {
			cells = append(cells, sheet.Escape(text))
		}
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{cells}) // A Builder cannot fail.
	return strings.TrimSuffix(line.String(), "\n")
}
