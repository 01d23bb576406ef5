package subjects

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// probe is a subject's health endpoint.
type probe struct {
	url *url.URL
	// port is the one on which the subject listens, which may be in a network of its own.
	port int
}

func parseProbe(address string) (probe, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return probe{}, err
	}
	port, err := strconv.ParseUint(parsed.Port(), 10, 16)
	isHTTP := parsed.Scheme == "http" || parsed.Scheme == "https"
	isLoopback := parsed.Hostname() == "127.0.0.1" || parsed.Hostname() == "localhost"
	if err != nil || port == 0 || !isHTTP || !isLoopback {
		return probe{}, errors.New(`it must be a URL of 127.0.0.1 with a port, such as http://127.0.0.1:{{port "health"}}/readyz`)
	}
	return probe{url: parsed, port: int(port)}, nil
}

// ask calls the endpoint at a port of the host. Like a kubelet, it checks no certificate.
func (p probe) ask(ctx context.Context, hostPort int) error {
	// A program may listen long before it answers, and wait meanwhile for a Secret that the next round mounts.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	address := *p.url
	address.Host = "127.0.0.1:" + strconv.Itoa(hostPort)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("%s does not answer: %w", p.url, err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s answers %s", p.url, response.Status)
	}
	return nil
}
