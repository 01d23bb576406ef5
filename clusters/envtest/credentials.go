package envtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters/internal/certs"
)

// The API server's files, in the cluster's folder.
const (
	authorityFile  = "ca.crt"
	servingCert    = "apiserver.crt"
	servingKey     = "apiserver.key"
	tokenSignerKey = "service-accounts.key"
)

// writeCredentials writes the API server's keys into dir, and returns its administrator's.
func writeCredentials(dir string, port int) (*rest.Config, error) {
	authority, err := certs.NewAuthority("wedge-ca")
	if err != nil {
		return nil, err
	}
	server, err := authority.Server()
	if err != nil {
		return nil, err
	}
	admin, err := authority.Client("admin", "system:masters")
	if err != nil {
		return nil, err
	}
	signer, err := certs.NewKey()
	if err != nil {
		return nil, err
	}
	// The API server checks a client's certificate on every request. One that is itself trusted has no signature to check.
	trusted := slices.Concat(authority.Cert, admin.Cert)
	files := map[string][]byte{authorityFile: trusted, servingCert: server.Cert, servingKey: server.Key, tokenSignerKey: signer}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return nil, err
		}
	}
	return &rest.Config{
		Host:            fmt.Sprintf("https://%s:%d/", loopback, port),
		TLSClientConfig: rest.TLSClientConfig{CAData: authority.Cert, CertData: admin.Cert, KeyData: admin.Key},
		QPS:             -1,
	}, nil
}
