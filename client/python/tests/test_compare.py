import functools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

import armsrace

EXAMPLES = Path(__file__).parents[3] / "examples" / "python"
SMALL = {"runs": 20, "steps": 30}


class Fixed:
    def __init__(self, runs, action=1):
        self.actions = np.full(runs, action)

    def act(self, states):
        return self.actions

    def learn(self, feedback):
        pass


class OneFixed:
    def act(self, state):
        return 1

    def learn(self, outcome):
        pass


class Random(Fixed):
    def __init__(self, info, runs, rng):
        self.act = lambda states: rng.integers(info.actions, size=runs)


def regrets(result, env=None):
    return {row["agent"]: row["regret"]["mean"] for row in result.results if env in (None, row["env"])}


def test_both_kinds_of_agent_meet_the_same_luck_as_a_built_in_one():
    envs = ["testbed", "frozen_lake"]
    result = armsrace.compare(
        [Fixed, OneFixed], rivals="fixed(1)", envs=envs, episodes=3, shuffle=False, **SMALL
    )
    for env in envs:
        scores = regrets(result, env)
        assert scores["Fixed"] == scores["OneFixed"] == scores["fixed(1)"] > 0
        assert result.plot("regret", env).env == env
    assert result.plot("relative-regret").env == ""


def test_a_figure_is_saved_in_the_format_of_its_name(tmp_path):
    figure = armsrace.compare(Fixed, **SMALL).plot()
    for name, start in {"figure.pdf": b"%PDF", "figure.SVG": b"<"}.items():
        figure.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    with pytest.raises(armsrace.BadInput, match=r"end its name with \.svg or \.pdf"):
        figure.save(tmp_path / "figure.png")
    assert not (tmp_path / "figure.png").exists()


def test_caveats_reach_the_text_the_frames_and_the_figures():
    result = armsrace.compare(Fixed, rivals="random", **SMALL)
    for shown in (repr(result), result._repr_html_(), result.plot().svg, result.to_frame().attrs["caveats"]):
        assert "With only 20 runs" in str(shown)


def test_the_script_of_a_report_does_not_leave_out_a_python_agent(tmp_path):
    armsrace.compare(Fixed, rivals="random", out=tmp_path / "out", **SMALL)
    script = subprocess.run(["sh", "out/reproduce.sh"], cwd=tmp_path, capture_output=True, text=True)
    assert script.returncode == 1
    assert "Fixed played within another program" in script.stderr
    assert not (tmp_path / "reproduced").exists()


def test_labels_are_shuffled_so_knowing_the_spec_gains_nothing():
    result = armsrace.compare(
        Fixed, rivals="fixed(1)", envs="bernoulli(p=[0, 1])", runs=400, steps=10, seed=1
    )
    assert regrets(result) == {"fixed(1)": 0, "Fixed": pytest.approx(5, abs=1)}
    assert result.verdict.startswith("fixed(1)")
    assert result.verdict in str(result)


def test_params_sweep_the_classes_that_take_them_and_the_winner_plays_again():
    class Styled(Fixed):
        def __init__(self, runs, action, style):
            super().__init__(runs, action)

    result = armsrace.compare(
        {"Mine": Styled, "Other": OneFixed},
        params={"action": np.array([0, 2]), "style": ["a", None]},
        envs="bernoulli(p=[0.25, 0.5, 0.75])",
        shuffle=False,
        **SMALL,
    )
    assert regrets(result) == {
        "Mine (style=a) (action=0)": 15,
        "Mine (style=None) (action=0)": 15,
        "Mine (style=a) (action=2)": 0,
        "Mine (style=None) (action=2)": 0,
        "Other": 7.5,
    }
    assert [winner["fresh_regret"]["mean"] for winner in result.ranking["sweep_winners"]] == [0, 0]
    assert result.to_frame().set_index("agent").regret_mean["Other"] == 7.5
    assert len(result.comparisons_frame()) == 10


def test_an_agents_randomness_follows_the_seed_and_its_name():
    def play(seed):
        return regrets(
            armsrace.compare(
                {"A": Random, "B": Random}, envs="bernoulli(p=[0, 0.3, 1])", seed=seed, shuffle=False, **SMALL
            )
        )

    first = play(1)
    assert first == play(1) != play(2)
    assert first["A"] != first["B"]


def test_the_report_is_kept_only_where_asked_and_names_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    shown = armsrace.compare({"<b>Mine": Fixed}, **SMALL)
    assert list(tmp_path.iterdir()) == []
    assert "&lt;b&gt;Mine" in shown._repr_html_()
    assert "<svg" in shown.plot().svg
    assert "thompson" in armsrace.compare(Fixed, rivals="thompson", out="report", **SMALL).report.read_text()
    with pytest.raises(armsrace.BadInput, match="not an empty folder"):
        armsrace.compare(Fixed, out="report", **SMALL)


def test_an_agents_exception_reaches_the_caller_and_leaves_no_report(tmp_path):
    class Broken(Fixed):
        def learn(self, feedback):
            raise ZeroDivisionError("mine")

    with pytest.raises(ZeroDivisionError, match="mine"):
        armsrace.compare([Fixed, Broken], out=tmp_path / "report", **SMALL)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("agents", "settings", "message"),
    [
        (Fixed, {"rivals": ["thomson"]}, "did you mean thompson"),
        (Fixed, {"runs": 0}, "runs is 0"),
        ({}, {}, "no agent to play: give a class"),
        (Fixed, {"params": {"gamma": [1]}}, "'gamma', but no agent"),
        (Fixed, {"params": {"action": []}}, "no values"),
        (Fixed, {"params": {"action": range(10**9)}}, "more than 1000"),
        ({"Mine": OneFixed()}, {}, "give the class itself"),
        ({"Mine": lambda arms: None}, {}, "only info, runs, rng.*'arms'"),
        ([Fixed, Fixed], {}, "two agents are called Fixed"),
    ],
)
def test_bad_input_is_refused_before_any_play(agents, settings, message):
    with pytest.raises(armsrace.BadInput, match=message):
        armsrace.compare(agents, **settings)


def test_a_lifted_agent_hears_of_its_own_steps_only(arena):
    heard = []

    class Listener(OneFixed):
        def __init__(self):
            heard.append(outcomes := [])
            self.learn = outcomes.append

    armsrace.play(arena.open("frozen_lake", runs=8, episodes=2), Listener)
    assert len({len(outcomes) for outcomes in heard}) > 1
    for outcomes in heard:
        assert sum(outcome.terminated or outcome.truncated for outcome in outcomes) == 2
        starts = [0] + [0 if outcome.terminated else outcome.next_state for outcome in outcomes[:-1]]
        assert [outcome.state for outcome in outcomes] == starts


def test_play_shows_progress_and_scores_each_run(arena, capsys, monkeypatch):
    monkeypatch.setattr("armsrace._progress.QUIET_SECONDS", 0)
    session = arena.open("bernoulli(p=[0.25, 0.5], name='coins')", runs=3, first_run=5, steps=8)
    score = armsrace.play(session, functools.partial(Fixed, action=0), progress=True)
    assert score.to_frame().regret.to_dict() == {5: 2, 6: 2, 7: 2}
    assert re.search(r"coins: +\d+%", capsys.readouterr().err)


def example(name, *arguments):
    return subprocess.check_output([sys.executable, EXAMPLES / name, *arguments], text=True, encoding="utf-8")


def rank(name, table):
    return int(re.search(rf"(\d+) +{re.escape(name)} ", table)[1])


def test_rivers_thompson_sampling_plays_as_well_as_the_built_in_one():
    table = example("river_policy.py", "40")
    assert [rank(name, table) for name in ("RiverThompson", "thompson", "random")] == [1, 1, 3]


def test_the_example_agent_beats_random():
    table = example("compare_agents.py", "30")
    assert rank("DiscountedGreedy (gamma=0.99)", table) < rank("random", table)


def test_the_gymnasium_example_finds_the_six_steps_to_the_goal_and_beats_random():
    printed = example("gymnasium_q_learning.py", "5")
    assert printed.startswith(f"The start is worth {0.9**5:.2f}.")
    assert rank("Mine", printed) < rank("random", printed)


def test_play_asks_for_a_class_in_place_of_an_agent(arena):
    with pytest.raises(armsrace.BadInput, match="give the class itself"):
        armsrace.play(arena.open("testbed"), OneFixed())
