# Run `make help` for the targets.

GO        ?= go
FUZZ      ?= .
FUZZTIME  ?= 30s
BASE      ?= main
WORKLOAD  ?= .
PACKAGES  ?= ./kernels/resource
CLUSTERS  ?= 500
MACHINE   ?= current
VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/arm64 windows/amd64
OUT        = results/$(MACHINE)
PLUGIN     = cmd/kubectl-schedkern
STAMP      = -ldflags '-X main.version=$(VERSION)'

# NVML's header marks many of its own functions as deprecated.
export CGO_CFLAGS ?= -O2 -g -Wno-deprecated-declarations

.PHONY: help bench test examples control-plane install lint fuzz mutate gate results generate fresh cross apidiff dist bin/schedkern

bench: bin/schedkern ## describe the machine, check the kernels and time them
	@bin/schedkern bench

test: ## run the tests
	$(GO) test ./...
	$(GO) -C $(PLUGIN) test ./...
	@[ -n "$$SCHEDKERN_OPENB" ] || printf '\n%s\n%s\n' "*** SKIPPED: the replay was NOT checked against the paper's tables, since its trace is missing." \
		'*** Set SCHEDKERN_OPENB to the folder of the trace; docs/replay.md says where to get it.' >&2

examples: ## run the recipes for Volcano, YuniKorn and Kueue (the first build takes minutes)
	@failed=0; for module in $(dir $(wildcard examples/*/go.mod)); do $(GO) -C $$module test ./... || failed=1; done; exit $$failed

control-plane: ## hold the plugin to a real kube-scheduler on CLUSTERS generated clusters (needs etcd and Kubernetes)
	SCHEDKERN_NO_SKIP=1 $(GO) -C $(PLUGIN) test -v -count 1 -timeout 0 -run TestControlPlane . -clusters $(CLUSTERS)

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' Makefile

install: ## install the command and the kubectl plugin where go install puts them
	$(GO) install $(STAMP) ./cmd/schedkern
	$(GO) -C $(PLUGIN) install $(STAMP) .

bin/schedkern:
	@$(GO) build $(STAMP) -o $@ ./cmd/schedkern

lint: ## run go vet and golangci-lint, on the plugin and the assembly generator too
	$(GO) vet ./...
	golangci-lint run ./...
	cd $(PLUGIN) && $(GO) vet ./... && golangci-lint run ./...
	cd kernels/internal/asmgen && $(GO) vet ./... && golangci-lint run ./...

fuzz: ## run each native fuzz target that matches FUZZ, for FUZZTIME
	@GO='$(GO)' scripts/fuzz.sh '$(FUZZ)' '$(FUZZTIME)'

mutate: ## list the mutants of PACKAGES that the tests let live
	@GO='$(GO)' scripts/mutate.sh $(PACKAGES)

gate: bin/schedkern ## fail if a WORKLOAD's fast version is slower than at the revision BASE
	bin/schedkern gate --base '$(BASE)' --bench 'Kernel/$(WORKLOAD)/impl=fast' ./bench

results: bin/schedkern ## renew this machine's results, in results/MACHINE, and the README's chart
	bin/schedkern bench --out $(OUT)/bench.txt --hw-out $(OUT)/machine.json
	bin/schedkern bench --scale --out $(OUT)/scale.txt
	bin/schedkern report $(OUT)/machine.json $(OUT)/bench.txt $(OUT)/scale.txt --out $(OUT)/report.html --chart results/speedups.svg

generate: ## write the assembly and the fuzz targets afresh
	$(GO) generate ./...

fresh: ## fail if generated code is stale, and leave it renewed
	@GO='$(GO)' scripts/fresh.sh

cross: ## show that other processors and builds give the same bits (needs qemu-user)
	@GO='$(GO)' scripts/cross.sh

apidiff: ## fail if the Go API of the revision BASE is broken
	@GO='$(GO)' scripts/apidiff.sh '$(BASE)'

dist: ## pack the command and the plugin for each of PLATFORMS into dist/
	@GO='$(GO)' scripts/dist.sh '$(VERSION)' $(PLATFORMS)
