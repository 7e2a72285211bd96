//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/fixture"
)

// shipped reads a file by its path from the repository's root.
func shipped(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("..", "..", name))
	fixture.Must(t, err)
	return string(content)
}

// captured is the first group of a pattern that must match.
func captured(t *testing.T, pattern, text string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("nothing matches %s in:\n%s", pattern, text)
	}
	return match[1]
}

var everyInterface = regexp.MustCompile(`0\.0\.0\.0:\d+`)

// onLoopback gives a container's arguments a source on this machine and free ports on loopback.
func onLoopback(args []string, source string) []string {
	args = slices.Clone(args)
	for i := range args {
		args[i] = everyInterface.ReplaceAllString(args[i], "127.0.0.1:0")
	}
	args[1] = source
	return args
}

func TestTheImagesDefaultCommand(t *testing.T) {
	dockerfile := shipped(t, "Dockerfile")
	var args []string
	fixture.Must(t, json.Unmarshal([]byte(captured(t, `(?m)^CMD (.*)`, dockerfile)), &args))
	if port := captured(t, `(?m)^EXPOSE (\d+)`, dockerfile); !slices.Contains(args, "0.0.0.0:"+port) {
		t.Errorf("%q does not listen on the exposed port %s", args, port)
	}
	server := startReplicaWith(t, append(onLoopback(args, stampedSite(t)), "--metrics=0"))
	if got := exchange("http://"+server.address+"/mcp", toolCallBody("search_docs", `{"query":"wedge"}`), "Host: localhost:8080"); !strings.Contains(got.body, "docs/long.md") {
		t.Errorf("search: %+v", got)
	}
}

func TestTheImageAndTheActionBuildWithTheGoOfTheModule(t *testing.T) {
	want := captured(t, `(?m)^go (\d+\.\d+)`, shipped(t, "go.mod"))
	for name, pattern := range map[string]string{"Dockerfile": `golang:(\S+)`, "action.yml": `go-version: "(.*)"`} {
		if got := captured(t, pattern, shipped(t, name)); got != want {
			t.Errorf("%s has Go %s, want %s", name, got, want)
		}
	}
}

type podSpec struct {
	GraceSeconds int `yaml:"terminationGracePeriodSeconds"`
	Containers   []struct {
		Args  []string
		Env   []struct{ Name string }
		Ports []struct {
			Name   string
			Number int `yaml:"containerPort"`
		}
		Readiness probe `yaml:"readinessProbe"`
		Liveness  probe `yaml:"livenessProbe"`
	}
}

type probe struct {
	Get struct{ Path, Port string } `yaml:"httpGet"`
}

func TestTheManifestWithSQLite(t *testing.T) {
	runManifest(t, filepath.Join(t.TempDir(), "feedback.db"))
}

// runManifest does to two processes what a cluster would do to the manifest's pods. The DSN stands for the Secret.
func runManifest(t *testing.T, dsn string) {
	t.Parallel() // it mostly waits for the shutdown delay
	var deployment struct {
		Spec struct{ Template struct{ Spec podSpec } }
	}
	fixture.Must(t, yaml.Unmarshal([]byte(shipped(t, "deploy/kubernetes.yaml")), &deployment))
	pod := deployment.Spec.Template.Spec
	container := pod.Containers[0]
	flags := strings.Join(container.Args, " ")
	for _, port := range container.Ports {
		if want := fmt.Sprintf("--%s=0.0.0.0:%d", port.Name, port.Number); !slices.Contains(container.Args, want) {
			t.Errorf("the arguments lack %s", want)
		}
	}
	if copied := captured(t, `(?m)^COPY .* (\S+)$`, shipped(t, "docs/deployment.md")); copied != container.Args[1] {
		t.Errorf("the manual puts the snapshot at %s, and the manifest serves %s", copied, container.Args[1])
	}

	snapshot := filepath.Join(t.TempDir(), "docs.docent")
	if out, err := exec.Command("docent", "build", stampedSite(t), "-o", snapshot).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	home, secret := t.TempDir(), container.Env[0].Name+"="+dsn
	args, environment := onLoopback(container.Args, snapshot), []string{secret, "HOME=" + home, "TMPDIR=" + home, "XDG_CACHE_HOME=" + home}
	first, second := startReplicaWith(t, args, environment...), startReplicaWith(t, args, environment...)

	const podAddress = "Host: 192.0.2.7:8080"
	passes := func(r *replica, p probe) bool {
		return p.Get.Port == "http" && exchange("http://"+r.address+p.Get.Path, "", podAddress).status == http.StatusOK
	}
	publicHost := "Host: " + captured(t, `--public-url=https://(\S+)`, flags)
	report := func(r *replica, host, message string) exchanged {
		return exchange("http://"+r.address+"/mcp", toolCallBody("submit_feedback", fmt.Sprintf(`{"url":"/p1/","kind":"unclear","message":%q}`, message)), host)
	}
	for _, r := range []*replica{first, second} {
		if !passes(r, container.Readiness) || !passes(r, container.Liveness) {
			t.Fatalf("a probe fails:\n%s", r.log())
		}
		if got := report(r, podAddress, "By the wrong host"); got.status != http.StatusForbidden {
			t.Errorf("a call by the pod's address: %+v", got)
		}
		if got := exchange(r.metricsURL, "", podAddress); !strings.Contains(got.body, "docent_pages 41") {
			t.Errorf("metrics by the pod's address: %+v", got)
		}
	}

	signalled := time.Now()
	fixture.Must(t, first.process.Process.Signal(syscall.SIGTERM))
	fixture.Eventually(t, "the stopping pod is not ready", func() bool { return !passes(first, container.Readiness) })
	if !passes(first, container.Liveness) {
		t.Error("the stopping pod is not alive")
	}
	report(first, publicHost, "While stopping")
	fixture.Must(t, first.process.Wait())
	if took := time.Since(signalled); took > time.Duration(pod.GraceSeconds)*time.Second {
		t.Errorf("stopping took %s", took)
	}
	report(second, publicHost, "Afterwards")

	list := exec.Command("docent", "feedback", "list", "--json")
	list.Env = append(os.Environ(), secret)
	if out, err := list.CombinedOutput(); err != nil || !strings.Contains(string(out), "While stopping") || !strings.Contains(string(out), "Afterwards") {
		t.Errorf("the store lacks a report of one replica: %v\n%s", err, out)
	}
	written, _ := filepath.Glob(filepath.Join(home, "*"))
	beside, _ := filepath.Glob(filepath.Join(filepath.Dir(snapshot), "*"))
	if len(written) > 0 || len(beside) != 1 {
		t.Errorf("the root is read-only, but there are %q and %q", written, beside)
	}
}
