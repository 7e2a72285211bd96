-- A store in format 1. Every later release must open it, so this file never changes.
CREATE TABLE docent_store (format INTEGER NOT NULL, unresolved BIGINT NOT NULL);
INSERT INTO docent_store VALUES (1, 1);
CREATE TABLE docent_reports (
  id TEXT PRIMARY KEY, url TEXT NOT NULL, kind TEXT NOT NULL, message TEXT NOT NULL, suggested_fix TEXT NOT NULL,
  page TEXT NOT NULL, path TEXT NOT NULL, section TEXT NOT NULL, page_sha256 TEXT NOT NULL,
  project TEXT NOT NULL, version TEXT NOT NULL, locale TEXT NOT NULL, source_revision TEXT NOT NULL, build_hash TEXT NOT NULL,
  status TEXT NOT NULL, branch TEXT NOT NULL, branch_commit TEXT NOT NULL, tie TEXT NOT NULL,
  count BIGINT NOT NULL, first_at BIGINT NOT NULL, last_at BIGINT NOT NULL);
CREATE INDEX docent_reports_by_status ON docent_reports (status, branch);
INSERT INTO docent_reports VALUES ('afd16d1b2750a4aa9338', '/glaze#dipping', 'incorrect', 'Too hot', 'Say 900',
  '/glaze', 'docs/glaze.md', 'dipping', 'aa', 'kiln', '2', 'en', 'c1', 'b1', 'in_progress', 'docs/heat', 'c2', 't1', 3, 1700000000001, 1700000000002);
