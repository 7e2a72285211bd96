package shell

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A command returns its exit status.
type command func(*process) int

func commands() map[string]command {
	return map[string]command{
		"basename": basename,
		"cat":      cat,
		"cut":      cut,
		"dirname":  dirname,
		"echo":     echo,
		"egrep":    grepAs("E"),
		"fgrep":    grepAs("F"),
		"find":     find,
		"grep":     grepAs(""),
		"head":     head,
		"ls":       ls,
		"nl":       nl,
		"pwd":      pwd,
		"rg":       rg,
		"sed":      sed,
		"sort":     sortLines,
		"tail":     tail,
		"tr":       tr,
		"tree":     drawTree,
		"uniq":     uniq,
		"wc":       wc,
		"xargs":    xargs,

		"false": func(*process) int { return 1 },
		"true":  func(*process) int { return 0 },
	}
}

// commandNamed ends the call if there is none.
func commandNamed(name string) command {
	all := commands()
	if all[name] == nil {
		panic(stop{status: statusNotFound, message: fmt.Sprintf("%.80s: command not found. The files are read-only, and the commands are: cd %s",
			name, strings.Join(slices.Sorted(maps.Keys(all)), " "))})
	}
	return all[name]
}
