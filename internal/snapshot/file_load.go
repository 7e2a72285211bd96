package snapshot

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
)

const (
	// fileExtension is the usual one. Any other name serves as well.
	fileExtension = ".docent"

	probeTimeout    = 5 * time.Second
	answerTimeout   = 30 * time.Second
	downloadTimeout = 15 * time.Minute
)

// IsFile reports whether a location is meant as a snapshot file, sound or not:
// a file on disk that is no page, or a URL that serves the start of one.
func IsFile(ctx context.Context, location string) bool {
	address := webAddress(location)
	if address == nil {
		info, err := os.Stat(location)
		if err != nil {
			return filepath.Ext(location) == fileExtension && !strings.Contains(location, ":/")
		}
		return info.Mode().IsRegular() && (!markdown.IsFileName(location) || startsWithMagic(location))
	}
	if address.User != nil || path.Ext(strings.TrimSuffix(address.Path, "/")) == ".git" {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	named := path.Ext(address.Path) == fileExtension // so that Load says what is wrong with it
	response, err := get(ctx, location, http.Header{"Range": {fmt.Sprintf("bytes=0-%d", len(fileMagic)-1)}})
	if err != nil {
		return named
	}
	defer response.Body.Close()
	return named || response.StatusCode/100 == 2 && readsMagic(response.Body)
}

func startsWithMagic(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return readsMagic(file)
}

func readsMagic(r io.Reader) bool {
	head, _ := io.ReadAll(io.LimitReader(r, int64(len(fileMagic))))
	return hasMagic(head)
}

// webAddress returns nil unless a location is an http or https URL.
func webAddress(location string) *url.URL {
	if address, err := url.Parse(location); err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Host != "" {
		return address
	}
	return nil
}

// Load reads and verifies the snapshot file at a path or URL.
func Load(ctx context.Context, location string) (*Snapshot, error) {
	return (&storedFile{location: location}).load(ctx)
}

// A storedFile is a snapshot file, and what tells whether it has changed.
type storedFile struct {
	location string
	// Of the last read, sound or not:
	info       fs.FileInfo
	tail       []byte // the checksums, which tell where size and date do not
	validators http.Header
}

var errUnchanged = errors.New("the file has not changed")

// load returns errUnchanged if the file is as it was at the last call.
func (f *storedFile) load(ctx context.Context) (*Snapshot, error) {
	read := f.readDisk
	if webAddress(f.location) != nil {
		read = f.download
	}
	data, err := read(ctx)
	var s *Snapshot
	if err == nil {
		name := path.Base(filepath.ToSlash(f.String()))
		s, err = decode(data, strings.TrimSuffix(name, path.Ext(name)))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot load %s: %w", f, err)
	}
	return s, nil
}

// String leaves out a URL's query, which may be a signature.
func (f *storedFile) String() string {
	if address := webAddress(f.location); address != nil {
		return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
	}
	return f.location
}

// readDisk copies the file, since one that was mapped would change if it were overwritten.
func (f *storedFile) readDisk(context.Context) ([]byte, error) {
	file, err := os.Open(f.location)
	if err != nil {
		f.info = nil
		return nil, fmt.Errorf("%w; check the path, or make the file with docent build", withoutLocation(err))
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	tail := make([]byte, min(info.Size(), crc32.Size*blocksIn(maxFileBytes)))
	_, _ = file.ReadAt(tail, info.Size()-int64(len(tail))) // a failure recurs below
	if f.info != nil && f.info.Size() == info.Size() && f.info.ModTime().Equal(info.ModTime()) && bytes.Equal(f.tail, tail) {
		return nil, errUnchanged
	}
	f.info, f.tail = info, tail
	l, err := peekLayout(bufio.NewReader(file))
	if err == nil {
		err = l.checkSize(info.Size())
	}
	if err != nil {
		return nil, err
	}
	data, errs := make([]byte, l.size()), make([]error, blocksIn(l.size()))
	preferHugePages(data)
	parallel.Each(len(errs), func(i int) { _, errs[i] = file.ReadAt(block(data, i), int64(i)*blockBytes) })
	if err := cmp.Or(errs...); errors.Is(err, io.EOF) {
		return nil, damaged("it was truncated while it was read")
	} else if err != nil {
		return nil, err
	}
	return data, nil
}

func peekLayout(r *bufio.Reader) (layout, error) {
	head, err := r.Peek(maxHeadBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return layout{}, withoutLocation(err)
	}
	return readLayout(head)
}

func (f *storedFile) download(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	response, err := get(ctx, f.location, f.validators)
	if err != nil {
		return nil, fmt.Errorf("%w; check the URL and the network", withoutLocation(err))
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotModified && len(f.validators) > 0 {
		return nil, errUnchanged
	} else if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answers %d %s; check the URL, and that it needs no login", response.StatusCode, http.StatusText(response.StatusCode))
	}
	body := bufio.NewReader(response.Body)
	l, err := peekLayout(body)
	if err == nil && response.ContentLength >= 0 {
		err = l.checkSize(response.ContentLength)
	}
	if err != nil {
		return nil, err
	}
	data := make([]byte, l.size()+1) // one more, to see that it ends there
	n, err := io.ReadFull(body, data)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("%w; check the network", withoutLocation(err))
	}
	if f.validators = nil; int64(n) == l.size() {
		f.validators = validatorsOf(response.Header)
	}
	return data[:n], nil
}

// validatorsOf returns the headers that ask whether a reply still holds.
func validatorsOf(reply http.Header) http.Header {
	if tag := reply.Get("ETag"); tag != "" {
		return http.Header{"If-None-Match": {tag}}
	}
	// A date counts whole seconds, so a file that new may change again and keep it.
	if date := reply.Get("Last-Modified"); date != "" && date != reply.Get("Date") {
		return http.Header{"If-Modified-Since": {date}}
	}
	return nil
}

var webClient = &http.Client{
	Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, ResponseHeaderTimeout: answerTimeout, TLSHandshakeTimeout: answerTimeout, IdleConnTimeout: time.Minute},
	CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		next.Header.Del("Referer") // it would carry the query
		if len(earlier) >= maxRedirects || next.URL.Scheme != "https" && earlier[len(earlier)-1].URL.Scheme == "https" {
			return errors.New("it redirects too often, or from https to http")
		}
		return nil
	},
}

func get(ctx context.Context, location string, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	return webClient.Do(request)
}

// withoutLocation returns the cause of an error that repeats a path or a whole URL.
func withoutLocation(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		return inner.Err
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}
