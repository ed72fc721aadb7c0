//go:build js

// Page is the bot in a browser. It enters the room of its link, and opens another; both report to the console.
package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/sameframe/sameframe/cmd/meet/internal/bot"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/meet"
)

type console string

func (c console) Write(line []byte) (int, error) { return fmt.Printf("%s: %s", c, line) }

func main() {
	_, listenErr := netplay.Listen(":7000")
	_, _, dialErr := netplay.Dial("192.0.2.7:7000")
	fmt.Printf("%v\n%v\n", listenErr, dialErr)

	server, _, _ := strings.Cut(meet.PageLink(), "#")
	var bots sync.WaitGroup
	for out, command := range map[console]*bot.Command{"guest": {Enter: meet.PageLink()}, "host": {Open: server, Ticks: 900}} {
		command.Players, command.Timeout = 2, time.Minute
		bots.Go(func() {
			if err := command.Play(context.Background(), out); err != nil {
				fmt.Fprintln(out, "failed:", err)
			}
		})
	}
	bots.Wait()
}
