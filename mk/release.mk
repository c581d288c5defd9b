# What a release is made of, and what holds the protocol still. See docs/contributing/releasing.md.

VERSION := $(shell sed -n 's/^const Version = "\(.*\)"/\1/p' host/build.go)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
PROGRAMS := $(PLATFORMS:%=program-%)
PROGRAMS_DIR := .cache/programs
NOTICES := THIRD-PARTY-NOTICES.txt
PROTOCOL_PIN := proto/pinned.binpb

# $(call target,PLATFORM) sets the variables that make go build for it.
target = CGO_ENABLED=0 GOOS=$(word 1,$(subst -, ,$(1))) GOARCH=$(word 2,$(subst -, ,$(1)))

.PHONY: cross-build dist archives wheels npm-tarball pin-protocol $(PROGRAMS)

# Every package, with the flags of a release, so that dist finds them compiled.
cross-build:
	$(foreach platform,$(PLATFORMS),$(call target,$(platform)) $(GO_BUILD) -trimpath ./... &&) true

# Each fills a folder, which goes whole into the archive and the wheel.
$(PROGRAMS): program-%:
	$(call target,$*) $(GO_BUILD) -trimpath -buildvcs=true -ldflags='-s -w' -o $(PROGRAMS_DIR)/$*/ ./cmd/armsrace
	$(call target,$*) tools/notices.sh > $(PROGRAMS_DIR)/$*/$(NOTICES)

dist:
	rm -rf dist
	$(MAKE) archives wheels npm-tarball
	cd dist && shasum -a 256 armsrace-* > SHA256SUMS

archives: $(PROGRAMS)
	mkdir -p dist
	for platform in $(PLATFORMS); do \
		name=dist/armsrace-$(VERSION)-$$platform; \
		case $$platform in \
			windows-*) $(PYTHON) -m zipfile --create $$name.zip $(PROGRAMS_DIR)/$$platform/* ;; \
			*) tar -czf $$name.tar.gz -C $(PROGRAMS_DIR)/$$platform armsrace $(NOTICES) ;; \
		esac || exit 1; \
	done

wheels: $(PROGRAMS) $(CLIENT_VENV)/ready
	for platform in $(PLATFORMS); do \
		ARMSRACE_PREBUILT="$(CURDIR)/$(PROGRAMS_DIR)/$$platform" \
			$(CLIENT_VENV)/bin/python -m build --wheel --no-isolation --outdir dist client/python || exit 1; \
	done

npm-tarball: client/typescript/dist/index.js
	mkdir -p dist
	npm pack ./client/typescript --ignore-scripts --loglevel=error --pack-destination dist

# Adds what is new to the pin. It refuses to bless a break.
pin-protocol:
	test ! -f $(PROTOCOL_PIN) || $(BUF) breaking --against $(PROTOCOL_PIN)
	$(BUF) build --exclude-source-info -o $(PROTOCOL_PIN)
