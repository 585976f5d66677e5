package views

import _ "embed"

// Receiver is a short program that receives webhooks, as the guide shows it.
type Receiver struct {
	Language, File, Source string
	// Command runs File on 127.0.0.1, at the port in PORT or at 9000, and prints
	// the address once it listens.
	Command string
}

var (
	//go:embed receivers/receiver.mjs
	nodeReceiver string
	//go:embed receivers/receiver.py
	pythonReceiver string
	//go:embed receivers/receiver.php
	phpReceiver string
	//go:embed receivers/receiver.go.txt
	goReceiver string
)

// Receivers are the guide's receivers. Tests run these exact sources.
var Receivers = []Receiver{
	{"Node.js", "receiver.mjs", nodeReceiver, "node receiver.mjs"},
	{"Python", "receiver.py", pythonReceiver, "python3 receiver.py"},
	{"PHP", "receiver.php", phpReceiver, "php -S 127.0.0.1:${PORT:-9000} receiver.php"},
	{"Go", "receiver.go", goReceiver, "go run receiver.go"},
}
