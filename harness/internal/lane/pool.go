package lane

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Pool holds lanes of one configuration. It starts each when a trial first
// needs it, and replaces it when it is no longer fit.
type Pool struct {
	config Config
	slots  []*slot
	// free has an entry for each further trial that a slot's lane could carry.
	free chan *slot
	// lastStart is a [time.Duration].
	lastStart atomic.Int64
}

// slot holds one lane at a time.
type slot struct {
	mu      sync.Mutex
	current *usage
	// closeErr gathers the errors of closing lanes, which are no trial's fault.
	closeErr error
}

// usage counts the trials on a lane. A retired lane takes no more, and is closed when the last has left.
type usage struct {
	lane    *Lane
	trials  int
	retired bool
}

// NewPool returns a pool of at most so many lanes, each with at most so many trials at once.
func NewPool(config Config, lanes, trialsPerLane int) *Pool {
	p := &Pool{config: config, free: make(chan *slot, lanes*trialsPerLane)}
	for range lanes {
		s := &slot{}
		p.slots = append(p.slots, s)
		for range trialsPerLane {
			p.free <- s
		}
	}
	return p
}

// LastStart returns how long the newest lane took to start, or 0 if none has started.
func (p *Pool) LastStart() time.Duration { return time.Duration(p.lastStart.Load()) }

// Seat is the right to run one trial.
type Seat struct {
	pool  *Pool
	slot  *slot
	usage *usage
}

// Take waits for room. The caller must call [Seat.Leave] or [Seat.Keep].
func (p *Pool) Take() *Seat { return &Seat{pool: p, slot: <-p.free} }

// Lane returns the seat's lane, and starts one for build if need be. A lane
// that died while idle is not replaced out of sight: the trial finds it dead and says so.
func (s *Seat) Lane(ctx context.Context, build Build) (*Lane, error) {
	s.slot.mu.Lock()
	defer s.slot.mu.Unlock()
	if s.slot.current == nil || s.slot.current.retired {
		began := time.Now()
		started, err := start(ctx, s.pool.config, build)
		if err != nil {
			return nil, err
		}
		s.pool.lastStart.Store(int64(time.Since(began)))
		s.slot.current = &usage{lane: started}
	}
	s.usage = s.slot.current
	s.usage.trials++
	return s.usage.lane, nil
}

// Leave gives the seat back. A lane that is not fit is retired.
func (s *Seat) Leave(fit bool) {
	if s.usage != nil {
		s.slot.release(s.usage, fit)
	}
	s.pool.free <- s.slot
}

// Keep gives the seat back and retires its lane, which stays up until release is called.
func (s *Seat) Keep() (release func() error) {
	s.slot.mu.Lock()
	s.usage.retired = true
	s.slot.mu.Unlock()
	s.pool.free <- s.slot
	return func() error {
		s.slot.release(s.usage, false)
		return s.slot.close()
	}
}

func (s *slot) release(u *usage, fit bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	u.trials--
	if !fit || u.retired {
		s.retire(u)
	}
}

func (s *slot) retire(u *usage) {
	u.retired = true
	if u.trials == 0 {
		s.closeErr = errors.Join(s.closeErr, u.lane.close())
	}
}

func (s *slot) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil && !s.current.retired {
		s.retire(s.current)
	}
	err := s.closeErr
	s.closeErr = nil
	return err
}

// Close ends the pool's lanes. Every seat must have been given back.
func (p *Pool) Close() error {
	var closing errgroup.Group
	for _, s := range p.slots {
		closing.Go(s.close)
	}
	return closing.Wait()
}
