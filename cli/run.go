package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/armsrace/armsrace/checkpoint"
	"github.com/armsrace/armsrace/host"
	"github.com/armsrace/armsrace/internal/disk"
	"github.com/armsrace/armsrace/internal/memory"
	"github.com/armsrace/armsrace/report"
	"github.com/armsrace/armsrace/report/display"
	"github.com/armsrace/armsrace/spec"
	"github.com/armsrace/armsrace/tournament"
)

// smallMemory is what any machine can spare.
const smallMemory = 256 << 20

func init() { register(newRunCommand) }

type runCommand struct {
	planFlags *planFlags
	programs  *programFlags
	envs      *envFlags
	remote    *remoteFlags
	threads   int
	out       string
	trace     string
	resume    checkpoint.Resume
	json      bool
	// growth is nil unless a saved result grows, and earlierArgs are that result's outside programs.
	growth      *report.Growth
	earlierArgs []string
}

func newRunCommand() *cobra.Command {
	c := &runCommand{}
	cmd := &cobra.Command{
		Use:   "run [FILE|PRESET|RESULT_DIR]",
		Short: "Play agents against each other on the same problems, and rank them",
		Long: `Play agents against each other on the same problems, and rank them.

The tournament comes from a file, a preset, flags, or a mix: flags add environments and agents, and
replace other settings. 'armsrace list' shows all that can be named.

Given the folder of a report, it plays only what the flags add, on the same luck, and ranks all together.
The folder is left as it is: the new report goes to --out, or else to RESULT_DIR/grown.

If it is cut short, the same command goes on from what was finished.`,
		Example: `  armsrace run testbed
  armsrace run testbed --out results
  armsrace run results --agent thompson --out more
  armsrace run --env "bernoulli(p=[0.4, 0.5])" --agent thompson --agent ucb --until-decided
  armsrace run --env testbed --agent "ucb(c=sweep(0.5, 1, 2))" --json
  armsrace run testbed --agent-cmd "python examples/python/agent.py"
  armsrace run --env-cmd "python examples/python/environment.py" --agent thompson --agent ucb
  armsrace run exploration.yaml --runs 100 --trace steps.csv
  armsrace run suite_drifting --server 127.0.0.1:7070`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: firstArgument(completeNamesOrFiles("presets")),
		RunE:              c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	c.planFlags = addPlanFlags(flags)
	c.programs = addProgramFlags(flags)
	c.envs = addEnvFlags(flags)
	flags.IntVar(&c.threads, "threads", 0, "threads to play on (default: one for each core)")
	flags.StringVar(&c.out, "out", "", "write a report, with figures, tables and data, to a new or empty `DIR`")
	flags.StringVar(&c.trace, "trace", "", "write every action and reward to a CSV `FILE`")
	flags.StringVar((*string)(&c.resume), "resume", string(checkpoint.Unchanged),
		"which agents keep their scores from an unfinished start: `unchanged|all|none`")
	c.remote = addRemoteFlags(flags)
	flags.BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *runCommand) run(cmd *cobra.Command, args []string) error {
	defer c.envs.stop()
	outside, err := c.meetOutsiders(cmd)
	if err != nil {
		return err
	}
	if len(args) > 0 && isSavedResult(args[0]) {
		return c.grow(cmd, args[0], outside)
	}
	plan, files, err := c.gather(cmd, args, outside)
	if err != nil {
		return err
	}
	t, err := tournament.Prepare(plan, files, outside...)
	if err == nil {
		c.tellAll(cmd, t.Warnings())
	}
	if c.remote.wanted() { // The server judges the plan, since it may know specs that this program does not.
		if err := c.checkOut(cmd); err != nil {
			return err
		}
		return c.runOnServer(cmd, plan, files)
	} else if err != nil {
		return err
	}
	return c.runHere(cmd, t)
}

func (c *runCommand) runHere(cmd *cobra.Command, t *tournament.Tournament) error {
	options := tournament.Options{Threads: c.threads, Progress: &tournament.Progress{}}
	if c.drawsFigures() {
		if err := report.CheckFiles(t.Files); err != nil {
			return err
		}
		options.Detail = report.Detail
	}
	if c.growth != nil {
		options.Earlier = c.growth.Kept
	}
	if needed := t.Memory(options); needed > smallMemory {
		if err := t.CheckMemory(options, memory.Available()); err != nil {
			return err
		}
		memory.Expect(needed)
	}
	if c.trace != "" { // A trace has every step, so nothing can be taken from an earlier start.
		return c.playAndDeliver(cmd, t, options, func(*tournament.Result) {})
	}
	return c.playKeeping(cmd, t, options)
}

func (c *runCommand) checkOut(cmd *cobra.Command) error {
	if !cmd.Flags().Changed("out") {
		return nil
	}
	return report.CheckDir(c.out)
}

func (c *runCommand) playAndDeliver(cmd *cobra.Command, t *tournament.Tournament, options tournament.Options, annotate func(*tournament.Result)) error {
	if err := c.checkOut(cmd); err != nil {
		return err
	}
	if t.SeedDrawn && c.programs.parent == nil {
		c.tell(cmd, fmt.Sprintf("Drew the seed %d, since an outside agent plays. --seed repeats it.", t.Plan.Seed))
	}
	result, err := c.play(cmd, t, options)
	if err != nil {
		return err
	}
	annotate(result)
	r := &report.Report{Result: result, RunArgs: withEarlierArgs(c.earlierArgs, append(c.programs.args(), c.envs.argsFor(c.envs.commands)...))}
	if c.growth != nil {
		c.growth.Annotate(r)
	}
	if c.drawsFigures() {
		if err := r.StudyArms(cmd.Context(), t); err != nil {
			return err
		}
	}
	if c.programs.parent != nil {
		return deliverToParent(cmd.Context(), c.programs.parent, r, c.out)
	}
	return deliverPlayed(cmd, r, c.out, c.json)
}

// deliverPlayed delivers a result that has just been played, and then fails if any part of it did.
func deliverPlayed(cmd *cobra.Command, r *report.Report, dir string, asJSON bool) error {
	if err := deliver(cmd, r, dir, asJSON); err != nil {
		return err
	}
	for _, standing := range r.Ranking().Results {
		if standing.EnvFailed {
			return fmt.Errorf("the environment %s failed; the results on any others stand", display.Plain(standing.Env))
		} else if standing.Failed {
			return fmt.Errorf("%s failed; the other agents' results stand", display.Plain(standing.Agent))
		}
	}
	return nil
}

func (c *runCommand) drawsFigures() bool { return c.out != "" || c.programs.parent != nil }

// meetOutsiders starts the outside environments, and returns the outside agents.
func (c *runCommand) meetOutsiders(cmd *cobra.Command) (outside []tournament.Entrant, err error) {
	if err := cmp.Or(host.CheckThreads(cmp.Or(c.threads, 1), 1), c.remote.check(), c.resume.Check()); err != nil {
		return nil, err
	}
	if outside, err = c.programs.entrants(cmd, c.threads); err != nil {
		return nil, err
	}
	if c.programs.parent != nil {
		c.planFlags.sent = c.programs.parent.Files
	}
	c.planFlags.outside, err = c.envs.start(cmd, c.programs.parent)
	return outside, err
}

// gather makes a plan of the arguments and flags.
func (c *runCommand) gather(cmd *cobra.Command, args []string, outside []tournament.Entrant) (plan tournament.Plan, files spec.Files, err error) {
	if plan, files, err = c.planFlags.plan(args); err != nil {
		return plan, nil, err
	}
	if len(args) == 0 && len(plan.Envs) == 0 {
		return plan, nil, spec.Errorf("name a file or a preset, as in '%s testbed', or give --env and --agent", cmd.CommandPath())
	}
	if len(plan.Agents)+len(outside) == 0 {
		return plan, nil, spec.Errorf("there is no agent to play: add one, as in --agent thompson")
	}
	return plan, files, nil
}

func (c *runCommand) play(cmd *cobra.Command, t *tournament.Tournament, options tournament.Options) (_ *tournament.Result, err error) {
	if c.trace != "" {
		file, failure := createTrace(c.trace)
		if failure != nil {
			return nil, failure
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		options.Trace = file
	}
	if parent := c.programs.parent; parent != nil {
		defer parent.ShowProgress(options.Progress.Steps)()
	} else {
		defer display.Progress(cmd.ErrOrStderr(), options.Progress.Steps)()
	}
	start := time.Now()
	result, err := t.Run(cmd.Context(), options)
	if err == nil {
		result.ElapsedSeconds = time.Since(start).Seconds()
	}
	return result, err
}

// createTrace replaces an earlier trace, but no other file: a slip could name the log being played.
func createTrace(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if start, _ := disk.ReadAtMost(path, int64(len(tournament.TraceHeader))); string(start) != tournament.TraceHeader {
			return nil, spec.Errorf("--trace would overwrite %s, which is not a trace: name another file", path)
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, spec.Errorf("cannot write the trace: %w", err)
	}
	return file, nil
}
