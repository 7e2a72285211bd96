package shell

import (
	"slices"
	"strconv"
	"strings"
)

// An option is one that was given, under the first of its names.
type option struct{ name, value string }

// options are a command's arguments, parsed.
type options struct {
	given    []option // in order
	operands []string
}

func (o options) has(names ...string) bool { return o.last(names...) != "" }

// last returns whichever of the names was given last, or "".
func (o options) last(names ...string) string {
	for _, given := range slices.Backward(o.given) {
		if slices.Contains(names, given.name) {
			return given.name
		}
	}
	return ""
}

func (o options) values(name string) (values []string) {
	for _, given := range o.given {
		if given.name == name {
			values = append(values, given.value)
		}
	}
	return values
}

// value returns the last that was given.
func (o options) value(name string) (string, bool) {
	if values := o.values(name); len(values) > 0 {
		return values[len(values)-1], true
	}
	return "", false
}

// number returns an option's value, which must be a whole number and not negative, or else the fallback.
func (p *process) number(o options, name string, fallback int) int {
	value, given := o.value(name)
	if !given {
		return fallback
	}
	n, err := strconv.ParseUint(value, 10, 31)
	if err != nil {
		p.refuse("%s takes a number, not %q", dashed(name), value)
	}
	return int(n)
}

// parse reads the arguments as GNU's getopt_long does, and refuses an option
// that the spec lacks. A spec is like "n|lines= q|quiet|silent color=?": "="
// takes a value and "=?" may, after an equals sign. "#" stands for digits, as in
// -5, which become its value. After a leading "+", the first operand ends the options.
func (p *process) parse(spec string) (o options) {
	spec, ordered := strings.CutPrefix(spec, "+")
	args := p.args
	next := func(name string) (value string) {
		if len(args) == 0 {
			p.refuse("%s needs a value", dashed(name))
		}
		value, args = args[0], args[1:]
		return value
	}
	for len(args) > 0 {
		switch arg := next(""); {
		case arg == "--":
			o.operands, args = append(o.operands, args...), nil
		case len(arg) < 2 || arg[0] != '-':
			if o.operands = append(o.operands, arg); ordered {
				o.operands, args = append(o.operands, args...), nil
			}
		case arg[1] == '-':
			typed, value, attached := strings.Cut(arg[2:], "=")
			name, takes := p.optionIn(spec, "--"+typed)
			if takes == "" && attached {
				p.refuse("--%s takes no value", typed)
			} else if takes == "=" && !attached {
				value = next(typed)
			}
			o.given = append(o.given, option{name, value})
		default:
			for rest := arg[1:]; rest != ""; {
				if after := strings.TrimLeft(rest, "0123456789"); after != rest && strings.Contains(spec, "#") {
					o.given, rest = append(o.given, option{"#", rest[:len(rest)-len(after)]}), after
					continue
				}
				name, takes := p.optionIn(spec, "-"+rest[:1])
				value := ""
				if rest = rest[1:]; takes != "" {
					if value, rest = rest, ""; value == "" && takes == "=" {
						value = next(name)
					}
				}
				o.given = append(o.given, option{name, value})
			}
		}
	}
	return o
}

func (p *process) optionIn(spec, typed string) (name, takes string) {
	p.spend(len(spec))
	var supported []string
	for entry := range strings.FieldsSeq(spec) {
		bare := strings.TrimRight(entry, "=?")
		names := strings.Split(bare, "|")
		if bare == "#" {
			continue
		}
		if slices.ContainsFunc(names, func(name string) bool { return dashed(name) == typed }) {
			return names[0], entry[len(bare):]
		}
		supported = append(supported, dashed(names[0]))
	}
	if len(supported) == 0 {
		supported = []string{"no options"}
	}
	p.refuse("%s is not supported. Supported: %s", typed, strings.Join(supported, " "))
	return "", ""
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}
