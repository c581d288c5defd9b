package host

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/armsrace/armsrace/report/display"
	"github.com/armsrace/armsrace/tournament"
)

// ErrNotVerified is wrapped by the error of an export that disagrees with its replay or with what an entrant has kept.
var ErrNotVerified = errors.New("NOT VERIFIED")

// ErrVerifiedInPart is a failure because nothing but the export says which build wrote it. A tournament
// of the first release, which its seed shows, passes in part.
var ErrVerifiedInPart = errors.New("the export is verified only in part, and a forged one can pass for another release's. " +
	"Verify it with the release that wrote it, or add --accept-part to take the rest on trust")

// notVerified wraps nothing else, since a fault in the records is no mistake of the caller's.
func notVerified(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNotVerified, display.Plain(fmt.Sprintf(format, args...)))
}

// VerifyOptions holds what an entrant has kept, which shows that an export is of the tournament that they played.
type VerifyOptions struct {
	// Commitment is the hash that was published at the start.
	Commitment string
	// Receipts are hashes of an attempt's actions, or of one session's.
	Receipts []string
	// AcceptPart takes on trust what only the release that wrote the export could check.
	AcceptPart bool
}

// Verification is what a replay that found no fault has to tell.
type Verification struct {
	Verified       bool      `json:"verified"`
	ID             string    `json:"id"`
	SeedCommitment string    `json:"seed_commitment"`
	Receipts       []Receipt `json:"receipts"`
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

// Receipt says whose actions a hash stands for.
type Receipt struct {
	Agent   string `json:"agent"`
	Attempt int    `json:"attempt"`
	// Counts is set if that attempt is the entrant's last.
	Counts bool `json:"counts"`
}

// Verify plays the tournament again, and checks its records, and any gradebook and report.
// With [ErrVerifiedInPart] it also returns what it found.
func (e *Export) Verify(ctx context.Context, options VerifyOptions) (*Verification, error) {
	a, err := e.files.Verify(ctx)
	if err != nil {
		return nil, notVerified("%v", err)
	}
	t := a.Standings.GetTournament()
	found := &Verification{
		Verified: a.Complete || options.AcceptPart || a.FromFirstRelease(), ID: t.GetId(), SeedCommitment: t.GetSeedCommitment(), Receipts: []Receipt{}, Complete: a.Complete,
		Checked: a.Checked, NotChecked: a.NotChecked, NotReplayed: a.NotReplayed, Leaks: a.Leaks, Sessions: a.Sessions, Steps: a.Steps,
	}
	switch commitment := strings.ToLower(options.Commitment); commitment {
	case "":
		found.NotChecked = append(found.NotChecked, "Nothing here shows that this is the commitment that entrants were given: add --commitment.")
	case t.GetSeedCommitment():
		found.Checked = append(found.Checked, "The commitment is the one that you gave.")
	default:
		return nil, notVerified("the records have the commitment %s, not %s", t.GetSeedCommitment(), commitment)
	}
	if len(options.Receipts) == 0 {
		found.NotChecked = append(found.NotChecked, "Nothing here shows that these are the actions that an entrant sent: add --receipt.")
	}
	for _, hash := range options.Receipts {
		holders := a.Receipts[strings.ToLower(hash)]
		if len(holders) == 0 {
			return nil, notVerified("no recorded actions have the receipt %s", hash)
		}
		for _, holder := range holders {
			found.Receipts = append(found.Receipts, Receipt(holder))
		}
	}
	for _, r := range found.Receipts {
		counts := map[bool]string{true: "which counts", false: "which a later one replaced"}[r.Counts]
		found.Checked = append(found.Checked, fmt.Sprintf("The receipt is from attempt %d of %s, %s.", r.Attempt, r.Agent, counts))
	}
	if !found.Verified {
		return found, ErrVerifiedInPart
	}
	return found, nil
}
