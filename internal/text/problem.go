package text

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Problem is something wrong with one file, in words for its author.
type Problem struct {
	Path    string
	Line    int // in the source file; 0 when it is about the whole file
	Message string
}

func (p Problem) Error() string {
	if p.Line == 0 {
		return p.Path + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Message)
}

var yamlPlace = regexp.MustCompile(`^yaml: (?:unmarshal errors:\s+)?(?:line (\d+): )?`)

// YAMLError splits an error of the YAML library, which has no type for it,
// into a line number (0 if it names none) and the rest.
func YAMLError(err error) (line int, message string) {
	message, _, _ = strings.Cut(yamlPlace.ReplaceAllString(err.Error(), ""), "\n")
	if match := yamlPlace.FindStringSubmatch(err.Error()); match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	return line, message
}
