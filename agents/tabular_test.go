package agents_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/agents/agenttest"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

var (
	modelFree  = []string{"q_learning", "sarsa", "expected_sarsa", "double_q", "dyna_q"}
	published  = []string{"psrl", "ucbvi", "ucrl2"}
	tuned      = []string{"psrl_tuned", "ucbvi_tuned", "ucrl2_tuned"}
	modelBased = slices.Concat(published, tuned)
	learners   = slices.Concat(modelFree, modelBased)
)

// usual is a problem's default length.
var usual envs.Length

func TestMDPAgentsKeepTheContract(t *testing.T) {
	variants := []string{
		"q_learning(alpha=0.5, decay=0.99)", "sarsa(temperature=0.3)", "expected_sarsa(temperature=0.3)",
		"psrl(prior=2, budget=1)", "ucbvi(budget=1)", "ucrl2(c=0.01, budget=1)", "ucbvi(c=0.01)", "psrl(prior=1e-6)",
		"psrl_tuned(prior=2, budget=1)", "ucbvi_tuned(budget=1)", `dyna_q(model="all")`,
	}
	for _, agent := range slices.Concat(learners, variants) {
		for _, env := range []string{"frozen_lake(horizon=9)", "taxi(horizon=12)", "garnet(states=5)", "deep_sea(3)", "bernoulli(arms=3)"} {
			if strings.HasPrefix(env, "taxi") && strings.HasPrefix(agent+"(", "psrl(") {
				continue // Its draws take seconds there.
			}
			t.Run(agent+" on "+env, func(t *testing.T) {
				agenttest.Run(t, agenttest.New(t, agent, env, envs.Length{Steps: 60, Episodes: 8}))
			})
		}
	}
	for _, agent := range []string{"delayed(sarsa, poisson(2))", "delayed(dyna_q, 3)", "delayed(psrl, poisson(2), 4)"} {
		t.Run(agent, func(t *testing.T) { agenttest.Run(t, agenttest.New(t, agent, "bernoulli(arms=3)", steps(60))) })
	}
}

const bigLake = `frozen_lake(map="8x8")`

// slow holds the episodes that an algorithm needs where the default is too few.
var slow = map[[2]string]int{
	{"q_learning", bigLake}: 2000, {"sarsa", bigLake}: 2000, {"expected_sarsa", bigLake}: 2000,
	{"double_q", "frozen_lake"}: 5000, {"double_q", bigLake}: 10_000, {"double_q", "deep_sea"}: 3000, {"ucrl2_tuned", "deep_sea"}: 5000,
}

func TestDefaultsLearnTheCatalogue(t *testing.T) {
	runsOf := map[string]int{
		"frozen_lake": 8, bigLake: 4, "cliff_walking": 4, "taxi": 1, "grid_4x3": 8, "deep_sea": 8,
		"river_swim(horizon=20)": 16, "river_swim": 32, "gridworld": 32, "forest": 32, "garnet": 32,
	}
	for env, runs := range runsOf {
		t.Run(env, func(t *testing.T) {
			if testing.Short() && runs < 32 {
				t.Skip("the episodic problems take seconds")
			}
			for _, agent := range slices.Concat(modelFree[:4], []string{`dyna_q(model="all")`}, tuned) {
				regret := func(of string) float64 {
					length := envs.Length{Episodes: slow[[2]string{agent, env}]}
					return tournament.Estimated(agenttest.New(t, of, env, length).Score(t, runs).Regret).Mean
				}
				if own, random := regret(agent), regret("random"); own > 0.75*random {
					t.Errorf("%s has regret %.0f, and random %.0f", agent, own, random)
				}
			}
		})
	}
}

func TestWithoutOptimismEpsilonGreedyMissesTheDeepSeasTreasure(t *testing.T) {
	if earned := tournament.Estimated(agenttest.New(t, "q_learning(q0=0)", "deep_sea", usual).Score(t, 32).MeanReward); earned.Mean > 0.005 {
		t.Errorf("it earns %+v a step, of a possible 0.099", earned)
	}
}

func TestSarsaEarnsMoreThanQLearningOnTheCliff(t *testing.T) {
	for _, settings := range []string{"(epsilon=0.1)", "(epsilon=0.1, alpha=0.5, gamma=1, q0=0)"} {
		score := func(agent string) *tournament.Score {
			return agenttest.New(t, agent+settings, "cliff_walking", usual).Score(t, 32)
		}
		sarsa, q := score("sarsa"), score("q_learning")
		// Sutton and Barto's example 6.6 settles near −25 an episode for SARSA and −50 for Q-learning.
		late := func(s *tournament.Score) (mean float64) {
			for episode := 300; episode < 500; episode++ {
				mean += s.Curve.Reward(episode).Mean / 200
			}
			return mean
		}
		if late(sarsa) < -32 || math.Abs(late(q)+50) > 6 || tournament.Estimated(sarsa.Regret).Mean > tournament.Estimated(q.Regret).Mean {
			t.Errorf("with %s an episode earns SARSA %.1f and Q-learning %.1f", settings, late(sarsa), late(q))
		}
	}
}

// withFile builds a spec in which every file has this content.
func withFile[T any](t *testing.T, catalog *spec.Catalog[T], text, content string) T {
	t.Helper()
	built, err := catalog.Build(text, func(string) ([]byte, error) { return []byte(content), nil })
	if err != nil {
		t.Fatal(err)
	}
	return built.Value
}

func onModel(t *testing.T, agent, env, transitions string, episodes int) agenttest.Match {
	match := agenttest.New(t, agent, "taxi", envs.Length{Episodes: episodes})
	match.Problem = withFile(t, envs.Catalog, env, transitions)
	return match
}

// With one step left it is best to cash in, and before that to wait.
func TestPlannersCountTheStepsLeft(t *testing.T) {
	const model = "start: {a: 1}\nterminal: [z]\ntransitions:\n" +
		"- {state: a, action: wait, next: a, reward: 0.2, probability: 1}\n- {state: a, action: cash, next: z, reward: 1, probability: 1}"
	for _, agent := range []string{"psrl_tuned", "ucbvi_tuned", "ucrl2_tuned(c=0.02)", "psrl(prior=0.01)", "ucbvi(c=0.002)", "ucrl2(c=0.005)"} {
		if share := onModel(t, agent, `mdp(file="m.yaml", horizon=4)`, model, 200).Score(t, 8).FinalOptimalShare; slices.Min(share) < 0.97 {
			t.Errorf("%s ends with optimal shares of %v", agent, share)
		}
	}
}

const coins = "state,action,next,reward,probability,ends\ns,a,z,1,0.4,1\ns,a,z,0,0.6,1\ns,b,z,1,0.7,1\ns,b,z,0,0.3,1"

// Sutton and Barto's example 6.7: many actions that lose 0.1 on average look good if one takes their maximum.
func TestDoubleQIsNotFooledByLuckyActions(t *testing.T) {
	model := "start: {a: 1}\nterminal: [z]\ntransitions:\n"
	for action := range 10 {
		row := "- {state: %s, action: x%d, next: %s, reward: %v, probability: %v}\n"
		model += fmt.Sprintf(row, "a", action, []string{"b", "z"}[action%2], 0, 1) +
			fmt.Sprintf(row, "b", action, "z", 0.9, 0.5) + fmt.Sprintf(row, "b", action, "z", -1.1, 0.5)
	}
	regret := func(agent string) float64 {
		return tournament.Estimated(onModel(t, agent+"(alpha=0.1, gamma=1, q0=0)", `mdp(file="m.yaml")`, model, 200).Score(t, 200).Regret).Mean
	}
	if double, single := regret("double_q"), regret("q_learning"); double > single/2 {
		t.Errorf("double Q has regret %.1f, and Q-learning %.1f", double, single)
	}
}

func TestOnABanditQLearningIsEpsilonGreedy(t *testing.T) {
	want := agenttest.New(t, "epsilon_greedy(alpha=0.1)", "testbed", steps(200))
	got := agenttest.New(t, "q_learning(alpha=0.1)", "testbed", steps(200))
	got.Label = want.Label
	if !slices.Equal(got.Score(t, 20).Regret, want.Score(t, 20).Regret) {
		t.Error("their regrets differ")
	}
}

func TestMDPAgentsFavourNoActionAtFirst(t *testing.T) {
	for _, agent := range learners {
		for action, share := range agenttest.New(t, agent, "gridworld", steps(1)).Score(t, 4000).ActionShares() {
			if math.Abs(share-0.25) > 4.5*0.0069 {
				t.Errorf("%s takes action %d in %.3f of runs", agent, action, share)
			}
		}
	}
}

func TestTablesThatAreTooLargeAreRefusedBeforeTheyAreMade(t *testing.T) {
	info := envs.Info{States: 1_000_000, Actions: 100, Length: steps(1_000_000), Bounds: &envs.Bounds{High: 1}}
	small := info
	small.States = 300
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, agent := range learners {
		algorithm := withFile(t, agents.Catalog, agent, "")
		err := tournament.CheckFit(agent, algorithm, "huge", info)
		if err == nil || !strings.Contains(err.Error(), "MiB a run") || !strings.HasSuffix(err.Error(), ": random") {
			t.Errorf("%s: %v", agent, err)
		}
		if _, err := algorithm(agents.Setup{Info: small, Runs: draw.Runs{Count: 60_000}}); err == nil || !strings.Contains(err.Error(), "play at most") {
			t.Errorf("%s in a large batch: %v", agent, err)
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 8<<20 {
		t.Errorf("refusing took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestPlannersRefuseUnboundedRewards(t *testing.T) {
	for _, agent := range modelBased {
		err := tournament.CheckFit(agent, withFile(t, agents.Catalog, agent, ""), "testbed", envs.Info{States: 1, Actions: 3, Length: steps(9)})
		if err == nil || !strings.Contains(err.Error(), "bounded rewards") || !strings.Contains(err.Error(), "q_learning") {
			t.Errorf("%s: %v", agent, err)
		}
	}
}

func following(t *testing.T, policy string) agenttest.Match {
	match := agenttest.New(t, "random", "forest", steps(500))
	match.Algorithm = withFile(t, agents.Catalog, `policy(file="p.yaml")`, policy)
	return match
}

func TestAPolicyEarnsWhatItsChainSays(t *testing.T) {
	// Cutting a quarter of the young forests and all older ones: state 1 is met 0.675 times as often as state 0.
	match := following(t, "0: {wait: 3/4, cut: 1/4}\n1: cut")
	agenttest.Run(t, match)
	if got, want := tournament.Estimated(match.Score(t, 400).MeanReward).Mean, 0.675/1.675; math.Abs(got-want) > 0.003 {
		t.Errorf("it earns %.4f a step, and should earn %.4f", got, want)
	}
}

func TestAPolicyThatReachesAStateItLeftOutIsAnError(t *testing.T) {
	match, runs := following(t, "0: wait\n1: wait"), draw.Runs{Count: 4}
	env, _ := match.Problem.Open(draw.NewSeed(1), runs, match.Length)
	agent, err := match.Algorithm(agents.Setup{Info: env.Info(), Runs: runs, Key: draw.NewSeed(1).AgentKey("")})
	if err != nil {
		t.Fatal(err)
	}
	err = tournament.Play(t.Context(), env, agent, runs.Count)
	if _, isBadInput := errors.AsType[*spec.Error](err); !isBadInput || !strings.Contains(err.Error(), `state "2"`) {
		t.Errorf("got %v", err)
	}
}

// On a bandit the spare state is as large as the table.
func TestTemporalDifferencesDeclareTheMemoryOfTheirTables(t *testing.T) {
	const runs, slack = 8, 1.05
	info := envs.Info{States: 1, Actions: 50_000, Length: steps(1000), Bounds: &envs.Bounds{High: 1}}
	for _, agent := range modelFree {
		built, err := agents.Catalog.Build(agent, nil)
		if err != nil {
			t.Fatal(err)
		}
		before := liveBytes()
		kept, err := built.Value(agents.Setup{Info: info, Runs: draw.Runs{Count: runs}, Key: draw.NewSeed(1).AgentKey("")})
		taken := (liveBytes() - before) / runs
		runtime.KeepAlive(kept)
		if declared := built.Value.BytesPerRun(info); err != nil || taken > slack*declared {
			t.Errorf("%s keeps %.0f bytes a run, and declares %.0f: %v", agent, taken, declared, err)
		}
	}
}
