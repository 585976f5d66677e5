package dispatch

import "sync/atomic"

// workers runs each task at once, on a goroutine that is reused where one is
// idle: a new one would have to grow its stack for every request.
type workers struct {
	tasks chan func()
	idle  atomic.Int32
}

const maxIdleWorkers = 2 * MaxConcurrency

func (w *workers) run(task func()) {
	select {
	case w.tasks <- task:
	default:
		go w.work(task)
	}
}

func (w *workers) work(task func()) {
	for task != nil {
		task()
		if task = nil; w.idle.Add(1) <= maxIdleWorkers {
			task = <-w.tasks
		}
		w.idle.Add(-1)
	}
}

func (w *workers) stop() { close(w.tasks) }
