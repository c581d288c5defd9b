package sheet

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// maxMagnitude is the bound that specs put on every number.
const maxMagnitude = 1e100

// Numbers returns a column of finite numbers. They may have a decimal comma, grouped thousands, a
// percent or currency sign, or be TRUE and FALSE. A value such as 1,234, which has two readings, is
// read like the rest of its column, and refused if that does not tell.
func (t *Table) Numbers(column int) ([]float64, error) {
	return t.numbers(column, Numbers())
}

// Probabilities is [Table.Numbers] from 0 to 1, and also reads fractions such as 1/3. Elsewhere
// these are more likely to be dates.
func (t *Table) Probabilities(column int) ([]float64, error) {
	return t.numbers(column, Probabilities())
}

// IsNumber reports whether a cell could be in a column of numbers.
func IsNumber(cell string) bool {
	_, withPoint := parse(cell, point)
	_, withComma := parse(cell, comma)
	return withPoint || withComma
}

func (t *Table) numbers(column int, numbers *NumberColumn) ([]float64, error) {
	for row := range t.Len() {
		numbers.survey(t.cell(row, column), t.separator)
	}
	if err := numbers.Err(); err != nil {
		return nil, err
	}
	return readColumn(t, column, numbers.Read)
}

// notation is a way to write numbers.
type notation struct {
	thousands string
	pattern   *regexp.Regexp
	// toGo drops the separators of thousands, and makes the decimal mark a point.
	toGo *strings.Replacer
}

var point, comma = newNotation(".", ","), newNotation(",", ".")

func newNotation(decimal, thousands string) *notation {
	grouped := `[1-9]\d{0,2}(?:[ '` + thousands + `]\d{3})+`
	return &notation{
		thousands,
		regexp.MustCompile(`^[+-]?(?:` + grouped + `(?:[` + decimal + `]\d*)?|\d*[` + decimal + `]?\d*(?:e[+-]?\d+)?)$`),
		strings.NewReplacer(" ", "", "'", "", thousands, "", decimal, "."),
	}
}

func parse(cell string, n *notation) (float64, bool) {
	switch mark, plain, mayGroup := scan(cell); {
	case !plain:
	case mark == 0 || mark == '.' && n == point:
		return parseGo(cell)
	case mark == ',' && n == comma:
		return parseGo(strings.Replace(cell, ",", ".", 1))
	case !mayGroup:
		return 0, false
	}
	text := strings.Map(simplify, cell)
	switch text {
	case "true", "yes":
		return 1, true
	case "false", "no":
		return 0, true
	}
	text, isPercentage := strings.CutSuffix(text, "%")
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		text = "-" + strings.TrimSpace(text[1:len(text)-1]) // As accountants write a loss.
	}
	if !n.pattern.MatchString(text) {
		return 0, false
	}
	if text = n.toGo.Replace(text); isPercentage {
		text += "e-2" // Dividing would make 0.7% differ from 0.007.
	}
	return parseGo(text)
}

// scan picks out the usual cell, for speed: digits with at most one mark, which may group thousands
// only if three digits follow it.
func scan(cell string) (mark byte, plain, mayGroup bool) {
	cell = strings.TrimPrefix(cell, "-")
	for i := range len(cell) {
		if c := cell[i]; c < '0' || c > '9' {
			if mark != 0 || c != '.' && c != ',' {
				return 0, false, false
			}
			mark, mayGroup = c, len(cell)-i == 4 && cell[:i] != "0"
		}
	}
	return mark, true, mayGroup
}

// simplify maps what typography and currencies add to a number to ASCII, or to nothing.
func simplify(r rune) rune {
	switch {
	case r == '−' || r == '–':
		return '-'
	case r == '’':
		return '\''
	case unicode.IsSpace(r):
		return ' '
	case unicode.Is(unicode.Sc, r):
		return -1
	}
	return unicode.ToLower(r)
}

func parseGo(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && math.Abs(x) <= maxMagnitude
}

func parseCount(cell string, n *notation) (float64, bool) {
	x, ok := parse(cell, n)
	isThousands := n == comma && strings.HasSuffix(cell, ",000")
	return x, ok && x >= 0 && x <= 1e15 && x == math.Trunc(x) && !isThousands
}

func parseProbability(cell string, n *notation) (float64, bool) {
	p, ok := parseFraction(cell, n)
	return p, ok && p >= 0 && p <= 1
}

func parseFraction(cell string, n *notation) (float64, bool) {
	above, below, isFraction := strings.Cut(cell, "/")
	if !isFraction {
		return parse(cell, n)
	}
	numerator, ok := parse(strings.TrimSpace(above), n)
	denominator, alsoOK := parse(strings.TrimSpace(below), n)
	return numerator / denominator, ok && alsoOK && denominator > 0
}
