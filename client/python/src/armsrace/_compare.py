"""Tournaments between Python agents and built-in ones.

`armsrace run` holds the tournament, and works out every figure. This process only plays its agents'
turns; cli/internal/program/parent.go describes the exchange.
"""

import contextlib
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from armsrace._adapters import adapted, adapter_for
from armsrace._agents import AgentClass
from armsrace._compare_envs import EnvList, Envs
from armsrace._errors import BadInput
from armsrace._result import Result
from armsrace._sweeps import expand
from armsrace._turns import hold
from armsrace._values import Objective


def compare(
    agents: Mapping[str, AgentClass] | Iterable[AgentClass] | AgentClass = (),
    *,
    params: Mapping[str, Any] | None = None,
    rivals: Iterable[str] | str = (),
    envs: Envs = (),
    tournament: str | os.PathLike[str] | Result | None = None,
    runs: int | None = None,
    steps: int | None = None,
    episodes: int | None = None,
    seed: int | None = None,
    luck: Literal["shared", "separate"] | None = None,
    objective: Objective | None = None,
    until_decided: bool | None = None,
    max_runs: int | None = None,
    shuffle: bool | None = None,
    resume: Literal["unchanged", "all", "none"] | None = None,
    processes: int | None = None,
    session_runs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
) -> Result:
    """Ranks agents against each other and built-in rivals, on the same problems with the same luck.

    All plays in this process, and copies of the agents play on the other cores. An exception in any is
    raised here. What was finished by then is kept, and the same call goes on from there. The settings from
    `runs` to `session_runs` are those of `armsrace run`, and have its defaults: without a `seed`, a fresh
    one is drawn, and `processes=1` keeps all play in this process, with the same scores.

    Args:
        agents: Classes, or names and classes. See `Agent` and `SingleAgent`.
        params: Values for constructor parameters. Each class plays once for every combination of
            those that it takes.
        rivals: Specs of built-in agents, such as `thompson`.
        envs: Specs, classes and functions that make a Gymnasium environment, as a list or by name.
            With neither these nor a tournament, the testbed.
        tournament: A tournament file, a preset, a result or a report's folder, which the other arguments
            add to. What a result holds is not played again.
        out: A new or empty folder for the report. Without it no files are left.
        progress: Whether to draw a bar. The default is to, in a terminal or a notebook.
    """
    entrants = expand(by_name(agents), params or {})
    rivals = specs(rivals)
    if not (entrants or rivals or tournament):
        raise BadInput('there is no agent to play: give a class, or built-in ones as rivals=["thompson"]')
    env_list = EnvList(envs, [] if tournament else ["testbed"])
    settings = {
        "runs": runs,
        "steps": steps,
        "episodes": episodes,
        "seed": seed,
        "luck": luck,
        "objective": objective,
        "until-decided": until_decided,
        "max-runs": max_runs,
        "shuffle": shuffle,
        "resume": resume,
        "processes": processes,
        "session-runs": session_runs,
    }
    arguments = [f"--{flag}={value}" for flag, value in settings.items() if value is not None]
    arguments += [f"--agent={spec}" for spec in rivals]
    arguments += [f"--env={spec}" for spec in env_list.specs]
    arguments += [f"--out={Path(out).absolute()}"] if out else []
    with contextlib.ExitStack() as stack:
        source = stack.enter_context(tournament._on_disk()) if isinstance(tournament, Result) else tournament
        arguments += ["--", os.fspath(source)] if source else []
        conclusion = hold(["run", "--parent-agents", *arguments], entrants, env_list, progress)
    if conclusion["unwritten"]:  # An exception would cost the caller the result too.
        warnings.warn(f"cannot write the report to {out}: {conclusion['unwritten']}", stacklevel=2)
    return Result(conclusion)


def by_name(agents: Mapping[str, AgentClass] | Iterable[AgentClass] | AgentClass) -> Mapping[str, AgentClass]:
    if isinstance(agents, Mapping):
        return {name: adapted(agent) for name, agent in agents.items()}
    named: dict[str, AgentClass] = {}
    for agent in map(
        adapted, agents if isinstance(agents, Iterable) and not adapter_for(agents) else [agents]
    ):
        name = getattr(agent, "__name__", "agent")
        if name in named:
            raise BadInput(f"two agents are called {name}: give a dict of names and classes")
        named[name] = agent
    return named


def specs(given: Iterable[str] | str) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
