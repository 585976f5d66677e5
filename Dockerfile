FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /arauto ./cmd/arauto && mkdir /empty

# The binary is static and has the time zones in it.
# cmd/arauto/e2e/image_linux_test.go runs it in a root laid out as below.
FROM scratch
COPY --from=build /arauto /usr/local/bin/arauto
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build --chown=65532:65532 /empty /data
COPY --from=build --chown=65532:65532 /empty /tmp
USER 65532:65532
ENV PATH=/usr/local/bin ARAUTO_ADDR=:8080 ARAUTO_DATA=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/arauto"]
CMD ["serve"]
