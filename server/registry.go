package server

import (
	"context"
	"crypto/subtle"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"google.golang.org/grpc/codes"

	"github.com/armsrace/armsrace/internal/words"
)

// Quota is an amount of the server. As a limit, a zero field limits nothing.
type Quota struct {
	Sessions int
	// Memory is in bytes, as estimated before a session is opened.
	Memory int64
}

func (q Quota) plus(more Quota) Quota {
	return Quota{q.Sessions + more.Sessions, q.Memory + more.Memory}
}

func (q Quota) exceeds(limit Quota) bool {
	return limit.Sessions > 0 && q.Sessions > limit.Sessions || limit.Memory > 0 && q.Memory > limit.Memory
}

// reclaimAfter is how long a session that seems left behind is safe from a newcomer who needs its
// room. It outlasts a client's attempts to reconnect.
const reclaimAfter = 90 * time.Second

// registry holds the sessions, keeps them within the quotas and expires them.
// It never waits for a session's lock while it holds its own.
type registry struct {
	// practice is limits without the reserve.
	limits, practice Quota
	idle             time.Duration
	log              *zerolog.Logger

	mu       sync.Mutex
	byID     map[string]*session
	byCaller map[string]Quota
	total    Quota
	closed   bool
}

// lease is the part of a session that the registry's lock guards.
type lease struct {
	memory int64
	// users counts the calls and streams that hold the session.
	users    int
	lastUsed time.Time
	expiry   *time.Timer
	// unwatch stops waiting for the caller's token to be revoked. It is nil if that cannot be.
	unwatch func() bool
}

func newRegistry(limits, reserve Quota, idle time.Duration, log *zerolog.Logger) *registry {
	practice := Quota{limits.Sessions - reserve.Sessions, limits.Memory - reserve.Memory}
	return &registry{limits: limits, practice: practice, idle: idle, log: log, byID: map[string]*session{}, byCaller: map[string]Quota{}}
}

// add finds room for a session, and only then starts it. If its ID is taken, as when two
// connections race, it returns the session that came first. Release the result after use.
func (r *registry) add(fresh *session) (*session, error) {
	fresh.mu.Lock() // Others who find it wait here until it has started.
	defer fresh.mu.Unlock()
	if s, err := r.reserve(fresh); s != fresh {
		return s, err
	}
	started := false
	defer func() {
		if !started {
			r.forget(fresh)
		}
	}()
	if err := fresh.start(); err != nil {
		return nil, err
	}
	started = true
	r.log.Info().Func(fresh.identify).Int("runs", fresh.batch.Runs.Count).Msg("session opened")
	return fresh, nil
}

func (r *registry) reserve(s *session) (*session, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed || r.lookUp(s.id) != nil {
		return r.acquireLocked(s.caller, s.id)
	}
	memory := s.memoryNeeded()
	if err := r.findRoom(s.caller, Quota{1, memory}); err != nil {
		return nil, err
	}
	r.byID[s.id] = s
	r.charge(s, 1, memory)
	s.users = 1
	s.expiry = time.AfterFunc(r.idle, func() { r.expire(s) })
	if s.caller.Valid != nil {
		s.unwatch = context.AfterFunc(s.caller.Valid, func() { r.remove(s, ErrBadToken) })
	}
	return s, nil
}

// lookUp overlooks a session whose token is revoked, since its caller may have a new token before
// it is removed.
func (r *registry) lookUp(id string) *session {
	if s := r.byID[id]; s != nil && s.caller.revoked() {
		r.forgetLocked(s)
	}
	return r.byID[id]
}

// claim counts memory that belongs to no session yet, if there is room, until unclaim is called.
func (r *registry) claim(caller Caller, memory int64) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.findRoom(caller, Quota{Memory: memory})
	if err == nil {
		r.count(caller, Quota{Memory: memory})
	}
	return err
}

func (r *registry) unclaim(caller Caller, memory int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.count(caller, Quota{Memory: -memory})
}

func (r *registry) findRoom(caller Caller, need Quota) error {
	if r.refusal(caller, need) != nil {
		r.reclaim(caller)
	}
	return r.refusal(caller, need)
}

// refusal says why there is no room, or is nil if there is.
func (r *registry) refusal(caller Caller, need Quota) error {
	whose, used, limit := "your quota", r.byCaller[caller.ID], caller.Quota
	if !used.plus(need).exceeds(limit) {
		whose, used, limit = "the server's limit", r.total, r.limits
		if !caller.Ranked && r.practice != r.limits {
			whose, limit = "the server's limit outside ranked play", r.practice
		}
	}
	what, advice := "session", "play fewer runs in each session, or close others"
	switch {
	case !used.plus(need).exceeds(limit):
		return nil
	case need.Sessions == 0:
		what, advice = "environment", "choose a smaller one, or close some sessions"
	case limit.Sessions > 0 && used.Sessions >= limit.Sessions:
		return Refuse(codes.ResourceExhausted, "SERVER_FULL", "%s is %s, and there is none to spare: close some",
			whose, words.Counted(limit.Sessions, "session"))
	}
	return Refuse(codes.ResourceExhausted, "SERVER_FULL", "the %s needs %d MiB, but %s is %d MiB, of which %d are in use: %s",
		what, mebibytes(need.Memory), whose, mebibytes(limit.Memory), mebibytes(used.Memory), advice)
}

func mebibytes(bytes int64) int64 { return (bytes + 1<<20 - 1) >> 20 }

// reclaim drops, ahead of their expiry, the sessions that are over or have lost their stream.
func (r *registry) reclaim(newcomer Caller) {
	for _, s := range r.byID {
		safeFor := reclaimAfter
		if newcomer.Ranked && s.caller.Ranked && s.over.Load() {
			safeFor = 0 // It can be restored, and must not cost anyone an attempt.
		}
		if (s.over.Load() || s.streamed.Load()) && r.unusedFor(s, safeFor) {
			r.forgetLocked(s)
		}
	}
}

func (r *registry) expire(s *session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unusedFor(s, r.idle) {
		r.forgetLocked(s)
		r.log.Info().Func(s.identify).Msg("session expired")
	} else if r.byID[s.id] == s && s.users == 0 && !s.mayExpire() {
		s.expiry.Reset(r.idle) // Its budget will end it.
	}
}

func (r *registry) unusedFor(s *session, span time.Duration) bool {
	return r.byID[s.id] == s && s.users == 0 && time.Since(s.lastUsed) >= span && s.mayExpire()
}

// acquire returns the caller's session, which does not expire until it is released.
func (r *registry) acquire(caller Caller, id string) (*session, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.acquireLocked(caller, id)
}

// acquireByToken is acquire for a session that is under way and ends with this token. For any other
// it returns nil.
func (r *registry) acquireByToken(token, id string) *session {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.lookUp(id)
	if s == nil || s.assignment == nil || !s.assignment.EndsWithToken || s.over.Load() ||
		subtle.ConstantTimeCompare([]byte(token), []byte(s.caller.token)) != 1 {
		return nil
	}
	s.users++
	return s
}

func (r *registry) acquireLocked(caller Caller, id string) (*session, error) {
	s := r.lookUp(id)
	switch {
	case r.closed:
		return nil, errShuttingDown
	case s == nil || s.caller.ID != caller.ID:
		return nil, errNoSession
	}
	s.users++
	return s, nil
}

func (r *registry) release(s *session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byID[s.id] != s {
		return
	}
	s.users--
	s.lastUsed = time.Now()
	s.expiry.Reset(r.idle)
	r.charge(s, 0, s.memoryNeeded()-s.memory)
}

// remove drops a session, and gives those who still hold it the reason.
func (r *registry) remove(s *session, reason error) {
	r.forget(s)
	s.stop(reason)
}

func (r *registry) forget(s *session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forgetLocked(s)
}

func (r *registry) forgetLocked(s *session) {
	if r.byID[s.id] == s {
		delete(r.byID, s.id)
		r.charge(s, -1, -s.memory)
		s.expiry.Stop()
		if s.unwatch != nil {
			s.unwatch()
		}
	}
}

func (r *registry) charge(s *session, sessions int, memory int64) {
	s.memory += memory
	r.count(s.caller, Quota{sessions, memory})
}

func (r *registry) count(caller Caller, amount Quota) {
	r.total = r.total.plus(amount)
	if r.byCaller[caller.ID] = r.byCaller[caller.ID].plus(amount); r.byCaller[caller.ID] == (Quota{}) {
		delete(r.byCaller, caller.ID)
	}
}

func (r *registry) usage() Quota {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.total
}

func (r *registry) close() {
	r.mu.Lock()
	r.closed = true
	all := slices.Collect(maps.Values(r.byID))
	r.mu.Unlock()
	for _, s := range all {
		r.remove(s, errShuttingDown)
	}
}
