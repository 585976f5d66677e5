package endpoint

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"regexp"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Size limits for a client certificate's chain and key. The key's limit fits an 8,192-bit RSA key, and so
// bounds the work of a handshake.
const (
	maxChainBytes = 32 << 10
	maxKeyBytes   = 8 << 10
)

// ClientCertificate is what Arauto presents to a receiver in mutual TLS, in PEM.
type ClientCertificate struct {
	// Certificate may be followed by its chain.
	Certificate string `json:"certificate"`
	Key         string `json:"key"`
}

// Pair returns the certificate as crypto/tls takes it.
func (c ClientCertificate) Pair() (tls.Certificate, error) {
	return tls.X509KeyPair([]byte(c.Certificate), []byte(c.Key))
}

// Info returns the certificate's subject and expiry, or nil if there is none.
func (c *ClientCertificate) Info() *model.Certificate {
	if c == nil {
		return nil
	}
	block, _ := pem.Decode([]byte(c.Certificate))
	if block == nil {
		return nil
	}
	leaf, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return nil
	}
	subject := cmp.Or(leaf.Subject.CommonName, leaf.Subject.String())
	return &model.Certificate{Subject: problem.Truncate(subject), ExpiresAt: model.At(leaf.NotAfter)}
}

// ExpiresAt returns when the certificate expires, or 0 if there is no certificate.
func (c *ClientCertificate) ExpiresAt() model.Millis {
	if info := c.Info(); info != nil {
		return info.ExpiresAt
	}
	return 0
}

// Clean validates an owner's input and returns only the certificates and the key. It finds them in either field, so a
// key pasted with the certificate is never shown. A key that is Mask or empty is taken from saved, which may be nil.
func (c ClientCertificate) Clean(saved *ClientCertificate) (*ClientCertificate, error) {
	if len(c.Certificate)+len(c.Key) > 2*(maxChainBytes+maxKeyBytes) {
		return nil, problem.TooLarge.At("certificate", maxChainBytes>>10)
	}
	clean, isLocked := splitPEM(c.Certificate + "\n" + c.Key)
	if typed := input.Trim(c.Key); clean.Key == "" && saved != nil && (typed == "" || IsMask(typed)) {
		clean.Key = saved.Key
	}
	switch {
	case len(clean.Certificate) > maxChainBytes:
		return nil, problem.TooLarge.At("certificate", maxChainBytes>>10)
	case len(clean.Key) > maxKeyBytes:
		return nil, problem.TooLarge.At("key", maxKeyBytes>>10)
	case clean.Info() == nil:
		return nil, problem.NoCertificate.At("certificate")
	case isLocked:
		return nil, problem.LockedPrivateKey.At("key")
	case clean.Key == "":
		return nil, problem.NoPrivateKey.At("key")
	}
	if _, err := clean.Pair(); err != nil {
		return nil, problem.KeyOfOtherCertificate.At("key")
	}
	return &clean, nil
}

// pemBlock matches a PEM block even if its line breaks were lost. Its groups are the type and the content.
var pemBlock = regexp.MustCompile(`(?s)-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END `)

// notBase64 matches what copying adds to a block's content: the indentation of a YAML file, the quotation marks of an
// e-mail, the spaces of a one-line field, and the \n and \/ of JSON or of an environment variable.
var notBase64 = regexp.MustCompile(`\\+[nr]|[^A-Za-z0-9+/=]`)

// splitPEM extracts the certificates and the key, and reports whether it found a key that has a password.
func splitPEM(pasted string) (found ClientCertificate, isLocked bool) {
	for _, match := range pemBlock.FindAllStringSubmatch(pasted, -1) {
		blockType, content := match[1], match[2]
		der, err := base64.StdEncoding.DecodeString(notBase64.ReplaceAllString(content, ""))
		switch {
		case blockType == "ENCRYPTED PRIVATE KEY", strings.Contains(content, "DEK-Info:"):
			isLocked = true
		case err != nil:
		case blockType == "CERTIFICATE":
			found.Certificate += encodePEM(blockType, der)
		case strings.HasSuffix(blockType, "PRIVATE KEY"):
			found.Key = encodePEM(blockType, der)
		}
	}
	return found, isLocked
}

func encodePEM(blockType string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: blockType, Bytes: der}))
}
