package toolset

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const revisionHeader = "Mcp-Protocol-Version"

// httpConnection is a server behind a Streamable HTTP endpoint.
type httpConnection struct {
	mcp.Connection
	endpoint *url.URL
	headers  map[string]string
	revision atomic.Pointer[string]
	// status is that of the latest reply to a POST.
	status atomic.Int32
}

func dialURL(ctx context.Context, target Target) (connection, error) {
	endpoint, err := url.Parse(target.URL)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("the server's address is not an http or https URL")
	}
	c := &httpConnection{endpoint: endpoint, headers: target.Headers}
	transport := mcp.StreamableClientTransport{Endpoint: target.URL, HTTPClient: &http.Client{Transport: c}, DisableStandaloneSSE: true}
	c.Connection, err = transport.Connect(ctx)
	return c, err
}

// RoundTrip adds the headers, and so must not follow a redirect to another origin.
func (c *httpConnection) RoundTrip(request *http.Request) (*http.Response, error) {
	if to := request.URL; to.Scheme != c.endpoint.Scheme || to.Host != c.endpoint.Host {
		return nil, fmt.Errorf("the server redirects to %s://%s; use that address if you trust it", to.Scheme, to.Host)
	}
	request = request.Clone(request.Context())
	for name, value := range c.headers {
		request.Header.Set(name, value)
	}
	if revision := c.revision.Load(); revision != nil {
		request.Header.Set(revisionHeader, *revision)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if request.Method == http.MethodPost {
		c.status.Store(int32(response.StatusCode))
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxMessageSize)
	return response, nil
}

func (c *httpConnection) agreed(revision string) { c.revision.Store(&revision) }

func (c *httpConnection) end(failure error) (string, error) {
	_ = c.Close() // The server drops a session that we fail to end.
	if failure == nil {
		return "", nil
	}
	// A url.Error spells out the whole URL, which may hold a key.
	if urlErr, ok := errors.AsType[*url.Error](failure); ok {
		return "", fmt.Errorf("cannot reach %s: %w", c.endpoint.Host, urlErr.Err)
	}
	switch status := int(c.status.Load()); status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return "", fmt.Errorf("%s answered %d %s; give it a valid Authorization header", c.endpoint.Host, status, http.StatusText(status))
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		return "", fmt.Errorf("%s answered %d %s; check that the URL is its Streamable HTTP endpoint, which often ends in /mcp", c.endpoint.Host, status, http.StatusText(status))
	}
	return "", failure
}
