# From the repository's root:
#   docker build -f deploy/Dockerfile -t wedge .
FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    go build -trimpath -ldflags='-s -w' -o /wedge ./cmd/wedge

# Go stays, since wedge builds some subjects from their modules, and so does the
# C compiler, for the fake GPU driver.
FROM golang:1.26
COPY --from=build /wedge /usr/local/bin/wedge
ENV HOME=/tmp GOPATH=/tmp/go GOTOOLCHAIN=auto
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/wedge"]
