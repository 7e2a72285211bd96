package snapfile

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"time"
)

const (
	answerTimeout   = 30 * time.Second
	downloadTimeout = 15 * time.Minute
	maxRedirects    = 10
)

// webAddress returns nil unless a location is an http or https URL.
func webAddress(location string) *url.URL {
	if address, err := url.Parse(location); err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Host != "" {
		return address
	}
	return nil
}

func (r *Reader) download(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	response, err := get(ctx, r.location, r.validators)
	if err != nil {
		return nil, fmt.Errorf("%w; check the URL and the network", withoutLocation(err))
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotModified && len(r.validators) > 0 {
		return nil, ErrUnchanged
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
	if r.validators = nil; int64(n) == l.size() {
		r.validators = validatorsOf(response.Header)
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
