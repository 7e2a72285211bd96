package reader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"sync/atomic"
	"time"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/loader"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/webguard"
)

// Feedback says where the tool submit_feedback keeps reports. The zero value keeps them in the project.
type Feedback struct {
	// DSN is the path of an SQLite file, or a postgres:// URL. If empty, it is .docent/feedback.db
	// at the root of the source's git work tree, else in the source folder.
	DSN string
	// Capacity is the most unresolved reports. If zero, it is 100,000.
	Capacity int
	// Rate limits each client after a burst of 100, as in "10/m", the default, or "off".
	Rate string
}

const (
	defaultFeedbackRate = "10/m"
	feedbackBurst       = 100
	storeTimeout        = 10 * time.Second
	// A store that hangs may hold only half of the places for work, so that reading goes on.
	maxPendingReports = webguard.MaxWork / 2
)

// The failures of submit_feedback.
const (
	rateLimited mcpserver.Code = "rate_limited"
	storeFull   mcpserver.Code = "store_full"
)

// An inbox takes reports on behalf of a store.
type inbox struct {
	store   *feedback.Store
	limiter *webguard.Limiter // nil for no limit
	logger  *slog.Logger

	pending atomic.Int32
	// trouble is the code of the last failure, so that a run of them is logged once.
	trouble atomic.Value
	// stopPreparing ends the first attempt to open the store, and waits for it.
	stopPreparing func()
}

// newInbox checks the settings, and touches no database.
func newInbox(options Feedback, inputs []loader.Input, logger *slog.Logger) (in *inbox, err error) {
	in = &inbox{logger: logger, stopPreparing: func() {}}
	in.trouble.Store(mcpserver.Code(""))
	if in.limiter, err = webguard.LimiterOf(cmp.Or(options.Rate, defaultFeedbackRate), feedbackBurst); err != nil {
		return nil, fmt.Errorf("the rate of feedback: %w", err)
	}
	switch {
	case options.Capacity < 0:
		err = errors.New("the capacity of the feedback store is negative; give a number of reports")
	case options.DSN != "":
		in.store, err = feedback.NewStore(options.DSN)
	case len(inputs) > 1:
		err = feedback.ErrNoProject
	default:
		in.store, err = feedback.InProject(inputs[0].Location)
	}
	if err != nil {
		return nil, err
	}
	in.store.Capacity = cmp.Or(options.Capacity, in.store.Capacity)
	return in, nil
}

// prepare opens the store in the background, so that the operator hears of a fault before an agent does.
func (in *inbox) prepare() {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	in.stopPreparing = func() { cancel(); <-done }
	go func() {
		defer close(done)
		if err := in.store.Prepare(ctx); err == nil {
			in.logger.Info("keeping feedback in " + in.store.String())
		} else if ctx.Err() == nil {
			in.note(mcpserver.Unavailable, err)
		}
	}()
}

func (in *inbox) close() {
	if in != nil {
		in.stopPreparing()
		_ = in.store.Close() // what was acknowledged is durable already
	}
}

func (in *inbox) note(trouble mcpserver.Code, cause error) {
	switch {
	case in.trouble.Swap(trouble) == trouble:
	case cause == nil:
		in.logger.Info("feedback is stored again")
	case trouble == storeFull:
		in.logger.Warn("the feedback store is full, so new reports are refused; resolve some, or raise feedback.capacity")
	default:
		in.logger.Warn("feedback is refused until its store works: " + cause.Error())
	}
}

// take returns a report's id once it is durable.
func (in *inbox) take(ctx context.Context, c feedback.Complaint, about feedback.Subject) (id string, err error) {
	if in.limiter != nil {
		if wait := int(math.Ceil(in.limiter.Take(webguard.ClientOf(ctx)).Seconds())); wait > 0 {
			return "", &mcpserver.Failure{
				Code: rateLimited, Message: "Too much feedback came from this client, so this report was not stored.",
				NextStep: fmt.Sprintf("Send it again in %d s. Reading is not affected.", wait), RetryAfterSeconds: wait,
			}
		}
	}
	unavailable := &mcpserver.Failure{
		Code: mcpserver.Unavailable, Message: "The feedback store did not confirm this report.", NextStep: "Send it again later. Reading is not affected.",
	}
	defer in.pending.Add(-1)
	if in.pending.Add(1) > maxPendingReports {
		return "", unavailable
	}
	limited, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	switch id, err = in.store.Submit(limited, c, about); {
	case err == nil:
		// A full store still counts repeats, which is no recovery.
		if in.trouble.Load() != storeFull {
			in.note("", nil)
		}
		return id, nil
	case errors.Is(err, feedback.ErrFull):
		in.note(storeFull, err)
		return "", &mcpserver.Failure{
			Code: storeFull, Message: "The feedback store is full, so this report was not stored.", NextStep: "Tell the user, who can reach the maintainers another way.",
		}
	case ctx.Err() == nil: // else the client left
		in.note(mcpserver.Unavailable, err)
	}
	return "", unavailable
}
