# `make test` runs the quick parts, and `make test-all` the rest too. The checks at the end are in neither.

.PHONY: test test-go test-python test-typescript test-web
.PHONY: test-all test-pages test-install test-python-oldest test-python-example test-gymnasium test-dm-env-rpc test-languages
.PHONY: race test-arm64 test-adapters test-outages test-docs fuzz chaos soak

QUICK_PARTS := test-go test-web
QUICK_PARTS += $(if $(HAVE_PYTHON),test-python)
QUICK_PARTS += $(if $(HAVE_NODE),test-typescript)

OTHER_PARTS := test-pages test-install test-languages
OTHER_PARTS += $(if $(HAVE_PYTHON),test-python-oldest test-python-example test-gymnasium test-dm-env-rpc)

# Parts run side by side, so that one computes while another downloads or waits. Each prints when it
# ends, except under the make of macOS, which cannot hold output back.
SIDE_BY_SIDE := --no-print-directory --jobs=3 $(if $(filter output-sync,$(.FEATURES)),--output-sync=target)

# Go's tests skip quietly if something is missing, so say so here.
test:
	$(MAKE) $(SIDE_BY_SIDE) $(QUICK_PARTS)
	@test -n "$(HAVE_PYTHON)" || $(call skip,the tests in Python,$(NEEDS_PYTHON))
	@test -n "$(HAVE_NODE)" || $(call skip,the TypeScript client,$(NEEDS_NODE))
	@test -n "$$ARMSRACE_TEST_POSTGRES" || $(call skip,the tests on PostgreSQL,a database in ARMSRACE_TEST_POSTGRES)
	@for tool in bash curl jq grpcurl; do command -v $$tool >/dev/null || $(call skip,the walks through docs/reference/http.md,$$tool) || exit 1; done

test-all: test
	$(MAKE) $(SIDE_BY_SIDE) $(OTHER_PARTS)

# The quick parts

# test-go leaves the tests whose names begin so to test-pages and test-install.
PAGE_TESTS := TestPage
INSTALL_TESTS := TestProgramInstalls

# It waits for build, or both would compile the same packages. Many tests mostly wait, so more run at
# once than a small machine has cores.
test-go: build
	$(GO_TEST) -p 4 -parallel 4 -skip '^$(PAGE_TESTS)|^$(INSTALL_TESTS)' ./...

PYTEST_FLAGS := -m pytest -q -o cache_dir="$(CURDIR)/.cache/pytest"
PYTHON_INSTALL_TESTS := client/python/tests/test_install.py

test-python: build $(CLIENT_VENV)/ready
	$(PYTEST) $(CLIENT_VENV)/bin/python $(PYTEST_FLAGS) client/python --ignore $(PYTHON_INSTALL_TESTS)

NODE_TEST := node --test --test-reporter=spec
TS_INSTALL_TESTS := $(TS_CLIENT)/test/install.test.js

test-typescript: build typescript
	$(NODE_TEST) $(filter-out $(TS_INSTALL_TESTS),$(wildcard $(TS_CLIENT)/test/*.test.js))

test-web:
	$(if $(HAVE_NPM),$(NODE_TEST) host/internal/web/test/*.test.js,@$(call skip,the unit tests of the pages,node))

# The other parts

# $(call named,PREFIX) has go test run the tests whose names begin so, and link only their packages.
named = -run '^$(1)' $(addprefix ./,$(sort $(dir $(shell git grep --untracked -l '^func $(1)' -- '*_test.go'))))

test-pages:
	@command -v chromium >/dev/null || $(call skip,the pages in a browser,chromium)
	$(GO_TEST) $(call named,$(PAGE_TESTS))

# Builds and installs each language's package as a user would. That compiles the program several times.
test-install: build $(if $(HAVE_PYTHON),$(CLIENT_VENV)/ready) $(if $(HAVE_NODE),typescript)
	$(GO_TEST) $(call named,$(INSTALL_TESTS))
	$(if $(HAVE_PYTHON),$(PYTEST) $(CLIENT_VENV)/bin/python $(PYTEST_FLAGS) $(PYTHON_INSTALL_TESTS))
	$(if $(HAVE_NODE),$(NODE_TEST) $(TS_INSTALL_TESTS))

# Under the oldest versions that the client allows.
test-python-oldest: build $(CLIENT_OLDEST)/ready
	$(PYTEST) $(CLIENT_OLDEST)/bin/python $(PYTEST_FLAGS) client/python/tests/test_sessions.py

# Under the newest protobuf, and the oldest that the example allows.
test-python-example: $(PYTHON_TOOLS)/ready $(OLD_PROTOBUF)/ready
	for venv in $(^D); do \
		ARMSRACE_TEST_PYTHON="$(CURDIR)/$$venv/bin/python" $(GO_TEST) -count=1 -run ThePythonExample ./cli/internal/check || exit 1; \
	done

# Compares FrozenLake, CliffWalking and Taxi with Gymnasium's, transition by transition.
test-gymnasium: $(GYMNASIUM_VENV)/ready
	GYMNASIUM_PYTHON="$(CURDIR)/$(GYMNASIUM_VENV)/bin/python" $(GO_TEST) -count=1 -tags gymnasium -run Gymnasium ./envs/mdp

# Runs that package's compliance suite and dm_env's test mixin against a real server.
test-dm-env-rpc: build $(DM_ENV_RPC_VENV)/ready
	ARMSRACE="$(CURDIR)/bin/armsrace" $(DM_ENV_RPC_VENV)/bin/python -m unittest server/dmenv/published_client_test.py

# The agents that this machine can build.
AGENTS := $(if $(HAVE_PYTHON),python-agents) $(if $(HAVE_NODE),typescript)
AGENTS += $(if $(HAVE_RUST),rust-agent) $(if $(HAVE_JAVA),$(JAVA_AGENT))

# $(call language,NAME,HAVE,TOOL) is a command that adds NAME to $$built, or says why not.
language = $(if $(2),built="$$built $(1)",$(call skip,the agent in $(1),$(3)))

# A command that lists the languages of those agents in $$built.
list_agents = built= && \
	$(call language,python,$(HAVE_PYTHON),$(NEEDS_PYTHON)) && \
	$(call language,typescript,$(HAVE_NODE),$(NEEDS_NODE)) && \
	$(call language,rust,$(HAVE_RUST),cargo) && \
	$(call language,java,$(HAVE_JAVA),Maven and a JDK) && \
	$(call language,curl,$(HAVE_CURL),curl and jq)

# Every language must get the same scores.
test-languages: build $(AGENTS)
	@$(list_agents) && ARMSRACE_TEST_LANGUAGES="$$built" $(GO_TEST) -count=1 ./examples

# Slower checks

race:
	$(GO_TEST) -race -short ./...

# Needs qemu-user. The emulator is slow, hence -short.
test-arm64:
	GOARCH=arm64 $(GO_TEST) -exec qemu-aarch64 -short ./internal/vec/... ./draw/... ./envs/... ./agents/... ./tournament/...

test-adapters: build $(ADAPTERS_VENV)/ready
	$(ADAPTERS_VENV)/bin/python -c 'import mabwiser.mab, river.bandit, SMPyBandits.Policies' >/dev/null
	$(PYTEST) $(ADAPTERS_VENV)/bin/python $(PYTEST_FLAGS) client/python/tests/test_adapters.py

# Every agent plays behind nginx while its server is killed or paused, or it is killed itself. The
# tests mostly wait, so they all run at once.
test-outages: build $(AGENTS)
	@command -v nginx >/dev/null || $(call skip,the outages behind a proxy,nginx)
	@$(list_agents) && ARMSRACE_TEST_OUTAGES="$$built" $(GO_TEST) -count=1 -parallel=5 ./examples

DOCS_VENV := .cache/docs/venv
# Narrows the run, as in DOCS=bash/host-a-course.
DOCS ?= $(if $(shell command -v pwsh),.,bash)

# Runs the commands in README.md and docs/, which install what they need into an empty Python environment.
test-docs: build
	@command -v pwsh >/dev/null || $(call skip,the commands of the docs in PowerShell,pwsh)
	rm -rf $(DOCS_VENV) && $(PYTHON) -m venv $(DOCS_VENV)
	PATH="$(CURDIR)/bin:$(CURDIR)/$(DOCS_VENV)/bin:$$PATH" POWERSHELL_TELEMETRY_OPTOUT=1 \
		go test -v -count=1 -timeout 30m -tags docs -run 'Commands/$(DOCS)' ./docs

FUZZTIME ?= 10s
SOAK ?= 10m

# Runs every fuzz target in turn, each for FUZZTIME.
fuzz:
	@git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ target; do \
		go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) "./$$(dirname $$file)" || exit 1; \
	done

# Plays two billion steps while workers, the server and PostgreSQL are killed.
chaos:
	tools/own-postgres.sh go test ./cli -count=1 -v -timeout=30m -run TestARaceIsUnchangedByKilledWorkersAndRestarts -chaos

# Has clients come, go and vanish, and compares goroutines and memory before and after.
soak:
	go test ./cli -count=1 -v -timeout=0 -run TestSoakEndsWhereItBegan -soak=$(SOAK)
