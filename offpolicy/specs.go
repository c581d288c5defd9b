package offpolicy

import (
	"fmt"
	"slices"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/envs"
	"github.com/armsrace/armsrace/envs/contextual"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

// mostArmsUnasked is the most arms that are each evaluated when no policy is named.
const mostArmsUnasked = 10

// ReadLog reads the log that a spec such as logged(file="log.csv") names.
func ReadLog(text string, files spec.Files, reserve spec.Reserve) (*contextual.Log, error) {
	if call, err := spec.Parse(text); err == nil && call.Text != "logged" {
		return nil, spec.Errorf(`%.80s is not a log: give a spec such as logged(file="log.csv", arm="item", reward="click")`, text)
	}
	built, err := envs.Catalog.BuildWithin(text, files, reserve)
	if err != nil {
		return nil, err
	}
	return built.Value.(*contextual.Replay).Log, nil
}

// A builder asks for the columns that its policy needs. What it returns is called once they are read.
type builder func(columns *contextual.PolicyColumns, label string) (func() Policy, error)

// catalog holds the policies that only a log gives a meaning to.
var catalog = spec.NewCatalog[builder]("policy")

func register(name string, param spec.Param, build func(args *spec.Args) builder) {
	catalog.Register(spec.Entry[builder]{Name: name, Params: []spec.Param{param}, Build: func(args *spec.Args) (builder, error) { return build(args), nil }})
}

func init() {
	register("always", spec.Text("arm", "the arm's name in the log, in quotes"), func(args *spec.Args) builder {
		return func(columns *contextual.PolicyColumns, label string) (func() Policy, error) {
			arm, err := columns.Log.FindArm(args.Text("arm"))
			return func() Policy { return Always(columns.Log, label, arm) }, err
		}
	})
	register("choices", spec.Text("column", "the column that names the policy's arm in each row"), func(args *spec.Args) builder {
		return func(columns *contextual.PolicyColumns, label string) (func() Policy, error) {
			arms, err := columns.Choices(args.Text("column"))
			return func() Policy { return Choices(columns.Log, label, func(row int) int { return int(arms()[row]) }) }, err
		}
	})
	register("probabilities", spec.Text("columns", "for each arm, the column of the policy's chance of it").List(), func(args *spec.Args) builder {
		return func(columns *contextual.PolicyColumns, label string) (func() Policy, error) {
			chances, err := columns.Distributions(args.Texts("columns"))
			return func() Policy { return Probabilities(columns.Log, label, chances()) }, err
		}
	})
	register("probability", spec.Text("column", "the column of the policy's chance of each row's own arm"), func(args *spec.Args) builder {
		return func(columns *contextual.PolicyColumns, label string) (func() Policy, error) {
			chances, err := columns.Probabilities(args.Text("column"))
			return func() Policy { return Probability(label, chances()) }, err
		}
	})
}

// Policies builds what specs name: always, choices, probabilities, probability, or any agent. With
// no specs, it gives random and, if they are few, each arm. Every failure is a [*spec.Error].
func Policies(log *contextual.Log, texts []string, files spec.Files) (policies []Policy, _ error) {
	if len(texts) == 0 {
		return usualPolicies(log), nil
	}
	columns, waiting := &contextual.PolicyColumns{Log: log}, map[int]func() Policy{}
	for _, text := range texts {
		var err error
		built := make([]Policy, 1)
		if needsLog(text) {
			waiting[len(policies)], err = logPolicy(columns, text, files)
		} else {
			built, err = agentPolicies(log, text, files)
		}
		if err != nil {
			return nil, err
		}
		policies = append(policies, built...)
	}
	if err := columns.Read(); err != nil {
		return nil, &spec.Error{Err: err}
	}
	for place, finish := range waiting {
		policies[place] = finish()
	}
	return policies, nil
}

func needsLog(text string) bool {
	call, err := spec.Parse(text)
	return err == nil && slices.ContainsFunc(catalog.Entries(), func(e spec.Entry[builder]) bool { return e.Name == call.Text })
}

func usualPolicies(log *contextual.Log) []Policy {
	policies := []Policy{Uniform(log, "random")}
	if len(log.ArmNames) <= mostArmsUnasked {
		for arm, name := range log.ArmNames {
			policies = append(policies, Always(log, fmt.Sprintf("always(%q)", name), arm))
		}
	}
	return policies
}

func logPolicy(columns *contextual.PolicyColumns, text string, files spec.Files) (func() Policy, error) {
	built, err := catalog.Build(text, files)
	if err != nil {
		return nil, err
	}
	finish, err := built.Value(columns, built.Label)
	if err != nil {
		return nil, spec.Errorf("%.80s: %w", built.Label, err)
	}
	return finish, nil
}

// agentPolicies gives a policy for each point of a sweep. The agents that never learn are known
// exactly, and need no rows to be held out.
func agentPolicies(log *contextual.Log, text string, files spec.Files) (policies []Policy, _ error) {
	entrants, err := tournament.Entrants(text, files)
	if err != nil {
		return nil, err
	}
	for _, entrant := range entrants {
		built, err := agents.Catalog.Build(entrant.Spec, files)
		if err != nil {
			return nil, err
		}
		policy := Learnt(entrant.Label, entrant.Algorithm)
		switch built.Entry.Name {
		case "random":
			policy = Uniform(log, entrant.Label)
		case "fixed":
			arm := built.Args.Int("action")
			if arm >= len(log.ArmNames) {
				return nil, spec.Errorf(`%.80s: the log's arms have the indexes 0 to %d. To take an arm by its name, write always("%d")`, entrant.Label, len(log.ArmNames)-1, arm)
			}
			policy = Always(log, entrant.Label, arm)
		default:
			policy.describe = func(info envs.Info) (*agents.Description, error) { return agents.Describe(entrant.Spec, files, info) }
		}
		policies = append(policies, policy)
	}
	return policies, nil
}
