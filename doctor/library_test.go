package doctor_test

import (
	"context"
	"fmt"

	"github.com/docent-mcp/docent/doctor"
)

func ExampleRun() {
	report, err := doctor.Run(context.Background(), doctor.Options{Source: "testdata/kiln"})
	if err != nil {
		panic(err)
	}
	for _, finding := range report.Findings {
		if finding.Severity == doctor.Error {
			fmt.Println(finding.Check, "at line", finding.Line)
		}
	}
	// Output: links at line 3
}
