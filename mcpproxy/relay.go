package mcpproxy

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"architect-tool/action"
)

// Relay passes MCP on stdio to the tools of one chat turn, for an agent that cannot use HTTP.
func Relay(ctx context.Context, url, token string, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var writing sync.Mutex
	var calls sync.WaitGroup
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, action.MaxRequestBytes)
	for lines.Scan() {
		line := bytes.Clone(lines.Bytes())
		calls.Go(func() {
			var request struct{ ID mcp.RequestId }
			reply, err := post(ctx, url, token, line)
			if json.Unmarshal(line, &request) != nil || request.ID.IsNil() {
				return
			}
			if err != nil || !json.Valid(reply) {
				reply, _ = json.Marshal(mcp.NewJSONRPCError(request.ID, mcp.INTERNAL_ERROR, "The turn that these tools belong to is over.", nil))
			}
			writing.Lock()
			defer writing.Unlock()
			_, _ = out.Write(append(bytes.TrimSpace(reply), '\n')) // The agent has gone.
		})
	}
	calls.Wait()
	return lines.Err()
}

func post(ctx context.Context, url, token string, message []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(message))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}
