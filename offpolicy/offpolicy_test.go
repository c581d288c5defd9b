package offpolicy_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/offpolicy"
	"github.com/armsrace/armsrace/spec"
)

func mentions(e *offpolicy.Evaluation, text string) bool {
	return strings.Contains(e.Verdict+strings.Join(e.Caveats, " "), text)
}

const tiny = `arm,reward,propensity,pick,p_a,p_b,p_own
a,1,0.5,a,0.8,0.2,0.8
b,0,0.25,b,0.5,0.5,0.5
b,3,0.5,a,0.9,0.1,0.1
a,2,0.8,a,0.4,0.6,0.4
`

func TestEstimatesAreThoseWorkedByHand(t *testing.T) {
	e := evaluate(t, tiny, "", "random", `always("b")`, "fixed(1)", `choices("pick")`, `probabilities(["p_a", "p_b"])`, `probability("p_own")`)
	for i, weights := range [][4]float64{{1, 2, 1, 0.625}, {0, 4, 2, 0}, {0, 4, 2, 0}, {2, 4, 0, 1.25}, {1.6, 2, 0.2, 0.5}, {1.6, 2, 0.2, 0.5}} {
		var sum, squares, earned, spread, normalisedSpread float64
		rewards, r := [4]float64{1, 0, 3, 2}, e.Results[i]
		for row, w := range weights {
			sum, squares, earned = sum+w, squares+w*w, earned+w*rewards[row]
		}
		for row, w := range weights {
			plain, normalised := w*rewards[row]-earned/4, w*(rewards[row]-earned/sum)/(sum/4)
			spread, normalisedSpread = spread+plain*plain, normalisedSpread+normalised*normalised
		}
		near(t, r.Agent+": IPS", r.IPS.Mean, earned/4, 1e-12)
		near(t, r.Agent+": its error", r.IPS.Stderr, math.Sqrt(spread/12), 1e-12)
		near(t, r.Agent+": SNIPS", r.SNIPS.Mean, earned/sum, 1e-12)
		near(t, r.Agent+": its error", r.SNIPS.Stderr, math.Sqrt(normalisedSpread/12), 1e-12)
		near(t, r.Agent+": effective rows", r.EffectiveRows, sum*sum/squares, 1e-12)
	}
	near(t, "the logging policy", e.Logging.DoublyRobust.Mean, 1.5, 1e-12)
}

// Each of the four rows is a fold. An arm's model is then m + (r − m) / 11 if the other folds have
// a row of it, where m is their mean reward.
func TestARandomPolicysOwnChancesWeighTheCorrection(t *testing.T) {
	rewards, propensities, want := [4]float64{1, 0, 3, 2}, [4]float64{0.5, 0.25, 0.5, 0.8}, 0.0
	for row, sameArm := range [4]int{3, 2, 1, 0} {
		m := (6 - rewards[row]) / 3
		own := m + (rewards[sameArm]-m)/11
		other := m + (3-2*m)/12 // The other arm has two rows, and each arm's rewards add up to 3.
		want += ((own+other)/2 + 0.5/propensities[row]*(rewards[row]-own)) / 4
	}
	near(t, "the doubly robust estimate", evaluate(t, tiny, "", "random").Results[0].DoublyRobust.Mean, want, 1e-12)
}

func TestFeaturesMakeTheDoublyRobustEstimateSharper(t *testing.T) {
	var csv strings.Builder
	csv.WriteString("x,arm,reward,propensity\n")
	for row := range 4000 {
		x, arm := row*7919%101, row%2
		fmt.Fprintf(&csv, "%d,%d,%d,0.5\n", x, arm, x*(1+arm))
	}
	r := evaluate(t, csv.String(), `features=["x"]`, "fixed(1)").Results[0]
	// With a perfect model, all that is left is the spread of 2x over the rows.
	near(t, "the error", r.DoublyRobust.Stderr, 2*math.Sqrt((101*101-1)/12.0/4000), 0.01)
	near(t, "the estimate", r.DoublyRobust.Mean, 100, 0.1)
}

func TestTheUnitOfRewardsChangesNoComparison(t *testing.T) {
	csv := world{rows: 500, rate: 0.3, lift: 0.3, skew: 1}.log(1)
	scaled := strings.NewReplacer(",0,0.", ",5e80,0.", ",1,0.", ",7e80,0.").Replace(csv)
	plain, huge := evaluate(t, csv, `features=["x"]`), evaluate(t, scaled, `features=["x"]`)
	for i, c := range plain.Comparisons {
		near(t, c.A+" against "+c.B, huge.Comparisons[i].PValue, c.PValue, 1e-9)
		near(t, "their difference", huge.Comparisons[i].Difference.Mean/2e80, c.Difference.Mean, 1e-9)
	}
}

func TestAClearlyBetterPolicyWins(t *testing.T) {
	e := evaluate(t, world{rows: 5000, rate: 0.3, lift: 0.5, slope: 0.8, skew: 1}.log(1), `features=["x"]`, "random", `choices("rule")`)
	if !strings.HasPrefix(e.Verdict, `choices("rule") wins`) || len(e.Caveats) > 0 || e.Results[1].Rank != 1 || e.Logging.Rank == 1 {
		t.Errorf("got %q with %q", e.Verdict, e.Caveats)
	}
}

func TestOneClickWithATinyPropensityWinsNothing(t *testing.T) {
	csv := "arm,reward,propensity\n" + strings.Repeat("a,0,0.5\nb,0,0.5\n", 900) + strings.Repeat("a,1,0.5\nb,0,0.5\n", 100) + "b,1,0.000001\n"
	e := evaluate(t, csv, "", `always("a")`, `always("b")`)
	near(t, "effective rows", e.Results[1].EffectiveRows, 1.004, 0.001)
	if !strings.HasPrefix(e.Verdict, envs.UnanswerableLog) || !mentions(e, "1.0 effective rows") || e.Comparisons[0].Significant {
		t.Errorf("got %q", e.Verdict)
	}
}

func TestWrongPropensitiesAreFoundAndNameNoWinner(t *testing.T) {
	for name, rows := range map[string]string{
		"the chance of one arm in every row": strings.Repeat("a,0,0.8\na,1,0.8\n", 400) + strings.Repeat("b,1,0.8\n", 200),
		"shares that were not kept":          strings.Repeat("a,0,0.5\na,1,0.5\n", 400) + strings.Repeat("b,1,0.5\n", 200),
		"a logging policy without chance":    strings.Repeat("a,0,1\nb,1,1\n", 500),
	} {
		if e := evaluate(t, "arm,reward,propensity\n"+rows, ""); !mentions(e, "not consistent") || !mentions(e, "No winner is named") {
			t.Errorf("%s: got %q with %q", name, e.Verdict, e.Caveats)
		}
	}
}

func TestPlainLogsGiveFiniteFigures(t *testing.T) {
	for name, rows := range map[string]string{
		"no clicks":           strings.Repeat("a,0,0.5,0,b\nb,0,0.5,0,a\n", 50),
		"one arm":             strings.Repeat("a,1,1,0,a\na,0,1,0,a\n", 50),
		"an arm with one row": strings.Repeat("a,1,0.99,0,b\na,0,0.99,0,b\n", 50) + "b,1,0.01,0,a\n",
		"two rows":            "a,1,0.5,0,b\nb,0,0.5,,a\n",
	} {
		e := evaluate(t, "arm,reward,propensity,x,other\n"+rows, `features=["x"]`, "random", "fixed(0)", `choices("other")`, "thompson", "exp3")
		if _, err := json.Marshal(e); err != nil || mentions(e, "wins") {
			t.Errorf("%s: %v, %q", name, err, e.Verdict)
		}
	}
}

// The logging policy gives b mostly to good visitors, so b has the higher raw mean, though a is better for all.
func TestAnAgentLearnsWhatArmsPayAndNotWhoGotThem(t *testing.T) {
	rows := func(arm string, propensity float64, wins, of int) string {
		return strings.Repeat(fmt.Sprintf("%s,1,%v\n", arm, propensity), wins) + strings.Repeat(fmt.Sprintf("%s,0,%v\n", arm, propensity), of-wins)
	}
	csv := "arm,reward,propensity\n" + rows("a", 0.1, 360, 400) + rows("b", 0.9, 2520, 3600) + rows("a", 0.9, 1080, 3600) + rows("b", 0.1, 40, 400)
	r := evaluate(t, csv, "", "thompson").Results[0]
	if near(t, "the learnt policy's value", r.DoublyRobust.Mean, 0.6, 0.06); r.Rows != 4000 || r.LearntFrom != 4000 || r.Algorithm != "thompson" {
		t.Errorf("got %+v", r)
	}
}

// memoriser repeats an arm that paid for the very same features.
type memoriser map[float64]uint32

func (m memoriser) Act(now *envs.Observation, actions []uint32) {
	for run := range actions {
		actions[run] = m[now.Features[1]]
	}
}

func (m memoriser) Learn(f *agents.Feedback) {
	m[f.Features[1]] = f.Actions[0] ^ uint32(1-f.Rewards[0])
}

func TestAPolicyIsNotScoredOnRowsThatItLearntFrom(t *testing.T) {
	csv := "visitor,arm,reward,propensity\n"
	for row := range 2000 {
		csv += fmt.Sprintf("%d,%d,%d,0.5\n", row, row%2, row/2%2)
	}
	log, err := readLog(csv, `features=["visitor"]`)
	if err != nil {
		t.Fatal(err)
	}
	policy := offpolicy.Learnt("memoriser", func(agents.Setup) (agents.Agent, error) { return memoriser{}, nil })
	e, err := offpolicy.Evaluate(t.Context(), log, []offpolicy.Policy{policy}, draw.NewSeed(1))
	if err != nil {
		t.Fatal(err)
	}
	near(t, "its value", e.Results[0].SNIPS.Mean, 0.5, 0.07)
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct {
		old, new, policy, want string
	}{
		{"b,0,0.25", "b,0,0", "random", `line 3: propensity is "0", but an arm that was shown had a chance above 0`},
		{"b,0,0.25", "b,0,1.5", "random", `line 3: propensity is "1.5", but must be a number from 0 to 1`},
		{"b,0,0.25", "b,0,", "random", "line 3: propensity is empty"},
		{"b,0,0.25", "b,NaN,0.25", "random", `line 3: reward is "NaN"`},
		{"b,0,0.25", ",0,0.25", "random", "line 3: arm is empty"},
		{"propensity", "other", "random", `add propensity="COLUMN"`},
		{"0.25,b", "0.25,c", `choices("pick")`, `line 3: pick is "c", but the log never shows the arm "c"`},
		{"0.9,0.1", "0.8,0.1", `probabilities(["p_a", "p_b"])`, `line 4: the probabilities in "p_a" and "p_b" add up to 0.9`},
		{"", "", `probabilities(["p_a"])`, `2 arms, in this order: "a" and "b"`},
		{"", "", `choices("pik")`, `no column called "pik"`},
		{"", "", "fixed(2)", "indexes 0 to 1"},
	} {
		_, err := tryEvaluate(t, strings.Replace(tiny, c.old, c.new, 1), "", c.policy)
		if _, ok := errors.AsType[*spec.Error](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAnABTestNeedsNoPropensities(t *testing.T) {
	e := evaluate(t, "arm,reward\n"+strings.Repeat("a,1\na,0\na,0\nb,1\n", 50), `propensity=""`)
	if got := []float64{e.Results[1].IPS.Mean * 3, e.Results[2].IPS.Mean}; slices.ContainsFunc(got, func(x float64) bool { return math.Abs(x-1) > 1e-12 }) {
		t.Errorf("got %v", got)
	}
}
