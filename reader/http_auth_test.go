package reader_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/issuer"
	"github.com/docent-mcp/docent/reader"
)

// Every name, path and text of this site has the word "quokka".
var privateSite = fixture.Archive(`
-- docent.yaml --
name: Quokka
description: All about the quokka.
instructions: Mind the quokka.
redirects: [{from: /former, to: /quokka/quokka-diet}]
-- docs/index.md --
# Quokka home

The quokka smiles.
-- docs/quokka/quokka-diet.md --
---
title: Quokka diet
---
A quokka eats leaves.
`)

const (
	privateResource = "https://docs.example.com/base/mcp"
	staticToken     = "one-token-for-all-readers"
)

func openPrivate(t *testing.T, options auth.Options, place reader.Place) opened {
	t.Helper()
	server, err := reader.Open(reader.Options{Source: fixture.Dir(t, privateSite), Auth: options, Place: place, Feedback: &reader.Feedback{}})
	fixture.Must(t, err)
	t.Cleanup(server.Close)
	_, err = server.Wait(t.Context())
	fixture.Must(t, err)
	return opened{server, t}
}

// eachKindOfAuth runs a test on a private site below /base, with the header that opens it.
func eachKindOfAuth(t *testing.T, test func(t *testing.T, o opened, credentials string)) {
	login := issuer.New(t)
	below := reader.Place{PublicURL: "https://docs.example.com/base"}
	t.Run("OAuth", func(t *testing.T) {
		o := openPrivate(t, auth.Options{Issuer: issuer.URL, Resource: privateResource, Transport: login}, reader.Place{})
		test(t, o, "Authorization: Bearer "+login.Token(privateResource, nil))
	})
	t.Run("static", func(t *testing.T) {
		test(t, openPrivate(t, auth.Options{Token: staticToken}, below), "Authorization: Bearer "+staticToken)
	})
	t.Run("own", func(t *testing.T) {
		byHeader := func(r *http.Request) (auth.Principal, error) {
			return auth.Principal{Subject: r.Header.Get("X-User")}, nil
		}
		test(t, openPrivate(t, auth.Options{Authenticate: byHeader}, below), "X-User: user-1")
	})
}

// privateTargets are all routes, and addresses that are pages, have moved or are missing.
func privateTargets() []reader.Route {
	routes := reader.Routes(reader.EndpointPath)
	for _, page := range []string{"/quokka/quokka-diet", "/quokka", "/index", "/former", "/missing", "/quokka/missing", "/healthz/../quokka/quokka-diet", "/mcp/server-card/x"} {
		for _, form := range []string{"", "/", ".md", ".html", "/index.md", "/llms.txt", "?access_token=" + staticToken} {
			routes = append(routes, reader.Route{Path: page + form, Kind: reader.Pages})
		}
	}
	return append(routes, reader.Route{Kind: reader.Pages}, reader.Route{Path: "/mcp/", Kind: reader.Endpoint})
}

func whole(answer *httptest.ResponseRecorder) string {
	return fmt.Sprint(answer.Code, answer.Header(), answer.Body)
}

const listDocs = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list_docs"}}`

func TestAStrangerLearnsNothingFromAnyRoute(t *testing.T) {
	eachKindOfAuth(t, func(t *testing.T, o opened, credentials string) {
		contains(t, o.ask("POST", "/base/mcp", listDocs, credentials).Body.String(), "Quokka diet", "/quokka/quokka-diet")
		for path, status := range map[string]int{"/quokka/quokka-diet": 200, "/quokka/quokka-diet.md": 200, "/llms.txt": 200, "/former": 301, "/missing": 404} {
			answer := o.ask("GET", "/base"+path, "", credentials)
			equal(t, path+" with credentials", fmt.Sprint(answer.Code, status == 404 || strings.Contains(whole(answer), "quokka")), fmt.Sprint(status, true))
		}
		for _, attempt := range []string{"X-None: 1", "Authorization: Bearer mistaken", "If-None-Match: *"} {
			refusal := o.ask("GET", "/base/missing", "", attempt)
			equal(t, "status", refusal.Code, http.StatusUnauthorized)
			contains(t, whole(refusal), "Www-Authenticate:[Bearer ", "no-store")
			for _, route := range privateTargets() {
				for _, method := range []string{"GET", "HEAD", "POST", "OPTIONS", "DELETE"} {
					for _, accept := range []string{"*/*", "text/html", "text/markdown", "application/json, text/event-stream"} {
						got := whole(o.ask(method, "/base"+route.Path, listDocs, attempt, "Accept: "+accept))
						if strings.Contains(strings.ToLower(got), "quokka") || !route.Open() && got != whole(refusal) {
							t.Fatalf("%s %s, %s, %s: got %s", method, route.Path, accept, attempt, got)
						}
					}
				}
			}
		}
	})
}

func TestPrivateAnswersStayOutOfSharedCaches(t *testing.T) {
	private := regexp.MustCompile(`^private(, (no-cache|no-store|no-transform|max-age=\d+))+$`)
	eachKindOfAuth(t, func(t *testing.T, o opened, credentials string) {
		for _, route := range privateTargets() {
			for _, method := range []string{"GET", "HEAD", "POST"} {
				for _, condition := range []string{"X-None: 1", "If-None-Match: *", "Range: bytes=999999-"} {
					answer := o.ask(method, "/base"+route.Path, listDocs, credentials, condition)
					caching := answer.Result().Header.Get("Cache-Control")
					if !route.Open() && !private.MatchString(caching) || route.Open() && strings.Contains(strings.ToLower(whole(answer)), "quokka") {
						t.Errorf("%s %s, %s: got %s", method, route.Path, condition, whole(answer))
					}
				}
			}
		}
	})
}

func TestCacheHintsFollowAuth(t *testing.T) {
	for scope, options := range map[string]auth.Options{"public": {}, "private": {Token: staticToken}} {
		o := openPrivate(t, options, reader.Place{})
		for method, ttl := range map[string]int{
			"server/discover": 60000, "prompts/list": 3600000, "resources/templates/list": 0, "tools/list": 0, "resources/list": 0, "resources/read": 0,
		} {
			const uri = "docs://page/index.md"
			body := `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{"uri":"` + uri + `","_meta":{` +
				`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
			answer := o.ask("POST", "/mcp", body, "Authorization: Bearer "+staticToken, "MCP-Protocol-Version: 2026-07-28", "Mcp-Method: "+method, "Mcp-Name: "+uri)
			contains(t, answer.Body.String(), fmt.Sprintf(`"ttlMs":%d,"cacheScope":%q`, ttl, scope))
		}
	}
}

func TestMetadataIsWhereverClientsLook(t *testing.T) {
	const wellKnown = "/.well-known/oauth-protected-resource"
	options := auth.Options{Issuer: issuer.URL, Resource: privateResource, Scopes: []string{"docs:read"}, AdvertisedScopes: []string{"email"}, Transport: issuer.New(t)}
	for base, place := range map[string]reader.Place{"/base": {}, "": {BasePath: "/", NoMCP: true}} {
		o := openPrivate(t, options, place)
		equal(t, "challenge", o.ask("POST", base+"/mcp", listDocs, "X-Forwarded-Host: other.test").Header().Get("WWW-Authenticate"),
			`Bearer scope="docs:read email", resource_metadata="https://docs.example.com/base`+wellKnown+`/mcp"`)
		for _, path := range []string{wellKnown + "/base/mcp", wellKnown, base + wellKnown + "/mcp", base + wellKnown} {
			answer := o.ask("GET", path, "")
			equal(t, path, answer.Body.String(), `{"resource":"`+privateResource+`","authorization_servers":["`+issuer.URL+
				`"],"scopes_supported":["docs:read","email"],"bearer_methods_supported":["header"]}`+"\n")
			equal(t, "type and CORS", answer.Header().Get("Content-Type")+answer.Header().Get("Access-Control-Allow-Origin"), "application/json*")
			equal(t, "HEAD and POST", [2]int{o.ask("HEAD", path, "").Code, o.ask("POST", path, "").Code}, [2]int{200, 405})
		}
	}
	for _, options := range []auth.Options{{}, {Token: staticToken}} {
		equal(t, "without OAuth", openPrivate(t, options, reader.Place{}).ask("GET", wellKnown+"/mcp", "").Code, http.StatusNotFound)
	}
}

func TestAWebPageCanFollowTheChallenge(t *testing.T) {
	const origin = "https://app.example.com"
	server, err := reader.Open(reader.Options{
		Source: fixture.Dir(t, privateSite), Guards: reader.Guards{AllowOrigins: []string{origin}},
		Auth: auth.Options{Issuer: issuer.URL, Resource: privateResource, Transport: issuer.New(t)},
	})
	fixture.Must(t, err)
	defer server.Close()
	o := opened{server, t}
	preflight := func(path string) *httptest.ResponseRecorder {
		return o.ask("OPTIONS", path, "", "Origin: "+origin, "Access-Control-Request-Method: GET", "Access-Control-Request-Headers: authorization,mcp-protocol-version")
	}
	for _, path := range []string{"/base/mcp", "/base/quokka/quokka-diet", auth.MetadataPath + "/base/mcp"} {
		equal(t, path, preflight(path).Code, http.StatusNoContent)
		contains(t, strings.ToLower(preflight(path).Header().Get("Access-Control-Allow-Headers")), "authorization", "mcp-protocol-version")
	}
	equal(t, "a missing page", whole(preflight("/base/missing")), whole(preflight("/base/quokka/quokka-diet")))
	refusal := o.ask("POST", "/base/mcp", listDocs, "Origin: "+origin)
	equal(t, "status and origin", fmt.Sprint(refusal.Code, refusal.Header().Get("Access-Control-Allow-Origin")), "401"+origin)
	contains(t, refusal.Header().Get("Access-Control-Expose-Headers"), "WWW-Authenticate")
}

func TestTheResourceMustBeTheEndpoint(t *testing.T) {
	for resource, place := range map[string]reader.Place{
		"https://docs.example.com": {}, "https://docs.example.com/mcp/": {}, "https://docs.example.com/mcp": {Endpoint: "/agents"},
		privateResource: {PublicURL: "https://docs.example.com"},
	} {
		_, err := reader.Open(reader.Options{Source: fixture.Dir(t, kiln), Place: place, Auth: auth.Options{Issuer: issuer.URL, Resource: resource, Transport: issuer.New(t)}})
		contains(t, fmt.Sprint(err), "is not the MCP endpoint")
	}
}
