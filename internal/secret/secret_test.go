package secret

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

// The values are put together here so that no scanner takes this file for a leak.
const (
	random = "q7Lw2Zr9Kd4Vn8Hs" + "3Bf6Jm1Tc5Gy0PuRaE4i"
	awsID  = "AK" + "IA" + "Q7LW2ZR5KD4VN3HS"
	label  = "PRIVATE" + " KEY"
)

func TestFind(t *testing.T) {
	der, err := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed([]byte(random[:ed25519.SeedSize])))
	fixture.Must(t, err)
	key := string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
	block := func(body string) string {
		return "-----BEGIN RSA " + label + "-----\n" + body + "\n-----END RSA " + label + "-----\n"
	}
	for want, texts := range map[string][]string{
		"a GitHub token true":       {"gh" + "p_" + random, "TOKEN=gh" + "s_" + random + "\n", "_gh" + "p_" + random + "_", "https://me:gh" + "p_" + random + "@kiln.io"},
		"a GitLab token true":       {"glp" + "at-" + random[:20]},
		"a Slack token true":        {"xo" + "xb-" + "5820471936-7302958164-" + random[:24]},
		"a Stripe live key true":    {"sk_li" + "ve_" + random},
		"an OpenAI key true":        {"sk-pr" + "oj-" + strings.Repeat(random, 3)},
		"a Google API key false":    {"AI" + "za" + random[:35]},
		"an AWS access key false":   {awsID, awsID + " wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYEXAMPLEKEY"},
		"an AWS access key true":    {"id = " + awsID + "\nsecret = " + random + "/k+Z"},
		"a private key true":        {key, fmt.Sprintf("%q", key), strings.ReplaceAll(key, "\n", "\n>   ")},
		"a private key false":       {block(random + "\n" + random), block("Proc-Type: 4,ENCRYPTED\n\n" + random + random)},
		"a password in a URL false": {"postgres://potter:" + random[:10] + "@db.kiln.io/pots", "redis://:" + random[:10] + "%2F@cache"},
		"": {
			"AKIAIOSFODNN7" + "EXAMPLE", "X-Amz-Credential=" + awsID, "gh" + "p_" + strings.Repeat("x", 36), "gh" + "p_" + random[:20] + "…",
			"gh" + "p_" + strings.Repeat("aB3", 12), "sk_te" + "st_" + random, "glp" + "at-" + "put-a-real-value-in-here", "npm_config_registry_address_for_the_build",
			block(random + "\n...\n" + random), block("paste the key here"), block(random + "EXAMPLE" + random), strings.ReplaceAll(key, "PRIVATE", "PUBLIC"),
			"https://user:password@kiln.io", "https://user:Password123@kiln.io", "https://user:<k3y-of-mine>@kiln.io", "https://user:$KILN_KEY_2@kiln.io",
			"https://user:%KILN_KEY2%@kiln.io", "postgres://potter:" + random[:10] + "@localhost", "https://kiln.io:8080/a/b7c9d2e4f@2x.png", "git@kiln.io:pots",
		},
	} {
		for _, text := range texts {
			for indent := range shortestToken + 1 { // the scan strides
				var got []string
				for _, found := range Find(strings.Repeat(" ", indent) + text) {
					got = append(got, fmt.Sprint(found.Kind, " ", found.Certain))
				}
				if strings.Join(got, ", ") != want {
					t.Errorf("%q has %q, want %q", text, got, want)
					break
				}
			}
		}
	}
}

func TestRedactLeavesNoPartOfACredential(t *testing.T) {
	key := "-----BEGIN " + label + "-----\n" + random + "\n" + random + "\n-----END " + label + "-----"
	if got, want := Redact("Use "+key+" here."), "Use …-----END "+label+"----- here."; got != want {
		t.Errorf("a key: got %q, want %q", got, want)
	}
	var many strings.Builder
	for i := range 300 {
		fmt.Fprintf(&many, "gh"+"p_%sZ%03d ", random, i)
	}
	if got := Redact(many.String()); got != strings.Repeat("… ", 300) {
		t.Errorf("many tokens: got %q", got)
	}
	for _, pair := range [][2]string{{random[:10], random}, {random, random[:10]}} {
		if got := Redact("ftp://a:" + pair[0] + "@kiln.io ftp://b:" + pair[1] + "@kiln.io"); got != "ftp://a:…@kiln.io ftp://b:…@kiln.io" {
			t.Errorf("one that starts with another: got %q", got)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	page := strings.Repeat("Fire the [kiln](https://kiln.io/guide/firing-a-large-kiln-safely) as `potter@shed`, then let it cool.\n", 10_000)
	b.SetBytes(int64(len(page)))
	for b.Loop() {
		Find(page)
	}
}
