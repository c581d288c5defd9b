package jobs

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/report"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

// jobFormat is raised by a change to jobs, or to any number, that the fingerprint's play misses.
const jobFormat = 2

// Fingerprint tells apart programs that would give other numbers. It hashes the scores of a little
// seeded play by every agent and on every environment, drift and distribution, with their defaults.
// The architecture is part of it, since rounding may differ there in a case that this play misses.
var Fingerprint = sync.OnceValue(fingerprint)

func fingerprint() string {
	sum := sha256.New()
	fmt.Fprintln(sum, jobFormat, pinnedCuts())
	for env, agent := range probes(sum) {
		probe(sum, env, agent)
	}
	return fmt.Sprintf("%s-%.6x", runtime.GOARCH, sum.Sum(nil))
}

// probes pairs each environment with one agent, and each agent with one environment of each kind.
func probes(defaults hash.Hash) iter.Seq2[string, string] {
	environments := slices.Concat(
		samples(defaults, envs.Catalog, "%s"),
		samples(defaults, envs.Drifts(), "testbed(drift=%s)"),
		samples(defaults, draw.Catalog, "bandit(arms=[%s, norm])"),
		[]string{`empirical(file="log.csv", arm="arm", reward="reward")`, "piecewise(phases=[testbed, testbed], every=7)", "bernoulli(arms=3)",
			`grid("S.#/..G", slip=0.1, horizon=10)`, "random_means(gamma(2), poisson(1))", "delayed(testbed, delay=poisson(2))",
			`classification("log.csv", label="arm")`, `logged("log.csv", features=["x"])`})
	players := append(samples(defaults, agents.Catalog, "%s"), "delayed(ucb, delay=poisson(2))", "most_played(ucb)")
	return func(yield func(env, agent string) bool) {
		for _, env := range environments {
			if !yield(env, "random") {
				return
			}
		}
		for _, agent := range players {
			for _, env := range []string{"testbed(arms=3)", "bernoulli(arms=3)", "river_swim", "deep_sea(size=2)", "logistic_bandit(3, 2)", "logistic_bandit(3, 2, shared=true)"} {
				if !yield(env, agent) {
					return
				}
			}
		}
	}
}

// sampleValues stand in for required parameters. A horizon keeps a model quick to solve.
var sampleValues = map[spec.Type]string{spec.TypeNumber: "0.5", spec.TypeInteger: "2"}

var sampleLog = []byte("arm,reward,propensity,x\n" + strings.Repeat("a,1,0.5,0.1\na,2,0.5,0.7\nb,0,0.5,0.4\nb,4,0.5,0.9\n", 30))

// samples hashes a catalogue's defaults, and returns a spec for each entry, set in a pattern.
func samples[T any](sum hash.Hash, catalog *spec.Catalog[T], pattern string) (specs []string) {
	for _, entry := range catalog.Entries() {
		fmt.Fprintln(sum, entry.Signature())
		var args []string
		for _, p := range entry.Params {
			if p.Name == "horizon" {
				args = append(args, "horizon=10")
			} else if p.DefaultText == "" && !p.IsOptional {
				args = append(args, p.Name+"="+sampleValues[p.Type])
			}
		}
		specs = append(specs, fmt.Sprintf(pattern, entry.Name+"("+strings.Join(args, ", ")+")"))
	}
	return specs
}

// probe hashes a few short runs, if the specs are valid and the agent fits.
func probe(sum hash.Hash, env, agent string) {
	files := func(string) ([]byte, error) { return sampleLog, nil }
	plan := tournament.Plan{Runs: 4, Episodes: 2, Envs: []tournament.EnvEntry{{Spec: env}}}
	t, err := tournament.Prepare(plan, files)
	if err != nil { // It may be counted in steps.
		plan.Steps, plan.Episodes = 50, 0
		t, err = tournament.Prepare(plan, files)
	}
	built, misfit := agents.Catalog.Build(agent, nil)
	if err != nil || misfit != nil {
		return
	}
	t.Agents = []tournament.Entrant{{Label: agent, Algorithm: built.Value}}
	score, err := t.PlayShard(context.Background(), tournament.Shard{Runs: draw.Runs{Count: plan.Runs}, Chunk: plan.Runs, Detail: report.Detail})
	if err != nil {
		return
	}
	for _, numbers := range []any{score.Regret, score.MeanReward, score.FinalOptimalShare, score.Pulls, score.Curve.Points, score.Curve.Pulls} {
		_ = binary.Write(sum, binary.LittleEndian, numbers) // A hash never fails.
	}
}

// pinnedCuts describes the jobs of one large plan: stored scores fit only a race that is cut alike.
func pinnedCuts() (cuts string) {
	plan := tournament.Plan{Runs: 50_000, Envs: []tournament.EnvEntry{{Spec: "testbed"}}, Agents: []string{"random"}}
	if t, err := tournament.Prepare(plan, nil); err == nil {
		_, _ = t.Run(context.Background(), tournament.Options{
			Executor: func(_ context.Context, shards []tournament.Shard, _ func(tournament.Shard, *tournament.Score)) error {
				cuts = fmt.Sprint(pack(t, shards))
				return context.Canceled
			},
		})
	}
	return cuts
}
