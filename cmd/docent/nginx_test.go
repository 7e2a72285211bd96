//go:build services

package main

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestReplicasBehindNginx(t *testing.T) {
	page, err := os.ReadFile("../../docs/deployment.md")
	fixture.Must(t, err)
	snapshot := filepath.Join(t.TempDir(), "docs.docent")
	if out, err := exec.Command("docent", "build", stampedSite(t), "-o", snapshot).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	flags := append(strings.Fields(string(regexp.MustCompile(`--http 8081 (.*)`).FindSubmatch(page)[1])), "--access-log", "--rate", "10000/s")
	first, second := startReplica(t, snapshot, flags...), startReplica(t, snapshot, flags...)
	block := string(regexp.MustCompile("(?s)```nginx\n(.*?)```").FindSubmatch(page)[1])
	client, url := startNginx(t, block, first.address, second.address)

	search := toolCallBody("search_docs", `{"query":"glaze batch"}`)
	requests := [][2]string{
		{"/mcp", search}, {"/mcp", toolCallBody("read_page", `{"url":"/long/"}`)}, {"/mcp", toolCallBody("list_docs", `{"limit":3}`)},
		{"/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`}, {"/mcp", ""}, {"/mcp/server-card", ""}, {"/readyz", ""},
		{"/llms.txt", ""}, {"/llms-full.txt", ""}, {"/sitemap.xml", ""}, {"/p1.md", ""}, {"/p1/", ""},
	}
	want := make([]exchanged, len(requests))
	for i, request := range requests {
		want[i] = exchange("http://"+first.address+"/docs"+request[0], request[1], "Host: example.com")
	}
	ask := func(i int) {
		got := exchangeBy(client, url+"/docs"+requests[i][0], requests[i][1], "Host: example.com", "X-Forwarded-For: 192.0.2.7")
		if got.status != http.StatusOK || got.body != want[i].body || got.header.Get("ETag") != want[i].header.Get("ETag") {
			t.Errorf("%s: got %+v, want %+v", requests[i], got, want[i])
		}
	}
	for i := range requests {
		ask(i) // nginx takes the replicas in turn
		ask(i)
	}
	fixture.Eventually(t, "the second replica has answered each request", func() bool { return strings.Count(second.log(), "client=192.0.2.7") == len(requests) })
	if got := exchangeBy(client, url+"/docs/mcp", search, "Host: other.test"); got.status != http.StatusForbidden {
		t.Errorf("another host: %+v", got)
	}

	var answered atomic.Int64
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for i := 0; i < 60 && !t.Failed(); i++ {
				if ask(i % len(requests)); answered.Add(1) == 160 {
					first.kill()
				}
			}
		})
	}
	if callers.Wait(); first.process.ProcessState == nil {
		t.Error("no replica was killed")
	}
}

// startNginx runs the block of the docs, with other ports and a certificate that the client trusts.
func startNginx(t *testing.T, block, first, second string) (*http.Client, string) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	fixture.Must(t, err)
	dir := t.TempDir()
	block = strings.NewReplacer("127.0.0.1:8081", first, "127.0.0.1:8082", second, "listen 443", "listen "+lender.Listener.Addr().String(), "/etc/ssl", dir).Replace(block)
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		block += fmt.Sprintf("%s_temp_path %s;\n", kind, filepath.Join(dir, kind))
	}
	account := ""
	if os.Getuid() == 0 { // as root, nginx looks up a group "nobody", which Debian lacks
		account = "user root;\n"
	}
	fixture.Write(t, dir, fixture.Files{
		"nginx.conf":      account + "daemon off;\nmaster_process off;\npid nginx.pid;\nerror_log stderr crit;\nevents {}\nhttp {\naccess_log off;\n" + block + "}\n",
		"example.com.crt": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
		"example.com.key": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	})
	nginx := exec.CommandContext(t.Context(), "nginx", "-e", "stderr", "-p", dir, "-c", filepath.Join(dir, "nginx.conf"))
	nginx.Stderr = t.Output()
	fixture.Must(t, nginx.Start())
	t.Cleanup(func() { _ = nginx.Wait() }) // killed as the test's context ends
	fixture.Eventually(t, "nginx listens", func() bool { return exchangeBy(lender.Client(), lender.URL, "").status != 0 })
	return lender.Client(), lender.URL
}
