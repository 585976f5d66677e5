package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// readPassword prompts on a terminal, and otherwise takes the first line of stdin.
func readPassword(c *console) (string, error) {
	if file, ok := c.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return promptPassword(c, int(file.Fd()))
	}
	line, err := bufio.NewReader(io.LimitReader(c.stdin, 4096)).ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	// A file that was saved on Windows may bring a byte-order mark and a carriage return.
	line = strings.TrimPrefix(line, "\uFEFF")
	return strings.TrimRight(line, "\r\n"), nil
}

func promptPassword(c *console, terminal int) (string, error) {
	// In raw mode Ctrl-C ends the prompt, and the echo comes back on.
	state, err := term.MakeRaw(terminal)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(terminal, state) }()
	prompt := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{c.stdin, c.stderr}, "")
	password, err := prompt.ReadPassword("Password: ")
	if err != nil {
		return "", errors.New("no password was given")
	}
	if again, err := prompt.ReadPassword("Again: "); err != nil || again != password {
		return "", errors.New("the two passwords differ")
	}
	return password, nil
}
