# An image for docent serve. It has no git, so it cannot run docent author.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOARCH="$TARGETARCH" go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/docent ./cmd/docent

# CA certificates and a user with a home folder, but no shell.
FROM gcr.io/distroless/static-debian13:nonroot
COPY --from=build /out/docent /usr/local/bin/docent
COPY LICENSE /usr/share/doc/docent/LICENSE
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/docent"]
# Without an allowed host, a web page could reach a published port by DNS rebinding.
CMD ["serve", "/docs", "--http", "0.0.0.0:8080", "--allow-host", "localhost"]
