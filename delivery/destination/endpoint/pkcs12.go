package endpoint

import (
	"crypto/x509"
	"encoding/asn1"
	"encoding/base64"
	"errors"
	"math/big"
	"time"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

const (
	maxPKCS12Bytes = maxChainBytes + maxKeyBytes
	// maxIterations bounds the work of opening a file, because the file sets how many times its password is hashed.
	// Windows and OpenSSL ask for about 2,000 in each of three places, and the most careful programs for 600,000.
	maxIterations = 2_000_000
	// pkcs12Timeout is far longer than that many iterations take.
	pkcs12Timeout = 10 * time.Second
)

// pkcs12Semaphore lets one file be opened at a time. An iteration count that is itself encrypted cannot be checked
// beforehand, and the library cannot be interrupted, so a hostile file can occupy one core, but no more.
var pkcs12Semaphore = make(chan struct{}, 1)

// ReadPKCS12 converts a base64-encoded .pfx or .p12 file to PEM. It also accepts a PEM file.
func ReadPKCS12(inBase64, password string) (ClientCertificate, error) {
	file, err := base64.StdEncoding.DecodeString(notBase64.ReplaceAllString(inBase64, ""))
	switch {
	case err != nil:
		return ClientCertificate{}, problem.BadPKCS12.At("pkcs12")
	case len(file) > maxPKCS12Bytes:
		return ClientCertificate{}, problem.TooLarge.At("pkcs12", maxPKCS12Bytes>>10)
	case pemBlock.Match(file):
		return ClientCertificate{Certificate: string(file)}, nil
	case countIterations(file, 0) > maxIterations:
		return ClientCertificate{}, problem.CostlyPKCS12.At("pkcs12")
	}
	timeout := time.After(pkcs12Timeout)
	select {
	case pkcs12Semaphore <- struct{}{}:
	case <-timeout:
		return ClientCertificate{}, problem.Overloaded.New()
	}
	var opened ClientCertificate
	ended := make(chan error, 1)
	go func() {
		defer func() { <-pkcs12Semaphore }()
		var err error
		opened, err = openPKCS12(file, password)
		ended <- err
	}()
	select {
	case err := <-ended:
		return opened, err
	case <-timeout:
		return ClientCertificate{}, problem.CostlyPKCS12.At("pkcs12")
	}
}

func openPKCS12(file []byte, password string) (opened ClientCertificate, err error) {
	defer func() {
		// The library panics on some damaged files, and in this goroutine that would end the process.
		if recover() != nil {
			err = problem.BadPKCS12.At("pkcs12")
		}
	}()
	key, first, others, err := pkcs12.DecodeChain(file, password)
	if trimmed := input.Trim(password); errors.Is(err, pkcs12.ErrIncorrectPassword) && trimmed != password {
		key, first, others, err = pkcs12.DecodeChain(file, trimmed)
	}
	if errors.Is(err, pkcs12.ErrIncorrectPassword) {
		return ClientCertificate{}, problem.WrongPKCS12Password.At("password")
	}
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err != nil || keyErr != nil {
		return ClientCertificate{}, problem.BadPKCS12.At("pkcs12")
	}
	opened.Key = encodePEM("PRIVATE KEY", keyDER)
	// A handshake needs the leaf certificate first, and some programs write the CA's first.
	for _, certificate := range append([]*x509.Certificate{first}, others...) {
		alone := ClientCertificate{Certificate: encodePEM("CERTIFICATE", certificate.Raw), Key: opened.Key}
		if _, err := alone.Pair(); err == nil {
			opened.Certificate = alone.Certificate + opened.Certificate
		} else {
			opened.Certificate += alone.Certificate
		}
	}
	return opened, nil
}

// countIterations sums the iteration counts in DER data. Each is the integer that follows a salt, which is an octet
// string.
func countIterations(der []byte, depth int) (sum float64) {
	// A file's deepest count is about 16 levels down.
	const maxDepth = 32
	followsSalt := false
	for len(der) > 0 && depth < maxDepth {
		var value asn1.RawValue
		var err error
		if der, err = asn1.Unmarshal(der, &value); err != nil {
			return sum
		}
		isUniversal := value.Class == asn1.ClassUniversal
		switch {
		case isUniversal && value.Tag == asn1.TagInteger && followsSalt:
			count, _ := new(big.Int).SetBytes(value.Bytes).Float64()
			sum += count
		case value.IsCompound, isUniversal && value.Tag == asn1.TagOctetString:
			sum += countIterations(value.Bytes, depth+1)
		}
		followsSalt = isUniversal && value.Tag == asn1.TagOctetString
	}
	return sum
}
