package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
)

type gitlabAPI struct {
	route
	// The ids are zero unless the branch is in a fork.
	sourceID, targetID int64
}

type mergeRequest struct {
	// Number counts within the project. The field "id" does not.
	Number        int    `json:"iid"`
	URL           string `json:"web_url"`
	Title         string `json:"title"`
	Description   string `json:"description"`
	Draft         bool   `json:"draft"`
	Commit        string `json:"sha"`
	SourceBranch  string `json:"source_branch"`
	TargetBranch  string `json:"target_branch"`
	SourceProject int64  `json:"source_project_id"`
	TargetProject int64  `json:"target_project_id"`
}

type mergeRequestFields struct {
	Title         string `json:"title,omitempty"`
	Description   string `json:"description,omitempty"`
	SourceBranch  string `json:"source_branch,omitempty"`
	TargetBranch  string `json:"target_branch,omitempty"`
	TargetProject int64  `json:"target_project_id,omitempty"`
	StateEvent    string `json:"state_event,omitempty"`
}

func (m mergeRequest) request() request {
	return request{m.Number, m.URL, m.Title, m.Description, m.TargetBranch, m.Commit, m.Draft}
}

func projectPath(project string) string { return "/projects/" + url.PathEscape(project) }

func openGitLab(ctx context.Context, r route) (api, error) {
	var source, target repository
	if r.fromFork() {
		if err := r.call(ctx, http.MethodGet, projectPath(r.source), nil, &source); err != nil {
			return nil, err
		}
		if err := r.call(ctx, http.MethodGet, projectPath(r.target), nil, &target); err != nil {
			return nil, err
		}
	}
	return gitlabAPI{r, source.ID, target.ID}, nil
}

func (g gitlabAPI) list(ctx context.Context) ([]request, error) {
	query := url.Values{"state": {"opened"}, "source_branch": {g.branch}, "per_page": {"100"}}
	var found []request
	err := eachOf(ctx, g.client, projectPath(g.target)+"/merge_requests", query, func(candidate mergeRequest) {
		source := candidate.TargetProject
		if g.fromFork() {
			source = g.sourceID
		}
		if candidate.SourceBranch == g.branch && candidate.SourceProject == source {
			found = append(found, candidate.request())
		}
	})
	return found, err
}

func (g gitlabAPI) write(ctx context.Context, method, path string, fields mergeRequestFields) (request, error) {
	var written mergeRequest
	err := g.call(ctx, method, path, fields, &written)
	if err == nil && written.Number == 0 {
		err = g.unreadable()
	}
	return written.request(), err
}

// create posts to the fork, if there is one. The request then belongs to the target.
func (g gitlabAPI) create(ctx context.Context, title, body string) (request, error) {
	return g.write(ctx, http.MethodPost, projectPath(g.source)+"/merge_requests",
		mergeRequestFields{Title: title, Description: body, SourceBranch: g.branch, TargetBranch: g.base, TargetProject: g.targetID})
}

func (g gitlabAPI) path(number int) string {
	return fmt.Sprint(projectPath(g.target), "/merge_requests/", number)
}

func (g gitlabAPI) update(ctx context.Context, number int, title, body string) (request, error) {
	return g.write(ctx, http.MethodPut, g.path(number), mergeRequestFields{Title: title, Description: body})
}

func (g gitlabAPI) close(ctx context.Context, number int) error {
	_, err := g.write(ctx, http.MethodPut, g.path(number), mergeRequestFields{StateEvent: "close"})
	return err
}
