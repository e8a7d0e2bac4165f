name: kith

services:
  kith: &kith
    build:
      context: .
      args:
        IMAGE_SCREENING: ${IMAGE_SCREENING:-false}
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    env_file:
      - path: .env
        required: false
    environment: &settings
      HOST: 0.0.0.0
      PORT: 3000
      DATA_DIR: /data
      PUBLIC_URL: ${PUBLIC_URL:-http://localhost:3000}
      EVENTSTORE_URL: esdb://eventstore:2113?tls=false
      # The password travels apart from the address, where some characters would need escaping.
      DATABASE_URL: postgres://kith@postgres/kith
      PGPASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -base64 32}
      JWT_SECRET: ${JWT_SECRET:?make one with openssl rand -base64 32}
      MASTER_KEY: ${MASTER_KEY:?make one with openssl rand -base64 32}
    ports:
      - ${PUBLISH_AT:-127.0.0.1:3000}:3000
    volumes:
      - kith:/data
    networks: [default, stores]
    depends_on:
      eventstore:
        condition: service_healthy
      postgres:
        condition: service_healthy

  # The profile "cluster" takes the place of the service "kith": docker compose up --build --detach proxy
  api: &node
    <<: *kith
    profiles: [cluster]
    command: [kith, serve, --roles, api]
    deploy:
      replicas: ${API_NODES:-3}
    environment:
      <<: *settings
      REDIS_URL: redis://redis:6379
      TRUST_PROXY: ${TRUST_PROXY:-1}
    ports: []
    depends_on:
      eventstore:
        condition: service_healthy
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy

  # One of the two projects and reacts, and the other stands by. Both run jobs.
  background:
    <<: *node
    command: [kith, serve, --roles, "projector,worker"]
    deploy:
      replicas: 2
    healthcheck:
      disable: true

  proxy:
    image: nginx:1.28-alpine
    profiles: [cluster]
    restart: unless-stopped
    configs:
      - source: proxy
        target: /etc/nginx/nginx.conf
    ports:
      - ${PUBLISH_AT:-127.0.0.1:3000}:3000
    depends_on:
      api:
        condition: service_healthy
      background:
        condition: service_started

  redis:
    image: redis:7-bookworm
    profiles: [cluster]
    restart: unless-stopped
    # Nothing in it needs to outlast a restart.
    command: [redis-server, --save, "", --maxmemory, "${REDIS_MEMORY:-1gb}", --maxmemory-policy, allkeys-lru]
    networks: [stores]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      timeout: 5s
      retries: 12

  eventstore:
    image: docker.kurrent.io/kurrent-lts/kurrentdb:26.0.3
    restart: unless-stopped
    environment:
      KURRENTDB_CLUSTER_SIZE: 1
      KURRENTDB_NODE_PORT: 2113
      KURRENTDB_RUN_PROJECTIONS: None
      KURRENTDB_TELEMETRY_OPTOUT: "true"
      # Kith reads none of those indexes.
      KURRENTDB__SECONDARYINDEXING__ENABLED: "false"
      # No TLS and no login: never publish this port, or add the service to another network.
      KURRENTDB_INSECURE: "true"
    volumes:
      - eventstore:/var/lib/kurrentdb
    networks: [stores]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://localhost:2113/health/live"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 60s

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    shm_size: 256mb
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: kith
      POSTGRES_DB: kith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -base64 32}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [stores]
    healthcheck:
      # Over TCP: the temporary server of the first start answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kith]
      interval: 5s
      timeout: 5s
      retries: 12

configs:
  proxy:
    content: |
      worker_processes auto;
      # Fuller logs would quote addresses, which can hold tokens and what members searched for.
      error_log stderr crit;
      events { worker_connections 16384; }
      http {
        access_log off;
        # Docker's own name server, which lists every replica.
        resolver 127.0.0.11 valid=5s;
        upstream api {
          zone api 64k;
          server api:3000 resolve;
          keepalive 64;
        }
        map $$http_upgrade $$connection_header { default upgrade; "" ""; }
        server {
          listen 3000;
          # Kith holds bodies to its own limits.
          client_max_body_size 0;
          location / {
            proxy_pass http://api;
            proxy_http_version 1.1;
            proxy_buffering off;
            proxy_request_buffering off;
            proxy_read_timeout 120s;
            proxy_set_header Host $$http_host;
            proxy_set_header Upgrade $$http_upgrade;
            proxy_set_header Connection $$connection_header;
            proxy_set_header X-Forwarded-For $$proxy_add_x_forwarded_for;
          }
        }
      }

networks:
  stores:
    internal: true

volumes:
  kith:
  eventstore:
  postgres:
