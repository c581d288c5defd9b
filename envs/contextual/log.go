package contextual

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/envs/internal/logfile"
	"github.com/armsrace/armsrace/internal/sheet"
	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/spec"
)

// Log holds what some policy did: in each row, the features that it saw, the arm that it chose, the
// chance that it had of choosing that arm, and what it earned. It is immutable.
type Log struct {
	*Table
	// ArmNames is in natural order. Arms, Rewards and Propensities have an element for each row.
	ArmNames              []string
	Arms                  []uint32
	Rewards, Propensities []float64
	// Bounds holds every reward, and Mean is their mean: what the logging policy earned.
	Bounds envs.Bounds
	Mean   float64
	// Reading says in one line how the file was read.
	Reading string

	file *sheet.File
	name string
	// reserve is asked before more columns are read.
	reserve spec.Reserve
}

func readLog(args *spec.Args, data []byte) (*Log, error) {
	required := []string{args.Text("arm"), args.Text("reward"), args.Text("propensity")}
	file, err := sheet.OpenLarge(data, slices.DeleteFunc(required, func(name string) bool { return name == "" })...)
	if errors.Is(err, sheet.ErrNoColumn) && (!args.Has("arm") || !args.Has("reward")) {
		err = fmt.Errorf(`%w. Name the columns, as in logged('%s', arm='...', reward='...')`, err, args.Text("file"))
	}
	if err != nil {
		return nil, err
	}
	r := logReader{file: file, args: args}
	if err := r.findColumns(); err != nil {
		return nil, err
	}
	table, err := readTable(file, args, args.Texts("features"), r.taken, r.readers...)
	if err != nil && r.rewards.numbers != nil && errors.Is(err, r.rewards.numbers.Err()) {
		err = logfile.SuggestWin(err)
	}
	if err == nil && r.outcomes != nil {
		err = r.outcomes.CheckAllMet()
	}
	if err != nil {
		return nil, err
	}
	return r.log(table), r.arms.findSlip(args)
}

type logReader struct {
	file *sheet.File
	args *spec.Args
	arms *armReader
	// propensities is nil if the spec says that there are none, and outcomes if rewards are numbers.
	rewards, propensities *numberReader
	outcomes              *logfile.Outcomes
	readers               []columnReader
	taken                 []int
}

func (r *logReader) findColumns() error {
	header := r.file.Header
	arm, armErr := header.Column(r.args.Text("arm"))
	reward, rewardErr := header.Column(r.args.Text("reward"))
	propensity, err := logfile.FindPropensity(header, r.args, arm, reward)
	switch err = cmp.Or(armErr, rewardErr, err); {
	case err != nil:
		return err
	case arm == reward || propensity == arm || propensity == reward:
		return errors.New("arm, reward and propensity must each name a column of its own")
	case propensity == logfile.NoColumn && !r.args.Has("propensity"):
		return errors.New(`no column seems to hold the chance that a row's arm had of being shown: add propensity="COLUMN", ` +
			`or propensity="" if arms were given out at random in fixed shares, as in an A/B test`)
	}
	r.arms, r.rewards = newArmReader(arm), newNumberReader(r.file, reward, logfile.NumbersUnder(header[reward], r.args))
	if r.outcomes = logfile.NewOutcomes(r.args); r.outcomes != nil {
		r.rewards.numbers, r.rewards.parse = nil, r.outcomes.Read
	}
	r.readers, r.taken = []columnReader{r.arms, r.rewards}, []int{arm, reward, propensity}
	if propensity != logfile.NoColumn {
		numbers := logfile.ProbabilitiesUnder(header[propensity])
		r.propensities = newNumberReader(r.file, propensity, numbers)
		r.propensities.parse = func(cell sheet.Cell) (float64, error) { return logfile.ReadPropensity(numbers, cell) }
		r.readers = append(r.readers, r.propensities)
	}
	return nil
}

func (r *logReader) log(table *Table) *Log {
	l := &Log{
		Table: table, ArmNames: r.arms.names, Arms: r.arms.arms, Rewards: r.rewards.values,
		file: r.file, name: r.args.Text("file"), reserve: r.args.Reserve,
	}
	l.Reading = fmt.Sprintf("Read %s as %s from %s", l.name, words.Counted(len(l.ArmNames), "arm"), words.Counted(l.Rows, "row"))
	if r.outcomes != nil {
		l.Reading += ", with " + r.outcomes.Describe()
	} else if r.rewards.numbers.Percent {
		l.Reading += ", in percent"
	}
	if r.args.Bool(logfile.CostParam.Name) {
		l.Reading += ", negated since lower is better"
		for row, cost := range l.Rewards {
			l.Rewards[row] = 0 - cost
		}
	}
	if r.propensities != nil {
		l.Propensities = r.propensities.values
		l.Reading += fmt.Sprintf(", with the propensities in %.40q.", r.file.Header[r.propensities.column])
	} else {
		l.Propensities = sharesOf(l.Arms, len(l.ArmNames))
		l.Reading += ", with each arm's share of the rows as its propensity."
	}
	l.Reading += table.reading(r.file.Header, r.taken)
	l.Bounds = envs.Bounds{Low: slices.Min(l.Rewards), High: slices.Max(l.Rewards)}
	for _, reward := range l.Rewards {
		l.Mean += reward - l.Bounds.Low
	}
	l.Mean = l.Bounds.Low + l.Mean/float64(l.Rows)
	return l
}

// sharesOf returns, for each row, the share of all rows that its arm has.
func sharesOf(arms []uint32, count int) []float64 {
	rows, shares := make([]float64, count), make([]float64, len(arms))
	for _, arm := range arms {
		rows[arm]++
	}
	for row, arm := range arms {
		shares[row] = rows[arm] / float64(len(arms))
	}
	return shares
}
