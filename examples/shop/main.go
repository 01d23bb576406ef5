// Command shop is the controller that the examples test.
package main

import (
	"os"

	"github.com/wedge-k8s/wedge/examples/internal/shop"
)

func main() { os.Exit(shop.Main(os.Args[1:])) }
