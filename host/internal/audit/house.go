package audit

import (
	"bufio"
	"context"
	"fmt"
	"slices"

	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/host/internal/hosting"
	"github.com/armsrace/armsrace/host/internal/store"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/tournament"
)

const (
	// probeRuns is how many runs show whether an agent still plays as recorded, before all are spent on it.
	probeRuns   = 4
	slowSeconds = 60
)

// houseAgent is one house agent's scores, on each environment.
type houseAgent struct {
	// recorded is nil in format 1, and replayed where the agent no longer gives the export's figures.
	recorded, replayed []*tournament.Score
}

// houseScores returns the scores of the baseline, and of each house agent that has any: from a replay
// where that agrees with the export, and else as recorded.
func (a *Audit) houseScores(ctx context.Context, detail tournament.Detail) (scores []store.HouseScore, _ error) {
	house, err := a.readHouse()
	if err != nil {
		return nil, err
	}
	baseline, err := a.replayHouse(ctx, house, detail)
	if err != nil {
		return nil, err
	}
	add := func(agent int, byEnv []*tournament.Score) {
		for env, score := range byEnv {
			scores = append(scores, store.HouseScore{Env: env, Agent: agent, Score: score})
		}
	}
	add(tournament.Baseline, baseline)
	for i, agent := range house {
		if agent.replayed != nil {
			add(i, agent.replayed)
		} else {
			add(i, agent.recorded)
			a.NotReplayed = append(a.NotReplayed, a.Agents[i].Label)
		}
	}
	a.noteHouse()
	return scores, nil
}

func (a *Audit) readHouse() ([]houseAgent, error) {
	house := make([]houseAgent, len(a.Agents))
	if a.record.Format == 1 {
		return house, nil
	} else if len(a.record.House) != len(house) {
		return nil, fmt.Errorf("%s lists %s, and the tournament has %d", hosting.RecordFile, words.Counted(len(a.record.House), "house agent"), len(house))
	}
	for i, path := range a.record.House {
		file, err := a.records.Open(path)
		if err != nil {
			return nil, err
		}
		house[i].recorded, err = hosting.ReadHouseScores(bufio.NewReader(file), a.Tournament)
		if _ = file.Close(); err != nil {
			return nil, fmt.Errorf("%.100s: %w", path, err)
		}
	}
	return house, nil
}

// replayHouse fills in the replays that agree with the export, and returns the baseline's scores.
func (a *Audit) replayHouse(ctx context.Context, house []houseAgent, detail tournament.Detail) (baseline []*tournament.Score, _ error) {
	replay, playing := *a.Tournament, []int(nil)
	replay.Agents = nil
	for i, agent := range a.Agents {
		if a.passesProbe(ctx, i, house[i].recorded) {
			replay.Agents, playing = append(replay.Agents, agent), append(playing, i)
		}
	}
	result, err := replay.Run(ctx, tournament.Options{Detail: detail})
	if err != nil {
		return nil, err
	}
	for _, env := range result.Envs {
		baseline = append(baseline, env.Baseline)
	}
	for place, i := range playing {
		var replayed []*tournament.Score
		for _, env := range result.Envs {
			replayed = append(replayed, env.Entries[place].Score)
		}
		if slices.EqualFunc(house[i].recorded, replayed, sameScore) || house[i].recorded == nil && a.givesPublishedRows(a.Agents[i].Label, replayed) {
			house[i].replayed = replayed
		}
	}
	return baseline, nil
}

// passesProbe reports whether an agent can play every environment, and begins as recorded if it is.
func (a *Audit) passesProbe(ctx context.Context, agent int, recorded []*tournament.Score) bool {
	runs := min(probeRuns, a.Plan.Runs)
	for env := range a.Envs {
		// Format 1 has no runs to compare with, and is from before any agent that may take hours to replay.
		if seconds, _ := a.Agents[agent].Algorithm.SecondsPerRun(a.Envs[env].Info); recorded == nil && seconds*float64(a.Plan.Runs) > slowSeconds {
			return false
		}
		score, err := a.PlayShard(ctx, tournament.Shard{Env: env, Agent: agent, Runs: draw.Runs{Count: runs}, Chunk: runs})
		ranked := a.Envs[env].RanksBy().Metric()
		if err != nil || recorded != nil && !slices.EqualFunc(recorded[env].Of(ranked)[:runs], score.Of(ranked), near) {
			return false
		}
	}
	return true
}

func sameScore(a, b *tournament.Score) bool {
	for metric, list := range a.Figures() {
		if !slices.EqualFunc(*list, b.Of(metric), near) {
			return false
		}
	}
	return slices.Equal(a.Pulls, b.Pulls)
}

// givesPublishedRows goes by the rewards, so that a changed regret, which sets the rank, is a fault
// and is not taken for a changed agent.
func (a *Audit) givesPublishedRows(agent string, replayed []*tournament.Score) bool {
	rows := slices.DeleteFunc(slices.Clone(a.published.GetResults()), func(row *pb.Standing) bool { return row.GetAgent() != agent })
	return slices.EqualFunc(rows, replayed, func(row *pb.Standing, score *tournament.Score) bool {
		reward := tournament.Estimated(score.MeanReward)
		return near(row.GetMeanReward().GetMean(), reward.Mean) && near(row.GetMeanReward().GetStderr(), reward.Stderr) &&
			(len(row.GetActionShares()) == 0 || slices.EqualFunc(row.GetActionShares(), score.ActionShares(), near))
	})
}

// describeHouse gives today's parameters and source to just those house rows that today's agents give.
func (a *Audit) describeHouse() {
	replayed := map[string]int{}
	for i, agent := range a.Agents {
		if !slices.Contains(a.NotReplayed, agent.Label) {
			replayed[agent.Label] = i
		}
	}
	for e, env := range a.Result.Envs {
		for i, entry := range env.Entries {
			env.Entries[i].Description = nil
			if agent, found := replayed[entry.Label]; found {
				env.Entries[i].Description = a.Describe(e, agent)
			}
		}
	}
}

func (a *Audit) noteHouse() {
	if replayed := len(a.Agents) - len(a.NotReplayed); replayed > 0 {
		a.checked("Playing %s again gives the recorded figures.", words.Counted(replayed, "house agent"))
	}
	if len(a.NotReplayed) > 0 {
		a.skipped("%s Either another release played them, or they were changed. No entrant's score depends on them, though a rank can.", a.NotReplayedNote())
	}
}

// NotReplayedNote says which rows could not be replayed.
func (a *Audit) NotReplayedNote() string {
	return fmt.Sprintf("The house rows of %s could not be replayed: this armsrace's agents do not give them.", words.List(a.NotReplayed, "and"))
}

// lacksHouseRows reports whether the replay has no scores at all for some house agents.
func (a *Audit) lacksHouseRows() bool { return a.record.Format == 1 && len(a.NotReplayed) > 0 }
