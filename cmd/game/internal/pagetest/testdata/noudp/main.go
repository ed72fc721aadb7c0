// Noudp prints what Listen and Dial say in a browser.
package main

import (
	"fmt"

	"github.com/sameframe/sameframe/netplay"
)

func main() {
	_, listenErr := netplay.Listen("127.0.0.1:0")
	_, _, dialErr := netplay.Dial("127.0.0.1:7000")
	fmt.Printf("%v\n%v\n", listenErr, dialErr)
}
