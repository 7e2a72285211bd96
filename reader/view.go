package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
)

// The failures that are the public server's own.
const (
	unknownProject   mcpserver.Code = "unknown_project"
	unknownVersion   mcpserver.Code = "unknown_version"
	unknownLocale    mcpserver.Code = "unknown_locale"
	revisionMismatch mcpserver.Code = "revision_mismatch"
	staleCursor      mcpserver.Code = "stale_cursor"
)

// A view is the part of one snapshot that a call may be answered from.
type view struct {
	snapshot *snapshot.Snapshot
	place    Place
	derived  *derived
	// editions are those that the call's pins allow, defaults first.
	editions []*snapshot.Edition
	// named is set if the call names each of their versions.
	named bool
	// pins identifies the choice, for cursors.
	pins string
}

// view is all that is served now.
func (s *Server) view() view { return s.viewOf(s.live.Current()) }

func (s *Server) viewOf(snap *snapshot.Snapshot) view {
	return view{snapshot: snap, place: s.place, derived: s.derivedOf(snap), editions: snap.Editions}
}

// pins are the arguments that every tool takes.
type pins struct {
	Project        string `json:"project" max:"200" help:"From list_projects."`
	Version        string `json:"version" max:"200" help:"Docs version; never substituted."`
	Locale         string `json:"locale" max:"200" help:"Language, e.g. fr."`
	SourceRevision string `json:"sourceRevision" max:"64" help:"Fail unless this commit is served."`
}

// area adds the arguments of the tools that range over many pages.
type area struct {
	pins
	Prefix string `json:"prefix" max:"2048" help:"Only pages under this URL path or folder."`
	URL    string `json:"url" max:"2048" help:"Use this page's version and locale."`
}

// A scope is what a call says of the editions that it wants.
type scope struct {
	pins
	page string
	// pinnable is set if the tool takes a version.
	pinnable bool
}

type scoped interface{ scope() scope }

func (p pins) scope() scope { return scope{pins: p, pinnable: true} }
func (a area) scope() scope { return scope{a.pins, a.URL, true} }

// An axis is one way in which editions differ.
type axis struct {
	noun     string
	code     mcpserver.Code
	nextStep string
	of       func(*snapshot.Edition) site.Variant
	// alike are the ways, from strict to loose, in which a request may spell a name.
	alike []func(name, asked string) bool
}

var (
	projectAxis = axis{
		"Project", unknownProject, "Use one of the candidates.",
		func(e *snapshot.Edition) site.Variant { return site.Variant{Name: e.Project.Name} },
		[]func(name, asked string) bool{strings.EqualFold},
	}
	versionAxis = axis{
		"Version", unknownVersion, "Use one of the candidates, and tell the user that it differs.",
		func(e *snapshot.Edition) site.Variant { return e.Version },
		[]func(name, asked string) bool{strings.EqualFold, func(name, asked string) bool { return withoutV(name) == withoutV(asked) }},
	}
	localeAxis = axis{
		"Locale", unknownLocale, "Use one of the candidates.",
		func(e *snapshot.Edition) site.Variant { return e.Locale },
		[]func(name, asked string) bool{func(name, asked string) bool { return strings.EqualFold(hyphenated(name), hyphenated(asked)) }},
	}
	revisionAxis = axis{
		"Commit", revisionMismatch, "Leave sourceRevision out, and read again whatever you rely on.",
		func(e *snapshot.Edition) site.Variant { return site.Variant{Name: e.Revision.Commit} },
		[]func(name, asked string) bool{func(commit, asked string) bool {
			const shortestID = 7
			return len(asked) >= shortestID && strings.HasPrefix(commit, strings.ToLower(asked))
		}},
	}
)

func withoutV(version string) string {
	if len(version) > 1 && version[0]|0x20 == 'v' && version[1] >= '0' && version[1] <= '9' {
		return version[1:]
	}
	return version
}

func hyphenated(locale string) string { return strings.ReplaceAll(locale, "_", "-") }

// narrow keeps the editions that have the asked value. It never falls back on another.
func (a axis) narrow(editions []*snapshot.Edition, asked string) ([]*snapshot.Edition, error) {
	if asked = strings.TrimSpace(asked); asked == "" {
		return editions, nil
	}
	for _, alike := range a.alike {
		if kept := slices.DeleteFunc(slices.Clone(editions), func(e *snapshot.Edition) bool {
			return !alike(a.of(e).Name, asked) && !alike(a.of(e).Label, asked)
		}); len(kept) > 0 {
			return kept, nil
		}
	}
	return nil, &mcpserver.Failure{Code: a.code, Message: fmt.Sprintf("%s %q is not served.", a.noun, asked), NextStep: a.nextStep, Candidates: a.names(editions)}
}

func (a axis) names(editions []*snapshot.Edition) []string {
	names := []string{}
	for _, e := range editions {
		if name := a.of(e).Name; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (v view) selected(wanted scope) (_ view, err error) {
	snap := v.snapshot
	for _, pin := range []struct {
		axis
		asked string
	}{{projectAxis, wanted.Project}, {versionAxis, wanted.Version}, {localeAxis, wanted.Locale}, {revisionAxis, wanted.SourceRevision}} {
		if v.editions, err = pin.narrow(v.editions, pin.asked); err != nil {
			return v, err
		}
	}
	if snap.RequireVersion && wanted.pinnable && strings.TrimSpace(wanted.Version) == "" {
		return v, &mcpserver.Failure{
			Code: mcpserver.InvalidArgument, Message: `Argument "version" is required by these docs.`,
			NextStep: "Send the candidate that the user's project uses.", Candidates: versionAxis.names(v.editions),
		}
	}
	if wanted.page != "" {
		match, err := v.page(wanted.page)
		if err != nil {
			return v, err
		}
		v.editions = []*snapshot.Edition{match.Edition}
	}
	first := v.editions[0]
	v.pins = strings.Join([]string{cmp.Or(wanted.Project, wanted.page), first.Version.Name, first.Locale.Name, ""}, "\x00")
	return v, nil
}
