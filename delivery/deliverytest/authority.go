package deliverytest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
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
	return Authority{root: sign(authorityTemplate("Arauto test authority"), newKey(), nil)}
}

// Issue returns a certificate for 127.0.0.1 and the given names.
func (a Authority) Issue(until time.Time, names ...string) tls.Certificate {
	return sign(serverTemplate(until, names...), newKey(), &a.root)
}

// IssueRSA returns a certificate for 127.0.0.1 with an RSA key, which the old cipher suites need.
func (a Authority) IssueRSA(until time.Time) tls.Certificate {
	return sign(serverTemplate(until), must(rsa.GenerateKey(rand.Reader, 2048)), &a.root)
}

// IssueChain returns a certificate for 127.0.0.1 as public authorities make them: it is signed
// by an intermediate, which follows it in the chain, and says where that one is published.
func (a Authority) IssueChain(until time.Time) tls.Certificate {
	intermediate := sign(authorityTemplate("Arauto test intermediate"), newKey(), &a.root)
	template := serverTemplate(until)
	template.IssuingCertificateURL = []string{"http://authority.missing.example/intermediate.der"}
	chain := sign(template, newKey(), &intermediate)
	chain.Certificate = append(chain.Certificate, intermediate.Leaf.Raw)
	return chain
}

// IssueClient returns a client certificate, as a destination is given it.
func (a Authority) IssueClient(name string, until time.Time) endpoint.ClientCertificate {
	issued := sign(&x509.Certificate{Subject: pkix.Name{CommonName: name}, NotAfter: until}, newKey(), &a.root)
	key := must(x509.MarshalPKCS8PrivateKey(issued.PrivateKey))
	return endpoint.ClientCertificate{
		Certificate: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issued.Leaf.Raw})),
		Key:         string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	}
}

// SelfSigned returns a certificate for 127.0.0.1 that no authority has signed.
func SelfSigned(until time.Time) tls.Certificate { return sign(serverTemplate(until), newKey(), nil) }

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

func authorityTemplate(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		NotAfter:              time.Now().Add(24 * time.Hour),
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	}
}

func serverTemplate(until time.Time, names ...string) *x509.Certificate {
	return &x509.Certificate{NotAfter: until, DNSNames: names, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
}

func newKey() crypto.Signer { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

// sign has issuer sign template, or template sign itself if issuer is nil.
func sign(template *x509.Certificate, key crypto.Signer, issuer *tls.Certificate) tls.Certificate {
	template.NotBefore = time.Now().Add(-48 * time.Hour)
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der := must(x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: must(x509.ParseCertificate(der))}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
