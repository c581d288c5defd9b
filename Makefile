# Each file in mk/ holds one kind of target. tools.mk comes first, since the others use its variables.

.PHONY: build

build:
	$(GO_BUILD) -o bin/ ./cmd/armsrace

include mk/tools.mk mk/test.mk mk/lint.mk mk/generate.mk mk/bench.mk mk/release.mk
