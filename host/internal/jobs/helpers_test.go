package jobs_test

import (
	"context"
	"crypto/rand"
	"errors"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	_ "github.com/armsrace/armsrace/envs/mdp"
	"github.com/armsrace/armsrace/host/internal/jobs"
	"github.com/armsrace/armsrace/host/internal/store"
	"github.com/armsrace/armsrace/report"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

// hooks holds a func(agents.Setup) by name. The agent hooked(hook=NAME) calls it before each block.
var hooks sync.Map

func init() {
	agents.Catalog.Register(spec.Entry[agents.Algorithm]{
		Name: "hooked", Params: []spec.Param{spec.Text("hook", "the name of the hook")},
		Build: func(a *spec.Args) (agents.Algorithm, error) {
			hook, _ := hooks.Load(a.Text("hook"))
			return func(s agents.Setup) (agents.Agent, error) {
				if s.Runs.Count > 1 { // A single run is only a check that the agent fits.
					hook.(func(agents.Setup))(s)
				}
				return agents.Fixed(0)(s)
			}, nil
		},
	})
	envs.Catalog.Register(spec.Entry[envs.Problem]{
		Name: "jammed", Params: []spec.Param{spec.Nested("env", envs.Catalog.Kind(), "the problem that it looks like")},
		Build: func(a *spec.Args) (envs.Problem, error) {
			inner, err := envs.Catalog.Nested(a, "env")
			return jammed{inner}, err
		},
	})
}

// jammed is a problem that fails at its first step.
type jammed struct{ envs.Problem }

func (j jammed) Open(_ draw.Seed, runs draw.Runs, length envs.Length) (envs.Env, envs.Truth) {
	return envs.Broken(must(j.Describe(length)).Info, runs, errors.New("the lever is stuck"))
}

// hooked returns the spec of an agent that calls a hook, and a count of those calls.
func hooked(hook func(call int64)) (string, *atomic.Int64) {
	name, calls := rand.Text(), &atomic.Int64{}
	hooks.Store(name, func(agents.Setup) { hook(calls.Add(1)) })
	return `hooked(hook="` + name + `")`, calls
}

// member is a server or a worker.
type member struct {
	*jobs.Queue
	t     testing.TB
	store *store.Store
	leave func()
}

func join(t testing.TB, kept *store.Store, config jobs.Config) *member {
	t.Helper()
	config.Store, config.Log = kept, zerolog.Nop()
	queue, err := jobs.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	m := &member{Queue: queue, t: t, store: kept, leave: sync.OnceFunc(queue.Close)}
	t.Cleanup(m.leave)
	return m
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func source(file string) store.Secrets {
	return store.Secrets{File: []byte(file), Files: map[string][]byte{"log.csv": []byte("arm,paid\na,1\na,0\nb,3\nb,-1\n")}}
}

func (m *member) start(file string) (id string) { return m.startAs("", file) }

func (m *member) startAs(owner, file string) (id string) {
	race := jobs.Describe(must(jobs.Prepare(source(file))))
	race.ID, race.Owner = rand.Text(), owner
	if err := m.Start(m.t.Context(), race, source(file)); err != nil {
		m.t.Fatal(err)
	}
	return race.ID
}

func (m *member) await(id string) store.Race {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), time.Minute)
	defer cancel()
	race, err := m.Watch(ctx, id, func(store.Race) error { return nil })
	if err != nil {
		m.t.Fatal(err)
	}
	return race
}

// matchLocal waits for a race, and compares its every number with a local run's.
func (m *member) matchLocal(id, file string) {
	m.t.Helper()
	race := m.await(id)
	if race.Outcome != store.Finished || race.Done != race.Planned || race.Done < race.Steps {
		m.t.Fatalf("the race ended as %+v", race)
	}
	remote := must(m.Report(m.t.Context(), race)).Result
	local := must(must(jobs.Prepare(source(file))).Run(m.t.Context(), tournament.Options{Detail: report.Detail}))
	if !reflect.DeepEqual(scores(remote), scores(local)) {
		m.t.Error("the scores differ from a local run's")
	}
}

func scores(result *tournament.Result) (all []*tournament.Score) {
	for _, env := range result.Envs {
		all = append(all, env.Baseline)
		for _, entry := range env.Entries {
			all = append(all, entry.Score, entry.Fresh)
		}
	}
	return all
}

func (m *member) count(rows string) (count int) {
	m.t.Helper()
	if err := m.store.Reader.QueryRow("SELECT count(*) FROM " + rows).Scan(&count); err != nil {
		m.t.Fatal(err)
	}
	return count
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatal("it never happened that " + what)
		}
	}
}
