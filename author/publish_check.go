package author

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/doctor"
	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/secret"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

const (
	codeEmptyBranch  mcpserver.Code = "empty_branch"
	codeDoctorErrors mcpserver.Code = "doctor_errors"
)

// propose checks everything that pushing a commit would send, whoever made it.
func (s *Server) propose(ctx context.Context, branch, commit string) (*proposal, error) {
	base, err := s.workspace("")
	if err != nil {
		return nil, err
	}
	start, err := s.repo.MergeBase(base.commit, commit)
	if err != nil {
		return nil, err
	}
	p := &proposal{}
	if p.changed, err = s.repo.Changed(start, commit); err != nil {
		return nil, err
	}
	if err := base.checkLacks(p.changed, branch, commit); err != nil {
		return nil, err
	}
	outgoing, err := s.repo.Outgoing(ctx, base.commit, commit)
	if err != nil {
		return nil, err
	}
	// A merge can also undo the base's work, which shows only in the whole.
	for _, c := range append(slices.Clone(outgoing), gitops.OutgoingCommit{Commit: commit, Files: p.changed}) {
		if err := base.checkOnlyDocs(c); err != nil {
			return nil, err
		}
	}
	if p.workspace, err = s.workspaceAt(branch, commit); err != nil {
		return nil, err
	}
	findings, err := p.newFindings(ctx)
	if err != nil {
		return nil, err
	}
	for _, finding := range findings {
		switch finding.Severity {
		case doctor.Error:
			p.errors = append(p.errors, finding)
		case doctor.Warning:
			p.warnings = append(p.warnings, finding)
		}
	}
	return p, p.findSecrets(start, outgoing)
}

// checkLacks refuses a branch whose changes the base has already, as after a squashed merge.
func (w *workspace) checkLacks(changed []gitops.ChangedFile, branch, commit string) error {
	differences, err := w.server.repo.Changed(w.commit, commit)
	if err != nil {
		return err
	}
	differs := map[string]bool{}
	for _, name := range pathsOf(differences...) {
		differs[name] = true
	}
	if slices.ContainsFunc(pathsOf(changed...), func(name string) bool { return differs[name] }) {
		return nil
	}
	return refuse(codeEmptyBranch, "Edit a page first. If the branch was merged, make a new one for further changes.", "%s has no changes that %s lacks.", branch, w.branch)
}

func pathsOf(files ...gitops.ChangedFile) (paths []string) {
	for _, file := range files {
		if paths = append(paths, file.Path); file.From != "" {
			paths = append(paths, file.From)
		}
	}
	return paths
}

// checkOnlyDocs is asked of the base, since a branch could widen its own content root.
func (w *workspace) checkOnlyDocs(c gitops.OutgoingCommit) error {
	for _, file := range c.Files {
		if name := w.outside(file); name != "" {
			return refuse(codeForbiddenPath, "If the change is meant, as one from byHand is, ask the user to push this branch with git, and to open its pull request unless it has one. "+
				"If not, make the edits on a new branch: a push sends every commit, so reverting it is not enough.",
				"Commit %.12s changes %q, which is neither a documentation file nor a setting that Docent edits. Docent never pushes scripts or other code.", c.Commit, name)
		}
	}
	return nil
}

// findSecrets adds the credentials that doctor cannot see, but a push would send: in drafts, and in earlier commits.
func (p *proposal) findSecrets(start string, outgoing []gitops.OutgoingCommit) error {
	const check = "credentials"
	reported := map[string]bool{}
	for _, finding := range p.errors {
		reported[finding.Path] = reported[finding.Path] || finding.Check == check
	}
	// What the base has is public already, wherever the branch moves it.
	known, read := map[string]bool{}, map[string]bool{}
	for _, c := range outgoing {
		for _, file := range c.Files {
			if read[file.Path] {
				continue
			}
			read[file.Path] = true
			secrets, err := p.server.secretsAt(start, file.Path)
			if err != nil {
				return err
			}
			for value := range secrets {
				known[value] = true
			}
		}
	}
	for _, c := range outgoing {
		for _, file := range c.Files {
			secrets, err := p.server.secretsAt(c.Commit, file.Path)
			if err != nil {
				return err
			}
			for value, kind := range secrets {
				if !known[value] && !reported[file.Path] {
					reported[file.Path] = true
					p.errors = append(p.errors, doctor.Finding{Check: check, Severity: doctor.Error, Path: file.Path,
						Message: fmt.Sprintf("commit %.12s has %s, which a push would send; make the edits on a new branch", c.Commit, kind)})
				}
			}
		}
	}
	return nil
}

// secretsAt maps each credential in a file to its kind.
func (s *Server) secretsAt(commit, name string) (map[string]string, error) {
	data, err := s.repo.Read(commit, name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, source.ErrTooLarge) {
		return nil, nil
	}
	content, kinds := text.Decode(data), map[string]string{}
	for _, found := range secret.Find(content) {
		if found.Certain {
			kinds[found.In(content)] = found.Kind
		}
	}
	return kinds, err
}

func (p *proposal) refuseErrors() error {
	const most = 10
	shown, omitted := firstOf(p.errors, most)
	var list strings.Builder
	for _, finding := range shown {
		fmt.Fprintf(&list, "\n- %s: %s", placeOf(finding), finding.Message)
	}
	if omitted > 0 {
		fmt.Fprintf(&list, "\n- and %d more, which authoring_run_doctor lists", omitted)
	}
	next := "Mend them or, if the user accepts them, call again with acceptErrors: true."
	if i := slices.IndexFunc(p.errors, func(f doctor.Finding) bool { return f.Path != "" && !p.mayChange(f.Path) }); i >= 0 {
		next += fmt.Sprintf(" Docent neither edits nor pushes %s: publish with acceptErrors first, then have the user mend it on %s and push that with git.", p.errors[i].Path, p.branch)
	}
	return refuse(codeDoctorErrors, next, "The branch introduces %s:%s\n", text.Count(len(p.errors), "error"), list.String())
}
