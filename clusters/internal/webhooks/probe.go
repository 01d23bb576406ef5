package webhooks

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// These reviews are well-formed and hold no object, so a webhook has nothing to do or to log.
const (
	admissionReview  = `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"wedge-probe","operation":"CONNECT","dryRun":true}}`
	conversionReview = `{"apiVersion":"apiextensions.k8s.io/v1","kind":"ConversionReview","request":{"uid":"wedge-probe","objects":[]}}`
)

// Answer returns nil if every webhook is served at the port, with a certificate
// that the API server trusts. A server often listens before it has all its paths.
func (s Set) Answer(ctx context.Context, admin client.Reader, port int) error {
	for _, w := range s {
		if !w.isEverCalled() {
			continue
		}
		err := w.call(ctx, port)
		// The subject may have put an authority of its own into the cluster. The next call will use it.
		if _, distrusted := errors.AsType[*tls.CertificateVerificationError](err); distrusted {
			err = errors.Join(err, w.readAuthority(ctx, admin))
		}
		if err != nil {
			return fmt.Errorf("the webhook %s does not answer: %w", w.Name, err)
		}
	}
	return nil
}

// isEverCalled is false for the conversion of a CRD with one version, which controller-runtime does not serve.
func (w *Webhook) isEverCalled() bool {
	field, _, _ := unstructured.NestedFieldNoCopy(w.object.Object, "spec", "versions")
	versions, _ := field.([]any)
	return isConfiguration(w.object) || len(versions) > 1
}

func (w *Webhook) call(ctx context.Context, port int) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	review := conversionReview
	if isConfiguration(w.object) {
		review = admissionReview
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, fmt.Sprintf("https://127.0.0.1:%d", port), strings.NewReader(review))
	if err != nil {
		return err
	}
	request.URL.Path = *w.Service.Path
	request.Header.Set("Content-Type", "application/json")
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(w.authority)
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{ServerName: w.dnsName(), RootCAs: trusted}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusServiceUnavailable {
		return fmt.Errorf("%s is %s", request.URL.Path, response.Status)
	}
	return nil
}

func (w *Webhook) readAuthority(ctx context.Context, admin client.Reader) error {
	current := new(unstructured.Unstructured)
	current.SetGroupVersionKind(w.object.GroupVersionKind())
	if err := admin.Get(ctx, client.ObjectKey{Name: w.object.GetName()}, current); err != nil {
		return err
	}
	for name, fields := range entries(current) {
		if name == w.Name {
			config, err := clientConfigOf(fields)
			w.authority = config.CABundle
			return err
		}
	}
	return nil
}
