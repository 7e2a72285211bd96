// Package auth decides who may call a Docent server over HTTP. It checks JWT
// access tokens or one static token, or asks a function of the caller's, and
// answers refusals with the challenges that MCP clients follow.
//
// Programs that mount reader or author only fill in [Options]. A [Gate] puts
// the same checks in front of any other handler.
package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/webguard"
)

// Options say who may call. With the zero value a reader lets anyone; options that are only
// partly filled in are an error.
type Options struct {
	// Issuer is the URL of the OAuth authorization server, exactly as its tokens spell it.
	Issuer string
	// Resource is the URL of the MCP endpoint, exactly as clients call it. Issuer needs it.
	Resource string
	// Audience is what a token's "aud" must hold, if not Resource.
	Audience string
	// AcceptPlainJWT is for an issuer that does not mark its access tokens as
	// "at+jwt". They must then have a scope, and no mark of an ID token.
	AcceptPlainJWT bool
	// Transport reaches the issuer. If nil, it is [net/http.DefaultTransport].
	Transport http.RoundTripper

	// Scopes are required of every caller, and advertised.
	Scopes []string
	// AdvertisedScopes are further ones that clients are told to ask for.
	AdvertisedScopes []string
	// Subjects, if there are any, are the only ones who may call.
	Subjects []string

	// Token is one bearer token that all callers share. It goes with no other option.
	Token string

	// Authenticate, if set, says who made a request, in place of the check of
	// its token; Issuer and Resource are then only advertised. It is called
	// concurrently, and must not read the body. An error refuses the request
	// and is logged, not sent; see [ErrNoToken] and [ErrUnavailable].
	Authenticate func(*http.Request) (Principal, error)
}

// Errors that change the answer when Authenticate returns them. Any other means an invalid token.
var (
	// ErrNoToken is for a request that has no credentials.
	ErrNoToken = errors.New("no token")
	// ErrUnavailable is for credentials that cannot be checked now. The answer is 503.
	ErrUnavailable = errors.New("tokens cannot be checked now")
)

// A Principal is who made a request.
type Principal struct {
	// Subject identifies them, and is never empty.
	Subject string
	// Name and Email may be empty.
	Name, Email string
	Scopes      []string

	shared bool
}

// Has reports whether the principal was granted a scope. No scope implies another.
func (p Principal) Has(scope string) bool { return p.shared || slices.Contains(p.Scopes, scope) }

// Shared reports whether the request had the static token, which has every scope and names nobody.
func (p Principal) Shared() bool { return p.shared }

type principalKey struct{}

// PrincipalOf returns who made the request that a context belongs to.
func PrincipalOf(ctx context.Context) (Principal, bool) {
	p, ok := ctx.Value(principalKey{}).(Principal)
	return p, ok
}

// IsZero reports whether the options ask for no authentication at all.
func (o Options) IsZero() bool { return o.Token == "" && o.Authenticate == nil && !o.mentionsOAuth() }

func (o Options) mentionsOAuth() bool {
	return o.Issuer+o.Resource+o.Audience != "" || o.AcceptPlainJWT || o.Transport != nil || len(o.Scopes)+len(o.AdvertisedScopes)+len(o.Subjects) > 0
}

var (
	scopeName = regexp.MustCompile(`^[\x21\x23-\x5B\x5D-\x7E]+$`) // RFC 6749, 3.3
	tokenText = regexp.MustCompile(`^[\x21-\x7E]+$`)
)

func (o Options) check() error {
	switch {
	case o.Token != "" && (o.Authenticate != nil || o.mentionsOAuth()):
		return errors.New("a static token has no issuer, resource, scopes or subjects; give either the token, or an issuer and a resource")
	case o.Token != "" && !tokenText.MatchString(o.Token):
		return errors.New("the static token cannot be sent in a header; use ASCII without spaces, as from `openssl rand -hex 32`")
	case o.Issuer == "" && (o.Resource != "" || o.Token == "" && o.Authenticate == nil):
		return errors.New("authentication has no issuer; give the URL of the OAuth authorization server, and the resource")
	case o.Issuer != "" && o.Resource == "":
		return errors.New("authentication has no resource; give the URL at which clients call the MCP endpoint, such as https://docs.example.com/mcp")
	case o.Authenticate != nil && (o.Audience != "" || o.AcceptPlainJWT):
		return errors.New("with Authenticate no token is checked here; check its audience and type in that function")
	case o.Issuer != "" && !isIdentifier(o.Issuer):
		return errors.New("the issuer is not usable; give an https URL without credentials, query or fragment (http only on loopback)")
	case o.Resource != "" && !isIdentifier(o.Resource):
		return errors.New("the resource is not usable; give an https URL without credentials, query or fragment (http only on loopback)")
	case slices.Contains(o.Subjects, ""):
		return errors.New("an allowed subject is empty; give the \"sub\" of that user's tokens")
	}
	for _, scope := range slices.Concat(o.Scopes, o.AdvertisedScopes) {
		if !scopeName.MatchString(scope) {
			return fmt.Errorf("%q is not a scope; give each scope on its own, without spaces or quotes", scope)
		} else if scope == "offline_access" {
			return errors.New("the scope offline_access is between a client and the issuer; leave it out")
		}
	}
	return nil
}

func isIdentifier(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Hostname() != "" && u.User == nil && !strings.ContainsAny(address, "?# \"\\<>") &&
		(u.Scheme == "https" || u.Scheme == "http" && webguard.IsLoopback(u.Hostname()))
}
