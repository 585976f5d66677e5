package endpoint_test

import (
	"bytes"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

func TestAPEMIsReadWhateverBecameOfItsLineBreaks(t *testing.T) {
	whole := deliverytest.Trusted().IssueClient("loja", time.Now().Add(time.Hour))
	for _, lineBreak := range []string{"", " ", `\n`, `\r\n`, "\r\n", "\n> ", "\n    "} {
		pasted := endpoint.ClientCertificate{
			Certificate: strings.ReplaceAll(whole.Certificate, "\n", lineBreak),
			Key:         `"` + strings.ReplaceAll(whole.Key, "\n", lineBreak) + `"`,
		}
		clean, err := pasted.Clean(nil)
		if err != nil || *clean != whole {
			t.Errorf("with %q for a line break: %v", lineBreak, err)
		}
	}
}

func TestAPKCS12FileIsReadOrItsFaultNamed(t *testing.T) {
	issued := deliverytest.Trusted().IssueClient("loja", time.Now().Add(time.Hour))
	pair, err := issued.Pair()
	deliverytest.ErrorIs(t, "the pair", err, nil)
	block, _ := pem.Decode(deliverytest.Trusted().PEM())
	authority, err := x509.ParseCertificate(block.Bytes)
	deliverytest.ErrorIs(t, "the authority", err, nil)
	encode := func(encoder *pkcs12.Encoder, first, second *x509.Certificate) []byte {
		file, err := encoder.Encode(pair.PrivateKey, first, []*x509.Certificate{second}, "senha ç")
		deliverytest.ErrorIs(t, "encoding", err, nil)
		return file
	}
	modern := encode(pkcs12.Modern, pair.Leaf, authority)
	// Each count of 70,000 is three bytes long, and so has room for one of 8,388,607.
	costly := bytes.ReplaceAll(encode(pkcs12.Modern.WithIterations(70_000), pair.Leaf, authority),
		[]byte{2, 3, 0x01, 0x11, 0x70}, []byte{2, 3, 0x7f, 0xff, 0xff})

	for name, c := range map[string]struct {
		file     []byte
		password string
		want     error
	}{
		"modern":                 {modern, "senha ç", nil},
		"from an old Windows":    {encode(pkcs12.LegacyRC2, pair.Leaf, authority), "senha ç", nil},
		"the authority first":    {encode(pkcs12.LegacyDES, authority, pair.Leaf), "senha ç", nil},
		"a space pasted with it": {modern, "senha ç ", nil},
		"PEM":                    {[]byte(issued.Key + issued.Certificate), "", nil},
		"a wrong password":       {modern, "outra", problem.WrongPKCS12Password},
		"cut short":              {modern[:300], "senha ç", problem.BadPKCS12},
		"too costly":             {costly, "senha ç", problem.CostlyPKCS12},
		"too large":              {make([]byte, 50<<10), "", problem.TooLarge},
	} {
		read, err := endpoint.ReadPKCS12(base64.StdEncoding.EncodeToString(c.file), c.password)
		deliverytest.ErrorIs(t, name, err, c.want)
		if c.want != nil {
			continue
		}
		if clean, err := read.Clean(nil); err != nil || clean.Info().Subject != "loja" {
			t.Errorf("%s: %v", name, err)
		}
	}
}
