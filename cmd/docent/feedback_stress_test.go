package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/fixture"
)

var submissions = flag.Int("submissions", 300, "reports sent to two servers that are killed at random")

func TestKilledServersLoseNoFeedbackInSQLite(t *testing.T) {
	killWhileSubmitting(t, func() string { return filepath.Join(t.TempDir(), "feedback.db") })
}

// killWhileSubmitting sends each report once, so one that is stored twice has a count of 2.
func killWhileSubmitting(t *testing.T, newDatabase func() string) {
	const clients = 8
	dir := fixture.Dir(t, fixture.Files{"index.md": "# Kiln\n", "o.yaml": "feedback: {rate: off}\n"})
	t.Setenv(feedback.Variable, newDatabase())
	var servers [2]atomic.Pointer[replica]
	start := func(i int) {
		servers[i].Store(startReplica(t, dir, "--rate", "off", "--config", filepath.Join(dir, "o.yaml")))
	}
	start(0)
	start(1)

	var mu sync.Mutex
	var times []time.Duration
	acknowledged := map[string]string{}
	var sent, received atomic.Int64
	var group sync.WaitGroup
	defer group.Wait()
	defer received.Store(int64(*submissions)) // if the test fails
	began := time.Now()
	for range clients {
		group.Go(func() {
			for received.Load() < int64(*submissions) {
				n := sent.Add(1)
				message, asked := fmt.Sprintf("=%d, \"釉\"\r\n\\n", n), time.Now()
				answer := exchange("http://"+servers[n%2].Load().address+"/mcp", toolCallBody("submit_feedback", fmt.Sprintf(`{"url":"/","kind":"other","message":%q}`, message)))
				var reply struct {
					Result struct{ StructuredContent struct{ ID string } }
				}
				if answer.status == 0 { // its server was killed
					time.Sleep(5 * time.Millisecond)
					continue
				} else if json.Unmarshal([]byte(answer.body), &reply) != nil || !strings.Contains(answer.body, `"received":true`) {
					t.Errorf("a running server answered %s", answer.body)
				}
				mu.Lock()
				acknowledged[message], times = reply.Result.StructuredContent.ID, append(times, time.Since(asked))
				mu.Unlock()
				received.Add(1)
			}
		})
	}
	random, kills := rand.New(rand.NewPCG(1, 2)), 0
	for ; received.Load() < int64(*submissions); kills++ {
		due := min(received.Load()+1+random.Int64N(int64(min(*submissions/4, 200))), int64(*submissions))
		fixture.Eventually(t, "more reports", func() bool { return received.Load() >= due })
		victim := random.IntN(2)
		servers[victim].Load().kill()
		start(victim)
	}
	group.Wait()
	took := time.Since(began)
	servers[0].Load().kill()
	servers[1].Load().kill()

	export, stored := feedbackCLI(t, "", "export"), map[string]string{}
	for line := range strings.Lines(export) {
		var r feedback.Report
		fixture.Must(t, json.Unmarshal([]byte(line), &r))
		if r.Count != 1 || stored[r.Message] != "" {
			t.Errorf("stored more than once: %s", line)
		}
		stored[r.Message] = r.ID
	}
	for message, id := range acknowledged {
		if stored[message] != id {
			t.Errorf("%q was acknowledged as %s, and is stored as %q", message, id, stored[message])
		}
	}
	for _, written := range []string{export, feedbackCLI(t, "", "export", "--format", "csv")} {
		t.Setenv(feedback.Variable, newDatabase())
		if feedbackCLI(t, written, "import", "-"); feedbackCLI(t, "", "export") != export {
			t.Errorf("the import differs from the export that starts %.100s", written)
		}
	}
	slices.Sort(times)
	t.Logf("%d acknowledged, %d stored, %d kills in %s: %s each; a reply took %s (median), %s (99th percentile)",
		len(acknowledged), len(stored), kills, took, took/time.Duration(len(times)), times[len(times)/2], times[len(times)*99/100])
}

func feedbackCLI(t *testing.T, input string, args ...string) string {
	t.Helper()
	var faults strings.Builder
	cmd := exec.Command("docent", append([]string{"feedback"}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &faults
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("docent feedback %v: %v\n%s", args, err, &faults)
	}
	return string(output)
}
