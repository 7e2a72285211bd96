package auth

import (
	"context"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/docent-mcp/docent/internal/webguard"
)

const (
	fetchTimeout     = 10 * time.Second
	maxDocumentBytes = 1 << 20
	maxRedirects     = 3
	minRSABits       = 2048 // RFC 7518
)

// An issuer is an authorization server, asked only for its metadata and its keys.
type issuer struct {
	name    string
	address *url.URL
	client  *http.Client
}

func newIssuer(options Options) *issuer {
	i := &issuer{name: options.Issuer}
	i.address, _ = url.Parse(options.Issuer) // the options are checked
	i.client = &http.Client{Transport: options.Transport, CheckRedirect: func(r *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return errors.New("too many redirects")
		}
		return i.mayVisit(r.URL)
	}}
	return i
}

func (i *issuer) mayVisit(address *url.URL) error {
	if !webguard.MayLead(i.address, address) {
		return fmt.Errorf("%s is not fetched, as it is not https, or leads from afar to this machine", address.Redacted())
	}
	return nil
}

// keys fetches the signing keys from an address, which it discovers if that is empty.
func (i *issuer) keys(ctx context.Context, address string) (keys []jose.JSONWebKey, _ string, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	if address == "" {
		if address, err = i.discover(ctx); err != nil {
			return nil, "", err
		}
	}
	var set struct{ Keys []json.RawMessage }
	if err := i.get(ctx, address, &set); err != nil {
		return nil, "", err
	} else if set.Keys == nil {
		return nil, "", fmt.Errorf("%s is not a key set", address)
	}
	for _, raw := range set.Keys {
		var key jose.JSONWebKey
		if key.UnmarshalJSON(raw) == nil && canSign(key) { // a key of an unknown kind spoils no other
			keys = append(keys, key)
		}
	}
	return keys, address, nil
}

func canSign(key jose.JSONWebKey) bool {
	public, isRSA := key.Key.(*rsa.PublicKey)
	return key.IsPublic() && (key.Use == "" || key.Use == "sig") && (!isRSA || public.N.BitLen() >= minRSABits)
}

func (i *issuer) discover(ctx context.Context) (string, error) {
	var failures []error
	for _, address := range DiscoveryURLs(i.address) {
		var metadata struct {
			Issuer string `json:"issuer"`
			Keys   string `json:"jwks_uri"`
		}
		switch err := i.get(ctx, address, &metadata); {
		case err != nil:
			failures = append(failures, err)
		case metadata.Issuer != i.name:
			failures = append([]error{fmt.Errorf("%s names the issuer %.200q; give it exactly so, final slash included", address, metadata.Issuer)}, failures...)
		case metadata.Keys == "":
			failures = append([]error{fmt.Errorf("%s has no jwks_uri", address)}, failures...)
		default:
			return metadata.Keys, nil
		}
	}
	return "", failures[0] // a document that is wrong says more than one that is missing
}

func (i *issuer) get(ctx context.Context, address string, document any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err == nil {
		err = i.mayVisit(request.URL)
	}
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json, application/jwk-set+json")
	answer, err := i.client.Do(request)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers with status %d", address, answer.StatusCode)
	}
	if err := json.NewDecoder(io.LimitReader(answer.Body, maxDocumentBytes)).Decode(document); err != nil {
		return fmt.Errorf("%s is not JSON of at most %d bytes: %w", address, maxDocumentBytes, err)
	}
	return nil
}
