package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

const handshakeAndList = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`

// benchStartup times the server from its start to its tool list, by turns with a Node that starts and exits.
func benchStartup(scratch string) error {
	ours, node, noCertificates := make([]time.Duration, 51), make([]time.Duration, 51), make([]time.Duration, 51)
	size := 0
	for i := range ours {
		var err error
		if ours[i], size, err = timeToolList(scratch); err != nil {
			return err
		}
		bare, err := measure(1, scratch, "node", "-e", "")
		if err != nil {
			return err
		}
		node[i] = bare.wall
		cmd := exec.Command("node", "-e", "")
		cmd.Env = append(os.Environ(), "NODE_EXTRA_CA_CERTS=") // Reading them can double Node's time.
		start := time.Now()
		if err := cmd.Run(); err != nil {
			return err
		}
		noCertificates[i] = time.Since(start)
	}
	fmt.Printf("From start to the `tools/list` reply (%d bytes): %.1f ms, %.2f of the %.1f ms that Node takes to start and exit.\n",
		size, median(ours).Seconds()*1000, median(ours).Seconds()/median(node).Seconds(), median(node).Seconds()*1000)
	fmt.Printf("Without NODE_EXTRA_CA_CERTS, Node takes %.1f ms, and the ratio is %.2f.\n",
		median(noCertificates).Seconds()*1000, median(ours).Seconds()/median(noCertificates).Seconds())
	return nil
}

func timeToolList(dir string) (took time.Duration, size int, err error) {
	cmd := exec.Command(harness.Binary())
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(handshakeAndList)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return 0, 0, err
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, 0, err
	}
	for replies := bufio.NewScanner(output); replies.Scan(); {
		if strings.Contains(replies.Text(), `"tools":[`) {
			took, size = time.Since(start), len(replies.Bytes())
		}
	}
	if err := cmd.Wait(); err != nil || size == 0 {
		return 0, 0, errors.Join(errors.New("the server listed no tools"), err)
	}
	return took, size, nil
}
