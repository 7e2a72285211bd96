package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// A Setup is what a server, rather than its operator, tells its Gate.
type Setup struct {
	// Logger is told why tokens are refused. If nil, nothing is logged.
	Logger *slog.Logger
	// MetadataURL is where challenges send clients, if not to the path-inserted address of RFC 9728.
	MetadataURL string
	// StepUpScopes are those that only some calls need.
	StepUpScopes []string
}

// A Gate admits requests. It is safe for concurrent use.
type Gate struct {
	options      Options
	setup        Setup
	authenticate func(*http.Request) (Principal, error)
}

const shortToken = 16

// New checks the options. It starts to fetch an issuer's keys, and does not wait for them.
func New(options Options, setup Setup) (*Gate, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	setup.Logger = cmp.Or(setup.Logger, slog.New(slog.DiscardHandler))
	g := &Gate{options: options, setup: setup, authenticate: options.Authenticate}
	if options.Issuer != "" {
		origin, path := splitOrigin(options.Resource)
		g.setup.MetadataURL = cmp.Or(setup.MetadataURL, origin+MetadataPath+path)
	}
	switch {
	case options.Token != "":
		if len(options.Token) < shortToken {
			setup.Logger.Warn("the static token is short enough to guess; make one with `openssl rand -hex 32`")
		}
		g.authenticate = byBearer(staticCheck(options.Token))
	case options.Authenticate == nil:
		g.authenticate = byBearer(newVerifier(options, setup.Logger).verify)
	}
	return g, nil
}

type tokenCheck func(ctx context.Context, token string) (Principal, error)

var errMalformed = errors.New("malformed Authorization header")

func byBearer(check tokenCheck) func(*http.Request) (Principal, error) {
	return func(r *http.Request) (Principal, error) {
		switch words := strings.Fields(r.Header.Get("Authorization")); {
		case len(r.Header.Values("Authorization")) > 1:
			return Principal{}, errMalformed
		case len(words) == 0 || !strings.EqualFold(words[0], "Bearer"):
			return Principal{}, ErrNoToken
		case len(words) != 2:
			return Principal{}, errMalformed
		default:
			return check(r.Context(), words[1])
		}
	}
}

// staticCheck compares hashes, so that the time taken does not tell even the length.
func staticCheck(token string) tokenCheck {
	want := sha256.Sum256([]byte(token))
	return func(_ context.Context, token string) (Principal, error) {
		if got := sha256.Sum256([]byte(token)); subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			return Principal{}, errors.New("it is not the static token")
		}
		return Principal{Subject: "static-token", shared: true}, nil
	}
}

// Wrap lets through to next only the requests that the options admit.
func (g *Gate) Wrap(next http.Handler) http.Handler {
	return g.Identify(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if denial := g.Deny(r.Context()); denial != nil {
			g.Refuse(w, denial)
		} else {
			next.ServeHTTP(w, r)
		}
	}))
}

// Identify is half of Wrap, for a handler whose scopes depend on the request:
// it finds the principal, and leaves it to next to call [Gate.Deny].
// Whatever next answers is kept out of shared caches.
func (g *Gate) Identify(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		principal, err := g.authenticate(r)
		if err == nil && principal.Subject == "" {
			err = errors.New("it names no subject")
		}
		switch {
		case err == nil:
			private := &privateWriter{ResponseWriter: w}
			next.ServeHTTP(private, r.WithContext(context.WithValue(r.Context(), principalKey{}, principal)))
			private.mark()
		case errors.Is(err, ErrNoToken):
			g.challenge(w, http.StatusUnauthorized, "", nil, "This server needs a token.")
		case errors.Is(err, errMalformed):
			g.challenge(w, http.StatusBadRequest, "invalid_request", nil, `Send one Authorization header, with "Bearer", a space and the token.`)
		case errors.Is(err, ErrUnavailable):
			g.log("a token was not checked", err)
			w.Header().Set("Retry-After", strconv.Itoa(int(fetchInterval.Seconds())))
			refuse(w, http.StatusServiceUnavailable, "Tokens cannot be checked now. Try again shortly with the same one.")
		default:
			g.log("a token was refused", err)
			g.challenge(w, http.StatusUnauthorized, "invalid_token", nil, "The token is not accepted; the server's log has the cause.")
		}
	})
}

// log bounds a reason, since part of it may come from the token.
func (g *Gate) log(message string, reason error) {
	g.setup.Logger.Warn(message, "reason", text.Shorten(text.OneLine(reason.Error()), 400))
}

// A Denial says why a principal may not do something.
type Denial struct {
	// Code is "insufficient_scope" or "forbidden_subject".
	Code    string
	Message string

	subject     string
	extraScopes []string
}

const insufficientScope = "insufficient_scope"

// Deny returns nil if the principal of a context is an allowed subject, and has the required scopes and some more.
func (g *Gate) Deny(ctx context.Context, extraScopes ...string) *Denial {
	p, identified := PrincipalOf(ctx)
	if !identified || len(g.options.Subjects) > 0 && !slices.Contains(g.options.Subjects, p.Subject) {
		return &Denial{Code: "forbidden_subject", Message: "This account is not among those that the operator allows. Use another, or ask the operator to add it.", subject: p.Subject}
	}
	if needed := union(g.options.Scopes, extraScopes); slices.ContainsFunc(needed, func(scope string) bool { return !p.Has(scope) }) {
		return &Denial{insufficientScope, fmt.Sprintf("This needs a token with the scope %q.", strings.Join(needed, " ")), p.Subject, extraScopes}
	}
	return nil
}

// Refuse answers with 403, and with a challenge if another token can help.
func (g *Gate) Refuse(w http.ResponseWriter, denial *Denial) {
	g.setup.Logger.Warn("a caller was refused", "code", denial.Code, "subject", text.OneLine(denial.subject))
	if denial.Code == insufficientScope {
		g.challenge(w, http.StatusForbidden, insufficientScope, denial.extraScopes, denial.Message)
	} else {
		refuse(w, http.StatusForbidden, denial.Message)
	}
}

// challenge names every scope to ask for, since a client's new token replaces its old one.
func (g *Gate) challenge(w http.ResponseWriter, status int, code string, extraScopes []string, message string) {
	var parameters []string
	add := func(name, value string) {
		if value != "" {
			parameters = append(parameters, name+`="`+value+`"`)
		}
	}
	add("error", code)
	if status != http.StatusBadRequest {
		add("scope", strings.Join(union(g.options.Scopes, extraScopes, g.options.AdvertisedScopes), " "))
	}
	if g.options.Issuer == "" {
		add("realm", "docent") // RFC 6750 wants at least one parameter
	} else {
		add("resource_metadata", g.setup.MetadataURL)
		message += " An MCP client gets one when it connects to " + g.options.Resource + "."
	}
	w.Header().Set("WWW-Authenticate", "Bearer "+strings.Join(parameters, ", "))
	refuse(w, status, message)
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Cache-Control", "no-store")
	http.Error(w, message, status)
}

func union(lists ...[]string) (all []string) {
	for _, item := range slices.Concat(lists...) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
