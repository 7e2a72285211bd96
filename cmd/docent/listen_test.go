package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestLogsAndMetricsHoldNothingOfTheClients(t *testing.T) {
	settings := fixture.Dir(t, fixture.Files{"o.yaml": "http:\n  log_format: json\n  access_log: true\n  allow_hosts: kiln.test\n  allow_origins: https://file.test\n"})
	dir := stampedSite(t)
	r := startReplica(t, dir, "--config", filepath.Join(settings, "o.yaml"), "--allow-origin", "https://flag.test", "--feedback")
	url := "http://" + r.address
	exchange(url+"/mcp?hush", toolCallBody("search_docs", `{"query":"hush"}`), "Authorization: Bearer hush", "Host: kiln.test", "Origin: https://flag.test")
	exchange(url+"/mcp", toolCallBody("read_page", `{"url":"/hush"}`))
	exchange(url+"/mcp", toolCallBody("submit_feedback", `{"url":"/hush","kind":"missing","message":"hush"}`))
	exchange(url+"/mcp", toolCallBody("hush", `{}`))
	exchange(url+"/mcp", "{}", "Origin: https://file.test")
	exchange(url+"/mcp", "[]")
	exchange(url+"/hush", "", "Host: hush.test")
	exchange(url+"/metrics", "")
	fixture.Write(t, dir, fixture.Files{"docent.yaml": "format: ["})
	fixture.Eventually(t, "a reload fails", func() bool { return r.metrics()[`docent_reloads_total{outcome="failed"}`] > 0 })

	m := r.metrics()
	for name, want := range map[string]float64{
		`docent_tool_calls_total{outcome="ok",tool="search_docs"}`: 1, `docent_tool_calls_total{outcome="not_found",tool="read_page"}`: 1,
		`docent_tool_calls_total{outcome="ok",tool="submit_feedback"}`: 1,
		`docent_http_refusals_total{reason="origin"}`:                  1, `docent_http_refusals_total{reason="batch"}`: 1, `docent_http_refusals_total{reason="host"}`: 1,
		`docent_http_requests_total{route="/",status="404"}`: 1, `docent_http_request_duration_seconds_count{route="/mcp"}`: 6, "docent_pages": stampedPages + 1,
	} {
		if m[name] != want {
			t.Errorf("%s is %v, want %v", name, m[name], want)
		}
	}
	log := r.log()
	if all := log + fmt.Sprint(m); strings.Contains(all, "hush") || strings.Count(log, `"msg":"request"`) != 8 || !strings.Contains(log, `"tool":"search_docs"`) {
		t.Error(all)
	}
	for line := range strings.Lines(log) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
}

func TestShutdownFailsReadinessThenAnswersWhatIsInFlight(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent SIGTERM")
	}
	r := startReplica(t, stampedSite(t), "--shutdown-delay", "1s")
	url, search := "http://"+r.address, toolCallBody("search_docs", `{"query":"glaze"}`)
	conn, err := net.Dial("tcp", r.address)
	fixture.Must(t, err)
	defer conn.Close()
	fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAccept: */*\r\nContent-Length: %d\r\n\r\n", len(search))

	fixture.Must(t, r.process.Process.Signal(syscall.SIGTERM))
	fixture.Eventually(t, "readiness fails", func() bool { return exchange(url+"/readyz", "").status == http.StatusServiceUnavailable })
	if got := exchange(url+"/mcp", search); got.status != http.StatusOK {
		t.Errorf("during the delay: %+v", got)
	}
	fixture.Eventually(t, "the listener closes", func() bool { return exchange(url+"/healthz", "").status == 0 })
	fmt.Fprint(conn, search)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	fixture.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Errorf("in flight: %s", response.Status)
	}
	fixture.Must(t, r.process.Wait())
}

func TestBadListenFlags(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{"a.md": "# A"})
	for flags, want := range map[string]string{
		"--metrics 0": "add --http", "--log-format xml": "text or json", "--http 0 --shutdown-delay 5": "such as 5s", "--http 0 --rate fast": "such as 50/s",
		"--http 0 --metrics 99999": "port of its own",
	} {
		out, err := exec.CommandContext(t.Context(), "docent", append([]string{"serve", dir}, strings.Fields(flags)...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%s: %v, %s", flags, err, out)
		}
	}
}
