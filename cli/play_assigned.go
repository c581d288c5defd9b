package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/armsrace/armsrace/client"
	"github.com/armsrace/armsrace/internal/words"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/proto/wire"
	"github.com/armsrace/armsrace/report/display"
	"github.com/armsrace/armsrace/tournament"
)

const spentAdvice = "`armsrace tournament standings` shows how it went, and `armsrace tournament retry` starts another if that is allowed"

// playAssigned plays sessions until there is none left. The server tells only their averages, so
// the standings have nothing about single runs or actions.
func (c *playCommand) playAssigned(ctx context.Context, arena *client.Client) (*tournament.Ranking, error) {
	ranking := (&tournament.Result{}).Rank()
	ranking.Verdict = c.agent.Label + " has played all its sessions."
	var hashes []string
	for played, err := range arena.PlayAssigned(ctx, &c.agent, c.practice.Seed) {
		if err != nil {
			return nil, err
		}
		session, score, info := played.Session, played.Score, played.Session.Info()
		if session.Resumed > 0 {
			how := "The agent learnt again from the history of "
			if played.TookOver {
				how = "A fresh agent took over "
			}
			ranking.Caveats = append(ranking.Caveats, how+session.Env+" after "+words.Counted(session.Resumed, "step")+".")
		}
		if hash := score.GetActionsHash(); hash != "" {
			hashes = append(hashes, hash)
		}
		i := slices.IndexFunc(ranking.Results, func(s tournament.Standing) bool { return s.Env == session.Env })
		if i < 0 {
			i, ranking.Results = len(ranking.Results), append(ranking.Results, tournament.Standing{
				Env: session.Env, Agent: c.agent.Label, Rank: 1, Steps: info.Steps, Episodes: info.Episodes, ActionShares: []float64{},
				Objective: client.ObjectiveOf(score),
			})
		}
		s, runs := &ranking.Results[i], int(score.GetRuns())
		for metric, estimate := range s.Estimates() {
			if more := wire.Estimate(score, metric); more != nil {
				*estimate = cmp.Or(*estimate, &tournament.Estimate{})
				pool(*estimate, s.Runs, more, runs)
			}
		}
		s.Runs += runs
	}
	return ranking, conclude(ranking, hashes, arena.Outcome())
}

// conclude adds the receipts to a ranking, or says why there is nothing to show.
func conclude(ranking *tournament.Ranking, hashes []string, outcome client.Outcome) error {
	switch {
	case outcome.Forfeit != "":
		return fmt.Errorf("this token's attempt is over, and was forfeited: the agent %s\n%s", outcome.Forfeit, spentAdvice)
	case len(ranking.Results) == 0 && outcome.Receipt != "":
		return fmt.Errorf("this token's attempt is over, with the receipt %s\n%s", outcome.Receipt, spentAdvice)
	case len(ranking.Results) == 0:
		return errors.New("this token's attempt is over, so there is nothing to play: " + spentAdvice)
	case outcome.Receipt != "":
		ranking.Caveats = append(ranking.Caveats, "The attempt's receipt is "+outcome.Receipt+". Keep it for `armsrace tournament verify --receipt`.")
	}
	if len(hashes) > 0 {
		ranking.Caveats = append(ranking.Caveats, "The hashes of the sessions' actions are "+strings.Join(hashes, ","))
	}
	return nil
}

// pool turns an estimate from some runs into the one from those and more.
func pool(estimate *tournament.Estimate, runs int, more *pb.Estimate, moreRuns int) {
	if runs == 0 {
		estimate.Mean, estimate.Stderr = more.GetMean(), more.GetStderr()
		return
	}
	m, n := float64(runs), float64(moreRuns)
	squares := func(stderr, count float64) float64 { return stderr * stderr * count * (count - 1) }
	shift := more.GetMean() - estimate.Mean
	total := squares(estimate.Stderr, m) + squares(more.GetStderr(), n) + shift*shift*m*n/(m+n)
	estimate.Mean += shift * n / (m + n)
	estimate.Stderr = math.Sqrt(total / (m + n) / (m + n - 1))
}

func showAssigned(w io.Writer, ranking *tournament.Ranking) error {
	table := &display.Table{Header: []string{"environment", "runs", "regret", "reward per step"}, Left: []int{0}}
	for _, s := range ranking.Results {
		regret := "unknown"
		if s.SimpleRegret != nil { // A tournament has one objective.
			table.Header[2], regret = s.Objective.Noun(), display.Estimate(*s.SimpleRegret, s.Runs)
		} else if s.Regret != nil {
			regret = display.Estimate(*s.Regret, s.Runs)
		}
		table.Add(display.Plain(s.Env), strconv.Itoa(s.Runs), regret, display.Estimate(*s.MeanReward, s.Runs))
	}
	return display.Print(w, table.String()+"\n"+display.Verdict(ranking))
}
