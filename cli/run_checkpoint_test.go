//go:build unix

package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/armsrace/armsrace/checkpoint"
)

// fourEnvs has an outside agent that stalls or crashes on the last, as a file tells it to.
var fourEnvs = []string{
	"run", "--env=testbed", "--env=testbed(arms=2)", "--env=testbed(arms=3)", "--env=testbed(arms=4)", "--runs=9", "--steps=9",
	"--agent=thompson", "--agent-cmd=mine=faulty-agent agent.py", "--agent-output", "--processes=1", "--json",
}

func runIn(folder string, args ...string) *exec.Cmd {
	cmd := exec.Command("armsrace", append(fourEnvs, args...)...)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), checkpoint.DirVariable+"="+filepath.Join(folder, "kept"))
	return cmd
}

// finishIn returns the ranking without its time, what else was printed, and the sessions played.
func finishIn(t *testing.T, folder string, args ...string) (ranking map[string]any, told string, sessions int) {
	t.Helper()
	cmd, log := runIn(folder, args...), &strings.Builder{}
	cmd.Stderr = log
	out, _ := cmd.Output()
	if err := json.Unmarshal(out, &ranking); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	delete(ranking, "elapsed_seconds")
	return ranking, log.String(), strings.Count(log.String(), "playing environment")
}

func TestAKilledRunGoesOnUnderItsDrawnSeedToTheSameBits(t *testing.T) {
	t.Parallel()
	// Under nohup the program would inherit an ignored SIGHUP, unless this process handles it.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGHUP, syscall.SIGKILL} {
		for _, args := range [][]string{nil, {"--out=report"}} {
			folder := t.TempDir()
			stall := writeFile(t, folder, "stall", "")
			cmd := runIn(folder, args...)
			log, _ := cmd.StderrPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			var seed uint64
			var child int
			for lines := bufio.NewScanner(log); child == 0 && lines.Scan(); {
				_, _ = fmt.Sscanf(lines.Text(), "stalling as process %d", &child)
				_, _ = fmt.Sscanf(lines.Text(), "Drew the seed %d", &seed)
			}
			_ = cmd.Process.Signal(sent)
			last, _ := io.ReadAll(log)
			_, _ = cmd.Wait(), os.Remove(stall)
			if sent != syscall.SIGKILL && !strings.Contains(string(last), "The finished work is kept") {
				t.Errorf("%v: its last words were %q", sent, last)
			}
			if sent != syscall.SIGKILL && !errors.Is(syscall.Kill(child, 0), syscall.ESRCH) {
				t.Errorf("%v: the agent's process %d outlived the run", sent, child)
			}
			got, told, sessions := finishIn(t, folder, args...)
			want, _, _ := finishIn(t, t.TempDir(), append(args, fmt.Sprint("--seed=", seed))...)
			if sessions != 1 || !reflect.DeepEqual(got, want) || got["seed"] != float64(seed) || !strings.Contains(told, "mine keeps its scores") {
				t.Errorf("%v %v: it played %d sessions, or the ranking differs: %s", sent, args, sessions, told)
			}
			if left, _ := os.ReadDir(folder); len(left) != len(args) {
				t.Errorf("%v: it left %v", sent, left)
			}
		}
	}
}

func TestACrashKeepsThreeEnvironmentsUnlessTheCodeThenChanges(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		code, resume, told string
		sessions           int
	}{
		{"old", "unchanged", "mine keeps its scores", 1},
		{"new", "unchanged", "plays all its runs again", 4},
		{"new", "all", "kept, as asked", 1},
		{"old", "none", "", 4},
	} {
		folder := t.TempDir()
		crash := writeFile(t, folder, "crash", "")
		writeFile(t, folder, "imported.py", "old")
		failed, _, _ := finishIn(t, folder, "--out=report")
		if rows := fmt.Sprint(failed["results"]); strings.Count(rows, "failed:true") != 1 {
			t.Errorf("the rows are %s", rows)
		}
		_ = os.Remove(crash)
		writeFile(t, folder, "imported.py", c.code)
		out := map[bool]string{true: "--out=other", false: "--out=report"}[c.resume == "none"]
		ranking, told, sessions := finishIn(t, folder, out, "--resume="+c.resume)
		mixed := strings.Contains(fmt.Sprint(ranking["caveats"]), "before a change to its code")
		if sessions != c.sessions || !strings.Contains(told, c.told) || mixed != (c.resume == "all") {
			t.Errorf("%+v: it played %d sessions, with the caveats %v: %s", c, sessions, ranking["caveats"], told)
		}
	}
}
