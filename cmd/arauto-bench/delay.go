package main

import (
	"io"
	"net"
	"net/url"
	"time"
)

// behindDelay returns a URL for the same database, through a proxy that holds back what clients send. It stands for the
// network to another host, which makes each round trip count. The proxy lasts as long as the benchmark.
func behindDelay(databaseURL string, delay time.Duration) (string, error) {
	address, err := url.Parse(databaseURL)
	if err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	serverAddress := address.Host
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go proxyWithDelay(client, serverAddress, delay)
		}
	}()
	address.Host = listener.Addr().String()
	return address.String(), nil
}

// proxyWithDelay has no errors to report, since either side notices a closed connection by itself.
func proxyWithDelay(client net.Conn, serverAddress string, delay time.Duration) {
	defer client.Close()
	server, err := net.Dial("tcp", serverAddress)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		// The buffer takes a whole statement, so that it is delayed once.
		buffer := make([]byte, 1<<20)
		for size, err := client.Read(buffer); err == nil; size, err = client.Read(buffer) {
			time.Sleep(delay)
			_, _ = server.Write(buffer[:size])
		}
	}()
	_, _ = io.Copy(client, server)
}
