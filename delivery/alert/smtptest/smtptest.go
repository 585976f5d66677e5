// Package smtptest is a real SMTP server on loopback, for tests of what is mailed.
package smtptest

import (
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/delivery/alert"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// Server takes any message.
type Server struct {
	// URL is the server as --smtp-url takes it.
	URL     string
	t       testing.TB
	arrived chan alert.Message
}

// New starts a server, which stops when the test ends.
func New(t testing.TB) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{URL: "smtp://" + listener.Addr().String(), t: t, arrived: make(chan alert.Message, 100)}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{arrived: s.arrived}, nil }))
	go func() { _ = server.Serve(listener) }() // returns when it is closed
	t.Cleanup(func() { _ = server.Close() })
	return s
}

// Next waits for the next message, and returns it decoded.
func (s *Server) Next() alert.Message {
	s.t.Helper()
	select {
	case message := <-s.arrived:
		return message
	case <-time.After(deliverytest.Patience):
		s.t.Fatal("no mail arrived")
		return alert.Message{}
	}
}

type session struct {
	to      string
	arrived chan<- alert.Message
}

func (*session) Reset()                               {}
func (*session) Logout() error                        { return nil }
func (*session) Mail(string, *smtp.MailOptions) error { return nil }

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to = to
	return nil
}

func (s *session) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	s.arrived <- alert.Message{To: s.to, Subject: subject, Body: string(body)}
	return err
}
