# From the repository's root:
#   docker build -f remediator/deploy/Dockerfile -t unwedge .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
COPY cmd/unwedge cmd/unwedge
COPY remediator remediator
ARG TARGETOS TARGETARCH
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /unwedge ./cmd/unwedge

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /unwedge /unwedge
USER 65532:65532
ENTRYPOINT ["/unwedge"]
CMD ["run"]
