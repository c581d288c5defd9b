# What the other files share: tools, Python environments, and the agents in other languages.

# With fewer collections the compiler takes a fifth less time. The tests themselves keep the default.
FEWER_COLLECTIONS := env GOGC=400
GO_BUILD := $(FEWER_COLLECTIONS) go build
# `make lint` runs go vet.
GO_TEST := go test -toolexec '$(FEWER_COLLECTIONS)' -vet=off -timeout 30m
BUF := $(FEWER_COLLECTIONS) go tool -modfile=tools/proto/go.mod buf
GOLANGCI_LINT := $(FEWER_COLLECTIONS) go tool -modfile=tools/lint/go.mod golangci-lint
PYTHON ?= python3

HAVE_PYTHON := $(shell $(PYTHON) -c "import ensurepip, sys; print('yes' * (sys.version_info >= (3, 10)))" 2>/dev/null)
HAVE_NODE := $(shell command -v npm >/dev/null && node -p "parseInt(process.versions.node) >= 20 ? 'yes' : ''")
HAVE_NPM := $(shell command -v npm)
HAVE_RUST := $(shell command -v cargo >/dev/null && echo yes)
HAVE_JAVA := $(shell command -v mvn >/dev/null && command -v javac >/dev/null && echo yes)
HAVE_CURL := $(shell command -v curl >/dev/null && command -v jq >/dev/null && echo yes)
NEEDS_PYTHON := Python 3.10 or later with venv
NEEDS_NODE := Node.js 20 or later with npm

# $(call skip,WHAT,TOOL) says that a part was left out for want of a tool. In CI that is a failure.
skip = { echo "SKIPPED: $(1), for want of $(2)"; test "$(CI)" != true; }

.PHONY: typescript python-agents rust-agent

# Python

# $(call venv,DIR,PIP_ARGUMENTS) is the recipe of DIR/ready: a fresh Python environment in DIR.
venv = rm -rf $(1) && $(PYTHON) -m venv $(1) && $(1)/bin/pip install --quiet --disable-pip-version-check $(2) && touch $(1)/ready

PYTHON_TOOLS := .cache/tools-venv
CLIENT_VENV := .cache/client-venv
CLIENT_OLDEST := .cache/client-oldest-venv
OLD_PROTOBUF := .cache/old-protobuf-venv
GYMNASIUM_VENV := .cache/gymnasium-venv
DM_ENV_RPC_VENV := .cache/dm-env-rpc-venv
BENCH_VENV := .cache/bench-venv
SOLVE_VENV := .cache/solve-venv
# It needs Python 3.11, the last for which SMPyBandits' NumPy has wheels.
ADAPTERS_VENV := .cache/adapters-venv
# SMPyBandits needs an old NumPy, which has wheels for Python 3.11 at the latest.
SMPYBANDITS_VENV := .cache/smpybandits-venv

# Has Python use the client's source and the program of this tree.
PYTEST := ARMSRACE_PROGRAM="$(CURDIR)/bin/armsrace" PYTHONPATH="$(CURDIR)/client/python/src"

$(PYTHON_TOOLS)/ready: tools/requirements.txt examples/python/requirements.txt
	$(call venv,$(PYTHON_TOOLS),$(addprefix -r ,$^))

# The tests import little of what this holds, so Python compiles modules only as they are used.
$(CLIENT_VENV)/ready: client/python/requirements-dev.txt tools/requirements.txt
	$(call venv,$(CLIENT_VENV),--no-compile $(addprefix -r ,$^))

$(CLIENT_OLDEST)/ready: client/python/requirements-oldest.txt
	$(call venv,$(CLIENT_OLDEST),-r $<)

$(OLD_PROTOBUF)/ready: examples/python/requirements.txt
	$(call venv,$(OLD_PROTOBUF),-r $< protobuf==3.20.3)

$(GYMNASIUM_VENV)/ready: envs/mdp/testdata/requirements.txt
	$(call venv,$(GYMNASIUM_VENV),-r $<)

$(DM_ENV_RPC_VENV)/ready: server/dmenv/requirements.txt
	$(call venv,$(DM_ENV_RPC_VENV),-r $<)

$(BENCH_VENV)/ready: bench/requirements.txt
	$(call venv,$(BENCH_VENV),-r $<)

$(SOLVE_VENV)/ready: bench/solve/requirements.txt
	$(call venv,$(SOLVE_VENV),-r $<)

$(ADAPTERS_VENV)/ready: client/python/requirements-adapters.txt client/python/requirements-oldest.txt
	$(call venv,$(ADAPTERS_VENV),-r $<)

$(SMPYBANDITS_VENV)/ready: bench/smpybandits/requirements.txt
	$(call venv,$(SMPYBANDITS_VENV),-r $<)

python-agents: $(CLIENT_VENV)/ready $(PYTHON_TOOLS)/ready

# Node.js

TS_CLIENT := client/typescript
TS_EXAMPLE := examples/typescript
TS_TOOLS := $(TS_CLIENT)/node_modules/.bin
TS_READY := $(TS_CLIENT)/node_modules/.package-lock.json

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error

$(TS_CLIENT)/dist/index.js: $(TS_READY) $(TS_CLIENT)/tsconfig.json $(shell find $(TS_CLIENT)/src -name '*.ts')
	rm -rf $(@D) && $(TS_TOOLS)/tsc --noEmitOnError --project $(TS_CLIENT)

$(TS_EXAMPLE)/dist/agent.js: $(TS_EXAMPLE)/agent.ts $(TS_EXAMPLE)/node_modules/.package-lock.json $(TS_CLIENT)/dist/index.js
	$(TS_TOOLS)/tsc --noEmitOnError --project $(TS_EXAMPLE)

# tsc checks the types as it builds.
typescript: $(TS_EXAMPLE)/dist/agent.js

# Rust and Java

CARGO_FLAGS := --quiet --locked --manifest-path examples/rust/Cargo.toml
MAVEN := mvn --batch-mode --quiet --file examples/java/pom.xml
JAVA_AGENT := examples/java/target/agent.jar

# Cargo would look for the job server of a parallel make, which only shares it with another make.
rust-agent:
	MAKEFLAGS= cargo build $(CARGO_FLAGS)

$(JAVA_AGENT): examples/java/pom.xml proto/armsrace/v1/arena.proto $(wildcard examples/java/src/main/java/example/*)
	rm -f $@ && $(MAVEN) package
