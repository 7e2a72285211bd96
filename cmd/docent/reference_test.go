package main

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/golden"
)

const manual = "../../docs/"

func TestManualListsEveryCommand(t *testing.T) {
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	golden.Part(t, manual+"reference/commands.md", "commands", commandReference(root))
}

func commandReference(parent *cobra.Command) (out string) {
	for _, command := range parent.Commands() {
		out += fmt.Sprintf("\n## `%s`\n\n%s.\n", command.CommandPath(), command.Short)
		if command.Name() == "completion" {
			continue // its own help has the steps for each shell
		}
		if command.Use != command.Name() {
			out += fmt.Sprintf("\n```text\n%s\n```\n", command.UseLine())
		}
		if command.HasAvailableFlags() {
			out += "\n" + golden.Header("Flag", "Default", "Meaning")
			command.Flags().VisitAll(func(flag *pflag.Flag) { out += flagRow(flag) })
		}
		out += commandReference(command)
	}
	return out
}

func flagRow(flag *pflag.Flag) string {
	value, usage := pflag.UnquoteUsage(flag)
	spelling := "--" + flag.Name
	if flag.Shorthand != "" {
		spelling = "-" + flag.Shorthand + ", " + spelling
	}
	if value != "" && flag.NoOptDefVal != "" {
		spelling += "[=" + value + "]"
	} else if value != "" {
		spelling += " " + value
	}
	usage, fallback, explained := strings.Cut(usage, " (default: ")
	if fallback = strings.TrimSuffix(fallback, ")"); !explained && !slices.Contains([]string{"", "[]", "false", "0"}, flag.DefValue) {
		fallback = "`" + strings.Trim(flag.DefValue, "[]") + "`"
	}
	return golden.Row("`"+spelling+"`", fallback, usage)
}

func TestManualShowsTheExamples(t *testing.T) {
	for _, dir := range []string{"reader", "doctor", "author"} {
		code, err := os.ReadFile("../../" + dir + "/library_test.go")
		fixture.Must(t, err)
		for _, example := range exampleFunction.FindAllStringSubmatch(string(code), -1) {
			body := strings.ReplaceAll(example[2], "\n\t", "\n")
			golden.Part(t, manual+"library.md", dir+"."+example[1], "```go"+body+"\n```")
		}
	}
}

var exampleFunction = regexp.MustCompile(`(?s)func (Example\w*)\(\) \{(.*?)\n\}`)

func TestManualListsEveryKey(t *testing.T) {
	for page, file := range map[string]reflect.Type{"docent-yaml.md": reflect.TypeFor[config.Config](), "operator-file.md": reflect.TypeFor[config.Operator]()} {
		golden.Part(t, manual+"reference/"+page, "keys", golden.Header("Key", "Type", "Default", "Meaning")+keyRows(t, file, ""))
	}
}

func keyRows(t *testing.T, object reflect.Type, prefix string) (rows string) {
	kinds := map[reflect.Kind]string{reflect.String: "text", reflect.Int: "number", reflect.Bool: "boolean", reflect.Pointer: "boolean", reflect.Slice: "list", reflect.Map: "mapping", reflect.Struct: "mapping"}
	for name, field := range config.Keys(object) {
		key, meaning, fallback := prefix+name, field.Tag.Get("help"), field.Tag.Get("default")
		if flag := field.Tag.Get("flag"); flag != "" {
			command := serveCommand()
			if strings.HasPrefix(key, "author.") {
				command = authorCommand()
			}
			if command.Flag(flag) != nil {
				meaning = fmt.Sprintf("As [`--%s`](commands.md#docent-%s).", flag, command.Name())
			}
		}
		if meaning == "" {
			t.Errorf("the key %s needs a help tag, or a flag that exists", key)
		}
		if field.Tag.Get("required") == "true" {
			fallback = "Required"
		}
		label := "`" + key + "`"
		if page := field.Tag.Get("see"); page != "" {
			label = "[" + label + "](../" + page + ")"
		}
		rows += golden.Row(label, kinds[field.Type.Kind()], fallback, meaning)
		if inner := field.Type; inner.Kind() == reflect.Struct {
			rows += keyRows(t, inner, key+".")
		} else if inner.Kind() == reflect.Slice && inner.Elem().Kind() == reflect.Struct {
			rows += keyRows(t, inner.Elem(), key+"[].")
		}
	}
	return rows
}
