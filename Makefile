# Every target does its own set-up, and needs nothing but Go.

LINT_VERSION := 2.12.2

# go-nvml binds NVML's deprecated functions too, and would warn of each in every build.
export CGO_CFLAGS ?= -O2 -g -Wno-deprecated-declarations

.PHONY: build run test test-short test-kind test-upstream lint soak catalogue versions bench bench-explore dist

# A compiler that collects its garbage less often takes about a third less CPU time.
QUICKLY := GOGC=400 GOMEMLIMIT=3GiB

# -buildvcs puts the commit into reports, also where GOFLAGS turns that off.
build:
	$(QUICKLY) go build -buildvcs=auto -ldflags='-s -w' -o bin/ ./cmd/...

# The main job, on a scenario whose subjects come prebuilt. `make run ARGS=` runs the whole core.
ARGS ?= zombie-claim
run: build
	bin/wedge run $(ARGS)

# Subjects are built first, so that no test's timeout has to allow for that.
# Packages run two at a time, since most of them start control planes. The longest goes first.
test: build
	bin/wedge fetch
	$(QUICKLY) go test -vet=off -p 2 -timeout 30m $(TESTFLAGS) ./scenarios ./...

test-short:
	go test -short ./...

# A short selection; `make test-kind KIND_FLAGS=` runs every scenario and the soak's Job.
# KIND_WRAPPER is a command that provides the Docker engine, and perhaps no network.
KIND_FLAGS ?= -test.short
test-kind: build
	bin/wedge fetch $(if $(KIND_FLAGS),stale-retry)
	go test -c -tags kind -ldflags='-s -w' -o bin/ ./test/kindruns ./clusters/internal/incluster
	$(KIND_WRAPPER) test/run $(KIND_FLAGS)

# These build further subjects, which takes too long for CI.
test-upstream:
	go test -tags upstream -timeout 1h ./clusters/subjects
	go test -tags oldkueue -timeout 1h ./scenarios

GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
lint:
	$(QUICKLY) go vet -tags kind,upstream,oldkueue ./...
	$(GOLANGCI_LINT) run

bench: build
	bin/wedge fetch
	go test -p 1 -run '^$$' -bench . -benchtime 1x -timeout 2h ./...

# `make bench-explore EXPLORE='-part held-out'` or `EXPLORE='zombie-claim double-run'` runs a part. Run again, it goes on.
bench-explore: build
	go run ./test/explorebench -wedge bin/wedge -out wedge-out/explore $(EXPLORE)

# `make soak SOAK='-phase busy ghost-pod'` runs a part.
OUT ?= wedge-out/soak
soak: build
	go run ./test/soak -wedge bin/wedge -out $(OUT) $(SOAK)

# Every scenario, those beyond the core too.
catalogue: build
	bin/wedge run --all $(CATALOGUE)

versions: build
	go run ./test/versions -wedge bin/wedge -out wedge-out/versions $(VERSIONS)

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
dist:
	hack/dist dist $(PLATFORMS)
