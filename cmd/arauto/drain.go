package main

import (
	"context"
	"time"
)

// afterDrain returns a context that ends --drain after stopping does, or when it is cancelled.
func (s *server) afterDrain(stopping context.Context) (context.Context, context.CancelFunc) {
	if s.flags.Drain == 0 {
		return context.WithCancel(stopping)
	}
	working, cancel := context.WithCancel(context.WithoutCancel(stopping))
	context.AfterFunc(stopping, func() {
		if working.Err() == nil {
			s.log.Info("draining; a second signal ends the process at once", "for", s.flags.Drain.String())
			time.AfterFunc(s.flags.Drain, cancel)
		}
	})
	return working, cancel
}
