package tournament

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/armsrace/armsrace/internal/words"
)

// fewRuns is where a mean of skewed regrets is too far from normal for its interval to be trusted.
const fewRuns = 30

func (r *Ranking) verdict() string {
	if r.Overall != nil {
		return sentence(r.Overall.contenders(), r.Overall.Comparisons, "across "+words.Counted(len(r.Overall.Envs), "environment"), ByRegret, "relative regret")
	}
	var sentences []string
	for _, table := range r.Tables() {
		if table[0].EnvFailed {
			sentences = append(sentences, words.Abridge(table[0].Env)+" failed, so no agent has a score on it.")
			continue
		}
		objective := table[0].Objective
		comparisons := slices.DeleteFunc(slices.Clone(r.Comparisons), func(c Comparison) bool { return c.Env != table[0].Env })
		sentences = append(sentences, sentence(contendersOf(table), comparisons, "on "+words.Abridge(table[0].Env), objective, objective.Noun()))
	}
	return strings.Join(sentences, " ")
}

// sentence gives the verdict on contenders that are in order, best first. The first wins only if it is
// significantly better than every rival, whatever their ranks.
func sentence(contenders []contender, comparisons []Comparison, where string, objective Objective, measure string) string {
	if len(contenders) == 0 {
		return fmt.Sprintf("No agent has a score %s.", where)
	}
	first, against := contenders[0], Against(contenders[0].name, comparisons)
	leaders, decided := []string{first.name}, true
	for _, rival := range contenders[1:] {
		if c := against[rival.name]; !c.Significant {
			leaders, decided = append(leaders, rival.name), decided && c.decided()
		}
	}
	shown := func(c contender) string { return figure(objective.Loss(c.loss)) }
	switch {
	case len(contenders) == 1:
		return fmt.Sprintf("%s has %s %s %s, and no rival to compare with.", first.name, measure, shown(first), where)
	case len(leaders) == 1:
		return fmt.Sprintf("%s wins %s, with %s %s against %s for the runner-up, %s.",
			first.name, where, measure, shown(first), shown(contenders[1]), contenders[1].name)
	case !decided:
		return fmt.Sprintf("There is no clear winner %s: these runs cannot separate %s.", where, firstFew(leaders))
	}
	return fmt.Sprintf("%s tie %s, with the same %s in every run.", firstFew(leaders), where, objective.Noun())
}

func (r *Result) caveats(ranking *Ranking) []string {
	caveats := []string{}
	for _, env := range r.Envs {
		for _, caveat := range env.Caveats {
			if isAboutThinLog(caveat) {
				continue // The verdict gives it.
			}
			if len(r.Envs) > 1 {
				caveat = words.Abridge(env.Label) + ": " + caveat
			}
			caveats = append(caveats, caveat)
		}
		caveats = append(caveats, r.rankingCaveats(&env)...)
	}
	runs := math.MaxInt
	for _, standing := range ranking.Results {
		if !standing.Failed {
			runs = min(runs, standing.Runs)
		}
	}
	if runs == 1 {
		caveats = append(caveats, "One run gives no interval, and cannot separate any agents.")
	} else if runs < fewRuns {
		caveats = append(caveats, fmt.Sprintf("With only %s, intervals are rough and a rare bad run may be missed.", words.Counted(runs, "run")))
	} else if skewed := r.skewed(); skewed != nil {
		noun := "score"
		if !slices.ContainsFunc(r.Envs, func(e EnvResult) bool { return e.Objective.Metric() != Regret }) {
			noun = ByRegret.Noun()
		}
		caveats = append(caveats, fmt.Sprintf("A few unusual runs weigh heavily on the %s of %s, so its interval may be too narrow. More runs would mend that.", noun, firstFew(skewed)))
	}
	if r.Plan.UntilDecided && !ranking.Decided {
		caveats = append(caveats, fmt.Sprintf("Some agents were still not separated at the cap of %s.", words.Counted(runs, "run")))
	}
	return caveats
}

// rankingCaveats says where an environment is not ranked in the usual way.
func (r *Result) rankingCaveats(env *EnvResult) (caveats []string) {
	label, lacksTruth := words.Abridge(env.Label), env.LacksTruth()
	if lacksTruth {
		caveats = append(caveats, label+" does not tell its true means, so there is no regret on it, and agents are ranked by reward.")
	}
	switch {
	case len(r.Envs) > 1 && env.Failure != "":
		return append(caveats, label+" has no part in an overall ranking, since it failed.")
	case env.Baseline == nil:
	case !r.measurable(env):
		if len(r.Envs) > 1 {
			return append(caveats, label+" has no part in an overall ranking, since random has no clear regret on it.")
		}
	case lacksTruth:
		return append(caveats, "Relative regret on "+label+" is the reward that was lost against the best agent there.")
	case env.Objective == ByReward:
		return append(caveats, "Relative regret on "+label+" is measured by the reward that was gained over random.")
	case env.Objective == ByBestArm:
		return append(caveats, "Relative regret on "+label+" is the simple regret of the last action, over that of a random arm.")
	}
	return caveats
}
