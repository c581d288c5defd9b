// Package server serves environments over gRPC. proto/armsrace/v1/arena.proto is the protocol's
// reference.
//
// [Service.Serve] runs a whole server. To add the service to a server of your own, make that with
// [Options] and call [Service.Register].
package server

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/rs/zerolog"
	"google.golang.org/grpc"

	pb "github.com/armsrace/armsrace/proto/armsrace/v1"
)

// Defaults of a [Config].
const (
	DefaultSessions = 20_000
	DefaultMemory   = 4 << 30
	DefaultIdle     = 30 * time.Minute
)

// Config sets up a service. With the zero value anyone may practise, and nothing is logged.
type Config struct {
	Host Host
	// Limits bounds all sessions together.
	Limits Quota
	// Reserve is the part of Limits that only ranked callers may fill. It must be less than Limits.
	Reserve Quota
	// Idle is how long a session is kept with neither a call nor an open stream.
	Idle time.Duration
	Log  zerolog.Logger
}

// Service implements ArenaService. Its methods check tokens, recover from panics and return gRPC
// statuses by themselves, so another protocol can be served by calling them.
type Service struct {
	pb.UnimplementedArenaServiceServer
	host     Host
	log      *zerolog.Logger
	sessions *registry
	problems sharedProblems
	clock    awakeClock
	// open ends when the service is closed.
	open  context.Context
	close context.CancelFunc
}

// New returns a service with no sessions.
func New(config Config) *Service {
	limits := Quota{
		Sessions: cmp.Or(config.Limits.Sessions, DefaultSessions),
		Memory:   cmp.Or(config.Limits.Memory, DefaultMemory),
	}
	s := &Service{host: config.Host, log: &config.Log}
	if s.host == nil {
		s.host = openHost{}
	}
	s.sessions = newRegistry(limits, config.Reserve, cmp.Or(config.Idle, DefaultIdle), s.log)
	s.open, s.close = context.WithCancel(context.Background())
	return s
}

// Register adds the service to a gRPC server.
func (s *Service) Register(registrar grpc.ServiceRegistrar) {
	pb.RegisterArenaServiceServer(registrar, s)
}

// Close drops every session and refuses new ones. It forfeits none.
func (s *Service) Close() {
	s.close()
	s.sessions.close()
}

// Usage tells how many sessions there are, and the memory that is counted for them.
func (s *Service) Usage() Quota { return s.sessions.usage() }

// GetScore implements ArenaService.
func (s *Service) GetScore(ctx context.Context, request *pb.GetScoreRequest) (_ *pb.GetScoreResponse, err error) {
	defer Guard(s.log, &err)
	session, err := s.find(ctx, request.GetSessionId())
	if err != nil {
		return nil, err
	}
	defer s.sessions.release(session)
	defer session.caller.LockCPU()()
	score, err := session.currentScore()
	if err != nil {
		return nil, err
	}
	message := encodeScore(score, session.assignment != nil, request.GetPerRun())
	if session.assignment != nil && session.assignment.Journal != nil {
		message.ActionsHash = session.assignment.Journal.ActionsHash()
	}
	return &pb.GetScoreResponse{Score: message}, nil
}

// CloseSession implements ArenaService.
func (s *Service) CloseSession(ctx context.Context, request *pb.CloseSessionRequest) (_ *pb.CloseSessionResponse, err error) {
	defer Guard(s.log, &err)
	session, err := s.find(ctx, request.GetSessionId())
	if errors.Is(err, errNoSession) {
		return &pb.CloseSessionResponse{}, nil
	} else if err != nil {
		return nil, err
	}
	defer s.sessions.release(session)
	if err := session.giveUp(); err != nil {
		return nil, err
	}
	s.sessions.remove(session, errNoSession)
	return &pb.CloseSessionResponse{}, nil
}

// find returns the caller's session, restoring an assigned one if need be. Release it after use.
func (s *Service) find(ctx context.Context, id string) (*session, error) {
	caller, err := s.admit(ctx)
	if err != nil {
		return nil, err
	}
	session, err := s.sessions.acquire(caller, id)
	if !errors.Is(err, errNoSession) || caller.Assigner == nil {
		return session, err
	}
	defer caller.LockCPU()()
	assignment, err := caller.Assigner.Find(ctx, id)
	if err != nil {
		return nil, err
	} else if assignment == nil {
		return nil, errNoSession
	}
	return s.sessions.add(s.newAssignedSession(caller, assignment))
}
