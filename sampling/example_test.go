package sampling_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/sampling"
)

// The Land of Oz has the stationary law (2/5, 1/5, 2/5).
func ExampleDraw() {
	oz, _ := chain.FromWeights([][]int64{{2, 1, 1}, {1, 0, 1}, {1, 1, 2}})
	samples, err := sampling.Draw(context.Background(), oz, sampling.Run{Count: 10000, Seed: 1})
	if err != nil {
		panic(err)
	}
	share := make([]float64, oz.N())
	for _, sample := range samples {
		share[sample.State] += 1 / float64(len(samples))
	}
	fmt.Printf("%.1f\n", share)
	// Output: [0.4 0.2 0.4]
}

// A chain on which the sampler would never finish is refused.
func ExampleAlgorithm_Plan() {
	algorithm, _ := sampling.Lookup("shared-popping")
	trap, _ := chain.FromWeights([][]int64{{1, 1}, {0, 1}})
	_, err := algorithm.Plan(context.Background(), trap, sampling.Options{}, sampling.Run{Count: 1})
	fmt.Println(errors.Is(err, sampling.ErrReducible))
	// Output: true
}

// A watcher needs the number of states, and no matrix.
func ExampleWatcher() {
	algorithm, _ := sampling.Lookup("crank-fill-4.1")
	sampler, _ := algorithm.New(2, sampling.Options{})
	watcher := sampling.NewWatcher(sampler.(sampling.Passive), sampling.NewRand(1, 0))
	watcher.Trees = true
	for _, row := range [][]int{{0, 0}, {1, 0}, {0, 0}, {0, 1}, {0, 0}} {
		if sample, ok := watcher.Feed(row); ok {
			fmt.Println("root", sample.State, "of the tree", sample.Tree, "after", sample.Steps, "ticks")
		}
	}
	// Output: root 0 of the tree [-1 0] after 4 ticks
}

func ExampleAlgorithm_Forecast() {
	algorithm, _ := sampling.Lookup("crank-fill-4.1")
	forecast, _ := algorithm.Forecast(context.Background(), chain.Uniform(200), sampling.Options{})
	fmt.Println(sampling.FormatTicks(forecast.Ticks), forecast.Hopeless())
	// Output: 2.6e550 true
}
