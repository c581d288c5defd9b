package contextual

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/armsrace/armsrace/envs/internal/logfile"
	"github.com/armsrace/armsrace/internal/sheet"
	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/spec"
)

// FindArm returns the index of the arm that has a name. A number may be written in another way, as 3.0 for 3.
func (l *Log) FindArm(name string) (int, error) {
	if arm := slices.Index(l.ArmNames, name); arm >= 0 {
		return arm, nil
	}
	if number, err := strconv.ParseFloat(name, 64); err == nil {
		for arm, other := range l.ArmNames {
			if same, err := strconv.ParseFloat(other, 64); err == nil && same == number {
				return arm, nil
			}
		}
	}
	return 0, fmt.Errorf("the log never shows the arm %.40q, so it cannot tell what that earns: %s", name, spec.Suggest(name, l.ArmNames))
}

// PolicyColumns reads more columns of a log's file, all in the same passes. Each of its methods asks
// for some, and returns a function that gives them once [PolicyColumns.Read] has succeeded.
type PolicyColumns struct {
	Log     *Log
	readers []columnReader
}

// Choices asks for a column that names one of the log's arms in each row.
func (c *PolicyColumns) Choices(title string) (func() []uint32, error) {
	column, err := c.Log.file.Column(title)
	if err != nil {
		return nil, c.Log.inFile(err)
	}
	reader := choiceReader{newArmReader(column), c.Log}
	c.readers = append(c.readers, reader)
	return func() []uint32 { return reader.arms }, nil
}

// Probabilities asks for a column of probabilities.
func (c *PolicyColumns) Probabilities(title string) (func() []float64, error) {
	reader, err := c.probabilities(title)
	return func() []float64 { return reader.values }, err
}

// Distributions asks for a column of probabilities for each arm. Each row must add up to 1, as far as
// its rounding allows, and is scaled to do so exactly.
func (c *PolicyColumns) Distributions(titles []string) (_ func() [][]float64, err error) {
	if arms := c.Log.ArmNames; len(titles) != len(arms) {
		return nil, fmt.Errorf("give a column for each of the log's %d arms, in this order: %s", len(arms),
			words.Listed(len(arms), func(i int) string { return fmt.Sprintf("%.40q", arms[i]) }))
	}
	all := make(distributionReader, len(titles))
	for i, title := range titles {
		if all[i], err = c.probabilities(title); err != nil {
			return nil, err
		}
	}
	c.readers = append(c.readers, all)
	return all.columns, nil
}

func (c *PolicyColumns) probabilities(title string) (*numberReader, error) {
	file := c.Log.file
	column, err := file.Column(title)
	if err != nil {
		return nil, c.Log.inFile(err)
	}
	reader := newNumberReader(file, column, logfile.ProbabilitiesUnder(file.Header[column]))
	c.readers = append(c.readers, reader)
	return reader, nil
}

// Read reads the columns that were asked for.
func (c *PolicyColumns) Read() error {
	if len(c.readers) == 0 {
		return nil
	}
	if _, err := readColumns(c.Log.file, c.Log.reserve, c.readers...); err != nil {
		return c.Log.inFile(err)
	}
	return nil
}

func (l *Log) inFile(err error) error { return fmt.Errorf("%s: %w", l.name, err) }

// choiceReader numbers the arms as its log does.
type choiceReader struct {
	*armReader
	log *Log
}

func (c choiceReader) settle(rows int) error {
	if err := c.armReader.settle(rows); err != nil {
		return err
	}
	for _, name := range c.names {
		arm, err := c.log.FindArm(name)
		if err != nil {
			return c.met[name].First.Refuse("but %v", err)
		}
		c.index[name] = uint32(arm)
	}
	return nil
}

// distributionReader follows its readers in each row, and makes what they read add up to 1.
type distributionReader []*numberReader

func (distributionReader) survey(*sheet.Row) error { return nil }
func (distributionReader) settle(int) error        { return nil }

func (d distributionReader) read(row *sheet.Row) error {
	const rounding = 0.025
	sum := 0.0
	for _, reader := range d {
		sum += reader.values[row.Index]
	}
	if math.Abs(sum-1) > rounding {
		titles := words.Listed(len(d), func(i int) string { return fmt.Sprintf("%.40q", row.Cell(d[i].column).Title) })
		return fmt.Errorf("line %d: the probabilities in %s add up to %.4g, but must add up to 1", row.Line, titles, sum)
	}
	for _, reader := range d {
		reader.values[row.Index] /= sum
	}
	return nil
}

func (d distributionReader) columns() (columns [][]float64) {
	for _, reader := range d {
		columns = append(columns, reader.values)
	}
	return columns
}
