package deliverytest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"sync"
	"time"
)

// Authority is a certificate authority that exists only in tests.
type Authority struct{ root tls.Certificate }

var (
	trusted          = sync.OnceValue(NewAuthority)
	validCertificate = sync.OnceValue(func() tls.Certificate {
		return Trusted().Issue(time.Now().Add(24*time.Hour),
			"hooks.example", "*.hooks.example", "minha_loja.hooks.example", "loja.example", "xn--ao-siap.example")
	})
)

// Trusted returns the authority that every rig trusts.
func Trusted() Authority { return trusted() }

// NewAuthority returns an authority that nothing trusts.
func NewAuthority() Authority {
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "Arauto test authority"},
		NotAfter:              time.Now().Add(24 * time.Hour),
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	}
	return Authority{root: sign(template, nil)}
}

// Issue returns a certificate for 127.0.0.1 and the given names.
func (a Authority) Issue(until time.Time, names ...string) tls.Certificate {
	template := &x509.Certificate{NotAfter: until, DNSNames: names, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	return sign(template, &a.root)
}

// Pool returns roots that hold the authority alone.
func (a Authority) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(a.root.Leaf)
	return pool
}

// PEM returns the authority as SSL_CERT_FILE takes it.
func (a Authority) PEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.root.Leaf.Raw})
}

// sign has issuer sign template, or template sign itself if issuer is nil.
func sign(template *x509.Certificate, issuer *tls.Certificate) tls.Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template.NotBefore = time.Now().Add(-48 * time.Hour)
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der := must(x509.CreateCertificate(rand.Reader, template, issuer.Leaf, &key.PublicKey, issuer.PrivateKey))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: must(x509.ParseCertificate(der))}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
