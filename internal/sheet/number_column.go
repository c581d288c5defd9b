package sheet

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// NumberColumn reads a column in two passes, since one cell need not tell which decimal mark it has.
// [File.Survey] must see every cell before [NumberColumn.Read] reads any.
type NumberColumn struct {
	// Percent makes every number a percentage, though it has no sign.
	Percent bool
	// HasPercentSign and HasCurrency tell what the survey met.
	HasPercentSign, HasCurrency bool

	parse  func(string, *notation) (float64, bool)
	wanted string
	// These are cells that need a decimal point, that need a comma, and that have two readings.
	needsPoint, needsComma, unclear Cell
	err                             error
}

// Numbers returns a column such as [Table.Numbers] reads.
func Numbers() *NumberColumn {
	return &NumberColumn{parse: parse, wanted: "a number from -1e100 to 1e100"}
}

// Counts returns a column of whole numbers from 0 to 10¹⁵, in which 1,234 has only one reading.
func Counts() *NumberColumn {
	return &NumberColumn{parse: parseCount, wanted: "a whole number from 0 to 1e15"}
}

// Probabilities returns a column such as [Table.Probabilities] reads.
func Probabilities() *NumberColumn {
	return &NumberColumn{parse: parseProbability, wanted: "a number from 0 to 1, as in 0.25, 25% or 1/4"}
}

// Survey shows a cell to its column.
func (f *File) Survey(column *NumberColumn, cell Cell) { column.survey(cell, f.separator) }

func (n *NumberColumn) survey(cell Cell, separator rune) {
	if n.err != nil {
		return
	}
	withPoint, suitsPoint := n.value(cell, point)
	_, plain, _ := scan(cell.Raw)
	if plain && suitsPoint && n.needsPoint.Line != 0 {
		return // The column's mark is settled.
	}
	withComma, suitsComma := n.value(cell, comma)
	switch {
	case !suitsPoint && !suitsComma:
		n.err = cell.Refuse("but must be %s", n.wanted)
	case !suitsComma:
		n.needsPoint, n.err = cell, conflict(cell, n.needsComma)
	case !suitsPoint:
		n.needsComma, n.err = cell, conflict(cell, n.needsPoint)
	// Only the spreadsheets that separate cells by semicolons write 1.234 for 1234.
	case withPoint != withComma && (separator == ';' || strings.Contains(cell.Raw, ",")):
		n.unclear = cell
	}
	if !plain {
		n.HasPercentSign = n.HasPercentSign || strings.Contains(cell.Raw, "%")
		n.HasCurrency = n.HasCurrency || strings.ContainsFunc(cell.Raw, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
	}
}

func conflict(cell, earlier Cell) error {
	if earlier.Line == 0 {
		return nil
	}
	return cell.Refuse("but line %d has %q: use one decimal mark throughout", earlier.Line, earlier.Raw)
}

// Err says why the cells that were surveyed cannot be read, if they cannot.
func (n *NumberColumn) Err() error {
	if n.err != nil || n.unclear.Line == 0 || n.needsPoint.Line != 0 || n.needsComma.Line != 0 {
		return n.err
	}
	small, _ := n.value(n.unclear, point)
	large, _ := n.value(n.unclear, comma)
	if math.Abs(small) > math.Abs(large) {
		small, large = large, small
	}
	return n.unclear.Refuse("which could be %v or %v: write thousands without a separator, or decimals with a fourth digit", small, large)
}

// Read returns a cell's number.
func (n *NumberColumn) Read(cell Cell) (float64, error) {
	mark := point
	if n.needsComma.Line != 0 {
		mark = comma
	}
	if x, ok := n.value(cell, mark); ok {
		return x, nil
	}
	return 0, cell.Refuse("but must be %s", n.wanted)
}

func (n *NumberColumn) value(cell Cell, mark *notation) (float64, bool) {
	if !n.Percent || strings.Contains(cell.Raw, "%") {
		return n.parse(cell.Raw, mark)
	}
	x, ok := parse(cell.Raw, mark)
	if !ok {
		return 0, false
	}
	// Dividing would make 0.7% differ from 0.007.
	return n.parse(strconv.FormatFloat(x, 'f', -1, 64)+"e-2", point)
}
