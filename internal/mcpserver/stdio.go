package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxCallsInFlight makes a client that floods the pipe wait for its answers.
const maxCallsInFlight = 64

// ServeStdio serves one client until in ends or ctx is done, and answers the
// calls that it has read before it returns.
//
// The SDK's own stdio transport drops those answers, and ends the session at
// the first line that is malformed or too long.
func ServeStdio(ctx context.Context, server *mcp.Server, in io.Reader, out io.Writer, maxRequestBytes int) error {
	conn := &lineConn{
		out: out, stop: ctx.Done(), closed: make(chan struct{}), messages: make(chan jsonrpc.Message),
		pending: map[jsonrpc.ID]bool{}, slots: make(chan struct{}, maxCallsInFlight),
	}
	go conn.scan(bufio.NewReaderSize(in, maxRequestBytes+len("\r\n")), maxRequestBytes)
	return server.Run(context.WithoutCancel(ctx), conn)
}

// A lineConn carries one JSON-RPC message on each line.
type lineConn struct {
	stop      <-chan struct{}
	closed    chan struct{}
	closeOnce sync.Once
	messages  chan jsonrpc.Message
	slots     chan struct{} // one for each pending call

	mu      sync.Mutex
	pending map[jsonrpc.ID]bool // false once the client has cancelled the call

	writing sync.Mutex
	out     io.Writer
}

func (c *lineConn) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *lineConn) SessionID() string { return "" }

func (c *lineConn) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return nil
}

func (c *lineConn) scan(in *bufio.Reader, limit int) {
	defer close(c.messages)
	for {
		line, err := in.ReadSlice('\n')
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		if errors.Is(err, bufio.ErrBufferFull) || len(line) > limit {
			c.refuse(leadingID(line), jsonrpc.CodeInvalidRequest, tooLarge(limit))
			for line = nil; errors.Is(err, bufio.ErrBufferFull); {
				_, err = in.ReadSlice('\n')
			}
		}
		if message := c.decode(line); message != nil {
			select {
			case c.messages <- message:
				// The call starts on this thread at once. Behind a blocked read, it would wait for another to wake.
				runtime.Gosched()
			case <-c.closed:
				return
			}
		}
		if err != nil {
			return
		}
	}
}

func (c *lineConn) decode(line []byte) jsonrpc.Message {
	if len(line) == 0 {
		return nil
	}
	if line[0] == '[' {
		c.refuse(nil, jsonrpc.CodeInvalidRequest, noBatches)
		return nil
	}
	message, err := jsonrpc.DecodeMessage(bytes.Clone(line))
	switch {
	case err == nil:
		return message
	case json.Valid(line):
		c.refuse(leadingID(line), jsonrpc.CodeInvalidRequest, "This is not a JSON-RPC 2.0 message: "+err.Error())
	default:
		c.refuse(nil, jsonrpc.CodeParseError, "This line is not JSON. Send one JSON-RPC message on each line.")
	}
	return nil
}

// leadingID finds the id of a request that cannot be read whole, if it comes early.
func leadingID(line []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(line))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil
	}
	for {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return nil
		}
		if key == "id" {
			return value
		}
	}
}

func (c *lineConn) refuse(id json.RawMessage, code int64, message string) {
	_ = c.writeLine(refusal(id, code, message)) // the next reply meets the same fault, and ends the session
}

// Read holds back the end of input until every call is answered, because the
// SDK cancels them when it sees it.
func (c *lineConn) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-c.messages:
		if ok {
			return message, c.admit(message)
		}
	case <-c.stop:
	case <-c.closed:
	}
	for range maxCallsInFlight {
		if err := c.takeSlot(); err != nil {
			return nil, err
		}
	}
	return nil, io.EOF
}

func (c *lineConn) takeSlot() error {
	select {
	case c.slots <- struct{}{}:
		return nil
	case <-c.closed:
		return io.EOF
	}
}

func (c *lineConn) admit(message jsonrpc.Message) error {
	request, ok := message.(*jsonrpc.Request)
	if !ok || !request.IsCall() {
		return nil
	}
	if err := c.takeSlot(); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, inUse := c.pending[request.ID]; inUse {
		<-c.slots // the SDK answers only one of two calls with the same id
	}
	c.pending[request.ID] = true
	return nil
}

// DropResponse is how the SDK says that the client cancelled a call, which
// then must not be answered.
func (c *lineConn) DropResponse(id jsonrpc.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pending[id] {
		c.pending[id] = false
	}
}

func (c *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		c.mu.Lock()
		wanted, counted := c.pending[response.ID]
		delete(c.pending, response.ID)
		c.mu.Unlock()
		if counted {
			defer func() { <-c.slots }()
		}
		if counted && !wanted {
			return nil
		}
	}
	line, err := encode(message)
	if err != nil {
		return err
	}
	return c.writeLine(line)
}

// encode frames a result as it is. The SDK has just encoded it on one line, and would scan it all again.
func encode(message jsonrpc.Message) ([]byte, error) {
	response, ok := message.(*jsonrpc.Response)
	if !ok || len(response.Result) == 0 {
		return jsonrpc.EncodeMessage(message)
	}
	frame, err := jsonrpc.EncodeMessage(&jsonrpc.Response{ID: response.ID, Error: response.Error})
	return slices.Concat(bytes.TrimSuffix(frame, []byte("}")), []byte(`,"result":`), response.Result, []byte("}")), err
}

func (c *lineConn) writeLine(line []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.out.Write(append(line, '\n')); err != nil {
		_ = c.Close() // nobody is listening, so there is nothing to wait for
		return fmt.Errorf("writing a reply: %w", err)
	}
	return nil
}
