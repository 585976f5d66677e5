// Package smtptest is a real SMTP server on loopback, for tests of what is mailed.
package smtptest

import (
	"cmp"
	"crypto/tls"
	"io"
	"log"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// Message is a message as its reader sees it.
type Message struct {
	To, Subject, Body string
	Header            mail.Header
	// Greeting, From, WantsUTF8 and Encrypted are from the session that brought it.
	Greeting, From       string
	WantsUTF8, Encrypted bool
}

// Options say what kind of server it is.
type Options struct {
	// Password, if set, is required of the user "arauto".
	Password string
	// Mechanisms are the ways to sign in that are offered. The default is PLAIN.
	Mechanisms []string
	// Address is a loopback address to listen on. The default is any port of 127.0.0.1.
	Address string
	// Certificate enables STARTTLS or, with StartsInTLS, TLS from the start.
	Certificate *tls.Certificate
	StartsInTLS bool
	// TakesUTF8 makes the server offer SMTPUTF8.
	TakesUTF8 bool
}

// Server is a real SMTP server on loopback.
type Server struct {
	// URL is the server as --smtp-url takes it, without a password.
	URL         string
	t           testing.TB
	arrived     chan struct{}
	options     Options
	signInTries atomic.Int32

	mu      sync.Mutex
	letters []Message
	// gate is called with each recipient, and may refuse it or stall.
	gate func(to string) error
}

// New starts a plain server, which stops when the test ends.
func New(t testing.TB, password string) *Server {
	t.Helper()
	return NewWith(t, Options{Password: password})
}

// NewWith starts a server with the given options, which stops when the test ends.
func NewWith(t testing.TB, options Options) *Server {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", cmp.Or(options.Address, "127.0.0.1:0"))
	if err != nil {
		t.Fatal(err)
	}
	m := &Server{URL: "smtp://" + listener.Addr().String(), t: t, arrived: make(chan struct{}, 1), options: options}
	newSession := func(conn *smtp.Conn) (smtp.Session, error) { return &session{server: m, conn: conn}, nil }
	server := smtp.NewServer(smtp.BackendFunc(newSession))
	server.AllowInsecureAuth = true
	server.EnableSMTPUTF8 = options.TakesUTF8
	server.ErrorLog = log.New(io.Discard, "", 0) // Tests break off handshakes on purpose.
	if options.Certificate != nil {
		server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{*options.Certificate}}
	}
	if options.StartsInTLS {
		m.URL = "smtps://" + listener.Addr().String()
		listener = tls.NewListener(listener, server.TLSConfig)
	}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // ends with the listener
	t.Cleanup(func() {
		server.Close()
		listener.Close()
		serving.Wait()
	})
	return m
}

// SignInTries counts the times that a client has begun to sign in.
func (m *Server) SignInTries() int { return int(m.signInTries.Load()) }

// SetGate makes the server call gate with each recipient.
func (m *Server) SetGate(gate func(to string) error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.gate = gate
}

// Take returns what has arrived since it was last called.
func (m *Server) Take() []Message {
	m.mu.Lock()
	defer m.mu.Unlock()
	letters := m.letters
	m.letters = nil
	return letters
}

// Next waits for a message, and removes and returns only the oldest.
func (m *Server) Next() Message {
	m.t.Helper()
	giveUp := time.After(deliverytest.WaitTimeout)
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
	server    *Server
	conn      *smtp.Conn
	signedIn  bool
	from      string
	wantsUTF8 bool
	to        []string
}

func (s *session) Reset()        { s.to = nil }
func (s *session) Logout() error { return nil }

func (s *session) Mail(from string, options *smtp.MailOptions) error {
	s.from = from
	s.wantsUTF8 = options.UTF8
	if s.server.options.Password != "" && !s.signedIn {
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
	_, encrypted := s.conn.TLSConnectionState()
	letter := Message{
		To: strings.Join(s.to, ","), Subject: subject, Body: string(body), Header: message.Header,
		Greeting: s.conn.Hostname(), From: s.from, WantsUTF8: s.wantsUTF8, Encrypted: encrypted,
	}

	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.letters = append(s.server.letters, letter)
	select {
	case s.server.arrived <- struct{}{}:
	default:
	}
	return nil
}
