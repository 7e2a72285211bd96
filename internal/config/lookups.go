package config

import (
	"fmt"
	"regexp"
)

// Symbols adds to the API names that the pages define.
type Symbols struct {
	File string `yaml:"file" help:"A JSON or YAML list of names."`
}

// Diagnostics says what the error codes are.
type Diagnostics struct {
	File    string `yaml:"file" help:"A JSON or YAML catalogue of codes."`
	Pattern string `yaml:"pattern" help:"An RE2 expression for one whole code, in place of the usual shapes."`
}

// Regexp returns the pattern, or nil if there is none.
func (d Diagnostics) Regexp() *regexp.Regexp {
	if d.Pattern == "" {
		return nil
	}
	pattern, _ := regexp.Compile(d.Pattern) // Parse has refused a faulty one
	return pattern
}

func (f *file) checkLookups(c *Config) {
	c.Symbols.File = f.projectPath("symbols.file", c.Symbols.File)
	c.Diagnostics.File = f.projectPath("diagnostics.file", c.Diagnostics.File)
	if pattern, err := regexp.Compile(c.Diagnostics.Pattern); err != nil {
		f.fault("diagnostics.pattern", fmt.Sprintf(`%v; write a regular expression in RE2 syntax, such as 'KLN\d{4}'`, err))
	} else if c.Diagnostics.Pattern != "" && pattern.MatchString("") {
		f.fault("diagnostics.pattern", `it matches an empty text; make it match one whole code, as 'KLN\d{4}' does`)
	}
}
