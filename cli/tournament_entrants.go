package cli

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/armsrace/armsrace/client"
	"github.com/armsrace/armsrace/host"
	"github.com/armsrace/armsrace/internal/sheet"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/proto/wire"
	"github.com/armsrace/armsrace/report/display"
	"github.com/armsrace/armsrace/server"
	"github.com/armsrace/armsrace/spec"
)

func (c *tournamentCommand) inviteCommand() *cobra.Command {
	var alias, list string
	var columns []string
	var reissue bool
	cmd := &cobra.Command{
		Use:   "invite ID (NAME | --list FILE)",
		Short: "Make tokens for one entrant, or for a class list",
		Long: `Make tokens for one entrant, or for a class list. They are shown only this once.

A class list is a CSV file with a column called name, or with first name and last name, and optionally
one called alias. The tokens are printed as CSV. Names that were invited before are passed over,
so a list can be run again as it grows.

If tokens are lost or leaked, --reissue gives new ones to the name, or to all on the list but the revoked.
The old ones end. Scores stay, and an attempt that is under way goes on with the new tokens.`,
		Example: `  armsrace tournament invite k3vq7xw2ma "Ada Lovelace"
  armsrace tournament invite k3vq7xw2ma --list class.csv --column email >> tokens.csv
  armsrace tournament invite k3vq7xw2ma --list class.csv --reissue > tokens.csv`,
		Args: cobra.RangeArgs(1, 2),
		RunE: c.connected(func(ctx context.Context, args []string) error {
			switch {
			case list == "" && len(args) == 2:
				return c.inviteOne(ctx, args[0], &pb.Invitee{Name: args[1], Alias: alias}, reissue)
			case list != "" && len(args) == 1 && alias == "":
				return c.inviteClass(ctx, args[0], list, columns, reissue)
			}
			return spec.Errorf("give either a NAME, with an --alias if you like, or --list FILE")
		}),
	}
	cmd.Flags().StringVar(&alias, "alias", "", "the `NAME` to show on the board")
	cmd.Flags().StringVar(&list, "list", "", "invite everyone in a CSV `FILE`")
	cmd.Flags().StringArrayVar(&columns, "column", nil, "the list's `COLUMN` of names; give it again to join several")
	cmd.Flags().BoolVar(&reissue, "reissue", false, "replace the tokens of those who have some")
	return cmd
}

func (c *tournamentCommand) inviteOne(ctx context.Context, id string, invitee *pb.Invitee, reissue bool) error {
	request := &pb.InviteEntrantsRequest{TournamentId: id, Invitees: []*pb.Invitee{invitee}, Reissue: reissue}
	response, err := client.Call(ctx, c.client, c.service.InviteEntrants, request)
	if err != nil {
		return err
	}
	invitation := response.GetInvitations()[0]
	text := "Name:            " + display.Plain(invitation.GetName()) + "\n"
	if invitation.GetAlias() != "" {
		text += "On the board as: " + display.Plain(invitation.GetAlias()) + "\n"
	}
	text += "Ranked token:    " + invitation.GetToken() + "\nRehearsal token: " + invitation.GetRehearsalToken() + "\n"
	return c.show(wire.Message{Message: invitation}, text)
}

func (c *tournamentCommand) inviteClass(ctx context.Context, id, path string, columns []string, reissue bool) error {
	content, err := readInput(path)
	if err != nil {
		return spec.Errorf("cannot read the class list: %w", err)
	}
	list, err := host.ParseClassList(&pb.ReadClassListRequest{Name: path, Content: content, Columns: columns})
	if fault, ok := errors.AsType[server.FieldError](err); ok && fault.Field == "columns" {
		return fmt.Errorf("%w\nA class list needs a header row; --column says which column holds the names", err)
	} else if err != nil {
		return err
	}
	if len(list.GetLeftOut()) > 0 || len(list.GetColumns()) > 1 { // The tokens show the rest of how it was read.
		fmt.Fprintln(os.Stderr, display.Plain(list.GetReading()))
	}
	invitees := list.GetInvitees()
	request := &pb.InviteEntrantsRequest{TournamentId: id, Invitees: invitees, SkipInvited: true, Reissue: reissue}
	response, err := client.Call(ctx, c.client, c.service.InviteEntrants, request)
	if err != nil {
		return err
	}
	if skipped := len(invitees) - len(response.GetInvitations()); skipped > 0 && reissue {
		fmt.Fprintf(os.Stderr, "Passed over %s that had been revoked.\n", words.Counted(skipped, "name"))
	} else if skipped > 0 {
		fmt.Fprintf(os.Stderr, "Passed over %s that had been invited before. If their tokens are lost, add --reissue.\n", words.Counted(skipped, "name"))
	}
	if c.json {
		return display.JSON(c.out, wire.Message{Message: response})
	}
	rows := [][]string{{"name", "alias", "token", "rehearsal_token"}}
	for _, i := range response.GetInvitations() {
		rows = append(rows, []string{sheet.Escape(i.GetName()), sheet.Escape(i.GetAlias()), i.GetToken(), i.GetRehearsalToken()})
	}
	return csv.NewWriter(c.out).WriteAll(rows)
}

func (c *tournamentCommand) revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "revoke ID NAME",
		Short: "End an entrant's tokens",
		Long: `End an entrant's tokens, and forfeit a ranked session that is under way. The entrant stays on the
board and in the gradebook, with any score. Inviting the name again gives new tokens, but no new attempt.

To replace lost or leaked tokens and forfeit nothing, use 'invite --reissue'.`,
		Example: `  armsrace tournament revoke k3vq7xw2ma "Ada Lovelace"`,
		Args:    cobra.ExactArgs(2),
		RunE: c.connected(func(ctx context.Context, args []string) error {
			response, err := client.Call(ctx, c.client, c.service.RevokeEntrant, &pb.RevokeEntrantRequest{TournamentId: args[0], Name: args[1]})
			if err != nil {
				return err
			}
			return c.show(wire.Message{Message: response}, "The tokens of "+display.Plain(args[1])+" are revoked.\n")
		}),
	}
}

func (c *tournamentCommand) retryCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "retry [ID NAME]",
		Short: "Let a ranked token play another attempt, which replaces the last",
		Long: `Let a ranked token play another attempt, which replaces the last as soon as it starts.

An entrant may do this as often as the tournament's file allows, and the operator for anyone.
Without it, running a program again spends nothing. With a rehearsal token, it drops the rehearsal
that is under way.`,
		Example: `  armsrace tournament retry --token RANKED_TOKEN
  armsrace tournament retry k3vq7xw2ma "Ada Lovelace"    # as the operator`,
		Args: cobra.MaximumNArgs(2),
		RunE: c.connected(func(ctx context.Context, args []string) error {
			request := &pb.AllowRetryRequest{TournamentId: argument(args, 0), Name: argument(args, 1)}
			response, err := client.Call(ctx, c.client, c.service.AllowRetry, request)
			if err != nil {
				return err
			}
			text := "The next rehearsal begins afresh.\n"
			if response.GetAttempt() > 0 {
				text = fmt.Sprintf("Attempt %d starts when the ranked token next plays.\n", response.GetAttempt())
			}
			return c.show(wire.Message{Message: response}, text)
		}),
	}
}
