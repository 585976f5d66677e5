// Package smtptest is a real SMTP server on loopback, for tests of what is mailed.
package smtptest

import (
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// Letter is a message as its reader sees it.
type Letter struct {
	To, Subject, Body string
	Header            mail.Header
}

// Server is a real SMTP server on loopback.
type Server struct {
	// URL is the server as --smtp-url takes it, without a password.
	URL     string
	t       testing.TB
	arrived chan struct{}
	// password, if set, is asked of the user "arauto".
	password string

	mu      sync.Mutex
	letters []Letter
	// gate is called with each recipient, and may refuse it or stall.
	gate func(to string) error
}

// New starts a server, which stops when the test ends.
func New(t testing.TB, password string) *Server {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	m := &Server{URL: "smtp://" + listener.Addr().String(), t: t, arrived: make(chan struct{}, 1), password: password}
	newSession := func(*smtp.Conn) (smtp.Session, error) { return &session{server: m}, nil }
	server := smtp.NewServer(smtp.BackendFunc(newSession))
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

// SetGate makes the server call gate with each recipient.
func (m *Server) SetGate(gate func(to string) error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.gate = gate
}

// Take returns what has arrived since it was last called.
func (m *Server) Take() []Letter {
	m.mu.Lock()
	defer m.mu.Unlock()
	letters := m.letters
	m.letters = nil
	return letters
}

// Next waits for a message, and takes that one alone.
func (m *Server) Next() Letter {
	m.t.Helper()
	giveUp := time.After(deliverytest.Patience)
	for {
		m.mu.Lock()
		letters := m.letters
		m.letters = letters[min(1, len(letters)):]
		m.mu.Unlock()
		if len(letters) > 0 {
			return letters[0]
		}
		select {
		case <-m.arrived:
		case <-giveUp:
			m.t.Fatal("no mail arrived")
		}
	}
}

type session struct {
	server   *Server
	signedIn bool
	to       []string
}

func (s *session) Reset()                   { s.to = nil }
func (s *session) Logout() error            { return nil }
func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		s.signedIn = user == "arauto" && password == s.server.password
		if !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if s.server.password != "" && !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.server.mu.Lock()
	gate := s.server.gate
	s.server.mu.Unlock()
	s.to = append(s.to, to)
	if gate != nil {
		return gate(to)
	}
	return nil
}

func (s *session) Data(data io.Reader) error {
	message, err := mail.ReadMessage(data)
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	if err != nil {
		return err
	}
	letter := Letter{To: strings.Join(s.to, ","), Subject: subject, Body: string(body), Header: message.Header}

	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.letters = append(s.server.letters, letter)
	select {
	case s.server.arrived <- struct{}{}:
	default:
	}
	return nil
}
