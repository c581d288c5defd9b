package report

import (
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/report/figure"
)

const (
	stackPoints = 100
	mostLayers  = 12
)

// shares stacks each arm's share over time, in a panel for each agent.
func (v *envView) shares() []figure.Figure {
	byRank := slices.ContainsFunc(v.shown, func(a *agent) bool { return a.Score.Curve.ByRank })
	agents := slices.DeleteFunc(slices.Clone(v.shown), func(a *agent) bool {
		return len(a.Score.Curve.Pulls) == 0 || a.Score.Curve.ByRank != byRank
	})
	if len(agents) == 0 || v.Info.Actions < 2 || v.clock().Length < 2 {
		return nil
	}
	stacks, parts := &figure.Stacks{X: v.timeAxis()}, stretches(v.clock(), min(stackPoints, v.points/2))
	for _, part := range parts {
		stacks.At = append(stacks.At, part.middle(v.clock()))
	}
	layerOf := v.layers(stacks, agents, byRank)
	for _, a := range agents {
		stacks.Panels = append(stacks.Panels, panel(a, parts, layerOf, len(stacks.Layers)))
	}
	noun := "arm"
	if v.Info.States > 1 {
		noun = "action"
	}
	text := "The share of each " + noun + " among an agent's choices, over all runs."
	if byRank {
		text += " Each run draws its own arms, so they go by their true rank at the time."
	}
	return []figure.Figure{{Name: "shares", Title: "Share of each " + noun, Caption: text + v.selection(), Stacks: stacks}}
}

func panel(a *agent, parts []stretch, layerOf []int, layers int) figure.Panel {
	shares := tabulate(layers, func(int) figure.Numbers { return make(figure.Numbers, len(parts)) })
	for p, part := range parts {
		for i := part.from; i < part.to; i++ {
			for action, share := range a.Score.Curve.ActionShares(i) {
				shares[layerOf[action]][p] += 100 * share / float64(part.to-part.from)
			}
		}
	}
	return figure.Panel{Label: caption(a.Label), Shares: shares}
}

// layers gives the best ranks or the most taken actions a layer each, and the others one together.
func (v *envView) layers(stacks *figure.Stacks, agents []*agent, byRank bool) (layerOf []int) {
	taken := make([]float64, v.Info.Actions)
	for _, a := range agents {
		if !byRank {
			floats.Add(taken, a.Score.ActionShares())
		}
	}
	own := highest(taken, mostLayers)
	layerOf = slices.Repeat([]int{len(own)}, len(taken))
	for i, action := range own {
		layer := figure.Layer{Label: v.armLabel(action), Color: figure.Fill(i)}
		if byRank {
			layer = figure.Layer{Label: rankName(action), Color: figure.Sequential(float64(i) / float64(len(own)-1))}
		}
		layerOf[action], stacks.Layers = i, append(stacks.Layers, layer)
	}
	if others := len(taken) - len(own); others > 0 {
		stacks.Layers = append(stacks.Layers, figure.Layer{Label: words.Counted(others, "other"), Color: 0xd9d9d9})
	}
	return layerOf
}

func (v *envView) armLabel(action int) string {
	switch {
	case v.Info.ActionNames != nil:
		return caption(v.Info.ActionName(action))
	case v.Info.States > 1:
		return "action " + v.Info.ActionName(action)
	}
	return "arm " + v.Info.ActionName(action)
}

func rankName(better int) string {
	if better == 0 {
		return "best"
	}
	return "rank " + strconv.Itoa(better+1)
}
