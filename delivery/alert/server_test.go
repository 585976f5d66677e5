package alert_test

import (
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// letter is a message as its reader sees it.
type letter struct {
	to, subject, body string
	header            mail.Header
}

// mailServer is a real SMTP server on loopback.
type mailServer struct {
	address string
	// password, if set, is asked of the user "arauto".
	password string

	mu      sync.Mutex
	letters []letter
	// gate is called with each recipient, and may refuse it or stall.
	gate func(to string) error
}

func newMailServer(t *testing.T, password string) *mailServer {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	m := &mailServer{address: listener.Addr().String(), password: password}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &mailSession{server: m}, nil }))
	server.AllowInsecureAuth = true
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // ends with the listener
	t.Cleanup(func() {
		server.Close()
		listener.Close()
		serving.Wait()
	})
	return m
}

func (m *mailServer) setGate(gate func(to string) error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.gate = gate
}

// take returns what has arrived since it was last called.
func (m *mailServer) take() (letters []letter) {
	m.mu.Lock()
	defer m.mu.Unlock()
	letters, m.letters = m.letters, nil
	return letters
}

type mailSession struct {
	server   *mailServer
	signedIn bool
	to       []string
}

func (s *mailSession) Reset()                   { s.to = nil }
func (s *mailSession) Logout() error            { return nil }
func (s *mailSession) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *mailSession) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.signedIn = user == "arauto" && password == s.server.password; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *mailSession) Mail(string, *smtp.MailOptions) error {
	if s.server.password != "" && !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.server.mu.Lock()
	gate := s.server.gate
	s.server.mu.Unlock()
	if s.to = append(s.to, to); gate != nil {
		return gate(to)
	}
	return nil
}

func (s *mailSession) Data(data io.Reader) error {
	message, err := mail.ReadMessage(data)
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.letters = append(s.server.letters, letter{strings.Join(s.to, ","), subject, string(body), message.Header})
	return err
}
