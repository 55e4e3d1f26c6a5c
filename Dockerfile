FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
WORKDIR /src
COPY . .
# The image holds the release archive, which is checked here as any other is.
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    archive=$(python3 scripts/package/build.py --out /dist) \
    && python3 scripts/package/check.py "$archive" \
    && mkdir /opt/researchx \
    && tar -xzf "$archive" --strip-components=1 -C /opt/researchx

FROM debian:bookworm-slim
# Fonts are for PDF exports in other scripts, git for git storage, and tesseract for scans.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates curl fonts-noto-cjk fonts-noto-core git tesseract-ocr \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home researchx \
    && install -d -o researchx -g researchx -m 700 /data /models /index
COPY --from=build /opt/researchx /opt/researchx
ENV PATH=/opt/researchx:$PATH RESEARCHX_HOME=/data RESEARCHX_CACHE=/models
USER 10001:10001
WORKDIR /data
VOLUME ["/data", "/models"]
EXPOSE 7878
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:7878/api/health"]
ENTRYPOINT ["researchx"]
CMD ["serve", "--host", "0.0.0.0"]
