package tournament

import (
	"fmt"
	"math"

	"github.com/armsrace/armsrace/internal/words"
)

// The leak test catches an outside player that knew its runs beforehand.
//
// Each run has its own uniform order of labels. Whatever a player has seen, in this run or any other,
// a label that it has not tried is therefore equally likely to be any untried action. Let X in [0, 1]
// be a figure of one such choice, whose mean p is thus known beforehand. As exp is convex,
// E exp(λX) ≤ 1 + p(exp λ − 1), so the product over choices of exp(λX) / (1 + p(exp λ − 1)) is a
// supermartingale. By Ville's inequality it ever reaches 1/α with a chance of at most α, however the
// player chooses when to explore and when to stop. As log is concave, putting the mean of all p in
// place of each can only lower the product. A union bound covers each λ, figure and environment.

// LeakAlpha bounds the chance that an honest player fails the leak test in one tournament.
const LeakAlpha = 1e-4

// leakBets holds each λ: the small ones find a slight edge in many choices, the large a great one in few.
var leakBets = [...]float64{1. / 64, 1. / 32, 1. / 16, 1. / 8, 1. / 4, 1. / 2, 1, 2, 4, 8}

// Leak is an outside player's failure of the leak test.
type Leak struct {
	Agent string `json:"agent"`
	// Env is empty if the choices are those of all environments together.
	Env     string         `json:"env"`
	Choices UntriedChoices `json:"choices"`
}

// Leaks tests each entry that has untried choices, on all environments together and on each alone.
func (r *Result) Leaks() (leaks []Leak) {
	var players []string
	tests := map[string][]Leak{}
	for _, env := range r.Envs {
		for _, entry := range env.Entries {
			if entry.Score == nil || entry.Score.Untried.Count == 0 {
				continue
			}
			if tests[entry.Label] == nil {
				players, tests[entry.Label] = append(players, entry.Label), []Leak{{Agent: entry.Label}}
			}
			tests[entry.Label][0].Choices.add(entry.Score.Untried)
			if len(r.Envs) > 1 {
				tests[entry.Label] = append(tests[entry.Label], Leak{entry.Label, env.Label, entry.Score.Untried})
			}
		}
	}
	const figures = 2
	threshold := math.Log(float64(figures*len(leakBets)*(len(r.Envs)+1)) / LeakAlpha)
	for _, player := range players {
		for _, test := range tests[player] {
			if best, beaten := test.Choices.evidence(); max(best, beaten) >= threshold {
				leaks = append(leaks, test)
				break
			}
		}
	}
	return leaks
}

// evidence returns, for each figure, the logarithm of the greatest product that any λ gives.
func (u UntriedChoices) evidence() (best, beaten float64) {
	n := float64(u.Count)
	for _, bet := range leakBets {
		best = max(best, bet*float64(u.Best)-n*math.Log1p(u.BestByChance/n*math.Expm1(bet)))
		beaten = max(beaten, bet*u.Beaten-n*math.Log1p(math.Expm1(bet)/2))
	}
	return best, beaten
}

// Finding says what the player did.
func (l Leak) Finding() string {
	u, where := l.Choices, ""
	if l.Env != "" {
		where = " on " + words.Abridge(l.Env)
	}
	did := fmt.Sprintf("took the best one %.1f%% of the time, where chance gives %.1f%%",
		100*float64(u.Best)/float64(u.Count), 100*u.BestByChance/float64(u.Count))
	if best, beaten := u.evidence(); beaten > best {
		did = fmt.Sprintf("took one that beat %.1f%% of the others, where chance gives 50%%", 100*u.Beaten/float64(u.Count))
	}
	return fmt.Sprintf("in %s%s among actions that it had not tried, it %s", words.Counted(u.Count, "choice"), where, did)
}

// noteLeaks puts failures of the leak test in the verdict, and their figures before the other caveats.
func (r *Ranking) noteLeaks(leaks []Leak) {
	if r.Leaks = leaks; len(leaks) == 0 {
		return
	}
	var players, findings []string
	for _, leak := range leaks {
		players = append(players, leak.Agent)
		findings = append(findings, fmt.Sprintf("%s seems to have known these runs beforehand: %s. An honest agent fails this test less than once in %s.",
			leak.Agent, leak.Finding(), words.Counted(1/LeakAlpha, "tournament")))
	}
	r.Verdict = fmt.Sprintf("%s FAILED the leak test, so this ranking cannot be trusted. %s", firstFew(players), r.Verdict)
	r.Caveats = append(findings, r.Caveats...)
}
