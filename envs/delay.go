package envs

import (
	"fmt"

	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/spec"
)

// Delay says when rewards become known. The reward of step t, counted from 1, does so after step
//
//	Batch · ⌈(t + delay) / Batch⌉
//
// where each reward draws a delay of its own, which is rounded to whole steps.
type Delay struct {
	// Steps is never negative, and Batch is at least 1.
	Steps draw.Distribution
	Batch int
}

// longestWait bounds the memory that waiting rewards take.
const longestWait = 1e6

// DelayParams declares what [ReadDelay] reads.
func DelayParams() []spec.Param {
	return []spec.Param{
		spec.Nested("delay", draw.Catalog.Kind(), "further steps taken before a reward is known").OrNumber().Between(0, longestWait).Default("0"),
		spec.Integer("batch", "rewards are handed over only after every this many steps").Default("1").Between(1, longestWait),
	}
}

// ReadDelay builds the Delay of a spec that has [DelayParams].
func ReadDelay(args *spec.Args) (_ Delay, err error) {
	d := Delay{draw.Constant{Value: args.Number("delay")}, args.Int("batch")}
	if args.Value("delay").Kind != spec.KindNumber {
		if d.Steps, err = draw.Catalog.Nested(args, "delay"); err != nil {
			return d, err
		}
	}
	if low, _ := d.Steps.Support(); low < 0 {
		return d, fmt.Errorf("delay is %s, which can be negative: take one such as poisson(10) or expon(scale=10)", args.Value("delay").Source)
	}
	return d, nil
}

// Due is the step after which the reward of step t is known, given the delay that it drew.
func (d Delay) Due(t int, delay float64) int {
	due := t + int(min(delay+0.5, MaxSteps))
	if d.Batch > 1 { // A division costs more than the rest of a step.
		due = (due + d.Batch - 1) / d.Batch * d.Batch
	}
	return due
}

// UsualWait is how many of a run's rewards are waiting at a time. A delay may have no mean.
func (d Delay) UsualWait(steps float64) float64 {
	if wait := d.Steps.Mean() + float64(d.Batch); wait < steps {
		return wait
	}
	return steps
}
