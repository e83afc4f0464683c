# PostgreSQL, three replicas and HAProxy, published on 127.0.0.1:7450.
#   echo "write $(openssl rand -hex 16)" > deploy/tokens
#   POSTGRES_PASSWORD=... docker compose -f deploy/compose.yaml up --build
name: wayline

x-replica: &replica
  build: {context: .., dockerfile: deploy/Dockerfile}
  command:
    - --store=postgresql://wayline@database/wayline
    - --token-file=/run/secrets/tokens
    - --maps=/usr/share/wayline/samples
    - --shutdown-delay-ms=1500
  environment:
    PGPASSWORD: ${POSTGRES_PASSWORD:?}
  secrets: [tokens]
  depends_on:
    database: {condition: service_healthy}
  restart: unless-stopped
  stop_grace_period: 15s

services:
  database:
    image: postgres:15
    environment:
      POSTGRES_USER: wayline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=wayline]
      interval: 2s
      retries: 30
    volumes: ["maps:/var/lib/postgresql/data"]
    restart: unless-stopped
  replica1: *replica
  replica2: *replica
  replica3: *replica
  proxy:
    image: haproxy:2.6
    environment:
      WAYLINE_PROXY: 0.0.0.0:7450
      WAYLINE_DNS: 127.0.0.11:53  # Docker's own. A replica that is made again has a new address.
      WAYLINE_REPLICA_1: replica1:7450
      WAYLINE_REPLICA_2: replica2:7450
      WAYLINE_REPLICA_3: replica3:7450
      WAYLINE_HTTP_PORT_1: 7451
      WAYLINE_HTTP_PORT_2: 7451
      WAYLINE_HTTP_PORT_3: 7451
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    ports: ["127.0.0.1:7450:7450"]
    depends_on: [replica1, replica2, replica3]
    restart: unless-stopped

secrets:
  tokens: {file: ./tokens}

volumes:
  maps:
