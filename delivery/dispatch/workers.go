package dispatch

import "sync/atomic"

// mostIdleWorkers is enough for a few destinations at full speed.
const mostIdleWorkers = 128

// workers runs each attempt on a goroutine of its own, and keeps some of those
// for later attempts, as growing a new one's stack costs more than signing does.
type workers struct {
	handed chan func()
	idle   atomic.Int32
}

func newWorkers() *workers { return &workers{handed: make(chan func())} }

// run never waits.
func (w *workers) run(task func()) {
	select {
	case w.handed <- task:
	default:
		go w.work(task)
	}
}

func (w *workers) work(task func()) {
	for task != nil {
		task()
		task = w.awaitTask()
	}
}

// awaitTask returns nil if the worker is not needed.
func (w *workers) awaitTask() func() {
	defer w.idle.Add(-1)
	if w.idle.Add(1) > mostIdleWorkers {
		return nil
	}
	return <-w.handed
}

// dismiss ends the workers. Nothing may be run after it.
func (w *workers) dismiss() { close(w.handed) }
