package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
)

// A replica is a process of docent serve --http, with metrics.
type replica struct {
	t                   *testing.T
	process             *exec.Cmd
	address, metricsURL string
	logFile             string
}

var (
	addressInLog = regexp.MustCompile(`listening on http://([^/]+)`)
	metricsInLog = regexp.MustCompile(`metrics at (http://[^/]+/metrics)`)
)

func startReplica(t *testing.T, dir string, flags ...string) *replica {
	t.Helper()
	// With GOGC, the heap's goal is twice what is live.
	return startReplicaWith(t, append([]string{"serve", dir, "--http", "0", "--metrics", "0"}, flags...), "GOGC=100")
}

func startReplicaWith(t *testing.T, args []string, environment ...string) *replica {
	t.Helper()
	r := &replica{t: t, logFile: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(r.logFile)
	fixture.Must(t, err)
	defer log.Close()
	r.process = exec.Command("docent", args...)
	r.process.Stderr, r.process.Env = log, append(os.Environ(), environment...)
	fixture.Must(t, r.process.Start())
	t.Cleanup(r.kill)
	fixture.Eventually(t, "the server is ready", func() bool { return strings.Contains(r.log(), "indexed in") && addressInLog.MatchString(r.log()) })
	r.address, r.metricsURL = addressInLog.FindStringSubmatch(r.log())[1], metricsInLog.FindStringSubmatch(r.log())[1]
	return r
}

func (r *replica) kill() {
	_ = r.process.Process.Kill() // it may have ended
	_ = r.process.Wait()
}

func (r *replica) log() string {
	log, err := os.ReadFile(r.logFile)
	fixture.Must(r.t, err)
	return string(log)
}

// metrics are by name and labels, as Prometheus writes them.
func (r *replica) metrics() map[string]float64 {
	r.t.Helper()
	answer := exchange(r.metricsURL, "")
	if answer.status != http.StatusOK {
		r.t.Fatalf("metrics: %+v", answer)
	}
	values := map[string]float64{}
	for line := range strings.Lines(answer.body) {
		if name, value, _ := strings.Cut(strings.TrimSpace(line), " "); name != "#" {
			values[name], _ = strconv.ParseFloat(value, 64)
		}
	}
	return values
}

// An exchanged has status 0, and the cause as its body, if no answer came.
type exchanged struct {
	status int
	header http.Header
	body   string
}

var exchanger = &http.Client{Timeout: 20 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 16}}

// exchange is a GET, or a POST of a body whose length is not announced.
func exchange(url, body string, headers ...string) exchanged {
	return exchangeBy(exchanger, url, body, headers...)
}

func exchangeBy(client *http.Client, url, body string, headers ...string) exchanged {
	method, content := http.MethodGet, io.Reader(nil)
	if body != "" {
		method, content = http.MethodPost, io.MultiReader(strings.NewReader(body))
	}
	request, err := http.NewRequest(method, url, content)
	if err != nil {
		return exchanged{body: err.Error()}
	}
	for _, header := range append([]string{"Content-Type: application/json", "Accept: */*"}, headers...) {
		name, value, _ := strings.Cut(header, ": ")
		if request.Header.Set(name, value); name == "Host" {
			request.Host = value
		}
	}
	response, err := client.Do(request)
	if err != nil {
		return exchanged{body: err.Error()}
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return exchanged{body: err.Error()}
	}
	return exchanged{response.StatusCode, response.Header, string(answer)}
}

func toolCallBody(tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
}

const stampedPages = 40

// stampedSite has one file that every page includes. Replacing that changes all
// pages at once, so two stamps in one reply can come only from two snapshots.
func stampedSite(t *testing.T) string {
	files := fixture.Files{
		"mkdocs.yml": "site_name: Kiln\nmarkdown_extensions: [pymdownx.snippets]\n", "stamp.md": stampText(0),
		"docs/long.md": "# Long\n\n" + strings.Repeat("Wedge the clay before throwing it.\n\n", 400),
	}
	for i := range stampedPages {
		files[fmt.Sprintf("docs/p%d.md", i)] = fmt.Sprintf("# Page %d\n\nGlaze %d.\n\n--8<-- \"stamp.md\"\n", i, i)
	}
	return fixture.Dir(t, files)
}

func stampText(n int) string { return fmt.Sprintf("Batch stamp%dx.\n", n) }
