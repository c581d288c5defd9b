package audit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/armsrace/armsrace/host/internal/hosting"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/report"
	"github.com/armsrace/armsrace/tournament"
)

// checkReport draws the report again, and compares each file of it that the folder has.
func (e Export) checkReport(ctx context.Context, a *Audit) error {
	r, err := e.draw(ctx, a)
	if err != nil {
		return err
	}
	files, err := r.Files()
	if err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(file report.File) bool { return !has(e.Folder, file.Path) })
	changed, err := e.changedFiles(ctx, files)
	if err != nil {
		return err
	}
	stamped := has(e.Folder, buildName)
	if otherBuild := slices.Contains(changed, buildName) || !stamped && a.earlierFormat(); len(changed) > 0 && !otherBuild {
		return fmt.Errorf("%s: it is not what the replay draws, so it was changed", changed[0])
	}
	if same := len(files) - len(changed); same > 0 {
		a.checked("Drawing the report again gives %s of it, byte for byte.", words.Counted(same, "file"))
	}
	if changed = slices.DeleteFunc(changed, func(name string) bool { return name == buildName }); len(changed) > 0 {
		a.skipped("Another build of armsrace drew the report, and this one draws %s otherwise: %s. `armsrace tournament export` draws a report that you can trust.",
			words.Counted(len(changed), "file"), someOf(changed))
	}
	// A report that a later release drew from earlier records has its own ranks, and no board to compare them with.
	if slices.Contains(changed, report.RankingName) && (!stamped || !a.earlierFormat()) {
		if err := a.checkRanking(e.Folder); err != nil {
			return fmt.Errorf("%s: %w", report.RankingName, err)
		}
	}
	return e.noteOtherFiles(a, files)
}

func (e Export) changedFiles(ctx context.Context, files []report.File) (changed []string, _ error) {
	same := make([]bool, len(files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			drawn, found := sha256.New(), sha256.New()
			err := errors.Join(file.Write(drawn), copyOf(e.Folder, file.Path, ".").Write(found))
			same[i] = bytes.Equal(drawn.Sum(nil), found.Sum(nil))
			return err
		})
	}
	err := group.Wait()
	for i, file := range files {
		if !same[i] {
			changed = append(changed, file.Path)
		}
	}
	return changed, err
}

// checkRanking compares the ranking that another build drew with the published board.
func (a *Audit) checkRanking(folder fs.FS) error {
	type row struct {
		Env    string               `json:"env"`
		Agent  string               `json:"agent"`
		Rank   uint32               `json:"rank"`
		Regret *tournament.Estimate `json:"regret"`
		Reward *tournament.Estimate `json:"total_reward"`
		Simple *tournament.Estimate `json:"simple_regret"`
		Found  *tournament.Estimate `json:"found_best"`
	}
	var drawn, board struct {
		Verdict string `json:"verdict"`
		Results []row  `json:"results"`
	}
	text, err := fs.ReadFile(folder, report.RankingName)
	if err == nil {
		err = json.Unmarshal(text, &drawn)
	}
	if err != nil {
		return err
	}
	board.Verdict = a.published.GetVerdict()
	for _, s := range a.published.GetResults() {
		board.Results = append(board.Results, row{
			s.GetEnv(), s.GetAgent(), s.GetRank(), estimate(s.GetRegret()), estimate(s.GetTotalReward()), estimate(s.GetSimpleRegret()), estimate(s.GetFoundBest()),
		})
	}
	if err := compareJSON(drawn, board); err != nil {
		return err
	}
	a.checked("%s has the verdict, and the ranks and regrets on each environment, that the board has.", report.RankingName)
	return nil
}

func estimate(mean *pb.Mean) *tournament.Estimate {
	if mean == nil {
		return nil
	}
	return &tournament.Estimate{Mean: mean.Mean, Stderr: mean.Stderr}
}

// noteOtherFiles lists what the folder holds that is no part of this export.
func (e Export) noteOtherFiles(a *Audit, known []report.File) error {
	var others []string
	err := fs.WalkDir(e.Folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == report.AuditFolder && err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && name != hosting.GradebookFile && !slices.ContainsFunc(known, func(f report.File) bool { return f.Path == name }) {
			others = append(others, name)
		}
		return err
	})
	if len(others) > 0 {
		a.trusted("The folder also has %s that this armsrace would not write: %s.", words.Counted(len(others), "file"), someOf(others))
	}
	return err
}

// someOf lists the first few paths, those at the top of the folder first.
func someOf(paths []string) string {
	const most = 8
	paths = slices.Clone(paths)
	slices.SortStableFunc(paths, func(a, b string) int { return len(path.Dir(a)) - len(path.Dir(b)) })
	if len(paths) > most {
		paths = append(paths[:most-1], words.Counted(len(paths)-most+1, "other"))
	}
	return words.List(paths, "and")
}
