package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	httpClients = 8
	// httpPatience bounds the wait for a server to listen, and for its last answer.
	httpPatience = 2 * time.Minute
)

// reportThroughput starts each server on a loopback port, and counts the searches that it answers.
func reportThroughput(out io.Writer, o options, questions []question) error {
	var rates []float64
	for _, c := range contenders(o) {
		rate, replyBytes, err := throughput(c, questions, o)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		rates = append(rates, rate)
		fmt.Fprintf(out, "%s: %.0f searches a second from %d clients, %d bytes a reply\n", c.name, rate, httpClients, replyBytes)
	}
	if len(rates) == 2 {
		fmt.Fprintf(out, "docent / qmd: %.1f\n", rates[0]/rates[1])
	}
	return nil
}

// throughput is the median of the runs, after one that warms the server up.
func throughput(c contender, questions []question, o options) (rate float64, replyBytes int64, err error) {
	if _, err := c.prepare(); err != nil {
		return 0, 0, err
	}
	address, stop, err := c.startHTTP()
	if err != nil {
		return 0, 0, err
	}
	defer stop()
	requests := make([][]byte, len(questions))
	for i, q := range questions {
		if requests[i], err = httpRequest(address, i+1, c.search(keywords(q.Query))); err != nil {
			return 0, 0, err
		}
	}
	var rates []float64
	for range 1 + max(1, o.runs) {
		l := &load{address: address, requests: requests}
		took, err := l.run(o.http)
		if err != nil {
			return 0, 0, err
		}
		rates, replyBytes = append(rates, float64(l.sent.Load())/took.Seconds()), l.received.Load()/l.sent.Load()
	}
	return median(rates[1:]), replyBytes, nil
}

func (c contender) startHTTP() (address string, stop func(), err error) {
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return "", nil, err
	}
	address = free.Addr().String()
	_, port, _ := net.SplitHostPort(address) // a listener's address has both
	if err := free.Close(); err != nil {
		return "", nil, err
	}
	var log bytes.Buffer
	process := c.listen(port)
	process.Stderr = &log
	end := endWithChildren(process)
	if err := process.Start(); err != nil {
		return "", nil, err
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = process.Wait() // its log says why
	}()
	wanted, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	go func() {
		select {
		case <-wanted.Done():
			_ = end() // it may just have ended
		case <-ended:
		}
	}()
	stop = func() { cancel(); <-ended }
	for start := time.Now(); time.Since(start) < httpPatience; {
		select {
		case <-ended:
			stop()
			return "", nil, fmt.Errorf("the server ended:\n%s", &log)
		case <-time.After(50 * time.Millisecond):
		}
		if conn, err := net.Dial("tcp", address); err == nil {
			return address, stop, conn.Close()
		}
	}
	stop()
	return "", nil, fmt.Errorf("the server did not listen on %s:\n%s", address, &log)
}

// httpRequest is written out beforehand, since the client shares the cores with the server.
func httpRequest(address string, id int, call toolCall) ([]byte, error) {
	params, err := json.Marshal(call)
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":%s}`, id, params)
	return []byte("POST /mcp HTTP/1.1\r\nHost: " + address + "\r\nContent-Type: application/json\r\n" +
		"Accept: application/json, text/event-stream\r\nMcp-Protocol-Version: 2025-11-25\r\n" +
		"Content-Length: " + strconv.Itoa(len(body)) + "\r\n\r\n" + body), err
}

// A load is one run. Each client keeps a connection, and waits for an answer before it asks again.
type load struct {
	address        string
	requests       [][]byte
	sent, received atomic.Int64
}

func (l *load) run(length time.Duration) (time.Duration, error) {
	start := time.Now()
	failures := make([]error, httpClients)
	var clients sync.WaitGroup
	for i := range failures {
		clients.Go(func() { failures[i] = l.ask(start.Add(length)) })
	}
	clients.Wait()
	return time.Since(start), cmp.Or(failures...)
}

func (l *load) ask(until time.Time) error {
	conn, err := net.Dial("tcp", l.address)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.SetDeadline(until.Add(httpPatience)); err != nil {
		return err
	}
	in := bufio.NewReaderSize(conn, 64<<10)
	var body bytes.Buffer
	for more := true; more; more = time.Now().Before(until) {
		if _, err := conn.Write(l.requests[l.sent.Add(1)%int64(len(l.requests))]); err != nil {
			return err
		}
		response, err := http.ReadResponse(in, nil)
		if err != nil {
			return err
		}
		body.Reset()
		size, err := body.ReadFrom(response.Body)
		if err := errors.Join(err, response.Body.Close()); err != nil {
			return err
		}
		// Of either server's replies, only that of a search which worked has this.
		if !bytes.Contains(body.Bytes(), []byte(`"structuredContent":{"results":[`)) {
			return fmt.Errorf("a search failed: %s: %.500s", response.Status, &body)
		}
		l.received.Add(size)
	}
	return nil
}
