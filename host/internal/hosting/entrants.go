package hosting

import (
	"context"
	"errors"
	"math/rand/v2"

	"google.golang.org/grpc/codes"

	"github.com/armsrace/armsrace/host/internal/auth"
	"github.com/armsrace/armsrace/host/internal/store"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/server"
	"github.com/armsrace/armsrace/spec"
)

// InviteEntrants implements TournamentService.
func (h *Host) InviteEntrants(ctx context.Context, request *pb.InviteEntrantsRequest) (_ *pb.InviteEntrantsResponse, err error) {
	defer server.Guard(h.log, &err)
	defer h.Explain(&err)
	t, _, err := h.operate(ctx, request.GetTournamentId())
	if err != nil {
		return nil, err
	}
	if count := len(request.GetInvitees()); count < 1 || count > MaxEntrants {
		return nil, spec.Errorf("there are %d invitees: there must be from 1 to %d", count, MaxEntrants)
	}
	b, err := h.build(ctx, t)
	if err != nil {
		return nil, err
	}
	response := &pb.InviteEntrantsResponse{}
	err = h.change(ctx, t, func(tx *store.Tx) error {
		present, err := tx.Entrants(ctx, t.id)
		if err != nil {
			return err
		}
		invited, err := newRoster(b, present).admit(request)
		if err != nil {
			return err
		}
		if err := b.checkSize(number(invited, len(present))); err != nil {
			return err
		}
		for _, entrant := range invited {
			invitation := &pb.Invitation{Name: entrant.Name, Alias: entrant.Alias, Token: auth.NewToken("ranked"), RehearsalToken: auth.NewToken("rehearsal")}
			entrant.Tournament, response.Invitations = t.id, append(response.Invitations, invitation)
			if err := tx.Invite(ctx, entrant, hashOf(invitation.Token), hashOf(invitation.RehearsalToken)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	_ = h.tokens.refresh(ctx) // The tokens are shown only this once, and the next refresh makes up for it.
	h.log.Info().Str("tournament", t.id).Int("entrants", len(response.Invitations)).Msg("entrants invited")
	return response, nil
}

// number gives newcomers the numbers after those present, and returns how many there are then.
// The order is random: numbers are published, and the order of a class list would undo aliases.
func number(invited []store.Entrant, present int) int {
	for _, i := range rand.Perm(len(invited)) {
		if invited[i].ID == 0 {
			invited[i].Number = present
			present++
		}
	}
	return present
}

// RevokeEntrant implements TournamentService. It works after the close too, when tokens still
// open the board and practice.
func (h *Host) RevokeEntrant(ctx context.Context, request *pb.RevokeEntrantRequest) (_ *pb.RevokeEntrantResponse, err error) {
	defer server.Guard(h.log, &err)
	defer h.Explain(&err)
	t, _, err := h.operate(ctx, request.GetTournamentId())
	if err != nil {
		return nil, err
	}
	entrant, err := h.entrantCalled(ctx, t, request.GetName())
	if err != nil {
		return nil, err
	}
	err = h.revise(ctx, t, func(tx *store.Tx) error {
		sessions, err := tx.EntrantSessions(ctx, entrant.ID)
		if err != nil {
			return err
		}
		if err := forfeitOpen(ctx, tx, sessions, tokenRevoked); err != nil {
			return err
		}
		return tx.Revoke(ctx, entrant.ID)
	})
	if err != nil {
		return nil, err
	}
	h.log.Info().Str("tournament", t.id).Int("entrant", entrant.Number).Msg("entrant revoked")
	ctx = context.WithoutCancel(ctx) // The tokens are gone, so the rest follows even if the operator hangs up.
	if err = h.tokens.refresh(ctx); err == nil && h.config.CancelRaces != nil {
		err = h.config.CancelRaces(ctx, entrant.Caller(true))
	}
	return &pb.RevokeEntrantResponse{}, err
}

// errCleared rolls back a retry that changes nothing. A commit would make everyone's steps wait for
// the disk, as often as an entrant cared to ask.
var errCleared = errors.New("the attempt is cleared already")

// AllowRetry implements TournamentService.
func (h *Host) AllowRetry(ctx context.Context, request *pb.AllowRetryRequest) (_ *pb.AllowRetryResponse, err error) {
	defer server.Guard(h.log, &err)
	defer h.Explain(&err)
	who, err := h.identify(ctx, server.Token(ctx))
	if err != nil {
		return nil, err
	}
	if who.entrant != nil && who.entrant.Rehearsal && namesSelf(request, who.entrant.Entrant) {
		who.tokenState.rehearsal.drop()
		return &pb.AllowRetryResponse{}, nil
	}
	defer h.takeTurn(who)()
	e, entrant, allowed, err := h.retrier(ctx, who, request)
	if err != nil {
		return nil, err
	}
	b, err := h.build(ctx, e)
	if err != nil {
		return nil, err
	}
	next := 0
	err = h.change(ctx, e, func(tx *store.Tx) error {
		if entrant, err = tx.Entrant(ctx, entrant.ID); err != nil {
			return err
		}
		sessions, err := tx.EntrantSessions(ctx, entrant.ID)
		last := lastAttempt(entrant.Number, sessions)
		switch next = last.number + 1; {
		case err != nil:
			return err
		case entrant.Attempts == next:
			return errCleared
		}
		if err := b.checkRetry(last, allowed); err != nil {
			return err
		}
		return tx.SetAttempts(ctx, entrant.ID, next)
	})
	if err != nil && !errors.Is(err, errCleared) {
		return nil, err
	}
	return &pb.AllowRetryResponse{Attempt: uint32(next)}, nil
}

// checkRetry says why no attempt may follow the last, if so many are allowed in all.
func (b *builtTournament) checkRetry(last attempt, allowed int) error {
	switch {
	case last.number >= allowed:
		return server.Refuse(codes.FailedPrecondition, "NO_ATTEMPT_LEFT", "there is no attempt left: the limit is %s",
			words.Counted(allowed, "attempt"))
	case !b.isOver(last):
		return server.Refuse(codes.FailedPrecondition, "STILL_PLAYING", "attempt %d is not over: play it to its end first", last.number)
	}
	return nil
}

func namesSelf(request *pb.AllowRetryRequest, self store.Entrant) bool {
	id, name := request.GetTournamentId(), request.GetName()
	return (id == "" || id == self.Tournament) && (name == "" || fold(name) == fold(self.Name))
}

// retrier finds the entrant who is to retry, and how many attempts the caller may allow in all.
func (h *Host) retrier(ctx context.Context, who identity, request *pb.AllowRetryRequest) (t *hosted, entrant store.Entrant, allowed int, err error) {
	if self := who.entrant; self != nil && namesSelf(request, self.Entrant) {
		if t, _, err = h.find(ctx, self.Tournament); err != nil {
			return nil, entrant, 0, err
		}
		return t, self.Entrant, t.attempts, nil
	}
	if t, _, err = h.operate(ctx, request.GetTournamentId()); err == nil {
		entrant, err = h.entrantCalled(ctx, t, request.GetName())
	}
	return t, entrant, MaxAttempts, err
}

func (h *Host) entrantCalled(ctx context.Context, t *hosted, name string) (store.Entrant, error) {
	entrants, err := h.store.Entrants(ctx, t.id)
	if err != nil {
		return store.Entrant{}, err
	}
	var names []string
	wanted := fold(name)
	for _, entrant := range entrants {
		if fold(entrant.Name) == wanted {
			return entrant, nil
		}
		names = append(names, entrant.Name)
	}
	return store.Entrant{}, server.Refuse(codes.NotFound, "NO_ENTRANT", "no entrant is called %.100q: %s", name, spec.Suggest(name, names))
}
