package races

import (
	"strings"
	"testing"

	"github.com/armsrace/armsrace/server"
)

func TestModelsThatTogetherPassTheQuotaAreNotBuilt(t *testing.T) {
	entrant := server.Caller{Quota: server.Quota{Memory: 4 << 20}}
	file := func(seeds string) string {
		return "runs: 1\nagents: random\nenvs: garnet(states=64, branching=64, seed=sweep(" + seeds + "))"
	}
	if _, err := prepare(entrant, file("1"), nil); err != nil {
		t.Errorf("one model is refused: %v", err)
	}
	if _, err := prepare(entrant, file("1, 2"), nil); err == nil || !strings.Contains(err.Error(), "limit of 4 MiB") {
		t.Errorf("two models gave %v", err)
	}
}

func TestAnAgentsMemoryCountsTowardTheQuota(t *testing.T) {
	entrant := server.Caller{Quota: server.Quota{Memory: 256 << 20}}
	for pair, fits := range map[string]bool{
		"envs: testbed\nagents: sliding_window_ucb":                     true,
		"envs: testbed\nagents: delayed(ucb, delay=poisson(100))":       true,
		"envs: garnet(1000, 4, 2)\nagents: psrl_tuned":                  true,
		"envs: testbed\nagents: sliding_window_ucb(window=1000000)":     false,
		"envs: testbed\nagents: delayed(ucb, delay=500000)":             false,
		"envs: testbed\nagents: delayed(ucb, batch=500000)":             false,
		"envs: garnet(3000, 20, 2, seed=1)\nagents: [q_learning, psrl]": false,
	} {
		_, err := prepare(entrant, "runs: 128\nsteps: 1000000\n"+pair, nil)
		if fits && err != nil || !fits && (err == nil || !strings.Contains(err.Error(), "bytes of memory")) {
			t.Errorf("%q gave %v", pair, err)
		}
	}
}
