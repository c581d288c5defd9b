package cli

import (
	"fmt"
	"sync/atomic"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/armsrace/armsrace/client"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/report"
	"github.com/armsrace/armsrace/report/display"
)

// raceClient shows a server's races on a terminal.
type raceClient struct {
	client  *client.Client
	service pb.RaceServiceClient
	// flags lead a later command to the same server.
	flags string
}

func connectToRaces(server *serverFlags) (*raceClient, error) {
	connected, err := server.connect()
	if err != nil {
		return nil, err
	}
	c := &raceClient{client: connected, service: pb.NewRaceServiceClient(connected.Conn())}
	if server.config.Address != "" {
		c.flags = " --server " + server.config.Address
	}
	return c, nil
}

// follow waits for a race, and delivers its result as a local run does.
func (c *raceClient) follow(cmd *cobra.Command, id, out string, asJSON bool) error {
	var latest atomic.Pointer[pb.Race]
	erase := display.Progress(cmd.ErrOrStderr(), func() (done, total int64) {
		return int64(latest.Load().GetStepsDone()), int64(latest.Load().GetStepsPlanned())
	})
	race, err := c.client.WatchRace(cmd.Context(), id, latest.Store)
	erase()
	switch {
	case err != nil && (cmd.Context().Err() != nil || status.Code(err) == codes.Unavailable):
		fmt.Fprintf(cmd.ErrOrStderr(), "A race goes on without its client.\n  To come back: armsrace race watch %s%s\n  To stop it:   armsrace race cancel %[1]s%[2]s\n", id, c.flags)
		return err
	case err != nil:
		return err
	case race.GetState() == pb.RaceState_RACE_STATE_CANCELLED:
		return fmt.Errorf("race %s was cancelled", id)
	case race.GetState() == pb.RaceState_RACE_STATE_FAILED:
		return fmt.Errorf("race %s failed: %s", id, display.Plain(race.GetFailure()))
	}
	saved, err := c.client.RaceResult(cmd.Context(), id)
	if err != nil {
		return err
	}
	r, err := report.Load(saved, saved.Size())
	if err != nil {
		return err
	}
	return deliverPlayed(cmd, r, out, asJSON)
}
