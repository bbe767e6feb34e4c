package testdb

import (
	"fmt"
	"io"
	"net/http"
	"strings"
)

// fetch returns the body of a successful reply.
func fetch(method, url string, header http.Header, body string) ([]byte, error) {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header, request.Close = header, true // an idle connection would count as a leak
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %.500s", response.Status, reply)
	}
	return reply, err
}
