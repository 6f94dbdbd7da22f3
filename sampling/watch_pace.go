package sampling

import (
	"fmt"

	"github.com/polycheck/polycheck/internal/words"
)

// Sampling from a finite log with a sampler that is not interruptible.
//
// Keeping the runs that happen to fit would favour the quick ones. So the first
// runs are a pilot, which is timed and thrown away, and the log's length alone
// then says how many samples are due: none for a reserve of ticks, and one more
// for each slot. That choice is independent of the samples. If the sampler falls
// behind it, the watch fails; the law of what is drawn otherwise is within the
// chance of that failure of π, and by Theorem 5.1 no rule makes that chance 0.
//
// If a run's time is exponential, the pilot underrates its mean threefold about
// once in 50,000 logs, and the reserve is about 36 means.
const (
	pilotRuns    = 20
	slotMeans    = 3       // a slot, in the pilot's mean times
	reserveTimes = 10      // the reserve, in the pilot's longest times
	maxLead      = 1 << 12 // samples drawn before they are due, which bounds memory
)

// A pace says how many samples are due.
type pace struct {
	name       string
	count, due int

	runs              int   // of the pilot
	ticks, lastRun    int64 // in all, and when the pilot's last run ended
	longest, slot     int64
	stretch, nextTick int64 // since the pilot or a break, and when one more is due
}

func (p *pace) tick() {
	p.ticks++
	if p.stretch++; p.stretch == p.nextTick && (p.count == 0 || p.due < p.count) {
		p.due++
		p.nextTick += p.slot
	}
}

// usedForPilot hears that a run has ended, and reports whether the pilot took it.
func (p *pace) usedForPilot() bool {
	if p.runs == pilotRuns {
		return false
	}
	// Ticks lost to breaks count, or the pilot too would see only quick runs.
	p.longest, p.lastRun = max(p.longest, p.ticks-p.lastRun), p.ticks
	if p.runs++; p.runs == pilotRuns {
		p.slot = slotMeans*p.ticks/pilotRuns + 1
		p.restart()
	}
	return true
}

func (p *pace) restart() { p.stretch, p.nextTick = 0, reserveTimes*p.longest+p.slot }

// cut ends a stretch, by which so many samples were drawn.
func (p *pace) cut(drawn int) error {
	if drawn < p.due {
		return fmt.Errorf("%w: %s fell far behind its pilot, and did not finish the samples that were due\n"+
			"it is not interruptible, so trying again with another seed or count would bias the result", ErrShortLog, p.name)
	}
	p.restart()
	return nil
}

// end refuses a log that bore too few samples.
func (p *pace) end() error {
	wanted := max(p.count, 1)
	if p.due >= wanted {
		return nil
	}
	why := fmt.Sprintf("in its %s, only %d of the %d runs of a pilot ended", words.Count(p.ticks, "row", "rows"), p.runs, pilotRuns)
	if p.runs == pilotRuns {
		why = fmt.Sprintf("by a pilot, its %s can bear %s; for %d it needs %s with no break", words.Count(p.ticks, "row", "rows"),
			words.Count(p.due, "sample", "samples"), wanted, words.Count(p.lastRun+reserveTimes*p.longest+int64(wanted)*p.slot, "row", "rows"))
	}
	return fmt.Errorf("%w for %s, which is not interruptible\n%s", ErrShortLog, p.name, why)
}
