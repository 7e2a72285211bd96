//go:build services

package main

import (
	"testing"

	"github.com/docent-mcp/docent/internal/fixture/postgres"
)

func TestKilledServersLoseNoFeedbackInPostgreSQL(t *testing.T) {
	killWhileSubmitting(t, postgres.Start(t).NewDatabase)
}
