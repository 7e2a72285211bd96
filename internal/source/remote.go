package source

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-git/go-git/v5/plumbing/transport/git"
	"github.com/go-git/go-git/v5/plumbing/transport/http"
	"github.com/go-git/go-git/v5/plumbing/transport/ssh"
)

var errNoBranch = errors.New("the repository has no branch; push one")

func newRemote(endpoint *transport.Endpoint) remote {
	// A busy server sends a sign of life every five seconds.
	s := &server{endpoint: endpoint, client: http.DefaultClient, token: tokenFor(endpoint), patience: 15 * time.Second}
	switch endpoint.Protocol {
	case "file":
		dir, err := url.PathUnescape(endpoint.Path)
		if err != nil {
			dir = endpoint.Path
		}
		if rest := strings.TrimPrefix(dir, "/"); filepath.VolumeName(rest) != "" {
			dir = rest
		}
		return localRemote(dir)
	case "git":
		s.client = git.DefaultClient
	case "ssh":
		s.client = ssh.DefaultClient
	}
	return s
}

// A localRemote is the folder of a file:// URL. Its object files are taken as
// they are, since go-git's transport for it runs git's programs.
type localRemote string

func (dir localRemote) fetch(_ context.Context, into *clone) (refs, error) {
	repo := repositoryAt(string(dir))
	if repo == nil {
		if repo = bareRepository(string(dir)); repo == nil {
			return nil, errors.New("there is no repository there; check the path")
		}
	}
	if err := repo.unreadable; err != nil {
		return nil, err
	}
	latest := repo.readRefs().published()
	if maps.Equal(latest, into.refs()) {
		return latest, nil
	}
	for _, objects := range objectDirs(repo.commonDir) {
		if err := into.addObjects(objects); err != nil {
			return nil, err
		}
	}
	return latest, nil
}

// A server is a remote that speaks git's protocol.
type server struct {
	endpoint *transport.Endpoint
	client   transport.Transport
	token    string
	patience time.Duration // for the next byte

	auth      transport.AuthMethod
	exchanges atomic.Int32 // under way
}

const tokenUser = "oauth2" // GitLab asks for this name; the others take any

func (s *server) fetch(ctx context.Context, into *clone) (refs, error) {
	latest, err := s.attempt(ctx, into)
	// The token is sent once it is asked for: a stale one would close a public repository.
	if isDenial(err) && s.token != "" && s.auth == nil {
		s.auth = &http.BasicAuth{Username: tokenUser, Password: s.token}
		latest, err = s.attempt(ctx, into)
	}
	if err != nil {
		return nil, s.explain(err)
	}
	return latest, nil
}

func isDenial(err error) bool {
	return errors.Is(err, transport.ErrAuthenticationRequired) || errors.Is(err, transport.ErrAuthorizationFailed) ||
		errors.Is(err, transport.ErrRepositoryNotFound)
}

// explain words an error. go-git's can quote the server's reply, which may be a
// whole web page, and may echo the request.
func (s *server) explain(err error) error {
	switch {
	case errors.Is(err, transport.ErrEmptyRemoteRepository):
		return errNoBranch
	case isDenial(err) && s.token != "":
		return errors.New("the server refuses the token, or has no such repository; check the URL, and that the token may read it")
	case isDenial(err):
		return errors.New("the repository is private or does not exist; check the URL, and " + tokenAdvice)
	}
	message := err.Error()
	if s.token != "" {
		header := base64.StdEncoding.EncodeToString([]byte(tokenUser + ":" + s.token))
		message = strings.NewReplacer(s.token, "[token]", header, "[token]").Replace(message)
	}
	message, _, _ = strings.Cut(message, "\n")
	if s.endpoint.Protocol == "ssh" {
		return fmt.Errorf("%.300s; check the URL, that ssh-agent has your key, and that known_hosts has the host", message)
	}
	return fmt.Errorf("%.300s; check the URL and the network", message)
}

// attempt gives up on a server that falls silent, however large the transfer.
func (s *server) attempt(ctx context.Context, into *clone) (refs, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(s.patience, func() { cancel(fmt.Errorf("no answer for %v", s.patience)) })
	defer silence.Stop()
	var latest refs
	// Over SSH and git://, go-git connects and lists refs without heeding ctx,
	// and cannot be interrupted. Such an exchange is left to end by itself.
	const maxAbandoned = 8
	if s.exchanges.Load() > maxAbandoned {
		return nil, errors.New("the server holds connections open without answering")
	}
	s.exchanges.Add(1)
	done, auth := make(chan error, 1), s.auth
	go func() {
		defer s.exchanges.Add(-1)
		var err error
		latest, err = s.exchange(ctx, auth, into, silence)
		done <- err
	}()
	select {
	case err := <-done:
		return latest, cmp.Or(context.Cause(ctx), err)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (s *server) exchange(ctx context.Context, auth transport.AuthMethod, into *clone, silence *time.Timer) (refs, error) {
	endpoint := *s.endpoint // a redirect rewrites it
	session, err := s.client.NewUploadPackSession(&endpoint, auth)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	offer, err := session.AdvertisedReferencesContext(ctx)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	silence.Stop()
	latest := refs(maps.Clone(offer.References)).published()
	if offer.Head != nil {
		latest["HEAD"] = *offer.Head
	}
	request := packp.NewUploadPackRequestFromCapabilities(offer.Capabilities)
	if request.Wants = into.lacks(latest); len(request.Wants) == 0 {
		return latest, nil
	}
	request.Haves = slices.Collect(maps.Values(into.refs()))
	silence.Reset(s.patience)
	response, err := session.UploadPack(ctx, request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Close() }() // it was only read
	var pack io.Reader = timedReader{response, silence, s.patience}
	if request.Capabilities.Supports(capability.Sideband64k) {
		pack = sideband.NewDemuxer(sideband.Sideband64k, pack)
	} else if request.Capabilities.Supports(capability.Sideband) {
		pack = sideband.NewDemuxer(sideband.Sideband, pack)
	}
	return latest, into.addPack(pack)
}

// A timedReader runs a timer while it waits, and not while a pack is indexed.
type timedReader struct {
	from     io.Reader
	timer    *time.Timer
	patience time.Duration
}

func (r timedReader) Read(p []byte) (int, error) {
	r.timer.Reset(r.patience)
	defer r.timer.Stop()
	return r.from.Read(p)
}
