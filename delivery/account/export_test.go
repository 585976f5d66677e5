package account

import "runtime"

// HoldPasswordChecks keeps every password waiting for its turn. The returned
// function waits until count of them are, calls meanwhile, and lets them go on.
func (s *Service) HoldPasswordChecks() (release func(count int, meanwhile func())) {
	s.hasher.semaphore <- struct{}{}
	return func(count int, meanwhile func()) {
		defer func() { <-s.hasher.semaphore }()
		for int(s.hasher.waiting.Load()) < count {
			runtime.Gosched()
		}
		meanwhile()
	}
}

// OutlastKeyLeases makes the next use of any key look it up again.
var OutlastKeyLeases = waitForKeyCaches
