package server

import (
	"runtime"
	"testing"

	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
)

func TestAProblemThatNobodyHoldsIsNotKept(t *testing.T) {
	var problems sharedProblems
	builds, request := 0, &pb.OpenSessionRequest{Files: map[string][]byte{"log": nil}}
	for range 2 {
		_, _ = problems.get(request, func() (*builtProblem, error) {
			builds++
			return &builtProblem{}, nil
		})
		runtime.GC()
	}
	if builds != 2 {
		t.Errorf("it was built %d times", builds)
	}
}
