# Two API nodes behind a proxy, two workers, PostgreSQL and an S3 server. See docs/deployment.md#containers.
name: harness

x-node: &node
  build: .
  restart: unless-stopped
  environment:
    HARNESS_CONFIG: /etc/harness.yaml
    HARNESS_STORE: postgres://harness:${POSTGRES_PASSWORD:?set it to random hex}@postgres/harness
    HARNESS_ADMIN_KEY: ${HARNESS_ADMIN_KEY:?set it to random hex}
    HARNESS_ENCRYPTION_KEY: ${HARNESS_ENCRYPTION_KEY:?set it to random hex}
    S3_ACCESS_KEY_ID: harness
    S3_SECRET_ACCESS_KEY: ${S3_SECRET_ACCESS_KEY:?set it to random hex}
    ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  configs:
    - { source: harness, target: /etc/harness.yaml }
  depends_on:
    postgres: { condition: service_healthy }
    s3: { condition: service_healthy }
  # Bubblewrap makes user namespaces and mounts a /proc of its own, which the default profiles forbid. It needs no
  # capability. API nodes need it too, since they run git in it.
  cap_drop: [ALL]
  security_opt:
    - seccomp=unconfined
    - apparmor=unconfined
    - systempaths=unconfined
    - no-new-privileges=true
  deploy: { replicas: 2 }

services:
  api:
    <<: *node
    command: [serve, --host, 0.0.0.0, --role, api]
    stop_grace_period: 30s

  worker:
    <<: *node
    command: [serve, --host, 0.0.0.0, --role, worker]
    # A worker finishes its turns before it stops. One that is still running after this is cut off, as by a crash.
    stop_grace_period: 1h

  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    ports: ["127.0.0.1:4310:4310"]
    configs:
      - { source: proxy, target: /etc/nginx/conf.d/default.conf }
    depends_on:
      api: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: harness
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to random hex}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, harness]
      interval: 5s
      start_period: 30s

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # The master, volume and filer ports ask for no key, so they stay on loopback.
    command: [server, -dir=/data, -ip=127.0.0.1, -s3, -s3.ip.bind=0.0.0.0, -s3.port.iceberg=0]
    environment:
      AWS_ACCESS_KEY_ID: harness
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_ACCESS_KEY:?set it to random hex}
    volumes: ["s3:/data"]
    healthcheck:
      # Also makes the bucket, the first time.
      test:
        - CMD-SHELL
        - >-
          wget -q -O /dev/null http://127.0.0.1:8333/healthz &&
          { wget -q -O /dev/null http://127.0.0.1:8888/buckets/harness/ ||
          { echo 's3.bucket.create -name harness' | weed shell -master=127.0.0.1:9333; false; }; }
      interval: 5s
      start_period: 60s

volumes:
  postgres:
  s3:

configs:
  harness:
    content: |
      blobs:
        s3:
          bucket: harness
          endpoint: http://s3:8333
          region: us-east-1
          forcePathStyle: true
          accessKeyIdEnv: S3_ACCESS_KEY_ID
          secretAccessKeyEnv: S3_SECRET_ACCESS_KEY
      sandbox:
        mode: required
  proxy:
    content: |
      resolver 127.0.0.11 valid=2s;
      upstream api {
        zone api 64k;
        server api:4310 resolve;
      }
      server {
        listen 4310;
        location / {
          proxy_pass http://api;
          proxy_http_version 1.1;
          proxy_set_header Host $$http_host;
          proxy_buffering off;
          proxy_request_buffering off;
          proxy_read_timeout 15m;
          client_max_body_size 101m;
          access_log off;
        }
      }
