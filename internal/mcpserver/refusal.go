package mcpserver

import (
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const noBatches = "JSON-RPC batches are not accepted. Send each request by itself."

func tooLarge(limit int) string {
	return fmt.Sprintf("The request is larger than the limit of %d KiB. Send a smaller one.", limit>>10)
}

// refusal is the reply to a message that never reaches the SDK. A nil id
// becomes null, as JSON-RPC asks when the id is not known.
func refusal(id json.RawMessage, code int64, message string) []byte {
	return []byte(JSON(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: message}}))
}
