package vec

import "math"

// lanes is how many partial sums every level keeps, so that all of them round alike.
const lanes = 8

// Sums are totals over a batch of runs at one step.
type Sums struct {
	Reward, RewardSquared float64
	// Regret and RegretSquared are of each run's regret so far.
	Regret, RegretSquared float64
	// Gapless counts the runs whose gap was 0.
	Gapless float64
}

// Accrue adds a step's gaps and rewards to each run's totals, and sums over the runs.
func (s *Sums) Accrue(regrets, earnings, gaps, rewards []float64) {
	earnings, gaps, rewards = earnings[:len(regrets)], gaps[:len(regrets)], rewards[:len(regrets)]
	if level > Portable {
		accrueSIMD(regrets, earnings, gaps, rewards, s)
		return
	}
	var partial [lanes]Sums
	inLanes := len(regrets) / lanes * lanes
	for run := range inLanes {
		partial[run%lanes].accrue(&regrets[run], &earnings[run], gaps[run], rewards[run])
	}
	for half := lanes / 2; half > 0; half /= 2 {
		for i := range half {
			partial[i].Add(&partial[i+half])
		}
	}
	*s = partial[0]
	for run := inLanes; run < len(regrets); run++ {
		s.accrue(&regrets[run], &earnings[run], gaps[run], rewards[run])
	}
}

func (s *Sums) accrue(regret, earning *float64, gap, reward float64) {
	*regret += gap
	*earning += reward
	s.Reward += reward
	s.RewardSquared = math.FMA(reward, reward, s.RewardSquared)
	s.Regret += *regret
	s.RegretSquared = math.FMA(*regret, *regret, s.RegretSquared)
	s.Gapless += float64(OneIf(gap == 0))
}

// Add adds other's totals.
func (s *Sums) Add(other *Sums) {
	s.Reward += other.Reward
	s.RewardSquared += other.RewardSquared
	s.Regret += other.Regret
	s.RegretSquared += other.RegretSquared
	s.Gapless += other.Gapless
}
