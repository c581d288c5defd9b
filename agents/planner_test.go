package agents_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/agents/agenttest"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/tournament"
)

func meanRegret(score *tournament.Score) float64 { return tournament.Estimated(score.Regret).Mean }

// Osband, Russo and Van Roy (2013), table 1, gives the mean of 20 runs of 10,000 steps. Their PSRL
// has 68.8 and 106, and their UCRL2 is 18 and 34 times as high.
func TestBareNamesHaveThePublishedRegretOnRiverSwim(t *testing.T) {
	for env, published := range map[string]float64{"river_swim(horizon=20)": 68.8, "river_swim": 106} {
		regret := func(agent string) float64 {
			return meanRegret(agenttest.New(t, agent, env, envs.Length{Episodes: 500, Steps: 10_000}).Score(t, 64))
		}
		if got := regret("psrl"); math.Abs(got/published-1) > 0.3 {
			t.Errorf("psrl has regret %.1f on %s, and its paper %v", got, env, published)
		}
		for _, agent := range []string{"ucrl2", "ucbvi"} {
			if got := regret(agent); got < 18*published {
				t.Errorf("%s has regret %.1f on %s, which its paper's constants do not allow", agent, got, env)
			}
		}
	}
}

// With H = 1, the worse arm's Q is 14 L / 3N + √(8 / N). It is taken until that is below 1, where the
// better arm's stays.
func TestUCBVIHasThePapersBonus(t *testing.T) {
	const length = 2000
	level, pulls := math.Log(5*2*length/0.05), 1.0
	for 14*level/(3*pulls)+math.Sqrt(8/pulls) >= 1 {
		pulls++
	}
	for _, got := range agenttest.New(t, "ucbvi", "bernoulli(p=[0, 1])", steps(length)).Score(t, 4).Regret {
		if got != pulls {
			t.Errorf("it takes the worse arm %v times, want %v", got, pulls)
		}
	}
}

func TestStoppingUCBVIsInductionEarlyChangesNoChoice(t *testing.T) {
	for _, env := range []string{"frozen_lake", "river_swim(horizon=20)"} {
		for _, agent := range []string{"ucbvi(c=0.1)", "ucbvi(c=0.002)"} {
			match := agenttest.New(t, agent, env, envs.Length{Episodes: 200})
			early := match.Score(t, 2).Regret
			match.Algorithm = agents.WithWholeInduction(match.Algorithm)
			if whole := match.Score(t, 2).Regret; !slices.Equal(early, whole) {
				t.Errorf("%s on %s has regrets %v, and %v with the whole induction", agent, env, early, whole)
			}
		}
	}
}

func TestPublishedPlannersLearnInTheEnd(t *testing.T) {
	for _, agent := range published {
		shares := onModel(t, agent, `mdp(file="coins.csv", horizon=1)`, coins, 30_000).Score(t, 2).FinalOptimalShare
		if slices.Min(shares) < 0.9 {
			t.Errorf("%s ends with optimal shares of %v", agent, shares)
		}
	}
}

// The default budget runs short near episode 260, and the least one soon after the treasure is found.
func TestPlannersKeepASolvedProblemWhenTheirBudgetRunsOut(t *testing.T) {
	for _, agent := range []string{"psrl_tuned", "ucbvi_tuned", "ucbvi_tuned(budget=8)"} {
		curve := agenttest.New(t, agent, "deep_sea(size=8)", envs.Length{Episodes: 1000}).Score(t, 16).Curve
		last := len(curve.Points) - 1
		if lost := curve.Regret(last).Mean - curve.Regret(last/5).Mean; lost > 8 {
			t.Errorf("%s loses %.1f treasures in the last 800 episodes", agent, lost)
		}
	}
}

// A run that keeps to the worse action has a regret of 300.
func TestNoRunOfAPlannerKeepsToAWorseAction(t *testing.T) {
	const (
		head       = "state,action,next,reward,probability,ends\n"
		sureThing  = head + "s,a,z,0.3,1,1\ns,b,z,1,0.6,1\ns,b,z,0,0.4,1"
		noisyMoves = head + "s,a,w,0,0.4,0\ns,a,z,0,0.6,1\ns,b,w,0,0.7,0\ns,b,z,0,0.3,1\nw,a,z,1,1,1\nw,b,z,1,1,1"
	)
	for _, agent := range append([]string{"psrl", "ucbvi_tuned(c=0.01)"}, tuned...) {
		for name, match := range map[string]agenttest.Match{
			"two coins":        onModel(t, agent, `mdp(file="m.csv", horizon=2)`, coins, 1000),
			"a sure thing":     onModel(t, agent, `mdp(file="m.csv", horizon=2)`, sureThing, 1000),
			"noisy moves":      onModel(t, agent, `mdp(file="m.csv", horizon=2)`, noisyMoves, 1000),
			"without episodes": agenttest.New(t, agent, "bernoulli(p=[0.4, 0.7])", steps(1000)),
		} {
			if agent == "psrl" && name == "without episodes" {
				continue // Its paper draws anew only as visits double, which is ten times in such a run.
			}
			if worst := slices.Max(match.Score(t, 200).Regret); worst > 200 {
				t.Errorf("%s, %s: the worst run has regret %.0f", agent, name, worst)
			}
		}
	}
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // The first leaves what pools hold.
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestPlannersKeepNoMoreMemoryThanTheyDeclare(t *testing.T) {
	const runs = 8
	for _, agent := range modelBased {
		for _, env := range []string{bigLake, "garnet(states=100, seed=1)"} {
			length := envs.Length{Episodes: 20, Steps: 4000}
			if agent == "psrl" {
				length = envs.Length{Episodes: 2, Steps: 100}
			}
			var kept agents.Agent
			var declared float64
			match := agenttest.New(t, agent, env, length)
			algorithm := match.Algorithm
			match.Algorithm = func(s agents.Setup) (_ agents.Agent, err error) {
				declared = algorithm.BytesPerRun(s.Info)
				kept, err = algorithm(s)
				return kept, err
			}
			match.Score(t, runs)
			with := liveBytes()
			runtime.KeepAlive(kept)
			kept = nil
			if taken := (with - liveBytes()) / runs; taken > declared {
				t.Errorf("%s on %s keeps %.0f bytes a run, and declares %.0f", agent, env, taken, declared)
			}
		}
	}
}
