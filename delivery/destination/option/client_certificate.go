package option

import (
	"errors"
	"net/url"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Certificate is the value of ClientCertificate. Subject and ExpiresAt are only ever shown.
type Certificate struct {
	Certificate string  `json:"certificate"`
	Key         string  `json:"key"`
	Subject     string  `json:"subject"`
	ExpiresAt   *string `json:"expires_at"`
}

// ClientCertificate is presented to a receiver that asks for one in mutual TLS. It is nil for none.
var ClientCertificate = Option[*Certificate]{
	name: "client_certificate",
	codec: codec[*Certificate]{
		decodeJSON: decodeCertificate, parseForm: parseCertificate, encodeForm: encodeCertificate, isSlowToParse: true,
	},
	get: func(s Settings) *Certificate {
		info := s.Credentials.ClientCertificate.Info()
		if info == nil {
			return nil
		}
		return &Certificate{
			Certificate: s.Credentials.ClientCertificate.Certificate,
			Key:         endpoint.Mask,
			Subject:     info.Subject,
			ExpiresAt:   event.TimeOrNull(info.ExpiresAt),
		}
	},
	set: func(s *Settings, given *Certificate, _ Rules) error {
		if given == nil {
			s.Credentials.ClientCertificate = nil
			s.CertificateExpiresAt = 0
			return nil
		}
		pair := endpoint.ClientCertificate{Certificate: given.Certificate, Key: given.Key}
		clean, err := pair.Clean(s.Credentials.ClientCertificate)
		s.Credentials.ClientCertificate = clean
		s.CertificateExpiresAt = clean.ExpiresAt()
		return problem.Within("client_certificate", err)
	},
	// No hidden function is needed: a certificate has only one key, so the key cannot change alone.
}

func decodeCertificate(name string, value jsontext.Value) (*Certificate, error) {
	fields, err := jsondoc.Split(name, jsondoc.AsMap(value))
	if err != nil {
		return nil, err
	}
	if fields.Get("pkcs12") != nil {
		return decodePKCS12(name, fields)
	}
	var c Certificate
	return &c, problem.Within(name, errors.Join(
		fields.RejectUnknown("", "certificate", "key", "subject", "expires_at"),
		fields.Decode("certificate", "string", &c.Certificate),
		fields.Decode("key", "string", &c.Key),
	))
}

func decodePKCS12(name string, fields jsondoc.Document) (*Certificate, error) {
	var file, password string
	err := errors.Join(
		fields.RejectUnknown("", "pkcs12", "password"),
		fields.Decode("pkcs12", "string", &file),
		fields.Decode("password", "string", &password),
	)
	if err != nil {
		return nil, problem.Within(name, err)
	}
	return readPKCS12(name, file, password)
}

func readPKCS12(name, inBase64, password string) (*Certificate, error) {
	pair, err := endpoint.ReadPKCS12(inBase64, password)
	return &Certificate{Certificate: pair.Certificate, Key: pair.Key}, problem.Within(name, err)
}

// parseCertificate reads the form's certificate. It returns nil if the certificate was cleared, even with the key's
// mask left in. An uploaded file overrides the two text fields, which usually hold the certificate being replaced.
func parseCertificate(field formField) (*Certificate, error) {
	if file := field.part("pkcs12"); file != "" {
		return readPKCS12(field.name, file, field.part("password"))
	}
	if field.part("password") != "" && field.part("certificate") == "" {
		return nil, problem.Required.At(field.name + ".pkcs12")
	}
	c := Certificate{Certificate: input.Trim(field.part("certificate")), Key: input.Trim(field.part("key"))}
	if c.Certificate == "" && (c.Key == "" || endpoint.IsMask(c.Key)) {
		return nil, nil
	}
	return &c, nil
}

func encodeCertificate(name string, c *Certificate) url.Values {
	if c == nil {
		c = &Certificate{}
	}
	return url.Values{name + ".certificate": {c.Certificate}, name + ".key": {c.Key}}
}
