# lifed behind nginx, on http://localhost:8080/:
#
#     docker compose -f deploy/compose.yaml up --build --detach
name: lifed

services:
  nginx:
    image: docker.io/library/nginx:stable-alpine
    restart: unless-stopped
    ports:
      - "127.0.0.1:8080:80" # "80:80" opens it to the world.
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro

  lifed:
    build: ..
    restart: unless-stopped
    # In nginx's network it is at 127.0.0.1:8080, where nginx.conf looks for it.
    network_mode: service:nginx
    depends_on:
      nginx:
        condition: service_started
        restart: true
    environment:
      LIFED_TRUSTED_PROXY: 127.0.0.1
      # LIFED_PUBLIC_URL: https://life.example.org/
    volumes:
      - data:/data
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s

volumes:
  data:
