package tournament_test

import (
	"math"
	"reflect"
	"runtime"
	"testing"

	"github.com/armsrace/armsrace/agents/agenttest"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/tournament"
)

const swappingArms = "piecewise([bernoulli(p=[0.9, 0.1]), bernoulli(p=[0.1, 0.9])], "

func TestRegretIsAgainstTheBestArmOfEachStep(t *testing.T) {
	for _, c := range []struct {
		when                 string
		steps                int
		regret, finalOptimal float64
	}{{"every=500)", 1000, 400, 0}, {"at=[500])", 2000, 1200, 0}, {"every=500)", 1030, 400, 0.3}, {"at=[7])", 10, 2.4, 0.7}} {
		score := agenttest.New(t, "fixed(0)", swappingArms+c.when, envs.Length{Steps: c.steps}).Score(t, 3)
		if math.Abs(score.Regret[2]-c.regret) > 1e-9 || score.FinalOptimalShare[2] != c.finalOptimal {
			t.Errorf("%+v: regret %v, final optimal share %v", c, score.Regret[2], score.FinalOptimalShare[2])
		}
	}
}

func TestALongCurveKeepsFewPointsAndEndsAtTheScore(t *testing.T) {
	score := agenttest.New(t, "fixed(0)", swappingArms+"at=[1250])", envs.Length{Steps: 2500}).Score(t, 200)
	curve, last := &score.Curve, tournament.MaxPoints-1
	if len(curve.Points) != tournament.MaxPoints || curve.At(last) != 2500 || math.Abs(curve.Regret(last).Mean-1000) > 1e-9 {
		t.Fatalf("%d points end at step %d with regret %v", len(curve.Points), curve.At(last), curve.Regret(last))
	}
	if curve.OptimalShare(499).Mean != 1 || curve.OptimalShare(500).Mean != 0 || curve.Regret(499).Mean != 0 {
		t.Error("the change is not between points 499 and 500")
	}
	// A reward of 1 in 10 deviates by 0.3.
	if reward := curve.Reward(last); math.Abs(reward.Mean-0.1) > 0.05 || math.Abs(reward.Stderr*math.Sqrt(200)-0.3) > 0.08 {
		t.Errorf("the last reward is %v", reward)
	}
}

func TestEstimateKeepsItsPrecisionFarFromZero(t *testing.T) {
	got := tournament.Estimated([]float64{1e12 + 1, 1e12 + 2, 1e12 + 3})
	if got.Mean != 1e12+2 || math.Abs(got.Stderr-1/math.Sqrt(3)) > 1e-15 {
		t.Errorf("got %v", got)
	}
}

func TestAScorerHoldsOnlyTheCurveThatItHasReachedButGivesAWholeOne(t *testing.T) {
	problem, runs := prepare(t, planOf(1, 1000, "bernoulli(p=[0.75, 0.25])", "random")).Envs[0].Problem, draw.Runs{Count: 1}
	env, truth := problem.Open(draw.Seed{}, runs, envs.Length{Steps: 1000})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	scorer := tournament.NewScorer(env, truth, runs, tournament.Detail{})
	const steps = 7
	for range steps {
		if _, err := scorer.Step([]uint32{1}); err != nil {
			t.Fatal(err)
		}
	}
	runtime.ReadMemStats(&after)
	if taken, whole := after.TotalAlloc-before.TotalAlloc, 1000*uint64(reflect.TypeFor[tournament.Point]().Size()); taken > whole/4 {
		t.Errorf("%d steps took %d bytes, and a whole curve has %d", steps, taken, whole)
	}
	curve := scorer.Score().Curve
	if len(curve.Points) != 1000 {
		t.Fatalf("the curve has %d points", len(curve.Points))
	}
	for i := range steps {
		if want := 0.5 * float64(i+1); curve.At(i) != i+1 || curve.Regret(i).Mean != want {
			t.Errorf("point %d ends at step %d with regret %v, want %v", i, curve.At(i), curve.Regret(i).Mean, want)
		}
	}
}
