package smtptest

import (
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

func (s *session) AuthMechanisms() []string {
	if s.server.options.Mechanisms == nil {
		return []string{sasl.Plain}
	}
	return s.server.options.Mechanisms
}

// Auth fails any mechanism but PLAIN and LOGIN, like a server whose stored hashes cannot support the others.
func (s *session) Auth(mechanism string) (sasl.Server, error) {
	s.server.signInTries.Add(1)
	switch mechanism {
	case sasl.Plain:
		return sasl.NewPlainServer(func(_, user, password string) error { return s.signIn(user, password) }), nil
	case sasl.Login:
		return &loginServer{session: s}, nil
	default:
		return nil, smtp.ErrAuthFailed
	}
}

func (s *session) signIn(user, password string) error {
	s.signedIn = user == "arauto" && password == s.server.options.Password
	if !s.signedIn {
		return smtp.ErrAuthFailed
	}
	return nil
}

// loginServer is the server's side of LOGIN, which go-sasl lacks.
type loginServer struct {
	session *session
	user    string
}

func (l *loginServer) Next(response []byte) (challenge []byte, done bool, err error) {
	switch {
	case len(response) == 0:
		return []byte("Username:"), false, nil
	case l.user == "":
		l.user = string(response)
		return []byte("Password:"), false, nil
	default:
		return nil, true, l.session.signIn(l.user, string(response))
	}
}
