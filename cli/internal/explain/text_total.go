package explain

import (
	"math"

	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/report/display"
	"github.com/armsrace/armsrace/tournament"
)

// mostArmsShown keeps a bandit with very many arms from flooding the page.
const mostArmsShown = 50

// Text is the explanation for people.
func (t *Total) Text() string {
	var p page
	p.say("%s on %s, for %s\n", display.Plain(t.Agent), display.Plain(words.Abridge(t.Env)), words.Counted(t.Steps, "step"))
	if t.env.DrawnPerRun {
		p.say("Each run draws its own arms. Over all runs, an arm's mean reward is %s, and the best arm's is %s.",
			number(t.averageMean()), number(t.BestMean))
	} else {
		if len(t.Means) <= mostArmsShown {
			p.table(t.env.Info, column{"mean reward", t.Means, number}, column{"pulls on paper", t.Shares, percent},
				column{"pulls in play", t.SimulatedShares, percent})
			p.say("")
		}
		p.say("The best arm's mean is %s, and the average of all arms is %s.", number(t.BestMean), number(t.averageMean()))
	}
	t.sayOnPaper(&p)
	p.say("\nIn play, over %s:", words.Counted(t.Runs, "run"))
	estimate := display.Estimate(t.Simulated, t.Runs)
	if t.Runs > 1 {
		estimate += " (95% interval)"
	}
	p.say("  total = %s", estimate)
	if t.Expected != nil && t.Runs > 1 && math.Abs(*t.Expected-t.Simulated.Mean) > tournament.Margin(t.Simulated, t.Runs)+1e-9*math.Abs(*t.Expected) {
		if t.learns() && t.Simulated.Mean < *t.Expected {
			p.say("  It falls short because a learner has to find the best arm.")
		} else {
			p.say("  The interval misses the total on paper, as one in twenty does: try more --runs.")
		}
	}
	for _, caveat := range t.env.Caveats {
		p.say("\nNote: %s", display.Plain(caveat))
	}
	for _, reading := range t.env.Readings {
		p.say("\n%s", display.Plain(reading))
	}
	return p.String()
}

func (t *Total) learns() bool { return t.subject.name != "fixed" && t.subject.name != "random" }

func (t *Total) sayOnPaper(p *page) {
	steps := float64(t.Steps)
	if t.Expected == nil {
		p.say("\nNo short formula gives this agent's total. Always taking the best arm would earn %d × %s = %s.",
			t.Steps, term(t.BestMean), number(steps*t.BestMean))
		return
	}
	perStep := *t.Expected / steps
	if t.learns() {
		p.say("\nOn paper, with the best arm known from the first step:")
		if !t.steady {
			p.say("  ε decays, and its mean over the run is %s", number(t.epsilon))
		}
		p.say("  a step = (1 − ε) × best + ε × average = %s × %s + %s × %s = %s",
			number(1-t.epsilon), term(t.BestMean), number(t.epsilon), term(t.averageMean()), number(perStep))
	} else {
		p.say("\nOn paper:\n  a step = the mean of the arms that it takes = %s", number(perStep))
	}
	p.say("  total = %d × %s = %s", t.Steps, term(perStep), number(*t.Expected))
	if t.SD != nil {
		p.say("  One run's total has a standard deviation of %s.", number(*t.SD))
	}
	if t.ChanceOfZero != nil && *t.ChanceOfZero >= 1e-4 {
		p.say("  It is exactly 0 with a chance of %s.", percent(*t.ChanceOfZero))
	}
	if t.OthersOnly != nil {
		p.say("  A random pick may be the best arm. If it were always one of the others, the total would be %s.", number(*t.OthersOnly))
	}
}
