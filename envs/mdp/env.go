package mdp

import (
	"slices"

	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/internal/vec"
)

// env plays a batch of runs.
//
// The n-th time that a run takes an action in a state, it gets the draw at (run, pair, n), and its
// n-th episode starts where the draw at (run, 0, n) says. So every agent meets the same luck.
type env struct {
	info envs.Info
	// tables has one element per run. Runs of a fixed model all point to the same.
	tables []*table
	shared bool
	// failure is why a run's own model could not be solved, if one could not.
	failure error

	moveLuck, startLuck *draw.Luck
	// visits counts as [pair][run]. If no move is random, [action][run] is enough. A spare row at the
	// end is for idle runs.
	visits                   []uint32
	randomMoves, randomStart bool
	// playing lists the runs that are still active, and isPlaying marks them.
	playing   []int
	isPlaying []bool
	// left counts the steps of a continuing batch.
	left int

	// The clock of movers gains the length of a row of gaps at each step of an episode, and may wrap. A
	// run's deadline is the clock of its episode's last step. No run's deadline comes before soonest.
	movers  vec.Movers[envs.End]
	soonest uint32

	// The rest has one element per run.
	episodes, counts, zeros []uint32
	step                    envs.Step
	judgement               envs.Judgement
	restarting              []int
}

func newEnv(info envs.Info, tables []*table, key *draw.Key, runs draw.Runs) *env {
	n := runs.Count
	e := &env{
		info: info, tables: tables, left: info.Steps,
		moveLuck: draw.NewLuck(key, draw.Rewards, runs), startLuck: draw.NewLuck(key, draw.Starts, runs),
		episodes: make([]uint32, n), zeros: make([]uint32, n), counts: make([]uint32, n),
		playing: make([]int, n), isPlaying: slices.Repeat([]bool{true}, n),
	}
	e.movers = vec.Movers[envs.End]{
		Pairs: make([]uint32, n), Deadlines: make([]uint32, n), Uniforms: make([]float64, n), Idle: e.rowLength(),
		Rewards: make([]float64, n), Gaps: make([]float64, n), Next: make([]uint32, n), Ends: make([]envs.End, n),
	}
	e.step = envs.Step{Rewards: e.movers.Rewards, Next: e.movers.Next}
	e.step.States, e.judgement.Gaps = make([]uint32, n), e.movers.Gaps
	if info.Episodic() {
		e.step.Ends, e.step.Active = e.movers.Ends, slices.Repeat([]bool{true}, n)
	} else {
		e.judgement.Optimal = make([]bool, n)
	}
	counted := info.Actions
	if e.randomMoves = slices.ContainsFunc(tables, func(t *table) bool { return t.randomMoves }); e.randomMoves {
		counted *= info.States
	}
	e.randomStart = slices.ContainsFunc(tables, func(t *table) bool { return t.randomStart })
	e.visits = make([]uint32, (counted+1)*n)
	for run := range e.playing {
		e.playing[run] = run
	}
	if tables != nil {
		e.shared = !slices.ContainsFunc(tables, func(t *table) bool { return t != tables[0] })
		e.start(e.playing)
		e.soonest = e.movers.Deadlines[0]
	}
	return e
}

func (e *env) Info() envs.Info            { return e.info }
func (e *env) Observe() *envs.Observation { return &e.step.Observation }

type truth struct{ of *env }

func (t truth) Judge() *envs.Judgement { return &t.of.judgement }

func (t truth) Pulls() []uint64 {
	pulls, row := make([]uint64, t.of.info.Actions), 0
	for counts := range slices.Chunk(t.of.visits[:len(t.of.visits)-len(t.of.counts)], len(t.of.counts)) {
		var sum uint64
		for _, count := range counts {
			sum += uint64(count)
		}
		pulls[row%len(pulls)] += sum
		row++
	}
	return pulls
}

func (e *env) Step(actions []uint32) (*envs.Step, error) {
	if e.failure != nil {
		return nil, e.failure
	}
	if err := envs.CheckActions(actions, len(e.counts), e.info.Actions, e.Observe()); err != nil {
		return nil, err
	}
	e.drawMoves(actions)
	if e.info.Episodic() {
		e.moveInEpisodes()
	} else {
		e.moveOn()
	}
	return &e.step, nil
}

// drawMoves finds each active run's pair, counts the visit, and makes the draw that decides its outcome.
func (e *env) drawMoves(actions []uint32) {
	vec.Combine(e.movers.Pairs, e.zeros, e.step.States, actions, uint32(e.info.Actions), e.isPlaying, e.movers.Idle)
	if e.randomMoves {
		e.moveLuck.UniformAtVisit(e.movers.Uniforms, e.movers.Pairs, e.counts, e.visits)
		return
	}
	for _, run := range e.playing {
		e.visits[int(actions[run])*len(actions)+run]++
	}
}

// move takes each run's step, and judges it.
func (e *env) move() {
	if e.shared {
		e.tables[0].MoveAll(&e.movers)
		return
	}
	for run, t := range e.tables {
		t.MoveOne(&e.movers, run)
	}
}

// moveOn takes the step of a continuing problem.
func (e *env) moveOn() {
	e.move()
	for _, run := range e.playing {
		e.judgement.Optimal[run] = e.tables[run].best[e.movers.Pairs[run]]
	}
	copy(e.step.States, e.step.Next)
	e.left--
	e.step.Done = e.left == 0
}

// moveInEpisodes takes the step of an episodic problem.
func (e *env) moveInEpisodes() {
	e.movers.Clock += e.rowLength()
	e.move()
	if e.movers.Clock == e.soonest {
		e.truncate()
	}
	copy(e.step.States, e.step.Next)

	restarting, finished := e.restarting[:0], false
	for run := range envs.Ended(e.step.Ends) {
		if e.episodes[run]++; int(e.episodes[run]) < e.info.Episodes {
			restarting = append(restarting, run)
		} else {
			e.step.Active[run], e.isPlaying[run], finished = false, false, true
		}
	}
	e.start(restarting)
	if e.restarting = restarting; finished {
		e.playing = slices.DeleteFunc(e.playing, func(run int) bool { return !e.step.Active[run] })
		e.step.Done = len(e.playing) == 0
	}
}

func (e *env) rowLength() uint32 { return uint32(e.info.States * e.info.Actions) }

// truncate ends the episodes that have reached their deadlines, and finds the next one.
func (e *env) truncate() {
	wait := uint32(e.info.Horizon) * e.rowLength()
	for _, run := range e.playing {
		if left := e.movers.Deadlines[run] - e.movers.Clock; left > 0 {
			wait = min(wait, left)
		} else if e.step.Ends[run] == envs.Continues {
			e.step.Ends[run] = envs.Truncated
		}
	}
	e.soonest = e.movers.Clock + wait
}

// start puts the given runs in the first state of their next episode.
func (e *env) start(runs []int) {
	uniforms := e.movers.Uniforms[:len(runs)]
	if e.randomStart && len(runs) > 0 {
		e.startLuck.AtEach(e.zeros, e.episodes).Only(runs).Uniform(uniforms)
	}
	for i, run := range runs {
		e.step.States[run] = e.tables[run].startState(uniforms[i])
		e.movers.Deadlines[run] = e.movers.Clock + uint32(e.info.Horizon)*e.rowLength()
	}
}
