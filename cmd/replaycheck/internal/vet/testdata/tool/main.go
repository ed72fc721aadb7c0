// Command tool wires up package vet as replaycheck does.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet"
)

func main() {
	if vet.IsVetTool(os.Args[1:]) {
		vet.VetToolMain()
	}
	found, err := vet.Run(context.Background(), os.Args[1:], os.Stdout)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	if found {
		os.Exit(1)
	}
}
