// Package sheet reads CSV files as spreadsheets save them, and keeps text as text in those that
// are written for spreadsheets. Every error is the file's fault, and names the place and the fix.
package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/armsrace/armsrace/internal/words"
)

// Header holds the columns' names as written, trimmed. A name may be empty.
type Header []string

// Table holds all the rows below a header, without the empty ones. Rows and columns count from 0.
// A [File] reads them one at a time instead.
type Table struct {
	Header

	separator rune
	// Cells lie end to end in text, which takes a quarter of the memory of a string for each.
	// Cell i is text[cells[i]:cells[i+1]], and row r has the cells rows[r] to rows[r+1].
	text        string
	cells, rows []uint32
	lines       []uint32
}

// Len is the number of rows, at least 1.
func (t *Table) Len() int { return len(t.lines) }

// Line is the line of the file on which a row starts, from 1.
func (t *Table) Line(row int) int { return int(t.lines[row]) }

// Has reports whether there is a column of this name. Names match whatever their letter case, and
// spaces, hyphens and underscores in them are alike.
func (h Header) Has(name string) bool { return len(matches(h, name)) > 0 }

// ErrNoColumn is wrapped by the error for a name that a header lacks.
var ErrNoColumn = errors.New("there is no column")

// Column finds the one column of this name.
func (h Header) Column(name string) (int, error) {
	found := matches(h, name)
	switch len(found) {
	case 0:
		return 0, fmt.Errorf("%w called %q: %s", ErrNoColumn, name, words.Suggest(name, filled(h)))
	case 1:
		return found[0], nil
	}
	return 0, fmt.Errorf("columns %d and %d are both called %q: rename one", found[0]+1, found[1]+1, name)
}

// StartingWith finds the columns that have a name, and one that starts so.
func (h Header) StartingWith(start string) (columns []int) {
	for column, title := range h {
		if title != "" && strings.HasPrefix(strings.ToLower(title), strings.ToLower(start)) {
			columns = append(columns, column)
		}
	}
	return columns
}

// Cell returns a cell, trimmed. It is empty where a row ends early.
func (t *Table) Cell(row, column int) string {
	i := int(t.rows[row]) + column
	if i >= int(t.rows[row+1]) {
		return ""
	}
	return t.text[t.cells[i]:t.cells[i+1]]
}

func (t *Table) cell(row, column int) Cell {
	return Cell{t.Cell(row, column), t.Header[column], row, t.Line(row)}
}

// Texts returns a column in which every cell is filled, as [Cell.Text] reads them.
func (t *Table) Texts(column int) ([]string, error) { return readColumn(t, column, Cell.Text) }

func readColumn[T any](t *Table, column int, read func(Cell) (T, error)) (_ []T, err error) {
	values := make([]T, t.Len())
	for row := range values {
		if values[row], err = read(t.cell(row, column)); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Named reads the column of the given name with one of a table's methods, as in
// Named(table, "reward", table.Numbers).
func Named[T any](t *Table, name string, read func(column int) ([]T, error)) ([]T, error) {
	column, err := t.Column(name)
	if err != nil {
		return nil, err
	}
	return read(column)
}

// matches returns the columns of a name: those spelt exactly so, if there are any.
func matches(header []string, name string) []int {
	var exact, alike []int
	plainName := plain(name)
	for column, title := range header {
		if title == name {
			exact = append(exact, column)
		} else if plain(title) == plainName {
			alike = append(alike, column)
		}
	}
	if exact != nil {
		return exact
	}
	return alike
}

var wordJoiners = strings.NewReplacer("_", "", "-", "")

func plain(name string) string {
	return strings.Join(strings.Fields(wordJoiners.Replace(strings.ToLower(norm.NFC.String(name)))), "")
}

func filled(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
}
