FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN mkdir /package && npm pack --pack-destination /package

FROM node:24-bookworm-slim
# Agents see these programs too. Add the toolchains that yours need in an image built on this one.
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git openssh-client ripgrep tini \
  && rm -rf /var/lib/apt/lists/*
RUN --mount=from=build,source=/package,target=/package \
  npm install --global --no-audit --no-fund /package/*.tgz \
  && npm cache clean --force \
  && install -d -o node -g node -m 700 /data /opt/harness

USER node
WORKDIR /home/node
ENV HARNESS_DATA_DIR=/data HARNESS_CACHE_DIR=/opt/harness
# Each harness comes under its maker's licence, which may forbid publishing an image that holds it.
ARG HARNESSES="claude-code codex"
RUN if [ -n "$HARNESSES" ]; then harness install $HARNESSES && npm cache clean --force; fi

VOLUME /data
EXPOSE 4310
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4310/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
# The init passes SIGTERM to the server alone, so that turns can finish, and reaps what agents leave behind.
ENTRYPOINT ["tini", "--", "harness"]
CMD ["serve", "--host", "0.0.0.0"]
