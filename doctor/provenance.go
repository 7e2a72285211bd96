package doctor

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/docent-mcp/docent/internal/catalog"
	"github.com/docent-mcp/docent/internal/snapfile"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
)

var provenanceCheck = &check{
	name: "provenance", severity: Error, timeless: true,
	summary: "The files differ from their commit, or a snapshot file differs from its source.",
	hint:    "build the snapshot file again from this source, with this release",
	run: func(p *pass) error {
		if p.tree == nil {
			checkAgainstRepository(p)
		} else if err := checkUncommitted(p); err != nil {
			return err
		}
		if p.options.Snapshot == "" {
			return nil
		}
		file, err := snapshot.Load(p.ctx, snapfile.NewReader(p.options.Snapshot))
		if err != nil {
			return err
		}
		original, err := p.withTags()
		if err != nil {
			return err
		}
		c := comparison{copy: "the snapshot file", original: "the source", report: p.report}
		if first := c.snapshots(original, file); first != nil {
			c.revisions(catalog.EditionOf(p.snap.Editions[0]), first.Edition, buildCleanly)
		}
		return nil
	},
}

const buildCleanly = "its answers cite that state; build it from a clean checkout of this commit"

// checkUncommitted gives only notes, since doctor is run on work in progress.
func checkUncommitted(p *pass) error {
	note := func(name, message string) {
		p.report(Finding{Severity: Note, Path: name, Message: message, Hint: "answers say dirty until it is committed"})
	}
	for _, project := range p.snap.Projects {
		revision := project.Editions[0].Revision
		if !revision.Dirty || revision.Commit == "" {
			continue
		}
		for name := range revision.Changed {
			note(name, "it differs from commit "+shortCommit(revision.Commit))
		}
		committed, err := p.source.OpenRef(revision.Commit)
		if errors.Is(err, source.ErrNoFolder) {
			continue
		} else if err != nil {
			return err
		}
		files, _ := project.Site.Files(committed) // a folder that is not committed has lost no file
		committed.Close()
		for _, name := range files {
			if !revision.Changed[name] && p.tree.Find(path.Dir(name), path.Base(name)) != name {
				note(name, "it has been deleted since commit "+shortCommit(revision.Commit))
			}
		}
	}
	return nil
}

// checkAgainstRepository compares a snapshot file with the commit that it
// names and with the files, if the working directory's repository has that commit.
func checkAgainstRepository(p *pass) {
	revision := p.snap.Editions[0].Revision
	commit := "commit " + shortCommit(revision.Commit)
	fromCommit := comparison{copy: "the snapshot file", original: commit, report: p.report}
	if revision.Dirty {
		own := catalog.EditionOf(p.snap.Editions[0])
		fromCommit.revisions(own, own, buildCleanly)
		fromCommit.report = p.lessened(buildCleanly)
	}
	if revision.Commit == "" {
		return
	}
	folder, committed, plan := findSource(p.snap, revision.Commit)
	if plan == nil {
		p.report(Finding{
			Severity: Note, Message: fmt.Sprintf("the snapshot file is not compared with its source, as %s is not here", commit),
			Hint: "run doctor in a clone that has that commit",
		})
		return
	}
	defer committed.Close()
	var builder snapshot.Builder
	original := builder.Build(plan)
	fromCommit.snapshots(original, p.snap)

	tree, err := folder.Open()
	if err == nil {
		defer tree.Close()
		plan, err = snapshot.NewPlan(tree, "", nil)
	}
	fromFiles := comparison{copy: "the snapshot file", original: "the working tree", report: p.lessened("build it again, if it is to serve these files")}
	if err != nil {
		fromFiles.difference("", "the working tree can no longer be built: %v", err)
	} else if now := builder.Build(plan); now.BuildHash != original.BuildHash {
		fromFiles.snapshots(now, p.snap)
	}
}

// lessened reports differences that have an ordinary explanation.
func (p *pass) lessened(hint string) func(Finding) {
	return func(f Finding) {
		f.Severity, f.Hint = Warning, hint
		p.report(f)
	}
}

// findSource looks in the working directory's repository for the narrowest
// folder that gives a snapshot's site at a commit. The plan is nil if there is none.
func findSource(snap *snapshot.Snapshot, commit string) (*source.Folder, *source.Tree, *snapshot.Plan) {
	here, err := source.NewFolder(".", false).Open()
	if err != nil {
		return nil, nil, nil
	}
	defer here.Close()
	for dir := range source.Upward(commonFolder(snap)) {
		folder := source.NewFolder(filepath.Join(here.HostPath("."), filepath.FromSlash(dir)), false)
		now, err := folder.Open()
		if err != nil {
			continue
		}
		tree, err := folder.OpenRef(commit)
		if now.Close(); err != nil {
			continue
		}
		if plan, err := snapshot.NewPlan(tree, "", nil); err == nil && plan.Site.ConfigPath == snap.ConfigPath {
			own := snap.Projects[0].Site
			if len(snap.Config.Projects) > 0 || plan.Site.Root == own.Root && plan.Site.GeneratorPath == own.GeneratorPath {
				return folder, tree, plan
			}
		}
		tree.Close()
	}
	return nil, nil, nil
}

// commonFolder holds all pages of the default version's commit.
func commonFolder(snap *snapshot.Snapshot) (dir string) {
	for _, e := range snap.Editions {
		if e.Revision.Commit != snap.Editions[0].Revision.Commit {
			continue
		}
		for _, page := range slices.Concat(e.Pages, e.Unlisted) {
			if dir == "" {
				dir = path.Dir(page.Path)
			}
			for !source.Within(page.Path, dir) {
				dir = path.Dir(dir)
			}
		}
	}
	return path.Clean(dir)
}
