package webpage

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"sync"
)

// The routes that the pages need besides their own.
const (
	SearchPath = "/_docent/search"
	StylePath  = "/_docent/page.css"
	ScriptPath = "/_docent/page.js"
)

// Style and Script are what those routes answer.
var (
	//go:embed assets/page.css
	Style string
	//go:embed assets/page.js
	Script string
)

//go:embed assets/page.html
var templateText string

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(templateText)) })

var scriptHash = func() string {
	sum := sha256.Sum256([]byte(Script))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}()

// ContentSecurityPolicy lets a page run that one script, even if the host has others, and reach nothing but its own server.
var ContentSecurityPolicy = "default-src 'none'; script-src '" + scriptHash + "'; style-src 'self'; img-src data:; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
