package tournament_test

import (
	"strings"
	"testing"

	"github.com/armsrace/armsrace/tournament"
)

func TestOnlyAPublishedFormThatWouldTakeHoursIsWarnedOf(t *testing.T) {
	plan := tournament.NewPlan()
	plan.Envs, plan.Agents = []tournament.EnvEntry{{Spec: "taxi"}, {Spec: "river_swim(horizon=20)"}}, []string{"psrl", "psrl_tuned", "q_learning"}
	prepared, err := tournament.Prepare(plan, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := prepared.Warnings(); len(got) != 1 || !strings.Contains(got[0], "on taxi") || !strings.Contains(got[0], "agent psrl_tuned") {
		t.Errorf("it warns of %q", got)
	}
}
