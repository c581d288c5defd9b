package jobs

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strings"
	"testing"

	"github.com/armsrace/armsrace/agents"
	"github.com/armsrace/armsrace/envs"
)

func probed(env, agent string) []byte {
	sum := sha256.New()
	probe(sum, env, agent)
	return sum.Sum(nil)
}

func TestTheFingerprintNoticesALastBit(t *testing.T) {
	if bytes.Equal(probed("bernoulli(p=[0.3, 0.5])", "ucb"), probed("bernoulli(p=[0.3, 0.5000000000000001])", "ucb")) {
		t.Error("the probes are equal")
	}
}

func TestTheFingerprintPlaysAllThatNeedsNoFile(t *testing.T) {
	nothing, exempt := sha256.New().Sum(nil), []string{"hooked", "jammed", "policy", "mdp", "schedule"}
	played := map[string]bool{}
	for env, agent := range probes(sha256.New()) {
		if !bytes.Equal(probed(env, agent), nothing) {
			envName, _, _ := strings.Cut(env, "(")
			agentName, _, _ := strings.Cut(agent, "(")
			played[envName], played[agentName] = true, true
		}
	}
	var names []string
	for _, entry := range agents.Catalog.Entries() {
		names = append(names, entry.Name)
	}
	for _, entry := range envs.Catalog.Entries() {
		names = append(names, entry.Name)
	}
	for _, name := range names {
		if !played[name] && !slices.Contains(exempt, name) {
			t.Errorf("%s is not played: give it a spec in probes", name)
		}
	}
}

func BenchmarkFingerprint(b *testing.B) {
	for b.Loop() {
		fingerprint()
	}
}
