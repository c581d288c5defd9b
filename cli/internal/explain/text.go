package explain

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/report/display"
)

// textbookRules words the rules that fit on a line. These agents use nothing of a [Setting].
var textbookRules = map[string]string{
	"random":           "every arm has the same chance at every step.",
	"greedy":           "take a greedy arm, one with the highest estimate Q. Ties are broken at random.",
	"epsilon_greedy":   "with chance ε pick any arm at random, and else a greedy arm, one with the highest estimate Q.",
	"ucb":              "take untried arms first, and then the highest index Q + c √(ln t / N).",
	"softmax":          "take an arm with a chance in proportion to exp(Q / temperature).",
	"gradient":         "take an arm with a chance π in proportion to exp(H); then H += α (R − baseline) ([taken] − π).",
	"boltzmann_gumbel": "take the highest Q + noise × Z, where noise = c / √N and Z is drawn anew for each arm.",
}

// page collects the lines of an explanation.
type page struct{ strings.Builder }

func (p *page) say(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) heading(s *Subject, info envs.Info) {
	p.say("%s on %s", display.Plain(s.Label), words.Counted(info.Actions, "arm"))
	if rule, isTextbook := textbookRules[s.name]; isTextbook {
		p.say("Rule: %s", rule)
		return
	}
	bounds := "are unbounded"
	if b := info.Bounds; b != nil {
		bounds = "lie from " + number(b.Low) + " to " + number(b.High)
	}
	p.say("%s\nIt is told that rewards %s (--bounds), and that a run has %s (--steps).", s.doc, bounds, words.Counted(info.Steps, "step"))
}

// column is one series of a table with a row for each arm.
type column struct {
	title  string
	values PerArm
	format func(float64) string
}

// table leaves out the columns that have no values.
func (p *page) table(info envs.Info, columns ...column) {
	columns = slices.DeleteFunc(columns, func(c column) bool { return c.values == nil })
	table := display.Table{Header: []string{"  arm"}}
	for _, c := range columns {
		table.Header = append(table.Header, c.title)
	}
	for arm := range info.Actions {
		cells := []string{"  " + info.ActionName(arm)}
		for _, c := range columns {
			cells = append(cells, c.format(c.values[arm]))
		}
		table.Add(cells...)
	}
	p.WriteString(table.String())
}

func (p *page) beliefs(c *Choice, info envs.Info) {
	indexes := c.Indexes
	if c.Bonuses == nil && slices.Equal(indexes, c.Estimates) {
		indexes = nil
	}
	p.table(info,
		column{"pulls N", c.Counts, number}, column{"estimate Q", c.Estimates, number}, column{"bonus", c.Bonuses, number},
		column{"index", indexes, number}, column{"cost", c.Costs, number}, column{"noise", c.Noise, number},
		column{"95% from", c.Low, number}, column{"to", c.High, number},
		column{"preference H", c.Preferences, number}, column{"chance", c.Probabilities, percent})
}

// next says which arm comes next, and why.
func (p *page) next(c *Choice) {
	untried := slices.ContainsFunc(c.Estimates, math.IsNaN)
	switch arms := c.Likeliest; {
	case len(arms) == 0 && untried && c.Noise != nil:
		p.say("Next is an untried arm, picked at random.")
	case len(arms) == 0:
		p.say("The next arm is not settled: the agent draws a score for each arm, and takes the highest.")
	case len(arms) > 1:
		p.say("Next is %s, each with a chance of %s%s.", arms.listed("or"), percent(c.Probabilities[arms[0]]), c.reason(arms[0], "they have"))
	case c.Probabilities[arms[0]] < 1:
		p.say("Next is most likely %s, with a chance of %s%s.", arms.listed(""), percent(c.Probabilities[arms[0]]), c.reason(arms[0], "it has"))
	default:
		p.say("Next is %s%s.", arms.listed(""), c.reason(arms[0], "it has"))
		if arm := arms[0]; c.Bonuses != nil && finite(c.Bonuses[arm]) && !slices.Contains(c.Greedy, arm) && slices.Contains(highest(c.Indexes, 0), arm) {
			p.say("That explores: the highest estimate is that of %s, but the bonus makes up the difference.", c.Greedy.listed("and"))
		}
	}
}

// reason ends a sentence about an arm that the agent favours.
func (c *Choice) reason(arm int, itHas string) string {
	var what string
	switch {
	case c.Estimates != nil && math.IsNaN(c.Estimates[arm]):
		what = "no reward yet"
	case c.Bonuses != nil && finite(c.Bonuses[arm]) && slices.Contains(highest(c.Indexes, 0), arm):
		what = "the highest index, " + number(c.Indexes[arm])
	case c.Costs != nil && c.Costs[arm] == slices.Min(c.Costs):
		what = "the lowest cost"
	case slices.Contains(c.Greedy, arm) && c.Estimates == nil:
		what = "the highest preference"
	case slices.Contains(c.Greedy, arm):
		what = "the highest estimate"
	default:
		return ""
	}
	return ": " + itHas + " " + what
}

func (a Arms) listed(conjunction string) string { return listed("arm", a.names(), conjunction) }

// listed writes "arm 1", "arms 1, 2 and 3" or "arm 1 or 2".
func listed(noun string, names []string, conjunction string) string {
	if len(names) > 1 && conjunction == "and" {
		noun += "s"
	}
	return noun + " " + words.List(names, conjunction)
}

// number writes what a calculator would: four decimals, or four digits of a small number.
func number(x float64) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return "none"
	case math.IsInf(x, 0):
		return strings.NewReplacer("+", "", "Inf", "∞").Replace(fmt.Sprint(x))
	case x == 0:
		return "0"
	case size < 0.1 || size >= 1e12:
		return strconv.FormatFloat(x, 'g', 4, 64)
	}
	return strconv.FormatFloat(math.Round(x*1e4)/1e4, 'f', -1, 64)
}

// term is a number that follows an operator.
func term(x float64) string {
	if x < 0 {
		return "(" + number(x) + ")"
	}
	return number(x)
}

func percent(share float64) string {
	if share > 0.9999 && share < 1 {
		return "over 99.99%"
	}
	return strconv.FormatFloat(100*share, 'g', 4, 64) + "%"
}
