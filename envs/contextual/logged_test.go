package contextual_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/envs/envtest"
)

// confounded gives b mostly to good visitors, whom no column marks. So b's rows have the mean 0.64
// and a's 0.36, though a would pay everyone 0.6, and b 0.4.
func confounded() string {
	rows := func(arm string, propensity float64, wins, of int) string {
		return strings.Repeat(fmt.Sprintf("%s,1,%v\n", arm, propensity), wins) + strings.Repeat(fmt.Sprintf("%s,0,%v\n", arm, propensity), of-wins)
	}
	return "arm,reward,propensity\n" + rows("a", 0.1, 90, 100) + rows("b", 0.9, 630, 900) + rows("a", 0.9, 270, 900) + rows("b", 0.1, 10, 100)
}

func TestLoggedConforms(t *testing.T) {
	envtest.Run(t, fromFile(t, `logged("t.csv")`, confounded()), envtest.Options{})
}

func TestAReplayScoresAndTellsWhatAnArmWouldPayEveryone(t *testing.T) {
	const runs, steps = 200, 1000
	for arm, want := range []float64{0.6, 0.4} {
		env, _ := fromFile(t, `logged("t.csv")`, confounded()).Open(draw.NewSeed(1), draw.Runs{Count: runs}, envs.Length{Steps: steps})
		var scored, told, heard float64
		for range steps {
			step, err := env.Step(slices.Repeat([]uint32{uint32(arm)}, runs))
			if err != nil {
				t.Fatal(err)
			}
			for _, reward := range step.Rewards {
				scored += reward / runs / steps
			}
			for _, reward := range step.Late.Rewards {
				told, heard = told+reward, heard+1
			}
		}
		if math.Abs(scored-want) > 0.01 || math.Abs(told/heard-want) > 0.015 || math.Abs(heard/runs/steps-0.1) > 0.003 {
			t.Errorf("arm %d scored %v, and %v rewards with the mean %v were told", arm, scored, heard, told/heard)
		}
	}
}

func TestEachRunMeetsEveryRowAsOftenAndNoneTwice(t *testing.T) {
	const rows, runs = 22, 4000
	csv := "n,arm,reward,propensity\n"
	for row := range rows {
		csv += fmt.Sprintf("%d,a,1,1\n", row)
	}
	env, _ := fromFile(t, `logged("t.csv", features=["n"])`, csv).Open(draw.NewSeed(1), draw.Runs{Count: runs}, envs.Length{Steps: rows / 2})
	met, counts := map[[2]float64]bool{}, map[float64]float64{}
	for !env.Observe().Done {
		for run := range runs {
			n := env.Observe().Features[2*run+1]
			met[[2]float64{float64(run), n}] = true
			counts[n]++
		}
		if _, err := env.Step(make([]uint32, runs)); err != nil {
			t.Fatal(err)
		}
	}
	if len(met) != runs*rows/2 {
		t.Errorf("%d steps showed a row again", runs*rows/2-len(met))
	}
	for n, count := range counts {
		if math.Abs(count/runs-0.5) > 0.035 {
			t.Errorf("the row with %v was in %v of %d runs", n, count, runs)
		}
	}
}

func TestALogSaysHowManyStepsItSupportsAndRefusesMore(t *testing.T) {
	problem := fromFile(t, `logged("t.csv")`, confounded())
	d, err := problem.Describe(envs.Length{})
	if err != nil || d.Info.Steps != 1000 || len(d.Caveats) > 1 || !strings.Contains(d.Readings[0], "up to 1,000 steps, of which an agent hears the reward of 1 in 10.") {
		t.Errorf("got %+v, %v", d, err)
	}
	if _, err := problem.Describe(envs.Length{Steps: 1001}); err == nil || !strings.Contains(err.Error(), "supports at most 1,000 steps") {
		t.Errorf("got %v", err)
	}
}

func TestOneHeavyClickLeavesAReplayWithNoWinner(t *testing.T) {
	d, err := fromFile(t, `logged("t.csv")`, confounded()+"b,1,0.000001\n").Describe(envs.Length{})
	if err != nil || !strings.HasPrefix(d.Caveats[0], envs.UnanswerableLog) || !strings.Contains(d.Caveats[0], `"b", has 1.0 effective rows`) {
		t.Errorf("got %q, %v", d.Caveats, err)
	}
}

func TestALogWithOtherTitlesIsToldHowToNameItsColumns(t *testing.T) {
	_, err := tryFile(`logged("t.csv")`, "offer,bought,propensity\na,1,0.5\n")
	if err == nil || !strings.Contains(err.Error(), "as in logged('t.csv', arm='...', reward='...')") {
		t.Errorf("got %v", err)
	}
}
