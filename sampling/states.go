package sampling

// A ForStates is a sampler that says for how many states it was made, so that the
// audit can refuse a chain of another size. Any sampler may add the method.
type ForStates interface{ States() int }

func (t treeMemory) States() int    { return t.n }
func (s twoCopy) States() int       { return s.n }
func (s proppWilson) States() int   { return s.n }
func (s cftp) States() int          { return s.n }
func (s intoTheFuture) States() int { return s.n }
func (s fill) States() int          { return s.n }
