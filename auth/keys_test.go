package auth_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/issuer"
)

func TestKeysRotate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		login := issuer.New(t)
		d, old := newDoor(t, auth.Options{Transport: login}), login.Token(resource, nil)
		d.expect("the first key", old, http.StatusOK)
		time.Sleep(5 * time.Second)
		login.Rotate()
		d.expect("a new key", login.Token(resource, nil), http.StatusOK)
		d.expect("the old key beside it", old, http.StatusOK)
		equal(t, "fetches", login.Fetches(), 2)
		login.Withdraw()
		time.Sleep(5 * time.Minute)
		d.expect("a withdrawn key", old, http.StatusUnauthorized)
		d.expect("the new key alone", login.Token(resource, nil), http.StatusOK)
	})
}

func TestBadTokensCauseFewFetches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		login := issuer.New(t)
		d, bad := newDoor(t, auth.Options{Transport: login}), issuer.New(t).Token(resource, nil)
		for range 20 {
			var callers sync.WaitGroup
			for range 10 {
				callers.Go(func() { equal(t, "status", d.knock("Bearer "+bad).Code, http.StatusUnauthorized) })
			}
			callers.Wait()
			time.Sleep(time.Second)
		}
		equal(t, "fetches for 200 tokens in 20 s", login.Fetches(), 4)
	})
}

func TestWhileTheIssuerIsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		login := issuer.New(t)
		login.SetDown(true)
		d, token := newDoor(t, auth.Options{Transport: login}), login.Token(resource, nil)
		answer := d.knock("Bearer " + token)
		equal(t, "at the start", fmt.Sprint(answer.Code, answer.Header()["Retry-After"], answer.Header()["Www-Authenticate"]), "503 [5] []")
		equal(t, "no token", d.knock().Code, http.StatusUnauthorized)
		login.SetDown(false)
		time.Sleep(5 * time.Second)
		d.expect("once it is up", token, http.StatusOK)

		login.SetDown(true)
		login.Rotate()
		time.Sleep(59 * time.Minute)
		d.expect("a known key", token, http.StatusOK)
		d.expect("a known key, wrongly used", token[:strings.LastIndex(token, ".")]+".AAAA", http.StatusUnauthorized)
		d.expect("an unknown key", login.Token(resource, nil), http.StatusServiceUnavailable)
		time.Sleep(time.Minute)
		d.expect("a key of an hour ago", token, http.StatusServiceUnavailable)
		login.SetDown(false)
		time.Sleep(5 * time.Second)
		d.expect("once it is back", login.Token(resource, nil), http.StatusOK)
	})
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestAnIssuerThatHangsKeepsFewWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		login, start := issuer.New(t), time.Now()
		d := newDoor(t, auth.Options{Transport: transport(func(r *http.Request) (*http.Response, error) {
			if time.Since(start) == 0 {
				return login.RoundTrip(r)
			}
			<-r.Context().Done()
			return nil, r.Context().Err()
		})})
		for _, want := range []time.Duration{10 * time.Second, 0} {
			time.Sleep(6 * time.Minute)
			asked := time.Now()
			d.expect("a known key", login.Token(resource, nil), http.StatusOK)
			equal(t, "wait", time.Since(asked), want)
		}
		time.Sleep(time.Minute) // for the last fetch to end
	})
}

// documents are an issuer by its URLs. One that is itself a URL redirects.
type documents map[string]string

func (d documents) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	switch document, found := d[r.URL.String()]; {
	case !found:
		http.NotFound(w, r)
	case strings.HasPrefix(document, "http"):
		http.Redirect(w, r, document, http.StatusFound)
	default:
		_, _ = w.WriteString(document)
	}
	return w.Result(), nil
}

func TestDiscovery(t *testing.T) {
	const (
		inserted = "https://login.example.com/.well-known/openid-configuration/tenant"
		appended = issuer.URL + "/.well-known/openid-configuration"
		keysAt   = "https://keys.example.com/"
		plainAt  = "http://keys.example.com/"
	)
	login, strong, weak := issuer.New(t), rsaKey(t, 2048), rsaKey(t, 1024)
	setOf := func(key jose.JSONWebKey, use string) string {
		key.Use = use
		encoded, err := json.Marshal(key.Public())
		fixture.Must(t, err)
		return `{"keys":[{"kty":"future"},` + string(encoded) + `]}`
	}
	naming := func(name, keys string) string { return fmt.Sprintf(`{"issuer":%q,"jwks_uri":%q}`, name, keys) }
	good, set := naming(issuer.URL, keysAt), setOf(strong, "sig")
	for name, c := range map[string]struct {
		documents documents
		key       jose.JSONWebKey
		status    int
		reason    string
	}{
		"OpenID, inserted":    {documents{inserted: good, keysAt: set}, strong, 200, ""},
		"after a login page":  {documents{inserted: "<html>", appended: good, keysAt: set}, strong, 200, ""},
		"no metadata":         {documents{}, strong, 503, "status 404"},
		"another name":        {documents{appended: naming(issuer.URL+"/", keysAt), keysAt: set}, strong, 503, "final slash"},
		"keys without TLS":    {documents{appended: naming(issuer.URL, plainAt), plainAt: set}, strong, 503, "not https"},
		"redirect from TLS":   {documents{appended: good, keysAt: plainAt, plainAt: set}, strong, 503, "not https"},
		"redirect in a ring":  {documents{appended: good, keysAt: keysAt}, strong, 503, "too many"},
		"keys without end":    {documents{appended: good, keysAt: strings.Repeat(" ", 1<<20) + set}, strong, 503, "at most"},
		"no key set":          {documents{appended: good, keysAt: "{}"}, strong, 503, "not a key set"},
		"a key to encrypt by": {documents{appended: good, keysAt: setOf(strong, "enc")}, strong, 401, "none of"},
		"a weak key":          {documents{appended: good, keysAt: setOf(weak, "")}, weak, 401, "none of"},
	} {
		d := newDoor(t, auth.Options{Transport: c.documents})
		d.expect(name, login.Sign(jose.SigningKey{Algorithm: jose.RS256, Key: c.key}, "at+jwt", resource, nil), c.status)
		if !strings.Contains(d.log.String(), c.reason) {
			t.Errorf("%s: the log has %s", name, d.log)
		}
	}
}
