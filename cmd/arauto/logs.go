package main

import (
	"bufio"
	"io"
	"sync"
	"time"
)

// logDelay is the longest that a line waits, and so the most that a crash loses.
const logDelay = 50 * time.Millisecond

// logBuffer gathers log lines, as a system call for each would cost a busy
// server a twentieth of its throughput.
type logBuffer struct {
	mu  sync.Mutex
	out io.Writer
	buf *bufio.Writer
}

func newLogBuffer(out io.Writer) *logBuffer {
	return &logBuffer{out: out, buf: bufio.NewWriterSize(out, 64<<10)}
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.buf.Available() < len(line) {
		l.flushLocked() // Otherwise the line would be split, and another process could write in between.
	}
	if l.buf.Buffered() == 0 {
		time.AfterFunc(logDelay, l.flush)
	}
	return l.buf.Write(line)
}

func (l *logBuffer) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.flushLocked()
}

func (l *logBuffer) flushLocked() {
	if l.buf.Flush() != nil {
		l.buf.Reset(l.out) // A full disk loses these lines, but must not stop all later ones.
	}
}
