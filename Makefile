# `make run` and `make test` install what they need first, and say so.

export PATH := $(CURDIR)/.tools/bin:$(PATH)
export NO_UPDATE_NOTIFIER := 1

EXE := $(shell go env GOEXE)
WINDOW_TAGS := desktop,production,webkit2_41
TS_PROJECTS := engine/pagejs frontend daemon/testdata build
SERVICES ?= $(patsubst test/services/%/setup.sh,%,$(wildcard test/services/*/setup.sh))
QUICK := setup lint drift unit browser
BROWSER_PACKAGES := ./daemon ./gateway
UNIT_PACKAGES = $$(go list ./... | grep -Ev '^architect-tool/(test/.*|daemon|gateway)$$')
EXTENSION_PASS := TestTheEngineThroughTheExtension
SETUP := sh build/setup.sh
INSTALL_PEERS := npm install --prefix test/bench --ignore-scripts --no-audit --no-fund --no-package-lock
# Through env, because some versions of make look a command up in the PATH they started with.
LINT := env golangci-lint run

.PHONY: run build release test test-all setup lint generate drift unit browser
.PHONY: test-race test-extension test-upgrade test-install test-wine test-services bench bench-tasks bench-replay bench-bulk bench-apps soak
.NOTPARALLEL:

run:
	@$(SETUP) run
	@$(MAKE) --no-print-directory build
	@if [ -x bin/architect-tool-studio$(EXE) ] && $(SETUP) has-display; then bin/architect-tool-studio$(EXE); else bin/architect-tool$(EXE) studio; fi

# The build with a window of its own is made where the system's web view can be linked.
build:
	CGO_ENABLED=0 go build -o bin/architect-tool$(EXE) .
	@rm -f bin/architect-tool-studio$(EXE)
	@if $(SETUP) has-webview; then \
		echo go build -tags $(WINDOW_TAGS) -o bin/architect-tool-studio$(EXE) . ; \
		go build -tags $(WINDOW_TAGS) -o bin/architect-tool-studio$(EXE) . ; \
	fi

# VERSION, TARGETS and DIST are optional: see docs/install.md.
release:
	@$(SETUP) release
	go run -C build/release . -version "$$VERSION" -targets "$$TARGETS" -dist "$${DIST:-dist}"

# It leaves out the browser tests that call kit.Slow.
test:
	@SHORT=-short sh build/stages.sh $(QUICK)

test-all:
	@sh build/stages.sh $(QUICK) test-race test-extension test-upgrade test-install test-wine test-services

setup:
	@$(SETUP) test

unit:
	npm test --silent
	go test $(SHORT) $(UNIT_PACKAGES)

# Two packages run side by side, since each has stretches of waiting, and in each two tests at a time.
browser:
	go test $(SHORT) -count 1 -timeout 40m -skip $(EXTENSION_PASS) ./test/e2e $(BROWSER_PACKAGES)

# The end-to-end tests drive a built program, which the race detector would not see into.
test-race: setup
	go test -race -p 1 -timeout 40m -skip $(EXTENSION_PASS) $(UNIT_PACKAGES) $(BROWSER_PACKAGES)

test-extension: setup
	go test -race -count 1 -timeout 30m -run $(EXTENSION_PASS) ./daemon

# It builds the last release from the git history.
test-upgrade: setup
	go test -count 1 -timeout 20m ./test/upgrade

# It makes a whole release, and vets the code for each of its targets.
test-install:
	@$(SETUP) test-install
	go test -count 1 -timeout 45m ./test/install

# The Windows build, under Wine.
test-wine:
	@$(SETUP) test-wine
	go test -count 1 -timeout 40m ./test/wine

# Against outside programs, each with its tests in test/services and its setup.sh beside them.
# SERVICES names some of those folders.
test-services:
	@$(SETUP) test-services $(SERVICES)
	go test -p 1 -count 1 -timeout 20m $(SERVICES:%=./test/services/%)

lint:
	@$(SETUP) lint
	$(LINT) ./...
	cd build/release && $(LINT) ./...
	env shellcheck .ci/run $$(find build installer test/services -name node_modules -prune -o -name '*.sh' -print)
	env actionlint .github/workflows/*.yml
	if $(SETUP) has-webview; then $(LINT) --build-tags $(WINDOW_TAGS) . ./app/...; fi
	npm run --silent lint
	node build/lint-new.mjs
	for project in $(TS_PROJECTS); do npx tsc --strict --noEmit -p $$project || exit; done

generate:
	@$(SETUP) node
	go generate ./...
	npm run --silent build

drift:
	@$(SETUP) node
	@sh build/drift.sh $(MAKE) --no-print-directory generate

bench: bench-tasks
	@$(SETUP) test
	node test/bench/run.mjs
	node test/bench/studio.mjs
	node test/bench/forms.mjs

# Twelve tasks on real apps, beside the peers and two scripts. ROUNDS is 3 by default; APPS, TASKS and DOERS choose some.
bench-tasks:
	@$(SETUP) bench-apps
	@$(MAKE) --no-print-directory build
	$(INSTALL_PEERS)
	PROGRAM=$(CURDIR)/bin/architect-tool ROUNDS=$${ROUNDS:-3} go test -v -count 1 -tags soak -timeout 90m -run BesidePeers ./test/apps
	node test/bench/rows.mjs

bench-replay:
	@$(SETUP) test
	@$(MAKE) --no-print-directory build
	npm install --prefix test/replay --ignore-scripts --no-audit --no-fund --no-package-lock --legacy-peer-deps
	node test/replay/run.mjs

bench-bulk:
	@$(SETUP) test
	go test -v -count 1 -tags soak -timeout 60m -run AtFullSize ./test/e2e

# Real web apps and widget libraries. APPS, GALLERIES and CASES name some of them.
bench-apps:
	@$(SETUP) bench-apps
	$(INSTALL_PEERS)
	go test -v -count 1 -tags soak -timeout 90m ./test/apps

soak:
	@$(SETUP) test
	go test -v -count 1 -tags soak -timeout 60m ./test/soak
