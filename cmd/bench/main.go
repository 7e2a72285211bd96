// Bench measures a Docent binary as an MCP client sees it, and qmd beside it.
//
//	go run ./cmd/bench -docent ./docent -corpus DIR -questions FILE [-qmd PATH] [-verify]
//	go run ./cmd/bench -docent ./docent -corpus DIR -questions FILE [-qmd PATH] -http 5s
//	go run ./cmd/bench -docent ./docent -corpus REPOSITORY -write PAGE
//	go run ./cmd/bench -docent ./docent -corpus DIR -grep FILE
//	go run ./cmd/bench -docent ./docent -corpus DIR -starts SMALLER_DIR
//
// The question file has one JSON object on each line: "query", and "pages",
// the source paths of which any is a right answer; optionally "headings" and "kind".
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
	"time"
)

type options struct {
	docent, qmd, corpus, questions, write, grep, starts string
	runs                                                int
	verify, misses                                      bool
	http                                                time.Duration
	// scratch is an empty folder that lasts as long as the run.
	scratch string
}

func main() {
	var o options
	flag.StringVar(&o.docent, "docent", "./docent", "the `binary` to measure")
	flag.StringVar(&o.qmd, "qmd", "", "qmd's `program`, to measure beside it")
	flag.StringVar(&o.corpus, "corpus", "", "the `folder` to serve")
	flag.StringVar(&o.questions, "questions", "", "the question `file`")
	flag.StringVar(&o.write, "write", "", "time only edits of this `page`, beside git commit, in a clone of the corpus")
	flag.StringVar(&o.grep, "grep", "", "time only the command lines in this `file`, beside sh on the exported pages")
	flag.StringVar(&o.starts, "starts", "", "time only starts, an edit and doctor, and the cost per byte beside this smaller `folder`")
	flag.DurationVar(&o.http, "http", 0, "only count searches over HTTP, in runs of this `length`")
	flag.IntVar(&o.runs, "runs", 3, "cold starts to take the median of; 0 measures quality only")
	flag.BoolVar(&o.verify, "verify", false, "read every page in parts and check its hash")
	flag.BoolVar(&o.misses, "misses", false, "list the questions whose page is not in the first five")
	flag.Parse()
	if err := run(o, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options, out io.Writer) (err error) {
	if o.scratch, err = os.MkdirTemp("", "docent-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(o.scratch)
	if o.corpus != "" && o.write != "" {
		return reportWrites(out, o)
	}
	if o.corpus != "" && o.grep != "" {
		return reportGreps(out, o)
	}
	if o.corpus != "" && o.starts != "" {
		return reportStarts(out, o)
	}
	if o.corpus == "" || o.questions == "" {
		return errors.New("give -corpus and -questions, -write, -grep or -starts; see -help")
	}
	questions, err := readQuestions(o.questions)
	if err != nil {
		return err
	}
	if o.http > 0 {
		return reportThroughput(out, o, questions)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if o.runs > 0 {
		if err := reportSpeed(table, o, questions); err != nil {
			return err
		}
	}
	server, err := docent(o).start()
	if err != nil {
		return err
	}
	defer server.close()
	if err := reportQuality(table, server, questions, o.misses); err != nil {
		return err
	}
	if o.verify {
		if err := verifyPages(table, server); err != nil {
			return err
		}
	}
	return table.Flush()
}
