package hosts

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// ErrTaken says that a server's name is that of a different server.
var ErrTaken = errors.New("a different server has that name")

// The keys, in any host, that mean something only for a command or only for a URL.
var (
	commandKeys    = []string{"command", "args", "cwd", "env", "env_vars", "envFile"}
	addressKeys    = []string{"url", "httpUrl"}
	credentialKeys = []string{"headers", "headersHelper", "http_headers", "env_http_headers", "bearer_token", "bearer_token_env_var", "auth", "oauth"}
)

// Merge returns the host's file with the server in it, and all else as it was.
// An entry of that name that leads elsewhere is ErrTaken unless replace is set.
// It then keeps its other keys but for those that are named in dropped.
func (h Host) Merge(file []byte, server Server, replace bool) (merged []byte, dropped []string, err error) {
	fresh := []byte(h.Configuration(server))
	if len(file) == 0 {
		return fresh, nil, nil
	}
	doc, err := h.open(file)
	if err != nil {
		return nil, nil, err
	}
	model, err := amend.Open(h.File, fresh)
	if err != nil {
		return nil, nil, err
	}
	servers, wanted := member(doc.Root, h.Key), member(member(model.Root, h.Key), server.Name)
	switch entry := member(servers, server.Name); {
	case !doc.Root.Is(amend.Map) || servers != nil && !servers.Is(amend.Map) && !servers.Is(amend.Null):
		return nil, nil, fmt.Errorf("it does not have the form that %s reads, with servers by name under %q; correct it first", h.Name, h.Key)
	case entry == nil:
		fill(doc.Root, model.Root)
	case isSame(entry, wanted):
		update(entry, wanted)
	case !replace:
		return nil, nil, ErrTaken
	case !entry.Is(amend.Map):
		entry.Set(wanted)
	default:
		dropped = dropStale(entry, wanted)
		update(entry, wanted)
	}
	merged, err = doc.Bytes()
	return merged, dropped, err
}

// open holds a file to the host's own syntax, and never quotes it.
func (h Host) open(file []byte) (*amend.Document, error) {
	content := text.Decode(file)
	if _, err := h.Read(content); err != nil {
		if syntax, ok := errors.AsType[SyntaxError](err); ok && syntax.Line > 0 {
			return nil, fmt.Errorf("%w; correct line %d first", err, syntax.Line)
		}
		return nil, fmt.Errorf("%w; correct it first", err)
	}
	if h.Format != TOML && strings.TrimSpace(content) != "" && hasOnlyComments(content) {
		newline := amend.Newline(string(file))
		file = []byte(strings.TrimSuffix(string(file), newline) + newline + "{}" + newline)
	}
	return amend.Open(h.File, file)
}

// member differs from Get in that letter case counts, as it does for the hosts.
func member(mapping *amend.Node, key string) *amend.Node {
	for _, child := range slices.Backward(mapping.Items()) {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// fill gives a mapping each of wanted's values, at any depth, and leaves its others.
func fill(mapping, wanted *amend.Node, except ...string) {
	for _, value := range wanted.Items() {
		switch present := member(mapping, value.Key); {
		case slices.Contains(except, value.Key):
		case present == nil:
			mapping.Insert(len(mapping.Items()), value)
		case present.Is(amend.Map) && value.Is(amend.Map):
			fill(present, value)
		default:
			present.Set(value)
		}
	}
}

func addressOf(entry *amend.Node) *amend.Node {
	if address := member(entry, "httpUrl"); address != nil {
		return address
	}
	return member(entry, "url")
}

// runsSameCommand reports whether both run docent serve, or both docent author.
func runsSameCommand(entry, wanted *amend.Node) bool {
	runs, withArguments := RunsDocent(member(entry, "command").Text())
	has, wants := member(entry, "args").Items(), member(wanted, "args").Items()
	return runs && !withArguments && len(has) > 0 && len(wants) > 0 && has[0].Text() == wants[0].Text()
}

// isSame reports whether an entry is the wanted server, however its user has added to it.
func isSame(entry, wanted *amend.Node) bool {
	if address := addressOf(wanted); address != nil {
		agrees := func(has, wants *amend.Node) bool { return has == nil || wants == nil || has.Text() == wants.Text() }
		return addressOf(entry).Text() == address.Text() && member(entry, "command") == nil &&
			agrees(entry.Get("headers", "Authorization"), wanted.Get("headers", "Authorization")) &&
			agrees(entry.Get("bearer_token_env_var"), wanted.Get("bearer_token_env_var"))
	}
	if !runsSameCommand(entry, wanted) {
		return false
	}
	has, wants := member(entry, "args").Items(), member(wanted, "args").Items()
	if member(entry, "cwd") != nil { // which has a say in what a path means
		return len(has) > 1 && has[1].Text() == wants[1].Text()
	}
	return len(has) == 1 || plainPath(has[1].Text()) == plainPath(wants[1].Text())
}

// plainPath takes off what Locate puts before a path.
func plainPath(name string) string {
	return path.Clean(strings.TrimPrefix(strings.Replace(name, WorkspaceFolder, ".", 1), source.RootPrefix))
}

// update keeps the path to docent and the flags that a user has given it.
func update(entry, wanted *amend.Node) {
	if !runsSameCommand(entry, wanted) {
		if address := addressOf(entry); address != nil && address.Key != addressOf(wanted).Key {
			address.Remove()
		}
		fill(entry, wanted)
		return
	}
	args, wants := member(entry, "args"), member(wanted, "args")
	if has := args.Items(); len(has) == 1 {
		args.Insert(1, wants.Items()[1])
	} else {
		has[1].Set(wants.Items()[1])
	}
	fill(entry, wanted, "command", "args")
}

// dropStale removes what the new server cannot take, and credentials that were meant for another.
func dropStale(entry, wanted *amend.Node) (dropped []string) {
	stale := slices.Concat(addressKeys, credentialKeys, []string{"cwd"})
	if address := addressOf(wanted); address != nil {
		if stale = commandKeys; origin(addressOf(entry).Text()) != origin(address.Text()) {
			stale = slices.Concat(stale, credentialKeys)
		}
	}
	// After a flag, the old source cannot be told from that flag's value.
	if args := member(entry, "args").Items(); len(args) > 1 && strings.HasPrefix(args[1].Text(), "-") && runsSameCommand(entry, wanted) {
		stale = append(stale, "args")
	}
	for _, value := range entry.Items() {
		if slices.Contains(stale, value.Key) || value.Key == "type" && member(wanted, "type") == nil {
			dropped = append(dropped, value.Key)
			value.Remove()
		}
	}
	return dropped
}

func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
