package dispatch

import "sync/atomic"

// mostIdleWorkers is enough for a few destinations at full speed.
const mostIdleWorkers = 128

// workerPool runs each attempt on a goroutine of its own, and keeps some of those
// for later attempts, as growing a new one's stack costs more than signing does.
type workerPool struct {
	handed chan func()
	idle   atomic.Int32
}

func newWorkerPool() *workerPool { return &workerPool{handed: make(chan func())} }

// run never waits.
func (w *workerPool) run(task func()) {
	select {
	case w.handed <- task:
	default:
		go w.work(task)
	}
}

func (w *workerPool) work(task func()) {
	for task != nil {
		task()
		task = w.awaitTask()
	}
}

// awaitTask returns nil if the worker is not needed.
func (w *workerPool) awaitTask() func() {
	defer w.idle.Add(-1)
	if w.idle.Add(1) > mostIdleWorkers {
		return nil
	}
	return <-w.handed
}

// dismiss ends the workers. Nothing may be run after it.
func (w *workerPool) dismiss() { close(w.handed) }
