FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY .npmrc package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && rm -r src web tsconfig.json

# "true" keeps the image-screening model and its runtime, at their locked versions.
ARG IMAGE_SCREENING=false
RUN set -eu; \
    case "$IMAGE_SCREENING" in \
      true|false) ;; \
      *) echo 'IMAGE_SCREENING must be true or false' >&2; exit 1 ;; \
    esac; \
    npm pkg delete devDependencies peerDependencies peerDependenciesMeta; \
    if [ "$IMAGE_SCREENING" = true ]; then \
      for name in nsfwjs @tensorflow/tfjs @tensorflow/tfjs-backend-wasm; do \
        npm pkg set "dependencies.$name=*"; \
      done; \
    fi; \
    npm prune --ignore-scripts --no-audit

FROM node:24-bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates ffmpeg \
    && rm -r /var/lib/apt/lists/* \
    && install --directory --owner node --group node --mode 700 /data
WORKDIR /app
COPY --from=build /app ./
RUN ln -s /app/dist/cli/main.js /usr/local/bin/kith

ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
CMD ["node", "dist/cli/main.js", "serve"]
