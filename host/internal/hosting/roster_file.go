package hosting

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/armsrace/armsrace/internal/sheet"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/server"
	"github.com/armsrace/armsrace/spec"
)

// usualNameColumns are tried in turn where no column is given.
var usualNameColumns = [][]string{{"name"}, {"full name"}, {"first name", "last name"}, {"first name", "surname"}, {"student"}}

// notAPerson matches the first cell of a row that gradebooks add to those of a class.
var notAPerson = regexp.MustCompile(`(?i)^(points possible|student, test|test student|(grand )?totals?|(class |overall )?average)$`)

// classList is the people in a CSV file.
type classList struct {
	invitees []*pb.Invitee
	// columns are joined to make a name.
	columns []string
	// skipped says which rows are no people.
	skipped []string
}

// ReadClassList implements TournamentService.
func (h *Host) ReadClassList(ctx context.Context, request *pb.ReadClassListRequest) (_ *pb.ReadClassListResponse, err error) {
	defer server.Guard(h.log, &err)
	defer h.Explain(&err)
	if err := h.RequireOperator(ctx, server.Token(ctx)); err != nil {
		return nil, err
	}
	return ParseClassList(request)
}

// ParseClassList finds the people in a CSV file. If it cannot tell which columns hold their names,
// the error is a [server.FieldError] of "columns".
func ParseClassList(request *pb.ReadClassListRequest) (*pb.ReadClassListResponse, error) {
	name := request.GetName()
	file, columns, err := openClassList(request.GetContent(), request.GetColumns())
	if err != nil {
		return nil, server.InField("columns", spec.Errorf("%s: %w", name, err))
	}
	list := &classList{columns: columns}
	if err := file.Each(func(row *sheet.Row) error { return list.add(file.Header, row) }); err != nil {
		return nil, server.InField("content", spec.Errorf("%s: %w", name, err))
	}
	return &pb.ReadClassListResponse{Invitees: list.invitees, Columns: columns, LeftOut: list.skipped, Reading: list.reading(name)}, nil
}

func openClassList(content []byte, columns []string) (_ *sheet.File, _ []string, firstErr error) {
	choices := usualNameColumns
	if len(columns) > 0 {
		choices = [][]string{columns}
	}
	for _, columns := range choices {
		file, err := sheet.Open(content, columns...)
		if err == nil {
			return file, columns, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, nil, firstErr
}

func (l *classList) add(header sheet.Header, row *sheet.Row) (err error) {
	cells := make([]sheet.Cell, len(l.columns))
	for i, title := range l.columns {
		column, _ := header.Column(title) // Open has found it.
		cells[i] = row.Cell(column)
	}
	for _, cell := range []sheet.Cell{row.Cell(0), cells[0]} {
		if notAPerson.MatchString(cell.Raw) {
			l.skipped = append(l.skipped, fmt.Sprintf("line %d (%s)", row.Line, cell.Raw))
			return nil
		}
	}
	if len(l.invitees) == MaxEntrants {
		return fmt.Errorf("line %d is one row too many: a tournament has up to %d entrants", row.Line, MaxEntrants)
	}
	invitee := &pb.Invitee{}
	if invitee.Name, err = joinName(cells); err != nil {
		return err
	}
	if header.Has("alias") {
		column, err := header.Column("alias")
		if err == nil {
			invitee.Alias, err = row.Cell(column).OptionalText()
		}
		if err != nil {
			return err
		}
	}
	l.invitees = append(l.invitees, invitee)
	return nil
}

// joinName lets a part be empty, since some people have only one name.
func joinName(cells []sheet.Cell) (string, error) {
	if !slices.ContainsFunc(cells, func(cell sheet.Cell) bool { return cell.Raw != "" }) {
		return cells[0].Text()
	}
	parts := make([]string, len(cells))
	for i, cell := range cells {
		part, err := cell.OptionalText()
		if parts[i] = part; err != nil {
			return "", err
		}
	}
	return strings.TrimSpace(strings.Join(parts, " ")), nil
}

// reading says in one line how the file was read.
func (l *classList) reading(path string) string {
	text := fmt.Sprintf("Read %s as %s, from %s.", path, words.Counted(len(l.invitees), "name"), words.List(l.columns, "and"))
	if l.skipped != nil {
		text += " Left out " + words.List(l.skipped, "and") + "."
	}
	return text
}
