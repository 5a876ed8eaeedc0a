# The first stage builds and checks the Debian package; the second installs it.
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY . .
RUN ./dev package

FROM ${BASE}
COPY --from=build /src/build/lifed_*.deb /tmp/
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/lifed_*.deb \
    && apt-get clean \
    && rm -rf /tmp/lifed_*.deb /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin lifed \
    && install -d -o lifed -g lifed /data

USER 10001:10001
ENV LIFED_LISTEN=0.0.0.0:8080 LIFED_DATA=/data
VOLUME /data
EXPOSE 8080
# Bash can ask for itself, which spares the image an HTTP client.
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/${LIFED_LISTEN##*:} && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q '^HTTP/1.. 200' <&3"]
ENTRYPOINT ["lifed"]
