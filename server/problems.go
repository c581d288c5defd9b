package server

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/armsrace/armsrace/envs"
)

// builtProblem is what the spec of a practice session names.
type builtProblem struct {
	Problem     envs.Problem
	label, spec string
	// bytes is the memory that it keeps. Each session that shares it is charged in full.
	bytes int64
}

// sharedProblems spares a session the reading of files that an open one was built from. A Gymnasium
// loop opens a session at each reset, and a large table takes far longer to read than to play.
type sharedProblems struct {
	// byRequest maps a requestHash to a weak pointer, so that it keeps nothing that no quota counts.
	byRequest sync.Map
}

type requestHash [sha256.Size]byte

// get returns the problem that an equal request gave, if that is still in use, and else builds it.
func (s *sharedProblems) get(request environmentRequest, build func() (*builtProblem, error)) (*builtProblem, error) {
	if len(request.GetFiles()) == 0 {
		return build()
	}
	key := hashRequest(request)
	if known, found := s.byRequest.Load(key); found {
		if problem := known.(weak.Pointer[builtProblem]).Value(); problem != nil {
			return problem, nil
		}
	}
	problem, err := build()
	if err != nil {
		return nil, err
	}
	pointer := weak.Make(problem)
	s.byRequest.Store(key, pointer)
	runtime.AddCleanup(problem, func(key requestHash) { s.byRequest.CompareAndDelete(key, pointer) }, key)
	return problem, nil
}

func hashRequest(request environmentRequest) requestHash {
	sum, files := sha256.New(), request.GetFiles()
	fmt.Fprintf(sum, "%q", request.GetEnv())
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(sum, "%q%x", name, sha256.Sum256(files[name]))
	}
	return requestHash(sum.Sum(nil))
}
