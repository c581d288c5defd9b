package server_test

import (
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/armsrace/armsrace/envs"
	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
	"github.com/armsrace/armsrace/server"
	"github.com/armsrace/armsrace/spec"
)

// builds counts how often the environment `counted` has been built.
var builds atomic.Int64

func init() {
	envs.Catalog.Register(spec.Entry[envs.Problem]{
		Name: "counted", Params: []spec.Param{spec.Nested("env", envs.Catalog.Kind(), "the problem that it is")},
		Build: func(args *spec.Args) (envs.Problem, error) {
			builds.Add(1)
			return envs.Catalog.Nested(args, "env")
		},
	})
}

func TestOpenSessionsShareWhatWasReadFromTheSameFiles(t *testing.T) {
	service := server.New(server.Config{})
	defer service.Close()
	open := func(env, log string, wantBuilds int64, wantReward float64) (charged int64) {
		t.Helper()
		runtime.GC()
		built, used := builds.Load(), service.Usage().Memory
		id := must(service.OpenSession(t.Context(), &pb.OpenSessionRequest{Env: env, Files: map[string][]byte{"log": []byte(log)}})).Session.Id
		charged = service.Usage().Memory - used
		reward := must(service.Step(t.Context(), &pb.StepRequest{SessionId: id, Actions: []uint32{0}})).Rewards[0]
		if built = builds.Load() - built; built != wantBuilds || reward != wantReward {
			t.Errorf("%s on %q was built %d times and paid %v, want %d and %v", env, log, built, reward, wantBuilds, wantReward)
		}
		return charged
	}
	const env, log = `counted(empirical("log"))`, "arm,reward\na,3\nb,5\n"
	if first, second := open(env, log, 1, 3), open(env, log, 0, 3); first != second {
		t.Errorf("the first session was charged %d bytes, and the second %d", first, second)
	}
	open(env, "arm,reward\na,4\nb,5\n", 1, 4)
	open(`counted(empirical("log", lower_is_better=true))`, log, 1, -3)
}
