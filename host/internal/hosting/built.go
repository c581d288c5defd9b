package hosting

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/armsrace/armsrace/draw"
	"github.com/armsrace/armsrace/internal/words"
	"github.com/armsrace/armsrace/server"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

// maxPairs bounds the pairs of contestants over all environments, each of which is compared.
const maxPairs = 2_000_000

// builtTournament is a hosted tournament with its specs built and its seed in place. It never changes.
type builtTournament struct {
	*tournament.Tournament
	rules
	file []byte
}

func buildTournament(file []byte, files map[string][]byte, seed draw.Seed, rulesVersion int, prepare preparer) (*builtTournament, error) {
	rules, err := parseRules(file, rulesVersion)
	if err != nil {
		return nil, err
	}
	if rulesVersion == firstRules {
		rules.plan.SpecVersion = tournament.FirstSpecVersion
	}
	t, err := prepare(rules.plan, files)
	if err != nil {
		return nil, err
	}
	t.Seed = seed
	for i, env := range t.Envs {
		if !env.DrawnPerRun && !env.Known {
			return nil, server.InField(fmt.Sprintf("envs[%d].known", i), spec.Errorf(poolingAdvice, words.Abridge(env.Label)))
		}
	}
	for _, agent := range t.Agents {
		if utf8.RuneCountInString(agent.Label) > maxNameLength {
			return nil, spec.Errorf(`%s is too long for the board: give it a name="..." of up to %d characters`,
				words.Abridge(agent.Label), maxNameLength)
		}
	}
	return &builtTournament{Tournament: t, rules: rules, file: file}, nil
}

const poolingAdvice = `%s is not drawn wholly per run, so an entrant could learn it by pooling runs.
Either choose a problem that is, such as testbed, bernoulli(arms=10) or garnet,
or declare it known, which shows its spec to all entrants:
  envs:
    - env: SPEC
      known: true`

// commitment hashes these lines: the seed, the hash of the file, and the hash of each file that it
// names, in the order of their names.
func (b *builtTournament) commitment() string { return commit(b.Seed, b.file, b.Files) }

func commit(seed draw.Seed, file []byte, files map[string][]byte) string {
	lines := hex.EncodeToString(seed[:]) + "\n" + hashOf(file) + "\n"
	for _, name := range slices.Sorted(maps.Keys(files)) {
		lines += hashOf(files[name]) + "\n"
	}
	return hashOf(lines)
}

// envLabel is what the board and the entrants call an environment.
func (b *builtTournament) envLabel(env int, closed bool) string {
	if e := b.Envs[env]; (closed || e.Known) && utf8.RuneCountInString(e.Label) <= maxNameLength {
		return e.Label
	}
	return fmt.Sprint("environment ", env+1)
}

// checkSize refuses more entrants than could be ranked.
func (b *builtTournament) checkSize(entrants int) error {
	fits := func(entrants int) bool {
		size := entrants + len(b.Agents)
		rows := size * len(b.Envs)
		return rows <= tournament.MaxEntries && rows*(size-1)/2 <= maxPairs && rows*b.Plan.Runs <= tournament.MaxTotalRuns
	}
	most := MaxEntrants
	for most > 0 && !fits(most) {
		most--
	}
	if entrants > most {
		return spec.Errorf("that makes %s, and a tournament with so many runs and environments has room for %d",
			words.Counted(entrants, "entrant"), most)
	}
	return nil
}
