package races

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/armsrace/armsrace/host/internal/jobs"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/server"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

const maxFaults = 20

// prepare builds a race that the caller may start.
func prepare(caller server.Caller, file string, files map[string][]byte) (*tournament.Tournament, error) {
	plan, err := tournament.ParsePlan([]byte(file))
	if err != nil {
		return nil, err
	}
	t, err := tournament.PrepareWithin(plan, server.SentFiles(files), memoryOf(caller))
	if err != nil {
		return nil, err
	} else if len(t.Agents) == 0 {
		return nil, tournament.ErrNoAgent
	}
	return t, checkSize(caller, t)
}

// CheckRace implements RaceService.
func (s *Service) CheckRace(ctx context.Context, request *pb.CheckRaceRequest) (_ *pb.CheckRaceResponse, err error) {
	defer server.Guard(s.log, &err)
	caller, err := s.admit(ctx)
	if err != nil {
		return nil, err
	}
	defer caller.LockCPU()()
	t, refusal := prepare(caller, request.GetFile(), request.GetFiles())
	if refusal == nil {
		return &pb.CheckRaceResponse{Size: sizeOf(jobs.Describe(t))}, nil
	}
	search := faultSearch{files: server.SentFiles(request.GetFiles()), reserve: memoryOf(caller)}
	if plan, err := tournament.ParsePlan([]byte(request.GetFile())); err != nil {
		search.inKeys(request.GetFile())
	} else if t == nil {
		search.inPlan(ctx, plan)
	}
	if unused, ok := errors.AsType[*tournament.UnusedLength](refusal); ok {
		search.note(unused.Key, nil, refusal)
	}
	if len(search.faults) == 0 {
		search.note("", nil, refusal)
	}
	return &pb.CheckRaceResponse{Faults: search.faults[:min(len(search.faults), maxFaults)]}, nil
}

// faultSearch finds which fields of a refused file are at fault, by trying each alone.
type faultSearch struct {
	files   spec.Files
	reserve spec.Reserve
	faults  []*pb.Fault
}

// note records an error as a fault, and reports whether there was one.
func (f *faultSearch) note(field string, index *uint32, err error) bool {
	if err != nil {
		missing, _ := errors.AsType[server.MissingFile](err)
		f.faults = append(f.faults, &pb.Fault{Field: field, Index: index, Message: err.Error(), MissingFile: string(missing)})
	}
	return err != nil
}

var linePrefix = regexp.MustCompile(`^line \d+: `)

// inKeys reads each key of a file as a file of its own.
func (f *faultSearch) inKeys(file string) {
	var document yaml.Node
	if len(file) > tournament.MaxPlanBytes || yaml.Unmarshal([]byte(file), &document) != nil ||
		len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		key, value := pair[0], pair[1]
		if len(f.faults) >= maxFaults {
			return
		}
		if err := readAlone(key, value); err != nil && !f.inItems(key, value) {
			f.note(key.Value, nil, err)
		}
	}
}

// inItems blames the first environment or agent of a list that cannot be read, and reports whether there is one.
func (f *faultSearch) inItems(key, list *yaml.Node) bool {
	if list.Kind != yaml.SequenceNode || key.Value != "envs" && key.Value != "agents" {
		return false
	}
	for i, item := range list.Content[:min(len(list.Content), tournament.MaxEnvs+tournament.MaxAgents)] {
		if f.note(key.Value, new(uint32(i)), readAlone(key, &yaml.Node{Kind: yaml.SequenceNode, Style: list.Style, Content: []*yaml.Node{item}})) {
			return true
		}
	}
	return false
}

// readAlone reads a file of one key. Its error names no line, since nobody wrote that file.
func readAlone(key, value *yaml.Node) error {
	file, err := yaml.Marshal(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}})
	if err == nil {
		_, err = tournament.ParsePlan(file)
	}
	if err != nil {
		return errors.New(linePrefix.ReplaceAllString(err.Error(), ""))
	}
	return nil
}

// inPlan prepares the settings, each environment and each agent as a plan of its own.
func (f *faultSearch) inPlan(ctx context.Context, plan tournament.Plan) {
	plain := tournament.Plan{Runs: plan.Runs, Envs: []tournament.EnvEntry{{Spec: "testbed"}}}
	if _, err := tournament.Prepare(plain, nil); !f.note("runs", nil, err) {
		plain.UntilDecided, plain.MaxRuns = plan.UntilDecided, plan.MaxRuns
		_, err = tournament.Prepare(plain, nil)
		f.note("max_runs", nil, err)
	}
	if f.note("objective", nil, plan.Objective.Check()) {
		plan.Objective = ""
	}
	if len(plan.Envs) == 0 {
		_, err := tournament.Prepare(tournament.NewPlan(), nil)
		f.note("envs", nil, err)
	}
	var sound []tournament.Environment
	for i, entry := range plan.Envs {
		if len(f.faults) >= maxFaults || len(sound) > tournament.MaxEnvs || ctx.Err() != nil {
			return
		}
		sound = append(sound, f.inEnv(plan, uint32(i), entry)...)
	}
	if len(plan.Agents) == 0 {
		f.note("agents", nil, tournament.ErrNoAgent)
	}
	tried := 0
	for i, text := range plan.Agents {
		if len(f.faults) >= maxFaults || ctx.Err() != nil {
			return
		}
		entrants, err := tournament.Entrants(text, f.files)
		if tried += len(entrants) * max(len(sound), 1); tried > tournament.MaxEntries {
			return
		}
		if err == nil {
			err = checkFits(entrants, sound)
		}
		f.note("agents", new(uint32(i)), err)
	}
}

// inEnv returns the environments of an entry. One that is sound at its default length blames the plan's.
func (f *faultSearch) inEnv(plan tournament.Plan, index uint32, entry tournament.EnvEntry) []tournament.Environment {
	alone := tournament.Plan{Runs: 1, Steps: plan.Steps, Episodes: plan.Episodes, Objective: plan.Objective, Envs: []tournament.EnvEntry{entry}}
	t, refusal := tournament.PrepareWithin(alone, f.files, f.reserve)
	if refusal == nil {
		return t.Envs
	}
	alone.Steps, alone.Episodes = 0, 0
	t, err := tournament.PrepareWithin(alone, f.files, f.reserve)
	_, isForOthers := errors.AsType[*tournament.UnusedLength](refusal)
	switch {
	case f.note("envs", &index, err):
		return nil
	case isForOthers:
	case plan.Steps == 0 || plan.Episodes > 0 && t.Envs[0].Info.Episodic():
		f.note("episodes", nil, refusal)
	default:
		f.note("steps", nil, refusal)
	}
	return t.Envs
}

func checkFits(entrants []tournament.Entrant, environments []tournament.Environment) error {
	for _, env := range environments {
		for _, entrant := range entrants {
			if err := tournament.CheckFit(entrant.Label, entrant.Algorithm, env.Label, env.Info); err != nil {
				return err
			}
		}
	}
	return nil
}
