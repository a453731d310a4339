# An image for campaigns. Build yours from it, adding the program to test:
#
#   FROM schedkern
#   COPY serve-cases .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -buildvcs=false -o /out/ ./cmd/schedkern

# Not an empty image, because --exec needs a shell.
FROM debian:13-slim
COPY --from=build /out/schedkern /usr/local/bin/
RUN install -d -o 65532 -g 65532 /campaign
USER 65532:65532
WORKDIR /campaign
ENTRYPOINT ["schedkern"]
