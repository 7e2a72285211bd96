package feedback

import "context"

// Ties lists each progress that unresolved reports with a tie have.
func (s *Store) Ties(ctx context.Context) (ties []Progress, err error) {
	rows, err := s.query(ctx, "SELECT DISTINCT status, branch, branch_commit, tie FROM docent_reports WHERE tie <> '' AND status <> 'resolved' ORDER BY tie, branch_commit")
	if rows == nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var p Progress
		if err := rows.Scan(&p.Status, &p.Branch, &p.Commit, &p.Tie); err != nil {
			return nil, err
		}
		ties = append(ties, p)
	}
	return ties, rows.Err()
}
