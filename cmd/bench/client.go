package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// A session speaks MCP to a child process. It decodes a reply only after the
// clock has stopped; an SDK client's own work would hide a fast server's.
type session struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	stderr  bytes.Buffer
	lastID  int
}

type toolCall struct {
	Name      string `json:"name"`
	Arguments any    `json:"arguments"`
}

type toolResult struct {
	Content           []struct{ Text string }
	StructuredContent json.RawMessage
	IsError           bool
}

func connect(process *exec.Cmd) (*session, error) {
	s := &session{process: process}
	process.Stderr = &s.stderr
	var err error
	if s.in, err = process.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.out = bufio.NewReaderSize(out, 1<<20)
	if err := process.Start(); err != nil {
		return nil, err
	}
	hello := json.RawMessage(`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	if _, err := s.request("initialize", hello, new(struct{})); err != nil {
		return nil, err
	}
	_, err = io.WriteString(s.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	return s, err
}

func (s *session) request(method string, params, result any) (time.Duration, error) {
	s.lastID++
	encoded, err := json.Marshal(params)
	if err != nil {
		return 0, err
	}
	line := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", s.lastID, method, encoded)
	start := time.Now()
	_, err = s.in.Write(line)
	for err == nil {
		if line, err = s.out.ReadBytes('\n'); err != nil {
			break
		}
		took := time.Since(start)
		var reply struct {
			ID            int
			Result, Error json.RawMessage
		}
		switch err = json.Unmarshal(line, &reply); {
		case err != nil || reply.ID != s.lastID: // a notification
		case reply.Error != nil:
			return 0, fmt.Errorf("%s: %s", method, reply.Error)
		default:
			return took, json.Unmarshal(reply.Result, result)
		}
	}
	s.close()
	return 0, fmt.Errorf("%s: %w\n%s", method, err, &s.stderr)
}

// call fills structured, unless it is nil, from the tool's reply.
func (s *session) call(call toolCall, structured any) (result toolResult, took time.Duration, err error) {
	took, err = s.request("tools/call", call, &result)
	switch {
	case err != nil:
	case result.IsError:
		err = fmt.Errorf("%s %v: %v", call.Name, call.Arguments, result.Content)
	case structured != nil:
		err = json.Unmarshal(result.StructuredContent, structured)
	}
	return result, took, err
}

func (s *session) close() {
	_ = s.in.Close() // the end of input is how a server is told to leave
	stuck := time.AfterFunc(10*time.Second, func() { _ = s.process.Process.Kill() })
	defer stuck.Stop()
	_ = s.process.Wait()
}
