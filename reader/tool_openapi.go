package reader

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/openapi"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

const (
	specScheme = "openapi://"
	// specReplyBytes bounds a reply of the tool, and specResourceBytes a whole document.
	specReplyBytes    = 40_000
	specResourceBytes = 1 << 20
)

var getOpenAPISpecTool = mcpserver.Tool{
	Name: "get_openapi_spec", Title: "Get an API operation",
	Description: "Get one HTTP API operation with its schemas resolved. Without operation, list the specs or a spec's operations.",
}

type getOpenAPISpecArgs struct {
	Spec      string `json:"spec" max:"1024"`
	Operation string `json:"operation" max:"4096" help:"operationId, \"GET /path\" or an omitted $ref."`
	Cursor    string `json:"cursor"`
	pins
}

type getOpenAPISpecReply struct {
	Specs      []specSummary      `json:"specs,omitzero"`
	Spec       *specSummary       `json:"spec,omitempty"`
	Operations []operationSummary `json:"operations,omitzero"`
	*operationSummary
	*openapi.Excerpt
	Hint       string  `json:"hint,omitempty"`
	NextCursor *string `json:"nextCursor"`
	stamped
}

type specSummary struct {
	ID             string `json:"id"`
	Title          string `json:"title"`
	Version        string `json:"version"`
	Format         string `json:"format"`
	OperationCount int    `json:"operationCount"`
	Path           string `json:"path"`
	URI            string `json:"uri"`
	SHA256         string `json:"sha256"`
	Project        string `json:"project,omitempty"`
}

type operationSummary struct {
	Operation   string `json:"operation"`
	OperationID string `json:"operationId,omitempty"`
	Summary     string `json:"summary,omitempty"`
	Deprecated  bool   `json:"deprecated,omitempty"`
	// URL is that of the page that shows it.
	URL string `json:"url,omitempty"`
}

// An api is a document that has been opened.
type api struct {
	snapshot.API
	spec    *openapi.Spec
	listed  []*openapi.Operation
	edition *snapshot.Edition
}

func hasSpecs(e *snapshot.Edition) bool { return len(e.Attachments(snapshot.APISpec)) > 0 }

var apisOf = derivation[[]*api]{func(_ view, e *snapshot.Edition) (apis []*api) {
	for _, document := range e.APIs() {
		if spec, err := openapi.Open(document.Data); err == nil { // only a forged snapshot file has one that fails
			listed := slices.DeleteFunc(slices.Clone(spec.Operations), func(op *openapi.Operation) bool { return !document.Lists(op.Ref()) })
			apis = append(apis, &api{document, spec, listed, e})
		}
	}
	return apis
}}

func (v view) summariseSpec(a *api) specSummary {
	uri, query := specScheme+forTemplate(url.QueryEscape(a.Group)), url.Values{}
	if project := projectOf(v.snapshot, a.edition); project != "" {
		query.Set("project", project)
	}
	if a.edition.Version != a.edition.Project.Editions[0].Version {
		query.Set("version", a.edition.Version.Name)
	}
	if len(query) > 0 {
		uri += "?" + forTemplate(query.Encode())
	}
	return specSummary{
		a.Group, text.Shorten(a.spec.Title, 200), text.Shorten(a.spec.Version, 50), a.spec.Format, len(a.listed),
		a.Path, uri, a.SHA256(), projectOf(v.snapshot, a.edition),
	}
}

func (a *api) summarise(op *openapi.Operation) operationSummary {
	summary := operationSummary{Operation: op.Name, OperationID: text.Shorten(op.ID, 300), Summary: text.Shorten(op.Summary, 120), Deprecated: op.Deprecated}
	if page := a.Pages[op.Ref()]; page != nil {
		summary.URL = page.URL
	}
	return summary
}

// apis returns the documents of each project's first edition or, given an id, that one from any edition that the pins allow.
func (v view) apis(id string) ([]*api, error) {
	var all []*api
	editions := v.firstEditions()
	for _, e := range editions {
		all = append(all, apisOf.of(v, e)...)
	}
	if id = strings.TrimPrefix(strings.TrimSpace(id), "/"); id == "" {
		return all, nil
	}
	isNamed := func(a *snapshot.Attachment) bool { return a.Group == id || a.Path == id }
	for _, e := range v.editions {
		// Another locale may answer, since the id says which is meant. Another version may not.
		if !slices.ContainsFunc(editions, func(first *snapshot.Edition) bool { return first.Project == e.Project && first.Version == e.Version }) ||
			!slices.ContainsFunc(e.APIs(), func(a snapshot.API) bool { return isNamed(a.Attachment) }) {
			continue
		}
		for _, a := range apisOf.of(v, e) {
			if isNamed(a.Attachment) {
				return []*api{a}, nil
			}
		}
	}
	return nil, noSuch("spec", id, specIDs(slices.DeleteFunc(all, (*api).isUnlisted)), "Use a candidate, or leave spec out to list them.")
}

func (a *api) isUnlisted() bool { return len(a.listed) == 0 && !a.Lists("") }

func specIDs(apis []*api) []string {
	ids := []string{}
	for _, a := range apis {
		ids = append(ids, a.Group)
	}
	return ids
}

func (v view) getOpenAPISpec(args getOpenAPISpecArgs) (*getOpenAPISpecReply, error) {
	p, err := v.pager(args.Cursor, "openapi", args.Spec)
	if err != nil {
		return nil, err
	}
	apis, err := v.apis(args.Spec)
	if err != nil {
		return nil, err
	}
	if name := strings.TrimSpace(args.Operation); name != "" {
		return v.operation(apis, name)
	}
	if args.Spec == "" {
		apis = slices.DeleteFunc(apis, (*api).isUnlisted)
	}
	reply := &getOpenAPISpecReply{}
	if len(apis) != 1 {
		reply.Specs, reply.NextCursor = pageOf(p, apis, func(a *api) specSummary {
			reply.cite(v, a.edition)
			return v.summariseSpec(a)
		})
		return reply, nil
	}
	reply.cite(v, apis[0].edition)
	reply.Spec = new(v.summariseSpec(apis[0]))
	reply.Operations, reply.NextCursor = pageOf(p, apis[0].listed, apis[0].summarise)
	return reply, nil
}

// pageOf describes items from the pager's place on, until they fill half of a reply.
func pageOf[T, Summary any](p pager, items []T, describe func(T) Summary) ([]Summary, *string) {
	const most = 100
	summaries, size := []Summary{}, 0
	for _, item := range stretch(p, items, most) {
		summaries = append(summaries, describe(item))
		if size += len(mcpserver.JSON(summaries[len(summaries)-1])); size > specReplyBytes/2 {
			break
		}
	}
	return summaries, p.next(len(summaries), len(items))
}

func (v view) operation(apis []*api, name string) (*getOpenAPISpecReply, error) {
	var names []string
	holders := slices.DeleteFunc(slices.Clone(apis), func(a *api) bool {
		for _, op := range a.listed {
			names = append(names, text.Shorten(op.Name, 300), text.Shorten(op.ID, 300))
		}
		return a.spec.Find(name) == nil && !a.spec.Has(name)
	})
	if len(holders) == 0 {
		return nil, noSuch("operation", name, slices.DeleteFunc(names, func(s string) bool { return s == "" }), "Use a candidate, or leave operation out to list them.")
	} else if len(holders) > 1 {
		return nil, &mcpserver.Failure{
			Code: mcpserver.InvalidArgument, Message: fmt.Sprintf("Several specs have %q.", text.Shorten(name, 200)),
			NextStep: "Pass a candidate as spec.", Candidates: specIDs(holders[:min(len(holders), 2*maxCandidates)]),
		}
	}
	a, ref := holders[0], name
	reply := &getOpenAPISpecReply{Spec: new(v.summariseSpec(a)), Hint: "Pass an omitted reference as operation, with this spec, to get it."}
	reply.cite(v, a.edition)
	if op := a.spec.Find(name); op != nil {
		reply.operationSummary, ref = new(a.summarise(op)), op.Ref()
	}
	const keys = len(`"definition":,"omitted":[],"circular":[],"unresolved":[],`)
	if reply.Excerpt = new(a.spec.Excerpt(ref, specReplyBytes-keys-len(mcpserver.JSON(reply)))); len(reply.Omitted) == 0 {
		reply.Hint = ""
	}
	return reply, nil
}

// offerSpecResource lists the resource for as long as the tool is listed.
func (s *Server) offerSpecResource(offered bool) {
	const template = specScheme + "{id}{?project,version}"
	if !offered {
		s.mcp.RemoveResourceTemplates(template)
		return
	}
	s.mcp.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: template, Name: "openapi", Title: "OpenAPI document", MIMEType: "application/json",
		Description: "One whole OpenAPI document as JSON; get_openapi_spec lists their URIs.",
	}, s.resource(view.specResource))
}

func (v view) specResource(uri string) (string, Provenance, error) {
	id, rawQuery, _ := strings.Cut(strings.TrimPrefix(uri, specScheme), "?")
	query, _ := url.ParseQuery(rawQuery) // the template has matched it
	v, err := v.selected(scope{pins: pins{Project: query.Get("project"), Version: query.Get("version")}})
	if err != nil {
		return "", Provenance{}, err
	}
	apis, err := v.apis(cmp.Or(strings.Trim(text.UnescapePath(id), " /"), "."))
	if err != nil {
		return "", Provenance{}, err
	}
	a, document := apis[0], apis[0].Data
	if len(a.listed) < len(a.spec.Operations) {
		document = a.spec.Document(a.listed, nil)
	}
	if len(document) > specResourceBytes {
		return "", Provenance{}, mcpserver.Invalid("Call get_openapi_spec for one operation at a time.", "The spec is larger than the limit of 1 MiB.")
	}
	return document, provenanceOf(v.snapshot, a.edition), nil
}
