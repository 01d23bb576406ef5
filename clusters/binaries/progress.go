package binaries

import (
	"fmt"
	"sync"
	"time"
)

// progress hands lines to the user's function one at a time.
type progress struct {
	mu     sync.Mutex
	report func(string)
}

func (p *progress) say(format string, args ...any) {
	if p.report == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.report(fmt.Sprintf(format, args...))
}

// during announces a slow step, and repeats that it goes on until done is called.
func (p *progress) during(step, remark string) (done func()) {
	p.say("%s (%s)", step, remark)
	began := time.Now()
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		ticker := time.NewTicker(30 * time.Second)
		defer ticker.Stop()
		for {
			select {
			case <-stop:
				return
			case <-ticker.C:
				p.say("still %s, %s so far", step, time.Since(began).Round(time.Second))
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}
