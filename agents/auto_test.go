package agents_test

import (
	"math"
	"slices"
	"testing"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/agents/agenttest"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
)

func TestAutoLosesLessThanTheAgentThatSuitsEachProblem(t *testing.T) {
	for _, c := range []struct {
		env, rival string
		steps      int
	}{
		{"bernoulli(arms=10)", "thompson", 1000},
		{"testbed", "moss", 1000},
		{"bernoulli(arms=5, drift=switching(rate=0.005))", "discounted_kl_ucb", 2000},
		{"testbed(drift=random_walk(sd=0.04))", "glr_kl_ucb_tuned", 2000},
		{"bandit([t(2.5), t(2.5, loc=0.5), t(2.5, loc=1)])", "thompson", 2000},
		{"bandit([beta(20, 20), beta(22, 20), beta(24, 20)])", "moss", 1000},
	} {
		if got, rival := regretOf(t, "auto", c.env, c.steps, 128).Mean, regretOf(t, c.rival, c.env, c.steps, 128).Mean; got > 0.9*rival {
			t.Errorf("on %s auto has regret %.1f, and %s %.1f", c.env, got, c.rival, rival)
		}
	}
}

func TestAutoFindsAPoorArmThatBecomesTheBestLate(t *testing.T) {
	const env = "piecewise([bernoulli([0.1, 0.4, 0.6]), bernoulli([0.9, 0.4, 0.6])], at=[6000])"
	if got := regretOf(t, "auto", env, 10_000, 32).Mean; got > 400 {
		t.Errorf("the regret is %.0f, and never finding it costs 1,200", got)
	}
}

func TestAutoSpreadsItsPullsWhileItWaitsForRewards(t *testing.T) {
	for _, env := range []string{"bernoulli(arms=10)", "testbed"} {
		for _, wait := range []string{"delay=50)", "batch=100)"} {
			if got, rival := regretOf(t, "delayed(auto, "+wait, env, 1000, 128).Mean, regretOf(t, "delayed(thompson, "+wait, env, 1000, 128).Mean; got > rival {
				t.Errorf("on %s with (%s auto has regret %.1f, and thompson %.1f", env, wait, got, rival)
			}
		}
	}
}

func TestAutoTriesEachArmAboutOnceWhereThereIsNoNoise(t *testing.T) {
	const env = "bandit([constant(-7), constant(-5), constant(-4), constant(-6)])"
	if got := regretOf(t, "auto", env, 200, 32).Mean; got > 2*(3+1+2) {
		t.Errorf("the regret is %.1f", got)
	}
}

func TestAutoMakesTheSameChoicesInAnyUnitAndOffset(t *testing.T) {
	for _, envs := range [][]string{
		{"testbed", "testbed(mean=1e6, spread=1000, sd=1000)", "testbed(mean=-1e-30, spread=1e-30, sd=1e-30)"},
		{"bernoulli(arms=5)", "bernoulli(arms=5, lose=-3, win=40)"},
	} {
		want := agenttest.New(t, "auto", envs[0], steps(300)).Score(t, 32).ActionShares()
		for _, env := range envs[1:] {
			if got := agenttest.New(t, "auto", env, steps(300)).Score(t, 32).ActionShares(); !slices.Equal(got, want) {
				t.Errorf("the arms' shares are %v on %s, and %v on %s", got, env, want, envs[0])
			}
		}
	}
}

func startAuto(t *testing.T, info envs.Info) agents.Agent {
	t.Helper()
	agent, err := agents.Auto()(agents.Setup{Info: info, Runs: draw.Runs{Count: 1}, Key: draw.NewSeed(1).AgentKey("auto")})
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

func TestAutoNeedsNoMoreMemoryAsItPlays(t *testing.T) {
	for _, features := range [][]float64{nil, {1, 2}} {
		agent := startAuto(t, envs.Info{Actions: 100, States: 1, Features: len(features), Length: envs.Length{Steps: 10_000}})
		now, feedback := &envs.Observation{Features: features}, &agents.Feedback{Actions: make([]uint32, 1), Rewards: make([]float64, 1), Features: features}
		if allocations := testing.AllocsPerRun(1, func() {
			for step := range 500 {
				agent.Act(now, feedback.Actions)
				feedback.Rewards[0] = math.Sin(float64(step * step))
				agent.Learn(feedback)
			}
		}); allocations > 0 {
			t.Errorf("500 steps with the features %v allocate %v times", features, allocations)
		}
	}
}

func TestAutoUsesFeatures(t *testing.T) {
	for _, env := range []string{
		"linear(arms=4, features=3, sd=0.1)", "logistic_bandit(arms=6, features=4, shared=true)",
		"linear(arms=3, features=3, drift=random_walk(sd=0.05))",
	} {
		t.Run(env, func(t *testing.T) {
			agenttest.Run(t, agenttest.New(t, "delayed(auto, poisson(2))", env, steps(40)))
			if got, rival := regretOf(t, "auto", env, 1000, 32).Mean, regretOf(t, "lin_ucb", env, 1000, 32).Mean; got > rival {
				t.Errorf("auto has regret %.1f, and lin_ucb %.1f", got, rival)
			}
		})
	}
}

func TestAutoAnswersWithItsHighestEstimate(t *testing.T) {
	for _, bestArm := range []bool{false, true} {
		info := envs.Info{Actions: 2, States: 1, Bounds: unitBounds, Length: envs.Length{Steps: 1}, BestArm: bestArm}
		agent, actions, want := startAuto(t, info), make([]uint32, 1), uint32(1)
		for i := range 100 {
			agent.Learn(&agents.Feedback{Actions: []uint32{0}, Rewards: []float64{float64(min(i%2+i/98, 1))}})
		}
		if bestArm {
			want = 0 // The other arm is unknown, and expected to be a little worse.
		}
		shown := agents.BeliefsOf(agent, 0)[agents.Probability]
		if agent.Act(&envs.Observation{}, actions); actions[0] != want || shown[want] != 1 {
			t.Errorf("with BestArm %v it takes arm %d, after showing the chances %v", bestArm, actions[0], shown)
		}
	}
}

// Beliefs works out the index of every arm, where Act lets one untried arm stand for all.
func TestAutoTakesAHighestIndexAmongManyArmsAndAnyUntriedOne(t *testing.T) {
	const arms, steps = 200, 150
	agent, actions := startAuto(t, envs.Info{Actions: arms, States: 1, Bounds: unitBounds, Length: envs.Length{Steps: 5000}}), make([]uint32, 1)
	var taken []uint32
	for step := range steps {
		shown := agents.BeliefsOf(agent, 0)[agents.Probability]
		if agent.Act(&envs.Observation{}, actions); shown[actions[0]] == 0 {
			t.Fatalf("at step %d it takes arm %d, which had no chance", step, actions[0])
		}
		taken = append(taken, actions[0])
		agent.Learn(&agents.Feedback{Actions: actions, Rewards: []float64{float64(step % 3 / 2)}})
	}
	if slices.Max(taken[1:]) < arms*3/4 || slices.Min(taken[1:]) > arms/4 {
		t.Errorf("its choices among the untried arms are not spread: %v", taken)
	}
}
