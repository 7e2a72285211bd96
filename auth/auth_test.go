package auth_test

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/issuer"
)

const (
	resource = "https://docs.example.com/kiln/mcp"
	pointer  = `resource_metadata="https://docs.example.com/.well-known/oauth-protected-resource/kiln/mcp"`
)

// A door is a gate around a handler that answers with the principal.
type door struct {
	http.Handler
	t   *testing.T
	log *bytes.Buffer
}

func newDoor(t *testing.T, options auth.Options) door {
	t.Helper()
	log := &bytes.Buffer{}
	if options.Transport != nil {
		options.Issuer, options.Resource = issuer.URL, resource
	}
	gate, err := auth.New(options, auth.Setup{Logger: slog.New(slog.NewTextHandler(log, nil))})
	fixture.Must(t, err)
	return door{gate.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p, _ := auth.PrincipalOf(r.Context())
		w.Header().Set("Cache-Control", "Public, s-maxage=60, max-age=60")
		_ = json.NewEncoder(w).Encode(p)
	})), t, log}
}

func (d door) knock(authorization ...string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequestWithContext(d.t.Context(), http.MethodGet, resource, nil), httptest.NewRecorder()
	request.Header["Authorization"] = authorization
	d.ServeHTTP(answer, request)
	return answer
}

func (d door) expect(what, token string, status int) {
	d.t.Helper()
	if answer := d.knock("Bearer " + token); answer.Code != status {
		d.t.Errorf("%s: got %d, want %d; the log has %s", what, answer.Code, status, d.log)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func typed(login *issuer.Issuer, typ string, claims issuer.Claims) string {
	return login.Sign(jose.SigningKey{Algorithm: jose.ES256, Key: login.Key()}, typ, resource, claims)
}

func TestBadTokensAreRefused(t *testing.T) {
	login, other := issuer.New(t), issuer.New(t)
	key, encode := login.Key(), base64.RawURLEncoding.EncodeToString
	public, err := x509.MarshalPKIXPublicKey(key.Public().Key)
	fixture.Must(t, err)
	good := strings.Split(login.Token(resource, nil), ".")
	forged := strings.Split(login.Token(resource, issuer.Claims{"sub": "user-2"}), ".")
	signedBy := func(algorithm jose.SignatureAlgorithm, secret any) string {
		return login.Sign(jose.SigningKey{Algorithm: algorithm, Key: jose.JSONWebKey{Key: secret, KeyID: key.KeyID}}, "at+jwt", resource, nil)
	}
	tokens := map[string]struct{ token, reason string }{
		"expired":            {login.Token(resource, issuer.Claims{"exp": time.Now().Unix() - 1}), "expired"},
		"no expiry":          {login.Token(resource, issuer.Claims{"exp": nil}), "expired"},
		"not yet valid":      {login.Token(resource, issuer.Claims{"nbf": time.Now().Unix() + 600}), "nbf"},
		"wrong audience":     {login.Token("https://author.example.com/mcp", nil), "audience"},
		"audience and slash": {login.Token(resource+"/", nil), "audience"},
		"no audience":        {login.Token(resource, issuer.Claims{"aud": nil}), "audience"},
		"wrong issuer":       {login.Token(resource, issuer.Claims{"iss": issuer.URL + "2"}), "different provider"},
		"no subject":         {login.Token(resource, issuer.Claims{"sub": nil}), "no subject"},
		"another's key":      {other.Token(resource, nil), "none of the issuer's keys"},
		"a borrowed key ID":  {signedBy(jose.ES256, other.Key().Key), "none of the issuer's keys"},
		"changed claims":     {good[0] + "." + forged[1] + "." + good[2], "none of the issuer's keys"},
		"unsigned":           {encode([]byte(`{"alg":"none","typ":"at+jwt"}`)) + "." + good[1] + ".", "not signed"},
		"HS256 by public":    {signedBy(jose.HS256, public), "not signed"},
		"bound to a key":     {login.Token(resource, issuer.Claims{"cnf": map[string]string{"jkt": "x"}}), "cnf"},
		"logout token":       {typed(login, "logout+jwt", issuer.Claims{"scope": "a"}), "logout+jwt"},
		"ID token":           {typed(login, "JWT", issuer.Claims{"nonce": "n", "scope": "a"}), ""},
		"untyped ID token":   {typed(login, "", issuer.Claims{"at_hash": "h", "scope": "a"}), ""},
		"ID by a claim":      {typed(login, "JWT", issuer.Claims{"typ": "ID", "scope": "a"}), ""},
		"ID without a nonce": {typed(login, "JWT", nil), ""},
		"ID for a client":    {typed(login, "JWT", issuer.Claims{"azp": resource, "scope": "a"}), ""},
		"opaque":             {"an-opaque-token", "opaque"},
	}
	for _, plain := range []bool{false, true} {
		d := newDoor(t, auth.Options{Transport: login, AcceptPlainJWT: plain})
		d.expect("a good token", strings.Join(good, "."), http.StatusOK)
		first := d.knock("Bearer x").Body.String()
		for name, c := range tokens {
			d.log.Reset()
			answer := d.knock("Bearer " + c.token)
			equal(t, name, fmt.Sprint(answer.Code, " ", answer.Header().Get("WWW-Authenticate")), `401 Bearer error="invalid_token", `+pointer)
			equal(t, name+", the body", answer.Body.String(), first)
			if log := d.log.String(); log == "" || !strings.Contains(log, c.reason) || strings.Contains(log, c.token[:15]) {
				t.Errorf("%s: the log has %s", name, log)
			}
		}
	}
}

func TestPlainJWTsNeedTheSetting(t *testing.T) {
	login := issuer.New(t)
	strict, relaxed := newDoor(t, auth.Options{Transport: login}), newDoor(t, auth.Options{Transport: login, AcceptPlainJWT: true})
	for typ, status := range map[string]int{"JWT": 401, "": 401, "application/AT+JWT": 200} {
		strict.expect(typ, typed(login, typ, issuer.Claims{"scope": "a"}), status)
		relaxed.expect(typ, typed(login, typ, issuer.Claims{"scope": "a"}), http.StatusOK)
	}
	equal(t, "lines that name the setting", strings.Count(strict.log.String(), "--accept-plain-jwt"), 2)
}

func TestClaimsMakeThePrincipal(t *testing.T) {
	login := issuer.New(t)
	d := newDoor(t, auth.Options{Transport: login, Audience: "api://kiln"})
	d.expect("the resource as audience", login.Token(resource, nil), http.StatusUnauthorized)
	for want, claims := range map[string]issuer.Claims{
		`"Name":"N","Email":"n@example.com","Scopes":["a","b"]`: {"name": "N", "email": "n@example.com", "scope": " a  b", "aud": []string{"x", "api://kiln"}},
		`"Name":"u","Email":"","Scopes":["a","b"]`:              {"name": 7, "preferred_username": "u", "email": "n@example.com", "email_verified": false, "scp": []string{"a", "b"}},
		`"Name":"","Email":"","Scopes":["a","b"]`:               {"scope": []string{"a"}, "scp": "b", "SCOPE": "c", "email": "n@example.com", "email_verified": "false"},
	} {
		answer := d.knock("bearer  " + login.Token("api://kiln", claims))
		equal(t, "principal", answer.Body.String(), `{"Subject":"user-1",`+want+"}\n")
		equal(t, "caching", answer.Header().Get("Cache-Control"), "private, max-age=60")
	}
}

func TestChallenges(t *testing.T) {
	login := issuer.New(t)
	oauth := newDoor(t, auth.Options{Transport: login, Scopes: []string{"a", "b"}, AdvertisedScopes: []string{"email", "a"}, Subjects: []string{"user-1"}})
	static := newDoor(t, auth.Options{Token: "one-token-for-all-readers"})
	failing := func(err error) door {
		return newDoor(t, auth.Options{Scopes: []string{"a"}, Authenticate: func(*http.Request) (auth.Principal, error) { return auth.Principal{Subject: "s"}, err }})
	}
	with := func(claims issuer.Claims) string { return "Bearer " + login.Token(resource, claims) }
	const scopes = `scope="a b email", `
	for i, c := range []struct {
		answer *httptest.ResponseRecorder
		want   string
	}{
		{oauth.knock(), "401 Bearer " + scopes + pointer},
		{oauth.knock("Basic YTpi"), "401 Bearer " + scopes + pointer},
		{oauth.knock("Bearer x"), `401 Bearer error="invalid_token", ` + scopes + pointer},
		{oauth.knock("Bearer"), `400 Bearer error="invalid_request", ` + pointer},
		{oauth.knock(with(issuer.Claims{"scope": "a b"}), "Bearer x"), `400 Bearer error="invalid_request", ` + pointer},
		{oauth.knock(with(issuer.Claims{"scope": "a bb"})), `403 Bearer error="insufficient_scope", ` + scopes + pointer},
		{oauth.knock(with(issuer.Claims{"scope": "a b", "sub": "User-1"})), "403 "},
		{oauth.knock(with(issuer.Claims{"scope": "b a"})), "200 "},
		{static.knock(), `401 Bearer realm="docent"`},
		{static.knock("Bearer one-token-for-all-reader"), `401 Bearer error="invalid_token", realm="docent"`},
		{static.knock("Bearer one-token-for-all-readers"), "200 "},
		{failing(nil).knock(), `403 Bearer error="insufficient_scope", scope="a", realm="docent"`},
		{failing(errors.New("internal")).knock(), `401 Bearer error="invalid_token", scope="a", realm="docent"`},
		{failing(fmt.Errorf("internal: %w", auth.ErrUnavailable)).knock(), "503 "},
	} {
		equal(t, fmt.Sprint("case ", i), fmt.Sprint(c.answer.Code, " ", c.answer.Header().Get("WWW-Authenticate")), c.want)
		equal(t, "an error's words are sent", strings.Contains(c.answer.Body.String(), "internal"), false)
	}
}

func TestPartialOptionsAreRefused(t *testing.T) {
	own := func(*http.Request) (auth.Principal, error) { return auth.Principal{}, auth.ErrNoToken }
	for i, o := range []auth.Options{
		{Issuer: issuer.URL}, {Resource: resource}, {Audience: "a"}, {Scopes: []string{"a"}}, {AdvertisedScopes: []string{"a"}}, {Subjects: []string{"a"}},
		{AcceptPlainJWT: true}, {Token: "hush hush"}, {Token: "hush", Issuer: issuer.URL, Resource: resource}, {Token: "hush", Scopes: []string{"a"}},
		{Token: "hush", Authenticate: own}, {Authenticate: own, Resource: resource}, {Authenticate: own, Audience: "a"},
		{Authenticate: own, Scopes: []string{"a b"}}, {Authenticate: own, Scopes: []string{"offline_access"}}, {Authenticate: own, Subjects: []string{""}},
		{Authenticate: own, Issuer: "http://login.example.com", Resource: resource}, {Authenticate: own, Issuer: "https://hush@login.example.com", Resource: resource},
		{Authenticate: own, Issuer: issuer.URL, Resource: resource + "#a"}, {Authenticate: own, Issuer: issuer.URL, Resource: "docs.example.com/mcp"},
	} {
		if _, err := auth.New(o, auth.Setup{}); o.IsZero() || err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("case %d: got %v", i, err)
		}
	}
}

func rsaKey(t *testing.T, bits int) jose.JSONWebKey {
	key, err := rsa.GenerateKey(rand.Reader, bits)
	fixture.Must(t, err)
	return jose.JSONWebKey{Key: key, KeyID: fmt.Sprint(bits)}
}
