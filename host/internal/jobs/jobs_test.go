package jobs_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/host/internal/jobs"
	"github.com/armsrace/armsrace/host/internal/store"
	"github.com/armsrace/armsrace/host/internal/store/storetest"
	"github.com/armsrace/armsrace/internal/dbtest"
	"github.com/armsrace/armsrace/tournament"
)

// No job reaches these timeouts, which would have it played again.
var (
	server     = jobs.Config{Server: true, Threads: 2, ShortTimeout: time.Hour}
	idleServer = jobs.Config{Server: true}
	worker     = jobs.Config{Threads: 1, ShortTimeout: time.Hour}
)

// manyRuns is more than one job holds, however short they are.
const manyRuns = 1600 * tournament.Block

func twoJobs(agent string) string {
	return fmt.Sprintf("{runs: %d, steps: 1, envs: testbed(arms=2), agents: ['%s']}", manyRuns, agent)
}

const endless = "{runs: 1280, steps: 1000000000, envs: testbed, agents: greedy}"

func each(t *testing.T, test func(*testing.T, *store.Store)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, place dbtest.Place) { test(t, storetest.Open(t, place)) })
}

func TestARaceEqualsALocalRunToTheLastBit(t *testing.T) {
	each(t, func(t *testing.T, kept *store.Store) {
		m := join(t, kept, server)
		for _, file := range []string{
			"{runs: 300, steps: 30, envs: [testbed, 'bernoulli(arms=sweep(2, 3))'], agents: ['ucb(c=sweep(1, 2))', thompson]}",
			"{runs: 70000, max_runs: 140100, steps: 3, until_decided: true, envs: testbed(arms=2), agents: [random, 'random(name=\"twin\")']}",
			"{runs: 130, episodes: 5, envs: frozen_lake, agents: q_learning}",
			"{runs: 1, steps: 9, envs: ['empirical(file=\"log.csv\", arm=\"arm\", reward=\"paid\")'], agents: greedy}",
		} {
			m.matchLocal(m.start(file), file)
		}
		if left := m.count("race_parcels") + m.count("race_files") + m.count("river_job WHERE state = 'available'"); left > 0 {
			t.Errorf("%d rows outlive their races", left)
		}
	})
}

func TestAShardThatAlwaysFailsEndsItsRaceWithTheReason(t *testing.T) {
	each(t, func(t *testing.T, kept *store.Store) {
		m := join(t, kept, server)
		agent, calls := hooked(func(int64) { panic("out of luck") })
		race := m.await(m.start(fmt.Sprintf("{runs: 2, envs: testbed, agents: ['%s']}", agent)))
		if race.Outcome != store.Failed || race.Remark != agent+" on testbed: panic: out of luck" || calls.Load() != 3 {
			t.Errorf("after %d tries the race is %+v", calls.Load(), race)
		}
	})
}

func TestAnEnvironmentThatFailsLosesOnlyItsOwnScores(t *testing.T) {
	each(t, func(t *testing.T, kept *store.Store) {
		const file = "{runs: 300, steps: 20, envs: ['jammed(testbed)', bernoulli], agents: [ucb, greedy]}"
		m := join(t, kept, server)
		id := m.start(file)
		m.matchLocal(id, file)
		played := must(m.Report(t.Context(), m.await(id))).Result.Envs
		if played[0].Failure != "the environment failed: the lever is stuck" || played[1].Entries[0].Score.Runs.Count != 300 {
			t.Errorf("the first failed with %q, and the second has the score %v", played[0].Failure, played[1].Entries[0].Score.Runs)
		}
	})
}

func TestAShardThatFailsOnceIsTriedAgain(t *testing.T) {
	each(t, func(t *testing.T, kept *store.Store) {
		m := join(t, kept, server)
		agent, _ := hooked(func(call int64) {
			if call == 1 {
				panic("out of luck")
			}
		})
		file := fmt.Sprintf("{runs: 2, envs: testbed, agents: ['%s']}", agent)
		m.matchLocal(m.start(file), file)
	})
}

func TestASmallRaceOvertakesLargeOnesAndCancellingFreesTheThread(t *testing.T) {
	each(t, func(t *testing.T, kept *store.Store) {
		m := join(t, kept, jobs.Config{Server: true, Threads: 1})
		first, second := m.start(endless), m.start(endless)
		eventually(t, "both were queued, and one is played", func() bool {
			return m.count("river_job WHERE kind = 'parcel'") == 20 && m.count("river_job WHERE kind = 'parcel' AND state = 'running'") == 1
		})
		small := "{runs: 10, envs: testbed, agents: greedy}"
		m.matchLocal(m.start(small), small)

		// This one is of the same queue as the endless ones. Once it has the thread, it has overtaken one.
		agent, calls := hooked(func(int64) {})
		medium := m.start(fmt.Sprintf("{runs: 2000, steps: 100000, envs: testbed, agents: ['%s']}", agent))
		eventually(t, "the third was queued", func() bool { return m.count("river_job WHERE kind = 'parcel' AND args ->> 'race' = '"+medium+"'") > 0 })
		if m.count("river_job WHERE state = 'running' AND kind = 'parcel' AND args ->> 'race' = '"+first+"'") == 0 {
			first, second = second, first
		}
		if err := m.Cancel(t.Context(), first); err != nil || m.await(first).Outcome != store.Cancelled {
			t.Fatal("the race was not cancelled:", err)
		}
		eventually(t, "the third got the thread", func() bool { return calls.Load() > 0 })
		if err := errors.Join(m.Delete(t.Context(), second), m.Cancel(t.Context(), medium)); err != nil || m.count("race_parcels")+m.count("river_job WHERE state = 'available'") > 0 {
			t.Error("work is left on the queue:", err)
		}
	})
}

func TestAnEntrantCannotKeepTheThreadFromOthers(t *testing.T) {
	each(t, func(t *testing.T, kept *store.Store) {
		m := join(t, kept, jobs.Config{Server: true, Threads: 1, TimeQuota: 10 * time.Millisecond})
		hog := m.startAs((&store.Entrant{Tournament: "course"}).Caller(true), endless)
		if race := m.await(hog); race.Outcome != store.Failed || !strings.Contains(race.Remark, "an entrant's 10ms of computing") {
			t.Errorf("the entrant's race is %+v", race)
		}
		slow, _ := hooked(func(int64) { time.Sleep(20 * time.Millisecond) })
		if race := m.await(m.startAs("operator", "{runs: 2, envs: testbed, agents: ['"+slow+"']}")); race.Outcome != store.Finished {
			t.Errorf("the operator's race is %+v", race)
		}
	})
}

func TestARaceOfFewButCostlyStepsMakesWayAndStillEndsRight(t *testing.T) {
	each(t, func(t *testing.T, kept *store.Store) {
		m := join(t, kept, jobs.Config{Server: true, Threads: 1, ShortTimeout: 300 * time.Millisecond})
		costly := m.start("{runs: 128, steps: 1000000, envs: river_swim, agents: ['dyna_q(planning=10000)']}")
		eventually(t, "it moved", func() bool { return m.count("river_job WHERE queue LIKE 'long-%' AND state = 'running'") == 1 })
		// This one reaches the timeout too, so it starts again once the long queue is free.
		agent, _ := hooked(func(call int64) {
			if call == 1 {
				time.Sleep(400 * time.Millisecond)
			}
		})
		slow := fmt.Sprintf("{runs: 300, envs: testbed, agents: ['%s']}", agent)
		id := m.start(slow)
		eventually(t, "the second moved", func() bool {
			return m.count("river_job WHERE queue LIKE 'long-%' AND args ->> 'race' = '"+id+"'") > 0
		})
		if err := m.Cancel(t.Context(), costly); err != nil {
			t.Fatal(err)
		}
		m.matchLocal(id, slow)
	})
}

func TestTheNextServerPlaysOnlyWhatIsLeft(t *testing.T) {
	each(t, func(t *testing.T, kept *store.Store) {
		config := jobs.Config{Server: true, Threads: 1, ShortTimeout: time.Hour}
		m, stopped := join(t, kept, config), make(chan struct{})
		held := sync.OnceFunc(func() {
			close(stopped)
			_ = m.Wait(t.Context())
		})
		agent, calls := hooked(func(int64) {
			if m.count("race_parcels") > 0 {
				held() // The first server is stopped in the first block of the second job.
			}
		})
		id := m.start(twoJobs(agent))
		<-stopped
		m.leave()
		firstJob := calls.Load()
		if race := join(t, kept, config).await(id); race.Outcome != store.Finished || calls.Load() >= firstJob+manyRuns/tournament.Block/2 {
			t.Errorf("%d blocks were played before and %d after, and the race is %+v", firstJob, calls.Load()-firstJob, race)
		}
	})
}

func TestServersAndWorkersTogetherPlayEachShardOnce(t *testing.T) {
	t.Parallel()
	place := dbtest.Postgres(t)
	a, b := join(t, storetest.Open(t, place), server), join(t, storetest.Open(t, place), server)
	join(t, storetest.Open(t, place), worker)
	agent, calls := hooked(func(int64) {})
	file := twoJobs(agent)
	race := jobs.Describe(must(jobs.Prepare(source(file))))
	race.ID = "same"
	var starting sync.WaitGroup
	for _, m := range []*member{a, b} {
		starting.Go(func() {
			if err := m.Start(t.Context(), race, source(file)); err != nil {
				t.Error(err)
			}
		})
	}
	starting.Wait()
	if a.await("same") != b.await("same") || calls.Load() != manyRuns/tournament.Block {
		t.Errorf("%d blocks were played", calls.Load())
	}
	b.matchLocal("same", file)
}

func TestAShardThatIsTakenOverAndPlayedTwiceCountsOnce(t *testing.T) {
	t.Parallel()
	kept := storetest.Open(t, dbtest.Postgres(t))
	m, both := join(t, kept, server), make(chan struct{})
	agent, calls := hooked(func(call int64) {
		if call == 2 {
			close(both)
		}
		<-both
	})
	file := fmt.Sprintf("{runs: 2, envs: testbed, agents: ['%s']}", agent)
	id := m.start(file)
	eventually(t, "play began", func() bool { return calls.Load() == 1 })
	must(kept.Writer.Exec("UPDATE river_job SET state = 'available'")) // Both jobs are now done twice, as after a takeover.
	join(t, kept, server)
	m.matchLocal(id, file)
	eventually(t, "one result was left", func() bool { return m.count("race_results") == 1 && m.count("race_parcels") == 0 })
}

func TestAJobThatEndsWhileItsRaceIsCancelledLeavesNothing(t *testing.T) {
	t.Parallel()
	kept := storetest.Open(t, dbtest.Postgres(t))
	m, playOn := join(t, kept, server), make(chan struct{})
	agent, calls := hooked(func(int64) { <-playOn })
	id := m.start(fmt.Sprintf("{runs: 2, envs: testbed, agents: ['%s']}", agent))
	eventually(t, "play began", func() bool { return calls.Load() == 1 })

	// The lock stops the cancel after it has withdrawn the jobs, and before it commits.
	hold, cancelled := must(kept.Writer.BeginTx(t.Context(), nil)), make(chan error, 1)
	must(hold.Exec("LOCK TABLE race_files IN SHARE MODE"))
	waitsAt := func(statement string) func() bool {
		return func() bool {
			return m.count("pg_stat_activity WHERE application_name = current_setting('application_name') "+
				"AND wait_event_type = 'Lock' AND query ~ '"+statement+"'") > 0
		}
	}
	go func() { cancelled <- m.Cancel(t.Context(), id) }()
	eventually(t, "the cancel waits", waitsAt("race_files"))
	close(playOn)
	eventually(t, "the job waits", waitsAt("INSERT INTO race_parcels"))
	err := errors.Join(hold.Rollback(), <-cancelled)
	if m.leave(); err != nil || m.count("race_parcels") > 0 {
		t.Error("the job's scores outlive their race:", err)
	}
}

func TestAWorkerWithOtherNumbersIsRefused(t *testing.T) {
	t.Parallel()
	kept := storetest.Open(t, dbtest.Postgres(t))
	other := jobs.Config{Store: kept, Threads: 1, Engine: "arm64-0123", Takeover: time.Second}
	early := join(t, kept, other) // There is no server yet to differ from.
	m := join(t, kept, idleServer)
	id := m.start("{runs: 2, envs: testbed, agents: greedy}")
	if _, err := jobs.Open(t.Context(), other); !errors.Is(err, jobs.ErrOtherNumbers) || !strings.Contains(err.Error(), jobs.Fingerprint()) {
		t.Errorf("joining gave %v", err)
	}
	if err := early.Wait(t.Context()); !errors.Is(err, jobs.ErrOtherNumbers) || m.count("race_parcels") > 0 {
		t.Errorf("the early worker got %v", err)
	}
	join(t, kept, worker)
	if race := m.await(id); race.Outcome != store.Finished {
		t.Errorf("the race is %+v", race)
	}
}

func TestAWorkerThatLacksWhatTheServerRegisteredIsToldItsName(t *testing.T) {
	t.Parallel()
	kept := storetest.Open(t, dbtest.Postgres(t))
	join(t, kept, idleServer).leave()
	engine := must(kept.Engines(t.Context(), 0))[0]
	engine.Fingerprint = "amd64-0123"
	engine.Registered = append(slices.DeleteFunc(engine.Registered, func(name string) bool { return name == "the agent hooked" }),
		"the agent mine", "the environment maze")
	if err := kept.AnnounceEngine(t.Context(), engine, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	_, err := jobs.Open(t.Context(), jobs.Config{Store: kept, Threads: 1})
	const want = ": it lacks the agent mine and the environment maze; the server lacks the agent hooked; its fingerprint"
	if !errors.Is(err, jobs.ErrOtherNumbers) || !strings.Contains(err.Error(), want) {
		t.Errorf("joining gave %v", err)
	}
}

func TestAJobOfADeletedRaceGivesNothingToTheNextWithItsID(t *testing.T) {
	each(t, func(t *testing.T, kept *store.Store) {
		m, playOn := join(t, kept, jobs.Config{Server: true, Threads: 1, ShortTimeout: time.Hour}), make(chan struct{})
		agent, calls := hooked(func(int64) { <-playOn })
		id := m.start(fmt.Sprintf("{runs: 2, envs: testbed, agents: ['%s']}", agent))
		eventually(t, "play began", func() bool { return calls.Load() == 1 })
		const file = "{runs: 2, envs: testbed, agents: ucb}"
		next := jobs.Describe(must(jobs.Prepare(source(file))))
		next.ID = id
		err := errors.Join(m.Delete(t.Context(), id), m.Start(t.Context(), next, source(file)))
		if close(playOn); err != nil {
			t.Fatal(err)
		}
		m.matchLocal(id, file)
	})
}

func TestAHousePlaysOnItsSecretSeedAndIsNotListed(t *testing.T) {
	each(t, func(t *testing.T, kept *store.Store) {
		m := join(t, kept, server)
		for id, agents := range map[string]string{"two": "[ucb, greedy]", "none": "[]"} {
			house := must(jobs.Prepare(source("{runs: 200, steps: 20, envs: testbed, hosting: {}, agents: " + agents + "}")))
			house.Seed = draw.NewSeed(12345)
			want := scores(must(house.Run(t.Context(), tournament.Options{})))
			for range 2 {
				if got := scores(must(m.PlayHouse(t.Context(), id, house))); !reflect.DeepEqual(got, want) {
					t.Errorf("the house of %s differs from a local run", agents)
				}
			}
		}
		if listed := must(kept.Races(t.Context(), nil, 1000, 10)); len(listed) > 0 {
			t.Errorf("%+v is listed", listed)
		}
	})
}
