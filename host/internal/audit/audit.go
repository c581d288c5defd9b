// Package audit checks a closed tournament's export by playing it again, with no server. It says what
// it has checked, and what it had to take on trust.
package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"iter"
	"time"

	"github.com/armsrace/armsrace/host/internal/hosting"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/proto/wire"
	"github.com/armsrace/armsrace/tournament"
)

// Findings is what an audit that found no fault has to tell.
type Findings struct {
	// Complete is unset if the export claims something that could not be played or drawn again.
	Complete bool `json:"complete"`
	// Checked and NotChecked list the export's claims, as sentences.
	Checked    []string `json:"checked"`
	NotChecked []string `json:"not_checked"`
	// NotReplayed names the house agents whose rows this program's agents do not give.
	NotReplayed []string `json:"not_replayed"`
	// Leaks lists the entrants who failed the leak test.
	Leaks    []tournament.Leak `json:"leaks"`
	Sessions int               `json:"sessions"`
	// Steps counts the entrants' steps, over all runs.
	Steps int64 `json:"steps"`
}

func (f *Findings) checked(format string, args ...any) {
	f.Checked = append(f.Checked, fmt.Sprintf(format, args...))
}

// trusted notes a claim that no audit can check.
func (f *Findings) trusted(format string, args ...any) {
	f.NotChecked = append(f.NotChecked, fmt.Sprintf(format, args...))
}

// skipped notes a claim that the release which made it could have checked.
func (f *Findings) skipped(format string, args ...any) {
	f.Complete = false
	f.trusted(format, args...)
}

// Audit is what an export's records come to when they are played again.
type Audit struct {
	Findings
	*hosting.Rebuilt
	Standings *pb.Standings
	// Result is the whole of it, for a report.
	Result *tournament.Result

	records fs.FS
	record  hosting.Record
	// published is the board as the records have it.
	published *pb.Standings
}

// Verify checks an export's records, and returns the first fault that it finds. A report needs a
// replay in its own detail.
func Verify(ctx context.Context, records fs.FS, detail tournament.Detail) (*Audit, error) {
	a := &Audit{records: records, Findings: Findings{Complete: true, NotReplayed: []string{}, Leaks: []tournament.Leak{}}}
	if err := a.rebuild(); err != nil {
		return nil, err
	}
	if err := a.readStandings(); err != nil {
		return nil, fmt.Errorf("%s: %w", hosting.StandingsFile, err)
	}
	var err error
	if a.Sessions, a.Steps, err = a.Replay(ctx, detail, a.readSteps); err != nil {
		return nil, err
	}
	a.checked("The entrants' %s (%s) are the ones that were due, and have their recorded hashes.",
		words.Counted(a.Sessions, "session"), words.Counted(int(a.Steps), "step"))
	house, err := a.houseScores(ctx, detail)
	if err != nil {
		return nil, err
	}
	a.Result, a.Standings = a.Rank(house)
	a.describeHouse()
	if err := a.checkStandings(); err != nil {
		return nil, fmt.Errorf("%s: %w", hosting.StandingsFile, err)
	}
	a.testForLeaks()
	a.trusted("The times, the forfeits and the revocations are taken on the server's word.")
	return a, nil
}

// earlierFormat reports whether the records are from a release that ranked or worded scores otherwise.
func (a *Audit) earlierFormat() bool { return a.record.Format < hosting.RecordFormat }

func (a *Audit) rebuild() error {
	text, err := fs.ReadFile(a.records, hosting.RecordFile)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, &a.record); err != nil {
		return fmt.Errorf("%s: %w", hosting.RecordFile, err)
	}
	if a.record.Format < 1 || a.record.Format > hosting.RecordFormat {
		return fmt.Errorf("%s has format %d, and this armsrace reads up to format %d", hosting.RecordFile, a.record.Format, hosting.RecordFormat)
	}
	file, err := fs.ReadFile(a.records, hosting.PlanFile)
	files := map[string][]byte{}
	for name, path := range a.record.Files {
		if err == nil {
			files[name], err = fs.ReadFile(a.records, path)
		}
	}
	if err != nil {
		return err
	}
	if a.Rebuilt, err = hosting.Rebuild(&a.record, file, files); err != nil {
		return err
	}
	a.checked("The seed and the files have the commitment %s.", a.record.SeedCommitment)
	for _, e := range a.record.DeadlineExtensions {
		a.checked("The extension of the deadline from %s to %s, made at %s, keeps to the rules.",
			e.From.UTC().Format(time.RFC3339), e.To.UTC().Format(time.RFC3339), e.At.UTC().Format(time.RFC3339))
	}
	return nil
}

// readSteps yields a session's steps, and then an error unless they have its hash.
func (a *Audit) readSteps(session hosting.SessionRecord) iter.Seq2[[]uint32, error] {
	return func(yield func([]uint32, error) bool) {
		file, err := a.records.Open(session.Actions)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		hash := wire.NewActionsHash()
		for actions, err := range hosting.ReadSteps(file, session.Runs) {
			if !yield(actions, err) || err != nil {
				return
			}
			hash.Add(actions)
		}
		if hash.String() != session.ActionsHash {
			yield(nil, fmt.Errorf("the actions have the hash %s, but %.64s was recorded: an action was changed", hash, session.ActionsHash))
		}
	}
}

func (a *Audit) testForLeaks() {
	switch a.Leaks = append(a.Leaks, a.Result.Leaks()...); {
	case !a.Plan.Shuffle:
		a.trusted("The labels were not shuffled, so there is no test of whether an entrant knew the runs beforehand.")
	case len(a.Leaks) == 0:
		a.checked("No attempt that counts failed the leak test.")
	}
}
