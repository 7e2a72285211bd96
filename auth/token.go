package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
)

// algorithms are all asymmetric: with any other, a public key could sign.
var algorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
}

// A verifier checks JWT access tokens. go-oidc is made for ID tokens, so it
// checks issuer, audience and times, and the rest is done here.
type verifier struct {
	issuer      string
	config      oidc.Config
	acceptPlain bool
	keys        *keyCache
}

func newVerifier(options Options, logger *slog.Logger) *verifier {
	v := &verifier{issuer: options.Issuer, acceptPlain: options.AcceptPlainJWT, keys: newKeyCache(newIssuer(options), logger)}
	v.config.ClientID = cmp.Or(options.Audience, options.Resource)
	for _, algorithm := range algorithms {
		v.config.SupportedSigningAlgs = append(v.config.SupportedSigningAlgs, string(algorithm))
	}
	return v
}

func (v *verifier) verify(ctx context.Context, raw string) (Principal, error) {
	if strings.Count(raw, ".") != 2 {
		return Principal{}, errors.New("it is not a signed JWT; have the issuer make JWT access tokens for this resource, not opaque or encrypted ones")
	}
	signed, err := jose.ParseSignedCompact(raw, algorithms)
	if err != nil { // whose words may quote the token
		return Principal{}, errors.New("it is malformed, or not signed with an RSA, ECDSA or Ed25519 key")
	}
	plain, err := v.checkType(signed.Signatures[0].Protected)
	if err != nil {
		return Principal{}, err
	}
	signature := &signatureCheck{keys: v.keys, signed: signed}
	token, err := oidc.NewVerifier(v.issuer, signature, &v.config).Verify(ctx, raw)
	if err != nil {
		return Principal{}, cmp.Or(signature.err, err)
	}
	var c claims
	if err := token.Claims(&c); err != nil {
		return Principal{}, err
	}
	p := c.principal(token.Subject)
	switch {
	case c.has("cnf"):
		return Principal{}, errors.New("it is bound to a key (cnf), so it is no bearer token; turn off DPoP or mTLS for this resource")
	case plain && c.isOfAnotherKind():
		return Principal{}, errors.New("it is an ID, refresh or logout token; send the access token")
	case plain && len(p.Scopes) == 0:
		return Principal{}, errors.New("a plain JWT without a scope may be an ID token; have the issuer grant a scope")
	case plain && slices.Contains([]string{c.text("azp"), c.text("client_id"), c.text("appid"), c.text("cid")}, v.config.ClientID):
		return Principal{}, errors.New("its audience is its client, as in an ID token; give this server an audience of its own")
	}
	return p, nil
}

// checkType follows RFC 9068: only the type tells an access token from whatever else the issuer signs.
func (v *verifier) checkType(header jose.Header) (plain bool, err error) {
	typ, _ := header.ExtraHeaders[jose.HeaderType].(string)
	switch strings.TrimPrefix(strings.ToLower(typ), "application/") {
	case "at+jwt":
		return false, nil
	case "jwt", "":
		if !v.acceptPlain {
			err = fmt.Errorf(`its type is %q, not "at+jwt"; if the issuer's access tokens are like that, start with --accept-plain-jwt (AcceptPlainJWT in Go)`, typ)
		}
		return true, err
	}
	return false, fmt.Errorf("its type is %.40q, which is not that of an access token", typ)
}

// A signatureCheck is go-oidc's key set for one token. It keeps the error, which go-oidc turns into text.
type signatureCheck struct {
	keys   *keyCache
	signed *jose.JSONWebSignature
	err    error
}

func (s *signatureCheck) VerifySignature(ctx context.Context, _ string) (payload []byte, _ error) {
	payload, s.err = s.keys.verify(ctx, s.signed)
	return payload, s.err
}

// claims are read one by one: their names are case-sensitive, and issuers differ in their types.
type claims map[string]json.RawMessage

func (c claims) has(name string) bool { return c[name] != nil && string(c[name]) != "null" }

func (c claims) text(name string) (value string) {
	_ = json.Unmarshal(c[name], &value) // of another type, it is as good as absent
	return value
}

// words reads a list, or a string with spaces.
func (c claims) words(name string) (list []string) {
	if json.Unmarshal(c[name], &list) != nil {
		return strings.Fields(c.text(name))
	}
	return list
}

func (c claims) isOfAnotherKind() bool {
	kind := strings.ToLower(cmp.Or(c.text("token_use"), c.text("typ")))
	return slices.ContainsFunc([]string{"nonce", "at_hash", "c_hash", "events"}, c.has) || slices.Contains([]string{"id", "refresh", "offline", "logout"}, kind)
}

func (c claims) principal(subject string) Principal {
	p := Principal{Subject: subject, Name: cmp.Or(c.text("name"), c.text("preferred_username")), Scopes: union(c.words("scope"), c.words("scp"))}
	// A forge credits a commit to whoever owns its address.
	if strings.Trim(string(c["email_verified"]), `"`) != "false" {
		p.Email = c.text("email")
	}
	return p
}
