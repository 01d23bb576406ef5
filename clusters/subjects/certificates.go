package subjects

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters/internal/certs"
)

const (
	authorityFile = "ca.crt"
	// defaultCertDir is where controller-runtime looks for a certificate, within TMPDIR.
	defaultCertDir = "k8s-webhook-server/serving-certs"
)

// makeCertificate makes the webhook server's certificate.
//
// An empty Secret among the manifests is the mark of a subject that would make its
// own, with the library cert-controller. In a pod it may: see [ownSecret]. Otherwise
// nothing mounts the Secret, so it is filled with a certificate that the library
// keeps: one from an authority that has an RSA key and is named NAME-ca.
func (in *installation) makeCertificate() error {
	var toFill []*unstructured.Unstructured
	for _, object := range in.objects {
		isEmptySecret := object.GetKind() == "Secret" && object.Object["data"] == nil && object.Object["stringData"] == nil
		if isEmptySecret && in.Deployment == "" && len(in.webhooks) > 0 {
			toFill = append(toFill, object)
		}
	}
	newAuthority := certs.NewAuthority
	if len(toFill) > 0 {
		newAuthority = certs.NewRSAAuthority
	}
	authority, err := newAuthority(in.Name + "-ca")
	if err != nil {
		return err
	}
	server, err := authority.Server(in.webhooks.DNSNames()...)
	if err != nil {
		return err
	}
	in.certificate = map[string]string{"tls.crt": string(server.Cert), "tls.key": string(server.Key), authorityFile: string(authority.Cert)}

	data := maps.Clone(in.certificate)
	data["ca.key"] = string(authority.Key)
	for _, secret := range toFill {
		if err := unstructured.SetNestedStringMap(secret.Object, data, "stringData"); err != nil {
			return err
		}
	}
	return nil
}

// ownSecret is a Secret that a subject fills itself, and then expects to see mounted.
type ownSecret struct {
	key client.ObjectKey
	// dir is the host's folder that the subject sees at the mount's path.
	dir string
}

// mount brings the folder up to date, as a kubelet would.
func (s ownSecret) mount(ctx context.Context, admin client.Reader) error {
	var secret corev1.Secret
	if err := admin.Get(ctx, s.key, &secret); err != nil {
		return err
	}
	// Backwards, so that tls.key is there when the subject finds tls.crt.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(secret.Data))) {
		path := filepath.Join(s.dir, name)
		if present, _ := os.ReadFile(path); bytes.Equal(present, secret.Data[name]) {
			continue
		}
		// The subject may be another user of the host. The folders above keep everyone else out.
		if err := os.WriteFile(path+".new", secret.Data[name], 0o644); err != nil {
			return err
		}
		if err := errors.Join(os.Chmod(path+".new", 0o644), os.Rename(path+".new", path)); err != nil {
			return err
		}
	}
	return nil
}
