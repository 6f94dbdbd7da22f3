package chainfile_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/polycheck/polycheck/chain/chainfile"
)

func ExampleRead() {
	text := "from,to,rate\nidle,busy,0.1\nbusy,idle,2*mu\n"
	f, err := chainfile.Read(context.Background(), strings.NewReader(text), chainfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range f.Edges() {
		fmt.Println(f.States[e.From], f.States[e.To], e.Weight)
	}
	// Output:
	// idle busy 1/10
	// busy idle 2*mu
}

func ExampleFile_Chain() {
	ctx := context.Background()
	f, err := chainfile.Read(ctx, strings.NewReader(";dry;wet\ndry;87,5;12,5\nwet;50;50\n"), chainfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	reading, err := f.Chain(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reading.Numeric.At(0, 1), reading.Notes)
	// Output: 1/8 [read as percentages, since the rows sum to 100]
}
