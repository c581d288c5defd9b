package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/host/internal/store"
	"github.com/armsrace/armsrace/spec"
)

// ErrOtherNumbers refuses a worker whose results would differ from its servers'.
var ErrOtherNumbers = errors.New("this worker would give other numbers than the server")

// matchEngines has a server announce its fingerprint, and a worker check its own against those. It
// is a courtesy: shards wait in a queue that bears their fingerprint, so no other can take them.
func (q *Queue) matchEngines(ctx context.Context) error {
	if q.config.Server {
		return q.store.AnnounceEngine(ctx, store.Engine{Fingerprint: q.config.Engine, Registered: registered()}, time.Now())
	}
	served, err := q.store.Engines(ctx, q.config.Takeover)
	if len(served) == 0 || slices.ContainsFunc(served, func(e store.Engine) bool { return e.Fingerprint == q.config.Engine }) {
		return err
	}
	return fmt.Errorf("%w: %sits fingerprint is %s, and the server's is %s. Run the same program as the server, on the same architecture",
		ErrOtherNumbers, describeDifference(registered(), served[0].Registered), q.config.Engine, served[0].Fingerprint)
}

// registered names all that this program can build from a spec.
func registered() []string {
	return slices.Concat(names("agent", agents.Catalog), names("environment", envs.Catalog),
		names("drift", envs.Drifts()), names("distribution", draw.Catalog))
}

func names[T any](kind string, catalog *spec.Catalog[T]) (found []string) {
	for _, entry := range catalog.Entries() {
		found = append(found, "the "+kind+" "+entry.Name)
	}
	return found
}

// describeDifference says what only one of a worker and its server has registered.
func describeDifference(worker, server []string) (text string) {
	if lacked := without(server, worker); len(lacked) > 0 {
		text += "it lacks " + strings.Join(lacked, " and ") + "; "
	}
	if extra := without(worker, server); len(extra) > 0 {
		text += "the server lacks " + strings.Join(extra, " and ") + "; "
	}
	return text
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(some, name) })
}
