"""A server, as its client sees it."""

from __future__ import annotations

import contextlib
import json
import operator
import os
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from armsrace._channel import Channel
from armsrace._connection import MAX_MESSAGE_BYTES
from armsrace._endpoint import DEFAULT_ADDRESS, Endpoint
from armsrace._errors import ArmsraceError, BadInput, SessionLost, Unimplemented
from armsrace._process import Sidecar
from armsrace._session import Session
from armsrace._values import Info, Objective, Problem, read_info

Files = Mapping[str, bytes]

UNDERSTOOD = ["CAPABILITY_FEATURES", "CAPABILITY_LATE_REWARDS", "CAPABILITY_BEST_ARM"]


def connect(
    address: str | None = None,
    *,
    token: str | None = None,
    ca: str | os.PathLike[str] | None = None,
    timeout: float = 30,
    patience: float = 60,
) -> Arena:
    """Connects to a server, or starts a private one if there is neither an address nor a token.

    Args:
        address: `host:port`, which means TLS unless the host is this machine, or the same after
            `https://` or `http://`. The default is $ARMSRACE_ADDRESS.
        token: The default is $ARMSRACE_TOKEN.
        ca: A PEM file to trust in place of the system's roots. The default is $ARMSRACE_CA.
        timeout: The seconds of silence after which a call is made again on a new connection. A
            server that is only busy with opening a session is not silent.
        patience: The seconds for which to keep reconnecting to a server that has answered before.
    """
    if not (timeout > 0 and patience >= 0):
        raise BadInput(f"timeout is {timeout} and patience is {patience}: both are seconds above 0")
    address = address or os.environ.get("ARMSRACE_ADDRESS")
    token = os.environ.get("ARMSRACE_TOKEN", "") if token is None else token
    if address or token:
        endpoint = Endpoint(address or DEFAULT_ADDRESS, token, ca or os.environ.get("ARMSRACE_CA"))
        return Arena(Channel(endpoint, timeout, patience))
    sidecar = Sidecar.shared()
    return Arena(private_channel(sidecar.address), sidecar)


def private_channel(address: str, token: str = "") -> Channel:
    """A child process is never cut off, and once it is gone it stays gone."""
    return Channel(Endpoint(address, token), timeout=None, patience=0)


class Arena:
    """A connection to a server, which `connect` makes. Threads and forked processes may share it."""

    receipt: str = ""
    """Once `sessions` has ended a ranked attempt: what `armsrace tournament verify --receipt` looks for."""

    def __init__(self, channel: Channel, sidecar: Sidecar | None = None) -> None:
        self._channel, self._sidecar = channel, sidecar
        # The process that opened each practice session, which alone may free it.
        self._openers: dict[str, int] = {}
        # Sessions that were dropped unclosed. The garbage collector is no place for a call.
        self._dropped: list[str] = []
        channel.reach()

    def __enter__(self) -> Arena:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Arena at {self.address}>"

    @property
    def address(self) -> str:
        return self._channel.endpoint.address

    def describe(
        self, env: str, *, steps: int | None = None, episodes: int | None = None, files: Files | None = None
    ) -> Info:
        """Checks a spec, and tells what a session of it would be like."""
        response = self._call_with_env("DescribeEnvironment", env, steps, episodes, dict(files or {}))
        return read_info(response.info)

    def open(
        self,
        env: str,
        *,
        runs: int = 1,
        steps: int | None = None,
        episodes: int | None = None,
        seed: int = 1,
        first_run: int = 0,
        shuffle: bool = False,
        objective: Objective | None = None,
        files: Files | None = None,
    ) -> Session:
        """Starts a practice session. The same arguments and actions always give the same rewards.

        Args:
            env: A spec, such as `bernoulli(p=[0.2, 0.5])`.
            runs: How many to play at once, up to 65,536.
            steps: The length of a run, unless it is counted in episodes.
            episodes: The length of a run of an episodic environment.
            seed: The seed of all draws.
            first_run: The number of the first run. A larger job is several sessions with one seed.
            shuffle: Whether each run gets its own order of actions and states, as when assigned.
            objective: What the score is to hold, as in `compare`.
            files: The content of files that the spec names. The rest are read from disk and sent.
        """
        sent = dict(files or {})
        return self._open(
            env, steps, episodes, sent, runs, seed, first_run, shuffle=shuffle, objective=objective
        )

    def problems(self) -> list[Problem]:
        """Tells what the token's sessions will be like, as far as the server can. It starts no clock."""
        try:
            return [Problem(p.env, read_info(p.info)) for p in self._channel.call("ListProblems").problems]
        except Unimplemented:
            return []

    def sessions(self) -> Iterator[Session]:
        """Yields the sessions that are assigned to the token. Play each to its end, with a fresh agent.

        One that is taken up again starts over, and answers from its history until it has caught up.
        """
        while (response := self._channel.call("NextSession", understands=UNDERSTOOD)).HasField("session"):
            with Session(self, response.session, assigned=True) as session:
                yield session
            if not session.done:
                raise ArmsraceError(f"{session!r} is not done, and no other is assigned until it is")
        if response.forfeit:
            raise SessionLost(f"the attempt is forfeited: the agent {response.forfeit}", "FORFEITED")
        self.receipt = response.receipt

    def close(self) -> None:
        """Frees the practice sessions, and stops a private server that nothing else uses."""
        for session_id in list(self._openers):
            if not self._free(session_id):
                break
        self._channel.close()
        self._sidecar = None

    def _open(
        self,
        env: str,
        steps: int | None,
        episodes: int | None,
        files: dict[str, bytes],
        runs: int,
        seed: int,
        first_run: int,
        **options: bool | str | None,
    ) -> Session:
        with contextlib.suppress(IndexError):
            while True:
                self._free(self._dropped.pop())
        numbers = {
            "runs": whole("runs", runs, least=1),
            "seed": whole("seed", seed, least=0, bits=64),
            "first_run": whole("first_run", first_run, least=0),
        }
        message = self._call_with_env(
            "OpenSession", env, steps, episodes, files, **numbers, **options
        ).session
        session = Session(self, message, assigned=False)
        self._openers[message.id] = os.getpid()
        weakref.finalize(session, self._dropped.append, message.id)
        return session

    def _free(self, session_id: str) -> bool:
        """Closes a practice session, if it is this process's and still open. Returns False if that failed."""
        return self._openers.pop(session_id, None) != os.getpid() or self._close_session(session_id)

    def _close_session(self, session_id: str) -> bool:
        """Makes one try, since a session that is left behind expires."""
        try:
            self._channel.call("CloseSession", retry=False, session_id=session_id)
        except ArmsraceError:
            return False
        return True

    def _call_with_env(
        self,
        method: str,
        env: str,
        steps: int | None,
        episodes: int | None,
        files: dict[str, bytes],
        **more: Any,
    ) -> Any:
        """Calls a method that takes a spec, and adds to `files` each one that the server lacks."""
        if not isinstance(env, str):
            raise BadInput(f"env is {env!r}: it must be a spec as text, such as 'testbed'")
        for name, length in ("steps", steps), ("episodes", episodes):
            more[name] = 0 if length is None else whole(name, length, least=1)
        while True:
            check_size(len(env) + sum(map(len, files.values())))
            try:
                return self._channel.call(method, env=env, files=files, **more)
            except BadInput as error:
                name = error.details.get("missing_file", "")
                # A server may ask only for what the spec names, or it could read any file.
                if not name or name in files or not quotes(env, name):
                    raise
            files[name] = read_file(name)


def quotes(spec: str, text: str) -> bool:
    return any(form in spec for form in (f'"{text}"', f"'{text}'", repr(text), json.dumps(text)))


def read_file(name: str) -> bytes:
    try:
        with Path(name).open("rb") as file:
            return file.read(MAX_MESSAGE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {name}, which the spec names: {error.strerror}") from None


def check_size(size: int) -> None:
    if size > MAX_MESSAGE_BYTES:
        raise BadInput(f"the spec's files take more than {MAX_MESSAGE_BYTES >> 20} MiB, a server's limit")


def whole(name: str, value: int, least: int, bits: int = 32) -> int:
    """Refuses what a request could not carry. The server checks the rest."""
    with contextlib.suppress(TypeError):
        if least <= operator.index(value) < 2**bits:
            return operator.index(value)
    raise BadInput(f"{name} is {value!r}: it must be an integer from {least} to {2**bits - 1}")
