package races

import (
	"cmp"
	"fmt"

	"google.golang.org/grpc/codes"

	"github.com/armsrace/armsrace/host/internal/jobs"
	"github.com/armsrace/armsrace/host/internal/store"
	"github.com/armsrace/armsrace/server"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

// maxUnderWay bounds the races of any caller, each of which holds its scores in a server's memory.
const maxUnderWay = 100

// An entrant's quota leaves room for the usual presets, and keeps a race to some seconds and megabytes.
const (
	entrantUnderWay  = 2
	entrantKept      = 20
	entrantSteps     = 2_000_000_000
	entrantRuns      = 500_000
	entrantEntries   = 100
	entrantFileBytes = 8 << 20
)

func isEntrant(caller server.Caller) bool { return caller.Quota != server.Quota{} }

func overQuota(format string, args ...any) error {
	return server.Refuse(codes.ResourceExhausted, "RACE_QUOTA", format, args...)
}

// checkCount refuses one race too many.
func checkCount(caller server.Caller, count store.RaceCount) error {
	switch {
	case count.UnderWay >= maxUnderWay || isEntrant(caller) && count.UnderWay >= entrantUnderWay:
		return overQuota("%d of your races are under way, which is the limit: wait for one, or cancel one", count.UnderWay)
	case isEntrant(caller) && count.Kept >= entrantKept:
		return overQuota("the server keeps %d of your races, which is the limit: delete one", count.Kept)
	}
	return nil
}

// memoryOf returns a fresh allowance for the models and files of one race.
func memoryOf(caller server.Caller) spec.Reserve {
	var granted int64
	limit := cmp.Or(caller.Quota.Memory, server.DefaultMemory)
	return func(bytes int64) error {
		if granted+bytes > limit {
			return fmt.Errorf("the race's environments need more than its limit of %d MiB: make them smaller, or play it with `armsrace run`", limit>>20)
		}
		granted += bytes
		return nil
	}
}

// checkSize refuses an entrant's race that could grow too large.
func checkSize(caller server.Caller, t *tournament.Tournament) error {
	if !isEntrant(caller) {
		return nil
	}
	race, runs := jobs.Describe(t), int64(t.MostRuns())
	var fileBytes, blockBytes int64
	for _, content := range t.Files {
		fileBytes += int64(len(content))
	}
	entries := int64(race.Envs * race.Agents)
	if entries <= entrantEntries { // More are refused below, and need not be weighed.
		blockBytes = t.BlockBytes()
	}
	for _, measure := range []struct {
		what       string
		size, most int64
	}{
		{"pairs of an agent and an environment", entries, entrantEntries},
		{"runs in all", entries * runs, entrantRuns},
		{"steps in all", race.Steps / int64(race.Runs) * runs, entrantSteps},
		{"bytes of files", fileBytes, entrantFileBytes},
		{"bytes of memory", blockBytes, caller.Quota.Memory},
	} {
		if measure.size > measure.most {
			return overQuota("the race may take %d %s, and an entrant's limit is %d: make it smaller, or play it with `armsrace run`",
				measure.size, measure.what, measure.most)
		}
	}
	return nil
}
