package testdb

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"testing"
)

// Serve returns the address of a server on loopback that gives each connection to handle and then hangs up.
func Serve(t testing.TB, handle func(net.Conn)) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

// WithoutReadOnly returns a URL through which a PostgreSQL or MySQL test database
// refuses read-only transactions: a proxy misspells each request for one.
func WithoutReadOnly(t testing.TB, address string) string {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal("the address is not a URL")
	}
	host := u.Host
	u.Host = Serve(t, func(client net.Conn) {
		server, err := net.Dial("tcp", host)
		if err != nil {
			return
		}
		defer server.Close()
		go func() { _, _ = io.Copy(client, server) }()
		for packet := make([]byte, 1<<16); err == nil; {
			var n int
			n, err = client.Read(packet)
			_, _ = server.Write(bytes.ReplaceAll(packet[:n], []byte("READ ONLY"), []byte("READ OMLY"))) // if it fails, the client gets no answer
		}
	})
	if u.RawQuery = "sslmode=disable"; u.Scheme == "mysql" {
		u.RawQuery = "tls=false"
	}
	return u.String()
}
