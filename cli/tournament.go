package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/armsrace/armsrace/client"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/proto/wire"
	"github.com/armsrace/armsrace/report/display"
)

func init() { register(newTournamentCommand) }

// tournamentCommand is what the subcommands of `tournament` share.
type tournamentCommand struct {
	server *serverFlags
	json   bool

	// These are set once a subcommand runs.
	out     io.Writer
	client  *client.Client
	service pb.TournamentServiceClient
}

func newTournamentCommand() *cobra.Command {
	c := &tournamentCommand{}
	cmd := &cobra.Command{
		Use:   "tournament",
		Short: "Host a tournament on a server, follow it, and check its result",
		Long: `Host a tournament on a server, follow it, and check its result.

The operator's token is in operator.token, in the server's --data folder. An entrant's token serves
for standings, retry, list, verify and export.`,
		Example: `  export ARMSRACE_TOKEN=$(cat armsrace-data/operator.token)         # in bash or zsh
  $env:ARMSRACE_TOKEN = Get-Content armsrace-data/operator.token    # in PowerShell
  armsrace tournament create course.yaml
  armsrace tournament invite ID --list class.csv > tokens.csv
  armsrace tournament standings ID
  armsrace tournament close ID
  armsrace tournament export ID --out results`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	c.server = addServerFlags(cmd.PersistentFlags())
	cmd.PersistentFlags().BoolVar(&c.json, "json", false, "print JSON")
	cmd.AddCommand(refusingEnvCommands(c.createCommand()), c.inviteCommand(), c.revokeCommand(), c.retryCommand(), c.standingsCommand(),
		c.extendCommand(), c.closeCommand(), c.verifyCommand(), c.exportCommand(), c.listCommand())
	return cmd
}

// connected makes a subcommand's RunE. The connection is made by the first call, if there is one.
func (c *tournamentCommand) connected(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		if c.client, err = c.server.connect(); err != nil {
			return err
		}
		defer c.client.Close()
		c.out, c.service = cmd.OutOrStdout(), pb.NewTournamentServiceClient(c.client.Conn())
		return run(cmd.Context(), args)
	}
}

func (c *tournamentCommand) show(value any, text string) error {
	return show(c.out, c.json, value, text)
}

// show prints the value if JSON was asked for, and else the text.
func show(out io.Writer, asJSON bool, value any, text string) error {
	if asJSON {
		return display.JSON(out, value)
	}
	return display.Print(out, text)
}

// argument returns an optional argument, or "".
func argument(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

func (c *tournamentCommand) createCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "create FILE",
		Short: "Create a tournament from a file, with its agents as the house agents",
		Long: `Create a tournament from a file, with its agents as the house agents.

The server draws a secret seed in place of the file's, and prints a commitment to it and to the file.
Give that to the entrants. The file may have these keys besides those of 'armsrace run':

  hosting:
    attempts: 1
    total_budget: 1h
    step_budget: 5m    # none by default
    deadline: 2030-06-01 17:00 +02:00
    aliases: true    # make up the names on the board
    public: true     # let anyone with the ID see the board`,
		Example: "  armsrace tournament create course.yaml",
		Args:    cobra.ExactArgs(1),
		RunE:    c.connected(c.create),
	}
}

func (c *tournamentCommand) create(ctx context.Context, args []string) error {
	source, err := loadPlan(args[0])
	if err != nil {
		return err
	}
	// The commitment is to the file as the organiser wrote it, comments and all.
	file := source.Text
	if !utf8.Valid(file) {
		if file, err = source.Plan.File(); err != nil {
			return err
		}
	}
	t, err := c.client.CreateTournament(ctx, file, func(name string) ([]byte, error) { return readInput(source.Path(name)) })
	if err != nil {
		return err
	}
	return c.show(wire.Message{Message: t}, describeTournament(t)+"\nNext: armsrace tournament invite "+t.GetId()+" NAME\n")
}

func (c *tournamentCommand) closeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "close ID",
		Short:   "Close a tournament: complete unfinished attempts at random, and reveal the seed",
		Example: "  armsrace tournament close k3vq7xw2ma",
		Args:    cobra.ExactArgs(1),
		RunE: c.connected(func(ctx context.Context, args []string) error {
			response, err := client.Call(ctx, c.client, c.service.CloseTournament, &pb.CloseTournamentRequest{TournamentId: args[0]})
			if err != nil {
				return err
			}
			return c.show(wire.Message{Message: response.GetTournament()}, describeTournament(response.GetTournament()))
		}),
	}
}

func (c *tournamentCommand) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the server's tournaments",
		Example: "  armsrace tournament list --json",
		Args:    cobra.NoArgs,
		RunE: c.connected(func(ctx context.Context, _ []string) error {
			response, err := client.Call(ctx, c.client, c.service.ListTournaments, &pb.ListTournamentsRequest{})
			if err != nil {
				return err
			}
			table := &display.Table{Header: []string{"id", "name", "created", "state"}, Left: []int{0, 1, 2, 3}}
			for _, t := range response.GetTournaments() {
				table.Add(t.GetId(), t.GetName(), localTime(t.GetCreatedAt()), tournamentState(t))
			}
			return c.show(wire.Message{Message: response}, table.String())
		}),
	}
}

func describeTournament(t *pb.Tournament) string {
	seconds := func(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
	text := fmt.Sprintf("Tournament %s: %s\n", display.Plain(strings.TrimSpace(t.GetId()+" "+t.GetName())), tournamentState(t))
	text += "Rules:      " + words.Counted(int(t.GetAttempts()), "attempt")
	if t.GetStepBudgetSeconds() > 0 {
		text += fmt.Sprintf(", %v a step", seconds(t.GetStepBudgetSeconds()))
	}
	text += fmt.Sprintf(", %v in all\n", seconds(t.GetTotalBudgetSeconds()))
	if t.GetSecondsPerStep() > 0 {
		text += "Pace:       " + describePace(seconds(t.GetSecondsPerStep())) + "\n"
	}
	for _, e := range t.GetDeadlineExtensions() {
		text += fmt.Sprintf("Extended:   from %s to %s, on %s\n", localTime(e.GetFrom()), localTime(e.GetTo()), localTime(e.GetAt()))
	}
	text += "Commitment: " + display.Plain(t.GetSeedCommitment()) + "\n"
	if t.GetClosed() {
		text += "Seed:       " + display.Plain(t.GetSeed()) + "\n"
	}
	if failure := t.GetHouseFailure(); failure != "" {
		text += "House:      failed, and will be tried again: " + display.Plain(failure) + "\n"
	}
	return text
}

func describePace(perStep time.Duration) string {
	const internetRoundTrip = 100 * time.Millisecond
	text := fmt.Sprintf("a step may take %v on average, the network's round trip included", perStep.Round(10*time.Microsecond))
	if perStep < internetRoundTrip {
		text += ".\n            That is too little for entrants far away: a round trip over the internet can take " + internetRoundTrip.String()
	}
	return text
}

func tournamentState(t *pb.Tournament) string {
	switch {
	case t.GetClosed():
		return "closed " + localTime(t.GetClosedAt())
	case t.GetDeadline() != nil:
		return "open until " + localTime(t.GetDeadline())
	}
	return "open"
}

func localTime(t *timestamppb.Timestamp) string {
	return t.AsTime().Local().Format("2006-01-02 15:04 MST")
}
