package reader

import (
	"strconv"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
)

var getNavigationTool = mcpserver.Tool{
	Name: "get_navigation", Title: "Get the navigation",
	Description: "The site's table of contents as a tree. Use it to learn how the docs are organised. A closed group counts its omitted pages: open it with its prefix or more depth.",
}

type getNavigationArgs struct {
	area
	Depth  int    `json:"depth" min:"1" help:"Levels to show. Default: as many as fit."`
	Cursor string `json:"cursor"`
}

type getNavigationReply struct {
	Navigation  []*navigationNode `json:"navigation"`
	NextCursor  *string           `json:"nextCursor"`
	OtherScopes []otherScope      `json:"otherScopes"`
	stamped
}

type navigationNode struct {
	Title  string `json:"title"`
	URL    string `json:"url,omitempty"`
	Path   string `json:"path,omitempty"`
	Prefix string `json:"prefix,omitempty"`
	// Omitted counts the pages below a group that the depth closes.
	Omitted int `json:"omitted,omitempty"`
	// Continued marks a group that began in the previous reply.
	Continued bool              `json:"continued,omitempty"`
	Children  []*navigationNode `json:"children,omitempty"`
}

const maxNavigationNodes = 200

// A row is a node in reading order, with its depth from 1.
type row struct {
	*snapshot.Node
	depth int
	below int // pages
}

var allRows = &derivation[[]row]{func(_ view, e *snapshot.Edition) []row {
	rows, _ := flatten(nil, e.Navigation, 1, part{Edition: e})
	return rows
}}

func (v view) getNavigation(args getNavigationArgs) (*getNavigationReply, error) {
	p, err := v.pager(args.Cursor, "navigation", args.Prefix, strconv.Itoa(args.Depth))
	if err != nil {
		return nil, err
	}
	parts, err := v.span(args.Prefix)
	if err != nil {
		return nil, err
	}
	reply := &getNavigationReply{OtherScopes: otherScopes(parts)}
	var all []row
	for _, part := range parts {
		switch {
		case len(parts) > 1:
			all, _ = flatten(all, []*snapshot.Node{{Title: part.Project.Name, Children: part.Navigation}}, 1, part)
		case part.allowed != nil:
			all, _ = flatten(nil, part.Navigation, 1, part)
		default:
			all = allRows.of(v, part.Edition)
		}
		reply.cite(v, part.Edition)
	}
	// Groups that only lead to the prefix are shown, but are not levels.
	leading := leadingGroups(all, parts[0].allowed)
	depth := leading + args.Depth
	if args.Depth == 0 {
		depth = max(depthThatFits(all), leading+1)
	}
	var rows []row // up to the last of this reply
	total := 0
	for _, r := range all {
		if r.depth > depth {
			continue
		}
		if total++; total-maxNavigationNodes <= p.offset {
			rows = append(rows, r)
		}
	}
	reply.Navigation, reply.NextCursor = nest(rows, p, depth), p.next(maxNavigationNodes, total)
	return reply, nil
}

// flatten appends the nodes that are, or hold, allowed pages.
func flatten(rows []row, nodes []*snapshot.Node, depth int, p part) (_ []row, pages int) {
	for _, node := range nodes {
		at, own := len(rows), 0
		if node.Page != nil && (p.allowed == nil || p.allowed[p.Number(node.Page)]) {
			own = 1
		}
		var below int
		if rows, below = flatten(append(rows, row{Node: node, depth: depth}), node.Children, depth+1, p); own+below == 0 && p.allowed != nil {
			rows = rows[:at]
			continue
		}
		rows[at].below = below
		pages += own + below
	}
	return rows, pages
}

// leadingGroups counts the groups at the top that hold everything else.
func leadingGroups(rows []row, allowed []bool) (n int) {
	if allowed == nil {
		return 0
	}
	counts := countByDepth(rows)
	for n+1 < len(counts) && counts[n] == 1 {
		n++
	}
	return n
}

func countByDepth(rows []row) (counts []int) {
	for _, r := range rows {
		if r.depth > len(counts) {
			counts = append(counts, 0)
		}
		counts[r.depth-1]++
	}
	return counts
}

func depthThatFits(rows []row) int {
	depth, total := 0, 0
	for _, count := range countByDepth(rows) {
		if total += count; total > maxNavigationNodes {
			break
		}
		depth++
	}
	return depth
}

// nest turns one reply's rows back into a tree, under the groups that were open before them.
func nest(rows []row, p pager, depth int) []*navigationNode {
	shown := stretch(p, rows, maxNavigationNodes)
	root := &navigationNode{Children: []*navigationNode{}}
	if len(shown) == 0 {
		return root.Children
	}
	open := make([]*navigationNode, shown[0].depth)
	for i, want := p.offset-1, shown[0].depth-1; want > 0; i-- {
		if rows[i].depth == want {
			open[want] = &navigationNode{Title: rows[i].Title, Continued: true}
			want--
		}
	}
	open[0] = root
	for i := 1; i < len(open); i++ {
		open[i-1].Children = []*navigationNode{open[i]}
	}
	for _, r := range shown {
		node := &navigationNode{Title: r.Title, URL: r.Link, Prefix: r.Folder}
		if r.Page != nil {
			node.URL, node.Path = r.Page.URL, r.Page.Path
		}
		if r.depth == depth {
			node.Omitted = r.below
		}
		parent := open[r.depth-1]
		parent.Children, open = append(parent.Children, node), append(open[:r.depth], node)
	}
	return root.Children
}
