package subjects

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"time"
)

// writeKueueCerts makes the files of Kueue's webhook Secret, and puts them where
// a pod would have it mounted. Kueue's own certificate manager keeps them only if
// they have its names, RSA keys, and more than 90 days left; its own would lack 127.0.0.1.
func writeKueueCerts(dir string) (map[string][]byte, error) {
	service := "kueue-webhook-service." + kueueNamespace + ".svc"
	ca := &x509.Certificate{
		Subject: pkix.Name{CommonName: "kueue-ca", Organization: []string{"kueue"}}, DNSNames: []string{"kueue-ca"},
		KeyUsage: x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign, IsCA: true, BasicConstraintsValid: true,
	}
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: service}, DNSNames: []string{service}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	files := map[string][]byte{}
	var signer *rsa.PrivateKey
	for _, c := range []struct {
		name     string
		template *x509.Certificate
	}{{"ca", ca}, {"tls", leaf}} {
		key, err := rsa.GenerateKey(rand.Reader, 2048)
		if err != nil {
			return nil, err
		}
		if signer == nil {
			signer = key
		}
		c.template.NotBefore, c.template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(5, 0, 0)
		der, err := x509.CreateCertificate(rand.Reader, c.template, ca, &key.PublicKey, signer)
		if err != nil {
			return nil, err
		}
		files[c.name+".crt"] = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
		files[c.name+".key"] = pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return nil, err
		}
	}
	return files, nil
}
