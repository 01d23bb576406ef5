// Package certs makes the keys and certificates of servers that live for one run.
package certs

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"
)

// Pair is a certificate and its key, in PEM.
type Pair struct{ Cert, Key []byte }

// Authority signs certificates.
type Authority struct {
	Pair
	template *x509.Certificate
	key      crypto.Signer
}

// NewAuthority returns an authority whose name is also its certificate's DNS name.
func NewAuthority(name string) (*Authority, error) {
	key, encoded, err := newKey()
	if err != nil {
		return nil, err
	}
	return selfSign(name, key, encoded)
}

// NewRSAAuthority is [NewAuthority] for programs that can read only an RSA key, which is slow to make.
func NewRSAAuthority(name string) (*Authority, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	return selfSign(name, key, encode("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key)))
}

// NewKey returns a private key in PEM.
func NewKey() ([]byte, error) {
	_, encoded, err := newKey()
	return encoded, err
}

// Server returns a certificate for 127.0.0.1, localhost and the DNS names.
func (a *Authority) Server(names ...string) (Pair, error) {
	return a.issue(&x509.Certificate{
		Subject:     pkix.Name{CommonName: "localhost"},
		DNSNames:    append([]string{"localhost"}, names...),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	})
}

// Client returns a certificate that Kubernetes takes for a user in a group.
func (a *Authority) Client(user, group string) (Pair, error) {
	return a.issue(&x509.Certificate{
		Subject:     pkix.Name{CommonName: user, Organization: []string{group}},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
}

func selfSign(name string, key crypto.Signer, encodedKey []byte) (*Authority, error) {
	a := &Authority{key: key, template: &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, DNSNames: []string{name},
		KeyUsage: x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign, IsCA: true, BasicConstraintsValid: true,
	}}
	cert, err := a.sign(a.template, key.Public())
	a.Pair = Pair{Cert: cert, Key: encodedKey}
	return a, err
}

func (a *Authority) issue(template *x509.Certificate) (Pair, error) {
	key, encodedKey, err := newKey()
	if err != nil {
		return Pair{}, err
	}
	template.KeyUsage = x509.KeyUsageDigitalSignature
	cert, err := a.sign(template, key.Public())
	return Pair{Cert: cert, Key: encodedKey}, err
}

// sign gives years of life, since a controller that rotates certificates replaces one that has only months left.
func (a *Authority) sign(template *x509.Certificate, key crypto.PublicKey) ([]byte, error) {
	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = time.Now().AddDate(2, 0, 0)
	der, err := x509.CreateCertificate(rand.Reader, template, a.template, key, a.key)
	return encode("CERTIFICATE", der), err
}

func newKey() (key crypto.Signer, encoded []byte, err error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	der, err := x509.MarshalECPrivateKey(private)
	return private, encode("EC PRIVATE KEY", der), err
}

func encode(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}
